"""Records what each bot of a run is made of, and tells whether that has changed since."""

import hashlib
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cardcore.model.wording import listing
from cardcore_tournaments.entries import archives, commands
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.entries.own_files import with_own_files
from cardcore_tournaments.planning.run_spec import Entry

_OPTION = "its file "
"""Begins the name of the digest of a file that an option gives."""
_MOST_LISTED = 5


def _digest_of(file: str | Path) -> str:
    """Give an empty text for a file that cannot be read."""
    with suppress(OSError), open(file, "rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()[:16]
    return ""


def _stamp_of(file: str) -> tuple[int, int]:
    with suppress(OSError):
        return (found := os.stat(file)).st_size, found.st_mtime_ns
    return 0, 0


def _name_of(file: str, entrant: Entrant) -> str:
    """Name a file by its option, or by its path from the bot's folder, since the bot may move."""
    for key, given in entrant.option_files.items():
        if given == file:
            return _OPTION + key
    with suppress(ValueError):
        file = os.path.relpath(file, entrant.folder)
    return Path(file).as_posix()


def with_digests(entrant: Entrant) -> Entrant:
    """Add a digest for each of its own files.

    Past the size of a hand-in, the largest files go by their size and time, which is quicker.
    """
    digests, room = {}, archives.MAX_MEGABYTES * 10**6
    for (size, time), file in sorted((_stamp_of(file), file) for file in entrant.files):
        room -= size
        digests[_name_of(file, entrant)] = _digest_of(file) if room >= 0 else f"{size}@{time}"
    return replace(entrant, digests=digests | entrant.digests)


def with_files_read(entry: Entry, entrant: Entrant, files: Iterable[str]) -> Entry:
    """Add the data that an unconfined bot was seen to load, even if it is not among its files."""
    data = (file for file in files if _is_users_file(Path(file), Path(entrant.folder)))
    names = {_name_of(file, entrant): file for file in data}
    read = {name: entry.digests.get(name) or _digest_of(file) for name, file in names.items()}
    return replace(entry, digests=read | entry.digests, loaded=sorted({*entry.loaded, *read}))


def _is_users_file(file: Path, folder: Path) -> bool:
    """Tell whether it lies in a bot's folder or the working one, and is nothing installed."""
    top = next(filter(file.is_relative_to, (folder, Path.cwd())), None)
    if not (top and file.is_file()) or file.stat().st_dev != top.stat().st_dev:
        return False
    is_installed = any(
        map(file.is_relative_to, (Path(p, "lib") for p in (sys.prefix, sys.base_prefix)))
    )
    return not (is_installed or any(map(archives.is_clutter, file.relative_to(top).parts)))


def changes(old: Entry, new: Entrant) -> Iterator[str]:
    """Say how a bot differs from the one that a results file has recorded."""
    # A file may move, as long as its code is the same.
    moved = old.kind != "file" and old.spec != new.spec
    if moved or old.kind != new.kind or old.settings != new.settings:
        yield f"the bot '{old.name}' was {old.spec}, and is now {new.spec}"
    elif files := sorted(_changed_files(old, new) - {*old.written}):
        more = [f"{len(files) - _MOST_LISTED} more"] * (len(files) > _MOST_LISTED)
        shown = listing([*files[:_MOST_LISTED], *more])
        yield f"the code of the bot '{old.name}' changed ({shown})"


def _changed_files(old: Entry, new: Entrant) -> set[str]:
    added = {name: digest for name, digest in new.digests.items() if name not in old.digests}

    def is_unchanged(name: str, digest: str) -> bool:
        if new.digests.get(name) == digest:
            return True
        if name not in new.digests and digest in added.values():
            del added[next(renamed for renamed, own in added.items() if own == digest)]
            return True
        # Not every recorded file is among the bot's own, and a large one has no digest there.
        file = Path(new.folder, name.removeprefix(_OPTION))
        return bool(new.folder) and _digest_of(file) == digest

    changed = {name for name, digest in old.digests.items() if not is_unchanged(name, digest)}
    # A run with no isolation on record has no complete list of files either. And whatever the user
    # saves lands in the working folder, so a new file there says nothing about a bot.
    if not old.isolation or (new.main_file and new.main_file.with_suffix("") == Path.cwd() / "bot"):
        return changed | (added.keys() & new.code)
    return changed | added.keys()


class WriteWatch:
    """Notices the files that unconfined bots write among their own, such as logs.

    Those are no part of the bot, so they do not keep a run from being resumed.
    """

    def __init__(self, entrants: Sequence[Entrant]) -> None:
        self._entrants = entrants
        self._watched = [e for e in entrants if e.isolation != "sandbox" and e.files]
        self._stamps = {file: _stamp_of(file) for bot in self._watched for file in bot.files}

    def updated(self, entries: Sequence[Entry]) -> tuple[Entry, ...]:
        """Add to the entries the files that have changed since the run was started."""
        now = with_own_files(self._watched, others=self._entrants) if self._watched else ()
        written = {bot.name: self._written(bot) for bot in now}
        return tuple(
            replace(e, written=sorted({*e.written, *written.get(e.name, ())} - {*e.loaded}))
            for e in entries
        )

    def _written(self, entrant: Entrant) -> set[str]:
        files = (file for file in entrant.files if _stamp_of(file) != self._stamps.get(file))
        return {_name_of(file, entrant) for file in files if not commands.is_code(Path(file))}
