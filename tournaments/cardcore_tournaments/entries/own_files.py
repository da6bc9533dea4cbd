"""Decides which files are a bot's own.

A bot's own files are its folder or, for a loose file, that file, the files named after it and the
helper modules that it imports. These are the files that the sandbox exposes, a league copies, a
cluster receives, and a resumed run checks for changes.
"""

import os
import tempfile
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path

import platformdirs

from cardcore_tournaments.entries import commands, origins
from cardcore_tournaments.entries.code import sources
from cardcore_tournaments.entries.code.lineage import looks_like_bot
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.entries.files import archives
from cardcore_tournaments.entries.finding import hand_ins
from cardcore_tournaments.storage.store import is_results_file

MOST_FILES = 20_000
"""The most files that are listed for a sandboxed bot.

Any other bot has the lower limit of a hand-in, so that a large folder of training data does not
slow its author's runs.
"""
_FOR_NODE = ("package.json", "node_modules")
_BESIDE_RESULTS = ("-journal", ".lock")


def with_own_files(
    entrants: Sequence[Entrant], private: Iterable[Path] = (), others: Sequence[Entrant] = ()
) -> list[Entrant]:
    """Fill in each bot's `files`, leaving out `private` paths and other bots' files.

    `others` are further bots of the same run, whose own files need not be listed.
    """
    field = _Field([*entrants, *others], private)
    return [replace(entrant, files=field.files_of(entrant)) for entrant in entrants]


def without_foreign_code(entrant: Entrant) -> Entrant:
    """Drop the imported modules that are not among an entrant's own files."""
    own = {entrant.target, *entrant.files}
    code = {n: text for n, text in entrant.code.items() if str(Path(entrant.folder, n)) in own}
    return replace(entrant, code=code)


def check_copyable(entrant: Entrant) -> None:
    if len(entrant.files) > (most := _most_files(entrant)):
        raise archives.Unusable(
            f"The folder of '{entrant.name}' is past the limit of {most:,} files. Keep the "
            "bot in a folder that holds only what it needs to play."
        )


def _most_files(entrant: Entrant) -> int:
    return MOST_FILES if entrant.isolation == "sandbox" else archives.MAX_FILES


class _Field:
    """Holds the locations of all the bots of a run, and works out which files belong to each."""

    def __init__(self, entrants: Sequence[Entrant], private: Iterable[Path]) -> None:
        self._private = {*map(_real, private)}
        self._listings: dict[Path, list[str]] = {}
        self._mains = {main for entrant in entrants if (main := entrant.main_file)}
        self._hand_ins = {Path(entrant.handed_in) for entrant in entrants if entrant.handed_in}
        self._held: dict[Path, set[Path]] = {}
        """For each folder, the bots and hand-ins that lie in it or below it."""
        scripts = {entrant.main_file for entrant in entrants if _is_script(entrant)}
        for path in (self._mains - scripts) | self._hand_ins:
            for folder in path.parents:
                self._held.setdefault(folder, set()).add(path)
        self._claimed = {_real(path) for entrant in entrants for path in self._claim(entrant)}

    def files_of(self, entrant: Entrant) -> tuple[str, ...]:
        if entrant.problem:
            return ()
        claim, folder = self._claim(entrant), Path(entrant.folder)
        given = {*map(Path, entrant.option_files.values()), *named_by_user(entrant)}
        helpers = _inside(Path(entrant.home or folder), (folder / name for name in entrant.code))
        if entrant.kind == "cmd":
            helpers = _script_helpers(entrant)
        elif not entrant.optional:
            # A bot that is entered by hand may build on another beside it.
            given |= helpers
        foreign = self._claimed - {*map(_real, claim | given)}
        helpers = {path for path in helpers if not _lies_in(_real(path), foreign)}
        # A private folder, such as a league, may hold the bot itself.
        private = self._private - {*_real(entrant.main_file or Path()).parents}
        listings = (_files_in(path, private) for path in claim | given | helpers)
        files = {file for own in listings for file in islice(own, _most_files(entrant) + 1)}
        # Everything in a hand-in's own folder is the student's, so none of it is filtered out.
        at_home = {file for file in files if entrant.home and file.is_relative_to(entrant.home)}
        return tuple(sorted(map(str, at_home | _without_records(files - at_home))))

    def _claim(self, entrant: Entrant) -> set[Path]:
        """Return the files and folders that belong to this bot alone."""
        if entrant.home:
            source = entrant.loose_source
            return {Path(entrant.home), *(self._named_after(source) if source else ())}
        if not (main := entrant.main_file):
            return set()
        is_alone = self._held.get(main.parent, set()) <= {main}
        if main.stem == "bot" and is_alone and not _is_general(main.parent):
            return {main.parent}
        return {main, *self._named_after(main)}

    def _named_after(self, main: Path) -> Iterator[Path]:
        """Yield the files named after a bot: `ann.npy` and `ann_openings.json` for `ann.py`."""
        if (names := self._listings.get(main.parent)) is None:
            names = self._listings[main.parent] = sorted(p.name for p in main.parent.glob("*"))
        near = (names[place] for place in range(bisect_left(names, main.stem), len(names)))
        files = [main.parent / n for n in takewhile(lambda n: n.startswith(main.stem), near)]
        # `ann_lee.json` is named after both `ann.py` and `ann_lee.py`, and belongs to the second.
        bots = {file for file in files if file in self._mains or file in self._hand_ins}
        longer = [bot.stem for bot in bots if bot.stem != main.stem]
        for file in files:
            is_anothers = file in bots or any(is_named_after(file, stem) for stem in longer)
            is_data = file.suffix != ".py" and file.is_file() and not file.is_symlink()
            if is_named_after(file, main.stem) and is_data and not is_anothers:
                yield file


def _is_script(entrant: Entrant) -> bool:
    """Return whether a folder's file was entered only on the chance that it is a bot."""
    source = entrant.code.get(os.path.basename(entrant.target))
    is_beside_bot = os.path.isfile(os.path.join(entrant.folder, "bot.py"))
    return bool(entrant.optional and is_beside_bot and source and not looks_like_bot(source))


def is_named_after(file: Path, stem: str) -> bool:
    return file.name.startswith(tuple(stem + separator for separator in "._-"))


def _real(path: Path) -> Path:
    # `Path.resolve` raises on a link to itself.
    return Path(os.path.realpath(path))


def _lies_in(path: Path, places: Collection[Path]) -> bool:
    return any(place in places for place in (path, *path.parents))


def _is_general(folder: Path) -> bool:
    """Return whether a folder is, or contains, a general one such as home or Downloads."""
    general = (
        os.path.expanduser("~"),
        tempfile.gettempdir(),
        platformdirs.user_desktop_dir(),
        platformdirs.user_documents_dir(),
        platformdirs.user_downloads_dir(),
    )
    return any(_real(Path(path)).is_relative_to(_real(folder)) for path in general)


def named_by_user(entrant: Entrant) -> Iterator[Path]:
    """Yield the files and folders that the user named in a command, except its interpreter."""
    folder = Path(entrant.folder)
    for path in commands.named_paths(entrant.target, folder) if entrant.kind == "cmd" else ():
        is_interpreter = path.parent.name in ("bin", "Scripts") and path == entrant.program
        is_wide = folder.is_relative_to(path) or _is_general(path)
        if path == entrant.main_file or not (is_interpreter or is_wide):
            yield path


def _script_helpers(entrant: Entrant) -> set[Path]:
    """Return the code that a command's scripts load or start, within their own folders."""
    found = set()
    for script in filter(Path.is_file, named_by_user(entrant)):
        helpers = commands.helpers_of(script, Path(entrant.folder))
        if any(file.suffix.endswith(("js", "ts")) for file in (script, *helpers)):
            helpers |= {script.parent / name for name in _FOR_NODE}
        if script.suffix == ".py":
            helpers |= {script.parent / name for name in sources.gather(script, shares_folder=True)}
        found |= _inside(script.parent, helpers)
    return found


def _inside(folder: Path, paths: Iterable[Path]) -> set[Path]:
    """Leave out links that lead out of the folder, and hidden files, which hold settings."""
    folder = _real(folder)
    return {
        path
        for path in paths
        if folder in (real := _real(path)).parents
        if not any(part.startswith(".") for part in real.relative_to(folder).parts)
    }


def _files_in(path: Path, private: Collection[Path]) -> Iterator[Path]:
    """List a file, or the files in a folder, except documents and private paths."""
    real = _real(path)
    if not _lies_in(real, private):
        hidden = {path / other.relative_to(real) for other in private if real in other.parents}
        files = archives.walk(path) if path.is_dir() else filter(Path.is_file, [path])
        kept = (f for f in files if not (hidden and _lies_in(f, hidden)))
        yield from (file for file in kept if not hand_ins.is_document(file.name))


def _without_records(files: set[Path]) -> set[Path]:
    """Leave out results files and leagues, which hold seeds and other people's code."""
    results = {*filter(is_results_file, files)}
    results |= {Path(f"{file}{end}") for file in results for end in _BESIDE_RESULTS}
    leagues = {file.parent for file in files if file.name == origins.LEAGUE_CATALOGUE}
    leagues = {*filter(origins.is_league, leagues)}
    return {file for file in files - results if not (leagues and _lies_in(file, leagues))}
