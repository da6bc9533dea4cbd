"""Reads a results file, during its run or afterwards."""

from __future__ import annotations

import os
import shlex
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import cardcore
from cardcore import GameRecord, InputError, Rules
from cardcore_tournaments.planning.run_spec import SINGLE_GAME, PluginRecord, plugin_changes
from cardcore_tournaments.planning.schedule import seated
from cardcore_tournaments.rating.pairs import PairLead, pair_leads
from cardcore_tournaments.rating.run_state import RunState
from cardcore_tournaments.rating.standings import Standing, standings
from cardcore_tournaments.storage import codec, format1
from cardcore_tournaments.storage.checkpoint import load_state, read_checkpoint
from cardcore_tournaments.storage.store import Store, StoredBlock

if TYPE_CHECKING:
    from cardcore import Game
    from cardcore.loading.plugin_files import GivenPlugins

# A file up to this size is verified in full when it is opened. In a larger file, only the rows that
# are read are verified.
_CHECKED_BYTES = 50_000_000
# The version of the export's keys, which is independent of the file's format.
_EXPORT = 1


@dataclass(frozen=True)
class StoredGame:
    """One game of a results file.

    `game` is the name of the rules, `index` is the game's number in the file, and `block` is the
    number of its block; both count from 0. `seats` has the name of the bot in each seat, and
    `record` has the deals, totals and faults.
    """

    game: str
    index: int
    block: int
    seats: tuple[str, ...]
    record: GameRecord
    seed: int
    """The seed of the game's cards, as `record.replay` and `cardcore.State` take it."""
    config: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)
    """The resolved YAML of the game's rules, which `cardcore.load_game` accepts."""

    def to_json(self, events: bool = False) -> dict[str, Any]:
        """Return the game as `cardcore export` writes it. With `events`, include its events."""
        heading = {
            "format": _EXPORT,
            "game": self.game,
            "index": self.index,
            "block": self.block,
        }
        return {**heading, "seats": list(self.seats), **self.record.to_json(events)}


class StoredRun:
    """Reads a results file for cardcore's own commands. `Results` is the public interface."""

    def __init__(self, path: Path, rated: bool = True, plugins: GivenPlugins = ()) -> None:
        """Open a results file. `rated=False` postpones computing the ratings, which can be slow.

        `plugins` are the plugin files that the user has given. No others are ever loaded.
        """
        self.path, self._absolute = path, path.absolute()
        with Store(path) as store:
            if path.stat().st_size < _CHECKED_BYTES:
                store.verify()
            self.spec, self.plan = store.spec, store.plan()
            is_run = self.spec.schedule != SINGLE_GAME
            self._state = load_state(store) if rated and is_run else None
            if not rated:
                read_checkpoint(store)
            self.block_count = self._state.blocks if self._state else store.count()
        self.players = self.spec.players
        self.game_count = self.block_count * self.spec.games_per_block
        self._registry = _registry_with(plugins) if plugins else None

    @cached_property
    def loaded_game(self) -> Game:
        """The game that the file's rules describe.

        Raises InputError if the rules do not load, and warns if a plugin file has changed.
        """
        try:
            # This imports the loader lazily, since that takes longer than most exports.
            game = cardcore.load_game(self.spec.rules, self._registry)
        except InputError as error:
            if not (flags := self.plugin_flags()):
                raise
            raise InputError(
                f"The rules in {self.path} need a plugin file, which cardcore loads only if you "
                f"name it. Pass {shlex.join(flags)}." + f"\n{error}" * bool(self._registry)
            ) from None
        given = [PluginRecord(file.path, file.digest) for file in game.plugins]
        for change in plugin_changes(self.spec.plugins, given) if self.spec.plugins else ():
            message = f"The rules may differ from those that {self.path} was played by: {change}."
            warnings.warn(message, RuntimeWarning, stacklevel=1)
        return game

    def plugin_flags(self) -> list[str]:
        """Return the `--plugin` options for the run. A file that has moved gets only its name."""
        flags = []
        for plugin in self.spec.plugins:
            path = os.path.normpath(self.path.parent / plugin.path)
            flags += ["--plugin", path if os.path.isfile(path) else plugin.name]
        return flags

    @property
    def state(self) -> RunState:
        if self.spec.schedule == SINGLE_GAME:
            raise InputError(
                f"{self.path} holds one game from `cardcore play`, so it has no standings. To see "
                f"the game, run: cardcore replay {self.path} 0"
            )
        if not self._state:
            with Store(self._absolute) as store:
                self._state = load_state(store)
        return self._state

    @cached_property
    def standings(self) -> list[Standing]:
        return standings(self.state)

    @cached_property
    def pairs(self) -> list[PairLead]:
        return pair_leads(self.state, self.standings, (block.summary for block in self.blocks()))

    def blocks(self, start: int = 0, stop: int | None = None) -> Iterator[StoredBlock]:
        with Store(self._absolute) as store:
            yield from store.blocks(start, self.block_count if stop is None else stop)

    def games(
        self, start: int = 0, stop: int | None = None, exact: bool = True
    ) -> Iterator[StoredGame]:
        """Return the games of the blocks from `start` up to `stop`.

        A game of format 1 is replayed to recover its events. If the events do not matter,
        `exact=False` saves that time.
        """
        games = (game for block in self.blocks(start, stop) for game in self._unpack(block))
        return map(self._exact, games) if exact else games

    def game(self, index: int) -> StoredGame:
        if not 0 <= index < (count := self.game_count):
            numbers = f"Its games are 0 to {count - 1}." if count else "It has none yet."
            raise InputError(f"{self.path} has no game {index}. {numbers}")
        block, rotation = divmod(index, self.players)
        return self._exact([*self.games(block, block + 1, exact=False)][rotation])

    def faulty(self, exact: bool = False) -> Iterator[StoredGame]:
        if not self._state or any(totals.faults for totals in self._state.tally.totals):
            blocks = (block for block in self.blocks() if any(map(any, block.summary.faults)))
            games = (g for block in blocks for g in self._unpack(block) if g.record.faults)
            yield from map(self._exact, games) if exact else games

    @cached_property
    def _rules(self) -> Rules | None:
        with suppress(InputError):
            return self.loaded_game.rules(self.players)
        return None

    def _exact(self, game: StoredGame) -> StoredGame:
        """Return a format 1 game with its true events, if a replay gives the stored result."""
        if game.record.deck_size or not self._rules:
            return game
        if again := format1.replayed(game.record, self._rules, game.seed):
            (record,) = codec.decode(codec.encode([again]))
            if record.to_json() == game.record.to_json():
                return replace(game, record=record)
        return game

    def _unpack(self, block: StoredBlock) -> Iterator[StoredGame]:
        spec, number, table = self.spec, block.number, tuple(block.summary.table)
        seed, first = spec.block_seed(number), number * self.players
        for rotation, record in enumerate(codec.decode(block.games)):
            seats = tuple(spec.bots[bot].name for bot in seated(table, rotation))
            yield StoredGame(spec.game, first + rotation, number, seats, record, seed, spec.rules)


def _registry_with(plugins: GivenPlugins) -> cardcore.Registry:
    from cardcore.loading.registry import with_plugins

    return with_plugins(cardcore.Registry(), plugins)
