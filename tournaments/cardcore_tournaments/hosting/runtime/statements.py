"""Compiles a notebook's statements one by one, with file names that identify their cells."""

import __future__

import ast
import linecache
import re
import sys
import warnings
from collections.abc import Iterator
from dataclasses import replace
from types import CodeType
from typing import NamedTuple

from cardcore.engine.record import Fault
from cardcore_tournaments.entries.code.cells import Cell, Notebook

_FUTURE = sum({getattr(__future__, name).compiler_flag for name in __future__.all_feature_names})
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_COMPILERS = {"jit", "njit", "vectorize", "guvectorize", "cfunc"}
_PLACE = re.compile(r'\.ipynb, (code cell \d+)", (line \d+),? in (\S+)')
SKIP_ADVICE = "If the bot does not need that cell, give it the tag `skip`"


class Statement(NamedTuple):
    """Holds one top-level statement, or a whole cell that does not parse."""

    cell: int
    lines: range
    source: str
    """The statement's first line of source."""
    code: CodeType | Exception
    """The compiled statement, or the error that compiling it raised."""

    @property
    def place(self) -> str:
        return f"code cell {self.cell}, line {self.lines[0]}"


def compile_notebook(notebook: Notebook, path: str) -> list[Statement]:
    """Compile each statement of a notebook. Tracebacks show the notebook as `path`."""
    # As in IPython, an import from __future__ applies to all later cells.
    flags, statements = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, []
    for cell in notebook.cells:
        name, lines = f"{path}, code cell {cell.number}", cell.code.split("\n")
        linecache.cache[name] = len(cell.code), None, [f"{line}\n" for line in lines], name
        for node, own in _parsed(cell):
            code = node if isinstance(node, Exception) else _compiled(node, name, flags)
            flags |= code.co_flags & _FUTURE if isinstance(code, CodeType) else 0
            source = "".join(lines[own[0] - 1 : own[0]]).strip()
            statements.append(Statement(cell.number, own, source, code))
    return statements


def _parsed(cell: Cell) -> Iterator[tuple[ast.stmt | Exception, range]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(cell.code)
    except _UNREADABLE as error:
        line = getattr(error, "lineno", None) or 1
        yield error, range(line, line + 1)
    else:
        yield from ((n, range(n.lineno, (n.end_lineno or n.lineno) + 1)) for n in tree.body)


def _compiled(node: ast.stmt, name: str, flags: int) -> CodeType | Exception:
    for call in (part for part in ast.walk(node) if isinstance(part, ast.Call)):
        # numba refuses to cache a function that has no source file.
        if getattr(call.func, "attr", getattr(call.func, "id", "")) in _COMPILERS:
            call.keywords = [keyword for keyword in call.keywords if keyword.arg != "cache"]
    # Python parses expressions three times as deep as it will compile from a tree.
    sys.setrecursionlimit(3 * (limit := sys.getrecursionlimit()))
    try:
        code: CodeType = compile(ast.Module([node], []), name, "exec", flags, dont_inherit=True)
    except _UNREADABLE as error:
        return error
    finally:
        sys.setrecursionlimit(limit)
    return code


def with_cell(fault: Fault) -> Fault:
    """Return the fault with the notebook cell from its traceback added to its message."""
    places = _PLACE.findall(fault.traceback)
    if not places or "code cell" in fault.message:
        return fault
    if fault.kind == "error":
        return replace(fault, message=f"{fault.message} ({places[-1][0]}, {places[-1][1]})")
    running = [f"{cell}, {line}" for cell, line, function in places if function == "<module>"]
    if not running:
        return fault
    return replace(fault, message=f"{fault.message}, in {running[0]}. {SKIP_ADVICE}")
