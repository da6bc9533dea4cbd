"""Copies a bot into a league, verifies the copy, and loads it as an entrant."""

import hashlib
import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from cardcore import Registry
from cardcore.loading.registry import require_offer
from cardcore_tournaments.entries import commands
from cardcore_tournaments.entries.code import sources
from cardcore_tournaments.entries.entrants import Entrant, command_entrant, file_entrant
from cardcore_tournaments.entries.files import archives
from cardcore_tournaments.entries.files.archives import Files, Unusable
from cardcore_tournaments.entries.origins import OPTION_FILES, as_league_copy
from cardcore_tournaments.entries.own_files import named_by_user
from cardcore_tournaments.entries.specs import read_one
from cardcore_tournaments.league.records.catalogue import Version, id_of
from cardcore_tournaments.output.text import command

SCRATCH = ".scratch"
"""The folder, within the league, for files that last only as long as one command."""
_NOTES = re.compile(r"(?i)readme.*|requirements\.txt|.*\.md")
_DAMAGED = "damaged"
_MOST_STRAY_FILES = 20


class Copy(NamedTuple):
    """Holds the files and the digest of one version of a bot."""

    entrant: Entrant
    target: str
    """The version's `target`: its main file, command line or installed name."""
    files: Files
    digest: str

    @property
    def fingerprint(self) -> str:
        """A digest that two hand-ins share if only their file names, line ends or notes differ."""
        files = (file for path, file in self.files.items() if not _NOTES.fullmatch(path.name))
        texts = (file.read().removeprefix(BOM_UTF8).replace(b"\r\n", b"\n") for file in files)
        digests = sorted(hashlib.sha256(text.rstrip()).hexdigest() for text in texts if text)
        is_python = self.entrant.kind == "file"
        return id_of(self.entrant.settings, *digests) if is_python and digests else ""


def problem_copy(entrant: Entrant) -> Copy:
    return Copy(entrant, "", {}, id_of(entrant.problem, *entrant.digests.values()))


def copy_of(entrant: Entrant, registry: Registry) -> Copy:
    """Collect and hash a bot's files. The entrant's `files` must have been filled in."""
    if entrant.problem:
        return problem_copy(entrant)
    models = {
        PurePosixPath(OPTION_FILES, key + Path(file).suffix): archives.on_disk(Path(file))
        for key, file in entrant.option_files.items()
    }
    if entrant.kind == "plugin":
        archives.check_limits(models)
        digest = installed_digest(entrant.target, entrant.settings, registry)
        return Copy(
            entrant, entrant.target, models, digest + archives.digest_of(models) * bool(models)
        )
    target, files = _command_files(entrant) if entrant.kind == "cmd" else _python_files(entrant)
    files |= models
    archives.check_limits(files)
    return Copy(entrant, target, files, _digest(entrant.kind, target, entrant.settings, files))


def _digest(kind: str, target: str, settings: str, files: Files) -> str:
    # A Python bot is the same bot whatever its main file is called.
    named = {PurePosixPath() if str(path) == target else path: f for path, f in files.items()}
    return id_of(target if kind == "cmd" else "", settings, archives.digest_of(named))


def installed_digest(name: str, settings: str, registry: Registry) -> str:
    """Return a digest of an installed bot's files and settings.

    The package's version is left out, because it also changes when only other bots change.
    """
    found = sources.installed_files(require_offer(registry, "bot", name).value)
    # Git may convert line endings when the files are copied to another machine.
    code = {n: file.read_bytes().replace(b"\r\n", b"\n") for n, file in sorted(found.items())}
    return id_of(name, settings, *(hashlib.sha256(data).hexdigest() for data in code.values()))


def _python_files(entrant: Entrant) -> tuple[str, Files]:
    root = Path(entrant.home or entrant.folder)
    own = (path for path in map(Path, entrant.files) if path.is_relative_to(root))
    files = archives.listed(own, root)
    if source := entrant.loose_source:
        named = (path for path in map(Path, entrant.files) if path.parent == source.parent)
        files = archives.listed(named, source.parent) | files
    return Path(entrant.target).relative_to(root).as_posix(), files


def _command_files(entrant: Entrant) -> tuple[str, Files]:
    """Return a `cmd:` bot's command line and files, as they will be in the league's copy.

    Files inside the command's folder keep their paths. Others move to `files/`, and the command
    line is rewritten to match.
    """
    folder, words = Path(entrant.folder), commands.split(entrant.target)
    own = [Path(path) for path in entrant.files]
    if entrant.program.is_file() and entrant.program not in own:
        # An interpreter needs the rest of its installation, so it stays where it is.
        words[0] = str(entrant.program)
    files = archives.listed((path for path in own if path.is_relative_to(folder)), folder)
    outside = [path for path in own if not path.is_relative_to(folder)]
    named = [*named_by_user(entrant)]
    folders = [path for path in named if path.is_dir() and not path.is_relative_to(folder)]
    root = Path(os.path.commonpath([*folders, *(path.parent for path in outside)] or [folder]))
    files |= {"files" / name: file for name, file in archives.listed(outside, root).items()}

    def moved(found: re.Match[str]) -> str:
        path = Path(os.path.abspath(folder / found[0]))
        is_elsewhere = os.path.isabs(found[0]) or found[0].startswith("..")
        if not (is_elsewhere and any(map(path.is_relative_to, named))):
            return found[0]
        if path.is_relative_to(folder):
            return f"./{path.relative_to(folder).as_posix()}"
        return f"files/{path.relative_to(root).as_posix()}"

    return command(*(re.sub(r"(?:^[A-Za-z]:\\)?[^=:]+", moved, word) for word in words)), files


def files_of(version: Version, league: Path) -> list[str]:
    """Return the paths of a version's files, relative to the folder of its main file or command."""
    home = league / version.copy
    folder = (home / version.target).parent if version.kind == "file" else home
    files = archives.walk(home) if version.copy else ()
    return [Path(os.path.relpath(file, folder)).as_posix() for file in files]


def damage_to(version: Version, league: Path) -> str:
    """Return how the league's copy of a version is damaged, or an empty string if it is intact."""
    if not version.copy:
        return ""
    home = league / version.copy
    if not home.is_dir():
        return f"The league's copy, {version.copy}, is missing."
    try:
        if any(_has_digest(version, files) for files in _possible_originals(home)):
            return ""
    except (Unusable, OSError) as error:
        return f"The league's copy, {version.copy}, cannot be read: {str(error).rstrip('.')}."
    return f"The league's copy, {version.copy}, has been damaged or edited."


def _has_digest(version: Version, files: Files) -> bool:
    if version.kind == "plugin":
        return version.digest.endswith(archives.digest_of(files))
    return version.digest == _digest(version.kind, version.target, version.settings, files)


def _possible_originals(home: Path) -> Iterator[Files]:
    """Yield a copy's files, then subsets without data that an unsandboxed bot may have written."""
    files = archives.listed(archives.walk(home), home)
    yield files
    data = [p for p in files if p.suffix != ".py" and p.name != archives.EMPTY_FOLDER]
    data.sort(key=lambda path: -(home / path).stat().st_mtime)
    for place, path in enumerate(data[:_MOST_STRAY_FILES]):
        for stray in ({path}, {*data[: place + 1]}):
            yield {name: file for name, file in files.items() if name not in stray}


def store(copy: Copy, version: Version, league: Path) -> None:
    """Write a version's files. A damaged copy is moved aside, as somebody may have edited it."""
    if (home := league / version.copy).exists():
        aside = (league / _DAMAGED / f"{home.name}-{number}" for number in count(1))
        (league / _DAMAGED).mkdir(exist_ok=True)
        home.rename(next(path for path in aside if not path.exists()))
    files = dict(copy.files)
    if version.kind == "file":
        files[PurePosixPath(version.target)] = files.pop(PurePosixPath(copy.target))
    archives.write(files, home)


def entrant_of(version: Version, root: Path, registry: Registry) -> Entrant:
    """Return an entrant for a version's copy under `root`. Raises InputError if that fails."""
    if version.kind == "plugin":
        entrant = read_one(version.spec, registry)
        if not version.copy:
            return entrant
    home = root.absolute() / version.copy
    if version.kind == "cmd":
        entrant = command_entrant(version.target, home)
    elif version.kind == "file":
        entrant = file_entrant(home / version.target, version.settings, home)
    return replace(as_league_copy(entrant, home), optional=True)
