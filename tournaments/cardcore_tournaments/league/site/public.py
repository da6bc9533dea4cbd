"""The pages that may be posted. They are given only figures, public names and moves."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from cardcore_tournaments.league.records.settings import slug
from cardcore_tournaments.league.site import tables
from cardcore_tournaments.league.site.events import EventGames
from cardcore_tournaments.league.site.privacy import PublicNames
from cardcore_tournaments.league.standings import display
from cardcore_tournaments.league.standings.results import LeagueResults, LeagueStanding
from cardcore_tournaments.report.replays import rules_in_english

Page = tuple[str, Mapping[str, Any]]
"""A template, and what fills it."""
_REPLAYED_MOVES, _MOST_BLOCKS, _LEAST_BLOCKS = 40_000, 30, 3


class PublicPages:
    """Makes the leaderboard, the progress over the versions, and a page for each event."""

    def __init__(
        self, results: LeagueResults, games: Mapping[str, EventGames], names: PublicNames
    ) -> None:
        self._results, self._games, self._names = results, games, names
        # Who has handed nothing in is known only from the roster.
        self._rows = [row for row in results.rows() if row.version]
        self._files = [f"event-{slug(own.event.name)}.html" for own in results.events]

    def by_file(self) -> dict[str, Callable[[], Page]]:
        events = {file: partial(self._event, place) for place, file in enumerate(self._files)}
        return {"index.html": self._leaderboard, "progress.html": self._progress, **events}

    def _public(self, rows: Sequence[LeagueStanding]) -> list[LeagueStanding]:
        return [replace(row, name=self._names.of(row.name), id=None, reason=None) for row in rows]

    def _page(self, template: str, **values: Any) -> Page:
        results = self._results
        events = [
            {"name": own.event.name, "file": file, "games": own.games, "weight": own.event.weight}
            for own, file in zip(results.events, self._files, strict=True)
        ]
        scale = [display.scale_note(results), *results.notes()]
        return template, {"events": events, "scale": [*map(self._names.within, scale)], **values}

    def _leaderboard(self) -> Page:
        return self._page(
            "index", table=tables.leaderboard(self._results, self._public(self._rows))
        )

    def _progress(self) -> Page:
        versions = (own for row in self._rows for own in tables.history(self._results, row.name))
        rows = [row for row in versions if row.games]
        public = self._public(rows)
        first = {"Entrant": [f"{row.name} v{row.version}" for row in public]}
        first |= tables.history_columns(self._results, rows)
        return self._page("progress", table=tables.figures_table(self._results, public, first))

    def _event(self, place: int) -> Page:
        event = self._results.events[place].event
        rows = [own for row in self._rows if (own := tables.in_event(row, place)).games]
        rows.sort(key=_strongest_first)
        values: dict[str, Any] = {"data": {"events": []}, "rules": []}
        links = [""] * len(rows)
        if games := self._games.get(event.name):
            links, replays = self._replays(games, rows)
            rules = rules_in_english(games.run, games.game)
            values = {"data": {"events": [replays]}, "rules": rules}
        public = self._public(rows)
        usual = display.standings_columns(self._results, public)
        first = {heading: usual[heading] for heading in ("Entrant", "Version")}
        table = tables.figures_table(self._results, public, first, links)
        return self._page("event", number=place, players=event.players, table=table, **values)

    def _replays(
        self, games: EventGames, rows: Sequence[LeagueStanding]
    ) -> tuple[list[str], dict[str, Any]]:
        """The latest block of each entrant that has none yet, from the top, and links."""
        moves = sum(len(deal.moves) for game in games.run.games(0, 1) for deal in game.record.deals)
        fitting = _REPLAYED_MOVES // len(self._games) // (moves or 1)
        most = min(max(fitting, _LEAST_BLOCKS), _MOST_BLOCKS)
        own_blocks = [games.blocks_of[f"{row.name} v{row.version}"] for row in rows]
        chosen: set[int] = set()
        for blocks in own_blocks:
            if len(chosen) < most and chosen.isdisjoint(blocks):
                chosen.add(blocks[-1])
        replays, players = games.replays(self._names.label), games.run.players
        replays.add_blocks(sorted(chosen), force=True)
        shown = (chosen.intersection(blocks) for blocks in own_blocks)
        return [f"#game={max(own) * players}" if own else "" for own in shown], replays.to_json()


def _strongest_first(row: LeagueStanding) -> tuple[object, ...]:
    return row.status == "benched", -(row.strength or 0), -(row.mu or 0)
