"""Translates a Jupyter notebook's cells into Python, as IPython does. None of them is run here."""

import ast
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import PurePosixPath
from typing import Any

from cardcore_tournaments.entries.code import magics
from cardcore_tournaments.entries.code.cells import Cell, Notebook
from cardcore_tournaments.entries.code.outlines import parse
from cardcore_tournaments.entries.files.archives import Unusable

# These run their code in the notebook's own namespace, and only add measurements.
_WRAPPERS = ("time", "prun", "capture")
_CELL_MAGIC = "get_ipython().run_cell_magic("
_TIMED = re.compile(r"get_ipython\(\)\.run_line_magic\('(?:time|prun)', (['\"].*['\"])\)$", re.M)
_ESCAPES = re.compile(r"^[ \t]*[%!?,;/]|=[ \t]*[%!]|\?$", re.M)
_MOST_WORK = 5_000_000
"""IPython rescans a cell for each magic in it, so magics times cell length is limited."""


def code_cells(data: bytes, name: str) -> list[Cell]:
    """Return the cells that are to run, as their author wrote them."""
    try:
        code = (cell for cell in json.loads(data)["cells"] if cell["cell_type"] == "code")
        texts = ("" if _is_skipped(cell) else "".join(cell.get("source") or "") for cell in code)
        cells = [Cell(number, re.sub(r"\r\n?", "\n", text)) for number, text in enumerate(texts, 1)]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Unusable(f"{name} is no notebook. Download it again as .ipynb.") from None
    return [cell for cell in cells if cell.code.strip()]


def _is_skipped(cell: dict[str, Any]) -> bool:
    return "skip" in ((cell.get("metadata") or {}).get("tags") or ())


def translate(data: bytes, name: str) -> Notebook:
    cells = []
    for number, text in code_cells(data, name):
        work = len(_ESCAPES.findall(text)) * len(text) * (text.lstrip()[:2] != "%%")
        if work > _MOST_WORK and not parse(text):
            raise Unusable(f"Code cell {number} of {name} has too many magics. Split it.")
        cells.append(Cell(number, _as_python(text).rstrip("\n")))
    return Notebook(tuple(cells))


@cache
def _transformer() -> Callable[[str], str]:
    # Importing IPython takes half a second, and most cells are Python already.
    from IPython.core.inputtransformer2 import TransformerManager

    manager: Callable[[], Any] = TransformerManager
    return manager().transform_cell  # type: ignore[no-any-return]


def _as_python(text: str) -> str:
    """Translate a cell, and keep each line at its number."""
    if parse(text):
        return text
    try:
        code = _transformer()(text)
    except Exception:
        # Jupyter would fail only this cell. Running the cell will report the error.
        return text
    lines = text.split("\n")
    blank = next(place for place, line in enumerate(lines) if line.strip())
    if (magic := _cell_magic(code)) and magic[0] in _WRAPPERS:
        return "\n" * (blank + 1) + _as_python(magic[2] + "\n" if magic[2].strip() else "pass")
    aligned = "\n".join(_aligned(code.split("\n"), lines[blank:]))
    return "\n" * blank + _TIMED.sub(_untimed, aligned)


def _aligned(translated: list[str], original: list[str]) -> Iterator[str]:
    """Add a blank line for each continuation line that IPython joined to a magic or command."""
    source = iter(original)
    for line in translated:
        yield line
        own = next(source, "")
        while own.endswith("\\") and "get_ipython()" in line and not line.endswith("\\"):
            own = next(source, "")
            yield ""


def _untimed(found: re.Match[str]) -> str:
    with suppress(ValueError, SyntaxError):
        return _as_python(ast.literal_eval(found[1]).strip() or "None").strip()
    return found[0]


def _cell_magic(code: str) -> tuple[str, str, str] | None:
    """Return the name, the arguments and the body of a translated cell magic."""
    if (code := code.strip()).startswith(_CELL_MAGIC):
        with suppress(ValueError, SyntaxError, TypeError):
            name, arguments, body = ast.literal_eval(code[len(_CELL_MAGIC) - 1 :])
            return str(name), str(arguments), str(body)
    return None


def written_modules(
    notebook: Notebook, before: Callable[[PurePosixPath], bytes]
) -> dict[PurePosixPath, bytes]:
    """Return the final contents of the `.py` files that a notebook writes.

    `before` returns a file's initial contents. Other kinds of file are written when their cell
    runs.
    """
    modules: dict[PurePosixPath, bytes] = {}
    for name, arguments, body in filter(None, (_cell_magic(cell.code) for cell in notebook.cells)):
        # Running the cell will say what is wrong with it.
        with suppress(ValueError):
            path, appends = magics.written_file(arguments if name in magics.WRITING else "")
            if path.suffix == ".py":
                start = modules.get(path, before(path)) if appends else b""
                modules[path] = start + body.encode(errors="replace")
    return modules
