"""Writes the report of a tournament."""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from cardcore import InputError
from cardcore.model.atomic import write_atomically
from cardcore.model.wording import counted
from cardcore_tournaments.output import display
from cardcore_tournaments.output.head_to_head import lead_texts
from cardcore_tournaments.output.text import printable
from cardcore_tournaments.rating.standings import Standing
from cardcore_tournaments.report.analysis import analyse
from cardcore_tournaments.report.faults import Example, fault_examples
from cardcore_tournaments.report.figures import FigureTable, interval_of
from cardcore_tournaments.report.replays import EmbeddedReplays, game_of, rules_in_english
from cardcore_tournaments.report.templating import environment, is_made_by
from cardcore_tournaments.report.terms import standings_terms
from cardcore_tournaments.report.worst_deals import WORST_LISTED
from cardcore_tournaments.storage.stored_run import StoredRun

_GENERATOR = "cardcore"
_FIRST_BLOCKS = 5
MATRIX_BOTS = 120


def write_report(run: StoredRun, out: Path, wanted: Collection[int] = ()) -> None:
    """Write the report atomically. `wanted` holds games to embed besides the usual selection."""
    if out.exists() and out.stat().st_size and not is_made_by(_GENERATOR, out):
        raise InputError(
            f"{out} is not an earlier report, so it was not overwritten. Choose another --out."
        )
    page = render(run, wanted)
    out.parent.mkdir(parents=True, exist_ok=True)
    draft = out.with_name(f".{out.name}.{os.getpid()}")
    write_atomically(out, page.encode(errors="replace"), draft)


def named_games(run: StoredRun, ranges: Iterable[str]) -> list[int]:
    """Return the numbers of the games that the `--replay` options name."""
    wanted: list[int] = []
    for part in (part.strip() for given in ranges for part in given.split(",")):
        if not (found := re.fullmatch(r"([0-9]{1,12})(?:(?:-|\.\.)([0-9]{1,12}))?", part)):
            advice = "Write a game number such as 12, or a range such as 40-59."
            raise InputError(f"Cannot read --replay '{part}'. {advice}")
        first, last = sorted(int(number or found[1]) for number in found.groups())
        if last >= run.game_count:
            held = counted(run.game_count, "game")
            raise InputError(f"{run.path} has no game {last}. It has {held}, numbered from 0.")
        wanted += range(first, last + 1)
    return wanted


def render(run: StoredRun, wanted: Collection[int] = ()) -> str:
    """Return the report's HTML."""
    spec, rows, players, game = run.spec, run.standings, run.players, game_of(run)
    number = {bot.name: place for place, bot in enumerate(spec.bots)}
    ranked = [number[row.name] for row in rows]
    ranks = {bot: rank for rank, bot in enumerate(ranked, 1)}
    habits, worst_deals = analyse(run, game.rules(players) if game else None)
    faults = fault_examples(run, [row.name for row in rows if row.faults and not row.error])
    worst = [[_by_rank(deal, ranks) for deal in worst_deals.of(bot)] for bot in ranked]
    replays = EmbeddedReplays(run, game, quote=lambda name, message: message)
    replays.add_blocks((index // players for index in wanted), force=True)
    # The most useful blocks are added first, since the budget may run out.
    firsts = range(min(_FIRST_BLOCKS, run.state.blocks))
    replays.add_blocks(firsts[:1])
    replays.add_blocks(first.game // players for row in rows for first in faults[row.name][:1])
    for place in range(WORST_LISTED):
        replays.add_blocks(d["game"] // players for own in worst for d in own[place : place + 1])
    replays.add_blocks(firsts)

    curve, columns = run.state.tally.curve, display.standings_columns(run)
    bots = [
        {
            "name": printable(row.name),
            "rank": row.rank,
            "benched": row.benched,
            "summary": _summary(columns, place),
            "curve": [*(round(point.mu[bot], 1) for point in curve), round(row.mu or 0, 1)],
            "played": row.games > 0,
            "worst": [d | replays.place(d["game"], d["deal"], d["seat"]) for d in worst[place]],
            "faults": [_fault(run, example, replays) for example in faults[row.name]],
            "error": row.error and f"{row.error}\n{spec.bots[bot].traceback}",
            **habits.of(bot),
        }
        for place, (row, bot) in enumerate(zip(rows, ranked, strict=True))
    ]
    data = {
        "bots": bots,
        "curveGames": [*(point.blocks * players for point in curve), run.game_count],
        "matrix": _matrix(run),
        "events": [replays.to_json()],
        "canEmbed": True,
    }
    template = environment().get_template("templates/report.html")
    return template.render(
        generator=_GENERATOR,
        run=run,
        standings=_standings(rows, columns),
        terms=standings_terms(rows, columns),
        remarks=display.standings_remarks(rows),
        embedded=len(replays.games),
        rules=rules_in_english(run, game),
        data=data,
    )


def _by_rank(deal: dict[str, Any], ranks: Mapping[int, int]) -> dict[str, Any]:
    """Return a worst deal with its bots given by rank, which is how the page knows them."""
    others = [(ranks[bot], score) for bot, score in deal["others"]]
    return deal | {"bots": [ranks[bot] for bot in deal["bots"]], "others": others}


def _matrix(run: StoredRun) -> list[list[Any]]:
    """Return the cells that matrix.js draws, with None for two bots that never met."""
    names = [row.name for row in run.standings[:MATRIX_BOTS]]
    shown = {*names}
    cells = {
        (pair.bot, pair.opponent): (*lead_texts(pair), pair.games, pair.separated and pair.lead)
        for pair in run.pairs
        if pair.bot in shown and pair.opponent in shown
    }
    return [[cells.get((bot, opponent)) for opponent in names] for bot in names]


def _standings(rows: Sequence[Standing], columns: Mapping[str, Sequence[str]]) -> FigureTable:
    """Lay out the standings. A benched bot's interval is not drawn, as it would set the scale."""
    uneven = "Adjusted" in columns
    intervals = [
        interval_of(row.adjusted_low, row.adjusted_margin, row.adjusted_high)
        if uneven
        else interval_of(row.margin_low, row.margin, row.margin_high)
        for row in rows
    ]
    return FigureTable(
        columns,
        name="Bot",
        plotted="Adjusted" if uneven else "Margin",
        intervals=[None if row.benched else own for row, own in zip(rows, intervals, strict=True)],
        marks=[0],
        dimmed=[row.benched for row in rows],
        links=[f"#bot={row.rank}" for row in rows],
    )


def _summary(columns: Mapping[str, Sequence[str]], place: int) -> list[tuple[str, str]]:
    shown = {"Ranks": "Ranks", "Margin": "Margin", "Adjusted": "Adjusted margin", "Games": "Games"}
    shown |= {"Made": "Bids made", "Move": "Time per move", "Faults": "Faults"}
    return [(label, columns[key][place]) for key, label in shown.items() if key in columns]


def _fault(run: StoredRun, example: Example, replays: EmbeddedReplays) -> dict[str, Any]:
    command = display.reproduce_command(run, example.game, example.number)
    return replays.fault(example) | {"command": command}
