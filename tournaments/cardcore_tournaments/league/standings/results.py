"""The standings of a league: a row for each entrant, strongest first."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from cardcore.model.wording import counted, listing
from cardcore_tournaments.league.intake import roster
from cardcore_tournaments.league.records.catalogue import Catalogue, Version
from cardcore_tournaments.league.records.settings import Event, read_settings
from cardcore_tournaments.league.standings.event_figures import Figures, rate_event
from cardcore_tournaments.rating.anchored import Fit, Strength, average
from cardcore_tournaments.rating.stats import Span, rank_ranges
from cardcore_tournaments.storage.store import Store

_STATUSES = ("rated", "waiting", "benched", "not-entered", "retired")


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
    events: list[dict[str, Any]]
    """The same figures for each event."""


class EventResults(NamedTuple):
    """Holds an event's fit, and the figures of the versions that have played in it."""

    event: Event
    games: int
    fit: Fit
    figures: dict[int, Figures]

    @property
    def counts(self) -> bool:
        return bool(self.event.weight and self.fit.strengths)


def _results_of(event: Event, folder: Path, anchors: Sequence[Sequence[int]]) -> EventResults:
    if not (folder / event.file).exists():
        return EventResults(event, 0, Fit({}), {})
    with Store(folder / event.file) as store:
        return EventResults(event, *rate_event(store, anchors))


class LeagueResults:
    """Reads a league as it stands, even while it plays."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.catalogue = folder, Catalogue.read(folder)
        self.current = self.catalogue.current()
        self.settings = read_settings(folder, [*self.current])
        self._anchors = [self.catalogue.places_of(name) for name in self.settings.anchors]
        self.events = [_results_of(event, folder, self._anchors) for event in self.settings.events]
        weighted = [own for own in self.events if own.event.weight]
        self._counted = [own for own in weighted if own.counts]
        # Until some event has a scale, TrueSkill is all that there is to rank by.
        self._rated = self._counted or [own for own in weighted if own.games] or weighted
        self._matching = roster.match(self.catalogue, self.settings.anchors)

    def rows(self, all_versions: bool = False) -> list[LeagueStanding]:
        places = range(len(self.catalogue.versions)) if all_versions else self.current.values()
        rows = [self.row(place) for place in places]
        for student, reason in self._matching.absent:
            row = LeagueStanding(name=student.name, status="not-entered", events=[])
            rows.append(replace(row, reason=reason, id=student.id or None))
        rows.sort(key=_order)
        rated = [row for row in rows if row.status == "rated"]
        spans = [
            Span() if low is None or high is None else Span(low, high)
            for low, high in ((row.strength_low, row.strength_high) for row in rated)
        ]
        for place, (best, worst) in enumerate(rank_ranges(spans)):
            rows[place] = replace(rows[place], rank=place + 1, rank_best=best, rank_worst=worst)
        return rows

    def row(self, place: int) -> LeagueStanding:
        """For one version, without its rank."""
        version, (status, reason) = self.catalogue.versions[place], self._status(place)
        strength: Strength | tuple[None, None, None] = None, None, None
        if self._counted and all(place in own.fit.strengths for own in self._counted):
            strengths = [own.fit.strengths[place] for own in self._counted]
            strength = average(strengths, [own.event.weight for own in self._counted])
        figures = [own.figures.get(place, Figures()) for own in self.events]
        mu, sigma = self._trueskill(place)
        return LeagueStanding(
            name=version.name,
            version=version.number,
            status=status,
            reason=reason,
            games=sum(own.games for own in figures),
            mu=mu,
            sigma=sigma,
            strength=strength[0],
            strength_low=strength[1],
            strength_high=strength[2],
            faults=sum(own.faults for own in figures),
            anchor=version.name in self.settings.anchors,
            id=self._matching.ids.get(version.name) or None,
            events=[_in_event(own, place) for own in self.events],
        )

    def _trueskill(self, place: int) -> tuple[float | None, float | None]:
        """The weighted mean over the events that it has played."""
        played = [(o.event.weight, o.figures[place]) for o in self._rated if place in o.figures]
        if not (whole := math.fsum(weight for weight, _ in played)):
            return None, None
        mu = math.fsum(weight * (own.mu or 0) for weight, own in played) / whole
        return mu, math.hypot(*(weight * (own.sigma or 0) for weight, own in played)) / whole

    def _status(self, place: int) -> tuple[str, str | None]:
        version = self.catalogue.versions[place]
        latest = self.catalogue.versions[self.current[version.name]]
        if version is latest and version.name in self.catalogue.retired:
            return "retired", "It was retired. Adding it again brings it back."
        if why := why_not_entered(version):
            return "not-entered", why
        if version is not latest:
            return "retired", f"It was replaced by version {version.number + 1}."
        for own in self.events:
            if own.event.weight and (figures := own.figures.get(place, Figures())).benched:
                return "benched", (
                    f"It had faults in {figures.faulty_games} of its {figures.games} games of "
                    f"{own.event.name}, and plays no more there. Mend it, and hand it in again."
                )
        if missing := [own.event.name for own in self._rated if place not in own.figures]:
            return "waiting", f"It has not played {listing(missing)} yet. Run: cardcore league play"
        if apart := [own.event.name for own in self._counted if place not in own.fit.strengths]:
            return "waiting", f"No games connect it to the anchors in {listing(apart)}. Play more."
        if not self._counted:
            return "rated", "It has no strength, as the anchors cannot be told apart yet."
        return "rated", None

    def notes(self) -> list[str]:
        """What a reader should know about the scale."""
        notes = [*filter(None, map(self._why_no_scale, self.events))]
        for own in self.events:
            for place in own.fit.anchors or ():
                anchor = self.catalogue.versions[place]
                if self.current[anchor.name] != place:
                    notes.append(f"{anchor.name} has changed. The scale keeps to {anchor.label}.")
        return [*dict.fromkeys(notes)]

    def _why_no_scale(self, own: EventResults) -> str:
        first, *_, last = self.settings.anchors
        name, left_out = own.event.name, "so it is left out of strength"
        if own.fit.strengths or not any(other.games for other in self.events):
            return ""
        if not own.fit.anchors:
            return f"The anchors have not both played {name} yet, {left_out}."
        if own.fit.is_reversed:
            return (
                f"In {name} the last anchor, {last}, is weaker than the first, {first}, "
                f"{left_out}. List the weaker first in league.yaml."
            )
        return (
            f"In {name} the anchors {first} and {last} cannot be told apart after "
            f"{counted(own.games, 'game')}, {left_out}. Play more, or choose others."
        )


def why_not_entered(version: Version) -> str:
    if version.error:
        advice = "Mend it, and hand it in again."
        if version.error.startswith("ModuleNotFoundError"):
            advice = "Hand that module in too, or have it installed: the next play tries again."
        elif "Name one, as in" in version.error:
            # That error names a file that may exist only in the league's copy.
            advice = f"Here, add the hand-in again as '{version.name}=FILE:CLASS'."
        return f"It cannot be loaded: {version.error.rstrip('.')}. {advice}"
    return version.problem


def _in_event(results: EventResults, place: int) -> dict[str, Any]:
    event, figures = results.event, results.figures.get(place, Figures())
    strength = results.fit.strengths.get(place, (None, None, None))
    return {
        "event": event.name,
        "games": figures.games,
        "mu": figures.mu,
        "sigma": figures.sigma,
        **dict(zip(("strength", "strength_low", "strength_high"), strength, strict=True)),
        "faults": figures.faults,
        "benched": figures.benched,
    }


def _order(row: LeagueStanding) -> tuple[object, ...]:
    # Rounded, so that the order of the games cannot decide between equals.
    by = (0, -round(row.strength, 6)) if row.strength is not None else (1, -(row.mu or 0))
    return _STATUSES.index(row.status), by, row.name, -(row.version or 0)
