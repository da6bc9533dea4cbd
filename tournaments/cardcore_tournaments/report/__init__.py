"""One HTML file that shows a tournament, and needs nothing else."""

from __future__ import annotations

import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

import jinja2

from cardcore import InputError
from cardcore.errors import counted
from cardcore_tournaments import display
from cardcore_tournaments.report.analysis import Analysis, fault_sorts
from cardcore_tournaments.report.replays import Shelf
from cardcore_tournaments.results import Results
from cardcore_tournaments.standings import Standing
from cardcore_tournaments.text import printable

_HERE = Path(__file__).parent
_SIGNATURE = b'<meta name="generator" content="cardcore">'
_FIRST_BLOCKS = 5
MATRIX_BOTS = 120


def write_report(results: Results, out: Path, wanted: Collection[int] = ()) -> None:
    """`wanted` holds games to embed besides the usual selection."""
    if out.exists() and out.stat().st_size:
        with out.open("rb") as old:
            if _SIGNATURE not in old.read(500):
                raise InputError(
                    f"{out} is not an earlier report, so it is kept. Choose another --out."
                )
    page = render(results, wanted)
    out.parent.mkdir(parents=True, exist_ok=True)
    draft = out.with_name(f".{out.name}.{os.getpid()}")
    try:
        draft.write_text(page, "utf-8", "replace")
        draft.replace(out)
    finally:
        draft.unlink(missing_ok=True)


def render(results: Results, wanted: Collection[int] = ()) -> str:
    terms, rows, players = results._terms, results.standings, results.players
    number = {bot.name: place for place, bot in enumerate(terms.bots)}
    ranked = [number[row.name] for row in rows]
    analysis, faults = Analysis(results, ranked[:MATRIX_BOTS]), fault_sorts(results)
    shelf = Shelf(results)
    for game in wanted:
        shelf.add(game // players, force=True)
    # In the order of need, until the shelf is full.
    firsts = range(min(_FIRST_BLOCKS, len(results) // players))
    shelf.add_all(firsts[:1])
    shelf.add_all(faults[row.name][0]["game"] // players for row in rows if faults[row.name])
    for place in range(3):
        worst = (analysis.worst_deals(bot)[place : place + 1] for bot in ranked)
        shelf.add_all(deal["game"] // players for deals in worst for deal in deals)
    shelf.add_all(firsts)

    curve = results._course.tally.curve
    bots: list[dict[str, Any]] = [
        {
            "name": printable(row.name),
            "rank": row.rank,
            "summary": _summary(row),
            "curve": [*(round(point[bot][0], 1) for _, point in curve), round(row.mu, 1)],
            "played": row.games > 0,
            "worst": analysis.worst_deals(bot),
            "faults": faults[row.name],
            "error": row.error and f"{row.error}\n{terms.bots[bot].traceback}",
            **analysis.bidding(bot),
        }
        for row, bot in zip(rows, ranked, strict=True)
    ]
    data = {
        "players": players,
        "games": len(results),
        "clockwise": terms.clockwise,
        "sides": terms.sides,
        "bots": bots,
        "curveGames": [*(blocks * players for blocks, _ in curve), len(results)],
        "matrix": analysis.matrix(),
        "blocks": dict(sorted(shelf.blocks.items())),
    }
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(printable=printable, figure=display.figure)
    ends = [end for row in rows for end in (*_interval(row)[1:], 0) if end is not None]
    return environment.get_template("page.html").render(
        results=results,
        rows=[(row, *_interval(row)) for row in rows],
        reach=max(map(abs, ends)) or 1,
        adjusted=display.met_unevenly(rows),
        planned=None if results._run.get("finished") else results._run.get("games"),
        embedded=counted(len(shelf.blocks) * players, "game"),
        terms=terms,
        display=display,
        data=data,
        style=(_HERE / "page.css").read_text("utf-8"),
        script="\n".join(
            (_HERE / f"{part}.js").read_text("utf-8")
            for part in ("dom", "cards", "viewer", "charts", "page")
        ),
    )


def _interval(row: Standing) -> tuple[float | None, float | None, float | None]:
    """The margin that the ranks rest on, which is the adjusted one where there is one."""
    if row.adjusted_low is None:
        return row.margin, row.margin_low, row.margin_high
    return row.adjusted_margin, row.adjusted_low, row.adjusted_high


def _summary(row: Standing) -> list[tuple[str, str]]:
    return [
        ("Rank", str(row.rank) + (" (benched)" if row.benched else "")),
        ("Margin", display.with_interval(row.margin, row.margin_high)),
        ("Games", f"{row.games:,}"),
        ("Bids made", display.figure(row.bids_made, ".0%")),
        ("Time per move", display.duration(row.ms_per_move)),
        ("Faults", f"{row.faults:,}"),
    ]
