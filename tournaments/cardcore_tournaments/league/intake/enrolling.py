"""Takes a roster into a league's people. Each keeps every id and name that they have had."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from cardcore.model.wording import fold
from cardcore_tournaments.league.records.catalogue import Person, Submission, Worksheet, id_of
from cardcore_tournaments.league.records.ledger import Ledger, is_older, unused_id
from cardcore_tournaments.league.records.names import id_key, spellings
from cardcore_tournaments.league.sheets.roster import Row


class Enrolment(NamedTuple):
    """Says what a roster has done."""

    people: list[Person | None]
    """For each row. A row of a blind worksheet has none where the class is known by name."""
    is_new: bool
    """Whether it has not been read before."""
    is_outdated: bool
    """Whether it is an earlier roster, which adds ids but changes no name, group or enrolment."""
    is_latest: bool
    """Whether it is the roster that is in force."""
    dropped: list[Person]
    """Those who were enrolled, and are not on it."""


def enrol(
    ledger: Ledger, rows: Sequence[Row], hand_ins: Sequence[Submission], is_gradebook: bool = False
) -> Enrolment:
    """Record a roster. `hand_ins` are those that were given with it, which are not recorded yet.

    A gradebook may list only some of the class, so nobody is dropped for it.
    """
    catalogue = ledger.catalogue
    rows = _with_groups(rows, [*catalogue.submissions, *hand_ins])
    digest = id_of(sorted((r.name, r.id, r.ids, r.participant, r.group or "") for r in rows))
    known = _Identifier(ledger, rows).people
    sheet = _same_assignment(catalogue.worksheets, rows, known, ledger)
    is_new = digest not in catalogue.rosters
    is_outdated = bool((hand_ins or is_gradebook) and not is_new) or _is_for_earlier_assignment(
        ledger, rows, sheet, hand_ins
    )
    is_blind = not any(row.name or row.ids for row in rows)
    # Nameless people would take the place of the class that is known.
    is_passive = is_blind and any(person.name for person in ledger.people.values())
    people: list[Person | None] = []
    holders = {text: person for person in ledger.people.values() for text in person.ids}
    for place, row in enumerate(rows):
        person = known.get(place)
        if not (person or is_passive):
            key = unused_id(ledger.people, catalogue.seed, "person", row.name, row.id, place)
            ledger.add_person(person := Person(key, row.name, row.id, is_enrolled=False))
            _update(person, row)
        if person and not is_passive:
            _add_ids(person, row, holders, is_outdated)
            if not is_outdated:
                _update(person, row)
        people.append(person)
    dropped = []
    if is_gradebook:
        for person in filter(None, people):
            person.is_enrolled = True
    elif not (is_outdated or is_passive):
        listed = {person.id for person in people if person}
        dropped = [p for p in ledger.people.values() if p.is_enrolled and p.id not in listed]
        for person in ledger.people.values():
            person.is_enrolled = person.id in listed
        _forget_mistyped(
            ledger, dropped, {rows[n].name for n in range(len(rows)) if n not in known}
        )
    numbered = [(r, p) for r, p in zip(rows, people, strict=True) if r.participant and p]
    if numbered:
        if sheet is None:
            sheet = Worksheet()
            catalogue.worksheets.insert(0 if is_outdated else len(catalogue.worksheets), sheet)
        sheet.people |= {row.participant: person.id for row, person in numbered}
        sheet.late = sorted({*sheet.late, *(r.participant for r, _ in numbered if r.is_late)})
    if is_new or not is_outdated:
        others = [other for other in catalogue.rosters if other != digest]
        catalogue.rosters = [digest, *others] if is_outdated else [*others, digest]
    is_latest = catalogue.rosters[-1] == digest
    return Enrolment(people, is_new, is_outdated, is_latest, [p for p in dropped if p.name])


def _forget_mistyped(ledger: Ledger, dropped: Sequence[Person], newcomers: set[str]) -> None:
    """Take the name from each who has given way to a namesake, and has left no trace.

    The teacher has probably corrected their id, and two of one name would make every hand-in wait.
    """
    traces = {key for entrant in ledger.entered() for key in (entrant.person, *entrant.candidates)}
    traces |= {key for sheet in ledger.catalogue.worksheets for key in sheet.people.values()}
    for person in dropped:
        if person.name in newcomers and person.id not in traces:
            person.name, person.other_names = "", []


def _add_ids(person: Person, row: Row, holders: dict[str, Person], is_outdated: bool) -> None:
    """Give a person a row's ids. One that somebody else had goes by the later roster."""
    for text in (text for text in row.ids if text not in person.ids):
        holder = holders.get(text)
        if not (holder and is_outdated):
            person.ids.append(text)
            if holder and text in holder.ids:
                holder.ids.remove(text)
    person.canvas_id = row.canvas_id or person.canvas_id
    if row.name and row.name not in (person.name, *person.other_names):
        person.other_names.append(row.name)


def _update(person: Person, row: Row) -> None:
    if row.name:
        names = dict.fromkeys([*person.other_names, person.name])
        person.name, person.other_names = row.name, [n for n in names if n and n != row.name]
    # A worksheet's number does not last, so it is shown only for want of another id.
    if row.ids or not person.ids:
        person.roster_id = row.id or person.roster_id
    if row.group is not None and row.group != person.group:
        groups = dict.fromkeys([*person.former_groups, person.group])
        person.group, person.former_groups = row.group, [g for g in groups if g and g != row.group]


def _with_groups(rows: Sequence[Row], submissions: Iterable[Submission]) -> Sequence[Row]:
    """Let the hand-ins' names settle which column, or which name in a cell, is the group."""
    names = {fold(submission.name) for submission in submissions if submission.platform}
    names -= {spelling for row in rows for spelling in spellings(row.name)}

    def with_one_group(row: Row) -> Row:
        own = [part.strip() for part in (row.group or "").split(",") if fold(part) in names]
        return replace(row, group=own[0]) if len(own) == 1 else row

    if any(row.group is not None for row in rows):
        return [*map(with_one_group, rows)]
    cells = {cell for row in rows for cell in row.others}
    if not (counts := Counter(heading for heading, value in cells if fold(value) in names)):
        return rows
    heading = max(sorted(counts), key=counts.__getitem__)
    return [replace(row, group=dict(row.others).get(heading, "")) for row in rows]


def _same_assignment(
    sheets: Sequence[Worksheet], rows: Sequence[Row], known: dict[int, Person], ledger: Ledger
) -> Worksheet | None:
    """Find the worksheet that has some of these numbers, and none of them for somebody else."""
    for sheet in reversed(sheets):
        pairs = [
            (ledger.people[sheet.people[row.participant]], known.get(place), row)
            for place, row in enumerate(rows)
            if row.participant in sheet.people
        ]
        if pairs and all(
            old is new or not (old.name and row.name) or (not new and _may_be(old, row))
            for old, new, row in pairs
        ):
            return sheet
    return None


def _may_be(person: Person, row: Row) -> bool:
    """Tell whether a row that no id has tied to anybody could be this person."""
    is_named_alike = fold(row.name) in spellings(person.name)
    return not (person.ids and row.ids) or (is_named_alike and not _ids_clash(person, row))


def _ids_clash(person: Person, row: Row) -> bool:
    """Tell whether a person and a row that share no id have ids of one kind, and so are two."""

    def kind(text: str) -> tuple[str, int]:
        if "@" in text or (digits := sum(map(str.isdigit, text))) < len(text) / 2:
            return "address" if "@" in text else "login", 0
        return "number" if text.isdigit() else "code", digits

    pairs = product(map(kind, person.ids), map(kind, row.ids))
    return any(one == other and abs(size - length) < 2 for (one, size), (other, length) in pairs)


def _is_for_earlier_assignment(
    ledger: Ledger, rows: Sequence[Row], sheet: Worksheet | None, hand_ins: Sequence[Submission]
) -> bool:
    sheets = ledger.catalogue.worksheets
    if sheet is not None or not sheets:
        return sheet is not None and sheet is not sheets[-1]
    # Format 1 kept the numbers in the order in which they came.
    migrated = [key.removeprefix("moodle ") for key in ledger.catalogue.migrated_ids]
    numbers = {row.participant for row in rows}
    known = [n in numbers for n in migrated if n in numbers or n in sheets[-1].people]
    if known and known[0] and not all(known):
        return True
    moodle = [s for s in (*ledger.submissions.values(), *hand_ins) if s.platform == "moodle"]
    own, latest = (
        [place for place, submission in enumerate(moodle) if submission.number in listed]
        for listed in (numbers - {""}, sheets[-1].people)
    )
    if not own or not latest or {*own} & {*latest}:
        return False
    first, other = moodle[own[0]], moodle[latest[0]]
    return is_older(first, other) or (own[0] < latest[0] and not is_older(other, first))


class _Identifier:
    """Pairs the rows of a roster with the people already known, by ever weaker evidence."""

    def __init__(self, ledger: Ledger, rows: Sequence[Row]) -> None:
        self._ledger, self._rows = ledger, rows
        self.people: dict[int, Person] = {}
        """By the place of their row."""
        by_id, by_name = defaultdict(set), defaultdict(set)
        for person in ledger.people.values():
            for text in person.ids:
                by_id[id_key(text)].add(person.id)
            for name in (person.name, *person.other_names):
                for spelling in spellings(name):
                    by_name[spelling].add(person.id)
        with_id = [{key for text in row.ids for key in by_id[id_key(text)]} for row in rows]
        named = [by_name[fold(row.name)] for row in rows]
        self._pair(lambda place: with_id[place] & named[place])
        # Where two rows each have the name of one person and the id of the other, the teacher has
        # corrected the ids, and nobody has been renamed.
        crossed = {(key, other) for n in self._open() for key in with_id[n] for other in named[n]}
        swapped = {key for key, other in crossed if (other, key) in crossed}
        self._pair(lambda place: with_id[place] - swapped)
        is_same_kind = bool(self.people)
        if sheet := _same_assignment(ledger.catalogue.worksheets, rows, self.people, ledger):
            self._pair(lambda place: {sheet.people.get(rows[place].participant, "")} - {""})
        listed = {key for keys in with_id for key in keys}

        # A list of the same class under ids of another system has mostly the same names.
        is_same_class = not is_same_kind and 2 * sum(map(bool, named)) > max(len(rows), 4)

        def without_other_id(place: int) -> set[str]:
            row, people = rows[place], (ledger.people[key] for key in named[place])
            kept = (
                p for p in people if not (p.canvas_id and row.canvas_id not in ("", p.canvas_id))
            )
            return {p.id for p in kept if is_same_class or p.id in listed or not _ids_clash(p, row)}

        # An id that may only count the rows is trusted beside the name, or if no other has moved.
        by_shown_id = {p.roster_id: {p.id} for p in ledger.people.values() if p.is_enrolled}
        counted = [
            set() if row.ids or row.participant or not row.id else by_shown_id.get(row.id, set())
            for row in rows
        ]
        self._pair(lambda place: counted[place] & named[place])
        self._pair(without_other_id)
        if self.people and all(rows[n].id == own.roster_id for n, own in self.people.items()):
            self._pair(lambda place: counted[place])
        # Namesakes of whom nothing else is known can only be taken in the order of the rows.
        for place in self._open():
            if not (rows[place].ids or rows[place].participant):
                free = named[place] - {person.id for person in self.people.values()}
                bare = (p for p in ledger.people.values() if p.id in free and not p.roster_id)
                if free and (first := next(bare, None)):
                    self.people[place] = first

    def _open(self) -> list[int]:
        return [place for place in range(len(self._rows)) if place not in self.people]

    def _pair(self, fitting: Callable[[int], set[str]]) -> None:
        """Pair each open row that fits one free person, if that person fits no other row."""
        taken = {person.id for person in self.people.values()}
        claims = {place: fitting(place) - taken for place in self._open()}
        counts = Counter(key for keys in claims.values() for key in keys)
        for place, keys in claims.items():
            if len(keys) == 1 and counts[key := min(keys)] == 1:
                self.people[place] = self._ledger.people[key]
