"""Tracks which files the bots outside the sandbox read and write as they play.

A file that a bot reads is part of the bot, so the run cannot be resumed once that file has changed.
A file that a bot writes, such as a log, may change freely.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from cardcore_tournaments.entries import commands
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.entries.files import archives
from cardcore_tournaments.entries.own_files import with_own_files
from cardcore_tournaments.planning.run_spec import Entry
from cardcore_tournaments.running.fingerprints import digest_of, name_of, stamp_of
from cardcore_tournaments.storage.blocks import FileUse


class FileWatch:
    """Collects the files that workers have seen bots open, and detects changes to bots' files."""

    def __init__(self, entrants: Sequence[Entrant]) -> None:
        self._entrants = {entrant.name: entrant for entrant in entrants}
        self._unconfined = [e for e in entrants if e.isolation != "sandbox" and e.files]
        self._stamps = {file: stamp_of(file) for bot in self._unconfined for file in bot.files}
        self._read: dict[str, dict[str, str]] = defaultdict(dict)
        self._written: dict[str, set[str]] = defaultdict(set)

    def note(self, uses: Iterable[FileUse]) -> None:
        for bot, file, is_write in uses:
            entrant = self._entrants.get(bot)
            if entrant and _is_users_file(Path(file), Path(entrant.folder)):
                name = name_of(file, entrant)
                if is_write:
                    self._written[bot].add(name)
                elif name not in self._read[bot]:
                    self._read[bot][name] = entrant.digests.get(name) or digest_of(file)

    def with_uses(self, entry: Entry) -> Entry:
        """Return the entry with the files that its bot has been seen to open."""
        if entry.name not in self._entrants:
            return entry
        read, written = self._read[entry.name], {*entry.written, *self._written[entry.name]}
        return replace(
            entry,
            digests=read | entry.digests,
            loaded=sorted({*entry.loaded, *read}),
            written=sorted(written - self._entrants[entry.name].code.keys()),
        )

    def updated(self, entries: Sequence[Entry]) -> tuple[Entry, ...]:
        """Return the entries with the files that their bots have opened.

        A data file that has changed since the start, and that no bot was seen to read, is recorded
        as written by its bot.
        """
        if not self._unconfined:
            return tuple(entries)
        now = with_own_files(self._unconfined, others=[*self._entrants.values()])
        changed = {bot.name: self._changed(bot) for bot in now}

        def update(entry: Entry) -> Entry:
            entry = self.with_uses(entry)
            written = {*entry.written} | (changed[entry.name] - {*entry.loaded})
            return replace(entry, written=sorted(written))

        return tuple(update(entry) if entry.name in changed else entry for entry in entries)

    def _changed(self, entrant: Entrant) -> set[str]:
        files = (file for file in entrant.files if stamp_of(file) != self._stamps.get(file))
        return {name_of(file, entrant) for file in files if not commands.is_code(Path(file))}


def _is_users_file(file: Path, folder: Path) -> bool:
    """Return whether a file is in `folder` or the working folder, and is not an installed one."""
    top = next(filter(file.is_relative_to, (folder, Path.cwd())), None)
    if not (top and file.is_file()) or file.stat().st_dev != top.stat().st_dev:
        return False
    libraries = (Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix))
    is_clutter = any(map(archives.is_clutter, file.relative_to(top).parts))
    return not (is_clutter or any(map(file.is_relative_to, libraries)))
