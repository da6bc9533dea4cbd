"""The largest games that can be played."""

MAX_DEALS = 1000
MAX_HAND = 52
MAX_PLAYERS = 16
MAX_RANK = 99
