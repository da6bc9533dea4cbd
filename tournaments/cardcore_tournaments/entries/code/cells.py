"""Writes and reads the `.py` file that stands for a notebook. Leagues store such files.

It holds the code cells after IPython's translation, each under a comment that gives its number and
its length. Every line keeps its place in its cell.
"""

import re
from typing import NamedTuple

SUFFIX = "_ipynb"
"""This is added to the file's name if another module already has the notebook's name."""
_HEADER = "# cardcore notebook, format 1\n"
_BOT_FILE = "# Its bot is in the file that it writes as "
_CELL = re.compile(r"# %% code cell (\d{1,9}), lines: (\d{1,9})")


class Cell(NamedTuple):
    """Holds one code cell, as Python."""

    number: int
    """The cell's position among the notebook's code cells, from 1."""
    code: str


class Notebook(NamedTuple):
    """Holds the cells that are to run."""

    cells: tuple[Cell, ...]
    bot_file: str = ""
    """The file that holds the bot, if the notebook writes it with `%%writefile`."""


def is_notebook(source: bytes) -> bool:
    return source.startswith(_HEADER.encode())


def notebook_name(file: str) -> str:
    """Return the name of the notebook that a file stands for."""
    return f"{file.removesuffix('.py').removesuffix(SUFFIX)}.ipynb"


def dumps(notebook: Notebook) -> bytes:
    parts = [_HEADER, f"{_BOT_FILE}{notebook.bot_file}\n" * bool(notebook.bot_file)]
    for number, code in notebook.cells:
        length = code.count("\n") + 1
        parts.append(f"\n# %% code cell {number}, lines: {length}\n{code}\n")
    return "".join(parts).encode(errors="replace")


def loads(source: bytes) -> Notebook:
    lines, place = source.decode(errors="replace").split("\n"), 0
    cells, bot_file = [], ""
    while (place := place + 1) < len(lines):
        if lines[place].startswith(_BOT_FILE):
            bot_file = lines[place].removeprefix(_BOT_FILE)
        elif found := _CELL.fullmatch(lines[place]):
            start, place = place + 1, place + int(found[2])
            cells.append(Cell(int(found[1]), "\n".join(lines[start : place + 1])))
    return Notebook(tuple(cells), bot_file)
