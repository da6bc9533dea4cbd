"""The commands that play games: `run` and `compare`."""

from pathlib import Path
from typing import Any

import click

from cardcore_tournaments.cli.shared import (
    FILE,
    formats,
    game_option,
    installed,
    json_option,
    one_format,
    players_option,
    say,
    seed_option,
    together,
)

_EXIT = {"better": 0, "equal": 0, "worse": 1, "undecided": 3}
_hosting = together(
    click.option("--workers", type=int, help="Worker processes.  [default: one for each core]"),
    click.option(
        "--move-time",
        type=float,
        metavar="SECONDS",
        help="The limit for one move; 0 for none.  [default: 2]",
    ),
    click.option(
        "--memory", type=int, metavar="MB", help="The limit for one process.  [default: 2048]"
    ),
    click.option(
        "--isolation",
        type=click.Choice(["worker", "process"], case_sensitive=False),
        help="Run bots inside the workers, or each seat in its own process.  [default: worker]",
    ),
    click.option(
        "--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler."
    ),
    click.option(
        "--foreground",
        is_flag=True,
        default=None,
        help="Run bots in this process, so that breakpoint() works.",
    ),
)


@click.command()
@click.argument("tournament", required=False, type=FILE)
@game_option
@players_option
@click.option(
    "--bot",
    "bots",
    multiple=True,
    metavar="SPEC",
    help=(
        "A bot, as [NAME=]heuristic, bot.py[:Class][:k=v,...], folder/ or 'cmd:node "
        "bot.js'. Repeat it."
    ),
)
@click.option(
    "--games", type=int, help="The total, rounded up to whole blocks.  [default: 400 or more]"
)
@seed_option
@click.option(
    "--schedule",
    type=click.Choice(["balanced", "gauntlet", "adaptive"], case_sensitive=False),
    help="In a gauntlet, the first bot plays every game.  [default: balanced]",
)
@click.option(
    "--out", metavar="FILE", help="The results file, resumed if it exists.  [default: in results/]"
)
@_hosting
@formats
def run(tournament: Path | None, as_json: bool, as_csv: bool, timing: bool, **flags: Any) -> None:
    """Play a tournament and print the standings.

    Flags override the TOURNAMENT file. The same command goes on with a run that was stopped.
    """
    from cardcore_tournaments import Results, display
    from cardcore_tournaments.opening import run_tournament
    from cardcore_tournaments.progress import progress_bar
    from cardcore_tournaments.settings import gather

    one_format(as_json, as_csv)
    gathered = gather(tournament, flags, installed())
    for warning in gathered.game.warnings():
        say(f"Warning: {warning}", err=True)
    with progress_bar(live=not gathered.settings.foreground) as listener:
        path = run_tournament(gathered, listener)
    results = Results(path)
    display.print_standings(results, as_json, as_csv, timing)
    for line in display.first_faults(results):
        say(line, err=True)


@click.command()
@click.argument("new")
@click.argument("old")
@game_option
@players_option
@click.option(
    "--field", multiple=True, metavar="SPEC", help="Play each against these bots, not each other."
)
@click.option(
    "--tolerance", default=1.0, show_default=True, help="Points a game that count as equal."
)
@click.option("--max-games", "games", type=int, help="Give up after this many.  [default: 20000]")
@seed_option
@click.option("--out", metavar="FILE", help="Keep the games in a results file.")
@_hosting
@json_option
def compare(
    new: str, old: str, field: tuple[str, ...], tolerance: float, as_json: bool, **flags: Any
) -> None:
    """Find out whether the bot NEW is better than OLD, and stop when that is known.

    The exit status is 0 for better or equal, 1 for worse, and 3 for undecided. It is also 1
    if NEW has faults and OLD has none.
    """
    from cardcore_tournaments import display
    from cardcore_tournaments.api import gather_comparison
    from cardcore_tournaments.comparison import run_comparison
    from cardcore_tournaments.progress import progress_bar

    gathered = gather_comparison(new, old, field, flags, installed())
    with progress_bar(live=not gathered.settings.foreground) as listener:
        comparison = run_comparison(gathered, tolerance, listener)
    display.print_comparison(comparison, as_json)
    click.get_current_context().exit(_EXIT["worse" if comparison.broke else comparison.verdict])
