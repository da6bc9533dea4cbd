"""Distinguishes the bots that lie side by side in one folder from their shared helpers."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path, PurePosixPath

from cardcore_tournaments.entries.code import cells, notebooks, sources
from cardcore_tournaments.entries.code.lineage import Lineage
from cardcore_tournaments.entries.files import archives

_BOT = PurePosixPath("bot.py")


class SharedFolder:
    """Finds each `*.py` and `*/bot.py` of a folder that is an entry.

    A file that holds a whole bot is its owner's entry even if another imports it.
    """

    def __init__(self, folder: Path, left_out: Collection[str] = ()) -> None:
        paths = [folder / name for name in sorted(os.listdir(folder)) if name not in left_out]
        shown = [p for p in paths if not p.name.startswith(sources.NOT_BOTS) and os.path.isfile(p)]
        loose = {PurePosixPath(p.name): sources.read(p) for p in shown if p.suffix == ".py"}
        nested = [p for p in paths if not p.name.startswith(".") and os.path.isfile(p / _BOT)]
        self._code = loose | _notebooks(shown)
        imported = {n for p, own in self._code.items() for n in sources.top_imports(own) - {p.stem}}
        # The files beside a bot.py belong to that bot.
        packages = [p for p in paths if p.name in imported and p.is_dir() and _BOT not in loose]
        inner = _modules_in(packages, folder)
        lineage = Lineage(self._code | inner)
        whole = {path for path in (*self._code, *inner) if lineage.can_play(path)}

        starter = {*lineage.bots(_BOT), *lineage.final_bots(_BOT)} if _BOT in loose else set()
        self.has_starter = any(lineage.bases(path) & starter for path in self._code)
        """Whether it holds a bot.py whose bot another file extends."""
        root = self._root(whole | {_BOT}) if _BOT in loose and not (nested or left_out) else None
        self.is_one_hand_in = root not in (None, _BOT)
        """Whether it holds a bot.py, and one bot that builds on that."""
        bots = set() if root else whole
        self.classmates = frozenset(
            {path.parts[0].removesuffix(".py") for path in bots if path.suffix == ".py"}
            | {path.name for path in nested}
        )
        """The names by which the bots could be imported."""

        def is_entry(path: PurePosixPath) -> bool:
            if path in bots or path == root:
                return True
            if path.stem in imported and not sources.is_namesake(folder / path):
                return False
            # Beside a bot.py, a file with no class is one of its scripts, and must not be run.
            return _BOT not in loose or path == _BOT or b"class " in loose[path]

        files = [*(folder / path for path in loose if is_entry(path)), *(p / _BOT for p in nested)]
        self.bot_files = sorted(files)
        helpers = (p for p in (*loose, *inner) if p.parts[0].removesuffix(".py") in imported)
        self.helpers = {path.parts[0] for path in helpers} - self.classmates
        """The names of the files and folders that are imported, and so are not hand-ins."""

    def _root(self, bots: set[PurePosixPath]) -> PurePosixPath | None:
        """Return the one of these files that imports all the others, directly or not."""
        imported = {n for path in bots for n in sources.top_imports(self._code[path]) - {path.stem}}
        for root in sorted(path for path in bots if path.stem not in imported) or [_BOT]:
            reached = [root]
            for path in reached:
                files = {
                    PurePosixPath(f"{name}.py") for name in sources.top_imports(self._code[path])
                }
                reached += [file for file in files if file in self._code and file not in reached]
            if bots <= {*reached}:
                return root
        return None


def _notebooks(paths: list[Path]) -> dict[PurePosixPath, bytes]:
    found = {}
    for path in (path for path in paths if path.suffix.lower() == ".ipynb"):
        # Reading it as a hand-in will say what is wrong.
        with suppress(Exception):
            archives.check_size([file := archives.on_disk(path)])
            found[PurePosixPath(path.name)] = cells.dumps(notebooks.translate(file.read(), ""))
    return found


def _modules_in(packages: list[Path], folder: Path) -> dict[PurePosixPath, bytes]:
    files = (file for package in packages for file in archives.walk(package))
    code = (file for file in files if file.suffix == ".py")
    return {PurePosixPath(*file.relative_to(folder).parts): sources.read(file) for file in code}
