"""The commands that read a results file."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cardcore_tournaments.cli.shared import FILE, formats, installed, one_format, say

if TYPE_CHECKING:
    from cardcore_tournaments import Results, StoredGame


def _open_game(file: Path, index: int) -> tuple[Results, StoredGame]:
    from cardcore import InputError
    from cardcore_tournaments import Results

    results = Results(file)
    if not 0 <= index < len(results):
        numbers = f"Its games are 0 to {len(results) - 1}." if len(results) else "It has none yet."
        raise InputError(f"{file} has no game {index}. {numbers}")
    return results, results[index]


@click.command()
@click.argument("file", type=FILE)
@formats
def standings(file: Path, as_json: bool, as_csv: bool, timing: bool) -> None:
    """Print the standings of a results file, even while its run goes on."""
    from cardcore_tournaments import Results, display

    one_format(as_json, as_csv)
    display.print_standings(Results(file), as_json, as_csv, timing)


@click.command()
@click.argument("file", type=FILE)
def export(file: Path) -> None:
    """Write every game as one line of JSON."""
    import json
    import sys

    from cardcore_tournaments import Results

    for game in Results(file):
        sys.stdout.write(json.dumps(game.to_json()) + "\n")
    sys.stdout.flush()


@click.command()
@click.argument("file", type=FILE)
@click.argument("game", type=int)
@click.option(
    "--ask",
    metavar="SPEC",
    help="Ask this bot what it would have done. `search` also prices the moves.",
)
@click.option(
    "--seat", metavar="NUMBER|NAME", help="With --ask: only this seat, or this bot's seats."
)
def replay(file: Path, game: int, ask: str | None, seat: str | None) -> None:
    """Show one game, trick by trick. Games count from 0."""
    from cardcore import InputError
    from cardcore_tournaments.entrants import read_one
    from cardcore_tournaments.transcript import transcript

    if seat is not None and ask is None:
        raise click.UsageError("--seat goes with --ask.")
    results, stored = _open_game(file, game)
    say("\n".join(transcript(results, stored)))
    if ask is not None:
        from cardcore_tournaments.review import review

        seats = [n for n, name in enumerate(stored.seats) if seat in (None, name, str(n))]
        if not seats:
            names = ", ".join(dict.fromkeys(stored.seats))
            raise InputError(f"No seat is '{seat}'. Write 0 to {results.players - 1}, or: {names}.")
        say("\n".join(review(results, stored, seats, read_one(ask, installed()))))


@click.command()
@click.argument("file", type=FILE)
@click.option(
    "--out", type=FILE, metavar="PAGE.html", help="Where to write it.  [default: beside FILE]"
)
@click.option(
    "--replay",
    "replays",
    multiple=True,
    metavar="GAME|A-B",
    help="Embed these games too. Repeat it.",
)
def report(file: Path, out: Path | None, replays: tuple[str, ...]) -> None:
    """Write the standings, charts and replays as one page that works offline."""
    import re

    from cardcore import InputError
    from cardcore_tournaments import Results
    from cardcore_tournaments.report import write_report

    results, wanted = Results(file), list[int]()
    for part in (part.strip() for given in replays for part in given.split(",")):
        found = re.fullmatch(r"([0-9]{1,12})(?:(?:-|\.\.)([0-9]{1,12}))?", part)
        if not found:
            raise InputError(
                f"Cannot read --replay '{part}'. Write a game, as 12, or a range, as 40-59."
            )
        first, last = sorted(int(number or found[1]) for number in found.groups())
        if last >= len(results):
            raise InputError(f"{file} has no game {last}: it has {len(results):,}, from 0.")
        wanted += range(first, last + 1)
    out = out or file.with_suffix(".html")
    write_report(results, out, wanted)
    say(f"Wrote {out} ({out.stat().st_size / 1e6:.1f} MB).", err=True)


@click.command()
@click.argument("file", type=FILE)
@click.option("--bot", metavar="NAME", help="Only this bot's faults.")
@click.option("--all", "every", is_flag=True, help="Every fault, not only the first of each sort.")
def faults(file: Path, bot: str | None, every: bool) -> None:
    """Show bots' faults, each with its traceback, output and a command that reproduces it."""
    from cardcore_tournaments import Results
    from cardcore_tournaments.transcript import fault_reports

    for report in fault_reports(Results(file), bot, every):
        say(report)


@click.command()
@click.argument("file", type=FILE)
@click.argument("game", type=int)
@click.option("--fault", default=0, show_default=True, help="Which fault of that game, from 0.")
@click.option("--bot", metavar="SPEC", help="Ask this bot, not the one that played.")
@click.option(
    "--pdb", "debug", is_flag=True, help="Open the debugger at an exception, and lift the limits."
)
def reproduce(file: Path, game: int, fault: int, bot: str | None, debug: bool) -> None:
    """Take a bot through a stored game to the decision at which it failed.

    It runs here, with its code as it is now. The exit status is 0 if it no longer fails.
    """
    from cardcore_tournaments.reproduce import reproduce_fault

    results, stored = _open_game(file, game)
    fails = reproduce_fault(results, stored, fault, bot, debug, lambda text: say(text, err=True))
    click.get_current_context().exit(int(fails))
