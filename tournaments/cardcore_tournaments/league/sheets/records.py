"""Splits CSV text into records that can be joined again without changing a character.

The `csv` module forgets how a cell was quoted, and its limit on a cell's length is global.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\0\x1a"))
_LINE_END = re.compile(r"\r\n?|\n")
_PLAIN_LINE = re.compile(r'([^"\r\n]*)(\r\n?|\n|\Z)')


class SheetRow(NamedTuple):
    """Holds one row of a file, both as raw text and as cleaned cell values."""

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


def split(text: str, delimiter: str) -> Iterator[SheetRow]:
    # A cell may begin with a quoted part, and then runs to a delimiter or the end of the line.
    cell = rf'[\ufeff ]*(?:"([^"]*(?:""[^"]*)*)")?([^{re.escape(delimiter)}\r\n]*)'
    field = re.compile(rf"({cell})({re.escape(delimiter)}|\r?\n|\r|)")
    line, place = 1, 0
    while place < len(text):
        written: list[str] = []
        texts: list[str] = []
        has_open_quote, end = False, delimiter
        if plain := _PLAIN_LINE.match(text, place):
            written = texts = plain[1].split(delimiter)
            end, place = plain[2], plain.end()
        while end == delimiter and (found := field.match(text, place)):
            whole, quoted, rest, end = found.groups("")
            place = found.end()
            written.append(whole)
            texts.append(quoted.replace('""', '"') + rest)
            # A stray quote runs to the end of the file, or into a quoted cell on a later line.
            if rest.strip() and (rest[0] == '"' or _LINE_END.search(quoted)):
                has_open_quote = True
        yield SheetRow(line, written, end, [cell and tidy(cell) for cell in texts], has_open_quote)
        line += 1 + len(_LINE_END.findall(",".join(written)))


def tidy(text: str) -> str:
    """Normalise spaces and accents, and unwrap ids that are written as `="007"` or `'007`."""
    text = " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())
    return re.sub(r"""^="(.*)"$|^'(?=\d)""", r"\1", text) if text[:1] in "='" else text
