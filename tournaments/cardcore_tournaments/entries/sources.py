"""Finds the files that make up a bot, by reading its imports."""

import ast
import os
import re
import sys
import warnings
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

_NOT_BOTS = ("_", ".", "test_", "conftest.py", "setup.py")
_MOVES = {"bid", "play"}
# Entering a bot asks several times what its files import and name.
_REMEMBERED_FILES = 4096


def parse(source: str | bytes) -> ast.Module | None:
    """None if it is not valid Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _tree(source: bytes) -> ast.Module:
    # Loading it will say what is wrong.
    return parse(source) or ast.Module([], [])


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        return f"raise OSError({f'cannot read {path.name}: {error.strerror}'!r})".encode()


@lru_cache(_REMEMBERED_FILES)
def imports(source: bytes) -> frozenset[str]:
    """The full names of the modules that some code imports."""
    names: list[str] = []
    for node in ast.walk(_tree(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [node.module] if node.module else []
            names += [f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names]
        elif isinstance(node, ast.Call) and "import" in ast.unparse(node.func)[-13:]:
            names += [str(arg.value) for arg in node.args[:1] if isinstance(arg, ast.Constant)]
    return frozenset(names)


def top_imports(source: bytes) -> set[str]:
    """The first part of each of those names."""
    return {name.partition(".")[0] for name in imports(source)}


def is_installed(name: str) -> bool:
    with suppress(ImportError, ValueError):
        return name in sys.stdlib_module_names or find_spec(name) is not None
    return False


def _is_namesake(file: Path) -> bool:
    if file.stem in sys.stdlib_module_names:
        return True
    return file.is_file() and b"Bot" in _read(file) and is_installed(file.stem)


def gather(main: Path, shares_folder: bool) -> dict[str, bytes]:
    """A bot's file and the modules beside it that it imports, directly or not."""
    folder = main.parent
    code, waiting = {main.name: _read(main)}, [main.name]
    while waiting:
        for name in sorted(top_imports(code[waiting.pop()])):
            if not name.isidentifier() or name.startswith("cardcore"):
                continue
            # In a shared folder, a classmate's random.py or numpy.py must not replace the real one.
            if shares_folder and _is_namesake(folder / f"{name}.py"):
                continue
            files = sorted((folder / name).rglob("*.py"))
            for file in [*files, *filter(os.path.exists, [folder / f"{name}.py"])]:
                if (key := file.relative_to(folder).as_posix()) not in code:
                    code[key] = _read(file)
                    waiting.append(key)
    return code


def bot_files(folder: Path, left_out: Collection[str] = ()) -> list[Path]:
    """Each `*.py` and `*/bot.py`, except tests, and helpers that another file imports."""
    loose = {
        path: _read(path)
        for path in folder.glob("*.py")
        if path.name not in left_out and path.is_file() and not path.name.startswith(_NOT_BOTS)
    }
    imported = {name for path, text in loose.items() for name in top_imports(text) - {path.stem}}

    def is_helper(path: Path) -> bool:
        if path.stem in imported and not _is_namesake(path):
            return not re.search(rb"def play\b|\bplay =", loose[path])
        # Beside a bot.py, a file with no class is one of its scripts, and must not be run.
        return folder / "bot.py" in loose and path.name != "bot.py" and b"class " not in loose[path]

    nested = [path for path in folder.glob("*/bot.py") if not path.parent.name.startswith(".")]
    nested = [path for path in nested if path.parent.name not in left_out]
    return sorted([*(path for path in loose if not is_helper(path)), *nested])


def bot_classes(module: ast.Module) -> list[ast.ClassDef]:
    """The classes that extend `Bot`, a shipped bot or one another, or that play a view."""
    bases, found = {"Bot"}, []
    for node in module.body:
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("cardcore"):
            bots = (a for a in node.names if a.name == "Bot" or "_bots" in (node.module or ""))
            bases.update(alias.asname or alias.name for alias in bots)
        elif isinstance(node, ast.ClassDef):
            own = {ast.unparse(base).rpartition(".")[2] for base in node.bases}
            methods = {member.name for member in node.body if isinstance(member, ast.FunctionDef)}
            if own & bases or any(b.endswith("Bot") for b in own) or (own and methods & _MOVES):
                bases.add(node.name)
                found.append(node)
    return found


def looks_like_bot(source: bytes) -> bool:
    """Whether some code defines a bot, or would if it had no error."""
    if (module := _tree(source)).body and bot_classes(module):
        return True
    return bool(re.search(rb"class +\w+ *\( *[\w.]*Bot *\)", source))


def named_zips(code: Iterable[bytes]) -> set[str]:
    """Give the zips that some code names, or loads by their stems, as libraries of models allow."""
    stems: list[bytes] = []
    for source in code:
        stems += re.findall(rb"""(?<=["'/])([^"'/\n]+)\.zip["']""", source)
        for call in re.findall(rb"load\(.*", source):
            stems += re.findall(rb"""(?<=["'/])([^"'/]+)["']""", call)
    return {f"{stem.decode(errors='replace')}.zip" for stem in stems}


def passed_over(folder: Path, used: Collection[str]) -> list[str]:
    """The files and subfolders that are not `used`, but may be bots under the wrong name."""

    def suspect(path: Path) -> bool:
        if path.is_dir():
            return not path.name.startswith(_NOT_BOTS) and any(path.rglob("*.[pP][yY]"))
        if not re.search(r"(?i)^[^.].*\.(py(\.txt)?|ipynb)$", path.name) or not path.is_file():
            return False
        return bool(re.search(rb"class \w+\([\w.]*Bot\)", _read(path)))

    return [p.name for p in sorted(folder.iterdir()) if p.name not in used and suspect(p)]


def strings(code: Mapping[str, bytes]) -> set[str]:
    """The string constants of some code."""
    return {text for source in code.values() for text in _strings(source)}


@lru_cache(_REMEMBERED_FILES)
def _strings(source: bytes) -> frozenset[str]:
    values = (node.value for node in ast.walk(_tree(source)) if isinstance(node, ast.Constant))
    return frozenset(value for value in values if isinstance(value, str))


def named_paths(folder: Path, code: Mapping[str, bytes]) -> set[Path]:
    """The files and subfolders of a folder that some code names."""
    return {
        folder / text
        for text in strings(code)
        if text.strip("./") and ".." not in text
        if not os.path.isabs(text) and os.path.exists(folder / text)
    }


def installed_files(cls: type) -> dict[str, Path]:
    """Those of an installed bot, and of what it imports from its own top-level package."""
    top = cls.__module__.partition(".")[0]
    files = {file.name: file for file in of_class(cls)}
    if not (roots := getattr(sys.modules[top], "__path__", None)):
        return files
    root, waiting = Path(roots[0]), [*files.values()]
    found = {*waiting}
    for file in waiting:
        for name in imports(_read(file)) if file.suffix == ".py" else ():
            # A relative import has lost its dots, so it is tried from each folder above.
            bases = (base for base in file.parents if base.is_relative_to(root.parent))
            for path in (base.joinpath(*name.split(".")) for base in bases):
                near = {path.with_suffix(".py"), path / "__init__.py"} - found
                waiting += (new := [p for p in near if p.is_relative_to(root) and p.is_file()])
                found.update(new)
    for file in [*found]:
        if file.suffix == ".py":
            named = named_paths(file.parent, {file.name: _read(file)})
            found.update(path for path in named if path.is_file())
    return {file.relative_to(root).as_posix(): file for file in found}


def of_class(cls: type) -> list[Path]:
    """The file of an installed bot, or the files of its package."""
    file = Path(getattr(sys.modules.get(cls.__module__), "__file__", None) or "")
    if file.name == "__init__.py":
        return sorted(path for path in file.parent.iterdir() if path.is_file())
    return [file] if file.is_file() else []
