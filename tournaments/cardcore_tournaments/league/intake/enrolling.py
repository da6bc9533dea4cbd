"""Updates a league's people from a roster. A person keeps every id and name ever given."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from cardcore.model.wording import fold
from cardcore_tournaments.league.intake.pairing import Pairing, same_assignment
from cardcore_tournaments.league.intake.reading import HandIns
from cardcore_tournaments.league.records.catalogue import Person, Submission, Worksheet, id_of
from cardcore_tournaments.league.records.ledger import Ledger, is_older, unused_id
from cardcore_tournaments.league.records.names import spellings
from cardcore_tournaments.league.sheets.roster import Row


class Enrolment(NamedTuple):
    """Describes the effect of adding a roster."""

    people: list[Person | None]
    """The person for each row. A blind worksheet's row may have none, if the class has names."""
    is_new: bool
    """Whether the league had not read this roster before."""
    is_outdated: bool
    """Whether it is an earlier roster, which adds ids but changes no name, group or enrolment."""
    is_latest: bool
    """Whether this is the roster that is in effect."""
    dropped: list[Person]
    """The people who were enrolled, and are missing from this roster."""


def enrol(
    ledger: Ledger, rows: Sequence[Row], export: HandIns, is_gradebook: bool = False
) -> Enrolment:
    """Record a roster. `export` holds the hand-ins that were added with it.

    A gradebook may list only part of the class, so it never drops anybody.
    """
    catalogue, hand_ins = ledger.catalogue, [submission for submission, _ in export]
    rows = _with_groups(rows, [*catalogue.submissions, *hand_ins])
    digest = id_of(sorted((r.name, r.id, r.ids, r.participant, r.group or "") for r in rows))
    known = Pairing(ledger, rows).people
    sheet = same_assignment(catalogue.worksheets, rows, known, ledger)
    is_new = digest not in catalogue.rosters
    is_repeated = not is_new and (is_gradebook or _was_added_before(ledger, export))
    is_outdated = is_repeated or _is_for_earlier_assignment(ledger, rows, sheet, hand_ins)
    is_blind = not any(row.name or row.ids for row in rows)
    # A blind worksheet must not replace a class that is known by name with nameless people.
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
    """Clear the name of each dropped person who has no records and was replaced by a namesake.

    The teacher has probably corrected that person's id. Two people with the same name would make
    every hand-in under that name ambiguous.
    """
    traces = {key for entrant in ledger.entered() for key in (entrant.person, *entrant.candidates)}
    traces |= {key for sheet in ledger.catalogue.worksheets for key in sheet.people.values()}
    for person in dropped:
        if person.name in newcomers and person.id not in traces:
            person.name, person.other_names = "", []


def _add_ids(person: Person, row: Row, holders: dict[str, Person], is_outdated: bool) -> None:
    """Add a row's ids to a person. If somebody else holds an id, the later roster decides."""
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
    # A worksheet's number changes with each assignment, so it is shown only as a last resort.
    if row.ids or not person.ids:
        person.roster_id = row.id or person.roster_id
    if row.group is not None and row.group != person.group:
        groups = dict.fromkeys([*person.former_groups, person.group])
        person.group, person.former_groups = row.group, [g for g in groups if g and g != row.group]


def _with_groups(rows: Sequence[Row], submissions: Iterable[Submission]) -> Sequence[Row]:
    """Use the hand-ins' names to decide which column, or which name in a cell, is the group."""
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


def _was_added_before(ledger: Ledger, export: HandIns) -> bool:
    """Return whether hand-ins are those of an earlier export, perhaps with late ones among them."""
    known = {version.digest for version in ledger.versions.values()}
    replaced = known - {ledger.current(entrant).digest for entrant in ledger.entered()}
    digests = {copy.digest for _, copy in export}
    return bool(digests) and (2 * len(digests & known) >= len(digests) or bool(digests & replaced))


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
