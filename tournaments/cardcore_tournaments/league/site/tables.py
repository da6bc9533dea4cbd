"""Lays out rows of a league's standings as tables for a page."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cardcore_tournaments.league.records.catalogue import Version
from cardcore_tournaments.league.site.privacy import PublicNames
from cardcore_tournaments.league.standings import display
from cardcore_tournaments.league.standings.results import LeagueResults
from cardcore_tournaments.league.standings.rows import LeagueStanding
from cardcore_tournaments.report.figures import FigureTable, interval_of

_ANCHORS = (0, 100)
_OUT = ("benched", "not-entered")
_IN_EVENT = ("games", "mu", "sigma", "strength", "strength_low", "strength_high", "faults")


def in_event(row: LeagueStanding, event: int) -> LeagueStanding:
    """Return a row with the figures and the status of one event, in place of the overall ones."""
    own, status = row.events[event], row.status
    if own["benched"]:
        status = "benched"
    elif status in ("rated", "waiting", "benched"):
        # A version may be rated without a strength, while the anchors give no scale.
        is_rated = own["strength"] is not None or (status == "rated" and own["games"])
        status = "rated" if is_rated else "waiting"
    return replace(row, status=status, **{key: own[key] for key in _IN_EVENT})


def leaderboard(
    results: LeagueResults, rows: Sequence[LeagueStanding], links: Sequence[str]
) -> FigureTable:
    """Return the table that `league standings` prints."""
    return _table(display.standings_columns(results, rows), "Entrant", rows, links)


def figures_table(
    results: LeagueResults,
    rows: Sequence[LeagueStanding],
    first: Mapping[str, Sequence[str]],
    links: Sequence[str] = (),
) -> FigureTable:
    """Return a table of the columns `first`, each row's status, and its figures.

    The first column names the rows, and `links` has an address for each name.
    """
    usual = display.standings_columns(results, rows)
    kept = ("Strength", "95% interval", "Mu", "Sigma", "Games", "Faults")
    columns = {**first, "Status": [row.status for row in rows]}
    columns |= {heading: usual[heading] for heading in kept if heading in usual}
    return _table(columns, next(iter(first)), rows, links)


def events_table(results: LeagueResults, row: LeagueStanding, links: Sequence[str]) -> FigureTable:
    """Return the figures of one version in each event."""
    rows = [in_event(row, place) for place in range(len(results.events))]
    return figures_table(results, rows, {"Event": [own["event"] for own in row.events]}, links)


def versions_table(
    results: LeagueResults,
    versions: Sequence[Version],
    names: Mapping[str, Sequence[str]],
    links: Sequence[str] = (),
) -> FigureTable:
    """Return the date and the figures of each version. `names` is the first column."""
    first = {**names, "Added": [version.added for version in versions]}
    return figures_table(results, [*map(results.row, versions)], first, links)


def _table(
    columns: Mapping[str, Sequence[str]],
    name: str,
    rows: Sequence[LeagueStanding],
    links: Sequence[str],
) -> FigureTable:
    intervals = [interval_of(row.strength_low, row.strength, row.strength_high) for row in rows]
    dimmed = [row.status in _OUT for row in rows]
    return FigureTable(columns, name, "Strength", intervals, _ANCHORS, dimmed, links)


def scale_facts(results: LeagueResults, names: PublicNames) -> dict[str, Any]:
    """Return what a page says about the scale of strength, with the anchors' public names."""
    ledger = results.ledger
    first, *_, last = (names.of(ledger.named[name]) for name in results.settings.anchors)
    in_use = {key: ledger.versions[key] for own in results.events for key in own.scale}
    played = results.events if any(own.games for own in results.events) else ()
    return {
        "first": first,
        "last": last,
        "left_out": {own.event.name: own.is_reversed for own in played if not own.strengths},
        "kept": [names.label(key) for key, v in in_use.items() if results.current[v.entrant] != v],
    }
