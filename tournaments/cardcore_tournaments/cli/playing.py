"""The command that seats people at a table."""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from cardcore_tournaments.cli.command import Command, hash_as_workers_do, say, warn
from cardcore_tournaments.cli.shared import (
    game_option,
    installed,
    isolation_option,
    players_option,
    plugin_option,
    seed_option,
)

if TYPE_CHECKING:
    from cardcore_tournaments.running.settings import Tournament

_ONLY_FOR_WEB = ("humans", "together", "host", "port", "pace", "move_time")


@click.command(cls=Command)
@game_option
@plugin_option
@players_option
@click.option(
    "--bot",
    "bots",
    multiple=True,
    metavar="SPEC",
    help="A bot for the free seats. Repeatable.  [default: heuristic]",
)
@seed_option
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the game in this new results file, for `replay`.",
)
@isolation_option("sandbox for other people's code; otherwise worker, or process with --web")
@click.option("--web", is_flag=True, help="Play in a browser, and print a link for each person.")
@click.option(
    "--humans",
    type=click.IntRange(min=1),
    default=1,
    show_default=True,
    help="With --web: the number of people who play.",
)
@click.option("--together", is_flag=True, help="With --web: seat the people as partners.")
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="With --web: the address to listen on. 0.0.0.0 lets in other devices on your network.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    help="With --web: the port to listen on.  [default: any free port]",
)
@click.option(
    "--pace",
    type=click.FloatRange(0, 10),
    default=0.6,
    show_default=True,
    metavar="SECONDS",
    help="With --web: the pause before a bot's move is shown.",
)
@click.option(
    "--move-time",
    type=float,
    metavar="SECONDS",
    help="With --web: a bot's time limit for one move; 0 for none.  [default: 2]",
)
def play(
    bots: tuple[str, ...],
    seed: int | None,
    out: Path | None,
    web: bool,
    humans: int,
    together: bool,
    host: str,
    port: int,
    pace: float,
    **flags: Any,
) -> None:
    """Play against bots in the terminal, or with friends in a browser."""
    for name in () if web else _ONLY_FOR_WEB:
        if click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT:
            raise click.UsageError(f"--{name.replace('_', '-')} goes with --web.")
    if math.isnan(pace):
        raise click.UsageError("--pace must be a number of seconds.")
    hash_as_workers_do()
    from cardcore_tournaments.hosting.processes.watchdog import Limits
    from cardcore_tournaments.planning.secret_seeds import draw_seed
    from cardcore_tournaments.playing.session import TablePlan
    from cardcore_tournaments.running import isolation
    from cardcore_tournaments.running.settings import gather

    found = gather(None, {**flags, "bots": bots or ["heuristic"]}, installed(), seat_each=False)
    warn(*found.game.warnings())
    game, settings = found.game, found.settings
    players = _table_size(found, humans, len(found.entrants) if bots else 0)
    seed = draw_seed() if seed is None else seed
    purpose = isolation.Purpose.SERVING if web else isolation.Purpose.CONTEST
    isolated = isolation.isolate(found.entrants, settings.isolation, purpose)
    out = out and out.expanduser()
    entrants = isolation.with_files(isolated.entrants, [out] if out else [])
    if humans < players:
        say(isolated.describe(here=True), err=True)
    if web:
        from cardcore_tournaments.web.serving import people_at, play_in_browser

        people = people_at(game.rules(players), humans, together)
        limits = Limits.of(settings.move_time, settings.memory)
        play_in_browser(
            TablePlan(game, players, people, entrants, limits), seed, out, (host, port), pace, say
        )
    else:
        from rich.console import Console

        from cardcore_tournaments.terminal.game import play_in_terminal

        limits = isolation.limits_beside_a_person(entrants)
        plan = TablePlan(game, players, {0: "You"}, entrants, limits)
        play_in_terminal(plan, seed, out, Console(highlight=False))


def _table_size(found: Tournament, people: int, bots: int) -> int:
    """Return the game's usual table size, unless the people and the named bots need another."""
    from cardcore_tournaments.playing.session import check_room

    size, wanted = found.players, people + bots
    is_free = found.settings.players is None
    if is_free and (bots > 1 or wanted > size) and wanted in found.game.table_sizes:
        size = wanted
    check_room(size, people, bots)
    return size
