"""Prints a league's standings, and what became of the bots that were added."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from cardcore.model.wording import counted
from cardcore_tournaments.league.records.catalogue import Catalogue
from cardcore_tournaments.league.standings.results import (
    LeagueResults,
    LeagueStanding,
    why_not_entered,
)
from cardcore_tournaments.output.display import figure
from cardcore_tournaments.output.tables import print_csv, print_json, print_rows
from cardcore_tournaments.output.text import printable

if TYPE_CHECKING:
    from cardcore_tournaments.league.intake.entering import Added


def print_standings(
    results: LeagueResults, all_versions: bool, as_json: bool, as_csv: bool, bom: bool
) -> None:
    rows, notes = results.rows(all_versions), results.notes()
    if as_csv:
        print_csv([_for_gradebook(row, results) for row in rows], bom)
    elif as_json:
        events = [
            {**vars(own.event), "games": own.games, "counts": own.counts} for own in results.events
        ]
        heading = {"anchors": results.settings.anchors, "events": events, "notes": notes}
        print_json({**heading, "standings": [*map(vars, rows)]})
    else:
        _print_table(results, rows)
    for note in notes:
        click.echo(printable(note), err=as_json or as_csv)


def _for_gradebook(row: LeagueStanding, results: LeagueResults) -> dict[str, Any]:
    """One flat line, with the person first, and a column for the strength in each event."""
    columns = {"name": row.name, "id": row.id, **vars(row)}
    del columns["events"]
    strengths = {own["event"]: own["strength"] for own in row.events}
    names = (own.event.name for own in results.events)
    return columns | {f"strength in {name}": strengths.get(name) for name in names}


def _ranks(row: LeagueStanding) -> str:
    if row.rank is None:
        return row.status
    return str(row.rank) if row.rank_best == row.rank_worst else f"{row.rank_best}–{row.rank_worst}"


def _interval(row: LeagueStanding) -> str:
    if row.strength_low == row.strength_high:
        return ""
    return f"{row.strength_low:z.1f} to {row.strength_high:z.1f}"


def standings_columns(
    results: LeagueResults, rows: Sequence[LeagueStanding]
) -> dict[str, list[str]]:
    """The table of standings by heading, for the terminal and the site alike."""
    columns = {
        "#": [str(row.rank or "") for row in rows],
        "Entrant": [row.name + " (anchor)" * row.anchor for row in rows],
        "Version": [figure(row.version, "d") for row in rows],
        "Ranks": [_ranks(row) for row in rows],
        "Strength": [figure(row.strength, "z.1f") for row in rows],
        "95% interval": [_interval(row) for row in rows],
        "Mu": [figure(row.mu, ".1f") for row in rows],
        "Sigma": [figure(row.sigma, ".2f") for row in rows],
        "Games": [f"{row.games:,}" for row in rows],
    }
    if any(row.faults for row in rows):
        columns["Faults"] = [f"{row.faults:,}" for row in rows]
    for place, own in enumerate(results.events) if len(results.events) > 1 else ():
        strengths = (row.events[place]["strength"] if row.events else None for row in rows)
        columns[own.event.name] = [figure(strength, "z.1f") for strength in strengths]
    return columns


def scale_note(results: LeagueResults) -> str:
    first, *_, last = results.settings.anchors
    return f"Strength: 0 is {first}, and 100 is {last}. Ranks: the places that the data allow."


def _print_table(results: LeagueResults, rows: Sequence[LeagueStanding]) -> None:
    columns = standings_columns(results, rows)
    games = counted(sum(own.games for own in results.events), "game")
    title = f"{results.folder.absolute().name}: {counted(len(results.events), 'event')}, {games}"
    numeric = [place for place in range(len(columns)) if place != 1]
    print_rows([*map(printable, columns)], zip(*columns.values(), strict=True), numeric, title)
    lines = ["", scale_note(results)]
    if any(row.status == "waiting" for row in rows):
        lines.append("Those that are waiting need games. Run: cardcore league play")
    troubled = (row for row in rows if row.status in ("benched", "not-entered"))
    lines += [f"{row.name}: {row.reason}" for row in troubled]
    click.echo("\n".join(map(printable, lines)))


def news_of(catalogue: Catalogue, added: Sequence[Added]) -> Iterator[str]:
    """A line for each new version and each that cannot play, and then a count."""
    refused = 0
    for place, is_new in added:
        version = catalogue.versions[place]
        if why := why_not_entered(version):
            refused += 1
            yield f"{version.label} is not entered. {why}"
        elif is_new:
            yield f"{version.label} is entered."
    fine = [one for one in added if not why_not_entered(catalogue.versions[one.place])]
    new = sum(one.is_new for one in fine)
    yield f"{counted(new, 'new version')}, {len(fine) - new} unchanged, {refused} not entered."
