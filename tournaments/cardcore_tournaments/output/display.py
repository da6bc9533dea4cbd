"""Prints standings and the verdicts of comparisons as tables, JSON and CSV."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import click

from cardcore.model.wording import counted, listing
from cardcore_tournaments.output.tables import print_csv, print_json, print_rows
from cardcore_tournaments.output.text import command, printable
from cardcore_tournaments.planning.secret_seeds import is_drawn
from cardcore_tournaments.rating.standings import played_equally

if TYPE_CHECKING:
    from cardcore_tournaments.rating.comparison import Comparison
    from cardcore_tournaments.rating.standings import Standing
    from cardcore_tournaments.storage.stored_run import StoredRun


class Remark(NamedTuple):
    """Holds a sentence about some bots, in a form that lets a page link their names."""

    sentence: str
    """The text, with `{}` in place of each bot's name."""
    bots: Sequence[Standing]
    detail: str = ""
    """Text that follows the sentence, such as an error message."""


def print_standings(run: StoredRun, as_json: bool, as_csv: bool, bom: bool, timing: bool) -> None:
    """Print the standings. JSON includes the time per move only with `timing`."""
    rows = [asdict(row) for row in run.standings]
    if as_csv:
        print_csv(rows, bom)
    elif as_json:
        for row in () if timing else rows:
            del row["ms_per_move"]
        print_json({**json_heading(run), "standings": rows})
    else:
        _print_table(run)


def json_heading(run: StoredRun) -> dict[str, object]:
    """Return the keys that say which run a JSON document is about."""
    spec = run.spec
    return {"game": spec.game, "players": run.players, "seed": spec.seed, "games": run.game_count}


def figure(value: float | None, spec: str) -> str:
    return "–" if value is None else format(value, spec)


def with_interval(value: float | None, high: float | None) -> str:
    radius = "" if value is None or high is None else f" ±{high - value:.1f}"
    return figure(value, "+z.1f") + radius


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


def heading(run: StoredRun) -> str:
    unfinished = "" if run.plan.finished else f" of {run.plan.games:,} so far"
    games = counted(run.game_count, "game") + unfinished
    # The table is often posted, and a drawn seed would give away the cards of further games.
    seed = "" if is_drawn(run.spec.seed) else f", seed {run.spec.seed}"
    return f"{run.spec.game}, {run.players} players, {games}{seed}"


def met_unevenly(rows: Sequence[Standing]) -> bool:
    """Return whether the adjusted margins differ visibly from the plain margins."""
    known = [row for row in rows if row.adjusted_margin is not None]
    return any(abs((row.adjusted_margin or 0) - (row.margin or 0)) > 0.05 for row in known)


def ranked_by(rows: Sequence[Standing]) -> str:
    """Return the words for the figure that orders the standings."""
    return "Mu − 3 × Sigma" if played_equally(rows) else "Mu, as their numbers of games differ"


def standings_columns(run: StoredRun) -> dict[str, list[str]]:
    """Return the columns of the standings by heading, for both the terminal and the report."""
    rows = run.standings
    columns: dict[str, list[str]] = {
        "#": [f"{row.rank}{' ' if row.separated else '~'}" for row in rows],
        "Bot": [row.name for row in rows],
        "Ranks": [rank_range(row) for row in rows],
        "Mu": [figure(row.mu, ".1f") for row in rows],
        "Sigma": [figure(row.sigma, ".2f") for row in rows],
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
        ("Adjusted", met_unevenly(rows)),
        ("Games", any(row.games != run.game_count for row in rows)),
        ("Made", any(row.bids_made is not None for row in rows)),
        ("Faults", any(row.faults for row in rows)),
    ):
        if not useful:
            del columns[name]
    return columns


def standings_remarks(rows: Sequence[Standing]) -> list[Remark]:
    """Point out bots whose margins contradict their places, and bots that could not be loaded."""
    margin = "adjusted margin" if met_unevenly(rows) else "margin"
    upsets = [
        Remark(f"{{}} has a clearly better {margin} than {{}}, but places worse.", (lower, higher))
        for higher, lower in pairwise(rows)
        if higher.separated
        and (lower.adjusted_low or -math.inf) > (higher.adjusted_high or math.inf)
    ]
    return upsets + [Remark("{} could not be loaded: ", [r], r.error) for r in rows if r.error]


def _notes(rows: Sequence[Standing]) -> list[str]:
    notes = [
        f"Bots are ranked by {ranked_by(rows)}.",
        "Mu: the TrueSkill rating. Sigma: its uncertainty. Ranks: the places that the data allow.",
        "Margin: points a game better than the opponents, with the 95% confidence interval.",
    ]
    if met_unevenly(rows):
        notes.append("Adjusted: the margin if the bot had met every other bot equally often.")
    if not all(row.separated for row in rows):
        notes.append("~ The data cannot separate this bot from the next.")
    for sentence, bots, detail in standings_remarks(rows):
        notes.append(sentence.format(*(row.name for row in bots)) + detail)
    return notes


def _print_table(run: StoredRun) -> None:
    columns = standings_columns(run)
    numeric = [place for place in range(len(columns)) if place != 1]
    print_rows(list(columns), zip(*columns.values(), strict=True), numeric, heading(run))
    click.echo("\n".join(map(printable, ["", *_notes(run.standings)])))


def reproduce_command(run: StoredRun, game: int, fault: int, flags: Sequence[str] = ()) -> str:
    """Return the command line that reproduces a fault, given by its number within the game."""
    path = os.path.join(".", run.path) if str(run.path).startswith("-") else run.path
    which = ["--fault", fault] if fault else []
    return command("cardcore", "reproduce", path, game, *which, *run.plugin_flags(), *flags)


def first_faults(run: StoredRun) -> Iterator[str]:
    """Yield lines that show each faulty bot's first fault and how to reproduce it."""
    waiting = {row.name for row in run.standings if row.faults and not row.error}
    if not waiting:
        return
    yield f"\nFirst faults (for tracebacks: {command('cardcore', 'faults', run.path)}):"
    for game in run.faulty():
        for number, fault in enumerate(game.record.faults):
            if (name := game.seats[fault.seat]) in waiting:
                waiting.remove(name)
                yield printable(f"  {name}: {fault.message}")
                yield f"    {reproduce_command(run, game.index, number)}"
        if not waiting:
            return


def print_comparison(result: Comparison, as_json: bool) -> None:
    """Print the verdict of `cardcore compare`."""
    if as_json:
        print_json(asdict(result))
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
    known = result.margin_low is not None
    interval = f"95% interval {bounds}" if known else "too few games for an interval"
    lines = [
        finding,
        f"Margin {result.margin:+z.2f} points a game ({interval}), after {result.games:,} games of "
        f"{result.game} for {result.players}, seed {result.seed}.",
    ]
    if result.benched:
        lines.append(f"The comparison stopped early, as {listing(result.benched)} kept failing.")
    lines += [f"{name} had {counted(n, 'fault')}." for name, n in result.faults.items() if n]
    if result.broke and result.verdict != "worse":
        lines.append(f"The exit status is 1, since {result.old} had no faults.")
    click.echo("\n".join(map(printable, lines)))
