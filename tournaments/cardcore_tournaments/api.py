"""`cardcore run` and `cardcore compare`, as functions."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cardcore import InputError, Registry
from cardcore_tournaments.comparison import TOLERANCE, Comparison, run_comparison
from cardcore_tournaments.entrants import read_one
from cardcore_tournaments.opening import run_tournament
from cardcore_tournaments.results import Results
from cardcore_tournaments.runner import Listener
from cardcore_tournaments.settings import Tournament, gather

_NOT_FOR_COMPARE = {
    "games": "It stops by itself, at 'max_games' at the latest.",
    "bots": "Give other opponents as 'field'.",
    "schedule": "Its blocks are always paired.",
}


def run(tournament: str | os.PathLike[str] | None = None, **settings: Any) -> Results:
    """Play a tournament. `settings` are the keys of a tournament file, and override it."""
    file = None if tournament is None else Path(tournament)
    return Results(run_tournament(gather(file, settings, Registry()), Listener()))


def compare(
    new: str,
    old: str,
    *,
    field: Sequence[str] = (),
    tolerance: float = TOLERANCE,
    max_games: int | None = None,
    **settings: Any,
) -> Comparison:
    """Play two bots against each other, or against a field, until the verdict is in."""
    for key, instead in _NOT_FOR_COMPARE.items():
        if key in settings:
            raise InputError(f"compare() takes no '{key}'. {instead}")
    tournament = gather_comparison(new, old, field, {**settings, "games": max_games}, Registry())
    return run_comparison(tournament, tolerance, Listener())


def gather_comparison(
    new: str, old: str, field: Sequence[str], settings: dict[str, Any], registry: Registry
) -> Tournament:
    for spec in (new, old):
        read_one(spec, registry)
    bots = [new, old, *([field] if isinstance(field, str) else field)]
    return gather(None, {**settings, "bots": bots}, registry, seat_each=False)
