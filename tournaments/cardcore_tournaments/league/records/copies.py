"""Copies a bot into a league, and makes an entrant of that copy again."""

import hashlib
import os
import re
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from cardcore import InputError, Registry
from cardcore.loading.registry import require_offer
from cardcore_tournaments.entries import archives, commands, sources
from cardcore_tournaments.entries.archives import Files
from cardcore_tournaments.entries.entrants import Entrant, command_entrant, file_entrant
from cardcore_tournaments.entries.origins import OPTION_FILES, as_league_copy
from cardcore_tournaments.entries.own_files import named_by_user
from cardcore_tournaments.entries.specs import read_one
from cardcore_tournaments.league.records.catalogue import Version
from cardcore_tournaments.output.text import command


class Copy(NamedTuple):
    """Holds what makes one version of a bot."""

    entrant: Entrant
    target: str
    """As the version will have it."""
    files: Files
    digest: str


def problem_copy(entrant: Entrant) -> Copy:
    return Copy(entrant, "", {}, _digest(entrant.problem, *entrant.digests.values()))


def copy_of(entrant: Entrant, registry: Registry) -> Copy:
    """The entrant's `files` must have been filled in."""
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
    # A Python bot is the same bot whatever its main file is called.
    named = {PurePosixPath() if str(path) == target else path: f for path, f in files.items()}
    line = target if entrant.kind == "cmd" else ""
    return Copy(entrant, target, files, _digest(line, entrant.settings, archives.digest_of(named)))


def installed_digest(name: str, settings: str, registry: Registry) -> str:
    """Of its files, and not of its package's version, which changes with other bots too."""
    found = sources.installed_files(require_offer(registry, "bot", name).value)
    # Git may change line ends on the way to another machine.
    code = {n: file.read_bytes().replace(b"\r\n", b"\n") for n, file in sorted(found.items())}
    return _digest(name, settings, *(hashlib.sha256(data).hexdigest() for data in code.values()))


def _digest(*parts: str) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def _python_files(entrant: Entrant) -> tuple[str, Files]:
    root = Path(entrant.home or entrant.folder)
    own = (path for path in map(Path, entrant.files) if path.is_relative_to(root))
    files = archives.listed(own, root)
    if source := entrant.loose_source:
        named = (path for path in map(Path, entrant.files) if path.parent == source.parent)
        files = archives.listed(named, source.parent) | files
    return Path(entrant.target).relative_to(root).as_posix(), files


def _command_files(entrant: Entrant) -> tuple[str, Files]:
    """Files below the command's folder keep their paths. The line is rewritten for any others."""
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
    """Give the paths of a version's files, from the folder that its spec counts from."""
    home = league / version.copy
    folder = (home / version.target).parent if version.kind == "file" else home
    files = archives.walk(home) if version.copy else ()
    return [Path(os.path.relpath(file, folder)).as_posix() for file in files]


def entrant_of(version: Version, league: Path, registry: Registry) -> Entrant:
    """Make an entrant of the league's copy. Raises InputError if it cannot be."""
    if version.kind == "plugin":
        entrant = replace(read_one(version.spec, registry), name=version.label)
        if not version.copy:
            return entrant
    home = league.absolute() / version.copy
    if not home.is_dir():
        raise InputError(f"The league's copy, {version.copy}, is missing. Add the bot again.")
    if version.kind == "cmd":
        entrant = command_entrant(version.target, home)
    elif version.kind == "file":
        entrant = file_entrant(home / version.target, version.settings, home)
    return replace(as_league_copy(entrant, home), name=version.label, optional=True)
