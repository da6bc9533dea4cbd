"""Prints each bot's lead over each other bot as a table, as JSON or as CSV."""

from __future__ import annotations

import math
from dataclasses import fields
from typing import TYPE_CHECKING

import click

from cardcore.model.wording import counted
from cardcore_tournaments.output.display import heading, json_heading
from cardcore_tournaments.output.tables import print_csv, print_json, print_rows
from cardcore_tournaments.rating.pairs import PairLead

if TYPE_CHECKING:
    from cardcore_tournaments.storage.stored_run import StoredRun

# This is enough for all the pairs of 50 bots. A longer table is slow to lay out and of no use.
_TABLE_ROWS = 2500


def print_pairs(run: StoredRun, as_json: bool, as_csv: bool, bom: bool) -> None:
    """Print the output of `cardcore standings --pairs`."""
    rows = [vars(pair) for pair in run.pairs]
    if as_json:
        print_json({**json_heading(run), "never_met": _never_met(run), "pairs": rows})
    elif not as_csv:
        _print_table(run)
    elif rows:
        print_csv(rows, bom)
    else:
        header = ",".join(field.name for field in fields(PairLead))
        click.echo(header.encode("utf-8-sig" if bom else "utf-8"))


def lead_texts(pair: PairLead) -> tuple[str, str]:
    """Format a lead and its interval, as in `+2.0` and `±3.1`. A missing interval is empty."""
    if pair.lead_high is None:
        return f"{pair.lead:+z.1f}", ""
    radius = pair.lead_high - pair.lead
    digits = 2 if 0 < radius < 1 else 1
    return f"{pair.lead:+z.{digits}f}", f"±{radius:.{digits}f}"


def _never_met(run: StoredRun) -> int:
    return math.comb(len(run.spec.bots), 2) - len(run.pairs) // 2


def _finding(pair: PairLead) -> str:
    if pair.lead_high is None:
        return "too few blocks"
    return ("ahead" if pair.lead > 0 else "behind") if pair.separated else "no clear lead"


def _print_table(run: StoredRun) -> None:
    rows = [
        (p.bot, p.opponent, f"{p.games:,}", f"{p.blocks:,}", *lead_texts(p), _finding(p))
        for p in run.pairs[:_TABLE_ROWS]
    ]
    headings = "Bot", "Opponent", "Games", "Blocks", "Lead", "95%", "Finding"
    print_rows(headings, rows, range(2, 6), heading(run))
    notes = [
        "Lead: the points a game by which the bot beat that opponent.",
        "95%: its confidence interval. There is no clear lead if the interval includes zero.",
    ]
    if unmet := _never_met(run):
        notes.append(f"Not listed: {counted(unmet, 'pair')} of bots that never met as opponents.")
    if more := len(run.pairs) - len(rows):
        notes.append(f"The table omits {counted(more, 'more row')}. Use --csv or --json for all.")
    click.echo("\n".join(["", *notes]))
