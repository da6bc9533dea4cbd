"""Builds the pages that may be posted. Their templates get only figures, public names and moves."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from cardcore_tournaments.league.records.catalogue import Version, id_of
from cardcore_tournaments.league.records.settings import slug
from cardcore_tournaments.league.site import tables
from cardcore_tournaments.league.site.events import EventGames
from cardcore_tournaments.league.site.privacy import PublicNames
from cardcore_tournaments.league.standings import display
from cardcore_tournaments.league.standings.results import LeagueResults
from cardcore_tournaments.league.standings.rows import LeagueStanding
from cardcore_tournaments.report.replays import rules_in_english

Page = tuple[str, Mapping[str, Any]]
"""The name of a template, and the values that fill it."""
_REPLAYED_MOVES, _MOST_BLOCKS, _LEAST_BLOCKS = 40_000, 30, 3
_PUBLIC_KEYS = (
    *("version", "status", "anchor", "rank", "rank_best", "rank_worst", "games", "faults"),
    *("mu", "sigma", "strength", "strength_low", "strength_high", "events"),
)


class _Replays(NamedTuple):
    """Holds the blocks that an event's page embeds, and a link into them for each version."""

    blocks: list[int]
    links: dict[str, str]


class PublicPages:
    """Builds the leaderboard, the progress over the versions, and a page for each event."""

    def __init__(
        self, results: LeagueResults, games: Mapping[str, EventGames], names: PublicNames
    ) -> None:
        self._results, self._games, self._names = results, games, names
        ledger = results.ledger
        shown = (key for key in results.ranked if not ledger.is_superseded(ledger.entrants[key]))
        rows = [(results.current[key], self._public(key, results.ranked[key])) for key in shown]
        # Unranked rows would otherwise be in the order of their real names, and so reveal them.
        self._rows = [own for own in rows if own[1].rank] + sorted(
            (own for own in rows if not own[1].rank), key=lambda own: (own[1].status, own[1].name)
        )
        self._files = [f"event-{slug(own.event.name)}.html" for own in results.events]
        self._replays = [*map(self._choose_replays, range(len(results.events)))]

    def by_file(self) -> dict[str, Callable[[], Page]]:
        """Return a function that builds each page, by its file name."""
        events = {file: partial(self._event, place) for place, file in enumerate(self._files)}
        return {"index.html": self._leaderboard, "progress.html": self._progress, **events}

    def _public(self, entrant_id: str, row: LeagueStanding) -> LeagueStanding:
        """Return a row with its figures and its public name, and with nothing else."""
        name = self._names.of(self._results.ledger.entrants[entrant_id])
        return LeagueStanding(name=name, **{key: getattr(row, key) for key in _PUBLIC_KEYS})

    def _page(self, template: str, **values: Any) -> Page:
        results = self._results
        events = [
            {"name": own.event.name, "file": file, "games": own.games, "weight": own.event.weight}
            for own, file in zip(results.events, self._files, strict=True)
        ]
        scale = tables.scale_facts(results, self._names)
        return template, {"events": events, "scale": scale, **values}

    def _leaderboard(self) -> Page:
        rows = [row for _, row in self._rows]
        links = [f"progress.html#{_section_of(row.name)}" for row in rows]
        return self._page("index", table=tables.leaderboard(self._results, rows, links))

    def _progress(self) -> Page:
        results, ledger = self._results, self._results.ledger
        played = {key for event in results.events for key in event.figures}
        versions, labels, links, entrants = [], [], [], []
        for current, row in self._rows:
            for version in ledger.versions_of(ledger.entrants[current.entrant]):
                if version.id in played:
                    versions.append(version)
                    labels.append(self._names.label(version.id))
                    links.append(f"#{_section_of(row.name)}")
            replays = [
                file + self._replays[place].links.get(current.id, "")
                for place, file in enumerate(self._files)
            ]
            table = tables.events_table(results, row, replays)
            entrants.append({"id": _section_of(row.name), "row": row, "table": table})
        table = tables.versions_table(results, versions, {"Entrant": labels}, links)
        return self._page("progress", table=table, entrants=entrants)

    def _event(self, place: int) -> Page:
        event, pairs = self._results.events[place].event, self._in_event(place)
        rows, replays = [row for _, row in pairs], self._replays[place]
        values: dict[str, Any] = {"data": {"events": []}, "rules": []}
        if games := self._games.get(event.name):
            embedded = games.replays(self._names.label)
            embedded.add_blocks(replays.blocks, force=True)
            rules = rules_in_english(games.run, games.game)
            values = {"data": {"events": [embedded.to_json()]}, "rules": rules}
        links = [
            replays.links.get(version.id) or f"progress.html#{_section_of(row.name)}"
            for version, row in pairs
        ]
        usual = display.standings_columns(self._results, rows)
        first = {heading: usual[heading] for heading in ("Entrant", "Version")}
        table = tables.figures_table(self._results, rows, first, links)
        return self._page("event", number=place, players=event.players, table=table, **values)

    def _in_event(self, place: int) -> list[tuple[Version, LeagueStanding]]:
        """Return the current versions that have played an event, with their rows in it."""
        pairs = [(v, own) for v, row in self._rows if (own := tables.in_event(row, place)).games]
        return sorted(pairs, key=lambda pair: _strongest_first(pair[1]))

    def _choose_replays(self, place: int) -> _Replays:
        """Choose the latest block of each entrant that has none yet, from the top of the table."""
        if not (games := self._games.get(self._results.events[place].event.name)):
            return _Replays([], {})
        moves = sum(len(deal.moves) for game in games.run.games(0, 1) for deal in game.record.deals)
        fitting = _REPLAYED_MOVES // len(self._games) // (moves or 1)
        most = min(max(fitting, _LEAST_BLOCKS), _MOST_BLOCKS)
        own_blocks = {own.id: games.blocks_of[own.id] for own, _ in self._in_event(place)}
        chosen: set[int] = set()
        for blocks in own_blocks.values():
            if len(chosen) < most and chosen.isdisjoint(blocks):
                chosen.update(blocks[-1:])
        shown = {key: chosen.intersection(blocks) for key, blocks in own_blocks.items()}
        links = {key: f"#game={max(own) * games.run.players}" for key, own in shown.items() if own}
        return _Replays(sorted(chosen), links)


def _section_of(public_name: str) -> str:
    """Return the id of an entrant's section of the progress page, which is the same every week."""
    return f"entrant-{id_of(public_name)[:8]}"


def _strongest_first(row: LeagueStanding) -> tuple[object, ...]:
    return row.status == "benched", row.strength is None, -(row.strength or 0), -(row.mu or 0)
