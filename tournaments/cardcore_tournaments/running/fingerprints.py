"""Records what each bot of a run is made of, and tells whether that has changed since."""

import hashlib
import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cardcore.model.wording import first_few
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.entries.files import archives
from cardcore_tournaments.planning.run_spec import Entry

_OPTION = "its file "
"""Begins the name of the digest of a file that an option gives."""


def digest_of(file: str | Path) -> str:
    """Give an empty text for a file that cannot be read."""
    with suppress(OSError), open(file, "rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()[:16]
    return ""


def stamp_of(file: str) -> tuple[int, int]:
    with suppress(OSError):
        return (found := os.stat(file)).st_size, found.st_mtime_ns
    return 0, 0


def name_of(file: str, entrant: Entrant) -> str:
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
    for (size, time), file in sorted((stamp_of(file), file) for file in entrant.files):
        if os.path.basename(file) == archives.EMPTY_FOLDER:
            continue
        room -= size
        digests[name_of(file, entrant)] = digest_of(file) if room >= 0 else f"{size}@{time}"
    return replace(entrant, digests=digests | entrant.digests)


def changes(old: Entry, new: Entrant) -> Iterator[str]:
    """Say how a bot differs from the one that a results file has recorded."""
    # A file may move, as long as its code is the same.
    moved = old.kind != "file" and old.spec != new.spec
    if moved or old.kind != new.kind or old.settings != new.settings:
        yield f"the bot '{old.name}' was {old.spec}, and is now {new.spec}"
    elif files := _changed_files(old, new) - {*old.written}:
        yield change_of_files(old.name, files)


def change_of_files(bot: str, files: Collection[str]) -> str:
    return f"the code of the bot '{bot}' changed ({first_few(sorted(files))})"


def _changed_files(old: Entry, new: Entrant) -> set[str]:
    added = new.digests.keys() - old.digests.keys()
    changed = {name for name, digest in old.digests.items() if new.digests.get(name) != digest}
    main = os.path.basename(new.target)
    # The main file may have been renamed.
    if main in added and (former := [n for n in changed if old.digests[n] == new.digests[main]]):
        added.remove(main)
        changed.remove(former[0])
    if new.folder:
        # Not every recorded file is among the bot's own, and a large one has no digest there.
        paths = {name: Path(new.folder, name.removeprefix(_OPTION)) for name in changed}
        changed = {name for name, path in paths.items() if digest_of(path) != old.digests[name]}
    if not counts_new_files(old, new):
        return changed | (added & new.code.keys())
    # A bot may give each of its logs a new name.
    logs = {*map(_kind_of, old.written)}
    return changed | {name for name in added if _kind_of(name) not in logs}


def counts_new_files(old: Entry, new: Entrant) -> bool:
    """Tell whether a file that is new among a bot's own is a change of that bot."""
    # Whatever the user saves lands in the working folder.
    is_here = new.main_file is not None and new.main_file.with_suffix("") == Path.cwd() / "bot"
    # A run with no isolation on record has no complete list of files either.
    is_complete = bool(old.isolation) and len(old.digests) < archives.MAX_FILES
    return is_complete and (new.isolation == "sandbox" or not is_here)


def _kind_of(name: str) -> str:
    return re.sub(r"\d+", "0", name)
