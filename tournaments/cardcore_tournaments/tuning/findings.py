"""The results of `cardcore tune`. The fields are the keys of its JSON; see docs/tuning.md."""

from dataclasses import dataclass
from typing import Any

from cardcore_tournaments.rating.stats import Moments, bounds


@dataclass(frozen=True)
class PointsEstimate:
    """An estimate in points a game, with its confidence interval if there is one."""

    mean: float
    low: float | None
    high: float | None

    @staticmethod
    def of(moments: Moments, radius: float) -> "PointsEstimate":
        return PointsEstimate(moments.mean, *bounds(moments.mean, radius))


@dataclass(frozen=True)
class Setting:
    """Describes how one combination of options did in the race."""

    options: dict[str, Any]
    spec: str
    status: str
    """One of `best`, `close`, `dropped`, `benched` and `error`."""
    games: int = 0
    margin: float | None = None
    behind: PointsEstimate | None = None
    """The best setting's lead over this one, on the cards that both played."""
    faulty_games: int = 0
    error: str = ""


@dataclass(frozen=True)
class Best:
    """Describes how the race's winner did on fresh cards."""

    options: dict[str, Any]
    spec: str
    games: int
    faulty_games: int
    margin: PointsEstimate
    over_runner_up: PointsEstimate | None
    over_untuned: PointsEstimate | None
    confirmed: bool
    """Whether it led the runner-up on those cards by more than chance, and did not keep failing."""


@dataclass(frozen=True)
class Findings:
    """Holds the result of a tuning."""

    bot: str
    field: list[str]
    game: str
    players: int
    seed: int
    games: int
    max_games: int
    best: Best | None
    """The winner's results on fresh cards, or None if every setting was benched."""
    settings: list[Setting]
    """Every setting's results in the race, with the best first and the runner-up second."""
    field_faults: int
