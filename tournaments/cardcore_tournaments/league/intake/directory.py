"""Finds a league's people and groups by their ids and names."""

import re
from collections import defaultdict

from cardcore import InputError
from cardcore.model.wording import fold, listing
from cardcore_tournaments.league.records.catalogue import Person
from cardcore_tournaments.league.records.ledger import Ledger
from cardcore_tournaments.league.records.names import id_key, spellings

_NUMBERED = re.compile(r"\d")
# A shorter number in a file name is more likely to be a draft number than an id.
_SHORTEST_ID = 3
_NEEDS_IDS = "Add a roster that has their ids, and then give an id."


class Directory:
    """Indexes a snapshot of a league's people by id and name. Lookups return sets of person ids."""

    def __init__(self, ledger: Ledger) -> None:
        self._by_id: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self.by_canvas_id = {p.canvas_id: p.id for p in ledger.people.values() if p.canvas_id}
        self._groups: dict[str, dict[str, str]] = defaultdict(dict)
        """The groups, keyed by folded name and then by lower-case name."""
        self._people = ledger.people
        for person in ledger.people.values():
            # People who have left are indexed too, since an old export may still be added.
            for name in (person.name, *person.other_names):
                for spelling in spellings(name):
                    self._by_name[spelling].add(person.id)
            for text in filter(None, [*person.ids, person.roster_id * person.is_enrolled]):
                # A file may be named after the first part of an e-mail address.
                for key in {id_key(text), id_key(text.partition("@")[0]), _without_marks(text)}:
                    self._by_id[key].add(person.id)
            for group in filter(None, (*person.former_groups, person.group)):
                self._groups[fold(group)][group.casefold()] = group

    def named(self, name: str) -> set[str]:
        return {*self._by_name.get(fold(name), ())}

    def with_id(self, text: str) -> set[str]:
        found = self._by_id.get(id_key(text)) or self._by_id.get(_without_marks(text))
        return {*(found or ())} if text else set()

    def person(self, text: str) -> Person | None:
        """Find a person by id or name. Raises InputError if more than one person matches."""
        people = self._people
        shown = {key for key, person in people.items() if text == person.roster_id}
        found = shown or self.with_id(text) or self.named(text)
        if len(found := {key for key in found if people[key].is_enrolled} or found) > 1:
            who = listing(sorted(people[key].described for key in found))
            advice = "Give an id." if all(people[key].roster_id for key in found) else _NEEDS_IDS
            raise InputError(f"'{text}' is ambiguous: it fits {who}. {advice}")
        return people[min(found)] if found else None

    def group_named(self, name: str) -> str:
        """Return the group that has this name, unless a person has it too.

        Moodle may export a group's hand-in once for each member, as `Red-Ann Lee`.
        """
        if any(fold(name) in spellings(self._people[key].name) for key in self.named(name)):
            return ""
        for dash in re.finditer("-", name):
            if self.named(name[dash.end() :]) and (group := self._group(name[: dash.start()])):
                return group
        return self._group(name)

    def _group(self, name: str) -> str:
        # A platform drops punctuation, but that may be all that tells two groups apart.
        alike = self._groups.get(fold(name), {})
        return alike.get(name.casefold()) or (min(alike.values()) if len(alike) == 1 else "")

    def in_file_name(self, name: str) -> tuple[set[str], set[str], bool]:
        """Match a file name such as `Ann Lee 1234` to people.

        Returns the people whose ids it contains, the people whose name matches the rest, and
        whether it contains anything that looks like an id.
        """
        if named := self.named(name):
            return set(), named, False
        if whole := self.with_id(name):
            return whole, set(), True
        words = [*filter(None, re.split(r"[\s_()\[\],]+|(?<=\D)-|-(?=\D)", name))]
        numbers = [word for word in words if _NUMBERED.search(word) or "@" in word]
        named = self.named(" ".join(word for word in words if word not in numbers))
        long = [word for word in numbers if len(word) >= _SHORTEST_ID]
        by_id = {person for word in long for person in self.with_id(word)}
        by_id |= {person for word in numbers for person in self.with_id(word) & named}
        return by_id, named, bool(long)


def _without_marks(text: str) -> str:
    """Strip an id's punctuation as a file name might, so `2099/1234` becomes `20991234`."""
    return id_key(fold(text)) or text
