"""Recognises the hand-ins that a league recorded in format 1, which stored no receipts."""

import ast
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath

from cardcore_tournaments.entries.code import cells
from cardcore_tournaments.entries.code.outlines import parse
from cardcore_tournaments.entries.files import archives
from cardcore_tournaments.league.records.catalogue import Submission, Version
from cardcore_tournaments.league.records.copies import Copy
from cardcore_tournaments.league.records.ledger import Ledger


class MigratedHandIns:
    """Compares new hand-ins with those that were migrated, whose digests may be of another kind."""

    def __init__(self, ledger: Ledger, folder: Path) -> None:
        self._ledger, self._folder = ledger, folder

    def is_same(self, old: Submission, new: Submission, copy: Copy) -> bool:
        version = self._ledger.versions[old.version]
        if old.is_migrated and version.problem:
            is_known = new.receipt.platform_id in self._ledger.catalogue.migrated_ids
            return (is_known or not new.platform) and version.problem == copy.entrant.problem
        kept, whole = self._statements(old, copy)
        return bool(kept) and kept == whole and self._has_same_data(version, copy)

    def is_outdated(self, sent: Sequence[Submission], new: Submission, copy: Copy) -> bool:
        """Return whether a later hand-in had already replaced this one before the migration."""
        if not (migrated := [submission for submission in sent if submission.is_migrated]):
            return False
        last, platform_id = migrated[-1], new.receipt.platform_id
        is_known = platform_id in self._ledger.catalogue.migrated_ids
        if is_known and new.platform == "moodle" and platform_id != last.receipt.platform_id:
            return True
        statements = (self._statements(old, copy) for old in migrated)
        fits = [bool(kept) and {*kept} <= {*whole} for kept, whole in statements]
        return any(fits) and not fits[-1] and new.receipt.date[:10] <= last.added

    def _statements(self, old: Submission, copy: Copy) -> tuple[list[str], list[str]]:
        """List the statements that format 1 kept of a notebook, and those of a new notebook."""
        version = self._ledger.versions[old.version]
        main = self._folder / version.copy / version.target
        if not (old.is_migrated and copy.files and copy.entrant.is_notebook and main.is_file()):
            return [], []
        notebook = cells.loads(copy.files[PurePosixPath(copy.target)].read())
        return _dumped([main.read_bytes()]), _dumped(cell.code for cell in notebook.cells)

    def _has_same_data(self, version: Version, copy: Copy) -> bool:
        home = self._folder / version.copy
        both = (
            (archives.listed(archives.walk(home), home), version.target),
            (copy.files, copy.target),
        )
        rests = ({p: f for p, f in files.items() if str(p) != main} for files, main in both)
        return len({*map(archives.digest_of, rests)}) == 1


def _dumped(sources: Iterable[str | bytes]) -> list[str]:
    try:
        return [ast.dump(s) for module in filter(None, map(parse, sources)) for s in module.body]
    except RecursionError:
        return []
