"""Fills one column of a gradebook or worksheet, and leaves every other byte as it was."""

import math
import re
from collections.abc import Mapping
from difflib import SequenceMatcher

from cardcore import InputError
from cardcore.model.wording import listing
from cardcore_tournaments.league.sheets.headings import PERSON, SCALE, key
from cardcore_tournaments.league.sheets.records import tidy
from cardcore_tournaments.league.sheets.roster import Sheet
from cardcore_tournaments.league.sheets.values import narrow, number

_DEFAULT = "Grade"
_CANVAS_TOTAL = re.compile(r"(?i)(current|final) (score|points|grade)( \(\D.*\))?$")
_MOODLE_TOTAL = re.compile(r"(?i)course total \(|last downloaded from this course")
_FEEDBACK = re.compile(r"(?i)feedback|[ck]omm?ent")


class Gradebook(Sheet):
    """Holds a platform's gradebook or worksheet, or a plain roster, to be filled with marks."""

    def heading(self, column: str | None) -> tuple[str, bool]:
        """Return the heading of the column that `filled` fills, and whether the column is new."""
        index = self._find(column)
        return (_wanted(column), True) if index is None else (self.table.headings[index], False)

    def maximum(self, column: str | None) -> float | None:
        """Return Moodle's `Maximum Grade` or Canvas's `Points Possible`, if the file has one."""
        return number(self._maximum(self._find(column)))

    def filled(self, column: str | None, marks: Mapping[int, float | None]) -> bytes:
        """Return the file with the column filled in.

        `marks` maps an index in `rows` to a grade. A grade of None empties the cell.
        """
        table, index = self.table, self._find(column)
        point = self._decimal_mark(index)
        texts = {self.records[n].line: _format(mark, point) for n, mark in marks.items()}
        if index is None:
            index = len(table.headings)
            texts = {record.line: "" for record in table.body} | texts
            if table.head:
                texts[table.head.line] = _wanted(column)
        lines = []
        for record in table.records:
            cells = [*record.written]
            if (text := texts.get(record.line)) is not None:
                cells += [""] * (index + 1 - len(cells))
                is_quoted = cells[index].lstrip().startswith('"')
                if is_quoted or table.delimiter in text or '"' in text:
                    text = '"' + text.replace('"', '""') + '"'
                cells[index] = "\ufeff" * cells[index].startswith("\ufeff") + text
            lines.append(table.delimiter.join(cells) + record.end)
        try:
            return "".join(lines).encode(self.decoded.encoding)
        except UnicodeEncodeError:
            raise InputError(
                f"The encoding of {self.path} cannot hold '{column}'. Save it as 'CSV UTF-8'."
            ) from None

    def _find(self, column: str | None) -> int | None:
        """Return the index of the column to fill, or None if a new column is to be appended."""
        wanted, headings, columns = _wanted(column), self.table.headings, self.columns
        lower = wanted.casefold()
        fits = (
            [n for n, heading in enumerate(headings) if heading == wanted]
            or [n for n, heading in enumerate(headings) if heading.casefold() == lower]
            or ([columns.grade] if columns.grade is not None and lower == "grade" else [])
            or [n for n, heading in enumerate(headings) if lower in _titles(heading)]
        )
        if len(fits) > 1:
            both = listing(f"'{headings[n]}'" for n in fits)
            raise InputError(
                f"In {self.path}, '{wanted}' fits the columns {both}. Give the whole heading, "
                "or rename one of the columns."
            )
        if not fits:
            self._check_new(wanted)
            return None
        if reason := self._why_closed(fits[0]):
            raise InputError(f"The column '{headings[fits[0]]}' of {self.path} {reason}.")
        return fits[0]

    def _why_closed(self, index: int) -> str:
        columns, heading = self.columns, self.table.headings[index]
        if index in columns.of_students:
            return "identifies the students, so it cannot hold grades"
        if columns.is_worksheet:
            if index != columns.grade:
                return (
                    "" if _FEEDBACK.search(heading) else "is read-only: Moodle does not import it"
                )
            if any(key(other) in SCALE for other in self.table.headings):
                return "takes the words of a scale. Set the assignment to be graded in points"
        is_marked = columns.points is not None and columns.points.cell(index).startswith("(")
        is_total = columns.is_canvas and _CANVAS_TOTAL.search(heading)
        return "is read-only" if is_marked or is_total or _MOODLE_TOTAL.match(heading) else ""

    def _check_new(self, wanted: str) -> None:
        headings, columns = self.table.headings, self.columns
        missing = f"{self.path} has no column '{wanted}'"
        if near := [heading for heading in headings if _is_near(wanted, heading)]:
            raise InputError(f"{missing}. Did you mean '{near[0]}'?")
        if columns.is_worksheet:
            advice = "Download the grading worksheet again"
            if columns.grade is not None:
                advice = f"Its grades go in '{headings[columns.grade]}'"
            raise InputError(f"{missing}, and Moodle ignores new columns. {advice}.")
        is_total = columns.is_canvas and _CANVAS_TOTAL.search(wanted)
        if is_total or key(wanted) in {*PERSON, ""} or wanted[0] in "=+-@":
            raise InputError(f"{missing}, and grades cannot go under that heading. Choose another.")

    def _maximum(self, index: int | None) -> str:
        columns = self.columns
        if index is not None and index == columns.grade:
            cells = (record.cell(columns.maximum) for record in self.records)
            return next(filter(number, cells), "")
        return columns.points.cell(index) if columns.points else ""

    def _decimal_mark(self, index: int | None) -> str:
        """Return the decimal separator of the column's maximum, its cells, or the other columns."""
        table, columns = self.table, self.columns
        rest = [n for n in range(len(table.headings)) if n not in columns.of_students]
        cells = (record.cell(n) for n in (index, *rest) for record in table.body)
        for source in ([self._maximum(index)], cells):
            for cell in source:
                if (found := re.search(r"([.,])\d+$", cell)) and number(cell) is not None:
                    return found[1]
        # Spreadsheets use semicolons where the comma is the decimal mark.
        return "," if table.delimiter == ";" and len(table.headings) > 1 else "."


def _wanted(column: str | None) -> str:
    return _DEFAULT if column is None else tidy(column)


def _titles(heading: str) -> list[str]:
    """Extract `bot` from Canvas's `Bot (12345)` or Moodle's `Assignment: Bot (Real)`."""
    found = re.fullmatch(r"(.+?) ?\(\d+\)|[^:]+: (.+) \([^()]+\)", narrow(heading).casefold())
    return [found[1] or found[2]] if found else []


def _is_near(wanted: str, heading: str) -> bool:
    """Return whether `wanted` looks like a typo for a heading. Different numbers never do."""
    ours, theirs = (key([*_titles(text), text][0]) for text in (wanted, heading))
    numbers = [re.findall(r"\d+", text) for text in (ours, theirs)]
    if not theirs or (all(numbers) and numbers[0] != numbers[1]):
        return False
    return sorted(ours) == sorted(theirs) or SequenceMatcher(None, ours, theirs).ratio() >= 0.8


def _format(mark: float | None, point: str) -> str:
    if mark is None:
        return ""
    if not math.isfinite(mark):
        raise ValueError(f"A grade must be a finite number, not {mark}.")
    return f"{mark:z.2f}".rstrip("0").rstrip(".").replace(".", point)
