"""Defines the commands that read a results file."""

from __future__ import annotations

import json
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cardcore_tournaments.cli.command import Command, hash_as_workers_do, say, warn
from cardcore_tournaments.cli.shared import (
    FILE,
    csv_options,
    formats,
    installed,
    isolation_option,
    one_format,
    plugin_option,
)

if TYPE_CHECKING:
    from cardcore_tournaments.planning.limits import Isolation
    from cardcore_tournaments.storage.stored_run import StoredRun


def _read(file: Path, plugins: tuple[str, ...] = (), rated: bool = True) -> StoredRun:
    from cardcore_tournaments.storage.stored_run import StoredRun

    return StoredRun(file, rated, plugins)


@click.command(cls=Command)
@click.argument("file", type=FILE)
@click.option(
    "--pairs",
    is_flag=True,
    help="Print each bot's lead over each other bot, with its 95% confidence interval.",
)
@formats
def standings(
    file: Path, pairs: bool, as_json: bool, as_csv: bool, bom: bool, timing: bool
) -> None:
    """Print the standings of a results file. Its run may still be in progress."""
    from cardcore_tournaments.output.display import print_standings
    from cardcore_tournaments.output.head_to_head import print_pairs

    one_format(as_json, as_csv, bom)
    if pairs and timing:
        raise click.UsageError("--pairs prints no times, so it cannot be used with --timing.")
    if pairs:
        print_pairs(_read(file), as_json, as_csv, bom)
    else:
        print_standings(_read(file), as_json, as_csv, bom, timing)


@click.command(cls=Command)
@click.argument("file", type=FILE)
@click.option(
    "--table",
    type=click.Choice(["games", "deals", "moves"], case_sensitive=False),
    help="Write a flat table: a row for each seat in each game or deal, or for each move.",
)
@click.option(
    "--events", is_flag=True, help="Add each deal's events, with the seats that saw them."
)
@csv_options
@plugin_option
def export(
    file: Path, plugins: tuple[str, ...], table: str | None, events: bool, as_csv: bool, bom: bool
) -> None:
    """Write every game, or every row of a table, as one line of JSON."""
    one_format(False, as_csv, bom)
    if table and events:
        raise click.UsageError(
            "--events applies to whole games, so it cannot be used with --table."
        )
    if table:
        from cardcore_tournaments.output.export import write_table
        from cardcore_tournaments.storage.flat_tables import flat_table

        write_table(
            flat_table(_read(file, plugins, rated=False), table), sys.stdout.buffer, as_csv, bom
        )
        return
    if as_csv:
        raise click.UsageError("--csv goes with --table games, deals or moves.")
    for game in _read(file, plugins).games(exact=events):
        sys.stdout.write(json.dumps(game.to_json(events)) + "\n")
    sys.stdout.flush()


@click.command(cls=Command)
@click.argument("file", type=FILE)
@click.argument("game", type=int)
@click.option(
    "--ask",
    metavar="SPEC",
    help="Ask this bot what it would have done. `search` also estimates the cost of each move.",
)
@click.option(
    "--seat", metavar="NUMBER|NAME", help="Limit --ask to this seat, or to this bot's seats."
)
@plugin_option
@isolation_option()
def replay(
    file: Path,
    game: int,
    plugins: tuple[str, ...],
    ask: str | None,
    seat: str | None,
    isolation: Isolation | None,
) -> None:
    """Show one game, trick by trick. Games are numbered from 0."""
    from cardcore import InputError
    from cardcore_tournaments.output.transcript import transcript

    if ask is not None:
        hash_as_workers_do()
    elif seat is not None or isolation:
        raise click.UsageError(f"--{'isolation' if seat is None else 'seat'} needs --ask.")
    run = _read(file, plugins)
    stored = run.game(game)
    seats = [n for n, name in enumerate(stored.seats) if seat in (None, name, str(n))]
    if not seats:
        names = ", ".join(dict.fromkeys(stored.seats))
        raise InputError(
            f"No seat is '{seat}'. Pass a seat number from 0 to {run.players - 1}, or the name of "
            f"a bot in this game: {names}."
        )
    say("\n".join(transcript(run, stored)))
    if ask is not None:
        from cardcore_tournaments.bot_tools.bot_replay import named_bot
        from cardcore_tournaments.bot_tools.review import review
        from cardcore_tournaments.running.isolation import Purpose, isolate

        installed()
        isolated = isolate([named_bot(run, ask)], isolation, Purpose.AUTHORING)
        say(isolated.describe(here=True), err=True)
        say("\n".join(review(run, stored, seats, isolated.entrants[0])))


@click.command(cls=Command)
@click.argument("file", type=FILE)
@click.option(
    "--out", type=FILE, metavar="PAGE.html", help="The file to write.  [default: beside FILE]"
)
@click.option(
    "--replay",
    "replays",
    multiple=True,
    metavar="GAME|A-B",
    help="Also embed this game or range of games. The option can be repeated.",
)
@plugin_option
def report(
    file: Path, plugins: tuple[str, ...], out: Path | None, replays: tuple[str, ...]
) -> None:
    """Write the standings, charts and replays as one HTML page that works offline."""
    from cardcore_tournaments.output.text import command
    from cardcore_tournaments.report.page import named_games, write_report
    from cardcore_tournaments.report.replays import game_of

    run, out = _read(file, plugins), out or file.with_suffix(".html")
    write_report(run, out, named_games(run, replays))
    if run.spec.plugins and not game_of(run):
        warn(
            "The replays lack the details that need the rules, such as the points in a trick. To "
            f"include them, pass {command(*run.plugin_flags())}."
        )
    say(f"Wrote {out} ({out.stat().st_size / 1e6:.1f} MB).", err=True)


@click.command(cls=Command)
@click.argument("file", type=FILE)
@click.option("--bot", metavar="NAME", help="Show only this bot's faults.")
@click.option("--all", "every", is_flag=True, help="Show all faults, not just one of each sort.")
def faults(file: Path, bot: str | None, every: bool) -> None:
    """Show bots' faults, each with its traceback, output and a command that reproduces it."""
    from cardcore_tournaments.output.transcript import fault_reports

    for report in fault_reports(_read(file), bot, every):
        say(report)


@click.command(cls=Command)
@click.argument("file", type=FILE)
@click.argument("game", type=int)
@click.option(
    "--fault", default=0, show_default=True, help="The number of the fault in that game, from 0."
)
@click.option("--bot", metavar="SPEC", help="Ask this bot instead of the bot that played.")
@click.option(
    "--pdb",
    "debug",
    is_flag=True,
    help="Run the bot in this process with no limits, and open the debugger at an exception.",
)
@plugin_option
@isolation_option("that of the run")
def reproduce(
    file: Path,
    game: int,
    plugins: tuple[str, ...],
    fault: int,
    bot: str | None,
    debug: bool,
    isolation: Isolation | None,
) -> None:
    """Replay a stored game to a bot, up to the decision at which the bot failed.

    The bot's current code runs, under the run's isolation and limits. The exit status is 0 if the
    bot no longer fails, and 1 if it still does.
    """
    if debug:
        hash_as_workers_do()
    from cardcore_tournaments.bot_tools.reproduce import reproduce_fault

    run = _read(file, plugins)
    stored = run.game(game)
    fails = reproduce_fault(run, stored, fault, bot, debug, isolation, partial(say, err=True))
    click.get_current_context().exit(int(fails))
