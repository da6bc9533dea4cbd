"""The results file: an SQLite database that is consistent after every commit.

See docs/results.md.
"""

from __future__ import annotations

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple, Self

from cardcore.model.atomic import drafting
from cardcore.model.errors import InputError
from cardcore.model.wording import suggest
from cardcore_tournaments.planning.run_spec import RunSpec
from cardcore_tournaments.rating.outcomes import Summary
from cardcore_tournaments.storage.blocks import PlayedBlock, bids_made
from cardcore_tournaments.storage.codec import outlines

FORMAT = 2
_APPLICATION, _HEADER = int.from_bytes(b"CARD"), 100
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
BEGIN;
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL, crc INTEGER NOT NULL);
CREATE TABLE blocks (
    block INTEGER PRIMARY KEY, crc INTEGER NOT NULL, summary TEXT NOT NULL, games BLOB NOT NULL
);
"""
# Blocks are read in small chunks, so that a reader never keeps a runner from committing.
_CHUNK = 200
# SQLite's errors that come from the machine, and say nothing about the file's contents.
_NOT_DAMAGE = {"BUSY", "CANTOPEN", "FULL", "IOERR", "LOCKED", "NOMEM", "PERM", "READONLY"}


def _crc(summary: str, games: bytes = b"") -> int:
    return zlib.crc32(games, zlib.crc32(summary.encode()))


def _meta(key: str, value: Any) -> tuple[str, str, int]:
    text = json.dumps(value, separators=(",", ":"))
    return key, text, _crc(text)


def _is_ours(header: bytes) -> bool:
    return header[:16] == b"SQLite format 3\0" and int.from_bytes(header[68:72]) == _APPLICATION


def is_results_file(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return _is_ours(file.read(_HEADER))
    return False


class RunTarget(NamedTuple):
    """Records how many games the latest runner set out to play, and under which limits."""

    games: int = 0
    move_time: float = 0
    memory: int = 0
    finished: bool = False


class StoredBlock(NamedTuple):
    """Holds a block as it was read, with its games still encoded."""

    number: int
    summary: Summary
    games: bytes


class Store:
    """Reads and writes the rows of a results file, verifying each checksum as it reads."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._check_header()
        self.pending: list[PlayedBlock] = []
        with self._guard():
            # Even a reader opens it for writing, to roll back a killed runner's transaction.
            self._db = sqlite3.connect(path.absolute(), timeout=60, isolation_level=None)
        try:
            with self._guard():
                self.spec = RunSpec.from_json(self.get("terms"))
                pages = [self._one(f"PRAGMA {name}") for name in ("page_count", "page_size")]
            if path.stat().st_size < pages[0] * pages[1]:
                raise self.damaged("it is truncated")
        except BaseException:
            self.close()
            raise

    @staticmethod
    def create(path: Path, spec: RunSpec) -> Store:
        """Create a results file atomically."""
        try:
            with drafting(path) as draft, closing(sqlite3.connect(draft.absolute())) as db:
                db.executescript(_SCHEMA)
                db.execute("INSERT INTO meta VALUES (?, ?, ?)", _meta("terms", asdict(spec)))
                db.commit()
                if path.exists():
                    raise InputError(f"{path} already exists, and is never overwritten.")
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"Cannot create {path}: {error}.") from None
        return Store(path)

    def _check_header(self) -> None:
        """Check the header before SQLite opens the file, so that a foreign file is untouched."""
        try:
            with self.path.open("rb") as file:
                header = file.read(_HEADER)
        except FileNotFoundError:
            near = [str(other) for other in self.path.parent.glob("*.db")][:20]
            hint = suggest(str(self.path), near)
            raise InputError(f"There is no results file {self.path}. {hint}") from None
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror}.") from None
        if not _is_ours(header):
            raise InputError(f"{self.path} is not a cardcore results file, and was left untouched.")
        if (version := int.from_bytes(header[60:64])) > FORMAT:
            raise InputError(
                f"{self.path} is in format {version}, newer than this cardcore's format {FORMAT}. "
                "Upgrade cardcore. The file was left untouched."
            )

    def damaged(self, how: object) -> InputError:
        return InputError(
            f"{self.path} is damaged ({how}), and was left untouched. Restore a copy."
        )

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (sqlite3.Error, ValueError, TypeError, KeyError, AttributeError) as error:
            cause = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_").split("_")[0]
            if cause not in _NOT_DAMAGE:
                raise self.damaged(error) from None
            journal = Path(f"{self.path}-journal")
            if cause != "BUSY" and journal.exists():
                raise InputError(
                    f"{self.path} is not damaged, but its run was killed while saving, and rolling "
                    "that back needs write access. Open the file once as its owner, or copy it "
                    f"together with {journal.name} to a folder of your own."
                ) from None
            raise InputError(f"Cannot read {self.path}: {error}.") from None

    def _one(self, query: str) -> Any:
        return self._db.execute(query).fetchall()[0][0]

    def get(self, key: str) -> Any:
        with self._guard():
            query = "SELECT value, crc FROM meta WHERE key = ?"
            for text, crc in self._db.execute(query, (key,)).fetchall():
                if _crc(text) != crc:
                    raise self.damaged(f"its '{key}' fails its checksum")
                return json.loads(text)
        return None

    def plan(self) -> RunTarget:
        return RunTarget(**self.get("run") or {})

    def count(self) -> int:
        with self._guard():
            return int(self._one("SELECT coalesce(max(block) + 1, 0) FROM blocks"))

    def _rows(self, start: int, stop: int) -> Iterator[tuple[int, str, bytes]]:
        """Yield each block's number, summary and games in order, verifying their checksums."""
        query = "SELECT * FROM blocks WHERE block >= ? AND block < ? ORDER BY block"
        for first in range(start, stop, _CHUNK):
            last = min(first + _CHUNK, stop)
            with self._guard():
                rows = self._db.execute(query, (first, last)).fetchall()
                if len(rows) != last - first:
                    raise self.damaged(f"a block between {first} and {last - 1} is missing")
                for number, crc, summary, games in rows:
                    if _crc(summary, games) != crc:
                        raise self.damaged(f"block {number} fails its checksum")
            yield from ((number, summary, games) for number, _, summary, games in rows)

    def blocks(self, start: int, stop: int) -> Iterator[StoredBlock]:
        for number, summary, games in self._rows(start, stop):
            yield StoredBlock(number, Summary(*json.loads(summary)), games)

    def summaries(self, start: int = 0) -> Iterator[Summary]:
        """Yield the summaries of the stored blocks from `start` on, then of the pending ones."""
        sides = self.spec.sides
        for _, summary, games in self.blocks(start, self.count()):
            if len(sides) == self.spec.players:
                yield summary
            else:
                # Format 1 may count partners' bids by seat, and a resumed file keeps those blocks,
                # so count them again.
                deals = [[d for d in game if d.exact_bids] for game in outlines(games)]
                yield summary._replace(made=bids_made(sides, deals)) if any(deals) else summary
        for played in self.pending:
            yield Summary(*json.loads(played.summary))

    def verify(self) -> None:
        with self._guard():
            if (finding := self._one("PRAGMA quick_check(1)")) != "ok":
                raise self.damaged(" ".join(finding.split()))
        for _ in self._rows(0, self.count()):
            pass

    def commit(self, **meta: Any) -> None:
        """Write the pending blocks and the `meta` rows in one transaction."""
        rows = [(p.number, _crc(p.summary, p.games), p.summary, p.games) for p in self.pending]
        try:
            self._db.execute("BEGIN IMMEDIATE")
            if rows:
                # New blocks are in the current format, so an older file's version must rise.
                self._db.execute(f"PRAGMA user_version = {FORMAT}")
            # After Ctrl-C, `pending` may still hold blocks that have been committed.
            self._db.executemany("INSERT OR IGNORE INTO blocks VALUES (?, ?, ?, ?)", rows)
            self._db.executemany("REPLACE INTO meta VALUES (?, ?, ?)", starmap(_meta, meta.items()))
            self._db.execute("COMMIT")
        except sqlite3.Error as error:
            raise InputError(
                f"Cannot write to {self.path}: {error}. Is the disk full? The saved games are "
                "safe. Run the same command again to resume."
            ) from None
        finally:
            with suppress(sqlite3.Error):
                self._db.rollback()
        self.pending.clear()

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
