"""The results file: one SQLite database, whole after every commit. See docs/results.md."""

from __future__ import annotations

import json
import os
import secrets
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from cardcore.errors import InputError, suggest
from cardcore_tournaments.blocks import Played, Summary
from cardcore_tournaments.terms import Terms

FORMAT = 1
_APPLICATION = int.from_bytes(b"CARD")
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
BEGIN;
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL, crc INTEGER NOT NULL);
CREATE TABLE blocks (
    block INTEGER PRIMARY KEY, crc INTEGER NOT NULL, summary TEXT NOT NULL, games BLOB NOT NULL
);
"""
# Reads are short, so that a reader never keeps a runner from committing.
_CHUNK = 200


def _crc(summary: str, games: bytes = b"") -> int:
    return zlib.crc32(games, zlib.crc32(summary.encode()))


def _meta(key: str, value: Any) -> tuple[str, str, int]:
    text = json.dumps(value, separators=(",", ":"))
    return key, text, _crc(text)


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._check_header()
        self.pending: list[Played] = []
        with self._guard():
            # Writable even for a reader, who may have to roll back what a killed runner left.
            uri = f"{path.resolve().as_uri()}?mode=rw"
            self._db = sqlite3.connect(uri, uri=True, timeout=60, isolation_level=None)
        try:
            with self._guard():
                self.terms = Terms.from_json(self.get("terms"))
                pages = [self._one(f"PRAGMA {name}") for name in ("page_count", "page_size")]
            if path.stat().st_size < pages[0] * pages[1]:
                raise self._damaged("it is cut short")
        except BaseException:
            self.close()
            raise

    @staticmethod
    def create(path: Path, terms: Terms) -> Store:
        """Made under another name first, so that a file at `path` is always whole."""
        draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
        try:
            with closing(sqlite3.connect(draft, isolation_level=None)) as db:
                db.executescript(_SCHEMA)
                db.execute("INSERT INTO meta VALUES (?, ?, ?)", _meta("terms", terms.to_json()))
                db.execute("COMMIT")
            if path.exists():
                raise InputError(f"{path} already exists, and is never overwritten.")
            draft.rename(path)
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"Cannot create {path}: {error}.") from None
        finally:
            draft.unlink(missing_ok=True)
        return Store(path)

    def _check_header(self) -> None:
        """Before SQLite sees the file, so that somebody else's is not touched at all."""
        try:
            with self.path.open("rb") as file:
                header = file.read(100)
        except FileNotFoundError:
            near = [str(other) for other in self.path.parent.glob("*.db")][:20]
            raise InputError(
                f"There is no results file {self.path}. {suggest(str(self.path), near)}"
            ) from None
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror}.") from None
        if (
            not header.startswith(b"SQLite format 3\0")
            or int.from_bytes(header[68:72]) != _APPLICATION
        ):
            raise InputError(f"{self.path} is not a cardcore results file, and was left untouched.")
        if (version := int.from_bytes(header[60:64])) > FORMAT:
            raise InputError(
                f"{self.path} is in format {version}, newer than this cardcore's format {FORMAT}. "
                "Upgrade cardcore. The file was left untouched."
            )

    def _damaged(self, how: object) -> InputError:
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
            if "locked" in str(error) or "unable to open" in str(error):
                raise InputError(f"Cannot read {self.path}: {error}.") from None
            raise self._damaged(error) from None

    def _one(self, query: str) -> Any:
        return self._db.execute(query).fetchall()[0][0]

    def get(self, key: str) -> Any:
        with self._guard():
            for text, crc in self._db.execute(
                "SELECT value, crc FROM meta WHERE key = ?", (key,)
            ).fetchall():
                if _crc(text) != crc:
                    raise self._damaged(f"its '{key}' fails its checksum")
                return json.loads(text)
        return None

    def count(self) -> int:
        with self._guard():
            return int(self._one("SELECT coalesce(max(block) + 1, 0) FROM blocks"))

    def blocks(self, start: int = 0, stop: int | None = None) -> Iterator[tuple[int, str, bytes]]:
        """Each block's number, summary and games, checked and in order."""
        stop = self.count() if stop is None else stop
        query = (
            "SELECT block, crc, summary, games FROM blocks WHERE block >= ? AND block "
            "< ? ORDER BY block"
        )
        for first in range(start, stop, _CHUNK):
            last = min(first + _CHUNK, stop)
            with self._guard():
                rows = self._db.execute(query, (first, last)).fetchall()
                if len(rows) != last - first:
                    raise self._damaged(f"a block between {first} and {last - 1} is missing")
                for number, crc, summary, games in rows:
                    if _crc(summary, games) != crc:
                        raise self._damaged(f"block {number} fails its checksum")
            yield from ((number, summary, games) for number, _, summary, games in rows)

    def summaries(self, start: int = 0) -> Iterator[Summary]:
        for _, text, _ in self.blocks(start):
            yield Summary(*json.loads(text))
        for played in self.pending:
            yield Summary(*json.loads(played.summary))

    def verify(self) -> None:
        with self._guard():
            if (verdict := self._one("PRAGMA quick_check(1)")) != "ok":
                raise self._damaged(" ".join(verdict.split()))
        for _ in self.blocks():
            pass

    def commit(self, **meta: Any) -> None:
        """Write the pending blocks and `meta` together, or nothing."""
        rows = [(p.number, _crc(p.summary, p.games), p.summary, p.games) for p in self.pending]
        try:
            self._db.execute("BEGIN IMMEDIATE")
            # Ctrl-C may come between a commit and the clearing of what it wrote.
            self._db.executemany("INSERT OR IGNORE INTO blocks VALUES (?, ?, ?, ?)", rows)
            self._db.executemany(
                "REPLACE INTO meta VALUES (?, ?, ?)", [_meta(*item) for item in meta.items()]
            )
            self._db.execute("COMMIT")
        except sqlite3.Error as error:
            raise InputError(
                f"Cannot write to {self.path}: {error}. Is the disk full? What it holds is safe, "
                "and the same command goes on from there."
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


@contextmanager
def runner_lock(path: Path) -> Iterator[None]:
    """SQLite's own lock, on a file beside the results: portable, and released on any death."""
    lock = Path(f"{os.path.realpath(path)}.lock")
    try:
        lock.parent.mkdir(parents=True, exist_ok=True)
        if lock.exists() and lock.stat().st_size:
            raise InputError(f"{lock} is in the way of the lock for {path}. Move it.")
        db = sqlite3.connect(lock, timeout=0, isolation_level=None)
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"Cannot write to {path}: {error}. Choose another --out.") from None
    with closing(db):
        try:
            db.execute("PRAGMA journal_mode = OFF")
            db.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if "locked" not in str(error):
                raise InputError(
                    f"Cannot write to {path}: {error}. Choose another --out."
                ) from None
            raise InputError(
                f"{path} is in use by another run. Wait for it, or choose another --out."
            ) from None
        try:
            yield
        finally:
            with suppress(OSError):
                lock.unlink()
