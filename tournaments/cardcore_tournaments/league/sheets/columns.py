"""Decides what each column holds: by its heading if that is known, and else by its values."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from cardcore import InputError
from cardcore.model.wording import listing
from cardcore_tournaments.league.sheets import headings, values
from cardcore_tournaments.league.sheets.headings import key
from cardcore_tournaments.league.sheets.records import SheetRow
from cardcore_tournaments.league.sheets.table import ADVICE, CsvTable
from cardcore_tournaments.league.sheets.values import mostly


class Columns:
    """Holds the index of each column that has a known meaning."""

    def __init__(self, table: CsvTable, path: Path) -> None:
        self._table, self._path = table, path
        self._keys = keys = [*map(key, table.headings)]
        self.points = next(
            (r for r in table.body[:5] if "pointspossible" in map(key, r.cells)), None
        )
        """Canvas's row of maximum grades."""
        self.rows = rows = [r for r in table.body if r is not self.points and not _is_summary(r)]
        """The table's body without its totals."""
        self._values = [[c for row in rows if (c := row.cell(n))] for n in range(len(keys))]
        if twice := [
            k for k in (*headings.NAME, *headings.ID) if keys.count(k) > 1 and "mail" not in k
        ]:
            raise InputError(f"{path} has two columns headed '{twice[0]}'. Rename one.")
        self._free = [n for n, heading in enumerate(keys) if heading not in headings.KNOWN]

        self.maximum = self._first(headings.MAXIMUM)
        self.participant = self._participant()
        self.is_worksheet = self.participant is not None
        """Whether this is Moodle's grading worksheet."""
        self.grade = self._grade() if self.is_worksheet else None
        self._take([self.participant, self.grade, self.maximum])
        self.is_canvas = self._is_canvas()
        """Whether this is Canvas's gradebook."""
        self.canvas_id = self._first(["id" if self.is_canvas else "canvasuserid"])
        self.ids = self._ids()
        """The id columns, in order of preference for the id that is shown."""
        self.lasting_ids = [
            n for n in self.ids if keys[n] != "id" or self.is_canvas or not self._is_counter(n)
        ]
        bare = None if self.is_worksheet else self._first(["identifier"])
        if bare is not None and mostly(str.isdecimal, self._values[bare]):
            self.participant = bare
            self.lasting_ids.remove(bare)
        self.group = self._first(headings.GROUP)
        if self.group is None and len(groups := self._holding(values.is_group)) == 1:
            self.group = self._take(groups)[0]
        self.name = self._name()
        """For each part of a name, the columns that may hold it. The first filled one is used."""
        self.status = self._status()
        self.of_students = {n for part in self.name for n in part} | {
            *self._headed([*headings.PERSON, *headings.GROUP, *headings.SECTION]),
            *self.ids,
            *(n for n in (self.participant, self.group) if n is not None),
        }
        """The columns that identify a student."""
        self.others = [n for n in self._free if n != self.status]

    def _headed(self, known: Iterable[str]) -> list[int]:
        return [n for wanted in known for n, heading in enumerate(self._keys) if heading == wanted]

    def _first(self, known: Iterable[str]) -> int | None:
        return next(iter(self._headed(known)), None)

    def _holding(self, test: Callable[[str], object]) -> list[int]:
        return [n for n in self._free if mostly(test, self._values[n])]

    def _take(self, columns: Iterable[int | None]) -> list[int]:
        taken = [n for n in columns if n is not None]
        self._free = [n for n in self._free if n not in taken]
        return taken

    def _is_varied(self, column: int) -> bool:
        return 2 * len({*self._values[column]}) > len(self._values[column])

    def _participant(self) -> int | None:
        for column, cells in enumerate(self._values):
            if mostly(values.is_participant, cells):
                return column
        # In any other language it is a word and a number, in the first column.
        cells = self._values[0]
        words = {word for word, _ in map(values.numbered, cells)} - {""}
        is_open = 0 in self._free or self._keys[0].startswith("id")
        if not (is_open and len(words) == 1 and self._is_varied(0)):
            return None
        word = words.pop()
        is_word = word[0].isupper() and word[1:].islower() and len(word) > 5
        if mostly(values.is_group, cells) or not (is_word or not word.isascii()):
            return None
        has_maximum = self.maximum is not None or self._maximum_by_values()
        is_unknown = 0 in self._free and not word.startswith("Stud")
        is_counted = values.numbered(cells[0])[1] == "1"
        return 0 if has_maximum or (is_unknown and not is_counted) else None

    def _maximum_by_values(self) -> int | None:
        """Find the column that repeats one number, beside grades that do not exceed it."""
        for column in reversed(range(2, len(self._keys))):
            numbers = [*map(values.number, self._values[column])]
            if len({*numbers}) == 1 and (most := numbers[0]):
                grades = map(values.number, self._values[column - 1])
                if all(grade is not None and grade <= most for grade in grades):
                    return column
        return None

    def _grade(self) -> int | None:
        if self.maximum is None:
            self.maximum = self._maximum_by_values()
        known = self._first(headings.GRADE)
        return self.maximum - 1 if known is None and self.maximum else known

    def _is_canvas(self) -> bool:
        column = self._first(["id"])
        has_signs = (
            self.points is not None
            or self._headed(["sisuserid", "sisloginid"])
            or (
                self._headed(["section"])
                and any(re.search(r" \(\d+\)$", heading) for heading in self._table.headings)
            )
        )
        return (
            column is not None and bool(has_signs) and mostly(values.number, self._values[column])
        )

    def _ids(self) -> list[int]:
        known = [n for n in self._headed(headings.ID) if self._values[n] and n != self.participant]
        open_ = [
            n
            for n in self._free
            if self._is_varied(n)
            and not (self._is_counter(n) or headings.NEVER_ID.search(self._keys[n]))
        ]
        emails = [n for n in open_ if mostly(values.is_email, self._values[n])]
        # Under a heading such as `Campus ID` or `Candidate number`, shorter values count as ids.
        said = re.compile(r"(?i)\b(id|number|no|nr)\b|n[uú]mm?[eé]r|matri|login|user ?name")
        codes = [n for n in open_ if said.search(self._table.headings[n]) and self._is_codes(n, 3)]
        if not codes and all(mostly(values.is_email, self._values[n]) for n in known):
            digits = 6 if self._headed(headings.ENGLISH_NAME) else 4
            codes = [n for n in open_ if self._is_codes(n, digits)]
            codes = codes if len(codes) == 1 else []
        mailboxes = {cell.partition("@")[0] for n in known + emails for cell in self._values[n]}
        logins = [n for n in open_ if mostly(mailboxes.__contains__, self._values[n])]
        logins = [n for n in logins if not mostly(values.is_words, self._values[n])]
        return known + self._take(dict.fromkeys(codes + logins + emails))

    def _is_codes(self, column: int, digits: int) -> bool:
        def is_code(cell: str) -> bool:
            is_lettered = cell[0].isalpha() and digits < 6
            return values.is_code(cell, 1 if is_lettered else digits) or values.is_rounded(cell)

        cells = self._values[column]
        return mostly(is_code, cells) and len({*cells}) >= 0.9 * len(cells) - 1

    def _is_counter(self, column: int) -> bool:
        cells = self._values[column]
        return cells == [str(place + 1) for place in range(len(cells))]

    def _name(self) -> list[list[int]]:
        whole, given, family = map(self._headed, (headings.NAME, headings.GIVEN, headings.FAMILY))
        before, after = self._headed(headings.BEFORE_FAMILY), self._headed(headings.AFTER_FAMILY)
        if not (whole or given or family):
            return [[column] for column in self._take(self._name_by_values())]
        if not (given and family):
            part = given or family
            if not part or (whole and self._includes(whole[0], part[0])):
                return [whole]
            # `Name` beside `Vorname` is the surname; `Nombre` beside `Apellidos` is the given name.
            beside = [n for n in self._holding(values.is_words) if abs(n - part[0]) == 1]
            other = whole or self._take([n for n in beside if self._is_varied(n)][:1])
            given, family = given or other, family or other
        return [given, before, family, after]

    def _includes(self, whole: int, part: int) -> bool:
        """Return whether the `whole` column already contains the name part in the `part` column."""
        pairs = [(row.cell(whole), row.cell(part)) for row in self.rows if row.cell(part)]
        words = [({*map(key, long.split())}, {*map(key, short.split())}) for long, short in pairs]
        return 2 * sum(short < long for long, short in words) > len(words)

    def _name_by_values(self) -> list[int]:
        words = self._holding(values.is_words)
        full = self._holding(values.is_full_name)
        if self.participant is not None:
            column = self.participant + 1
            return [column] if column in words and self._is_worksheet_name(column) else []
        varied = [n for n in words if self._is_varied(n)] or full
        if len(whole := [n for n in varied if n in full]) == 1:
            varied = [n for n in varied if abs(n - whole[0]) <= 1]
        if len(varied) == 1:
            beside = [n for n in words if abs(n - varied[0]) == 1 and self._count(n) > 1]
            if varied[0] in full or not beside:
                return varied
            varied += beside
        elif len(varied) == 2 and varied[1] == varied[0] + 1 and not {*varied} & {*full}:
            return varied
        if varied:
            names = (self._table.headings[n] or f"column {n + 1}" for n in sorted(varied))
            raise InputError(
                f"{self._path}: It is unclear which of {listing(names)} hold the names. {ADVICE}"
            )
        if not self.ids and self._table.body:
            raise InputError(f"{self._path} has no column of names or ids. {ADVICE}")
        return []

    def _count(self, column: int) -> int:
        return len({*self._values[column]})

    def _is_worksheet_name(self, column: int) -> bool:
        """Return whether a column holds names, and not a blind worksheet's status or `Hidden`."""
        cells, count = self._values[column], self._count(column)
        if mostly(lambda cell: values.is_full_name(cell) and cell != cell.lower(), cells):
            return True
        is_blind = not self.ids and self.grade is not None and count < 5
        return not is_blind and (count > 1 or len(cells) == 1)

    def _status(self) -> int | None:
        if (known := self._first(headings.STATUS)) is not None or not self.is_worksheet:
            return known
        # The status is the column with the most text before the grade, apart from dates and
        # numbers.
        texts = self._holding(lambda cell: not re.search(r"\d", cell.partition(" - ")[0]))
        before = [n for n in texts if self.grade is None or n < self.grade]
        return max(before, key=lambda n: sum(map(len, self._values[n])), default=None)


def _is_summary(row: SheetRow) -> bool:
    first, *rest = row.filled
    return values.is_total(first) and not any(map(str.isalpha, "".join(rest)))
