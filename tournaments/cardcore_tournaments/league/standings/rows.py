"""A row of a league's standings."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, kw_only=True)
class LeagueStanding:
    """Gives one row of a league's standings. A figure with no games behind it is None."""

    rank: int | None = None
    name: str
    version: int | None = None
    status: str
    """`rated`, `waiting`, `benched`, `not-entered` or `retired`. Only the rated have a rank."""
    reason: str | None = None
    games: int = 0
    mu: float | None = None
    sigma: float | None = None
    strength: float | None = None
    strength_low: float | None = None
    strength_high: float | None = None
    rank_best: int | None = None
    rank_worst: int | None = None
    faults: int = 0
    anchor: bool = False
    id: str | None = None
    """From the roster."""
    events: list[dict[str, Any]] = field(default_factory=list)
    """The same figures for each event."""
    group: str | None = None
    """The group whose bot it is."""
    alias: str | None = None
    handed_in: str | None = None
    """The time that the export gave, or else the date on which it was added."""
    late: bool = False
    unassigned: bool = False
    """Whether it waits for `league assign`."""
    same_as: list[str] = field(default_factory=list)
    """The other entrants whose current version has identical code."""
    skipped: list[str] = field(default_factory=list)
    """The statements of its notebook that raised an error."""
