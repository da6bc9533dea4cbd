"""Runs tournaments and leagues between bots. The names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cardcore_tournaments.league.api import League
    from cardcore_tournaments.league.standings.rows import LeagueStanding
    from cardcore_tournaments.rating.comparison import Comparison
    from cardcore_tournaments.rating.pairs import PairLead
    from cardcore_tournaments.rating.standings import Standing
    from cardcore_tournaments.running.api import compare, run
    from cardcore_tournaments.storage.results import Results
    from cardcore_tournaments.storage.stored_run import StoredGame

__all__ = [
    "Comparison",
    "League",
    "LeagueStanding",
    "PairLead",
    "Results",
    "Standing",
    "StoredGame",
    "compare",
    "run",
]

# These names are imported on first use, so that the command line starts quickly.
_LAZY = {
    "Comparison": "rating.comparison",
    "League": "league.api",
    "LeagueStanding": "league.standings.rows",
    "PairLead": "rating.pairs",
    "Results": "storage.results",
    "Standing": "rating.standings",
    "StoredGame": "storage.stored_run",
    "compare": "running.api",
    "run": "running.api",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'cardcore_tournaments' has no attribute '{name}'")
        return getattr(import_module(f"cardcore_tournaments.{_LAZY[name]}"), name)
