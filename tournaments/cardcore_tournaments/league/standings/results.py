"""Computes a league's standings: a row for each participant, strongest first."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from cardcore.model.wording import counted, listing
from cardcore_tournaments.league.records.catalogue import LeagueEntrant, Person, Version
from cardcore_tournaments.league.records.catalogue_file import FILE, read_ledger
from cardcore_tournaments.league.records.ledger import Ledger, Participant
from cardcore_tournaments.league.records.reasons import why_absent, why_not_entered
from cardcore_tournaments.league.records.settings import read_settings
from cardcore_tournaments.league.standings.event_results import EventResults, Figures, read_event
from cardcore_tournaments.league.standings.rows import LeagueStanding
from cardcore_tournaments.rating.anchored import Strength, average
from cardcore_tournaments.rating.stats import Span, rank_ranges

_STATUSES = ("rated", "waiting", "benched", "not-entered", "retired")
_STRENGTH_KEYS = ("strength", "strength_low", "strength_high")
_MAY_HAVE_ANOTHER = (
    "Another hand-in may be this student's too, and waits for: cardcore league assign"
)


class LeagueResults:
    """Reads a league's current results, even while it is playing."""

    def __init__(self, folder: Path, ledger: Ledger | None = None) -> None:
        self.folder = folder
        self.ledger = ledger = ledger or read_ledger(folder)
        self.current = {entrant.id: ledger.current(entrant) for entrant in ledger.entered()}
        self.settings = read_settings(folder, [entrant.name for entrant in ledger.entered()])
        versions = (ledger.versions_of(ledger.named[name]) for name in self.settings.anchors)
        anchors = [[version.id for version in own] for own in versions]
        self.events = [read_event(event, folder, anchors) for event in self.settings.events]
        weighted = [own for own in self.events if own.event.weight]
        self._counted = [own for own in weighted if own.counts]
        # Until some event has a scale, entrants can only be ranked by TrueSkill.
        self._rated = self._counted or [own for own in weighted if own.games] or weighted
        self.unassigned = ledger.unassigned(self.settings.anchors)
        self._waiting = {entrant.id for entrant in self.unassigned}
        self._in_doubt = {key for entrant in self.unassigned for key in entrant.candidates}

    @cached_property
    def ranked(self) -> dict[str, LeagueStanding]:
        """The row of each entrant's current version, by entrant id, strongest first."""
        rows = {key: self.row(version) for key, version in self.current.items()}
        rows = dict(sorted(rows.items(), key=lambda pair: _order(pair[1])))
        rated = [key for key, row in rows.items() if row.status == "rated"]
        spans = [
            Span() if low is None or high is None else Span(low, high)
            for low, high in ((rows[key].strength_low, rows[key].strength_high) for key in rated)
        ]
        for rank, (key, (best, worst)) in enumerate(zip(rated, rank_ranges(spans), strict=True), 1):
            rows[key] = replace(rows[key], rank=rank, rank_best=best, rank_worst=worst)
        return rows

    def placed(self) -> list[tuple[Participant, LeagueStanding]]:
        """Return each participant's row. The members of a group share its figures and its rank."""
        found = []
        for participant in self.ledger.participants():
            name, person, entrant, _ = participant
            row = self.ranked[entrant.id] if entrant else self._absent(participant)
            if person and entrant:
                doubt = _MAY_HAVE_ANOTHER if person.id in self._in_doubt else None
                reason = " ".join(filter(None, (row.reason, doubt))) or None
                row = replace(row, name=name, id=person.roster_id or None, reason=reason)
            found.append((participant, row))
        return sorted(found, key=lambda own: _order(own[1]))

    def _absent(self, participant: Participant) -> LeagueStanding:
        person = self.ledger.people[participant.key]
        reason = why_absent(person, self.ledger, self.unassigned)
        facts: dict[str, Any] = {"id": person.roster_id or None, "group": person.group or None}
        return LeagueStanding(name=participant.name, status="not-entered", reason=reason, **facts)

    def rows(self, all_versions: bool = False) -> list[LeagueStanding]:
        placed = self.placed()
        rows = [row for _, row in placed]
        if all_versions:
            shown = {self.current[own.entrant.id].id for own, _ in placed if own.entrant}
            rows += (self.row(v) for v in self.ledger.versions.values() if v.id not in shown)
        return sorted(rows, key=_order)

    def row(self, version: Version) -> LeagueStanding:
        """Return the row of one version, without its rank."""
        ledger = self.ledger
        entrant = ledger.entrants[version.entrant]
        is_current = self.current[entrant.id] is version
        own = [s for s in ledger.submissions_of(entrant) if s.version == version.id]
        submission = ledger.standing(entrant) if is_current else own[-1]
        person: Person | None = ledger.people.get(entrant.person)
        status, reason = self._status(version, entrant)
        figures = [event.figures.get(version.id, Figures()) for event in self.events]
        # A version that will play no more is judged on the events that it has played.
        played = [event for event in self._counted if version.id in event.figures]
        strength = self.strength(version, played if status == "retired" else self._counted)
        mu, sigma = self._trueskill(version)
        return LeagueStanding(
            name=entrant.name,
            version=version.number,
            status=status,
            reason=reason,
            games=sum(own.games for own in figures),
            mu=mu,
            sigma=sigma,
            **_by_key(strength),
            faults=sum(own.faults for own in figures),
            anchor=entrant.name in self.settings.anchors,
            id=(person.roster_id or None) if person else None,
            events=[_in_event(event, version) for event in self.events],
            group=entrant.group or None,
            alias=None if ledger.is_installed_bot(entrant) else entrant.alias,
            handed_in=submission.receipt.date or submission.added,
            late=submission.receipt.is_late,
            unassigned=entrant.id in self._waiting,
            same_as=self._same_as(version) if is_current else [],
            skipped=version.skipped,
        )

    def strength(self, version: Version, events: Sequence[EventResults]) -> Strength | None:
        """Average a version's strengths in these events, if it has one in each."""
        weighted = (event for event in self.events if event.event.weight)
        if any(event.figures.get(version.id, Figures()).benched for event in weighted):
            return None
        strengths = [own for event in events if (own := event.strength_of(version))]
        is_complete = events and len(strengths) == len(events)
        return average(strengths, [own.event.weight for own in events]) if is_complete else None

    def _trueskill(self, version: Version) -> tuple[float | None, float | None]:
        """Return a version's mu and sigma, as weighted means over the events that it has played."""
        key = version.id
        played = [(own.event.weight, own.figures[key]) for own in self._rated if key in own.figures]
        if not (whole := math.fsum(weight for weight, _ in played)):
            return None, None
        mu = math.fsum(weight * (own.mu or 0) for weight, own in played) / whole
        return mu, math.hypot(*(weight * (own.sigma or 0) for weight, own in played)) / whole

    @cached_property
    def _by_code(self) -> dict[str, set[str]]:
        names = defaultdict(set)
        for key, version in self.current.items():
            if not (version.problem or self.ledger.is_superseded(self.ledger.entrants[key])):
                for digest in filter(None, (version.digest, version.fingerprint)):
                    names[digest].add(self.ledger.entrants[key].name)
        return names

    def _same_as(self, version: Version) -> list[str]:
        digests = version.digest, version.fingerprint
        same = {name for digest in digests for name in self._by_code.get(digest, ())}
        return sorted(same - {self.ledger.entrants[version.entrant].name})

    def _status(self, version: Version, entrant: LeagueEntrant) -> tuple[str, str | None]:
        current, key = self.current[entrant.id], version.id
        if version is current and entrant.is_retired:
            return "retired", "It was retired. A new version, or `league use`, brings it back."
        # A damaged copy was intact when it played, so its games still count.
        has_played = version.damage and all(key in own.figures for own in self._rated)
        if (why := why_not_entered(version, self.ledger)) and not has_played:
            return "not-entered", why
        if version is not current:
            if version.number > current.number:
                return "retired", f"Version {current.number} is the current version instead."
            later = (own.number for own in self.ledger.versions_of(entrant))
            successor = next(number for number in later if number > version.number)
            return "retired", f"It was replaced by version {successor}."
        if self.ledger.is_superseded(entrant):
            return "retired", "It was replaced by the hand-in of its author's group."
        for own in (own for own in self.events if own.event.weight):
            if (figures := own.figures.get(key, Figures())).benched:
                return "benched", (
                    f"It had faults in {figures.faulty_games} of its {figures.games} games of "
                    f"{own.event.name}, and plays no more there. Fix it, and hand it in again."
                )
        if missing := [own.event.name for own in self._rated if key not in own.figures]:
            return "waiting", f"It has not played {listing(missing)} yet. Run: cardcore league play"
        if failing := [own.event.name for own in self._rated if own.always_failed(version)]:
            return "waiting", f"It has had faults in every game of {listing(failing)} so far."
        if apart := [own.event.name for own in self._counted if key not in own.strengths]:
            return "waiting", f"No games connect it to the anchors in {listing(apart)}. Play more."
        if not self._counted:
            return "rated", "It has no strength, as the anchors cannot be told apart yet."
        return "rated", why or None

    def scale_notes(self) -> list[str]:
        """Return notes about the scale. They name only anchors, so they can be published."""
        ledger, anchors, notes = self.ledger, self.settings.anchors, []
        if any(own.games for own in self.events):
            notes += [own.why_no_scale(anchors) for own in self.events if not own.strengths]
        for anchor in (ledger.versions[key] for own in self.events for key in own.scale):
            if self.current[anchor.entrant] is not anchor:
                name = ledger.entrants[anchor.entrant].name
                notes.append(f"{name} has changed. The scale still uses {ledger.label(anchor)}.")
        return [*dict.fromkeys(notes)]

    def notes(self) -> list[str]:
        """Return all the notes about the standings, for the teacher."""
        notes = self.scale_notes()
        played = {key for own in self.events for key in own.figures}
        if lost := played - self.ledger.versions.keys():
            notes.append(
                f"The events hold games of {counted(len(lost), 'version')} that {FILE} lacks, "
                "perhaps because an older copy of it was restored. Add those hand-ins again."
            )
        return notes


def _by_key(strength: Iterable[float] | None) -> dict[str, Any]:
    return dict(zip(_STRENGTH_KEYS, strength or (None, None, None), strict=True))


def _in_event(results: EventResults, version: Version) -> dict[str, Any]:
    figures = results.figures.get(version.id, Figures())
    return {
        "event": results.event.name,
        "games": figures.games,
        "mu": figures.mu,
        "sigma": figures.sigma,
        **_by_key(results.strength_of(version)),
        "faults": figures.faults,
        "benched": figures.benched,
    }


def _order(row: LeagueStanding) -> tuple[object, ...]:
    # Rounded, so that the order of the games cannot decide between equals.
    by = (0, -round(row.strength, 6)) if row.strength is not None else (1, -(row.mu or 0))
    return _STATUSES.index(row.status), by, row.rank or 0, row.name, -(row.version or 0)
