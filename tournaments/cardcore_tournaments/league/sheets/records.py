"""Splits CSV text into records that can be joined again without changing a character.

The `csv` module forgets how a cell was quoted, and its limit on a cell's length is global.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\0\x1a"))


class Record(NamedTuple):
    """Holds one row of a file, both as it was written and as it reads."""

    line: int
    written: list[str]
    end: str
    cells: list[str]
    has_open_quote: bool

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def split(text: str, delimiter: str) -> Iterator[Record]:
    mark = re.escape(delimiter)
    field = re.compile(rf'([\ufeff ]*(?:"([^"]*(?:""[^"]*)*)")?([^{mark}\r\n]*))({mark}|\r?\n|\r|)')
    line, written, cells, has_open_quote = 1, [], [], False
    for found in field.finditer(text):
        whole, quoted, rest, end = found.groups("")
        written.append(whole)
        cells.append(tidy(quoted.replace('""', '"') + rest) if whole else "")
        # A stray quote runs to the end of the file, or into a quoted cell on a later line.
        if rest.strip() and (rest[0] == '"' or "\n" in quoted or "\r" in quoted):
            has_open_quote = True
        if end != delimiter:
            yield Record(line, written, end, cells, has_open_quote)
            line += 1 + len(re.findall(r"\r\n?|\n", ",".join(written)))
            written, cells, has_open_quote = [], [], False
        if not end:
            return


def tidy(text: str) -> str:
    """Even out spaces and accents, and drop the marks that keep an id's zeros: `="007"`, `'007`."""
    text = " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())
    return re.sub(r"""^="(.*)"$|^'(?=\d)""", r"\1", text)
