"""Turns a league's standings into a file of grades."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from cardcore import InputError
from cardcore.model.atomic import write_atomically
from cardcore.model.wording import counted, first_few
from cardcore_tournaments.league.intake.enrolling import enrol
from cardcore_tournaments.league.intake.filing import Filer
from cardcore_tournaments.league.records.catalogue_file import read_ledger
from cardcore_tournaments.league.records.ledger import Participant
from cardcore_tournaments.league.records.page_names import page_names
from cardcore_tournaments.league.records.settings import read_settings
from cardcore_tournaments.league.sheets.gradebook import Gradebook
from cardcore_tournaments.league.sheets.roster import Row
from cardcore_tournaments.league.sheets.scale import parse_scale
from cardcore_tournaments.league.standings.results import LeagueResults
from cardcore_tournaments.league.standings.rows import LeagueStanding
from cardcore_tournaments.output.tables import csv_bytes

_Mark = Callable[[LeagueStanding | None], float | None]
_TABLES = (".csv", ".tsv", ".txt")
_DETAILS = (
    *("strength", "strength_low", "strength_high", "status", "version", "group"),
    *("handed_in", "late", "same_as", "reason"),
)
_MOST_NAMED = 8


def write_grades(
    folder: Path, out: Path, into: Path | None, column: str | None, scale: str | None
) -> list[str]:
    """Write the grades, and return messages for the teacher. The league is not changed."""
    to_mark = parse_scale(scale) if scale is not None else float

    def mark(row: LeagueStanding | None) -> float | None:
        is_rated = row and row.status == "rated" and row.strength is not None
        return round(to_mark(row.strength or 0), 2) + 0.0 if row and is_rated else None

    _check_target(folder, out, into)
    data, news = _filled(folder, into, column, mark) if into else _table(folder, column, mark)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(out, data)
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from None
    return [f"Wrote {out}. {news[0]}", *news[1:]]


def _check_target(folder: Path, out: Path, into: Path | None) -> None:
    rosters = {os.path.realpath(folder / p) for p in read_ledger(folder).catalogue.roster_files}
    if out.suffix.lower() in (".xls", ".xlsx", ".ods"):
        raise InputError(f"The grades are written as CSV. Name the file {out.stem}.csv.")
    if out.is_dir():
        raise InputError(f"{out} is a folder. Give --out a file, such as {out / 'grades.csv'}.")
    is_roster = os.path.realpath(out) in rosters - {os.path.realpath(into or folder)}
    if out.is_file() and (is_roster or out.suffix.lower() not in _TABLES):
        what = "a roster of this league" if is_roster else "not a table of grades"
        raise InputError(f"{out} is {what}, and was left untouched. Choose another --out.")


def _table(folder: Path, column: str | None, mark: _Mark) -> tuple[bytes, list[str]]:
    results, heading = LeagueResults(folder), column or "Grade"
    if heading in ("name", "id", "page", *_DETAILS):
        raise InputError(f"The table has a column '{heading}' already. Choose another --column.")
    placed = [(own, row) for own, row in results.placed() if _is_student(own, results)]
    if not placed:
        raise InputError("The league has no students yet. Add some with: cardcore league add")
    placed.sort(key=lambda pair: (_full_name(pair[0]).casefold(), pair[1].id or ""))
    students, pages = [(_full_name(own), row) for own, row in placed], page_names(results.ledger)
    table = [
        {"name": _full_name(own), "id": row.id, heading: mark(row)}
        | {key: getattr(row, key) for key in _DETAILS}
        | {"page": pages[own.key]}
        for own, row in placed
    ]
    news = [_summary([mark(row) for _, row in students]), *_warnings(results, students, mark)]
    return csv_bytes(table, bom=True), news


def _full_name(participant: Participant) -> str:
    return participant.person.shown_name if participant.person else participant.name


def _is_student(participant: Participant, results: LeagueResults) -> bool:
    if participant.person or not (entrant := participant.entrant):
        return True
    is_anchor = entrant.name in results.settings.anchors
    return not (is_anchor or entrant.group or results.ledger.is_installed_bot(entrant))


def _filled(folder: Path, into: Path, column: str | None, mark: _Mark) -> tuple[bytes, list[str]]:
    ledger = read_ledger(folder)
    book = Gradebook(into, ledger.known_names())
    # A repeated row is one student, but namesakes without ids are two.
    keys = [row.id or place for place, row in enumerate(book.rows)]
    students = dict(zip(keys, book.rows, strict=True))
    rows = [*students.values()]
    # The gradebook is read as a roster would be, but the records are not saved.
    enrolment = enrol(ledger, rows, [], is_gradebook=True)
    Filer(ledger, read_settings(folder).anchors).refile(confirms_names=False)
    results = LeagueResults(folder, ledger)
    by_key = {own.key: row for own, row in results.placed()}
    by_number = {
        submission.number: results.ranked[ledger.entrant_of(submission).id]
        for submission in ledger.submissions.values()
        if submission.platform == "moodle"
    }
    by_name = {row.name: row for row in results.ranked.values() if row.group or row.unassigned}

    def of_nameless(row: Row) -> LeagueStanding | None:
        return by_name.get(row.group or "") or by_number.get(row.participant)

    found = {
        key: by_key.get(person.id) if person else of_nameless(students[key])
        for key, person in zip(students, enrolment.people, strict=True)
    }
    marks = {place: mark(found[key]) for place, key in enumerate(keys)}
    data, (heading, is_new) = book.filled(column, marks), book.heading(column)
    news = [f"In the {'new ' * is_new}column '{heading}': {_summary([*map(mark, found.values())])}"]
    most, given = book.maximum(column), [own for own in marks.values() if own is not None]
    if outside := [own for own in given if own < 0 or (most is not None and own > most)]:
        limits = "below 0" if most is None else f"outside 0 to {most:g}"
        news.append(
            f"The platform may refuse {counted(len(outside), 'grade')} {limits}. Give a scale, "
            f"such as: --scale 0=0,100={most or 100:g}"
        )
    listed = {person.id for person in enrolment.people if person}
    others = (own for own, row in results.placed() if own.person and mark(row) is not None)
    if any(row.name for row in rows) and (left := [o.name for o in others if o.key not in listed]):
        news.append(f"The gradebook has no row for {first_few(left, _MOST_NAMED)}.")
    named = [(students[key].name or students[key].id, own) for key, own in found.items() if own]
    return data, [*news, *_warnings(results, named, mark)]


def _summary(marks: Sequence[float | None]) -> str:
    empty = marks.count(None)
    return f"{counted(len(marks) - empty, 'grade')}, and {counted(empty, 'empty cell')}."


def _warnings(
    results: LeagueResults, students: Sequence[tuple[str, LeagueStanding]], mark: _Mark
) -> Iterator[str]:
    yield from (f"{name} has no grade. {row.reason}" for name, row in students if mark(row) is None)
    if waiting := [entrant.name for entrant in results.unassigned]:
        yield (
            "The owners of these hand-ins are unknown, so a grade may be missing or out of date: "
            f"{first_few(waiting, _MOST_NAMED)}. Assign them with: cardcore league assign"
        )
    yield from results.notes()
