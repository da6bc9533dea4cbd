"""The pages that may be posted. They are given only figures, public names and moves."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from cardcore_tournaments.league.records.catalogue import Version
from cardcore_tournaments.league.records.settings import slug
from cardcore_tournaments.league.site import tables
from cardcore_tournaments.league.site.events import EventGames
from cardcore_tournaments.league.site.privacy import PublicNames
from cardcore_tournaments.league.standings import display
from cardcore_tournaments.league.standings.results import LeagueResults
from cardcore_tournaments.league.standings.rows import LeagueStanding
from cardcore_tournaments.report.replays import rules_in_english

Page = tuple[str, Mapping[str, Any]]
"""A template, and what fills it."""
_REPLAYED_MOVES, _MOST_BLOCKS, _LEAST_BLOCKS = 40_000, 30, 3
_PUBLIC_KEYS = (
    *("version", "status", "anchor", "rank", "rank_best", "rank_worst", "games", "faults"),
    *("mu", "sigma", "strength", "strength_low", "strength_high", "events"),
)


class PublicPages:
    """Makes the leaderboard, the progress over the versions, and a page for each event."""

    def __init__(
        self, results: LeagueResults, games: Mapping[str, EventGames], names: PublicNames
    ) -> None:
        self._results, self._games, self._names = results, games, names
        ledger = results.ledger
        shown = (key for key in results.ranked if not ledger.is_superseded(ledger.entrants[key]))
        rows = [(results.current[key], self._public(key, results.ranked[key])) for key in shown]
        # Rows without figures are otherwise in the order of their real names.
        self._rows = [own for own in rows if own[1].rank] + sorted(
            (own for own in rows if not own[1].rank), key=lambda own: (own[1].status, own[1].name)
        )
        self._files = [f"event-{slug(own.event.name)}.html" for own in results.events]

    def by_file(self) -> dict[str, Callable[[], Page]]:
        events = {file: partial(self._event, place) for place, file in enumerate(self._files)}
        return {"index.html": self._leaderboard, "progress.html": self._progress, **events}

    def _public(self, entrant_id: str, row: LeagueStanding) -> LeagueStanding:
        """Give a row with its figures and its public name, and with nothing else."""
        name = self._names.of(self._results.ledger.entrants[entrant_id])
        return LeagueStanding(name=name, **{key: getattr(row, key) for key in _PUBLIC_KEYS})

    def _page(self, template: str, **values: Any) -> Page:
        results = self._results
        events = [
            {"name": own.event.name, "file": file, "games": own.games, "weight": own.event.weight}
            for own, file in zip(results.events, self._files, strict=True)
        ]
        scale = [display.scale_note(results), *results.scale_notes()]
        return template, {
            "events": events,
            "scale": [*map(self._names.with_anchors, scale)],
            **values,
        }

    def _leaderboard(self) -> Page:
        rows = [row for _, row in self._rows]
        return self._page("index", table=tables.leaderboard(self._results, rows))

    def _progress(self) -> Page:
        results, ledger = self._results, self._results.ledger
        every = (
            v for own, _ in self._rows for v in ledger.versions_of(ledger.entrants[own.entrant])
        )
        versions = [v for v in every if any(v.id in event.figures for event in results.events)]
        rows = [self._public(version.entrant, results.row(version)) for version in versions]
        first = {"Entrant": [f"{row.name} v{row.version}" for row in rows]}
        first |= tables.history_columns(versions, rows)
        return self._page("progress", table=tables.figures_table(results, rows, first))

    def _event(self, place: int) -> Page:
        event = self._results.events[place].event
        pairs = [(v, own) for v, row in self._rows if (own := tables.in_event(row, place)).games]
        pairs.sort(key=lambda pair: _strongest_first(pair[1]))
        rows = [row for _, row in pairs]
        values: dict[str, Any] = {"data": {"events": []}, "rules": []}
        links = [""] * len(rows)
        if games := self._games.get(event.name):
            links, replays = self._replays(games, [version for version, _ in pairs])
            rules = rules_in_english(games.run, games.game)
            values = {"data": {"events": [replays]}, "rules": rules}
        usual = display.standings_columns(self._results, rows)
        first = {heading: usual[heading] for heading in ("Entrant", "Version")}
        table = tables.figures_table(self._results, rows, first, links)
        return self._page("event", number=place, players=event.players, table=table, **values)

    def _replays(
        self, games: EventGames, versions: Sequence[Version]
    ) -> tuple[list[str], dict[str, Any]]:
        """The latest block of each entrant that has none yet, from the top, and links."""
        moves = sum(len(deal.moves) for game in games.run.games(0, 1) for deal in game.record.deals)
        fitting = _REPLAYED_MOVES // len(self._games) // (moves or 1)
        most = min(max(fitting, _LEAST_BLOCKS), _MOST_BLOCKS)
        own_blocks = [games.blocks_of[version.id] for version in versions]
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
