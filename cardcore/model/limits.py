"""Upper limits on the size of a game."""

from typing import Final

MAX_DEALS: Final = 1000
MAX_HAND: Final = 52
MAX_PLAYERS: Final = 16
MAX_RANK: Final = 99
