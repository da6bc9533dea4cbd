"""Reads the list of a class from a CSV file, and matches its rows with the entrants."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cardcore import InputError
from cardcore.loading.yaml_reader import decode
from cardcore.model.wording import fold, listing
from cardcore_tournaments.league.records.catalogue import Catalogue, Student

MAX_BYTES = 5_000_000
# Headings, without case, spaces or punctuation. Of the ids, the first that has values is taken.
_NAME = ("name", "fullname", "studentname", "student", "displayname")
_GIVEN = ("firstname", "givenname", "forename", "first")
_FAMILY = ("lastname", "surname", "familyname", "last")
_ID = ("studentid", "studentnumber", "idnumber", "id", "sisuserid", "username", "emailaddress")
_ID_OR_WORSE = (*_ID, "email", "identifier")
_PLATFORM_ID = ("identifier", "id")
_NOT_STUDENTS = {"pointspossible", "total", "totals", "grandtotal", "sum", "average"}


def read_roster(path: Path) -> list[Student]:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read the roster {path}: {error.strerror}.") from None
    if len(raw) > MAX_BYTES:
        raise InputError(f"{path} is past the limit of {MAX_BYTES // 10**6} MB for a roster.")
    if raw.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path} is a workbook. Save it as CSV.")
    rows = dict(_rows(decode(raw, path), path))
    column = next((key for key in _ID_OR_WORSE if any(row.get(key) for row in rows.values())), "")
    students: dict[str, Student] = {}
    for line, row in rows.items():
        both = " ".join(filter(None, (_first(row, _GIVEN), _first(row, _FAMILY))))
        name, id_ = both if _has_both(row) else _first(row, _NAME), row.get(column, "")
        if _NOT_STUDENTS & {fold(name), fold(id_)} or not any(map(str.isalnum, name + id_)):
            continue
        if re.fullmatch(r"(?i)\d[.,]\d+E\+\d+", id_):
            raise InputError(
                f"{path}, line {line}: The spreadsheet has rounded the id to {id_}. Format that "
                "column as text, and save the file again."
            )
        number = _first(row, _PLATFORM_ID).rpartition(" ")[2]
        student = Student(name or id_, id_, number)
        if (other := students.setdefault(id_ or f"line {line}", student)) != student:
            raise InputError(f"{path}, line {line}: {name} and {other.name} share the id {id_}.")
    if not students:
        raise InputError(f"{path} lists no students below its headings.")
    return [*students.values()]


def _first(row: dict[str, str], keys: Sequence[str]) -> str:
    return next((row[key] for key in keys if row.get(key)), "")


def _has_both(headings: Sequence[str] | dict[str, str]) -> bool:
    return any(key in headings for key in _GIVEN) and any(key in headings for key in _FAMILY)


def _rows(text: str, path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row below the headings, with its line. Titles above them are passed over."""
    tables = []
    for delimiter in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        try:
            rows = [(reader.line_num, [_cell(value) for value in row]) for row in reader]
        except csv.Error as error:
            raise InputError(f"{path}, line {reader.line_num}: This is no CSV ({error}).") from None
        for place, (_, row) in enumerate(rows):
            if _has_both(keys := [*map(fold, row)]) or any(key in keys for key in _NAME):
                tables.append((len({*keys} - {""}), -place, keys, rows[place + 1 :]))
    if not tables:
        raise InputError(
            f"{path} has no column of names. Head one 'Name', or two 'First name' and 'Last "
            "name', and the ids 'ID'."
        )
    *_, headings, body = max(tables)
    if twice := [key for key in (*_NAME, *_ID) if headings.count(key) > 1]:
        raise InputError(f"{path} has two columns headed '{twice[0]}'. Rename one.")
    for line, row in body:
        if any(row[len(headings) :]):
            raise InputError(
                f"{path}, line {line}: There are more values than headings. Put a name that holds "
                'a comma in quotes: "Lee, Ann".'
            )
        if [*map(fold, row)] != headings:
            yield line, dict(zip(headings, row, strict=False))


def _cell(text: str) -> str:
    """Without the marks by which spreadsheets keep the zeros of an id: `="007"` and `'007`."""
    text = " ".join(text.replace("\ufeff", "").replace("\u200b", "").split())
    return re.sub(r"""^="(.*)"$|^'(?=\d)""", r"\1", text)


class Matching(NamedTuple):
    """Says who on the roster is which entrant."""

    ids: dict[str, str]
    """By the entrant's name."""
    absent: list[tuple[Student, str]]
    """Those who have no entrant, each with the reason."""


def _spellings(student: Student) -> set[str]:
    """`Ann Mae Lee` is also Canvas's `leeannmae`, and a folder may be named after an id."""
    words = [*map(fold, re.split(r"[\s,]+", student.name))]
    turned = ("".join(words[turn:] + words[:turn]) for turn in range(len(words)))
    return {*turned, fold(student.id)} - {""}


def match(catalogue: Catalogue, anchors: Sequence[str]) -> Matching:
    """Give each student the entrant of that name. Of several, ids decide, then retirement."""
    by_spelling, numbers = defaultdict(list), defaultdict(set)
    for student in catalogue.roster:
        for spelling in _spellings(student):
            by_spelling[spelling].append(student)
    for key, name in catalogue.platform_ids.items():
        numbers[name].add(key.partition(" ")[2])
    ids, found, doubtful = {}, set(), defaultdict(list)
    claims = defaultdict(list)
    for name, version in catalogue.latest().items():
        namesakes = [] if name in anchors else by_spelling[fold(version.person)]
        sure = [student for student in namesakes if student.platform_number in numbers[name]]
        for student in sure or namesakes:
            doubtful[student].append(name)
        if len(sure or namesakes) == 1:
            claims[(sure or namesakes)[0]].append((not sure, name in catalogue.retired, name))
    for student, own in claims.items():
        own.sort()
        if len(own) == 1 or own[0][:2] != own[1][:2]:
            ids[own[0][2]] = student.id
            found.add(student)
    absent = [
        (student, _why_absent([name for name in doubtful[student] if name not in ids]))
        for student in catalogue.roster
        if student not in found
    ]
    return Matching(ids, absent)


def _why_absent(candidates: Sequence[str]) -> str:
    if not candidates:
        return "Nothing was handed in under this name."
    return (
        f"It is ambiguous whether {listing(candidates, 'or')} is this student. A roster from the "
        "learning platform, with its 'ID' or 'Identifier' column, tells namesakes apart."
    )
