"""The Python functions behind `cardcore run` and `cardcore compare`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from cardcore import InputError, Registry
from cardcore_tournaments.entries.specs import as_spec, is_pair, read_one
from cardcore_tournaments.rating.comparison import Comparison
from cardcore_tournaments.running.comparing import TOLERANCE, run_comparison
from cardcore_tournaments.running.runner import Listener
from cardcore_tournaments.running.settings import Tournament, gather
from cardcore_tournaments.running.start import run_tournament
from cardcore_tournaments.storage.results import Results

GivenBot = str | os.PathLike[str] | tuple[str | os.PathLike[str], Mapping[str, Any]]
"""A bot's spec, such as `"search:samples=64"`, or a pair of a spec and a mapping of options."""

_NOT_FOR_COMPARE = {
    "games": "It stops by itself, at 'max_games' at the latest.",
    "bots": "Give other opponents as 'field'.",
    "schedule": "Its blocks are always paired.",
}


def run(tournament: str | os.PathLike[str] | None = None, **settings: Any) -> Results:
    """Play a tournament, or resume one that was stopped, and return its `Results`.

    `tournament` is the path of a tournament file, and is optional. `settings` are the keys of such
    a file (`game`, `bots`, `games`, `seed`, `out` and so on), and override it. Each bot is a spec,
    or a pair of a spec and a mapping of its options. `game` may also be a `Game`.

    Raises `cardcore.InputError` for bad input, such as a named bot that cannot be loaded.
    """
    file = None if tournament is None else Path(tournament)
    return Results(run_tournament(gather(file, settings, Registry()), Listener()))


def compare(
    new: GivenBot,
    old: GivenBot,
    *,
    field: Sequence[GivenBot] = (),
    tolerance: float = TOLERANCE,
    max_games: int | None = None,
    **settings: Any,
) -> Comparison:
    """Play the bots `new` and `old` until it is clear which is better, and return a `Comparison`.

    The two play each other or, if `field` names other bots, each plays the same cards against
    those. A difference within `tolerance` points a game counts as equal. After `max_games` (by
    default 20,000) the verdict is `undecided`. `settings` are as for `run`, except that `bots`,
    `games` and `schedule` are not allowed.

    Raises `cardcore.InputError` for bad input.
    """
    for key, instead in _NOT_FOR_COMPARE.items():
        if key in settings:
            raise InputError(f"compare() takes no '{key}'. {instead}")
    tournament = gather_comparison(new, old, field, {**settings, "games": max_games}, Registry())
    return run_comparison(tournament, tolerance, Listener())


def gather_comparison(
    new: GivenBot,
    old: GivenBot,
    field: Sequence[GivenBot],
    settings: dict[str, Any],
    registry: Registry,
) -> Tournament:
    for spec in (new, old):
        read_one(as_spec(spec), registry)
    others = [field] if isinstance(field, str | os.PathLike) or is_pair(field) else field
    return gather(None, {**settings, "bots": [new, old, *others]}, registry, seat_each=False)
