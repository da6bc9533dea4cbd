"""Looks up and changes a league's records, and works out each entrant's current version."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import count
from typing import NamedTuple

from cardcore_tournaments.league.records.aliases import new_alias
from cardcore_tournaments.league.records.catalogue import (
    Catalogue,
    LeagueEntrant,
    Person,
    Submission,
    Version,
    id_of,
)

# Copying or unpacking files gives them times that are close together, in no meaningful order.
_SAME_TIME = timedelta(minutes=5)


def is_older(one: Submission, other: Submission) -> bool:
    """Return whether the receipts show that one submission was made before the other."""
    if one.is_outdated or other.is_outdated:
        return not other.is_outdated
    if one.receipt.upload and other.receipt.upload and one.receipt.upload != other.receipt.upload:
        return one.receipt.upload < other.receipt.upload
    # Without both dates, neither submission counts as older.
    with suppress(ValueError, TypeError):
        first, second = (datetime.fromisoformat(own.receipt.date) for own in (one, other))
        return one.platform == other.platform and second - first > _SAME_TIME
    return False


def unused_id(taken: Container[str], *facts: object) -> str:
    return next(key for key in (id_of(*facts, n) for n in count()) if key not in taken)


class Participant(NamedTuple):
    """Represents a person or an unowned entrant that has a standings row and a private page."""

    name: str
    person: Person | None
    entrant: LeagueEntrant | None
    """The person's own entrant or their group's. It is None if they have no known hand-in."""
    key: str
    """The id of the person if there is one, and otherwise that of the entrant."""


class Ledger:
    """Indexes a catalogue. Entrants, versions and submissions are changed only through it."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.people = {person.id: person for person in catalogue.people}
        self.entrants = {entrant.id: entrant for entrant in catalogue.entrants}
        self.versions = {version.id: version for version in catalogue.versions}
        self.submissions = {submission.id: submission for submission in catalogue.submissions}
        self.named = {entrant.name: entrant for entrant in catalogue.entrants}
        self._places = {key: place for place, key in enumerate(self.submissions)}
        self._aliases = {entrant.alias for entrant in catalogue.entrants}
        self._owned = {_owner_key(e.person, e.group): e for e in catalogue.entrants}
        self._handed_in: dict[str, list[Submission]] = defaultdict(list)
        for submission in catalogue.submissions:
            self._handed_in[self.versions[submission.version].entrant].append(submission)

    def entrant_of(self, submission: Submission) -> LeagueEntrant:
        return self.entrants[self.versions[submission.version].entrant]

    def owned_by(self, person: str = "", group: str = "") -> LeagueEntrant | None:
        return self._owned.get(_owner_key(person, group)) if person or group else None

    def submissions_of(self, entrant: LeagueEntrant) -> list[Submission]:
        return self._handed_in[entrant.id]

    def versions_of(self, entrant: LeagueEntrant) -> list[Version]:
        own = {submission.version for submission in self.submissions_of(entrant)}
        return sorted((self.versions[key] for key in own), key=lambda version: version.number)

    def label(self, version: Version) -> str:
        return f"{self.entrants[version.entrant].name} v{version.number}"

    def entered(self) -> list[LeagueEntrant]:
        """List the entrants that have a version. An empty entrant is stored only for its alias."""
        return [entrant for entrant in self.entrants.values() if self.submissions_of(entrant)]

    def standing(self, entrant: LeagueEntrant) -> Submission:
        """Return an entrant's current submission."""
        return self._standing(entrant)[0]

    def current(self, entrant: LeagueEntrant) -> Version:
        return self.versions[self.standing(entrant).version]

    def current_of(self, name: str) -> Version | None:
        entrant = self.named.get(name)
        return self.current(entrant) if entrant and self.submissions_of(entrant) else None

    def _standing(self, entrant: LeagueEntrant) -> tuple[Submission, float]:
        """Return an entrant's current submission, and the position at which it became current."""
        own = self.submissions_of(entrant)
        stands, latest = own[0], None
        for submission in own:
            if submission.is_direct:
                stands = submission
            elif not (latest and is_older(submission, latest)):
                # Handing in the same code again does not undo the teacher's correction of it.
                if not latest or self._digest(submission) != self._digest(latest):
                    stands = submission
                latest = submission
        since: float = self._places[stands.id]
        chosen = [submission for submission in own if submission.version == entrant.chosen]
        if chosen and since < entrant.chosen_after:
            return chosen[-1], entrant.chosen_after - 0.5
        # The same code may have come again, with a later date.
        if latest and latest.version == stands.version:
            return latest, since
        return stands, since

    def _digest(self, submission: Submission) -> str:
        return self.versions[submission.version].digest

    def entrant_for(self, person: Person) -> LeagueEntrant | None:
        """Return a person's own entrant or their group's, whichever has the later hand-in."""
        both = self.owned_by(person.id), self.owned_by(group=person.group)
        found = [entrant for entrant in both if entrant and self.submissions_of(entrant)]
        if len(found) < 2:
            return found[0] if found else None
        earlier, later = sorted(found, key=lambda entrant: self._standing(entrant)[1])
        first, second = self.standing(earlier), self.standing(later)
        is_by_teacher = second.is_direct or second.version == later.chosen
        return earlier if is_older(second, first) and not is_by_teacher else later

    def is_superseded(self, entrant: LeagueEntrant) -> bool:
        """Return whether a person's own entrant has been superseded by their group's."""
        return bool(entrant.person) and self.entrant_for(self.people[entrant.person]) is not entrant

    def participants(self) -> list[Participant]:
        members: dict[str, list[Person]] = defaultdict(list)
        for person in self.people.values():
            entrant = self.entrant_for(person)
            members[entrant.id if entrant else ""].append(person)
        found = []
        for entrant in self.entered():
            for person in members[entrant.id]:
                name = person.shown_name if entrant.group else entrant.name
                found.append(Participant(name, person, entrant, person.id))
            if not (members[entrant.id] or entrant.person):
                found.append(Participant(entrant.name, None, entrant, entrant.id))
        absent = (person for person in members[""] if person.is_enrolled)
        return found + [Participant(p.shown_name, p, None, p.id) for p in absent]

    def is_installed_bot(self, entrant: LeagueEntrant) -> bool:
        """Return whether an entrant is an installed bot under its own name, and not a hand-in."""
        version = self.current(entrant)
        return version.kind == "plugin" and entrant.name.partition("(")[0].strip() == version.target

    def unassigned(self, anchors: Collection[str]) -> list[LeagueEntrant]:
        """List the entrants that wait for `league assign`."""
        has_roster = any(person.is_enrolled for person in self.people.values())
        return [
            e
            for e in self.entered()
            if not (e.person or e.group or e.is_retired or e.is_off_roster)
            if e.name not in anchors and not self.is_installed_bot(e)
            if has_roster or e.is_doubtful
        ]

    def known_names(self) -> set[str]:
        """Return every name that a person or a hand-in has had."""
        people = (name for p in self.people.values() for name in (p.name, *p.other_names))
        return {*people, *(submission.name for submission in self.submissions.values())} - {""}

    def add_person(self, person: Person) -> None:
        self.catalogue.people.append(person)
        self.people[person.id] = person

    def add_entrant(self, name: str, first_submission: str) -> LeagueEntrant:
        key = unused_id(self.entrants, self.catalogue.seed, "entrant", first_submission)
        entrant = LeagueEntrant(key, self._unused_name(name), new_alias(key, self._aliases))
        self.catalogue.entrants.append(entrant)
        self.entrants[key] = self.named[entrant.name] = entrant
        self._aliases.add(entrant.alias)
        return entrant

    def _unused_name(self, name: str) -> str:
        numbered = (f"{name} ({number})" if number > 1 else name for number in count(1))
        return next(own for own in numbered if own not in self.named)

    def rename(self, entrant: LeagueEntrant, name: str) -> None:
        del self.named[entrant.name]
        entrant.name = self._unused_name(name)
        self.named[entrant.name] = entrant

    def set_owner(self, entrant: LeagueEntrant, person: str = "", group: str = "") -> None:
        """Set the owner of an unowned entrant. The person or group must not have an entrant yet."""
        entrant.person, entrant.group = person, group
        entrant.candidates, entrant.is_doubtful = [], False
        self._owned[_owner_key(person, group)] = entrant

    def next_number(self, entrant: LeagueEntrant) -> int:
        return max((version.number for version in self.versions_of(entrant)), default=0) + 1

    def add_submission(self, submission: Submission, version: Version) -> None:
        """Record a submission of a version, which may be new."""
        self._add_version(version)
        submission.version = version.id
        self._places[submission.id] = len(self.submissions)
        self.catalogue.submissions.append(submission)
        self.submissions[submission.id] = submission
        self._handed_in[version.entrant].append(submission)

    def _add_version(self, version: Version) -> None:
        if version.id not in self.versions:
            self.catalogue.versions.append(version)
            self.versions[version.id] = version

    def move(self, submissions: Iterable[Submission], target: LeagueEntrant) -> None:
        """Move submissions to another entrant. Their versions keep their ids and games."""
        moving = [s for s in submissions if self.entrant_of(s) is not target]
        moving.sort(key=lambda submission: self._places[submission.id])
        sources = {self.entrant_of(submission).id for submission in moving}
        keys, number = {submission.id for submission in moving}, self.next_number(target)
        for source in sources:
            self._handed_in[source] = [s for s in self._handed_in[source] if s.id not in keys]
        staying = Counter(s.version for source in sources for s in self._handed_in[source])
        moved: dict[str, Version] = {}
        for submission in moving:
            if submission.version not in moved:
                version = self.versions[submission.version]
                if staying[version.id]:
                    # Two people handed in the same files, and each needs a version of them.
                    version = replace(version, id=unused_id(self.versions, submission.id))
                    self._add_version(version)
                version.entrant, version.number = target.id, number + len(moved)
                moved[submission.version] = version
            submission.version = moved[submission.version].id
        self._handed_in[target.id] += moving
        self._handed_in[target.id].sort(key=lambda submission: self._places[submission.id])
        for entrant in (self.entrants[source] for source in sorted(sources)):
            if entrant.chosen in moved and entrant.chosen_after > target.chosen_after:
                target.chosen, target.chosen_after = moved[entrant.chosen].id, entrant.chosen_after
            if not (self._handed_in[entrant.id] or entrant.person or entrant.group):
                self.catalogue.entrants.remove(entrant)
                del self.entrants[entrant.id], self.named[entrant.name]


def _owner_key(person: str, group: str) -> str:
    return person or f"group {group.casefold()}"
