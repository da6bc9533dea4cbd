"""Reads a results file, while its run goes on or long after."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, overload

from cardcore import GameRecord, InputError
from cardcore_tournaments import codec
from cardcore_tournaments.course import Course
from cardcore_tournaments.hosting.job import seated
from cardcore_tournaments.standings import Standing, standings
from cardcore_tournaments.store import FORMAT, Store

# A file up to this size is checked whole when it is opened. In a larger one, what is read is
# checked.
_CHECKED_BYTES = 50_000_000


@dataclass(frozen=True)
class StoredGame:
    game: str
    index: int
    block: int
    seats: tuple[str, ...]
    record: GameRecord
    seed: int
    """Of its cards, as `record.replay` and `cardcore.State` take it."""

    def to_json(self) -> dict[str, Any]:
        """One line of `cardcore export`."""
        heading = {"format": FORMAT, "game": self.game, "index": self.index, "block": self.block}
        return {**heading, "seats": list(self.seats), **self.record.to_json()}


def catch_up(store: Store) -> Course:
    """The course from its last checkpoint, and through the blocks stored since."""
    course = Course(store.terms, store.summaries)
    if saved := store.get("checkpoint"):
        course.restore(saved)
    if course.blocks > store.count():
        raise InputError(f"{store.path} is damaged (blocks are missing), and was left untouched.")
    for summary in store.summaries(course.blocks):
        course.add_summary(summary)
    return course


class Results:
    """A results file, as it stood when it was opened. No file is kept open between calls."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._path = self.path.absolute()
        with Store(self.path) as store:
            if self.path.stat().st_size < _CHECKED_BYTES:
                store.verify()
            self._terms = store.terms
            self._course = catch_up(store)
            self._run: dict[str, Any] = store.get("run") or {}
        self.game = self._terms.game
        self.players = self._terms.players
        self.seed = self._terms.seed
        self.config = self._terms.rules
        """The resolved YAML, which `cardcore.load_game` accepts."""

    def __len__(self) -> int:
        return self._course.blocks * self.players

    @cached_property
    def standings(self) -> list[Standing]:
        return standings(self._course)

    def __iter__(self) -> Iterator[StoredGame]:
        """The games in schedule order, read as they are needed."""
        return self._read(0, self._course.blocks)

    @overload
    def __getitem__(self, index: int) -> StoredGame: ...
    @overload
    def __getitem__(self, index: slice) -> list[StoredGame]: ...
    def __getitem__(self, index: int | slice) -> StoredGame | list[StoredGame]:
        if isinstance(index, slice):
            wanted = range(len(self))[index]
            blocks = {number // self.players for number in wanted}
            games = {game.index: game for block in blocks for game in self._read(block, block + 1)}
            return [games[number] for number in wanted]
        if not -len(self) <= index < len(self):
            raise IndexError(f"{self.path} has {len(self)} games, numbered from 0")
        block, rotation = divmod(index % len(self), self.players)
        return list(self._read(block, block + 1))[rotation]

    def faulty(self) -> Iterator[StoredGame]:
        """The games in which a bot was at fault."""
        if any(totals.faults for totals in self._course.tally.totals):
            yield from (g for g in self._read(0, self._course.blocks, True) if g.record.faults)

    def _read(self, start: int, stop: int, faulty: bool = False) -> Iterator[StoredGame]:
        with Store(self._path) as store:
            for block, summary, games in store.blocks(start, stop):
                table, _, faults, *_ = json.loads(summary)
                if not faulty or any(map(any, faults)):
                    yield from self._unpack(block, table, games)

    def _unpack(self, block: int, table: list[int], games: bytes) -> Iterator[StoredGame]:
        seed = self._terms.block_seed(block)
        for rotation, record in enumerate(codec.decode(games)):
            seats = tuple(self._terms.bots[bot].name for bot in seated(tuple(table), rotation))
            yield StoredGame(self.game, block * self.players + rotation, block, seats, record, seed)

    def __repr__(self) -> str:
        return f"<Results of {len(self):,} games of {self.game} in {self.path}>"
