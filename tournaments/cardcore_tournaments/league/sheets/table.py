"""Finds the table in a file: its delimiter, its headings if it has any, and the rows below."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from cardcore import InputError
from cardcore_tournaments.league.sheets import values
from cardcore_tournaments.league.sheets.headings import ENGLISH_NAME, KNOWN, PERSON, key
from cardcore_tournaments.league.sheets.records import SheetRow, split

ADVICE = "Use the headings 'Name' (or 'First name' and 'Last name') and 'ID'."
MAX_COLUMNS = 16_384
_SAMPLE = 200
# These tests are ordered from the kind of value that is least like a heading.
_KINDS = (
    values.is_email,
    values.is_participant,
    lambda text: values.is_code(text, 4),
    lambda text: values.number(text) is not None,
    lambda text: values.numbered(text)[1],
    values.is_full_name,
)


@dataclass(frozen=True)
class CsvTable:
    """Holds all the records of a file, and says which of them make up its table."""

    delimiter: str
    records: list[SheetRow]
    head: SheetRow | None
    headings: list[str]
    """The heading of each column. They are empty strings if the file has no headings."""
    body: list[SheetRow]
    """The rows below the headings, without blank ones and repeated headings."""


def find_table(text: str, path: Path) -> CsvTable:
    samples = {
        mark: [*islice((row for row in split(text, mark) if _has_text(row)), _SAMPLE)]
        for mark in ",;\t|"
    }
    if not samples[","]:
        raise InputError(f"{path} is empty.")
    if any(len(row.cells) > MAX_COLUMNS for row in samples[_commonest(samples)]):
        raise InputError(f"{path} is past the limit of {MAX_COLUMNS:,} columns.")
    delimiter = _delimiter(samples)
    head: SheetRow | None
    if known := max(_known_headings(samples, delimiter), key=lambda found: found[0], default=None):
        _, delimiter, head = known
        first = head.line + 1
    else:
        delimiter = delimiter or min(samples, key=lambda mark: _cell_count(samples[mark]))
        head, first = _unknown_headings(samples[delimiter], path)
    records = [*split(text, delimiter)]
    if broken := next((row for row in records if row.has_open_quote), None):
        raise InputError(f"{path}, line {broken.line}: A quotation mark is not closed.")
    body = [row for row in records if row.line >= first and _has_text(row)]
    headings = head.cells if head else [""] * _width(body)
    for row in body:
        if any(row.cells[len(headings) :]):
            raise InputError(
                f"{path}, line {row.line}: There are more values than "
                f"{'headings' if head else 'on other lines'}. Put a name that holds a comma in "
                'quotes: "Lee, Ann".'
            )
    keys = [*map(key, headings)]
    body = [row for row in body if key(row.cells[0]) != keys[0] or [*map(key, row.cells)] != keys]
    return CsvTable(delimiter, records, head, headings, body)


def _has_text(row: SheetRow) -> bool:
    return any(letter.isalnum() for cell in row.cells for letter in cell)


def _cell_count(rows: list[SheetRow]) -> int:
    return sum(len(row.cells) for row in rows)


def _width(rows: list[SheetRow]) -> int:
    """Return the commonest number of cells in a row, ignoring one-cell rows if there are others."""
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (width > 1, counts[width], width), default=1)


def _commonest(samples: dict[str, list[SheetRow]]) -> str:
    """Return the delimiter that splits the most rows into the same number of cells."""

    def score(mark: str) -> tuple[float, int, bool]:
        rows, width = samples[mark], _width(samples[mark])
        share = sum(len(row.cells) == width > 1 for row in rows) / max(len(rows), 1)
        return share, width, mark != ","

    return max(samples, key=score)


def _delimiter(samples: dict[str, list[SheetRow]]) -> str:
    """Return the table's delimiter, or an empty string if it has one column."""
    mark = _commonest(samples)
    rows = samples[mark]
    parted = [row for row in rows if len(row.cells) > 1]
    if mark == "," and all(
        len(row.cells) == 2
        and not re.search(r"[\d@]", "".join(row.cells))
        and (row.written[1].startswith(" ") or len(rows[0].cells) == 1)
        for row in parted
    ):
        return ""  # These are names such as `Lee, Ann`.
    return mark if parted and (2 * len(parted) > len(rows) or parted[-1] is rows[-1]) else ""


def _known_headings(
    samples: dict[str, list[SheetRow]], delimiter: str
) -> Iterator[tuple[tuple[int, ...], str, SheetRow]]:
    """Yield the rank, the delimiter and the row of each candidate for the heading row."""
    for mark, rows in samples.items():
        keyed = [tuple(map(key, row.cells)) for row in rows]
        seen = Counter(cell for keys in set(keyed) for cell in enumerate(keys))
        has_columns, cell_count = any(len(row.filled) > 1 for row in rows), _cell_count(rows)
        for row, keys in zip(rows, keyed, strict=True):
            known, is_english = len(KNOWN.intersection(keys)), bool({*ENGLISH_NAME} & {*keys})
            # `Student` is also a value in a column of roles.
            is_headings = any(cell[1] in PERSON and seen[cell] == 1 for cell in enumerate(keys))
            is_data = any(values.is_email(cell) or values.is_code(cell, 6) for cell in row.cells)
            is_alone = len(keys) == 1 or (len(row.filled) == 1 and has_columns and not is_english)
            is_title = is_alone and bool(delimiter)
            if (is_headings or known > 2) and not (is_title or (is_data and known == 1)):
                rank = known, len({*keys} - {""}), is_english, -row.line, len(keys), -cell_count
                yield rank, mark, row


def _unknown_headings(rows: list[SheetRow], path: Path) -> tuple[SheetRow | None, int]:
    """Return the heading row and the first data line, judging by where a column's values begin."""
    width = _width(rows)
    wide = [row for row in rows if len(row.filled) > 1] if width > 1 else []
    is_list, wide = not wide, wide or rows
    for kind in _KINDS:
        for column in range(width):
            cells = [row.cell(column) for row in wide if row.cell(column)]
            if not (values.mostly(kind, cells) or values.mostly(kind, cells[1:])):
                continue
            start = next(row.line for row in wide if values.mostly(kind, [row.cell(column)]))
            above = [r for r in wide if r.line < start and not values.is_nothing(r.cell(column))]
            if above and not is_list:
                head = max(reversed(above), key=lambda row: len(row.filled))
                return head, head.line + 1
            for row in rows:
                is_name = values.is_words if is_list else values.is_full_name
                if row.line < start and any(map(is_name, row.filled)):
                    raise InputError(
                        f"{path}, line {row.line}: It is unclear whether '{row.filled[0][:50]}' is "
                        f"a student or a title, as the columns have no known headings. {ADVICE}"
                    )
            return None, start
    raise InputError(f"{path} has no column of names that can be recognised. {ADVICE}")
