"""Finds the files that make up a bot, by reading its imports."""

import ast
import glob
import os
import re
import sys
import warnings
from collections.abc import Collection, Mapping
from contextlib import suppress
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

_NOT_BOTS = ("_", ".", "test_", "conftest.py", "setup.py")
_SMALL_FOLDER_FILES, _SMALL_FOLDER_BYTES = 500, 50_000_000


def _tree(source: bytes) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # Loading it will say what is wrong.
        return ast.Module([], [])


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        return f"raise OSError({f'cannot read {path.name}: {error.strerror}'!r})".encode()


def _imports(source: bytes) -> set[str]:
    names: list[str] = []
    for node in ast.walk(_tree(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [node.module] if node.module else [alias.name for alias in node.names]
        elif isinstance(node, ast.Call) and "import" in ast.unparse(node.func)[-13:]:
            names += [str(arg.value) for arg in node.args[:1] if isinstance(arg, ast.Constant)]
    return {name.partition(".")[0] for name in names}


def is_installed(name: str) -> bool:
    with suppress(ImportError, ValueError):
        return name in sys.stdlib_module_names or find_spec(name) is not None
    return False


def _is_namesake(file: Path) -> bool:
    if file.stem in sys.stdlib_module_names:
        return True
    return file.is_file() and b"Bot" in _read(file) and is_installed(file.stem)


def gather(main: Path) -> dict[str, bytes]:
    """A bot's file and the modules beside it that it imports, directly or not."""
    folder = main.parent
    code, waiting = {main.name: _read(main)}, [main.name]
    while waiting:
        for name in sorted(_imports(code[waiting.pop()])):
            if not name.isidentifier() or name.startswith("cardcore"):
                continue
            # In a shared folder, a classmate's random.py or numpy.py must not replace the real one.
            if main.name != "bot.py" and _is_namesake(folder / f"{name}.py"):
                continue
            files = sorted((folder / name).rglob("*.py"))
            for file in [*files, *folder.glob(f"{name}.py")]:
                if (key := file.relative_to(folder).as_posix()) not in code:
                    code[key] = _read(file)
                    waiting.append(key)
    return code


def bot_files(folder: Path) -> list[Path]:
    """Each `*.py` and `*/bot.py`, except tests, and helpers that another file imports."""
    loose = {
        path: _read(path)
        for path in folder.glob("*.py")
        if path.is_file() and not path.name.startswith(_NOT_BOTS)
    }
    imported = {name for path, text in loose.items() for name in _imports(text) - {path.stem}}

    def is_helper(path: Path) -> bool:
        if path.stem in imported and not _is_namesake(path):
            return not re.search(rb"def play\b|\bplay =", loose[path])
        # Beside a bot.py, a file with no class is one of its scripts, and must not be run.
        return folder / "bot.py" in loose and path.name != "bot.py" and b"class " not in loose[path]

    nested = [path for path in folder.glob("*/bot.py") if not path.parent.name.startswith(".")]
    return sorted([*(path for path in loose if not is_helper(path)), *nested])


def passed_over(folder: Path, entered: Collection[Path]) -> list[str]:
    """The files and subfolders that are not entered, but may be bots under the wrong name."""
    used = {file.relative_to(folder).parts[0] for file in entered}

    def suspect(path: Path) -> bool:
        if path.is_dir():
            return not path.name.startswith(_NOT_BOTS) and any(path.rglob("*.[pP][yY]"))
        if not re.search(r"(?i)^[^.].*\.(py(\.txt)?|ipynb)$", path.name) or not path.is_file():
            return False
        return bool(re.search(rb"class \w+\([\w.]*Bot\)", _read(path)))

    return [p.name for p in sorted(folder.iterdir()) if p.name not in used and suspect(p)]


def data_files(main: Path, code: Mapping[str, bytes]) -> list[Path]:
    """The files that a bot's code names or that share its name, and a small folder of its own."""
    folder, files = main.parent, set[Path]()
    texts = (node for source in code.values() for node in ast.walk(_tree(source)))
    for text in {
        n.value for n in texts if isinstance(n, ast.Constant) and isinstance(n.value, str)
    }:
        if (
            text.strip("./")
            and not os.path.isabs(text)
            and ".." not in text
            and os.path.exists(folder / text)
        ):
            files.update(
                [folder / text, *(folder / text).rglob("*")]
                if (folder / text).is_dir()
                else [folder / text]
            )
    namesakes = folder.glob(f"{glob.escape(main.stem)}[._-]*")
    files.update(file for file in namesakes if file.suffix != ".py")
    if main.name == "bot.py":
        own = list(islice(folder.rglob("*"), _SMALL_FOLDER_FILES + 1))
        if (
            len(own) <= _SMALL_FOLDER_FILES
            and sum(f.lstat().st_size for f in own) < _SMALL_FOLDER_BYTES
        ):
            files.update(own)
    visible = (
        f
        for f in files
        if not any(p.startswith((".", "__py")) for p in f.relative_to(folder).parts)
    )
    return sorted(file for file in visible if file.is_file())


def of_class(cls: type) -> list[Path]:
    """The file of an installed bot, or the files of its package."""
    file = Path(getattr(sys.modules.get(cls.__module__), "__file__", None) or "")
    if file.name == "__init__.py":
        return sorted(path for path in file.parent.iterdir() if path.is_file())
    return [file] if file.is_file() else []
