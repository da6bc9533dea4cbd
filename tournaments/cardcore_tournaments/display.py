"""Standings and verdicts as tables, JSON and CSV."""

from __future__ import annotations

import csv
import io
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from cardcore.errors import counted, listing
from cardcore_tournaments.text import cell, command, printable

if TYPE_CHECKING:
    from cardcore_tournaments import Comparison, Results, Standing


def _rounded(row: dict[str, Any]) -> dict[str, Any]:
    return {
        key: round(value, 6) + 0.0 if isinstance(value, float) else value
        for key, value in row.items()
    }


def print_rows(
    headings: Sequence[str],
    rows: Iterable[Sequence[str]],
    numeric: Sequence[int] = (),
    title: str = "",
) -> None:
    """A table with `numeric` columns is never wrapped or cut. Any other wraps its last column."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, padding=(0, 1, 0, 0))
    for place, heading in enumerate(headings):
        wraps = not numeric and place == len(headings) - 1
        table.add_column(
            heading,
            justify="right" if place in numeric else "left",
            no_wrap=not wraps,
            overflow="fold",
        )
    for row in rows:
        table.add_row(*(Text(printable(value)) for value in row))
    console = Console()
    if numeric or not console.is_terminal:
        console.width = 10_000
    if title:
        console.print(Text(printable(title), style="bold"), end="\n\n")
    with console.capture() as captured:
        console.print(table)
    lines = [line.rstrip() for line in captured.get().splitlines()]
    lines[1] = lines[1][: max(len(lines[0]), 100)]
    click.echo("\n".join(lines))


def print_standings(results: Results, as_json: bool, as_csv: bool, timing: bool) -> None:
    if not (as_json or as_csv):
        _print_table(results)
        return
    rows = [_rounded(asdict(row)) for row in results.standings]
    if as_csv:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(rows[0])
        writer.writerows(
            [cell(v) if isinstance(v, str) else v for v in row.values()] for row in rows
        )
        click.echo(text.getvalue().encode(), nl=False)
        return
    for row in () if timing else rows:
        del row["ms_per_move"]
    heading = {"game": results.game, "players": results.players, "seed": results.seed}
    click.echo(json.dumps({**heading, "games": len(results), "standings": rows}, indent=2))


def figure(value: float | None, spec: str) -> str:
    return "–" if value is None else format(value, spec)


def with_interval(value: float | None, high: float | None) -> str:
    return figure(value, "+z.1f") + (
        "" if value is None or high is None else f" ±{high - value:.1f}"
    )


def duration(milliseconds: float | None) -> str:
    if milliseconds is None:
        return "–"
    if milliseconds < 1:
        return f"{milliseconds * 1000:.0f} µs"
    return f"{milliseconds:.1f} ms" if milliseconds < 1000 else f"{milliseconds / 1000:.1f} s"


def rank_range(row: Standing) -> str:
    if row.benched:
        return "no load" if row.error else "benched"
    return str(row.rank) if row.rank_best == row.rank_worst else f"{row.rank_best}–{row.rank_worst}"


def heading(results: Results) -> str:
    planned = results._run.get("games", 0)
    unfinished = "" if results._run.get("finished") else f" of {planned:,} so far"
    games = counted(len(results), "game") + unfinished
    return f"{results.game}, {results.players} players, {games}, seed {results.seed}"


def met_unevenly(rows: Sequence[Standing]) -> bool:
    """Whether the adjusted margins say anything that the plain ones do not."""
    known = [row for row in rows if row.adjusted_margin is not None]
    return any(abs((row.adjusted_margin or 0) - (row.margin or 0)) > 0.05 for row in known)


def _print_table(results: Results) -> None:
    rows = results.standings
    uneven = met_unevenly(rows)
    columns: dict[str, list[str]] = {
        "#": [f"{row.rank}{' ' if row.separated else '~'}" for row in rows],
        "Bot": [row.name for row in rows],
        "Ranks": [rank_range(row) for row in rows],
        "Mu": [f"{row.mu:.1f}" for row in rows],
        "Sigma": [f"{row.sigma:.2f}" for row in rows],
        "Games": [f"{row.games:,}" for row in rows],
        "Score": [figure(row.mean_score, ".1f") for row in rows],
        "Margin": [with_interval(row.margin, row.margin_high) for row in rows],
        "Adjusted": [with_interval(row.adjusted_margin, row.adjusted_high) for row in rows],
        "Wins": [figure(row.win_rate, ".0%") for row in rows],
        "Made": [figure(row.bids_made, ".0%") for row in rows],
        "Move": [duration(row.ms_per_move) for row in rows],
        "Faults": [f"{row.faults:,}" for row in rows],
    }
    for name, useful in (
        ("Adjusted", uneven),
        ("Games", any(row.games != len(results) for row in rows)),
        ("Made", any(row.bids_made is not None for row in rows)),
        ("Faults", any(row.faults for row in rows)),
    ):
        if not useful:
            del columns[name]
    numeric = [place for place in range(len(columns)) if place != 1]
    print_rows(list(columns), zip(*columns.values(), strict=True), numeric, heading(results))
    notes = [
        "",
        "Ranked by TrueSkill, mu − 3 sigma. Ranks: the places that the data allow.",
        "Margin: points a game better than its opponents, with the 95% interval.",
    ]
    if uneven:
        notes.append("Adjusted: its margin if it had met every bot equally often.")
    if not all(row.separated for row in rows):
        notes.append("~ The data cannot separate this bot from the next.")
    notes += [
        printable(f"{row.name} could not be loaded: {row.error}") for row in rows if row.error
    ]
    click.echo("\n".join(notes))


def reproduce_command(results: Results, game: int, fault: int) -> str:
    path = os.path.join(".", results.path) if str(results.path).startswith("-") else results.path
    return command("cardcore", "reproduce", path, game, *(["--fault", fault] if fault else []))


def first_faults(results: Results) -> Iterator[str]:
    """Each faulty bot's first fault."""
    waiting = {row.name for row in results.standings if row.faults and not row.error}
    if not waiting:
        return
    yield f"\nFirst faults (for tracebacks: {command('cardcore', 'faults', results.path)}):"
    for game in results.faulty():
        for number, fault in enumerate(game.record.faults):
            if (name := game.seats[fault.seat]) in waiting:
                waiting.remove(name)
                yield printable(f"  {name}: {fault.message}")
                yield f"    {reproduce_command(results, game.index, number)}"
        if not waiting:
            return


def print_comparison(result: Comparison, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(_rounded(asdict(result)), indent=2))
        return
    finding = {
        "better": f"{result.new} is better than {result.old}.",
        "worse": f"{result.new} is worse than {result.old}.",
        "equal": f"{result.new} equals {result.old}, within {result.tolerance:g} "
        f"point{'s' * (result.tolerance != 1)} a game.",
        "undecided": f"It is undecided whether {result.new} is better than {result.old}. "
        "Raise --max-games or --tolerance.",
    }[result.verdict]
    bounds = f"{figure(result.margin_low, '+z.2f')} to {figure(result.margin_high, '+z.2f')}"
    interval = (
        "too few games for an interval" if result.margin_low is None else f"95% interval {bounds}"
    )
    lines = [
        finding,
        f"Margin {result.margin:+z.2f} points a game ({interval}), after {result.games:,} games of "
        f"{result.game} for {result.players}, seed {result.seed}.",
    ]
    if result.benched:
        lines.append(f"That is by default: {listing(result.benched)} kept failing.")
    lines += [
        f"{name} had {counted(count, 'fault')}." for name, count in result.faults.items() if count
    ]
    if result.broke and result.verdict != "worse":
        lines.append(f"The exit status is 1, since {result.old} had none.")
    click.echo("\n".join(map(printable, lines)))
