"""Gives a notebook a private working folder when it runs outside the sandbox.

In Jupyter, a notebook reads and writes files beside itself. Here those writes must not change the
user's folder or a league's copy.
"""

import os
import shutil
import socket
import tempfile
from collections.abc import Iterable
from contextlib import chdir, suppress
from pathlib import Path, PurePosixPath
from typing import Any

import psutil

from cardcore import Bot, DealResult, View
from cardcore.engine.bot import answer
from cardcore_tournaments.entries.code import sources
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.entries.own_files import is_named_after


def _prefix() -> str:
    return f"cardcore-notebook-{socket.gethostname()}-"


def remove_abandoned() -> None:
    """Remove the working copies of ended processes, which are killed before they can clean up."""
    with suppress(OSError):
        for copy in Path(tempfile.gettempdir()).glob(f"{_prefix()}*"):
            pid = copy.name.removeprefix(_prefix()).partition("-")[0]
            if pid.isdecimal() and not psutil.pid_exists(int(pid)):
                shutil.rmtree(copy, ignore_errors=True)


class WorkingCopy:
    """Holds a temporary copy of a notebook's files."""

    def __init__(self, entrant: Entrant) -> None:
        remove_abandoned()
        self._root = Path(tempfile.mkdtemp(prefix=f"{_prefix()}{os.getpid()}-"))
        home = entrant.home or entrant.folder
        self.folder = self._root / os.path.relpath(entrant.folder, home)
        if entrant.home:
            shutil.copytree(home, self._root, dirs_exist_ok=True)
        source = Path(entrant.handed_in) if entrant.home else entrant.main_file
        # On a cluster, the files named after a notebook are present, but the notebook is not.
        if source and source.suffix.lower() in (".ipynb", ".py") and source.parent.is_dir():
            self._add_neighbours(source, entrant)

    def _add_neighbours(self, source: Path, entrant: Entrant) -> None:
        """Add the files named after a loose notebook. The user's own gets all its neighbours."""
        paths = [p for p in source.parent.iterdir() if not (self.folder / p.name).exists()]
        own = {path for path in paths if is_named_after(path, source.stem) and path.suffix != ".py"}
        if not entrant.is_hand_in:
            own |= sources.named_paths(source.parent, entrant.code) & {*paths}
        copied = {path for path in own - {source} if path.is_file()}
        for path in copied:
            shutil.copy(path, self.folder)
        if not entrant.is_hand_in:
            # Tournaments that the notebook runs must not add to the user's results files.
            _link({*paths} - copied - {source, source.with_name("results")}, self.folder)

    def remove(self) -> None:
        shutil.rmtree(self._root, ignore_errors=True)


def _link(paths: Iterable[Path], folder: Path) -> None:
    for path in paths:
        # On Windows, most users may not create symbolic links.
        with suppress(OSError):
            (folder / path.name).symlink_to(path)


def write_file(folder: Path, name: PurePosixPath, data: bytes, appends: bool) -> None:
    """Write a file in a working folder, without following links to the user's original files."""
    for parent in (folder / part for part in reversed(name.parents[:-1])):
        if parent.is_symlink():
            contents = [*parent.resolve().iterdir()]
            parent.unlink()
            parent.mkdir()
            _link(contents, parent)
        parent.mkdir(exist_ok=True)
    file = folder / name
    before = file.read_bytes() if appends and file.exists() else b""
    file.unlink(missing_ok=True)
    file.write_bytes(before + data)


class InFolder(Bot):
    """Enters a bot's working folder for each call, in a process that it shares with others."""

    def __init__(self, bot: Bot, folder: str) -> None:
        self._bot, self._folder = bot, folder

    def choose(self, view: View) -> Any:
        with chdir(self._folder):
            return answer(self._bot, view)

    bid = play = choose

    def deal_ended(self, result: DealResult) -> None:
        with chdir(self._folder):
            self._bot.deal_ended(result)
