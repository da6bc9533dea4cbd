"""Finds the folders in which a sandbox would show the shipped bots that its league withholds."""

import os
import sys
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from cardcore.loading.shipped_bots import PACKAGE, AllowedBots


class Mask(NamedTuple):
    """Covers an installed folder with a copy that holds only some of its files."""

    folder: str
    shown: tuple[str, ...]
    """The files that stay visible, as paths within the folder."""


@cache
def masks_for(installed: tuple[str, ...], allowed: AllowedBots) -> tuple[Mask, ...]:
    """Return a mask for each path by which the `installed` folders lead to a withheld bot.

    There may be several paths, as a virtual environment's `lib64` is a link to its `lib`.
    """
    if not allowed.withheld:
        return ()
    mounts = {path: Path(os.path.realpath(path)) for path in installed}
    packages = {*_packages([*mounts.values()])}
    shown = {package: tuple(_allowed_files(package, allowed)) for package in packages}
    shown |= {folder: () for package in packages for folder in _caches_elsewhere(package)}
    return tuple(
        Mask(str(path / folder.relative_to(real)), files)
        for folder, files in sorted(shown.items())
        for path, real in mounts.items()
        if folder.is_relative_to(real)
    )


def _packages(mounted: list[Path]) -> Iterator[Path]:
    """Return the folders of the shipped bots' package, in this and any other mounted Python."""
    spec = find_spec(PACKAGE)
    folders = [Path(folder) for folder in (spec and spec.submodule_search_locations) or ()]
    folders += (Path(entry, PACKAGE) for entry in (*sys.path, *map(str, mounted)))
    folders += (found for path in mounted for found in path.glob(f"py*/*-packages/{PACKAGE}"))
    return (folder.resolve() for folder in folders if os.path.isdir(folder))


def _allowed_files(package: Path, allowed: AllowedBots) -> Iterator[str]:
    """Yield the package's files that a bot may see.

    `__pycache__` is left out, because it holds the bytecode and machine code of all the bots.
    """
    for file in sorted(package.rglob("*")):
        path = file.relative_to(package)
        module = ".".join([*path.parent.parts, path.name.partition(".")[0]])
        is_source = file.is_file() and "__pycache__" not in path.parts
        if is_source and not allowed.withheld_owner(module):
            yield str(path)


def _caches_elsewhere(package: Path) -> Iterator[Path]:
    """Return the package's cache folders that the user's settings have moved elsewhere."""
    folders = [Path(sys.pycache_prefix, *package.parts[1:])] if sys.pycache_prefix else []
    if compiled := os.environ.get("NUMBA_CACHE_DIR"):
        # numba names each folder of its cache after the folder of the source.
        sources = {file.parent.name for file in package.glob("search/**/*.py")}
        folders += (found for name in sources for found in Path(compiled).glob(f"{name}_*"))
    return (folder.resolve() for folder in folders if os.path.isdir(folder))
