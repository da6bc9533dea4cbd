"""Reads the imports, names and classes of Python source, without running it.

Nothing here recurses or raises, so deeply nested or invalid code is safe to read.
"""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from cardcore_tournaments.entries.code import cells, magics

# Entering a bot reads each file's outline several times, so outlines are cached.
_REMEMBERED_FILES = 4096
_LONGEST_PARSED = 5_000_000
"""The syntax tree of a longer file, such as a table of weights, could fill the memory."""
_HEADS = re.compile(r"^(?:(class +\w+ *\([\w., ]*)|[ \t]*((?:from +\S+ +)?import +.*))", re.M)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)

Reference = int | str
"""The index of one of the file's own classes, or the dotted name of something imported."""


class ClassOutline(NamedTuple):
    """Describes one class."""

    bases: tuple[Reference, ...]
    members: frozenset[str]
    abstract: frozenset[str]
    """The methods that are marked as abstract."""
    stubs: frozenset[str]
    """The methods that only raise NotImplementedError."""
    uses: frozenset[str]
    """The attributes that its code refers to."""


@dataclass
class FileOutline:
    """Describes one file."""

    imports: set[str] = field(default_factory=set)
    """The full names of the modules that it imports."""
    files: set[PurePosixPath] = field(default_factory=set)
    """The further files that a notebook runs."""
    strings: set[str] = field(default_factory=set)
    classes: list[ClassOutline] = field(default_factory=list)
    names: dict[str, Reference] = field(default_factory=dict)
    """What each top-level name refers to at the end of the file, where that can be determined."""
    stars: list[str] = field(default_factory=list)
    """The modules that it imports with `*`."""
    is_broken: bool = False
    """Whether parsing failed, so that only its imports and its classes' bases are known."""


def parse(source: str | bytes) -> ast.Module | None:
    """Parse source code, or return None if it is not valid Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@lru_cache(_REMEMBERED_FILES)
def outline(source: bytes) -> FileOutline:
    found = FileOutline()
    texts: list[str | bytes] = [source]
    if cells.is_notebook(source):
        notebook = cells.loads(source)
        texts = [cell.code for cell in notebook.cells]
        with suppress(ValueError):
            found.files.update([magics.own_path(notebook.bot_file)] if notebook.bot_file else [])
    for text in texts:
        if (tree := parse(text) if len(text) < _LONGEST_PARSED else None) is None:
            found.is_broken, tree = True, _salvaged(text)
        for node in ast.walk(tree):
            _note_use(node, found)
        for statement in _top_level(tree.body):
            _note_names(statement, found)
    return found


def _salvaged(source: str | bytes) -> ast.Module:
    text = source if isinstance(source, str) else source.decode("utf-8-sig", "replace")
    lines = (f"{head}): play = None" if head else line for head, line in _HEADS.findall(text))
    return ast.Module([node for tree in filter(None, map(parse, lines)) for node in tree.body], [])


def _top_level(body: list[ast.stmt]) -> Iterator[ast.AST]:
    """Yield, in order, the statements that run in a module's own scope."""
    waiting: list[ast.AST] = [*reversed(body)]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
            waiting += [n for n in ast.iter_child_nodes(node) if not isinstance(n, ast.expr)][::-1]


def _note_use(node: ast.AST, found: FileOutline) -> None:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        found.strings.add(node.value)
    elif isinstance(node, ast.Import):
        found.imports.update(alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        found.imports.update([node.module] if node.module else [])
        found.imports.update(f"{node.module or ''}.{a.name}".lstrip(".") for a in node.names)
    elif module := _imported_by_call(node):
        found.imports.add(module)
    elif file := _run_by_magic(node):
        found.files.add(file)
        found.imports.add(".".join(file.with_suffix("").parts))


def _last_name(node: ast.AST | None) -> str:
    node = node.func if isinstance(node, ast.Call) else node
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def _imported_by_call(node: ast.AST) -> str:
    match node:
        case ast.Call(args=[ast.Constant(str(name)), *_]) if "import" in _last_name(node)[-13:]:
            return name
    return ""


def _run_by_magic(node: ast.AST) -> PurePosixPath | None:
    match node:
        case ast.Call(
            ast.Attribute(attr="run_line_magic"), [ast.Constant("run"), ast.Constant(str(words))]
        ):
            with suppress(ValueError):
                return magics.run_file(words)
    return None


def _note_names(node: ast.AST, found: FileOutline) -> None:
    match node:
        case ast.Import(aliases):
            found.names.update({alias.asname: alias.name for alias in aliases if alias.asname})
        case ast.ImportFrom(module, [ast.alias("*")]):
            found.stars.append(module or "")
        case ast.ImportFrom(module, aliases):
            found.names.update({a.asname or a.name: f"{module or ''}.{a.name}" for a in aliases})
        case ast.Expr(call) if file := _run_by_magic(call):
            found.stars.append(file.stem)
        case ast.Assign([ast.Name(name)], value) if (known := _reference(value, found)) != "":
            found.names[name] = known
        case ast.ClassDef(name, bases):
            found.classes.append(_class_outline(node, (_reference(b, found) for b in bases)))
            found.names[name] = len(found.classes) - 1


def _reference(node: ast.expr, found: FileOutline) -> Reference:
    """Return what an expression refers to, or an empty string if that cannot be determined."""
    parts = []
    while isinstance(node, ast.Attribute | ast.Subscript):
        parts += [node.attr] if isinstance(node, ast.Attribute) else []
        node = node.value
    is_name = isinstance(node, ast.Name)
    first = found.names.get(name := _last_name(node), name) if is_name else _imported_by_call(node)
    if isinstance(first, int):
        return "" if parts else first
    return first and ".".join([first, *reversed(parts)])


def _class_outline(node: ast.ClassDef, bases: Iterable[Reference]) -> ClassOutline:
    methods = [member for member in node.body if isinstance(member, _FUNCTIONS)]
    assigned = (t for member in node.body if isinstance(member, ast.Assign) for t in member.targets)
    return ClassOutline(
        tuple(bases),
        frozenset({method.name for method in methods} | {*map(_last_name, assigned)}),
        frozenset(m.name for m in methods if "abstractmethod" in map(_last_name, m.decorator_list)),
        frozenset(method.name for method in methods if _is_stub(method.body)),
        frozenset(part.attr for part in ast.walk(node) if isinstance(part, ast.Attribute)),
    )


def _is_stub(body: list[ast.stmt]) -> bool:
    match body:
        case [ast.Raise(error)] | [ast.Expr(ast.Constant()), ast.Raise(error)]:
            return _last_name(error) == "NotImplementedError"
    return False
