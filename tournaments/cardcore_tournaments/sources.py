"""Finds the files that make up a bot, by reading its imports."""

import ast
import os
import sys
import warnings
from collections.abc import Mapping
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


def gather(main: Path) -> dict[str, bytes]:
    """A bot's file and the modules beside it that it imports, directly or not."""
    folder = main.parent
    code, waiting = {main.name: _read(main)}, [main.name]
    while waiting:
        for name in sorted(_imports(code[waiting.pop()])):
            # In a shared folder, a classmate's random.py must not replace Python's.
            standard = name in sys.stdlib_module_names and main.name != "bot.py"
            if standard or not name.isidentifier() or name.startswith("cardcore"):
                continue
            package = folder / name
            files = sorted(package.rglob("*.py")) if any(package.glob("*.py")) else []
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
        classes = [node for node in _tree(loose[path]).body if isinstance(node, ast.ClassDef)]
        may_be_bot = any(node.bases for node in classes) and any(
            word in loose[path] for word in (b"Bot", b"def play", b"def bid")
        )
        return path.stem in imported - sys.stdlib_module_names and not may_be_bot

    nested = [path for path in folder.glob("*/bot.py") if not path.parent.name.startswith(".")]
    return sorted([*(path for path in loose if not is_helper(path)), *nested])


def data_files(main: Path, code: Mapping[str, bytes]) -> list[Path]:
    """The files beside a bot that its code names, and all of a small folder of its own."""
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
