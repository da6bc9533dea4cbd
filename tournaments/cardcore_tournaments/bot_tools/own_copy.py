"""Finds the bot of an excerpt among its author's files, and copies it as the league did.

A league unpacks, renames and converts a hand-in, so the file that played need not exist on the
author's machine. The author may also have edited the bot since, to fix it.
"""

import os
import posixpath
import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from cardcore import InputError
from cardcore.model.wording import first_few
from cardcore_tournaments.entries import commands
from cardcore_tournaments.entries.code import cells, notebooks, sources
from cardcore_tournaments.entries.entrants import Entrant, command_entrant, file_entrant
from cardcore_tournaments.entries.files import archives
from cardcore_tournaments.entries.files.archives import File, Files, Unusable
from cardcore_tournaments.entries.finding import hand_ins
from cardcore_tournaments.entries.origins import OPTION_FILES, as_league_copy, with_origin
from cardcore_tournaments.entries.specs import read_one
from cardcore_tournaments.hosting.runtime.loader import registry
from cardcore_tournaments.planning.run_spec import Entry
from cardcore_tournaments.storage.excerpt import likeness

# The working folder may be somebody's whole home folder.
_MOST_FILES, _MOST_ZIPS, _LONGEST_SOURCE = 20_000, 100, 20_000_000
_ALIKE = 0.5
"""The likeness above which a file is taken for an edited copy of the one that played."""
_PYTHON = re.compile(r"(?i)\.(py(\.txt|\.py)?|ipynb)$")
# What Moodle, Canvas, a browser or the conversion of a notebook adds to a file's name.
_PREFIX = re.compile(r".*(_assignsubmission_file_?|_\d+_\d+_)(?=.)")
_SUFFIX = re.compile(rf"(-\d\d?|-[0-9a-f]{{8}}-[0-9a-f-]{{27}}| ?\(\d+\)|{cells.SUFFIX})+$")


class _Found(NamedTuple):
    """Holds one of the author's files, which lies on the disk or in a zip."""

    path: PurePosixPath
    """Its path from the working folder. A zip counts as a folder without the suffix."""
    file: File
    source: Path
    """The file itself, or the zip on the disk that holds it."""
    is_zipped: bool = False

    def __str__(self) -> str:
        return f"{self.path.name} from {self.source}" if self.is_zipped else str(self.source)


def own_copy(entry: Entry, home: Path, say: Callable[[str], None]) -> Entrant:
    """Copy the bot of an excerpt's entry from the working folder to the new folder `home`.

    The copy has the files that the league had, in their present state, and any modules that the
    main file imports. Raises InputError if the bot cannot be found.
    """
    target = entry.spec.removeprefix("cmd:").removesuffix(f":{entry.settings}")
    base = posixpath.dirname(target) if entry.kind == "file" else ""
    paths = {PurePosixPath(posixpath.normpath(posixpath.join(base, n))): n for n in entry.digests}
    # The excerpt comes from another machine, and must not write outside the copy.
    names = [path for path in paths if not (path.is_absolute() or ".." in path.parts)]
    found = {own.path: own for own in _files_here()}
    played = Entrant(entry.name, entry.kind, target, entry.settings)
    files = _option_files(played, names, found)
    names = [name for name in names if name.parts[:1] != (OPTION_FILES,)]
    is_hand_in = False
    if name := _main_name(played, names):
        main = _best_match(name, entry.digests[paths[name]], found, say)
        files |= _files_around(main, name, names, found, say)
        is_hand_in = main.is_zipped or with_origin(_lying_at(main.source)).is_hand_in
        if entry.kind == "file" and any(map(_is_notebook, files)):
            files, name = hand_ins.prepare(files)
    elif entry.kind == "file":
        raise InputError("This file does not say which bot played. Name yours with --bot FILE.")
    archives.check_limits(files)
    archives.write(files, home)
    if entry.kind == "file":
        entrant = file_entrant(home / str(name), entry.settings, home)
    elif entry.kind == "cmd":
        entrant = command_entrant(target, home)
    else:
        entrant = read_one(entry.spec, registry())
    return replace(as_league_copy(entrant, home), name=entry.name, is_hand_in=is_hand_in)


def _lying_at(file: Path) -> Entrant:
    return Entrant("", "file", os.path.abspath(file))


def _is_notebook(path: PurePosixPath) -> bool:
    return path.suffix.lower() == ".ipynb"


def _main_name(played: Entrant, names: list[PurePosixPath]) -> PurePosixPath | None:
    """Return the file by which the bot is recognised. An installed bot has none."""
    words = commands.split(played.target) if played.kind == "cmd" else [played.target]
    named = (path for word in words if (path := PurePosixPath(word)) in names)
    return next(named, names[0] if names and played.kind == "cmd" else None)


def _files_here() -> Iterator[_Found]:
    """List the working folder breadth first. A file comes after a zipped one of the same path."""
    folders, loose = deque([Path()]), list[_Found]()
    while folders and len(folders) + len(loose) < _MOST_FILES:
        with suppress(OSError):
            folder = folders.popleft()
            names = sorted(os.listdir(folder))
            if folder.parts and archives.is_environment(names):
                continue
            for path in (folder / name for name in names if not archives.is_clutter(name)):
                if os.path.isfile(path):
                    loose.append(_Found(PurePosixPath(*path.parts), archives.on_disk(path), path))
                elif os.path.isdir(path) and not path.is_symlink():
                    folders.append(path)
    for own in [own for own in loose if archives.is_zip(own.path)][:_MOST_ZIPS]:
        yield from _members(own, archives.MAX_NESTING)
    yield from loose


def _members(packed: _Found, depth: int) -> Iterator[_Found]:
    """List the files of a zip, unless it is damaged or too large to have been handed in."""
    try:
        files = archives.in_zip(packed.file if packed.is_zipped else packed.source, "The zip")
        archives.check_size(files.values())
    except Unusable:
        return
    for path, file in files.items():
        yield (member := _Found(packed.path.with_suffix("") / path, file, packed.source, True))
        if depth and archives.is_zip(path):
            yield from _members(member, depth - 1)


def _plain(name: str) -> tuple[str, str]:
    """Return a file's stem and suffix, in a form that survives being handed in and downloaded."""
    stem, suffix = (
        (_PYTHON.sub("", name), ".py") if _PYTHON.search(name) else os.path.splitext(name)
    )
    return re.sub(r"[\W_]", "", _SUFFIX.sub("", _PREFIX.sub("", stem))).casefold(), suffix.lower()


def _source_of(own: _Found) -> bytes:
    """Return a file's code as a league stores it, or nothing if it cannot be read."""
    with suppress(Unusable):
        if own.file.size < _LONGEST_SOURCE:
            data = own.file.read()
            is_notebook = _is_notebook(own.path)
            return cells.dumps(notebooks.translate(data, own.path.name)) if is_notebook else data
    return b""


def _best_match(
    name: PurePosixPath, digest: str, found: dict[PurePosixPath, _Found], say: Callable[[str], None]
) -> _Found:
    """Choose the author's main file by name, and then by likeness to the one that played."""
    plain = _plain(name.name)
    same_kind = [own for own in found.values() if _plain(own.path.name)[1] == plain[1]]
    namesakes = [own for own in same_kind if _plain(own.path.name) == plain]
    alike = {own.path: likeness(digest, _source_of(own)) for own in namesakes or same_kind}
    ranked = sorted(
        namesakes or [own for own in same_kind if alike[own.path] > _ALIKE],
        key=lambda own: (-alike[own.path], own.is_zipped, len(own.path.parts), len(own.path.name)),
    )
    if not ranked:
        raise InputError(
            f"Your bot is not in this folder: no file, notebook or zip here holds {name.name}, or "
            "code like it. Run the command in the folder of your hand-in, or add --bot FILE."
        )
    best = ranked[0]
    if best.is_zipped:
        # The author fixes the original of a zipped file, and expects the fix to be tried.
        zipped_at = best.source.stat().st_mtime
        newer = (own for own in ranked if not own.is_zipped and own.file.modified > zipped_at)
        best = next((own for own in newer if alike[own.path] > _ALIKE), best)
    others = first_few([own for own in ranked if own is not best])
    say(f"Your bot is {best}." + f" To run {others} instead, add --bot FILE." * bool(others))
    return best


def _files_around(
    main: _Found,
    main_name: PurePosixPath,
    names: list[PurePosixPath],
    found: dict[PurePosixPath, _Found],
    say: Callable[[str], None],
) -> Files:
    """Collect the bot's files, under the names that they had in the league."""
    similar = {(path.parent, _plain(path.name)): own for path, own in found.items()}
    chosen, files, missing = {main_name: main}, Files(), []
    for name in (name for name in names if name != main_name):
        step = posixpath.relpath(f"/{name}", f"/{main_name.parent}")
        path = PurePosixPath(posixpath.normpath(main.path.parent / step))
        if own := found.get(path) or similar.get((path.parent, _plain(path.name))):
            chosen[name] = own
        elif name.name == archives.EMPTY_FOLDER or os.path.isfile(path):
            # The path leads out of the working folder if that is, say, the hand-in's `src`.
            files[name] = archives.on_disk(Path(path))
        elif name.suffix != ".py":
            # A notebook may write the missing module. If not, the import error will name it.
            missing.append(name)
    for name, own in chosen.items():
        files[name.with_name(own.path.name) if _is_notebook(own.path) else name] = own.file
    if missing:
        say(f"The league also had {first_few(missing)}, which cannot be found beside it.")
    if main.is_zipped:
        packed = {path: own.file for path, own in found.items() if own.source == main.source}
        added = archives.inside(packed, main.path.parent)
    else:
        code = sources.with_helpers({"": _source_of(main)}, main.source.parent, True, ())
        added = {PurePosixPath(name): archives.holding(code[name]) for name in code if name}
    taken = {own.path for own in chosen.values()}
    new = (path for path in added if path.suffix == ".py" and main.path.parent / path not in taken)
    return {main_name.parent / path: added[path] for path in new} | files


def _option_files(
    played: Entrant, names: list[PurePosixPath], found: dict[PurePosixPath, _Found]
) -> Files:
    """Find the files that the bot's options name, as in `policy:weights=mine.npz`."""
    files = Files()
    for name in (name for name in names if name.parts[:1] == (OPTION_FILES,)):
        wanted = posixpath.basename(str(played.options.get(name.stem)))
        if matches := [path for path in found if path.name == wanted]:
            files[name] = found[min(matches, key=lambda path: len(path.parts))].file
    return files
