"""Offers the `cardcore league` commands as the methods of a class."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from cardcore import Game
from cardcore.loading.game import GameSource
from cardcore.loading.plugin_files import GivenPlugins
from cardcore_tournaments.entries.specs import as_spec
from cardcore_tournaments.league.operations import AnyPath, LeagueWriter, create
from cardcore_tournaments.league.records.catalogue_file import read_ledger
from cardcore_tournaments.league.standings.grades import write_grades
from cardcore_tournaments.league.standings.results import LeagueResults
from cardcore_tournaments.league.standings.rows import LeagueStanding
from cardcore_tournaments.running.runner import Listener


class League(LeagueWriter):
    """A league that is stored in a folder, with a method for each `cardcore league` command.

    The methods print nothing. They raise InputError for bad input, and those that change the league
    also raise it if another command is changing the league.
    """

    def __init__(self, folder: AnyPath) -> None:
        """Open an existing league. Raises InputError if the folder does not hold one."""
        quiet = Listener()
        super().__init__(Path(folder).expanduser().absolute(), quiet, quiet.say)
        read_ledger(self.folder)

    @staticmethod
    def new(
        folder: AnyPath,
        *,
        games: GameSource | Sequence[GameSource] = (),
        plugins: GivenPlugins = (),
        players: int | Sequence[int] = (),
        anchors: AnyPath | Sequence[AnyPath] = (),
        seed: int | None = None,
        isolation: str | None = None,
    ) -> League:
        """Create a league in a new or empty folder, and return it.

        The league gets an event for each of `games` (Oh Hell by default) at each table size in
        `players` that the game allows. `plugins` are the plugin files that the games need.

        `anchors` are the bots that define the scale, the weaker first: `random` and `heuristic` by
        default. A `seed` fixes all the cards; without one, each `play` draws a secret seed.
        `isolation` is `sandbox` (the default), `process` or `worker`.
        """
        path, sizes = Path(folder).expanduser(), [players] if isinstance(players, int) else players
        sources = [games] if isinstance(games, str | os.PathLike | Mapping | Game) else games
        bots = [anchors] if isinstance(anchors, str | os.PathLike) else anchors
        create(path, sources, sizes, [*map(as_spec, bots)], seed, isolation, Listener(), plugins)
        return League(folder)

    def standings(self, *, all_versions: bool = False) -> list[LeagueStanding]:
        """Return the rows of the standings, strongest first.

        With `all_versions`, the versions that have been replaced are included.
        """
        return LeagueResults(self.folder).rows(all_versions)

    def grades(
        self,
        out: AnyPath,
        *,
        into: AnyPath | None = None,
        column: str | None = None,
        scale: str | None = None,
    ) -> list[str]:
        """Write the students' grades to the CSV file `out`.

        With `into`, the file is a copy of that gradebook with one column filled in. `column` names
        the column, `Grade` by default. `scale` converts strengths to grades, as in `"0=50,100=90"`.

        Returns the lines that the command prints, which say who has no grade and why.
        """
        book = None if into is None else Path(into).expanduser()
        return write_grades(self.folder, Path(out).expanduser(), book, column, scale)

    def report(self, out: AnyPath) -> None:
        """Write the league's public and private web pages to the folder `out`."""
        # This is imported late because it loads Jinja, which the other methods do not need.
        from cardcore_tournaments.league.site.writing import write_site

        write_site(self.folder, Path(out).expanduser())

    def kit(self, out: AnyPath) -> list[str]:
        """Write or update the students' kit in the folder `out`.

        Returns the kit's files that were left as they are because you created or edited them.
        """
        # This is imported late because it loads Jinja.
        from cardcore_tournaments.league.kit import write_kit

        return write_kit(self.folder, Path(out).expanduser())

    def notes(self) -> list[str]:
        """Return the notes that accompany the standings, such as why an event is left out."""
        return LeagueResults(self.folder).notes()

    def __repr__(self) -> str:
        return f"<League in {self.folder}>"
