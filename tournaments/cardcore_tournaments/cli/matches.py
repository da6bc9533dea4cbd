"""The commands that play games: `run`, `compare` and `tune`."""

from pathlib import Path
from typing import Any

import click

from cardcore_tournaments.cli.command import Command, hash_as_workers_do, say, warn
from cardcore_tournaments.cli.shared import (
    FILE,
    cluster_option,
    formats,
    game_option,
    installed,
    isolation_option,
    json_option,
    memory_option,
    one_format,
    players_option,
    plugin_option,
    seed_option,
    together,
    workers_option,
)

_EXIT = {"better": 0, "equal": 0, "worse": 1, "undecided": 3}
_hosting = together(
    workers_option,
    click.option(
        "--move-time",
        type=float,
        metavar="SECONDS",
        help="The time limit for one move, or 0 for no limit.  [default: 2]",
    ),
    memory_option,
    isolation_option(),
    cluster_option,
    click.option(
        "--foreground",
        is_flag=True,
        default=None,
        help="Run every bot in this process, with your rights, so that breakpoint() works.",
    ),
)


@click.command(cls=Command)
@click.argument("tournament", required=False, type=FILE)
@game_option
@plugin_option
@players_option
@click.option(
    "--bot",
    "bots",
    multiple=True,
    metavar="SPEC",
    help="A bot to enter: an installed bot such as heuristic, bot.py[:Class][:k=v,...], folder/ or "
    "'cmd:node bot.js'. Put NAME= first to name it. Repeatable.",
)
@click.option(
    "--games",
    type=int,
    help="The total number of games, rounded up to whole blocks of one game for each seat.  "
    "[default: 400, or more for many bots]",
)
@seed_option
@click.option(
    "--schedule",
    type=click.Choice(["balanced", "gauntlet", "adaptive"], case_sensitive=False),
    help="How to choose tables when there are more bots than seats: all bots play equally often, "
    "the first bot plays every game, or bots with uncertain ranks play most.  [default: balanced]",
)
@click.option(
    "--partners",
    type=click.Choice(["copies", "mixed"], case_sensitive=False),
    help="Whether a bot's partners are copies of itself or other bots.  [default: copies]",
)
@click.option(
    "--out",
    metavar="FILE",
    help="The results file. If it exists, its run is resumed.  [default: a file in results/]",
)
@_hosting
@formats
def run(
    tournament: Path | None, as_json: bool, as_csv: bool, bom: bool, timing: bool, **flags: Any
) -> None:
    """Play a tournament and print the standings.

    TOURNAMENT is an optional YAML file of settings, which the options override. To resume a run
    that was stopped, give the same command again.
    """
    from cardcore_tournaments.output import display
    from cardcore_tournaments.running.progress import progress_bar
    from cardcore_tournaments.running.settings import gather, may_ask_for_foreground
    from cardcore_tournaments.running.start import run_tournament
    from cardcore_tournaments.storage.stored_run import StoredRun

    one_format(as_json, as_csv, bom)
    if flags["foreground"] or (tournament and may_ask_for_foreground(tournament)):
        hash_as_workers_do()
    gathered = gather(tournament, flags, installed())
    warn(*gathered.game.warnings())
    with progress_bar(live=not gathered.settings.foreground) as listener:
        path = run_tournament(gathered, listener)
    results = StoredRun(path)
    display.print_standings(results, as_json, as_csv, bom, timing)
    for line in display.first_faults(results):
        say(line, err=True)


@click.command(cls=Command)
@click.argument("new")
@click.argument("old")
@game_option
@plugin_option
@players_option
@click.option(
    "--field",
    multiple=True,
    metavar="SPEC",
    help="An opponent for both bots to play, instead of each other. Repeatable.",
)
@click.option(
    "--tolerance",
    default=1.0,
    show_default=True,
    help="The largest difference, in points a game, that counts as equal.",
)
@click.option(
    "--max-games",
    "games",
    type=int,
    help="Stop as undecided after this many games.  [default: 20000]",
)
@seed_option
@click.option("--out", metavar="FILE", help="Save the games in this results file.")
@_hosting
@json_option
def compare(
    new: str, old: str, field: tuple[str, ...], tolerance: float, as_json: bool, **flags: Any
) -> None:
    """Find out whether the bot NEW is better than the bot OLD.

    Play stops as soon as the answer is statistically clear.
    The exit status is 0 for better or equal, 1 for worse, and 3 for undecided. It is also 1
    if NEW has faults and OLD has none.
    """
    from cardcore_tournaments.output import display
    from cardcore_tournaments.running.api import gather_comparison
    from cardcore_tournaments.running.comparing import run_comparison
    from cardcore_tournaments.running.progress import progress_bar

    if flags["foreground"]:
        hash_as_workers_do()
    gathered = gather_comparison(new, old, field, flags, installed())
    warn(*gathered.game.warnings())
    with progress_bar(live=not flags["foreground"], saves=bool(flags["out"])) as listener:
        comparison = run_comparison(gathered, tolerance, listener)
    display.print_comparison(comparison, as_json)
    click.get_current_context().exit(_EXIT["worse" if comparison.broke else comparison.verdict])


@click.command(cls=Command)
@click.argument("spec")
@click.option(
    "--option",
    "options",
    multiple=True,
    metavar="NAME=A,B,C",
    help="An option of the bot, and the values to try. Repeat it to try every combination.",
)
@click.option(
    "--field",
    multiple=True,
    metavar="SPEC",
    help="An opponent for the settings to play. Repeatable.  [default: the untuned bot]",
)
@game_option
@plugin_option
@players_option
@click.option(
    "--max-games", "games", type=int, help="The most games to play in total.  [default: 20000]"
)
@seed_option
@_hosting
@json_option
def tune(
    spec: str, options: tuple[str, ...], field: tuple[str, ...], as_json: bool, **flags: Any
) -> None:
    """Find the best options for the bot SPEC, and confirm them on fresh cards.

    Every combination of options plays the same cards, and clear losers are dropped early. The
    exit status is 1 if every combination is benched for its faults.
    """
    from cardcore_tournaments.running.progress import progress_bar
    from cardcore_tournaments.tuning.display import print_findings
    from cardcore_tournaments.tuning.tune import Tuning

    if flags["foreground"]:
        hash_as_workers_do()
    tuning = Tuning(spec, options, field, flags, installed())
    warn(*tuning.tournament.game.warnings())
    with progress_bar(live=not flags["foreground"], saves=False) as listener:
        findings = tuning.run(listener)
    print_findings(findings, as_json)
    click.get_current_context().exit(0 if findings.best else 1)
