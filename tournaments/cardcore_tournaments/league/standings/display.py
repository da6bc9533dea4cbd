"""Prints a league's standings."""

from collections.abc import Sequence
from typing import Any

import click

from cardcore.model.wording import counted, listing
from cardcore_tournaments.league.records.reasons import unassigned_lines
from cardcore_tournaments.league.standings.results import LeagueResults
from cardcore_tournaments.league.standings.rows import LeagueStanding
from cardcore_tournaments.output.display import figure
from cardcore_tournaments.output.tables import print_csv, print_json, print_rows
from cardcore_tournaments.output.text import printable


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
    """Flatten a row for CSV: the person first, and a column for the strength in each event."""
    columns = {"name": row.name, "id": row.id, **vars(row)}
    # These columns go last, so that a spreadsheet can rely on the positions of the figures.
    keys = [*columns]
    facts = {key: columns.pop(key) for key in keys[keys.index("events") :]}
    del facts["events"]
    strengths = {own["event"]: own["strength"] for own in row.events}
    names = (own.event.name for own in results.events)
    return columns | {f"strength in {name}": strengths.get(name) for name in names} | facts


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
    """Return the columns of the standings by heading, for both the terminal and the site."""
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
    return f"Strength: 0 is {first}, and 100 is {last}. Ranks: the range that the intervals allow."


def _print_table(results: LeagueResults, rows: Sequence[LeagueStanding]) -> None:
    columns = standings_columns(results, rows)
    columns["Entrant"] = [
        name + f" ({row.group})" * (row.group not in (None, row.name))
        for name, row in zip(columns["Entrant"], rows, strict=True)
    ]
    games = counted(sum(own.games for own in results.events), "game")
    title = f"{results.folder.absolute().name}: {counted(len(results.events), 'event')}, {games}"
    numeric = [place for place in range(len(columns)) if place != 1]
    print_rows([*map(printable, columns)], zip(*columns.values(), strict=True), numeric, title)
    lines = ["", scale_note(results)]
    if any(row.status == "waiting" for row in rows):
        lines.append("The waiting entrants need games. Run: cardcore league play")
    troubled = [row for row in rows if row.status in ("benched", "not-entered")]
    troubled += [row for row in rows if row.status == "rated" and row.strength and row.reason]
    lines += [f"{row.name}: {row.reason}" for row in troubled]
    copied = {(*sorted([row.group or row.name, *row.same_as]),) for row in rows if row.same_as}
    lines += [f"{listing(names)} have identical code." for names in sorted(copied)]
    lines += unassigned_lines(results.ledger, results.unassigned)
    click.echo("\n".join(map(printable, lines)))
