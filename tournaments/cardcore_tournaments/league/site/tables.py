"""Lays out rows of a league's standings as tables for a page."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from cardcore_tournaments.league.records.catalogue import Version
from cardcore_tournaments.league.standings import display
from cardcore_tournaments.league.standings.results import LeagueResults
from cardcore_tournaments.league.standings.rows import LeagueStanding
from cardcore_tournaments.report.figures import FigureTable, interval_of

_ANCHORS = (0, 100)
_OUT = ("benched", "not-entered")
_IN_EVENT = ("games", "mu", "sigma", "strength", "strength_low", "strength_high", "faults")


def in_event(row: LeagueStanding, event: int) -> LeagueStanding:
    """The row with the figures of one event in place of those over all."""
    own = row.events[event]
    status = "benched" if own["benched"] else "rated"
    return replace(row, status=status, **{key: own[key] for key in _IN_EVENT})


def leaderboard(results: LeagueResults, rows: Sequence[LeagueStanding]) -> FigureTable:
    return _table(display.standings_columns(results, rows), "Entrant", rows)


def figures_table(
    results: LeagueResults,
    rows: Sequence[LeagueStanding],
    first: Mapping[str, Sequence[str]],
    links: Sequence[str] = (),
) -> FigureTable:
    """The columns `first`, of which the first names the rows, and then the command's figures."""
    usual = display.standings_columns(results, rows)
    kept = ("Strength", "95% interval", "Mu", "Sigma", "Games", "Faults")
    columns = {**first, **{heading: usual[heading] for heading in kept if heading in usual}}
    return replace(_table(columns, next(iter(first)), rows), links=links)


def _table(
    columns: Mapping[str, Sequence[str]], name: str, rows: Sequence[LeagueStanding]
) -> FigureTable:
    intervals = [interval_of(row.strength_low, row.strength, row.strength_high) for row in rows]
    dimmed = [row.status in _OUT for row in rows]
    return FigureTable(columns, name, "Strength", intervals, _ANCHORS, dimmed)


def history_columns(
    versions: Sequence[Version], rows: Sequence[LeagueStanding]
) -> dict[str, list[str]]:
    return {"Added": [own.added for own in versions], "Status": [row.status for row in rows]}
