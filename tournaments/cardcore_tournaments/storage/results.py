"""Provides the public reader of results files."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from cardcore_tournaments.rating.pairs import PairLead
from cardcore_tournaments.rating.standings import Standing
from cardcore_tournaments.storage.stored_run import StoredGame, StoredRun

if TYPE_CHECKING:
    from cardcore.loading.plugin_files import GivenPlugins
    from cardcore_tournaments.storage.flat_tables import FlatTable


class Results:
    """Reads a results file as it stood when it was opened. No file is kept open between calls.

    It is a sequence of `StoredGame`, which supports `len`, iteration, indexes and slices.
    """

    def __init__(self, path: str | os.PathLike[str], *, plugins: "GivenPlugins" = ()) -> None:
        """Open a results file. Raises `InputError` if it is missing or damaged.

        `plugins` are rule plugin files. Only a file of format 1 needs them, since its games are
        played again to get their events.
        """
        self.path = Path(path)
        """The path of the results file."""
        self._run = StoredRun(self.path, plugins=plugins)
        spec = self._run.spec
        self.game = spec.game
        """The name of the game."""
        self.players = spec.players
        """The number of seats at a table."""
        self.seed = spec.seed
        """The seed of the run."""
        self.config = spec.rules
        """The resolved YAML, which `cardcore.load_game` accepts."""

    def __len__(self) -> int:
        return self._run.game_count

    @property
    def standings(self) -> list[Standing]:
        """A row for each bot, with the best bot first."""
        return self._run.standings

    @property
    def pairs(self) -> list[PairLead]:
        """Each bot's lead over each opponent that it has met, in the order of the standings."""
        return self._run.pairs

    def __iter__(self) -> Iterator[StoredGame]:
        """Yield the games in schedule order, reading each block as it is needed."""
        return self._run.games()

    @overload
    def __getitem__(self, index: int) -> StoredGame: ...
    @overload
    def __getitem__(self, index: slice) -> list[StoredGame]: ...
    def __getitem__(self, index: int | slice) -> StoredGame | list[StoredGame]:
        if isinstance(index, slice):
            wanted = range(len(self))[index]
            blocks = {number // self.players for number in wanted}
            games = {g.index: g for block in blocks for g in self._run.games(block, block + 1)}
            return [games[number] for number in wanted]
        if not -len(self) <= index < len(self):
            raise IndexError(f"{self.path} has {len(self)} games, numbered from 0")
        return self._run.game(index % len(self))

    def faulty(self) -> Iterator[StoredGame]:
        """Yield the games in which a bot had a fault."""
        return self._run.faulty(exact=True)

    def table(self, name: str) -> dict[str, list[Any]]:
        """Return the table `games`, `deals` or `moves` as a list for each column.

        The result can be passed to a pandas or polars `DataFrame`.
        """
        return self._flat(name).lists()

    def rows(self, name: str) -> Iterator[dict[str, Any]]:
        """Yield each row of the table `games`, `deals` or `moves` as a dict."""
        return self._flat(name).rows()

    def _flat(self, name: str) -> "FlatTable":
        # The import is deferred, since it imports numpy, which a run does not otherwise need.
        from cardcore_tournaments.storage.flat_tables import flat_table

        return flat_table(self._run, name)

    def __repr__(self) -> str:
        return f"<Results of {len(self):,} games of {self.game} in {self.path}>"
