"""Tournaments between bots. The names in `__all__` are the public ones."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cardcore_tournaments.api import compare, run
    from cardcore_tournaments.comparison import Comparison
    from cardcore_tournaments.results import Results, StoredGame
    from cardcore_tournaments.standings import Standing

__all__ = ["Comparison", "Results", "Standing", "StoredGame", "compare", "run"]

# Loaded on first use, so that the command line starts quickly.
_LAZY = {
    "Comparison": "comparison",
    "Results": "results",
    "Standing": "standings",
    "StoredGame": "results",
    "compare": "api",
    "run": "api",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'cardcore_tournaments' has no attribute '{name}'")
        return getattr(import_module(f"cardcore_tournaments.{_LAZY[name]}"), name)
