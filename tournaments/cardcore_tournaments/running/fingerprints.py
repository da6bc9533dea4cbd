"""Records digests of each bot's files, and detects whether a bot has changed since."""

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
"""The prefix of the digest's name for a file that one of the bot's options names."""


def digest_of(file: str | Path) -> str:
    """Return a short SHA-256 digest of a file, or an empty string if it cannot be read."""
    with suppress(OSError), open(file, "rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()[:16]
    return ""


def stamp_of(file: str) -> tuple[int, int]:
    with suppress(OSError):
        return (found := os.stat(file)).st_size, found.st_mtime_ns
    return 0, 0


def name_of(file: str, entrant: Entrant) -> str:
    """Return a name for a bot's file that stays the same if the bot is moved.

    The name comes from the option that names the file, or is the path from the bot's folder.
    """
    for key, given in entrant.option_files.items():
        if given == file:
            return _OPTION + key
    with suppress(ValueError):
        file = os.path.relpath(file, entrant.folder)
    return Path(file).as_posix()


def with_digests(entrant: Entrant) -> Entrant:
    """Return the entrant with a digest of each of its own files.

    Beyond the size limit of a hand-in, the largest files are identified by their size and
    modification time, which is quicker than hashing them.
    """
    digests, room = {}, archives.MAX_MEGABYTES * 10**6
    for (size, time), file in sorted((stamp_of(file), file) for file in entrant.files):
        if os.path.basename(file) == archives.EMPTY_FOLDER:
            continue
        room -= size
        digests[name_of(file, entrant)] = digest_of(file) if room >= 0 else f"{size}@{time}"
    return replace(entrant, digests=digests | entrant.digests)


def changes(old: Entry, new: Entrant) -> Iterator[str]:
    """Yield a phrase for each way in which a bot differs from its record in a results file."""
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
        # A recorded file may not be among the bot's own files, and a large file has only its size
        # and time in `new.digests`, so hash these files directly.
        paths = {name: Path(new.folder, name.removeprefix(_OPTION)) for name in changed}
        changed = {name for name, path in paths.items() if digest_of(path) != old.digests[name]}
    if not counts_new_files(old, new):
        return changed | (added & new.code.keys())
    # A bot may give each of its logs a new name.
    logs = {*map(_kind_of, old.written)}
    return changed | {name for name in added if _kind_of(name) not in logs}


def counts_new_files(old: Entry, new: Entrant) -> bool:
    """Return whether a new file among a bot's own files counts as a change to the bot."""
    # The user's own output lands in the working folder, so a new file there proves nothing.
    is_here = new.main_file is not None and new.main_file.with_suffix("") == Path.cwd() / "bot"
    # A run that recorded no isolation did not record a complete list of files either.
    is_complete = bool(old.isolation) and len(old.digests) < archives.MAX_FILES
    return is_complete and (new.isolation == "sandbox" or not is_here)


def _kind_of(name: str) -> str:
    return re.sub(r"\d+", "0", name)
