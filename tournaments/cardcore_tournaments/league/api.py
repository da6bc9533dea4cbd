"""The `cardcore league` commands, as a class."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from cardcore import Game
from cardcore.loading.game import GameSource
from cardcore_tournaments.entries.specs import as_spec
from cardcore_tournaments.league import operations
from cardcore_tournaments.league.records.catalogue_file import read_ledger
from cardcore_tournaments.league.standings.grades import write_grades
from cardcore_tournaments.league.standings.results import LeagueResults
from cardcore_tournaments.league.standings.rows import LeagueStanding
from cardcore_tournaments.running.runner import Listener

_Path = str | os.PathLike[str]


def _several(given: _Path | Sequence[_Path]) -> list[str]:
    return [as_spec(one) for one in ([given] if isinstance(given, str | os.PathLike) else given)]


class League:
    """Stands for a league's folder. Each method does what the command of its name does."""

    def __init__(self, folder: _Path) -> None:
        self.folder = Path(folder).expanduser().absolute()
        read_ledger(self.folder)

    @staticmethod
    def new(
        folder: _Path,
        *,
        games: GameSource | Sequence[GameSource] = (),
        players: int | Sequence[int] = (),
        anchors: Sequence[_Path] = (),
        seed: int | None = None,
        isolation: str | None = None,
    ) -> League:
        path, sizes = Path(folder).expanduser(), [players] if isinstance(players, int) else players
        sources = [games] if isinstance(games, str | os.PathLike | Mapping | Game) else games
        operations.create(path, sources, sizes, _several(anchors), seed, isolation, Listener())
        return League(folder)

    def add(
        self, *specs: _Path, roster: _Path | None = None, isolation: str | None = None
    ) -> list[str]:
        """Gives the names of the entrants that have a new version."""
        file = None if roster is None else Path(roster)
        return operations.add(self.folder, _several(specs), file, isolation, Listener()).changed

    def assign(self, entrant: str, person: str) -> None:
        operations.assign(self.folder, entrant, person)

    def use(self, name: str, version: int) -> None:
        operations.use(self.folder, name, version)

    def retire(self, *names: str) -> None:
        operations.retire(self.folder, names)

    def play(
        self,
        games: int = 100,
        *,
        workers: int | None = None,
        cluster: str | None = None,
        isolation: str | None = None,
    ) -> int:
        """Gives the number of games that were played."""
        return operations.play(self.folder, games, workers, cluster, isolation, Listener())

    def standings(self, *, all_versions: bool = False) -> list[LeagueStanding]:
        return LeagueResults(self.folder).rows(all_versions)

    def grades(
        self,
        out: _Path,
        *,
        into: _Path | None = None,
        column: str | None = None,
        scale: str | None = None,
    ) -> list[str]:
        """Gives the lines that the command prints, which say who has no grade, and why."""
        book = None if into is None else Path(into).expanduser()
        return write_grades(self.folder, Path(out).expanduser(), book, column, scale)

    def report(self, out: _Path) -> None:
        """Writes the site in the folder `out`."""
        # It imports Jinja, which nothing else here needs.
        from cardcore_tournaments.league.site.writing import write_site

        write_site(self.folder, Path(out).expanduser())

    def kit(self, out: _Path) -> list[str]:
        """Writes the students' kit in the folder `out`. Gives your own files that it has kept."""
        # It imports Jinja too.
        from cardcore_tournaments.league.kit import write_kit

        return write_kit(self.folder, Path(out).expanduser())

    def notes(self) -> list[str]:
        """What a reader of the standings should know, such as an event that is left out."""
        return LeagueResults(self.folder).notes()

    def __repr__(self) -> str:
        return f"<League in {self.folder}>"
