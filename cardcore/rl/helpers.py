"""Checks that a file bot imports its own helper modules, in a process shared with other bots."""

import ast
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path

from cardcore.model.errors import InputError


def require_own_helpers(bot: Path) -> None:
    """Raise `InputError` if the bot would import another folder's module instead of its own."""
    waiting, seen = [bot], set[str]()
    while waiting:
        for name in sorted({*_imported(waiting.pop())} - seen):
            seen.add(name)
            beside = PathFinder.find_spec(name, [str(bot.parent)])
            if beside is None or not (own := _sources(beside)):
                continue
            taken = _users_module(name)
            if taken and not _interchangeable(own, other := _sources(taken)):
                raise InputError(
                    f"The bot file '{bot}' imports '{name}' from its own folder, but in this "
                    f"process that name means '{taken.origin or other[0].parent}'. The bots of an "
                    "environment share their modules, so rename one of the two."
                )
            waiting += own


def _imported(file: Path) -> Iterator[str]:
    """Yield the top-level names of a file's absolute imports, including those inside functions."""
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError, OSError):
        # Importing the file will report this error, with its line.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


def _users_module(name: str) -> ModuleSpec | None:
    """Return the spec that importing `name` would find, or None if it is missing or a library."""
    if name in sys.stdlib_module_names or name.startswith("cardcore"):
        return None
    try:
        found = find_spec(name)
    except ValueError:
        return None
    if found is None or not (files := _sources(found)):
        return None
    return None if {"site-packages", "dist-packages"} & {*files[0].parts} else found


def _sources(spec: ModuleSpec) -> list[Path]:
    if folders := [*(spec.submodule_search_locations or ())]:
        return sorted(Path(folders[0]).resolve().rglob("*.py"))
    file = Path(spec.origin or "")
    return [file.resolve()] if file.suffix == ".py" and file.is_file() else []


def _interchangeable(own: list[Path], other: list[Path]) -> bool:
    """Return whether two modules are the same files, or are copies that do not use `__file__`."""
    if own == other:
        return True
    ours, theirs = ([(file.name, file.read_bytes()) for file in files] for files in (own, other))
    return ours == theirs and not any(b"__file__" in code for _, code in ours)
