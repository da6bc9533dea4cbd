"""Reads the students of a class from a roster, a gradebook or a grading worksheet."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from cardcore import InputError
from cardcore_tournaments.league.sheets import values
from cardcore_tournaments.league.sheets.columns import Columns
from cardcore_tournaments.league.sheets.encoding import read_text, require_western
from cardcore_tournaments.league.sheets.headings import key
from cardcore_tournaments.league.sheets.records import SheetRow
from cardcore_tournaments.league.sheets.table import find_table


@dataclass(frozen=True)
class Row:
    """Holds what a sheet says about one student."""

    name: str = ""
    """The name, given name first if it has two columns. It is empty on a blind worksheet."""
    id: str = ""
    """The id to show. It may be a temporary one, such as `Participant 12345`."""
    ids: tuple[str, ...] = ()
    """Every permanent id: student numbers, Canvas's id, logins and e-mail addresses."""
    participant: str = ""
    """Moodle's number for this student in this one assignment."""
    canvas_id: str = ""
    group: str | None = None
    """The group. It is None if the file has no group column, and empty if the student has none."""
    is_late: bool = False
    others: tuple[tuple[str, str], ...] = ()
    """The heading and the value of each short cell in a column that was not recognised."""


def read_roster(path: Path, known_names: Iterable[str] = ()) -> list[Row]:
    """Read each student once. `known_names` help to decode a file that is not in Unicode."""
    return Sheet(path, known_names).students


class Sheet:
    """Reads a file's students, and remembers the record that each came from."""

    def __init__(self, path: Path, known_names: Iterable[str] = ()) -> None:
        self.path = path
        self.decoded = read_text(path, known_names)
        self.table = find_table(self.decoded.text, path)
        self.columns = Columns(self.table, path)
        found = [(record, row) for record in self.columns.rows if (row := self._row(record))]
        if not found:
            raise InputError(f"{path} lists no students below its headings.")
        places: dict[object, int] = {}
        for place, (record, row) in enumerate(found):
            first = places.setdefault(
                row.id or (row.name, row.participant, row.ids or place), place
            )
            self._check(record, row, found[first][1])
        # An id that two students share, such as a family's e-mail address, identifies neither.
        distinct = [found[place][1] for place in places.values()]
        ids = Counter(id_ for row in distinct for id_ in row.ids)
        numbers = Counter(row.participant for row in distinct)
        self.records = [record for record, _ in found]
        self.rows = [
            replace(
                row,
                ids=tuple(id_ for id_ in row.ids if ids[id_] < 2 or id_ == row.id),
                participant=row.participant if numbers[row.participant] == 1 else "",
            )
            for _, row in found
        ]
        """A row for each of `records`, so a repeated row appears twice."""
        self.students = [self.rows[place] for place in places.values()]

    def _row(self, record: SheetRow) -> Row | None:
        columns, cell = self.columns, record.cell
        parts = (next(filter(None, map(cell, part)), "") for part in columns.name)
        name = " ".join(filter(None, parts))
        if values.is_hidden(name) and (columns.is_worksheet or values.is_participant(name)):
            name = ""
        filled = {n: values.as_id(cell(n)) for n in columns.ids}
        choices = [*filled.values(), cell(columns.participant)]
        id_ = choices[0] if name else next(filter(None, choices), "")
        if values.is_total(name) or values.is_total(id_) or not key(name + id_):
            return None
        if columns.is_canvas and key(name) in ("studenttest", "teststudent"):
            return None
        lasting = [filled[n] for n in columns.lasting_ids if not values.is_rounded(filled[n])]
        number = cell(columns.participant)
        group = "" if values.is_nothing(cell(columns.group)) else cell(columns.group)
        short = (n for n in columns.others if 0 < len(cell(n)) <= values.SHORT)
        return Row(
            name=name,
            id=id_,
            ids=tuple(dict.fromkeys(filter(None, [*lasting, *map(values.ungrouped, lasting)]))),
            participant=number if number.isdecimal() else values.numbered(number)[1],
            canvas_id=values.ungrouped(values.as_id(cell(columns.canvas_id))),
            group=None if columns.group is None else group,
            is_late=values.is_late(cell(columns.status)),
            others=tuple((self.table.headings[n], cell(n)) for n in short),
        )

    def _check(self, record: SheetRow, row: Row, first: Row) -> None:
        """Raise InputError if a row is unreliable. `first` is the first row with the same id."""
        where = f"{self.path}, line {record.line}"
        if self.decoded.is_assumed:
            for text in (row.name, row.group or "", *row.ids):
                require_western(text, where)
        if values.is_rounded(row.id):
            raise InputError(
                f"{where}: The spreadsheet has rounded the id to {row.id}. Format that column as "
                "text, and save the file again."
            )
        if any(getattr(row, f) != getattr(first, f) for f in ("name", "participant", "canvas_id")):
            both = f"{row.name} and {first.name}" if row.name and first.name else "Two students"
            raise InputError(f"{where}: {both} share the id {row.id}.")
