"""Upper limits on the size of a game."""

from typing import Final

MAX_DEALS: Final = 1000
"""The most deals in a game."""
MAX_HAND: Final = 52
MAX_PLAYERS: Final = 16
"""The most seats at a table."""
MAX_RANK: Final = 99
