"""What a tuning found. These are the keys of its JSON; see docs/tuning.md."""

from dataclasses import dataclass
from typing import Any

from cardcore_tournaments.rating.stats import Moments, bounds


@dataclass(frozen=True)
class PointsEstimate:
    """Gives points a game, and their interval if there is one."""

    mean: float
    low: float | None
    high: float | None

    @staticmethod
    def of(moments: Moments, radius: float) -> "PointsEstimate":
        return PointsEstimate(moments.mean, *bounds(moments.mean, radius))


@dataclass(frozen=True)
class Setting:
    """Says how one point of the grid did in the race."""

    options: dict[str, Any]
    spec: str
    status: str
    """`best`, `close`, `dropped`, `benched` or `error`."""
    games: int = 0
    margin: float | None = None
    behind: PointsEstimate | None = None
    """The lead of the best over it, on the cards that both played."""
    faulty_games: int = 0
    error: str = ""


@dataclass(frozen=True)
class Best:
    """Says how the race's winner did on fresh cards."""

    options: dict[str, Any]
    spec: str
    games: int
    faulty_games: int
    margin: PointsEstimate
    over_runner_up: PointsEstimate | None
    over_untuned: PointsEstimate | None
    confirmed: bool
    """Whether it led the runner-up there too, by more than chance, and did not keep failing."""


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
    """None if every setting was benched."""
    settings: list[Setting]
    """The best first, then the runner-up."""
    field_faults: int
