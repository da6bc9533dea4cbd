"""Defines a row of a league's standings."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, kw_only=True)
class LeagueStanding:
    """One row of a league's standings. A value is None if there are no games to compute it from."""

    rank: int | None = None
    """The rank by strength among the rated entrants, from 1."""
    name: str
    """The entrant's name, or the student's for a member of a group."""
    version: int | None = None
    """The version's number, from 1. It is None for a student with no hand-in."""
    status: str
    """`rated`, `waiting`, `benched`, `not-entered` or `retired`. Only rated rows have a rank."""
    reason: str | None = None
    """An explanation of the status, if it needs one."""
    games: int = 0
    """The number of games played, over all events."""
    mu: float | None = None
    """The TrueSkill mean, averaged over the events. It drifts as the field improves."""
    sigma: float | None = None
    """The standard deviation of `mu`."""
    strength: float | None = None
    """The rating on the league's scale, where the first anchor is 0 and the last is 100."""
    strength_low: float | None = None
    """The lower end of the strength's 95% confidence interval."""
    strength_high: float | None = None
    """The upper end of the strength's 95% confidence interval."""
    rank_best: int | None = None
    """The best rank that the confidence intervals allow."""
    rank_worst: int | None = None
    """The worst rank that the confidence intervals allow."""
    faults: int = 0
    """The number of faults, over all events."""
    anchor: bool = False
    """Whether the entrant is one of the league's anchors."""
    id: str | None = None
    """The student's id on the roster."""
    events: list[dict[str, Any]] = field(default_factory=list)
    """For each event, its name, games, rating, strength and faults, and whether it is benched."""
    group: str | None = None
    """The group that owns the bot."""
    alias: str | None = None
    """The entrant's name on the public pages. An installed bot has none."""
    handed_in: str | None = None
    """The hand-in's time in the export, or else the date on which it was added."""
    late: bool = False
    """Whether the course platform marked the hand-in as late."""
    unassigned: bool = False
    """Whether the hand-in's owner is unknown, so that it needs `league assign`."""
    same_as: list[str] = field(default_factory=list)
    """The other entrants whose current version has identical code."""
    skipped: list[str] = field(default_factory=list)
    """The statements of its notebook that raised an error."""
