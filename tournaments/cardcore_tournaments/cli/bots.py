"""The `cardcore bots` commands."""

from pathlib import Path
from typing import Any

import click

from cardcore_tournaments.cli.command import Group, say
from cardcore_tournaments.cli.shared import (
    FILE,
    installed,
    isolation_option,
    memory_option,
    plugin_option,
)


@click.group(cls=Group)
def bots() -> None:
    """List, create and check bots."""


@bots.command("list")
def list_bots() -> None:
    """List the installed bots and their options."""
    from cardcore_tournaments.entries.entrants import options_of
    from cardcore_tournaments.output.tables import print_rows

    rows = []
    for name, bot in sorted(installed().offered("bot").items()):
        shown = (o.name + f"={o.default}" * (o.default is not o.empty) for o in options_of(bot))
        rows.append((name, " ".join(shown), (bot.__doc__ or "").strip().partition("\n")[0]))
    print_rows(("Bot", "Options", "About"), rows)


@bots.command()
@click.argument("name")
@click.option(
    "--plugin", is_flag=True, help="Create an installable package with tests, instead of one file."
)
def new(name: str, plugin: bool) -> None:
    """Create a working starter bot in the file NAME.py."""
    from cardcore_tournaments.bot_tools.scaffold import new_bot
    from cardcore_tournaments.output.text import command

    path = new_bot(name, plugin, installed())
    say(f"Wrote {path}. Next:")
    if plugin:
        say(f"  {command('pip', 'install', '-e', path.absolute())}\n  {command('pytest', path)}")
        say("  cardcore bots list")
    else:
        say(f"  {command('cardcore', 'run', '--bot', path, '--bot', 'greedy')}")
        say(f"  {command('cardcore', 'bots', 'check', path)}")


@bots.command()
@click.argument("spec")
@click.option(
    "--league",
    type=FILE,
    metavar="FOLDER",
    help="Check the bot under the rules and limits of this league, or of this league's kit.",
)
@click.option(
    "--game", "games", multiple=True, metavar="NAME|FILE", help="Check only this game. Repeatable."
)
@plugin_option
@click.option(
    "--games",
    "length",
    type=click.IntRange(0),
    help="The number of games against each opponent or, with --league, in each event.  "
    "[default: 64, or 40 with --league]",
)
@click.option(
    "--move-time", type=float, metavar="SECONDS", help="The time limit for one move.  [default: 2]"
)
@memory_option
@isolation_option("sandbox, as in a league")
def check(
    spec: str,
    league: Path | None,
    games: tuple[str, ...],
    plugins: tuple[str, ...],
    length: int | None,
    **settings: Any,
) -> None:
    """Check a bot for faults, speed, repeatability and strength.

    The bot plays several games at several table sizes. If SPEC is a folder or a zip, every bot
    in it is checked. The exit status is 1 if any bot needs fixing.
    """
    if league is None:
        from cardcore_tournaments.bot_tools.bot_check import check_bots

        if plugins and not games:
            raise click.UsageError("--plugin needs --game, with a rule file that uses the plugin.")
        sound = check_bots(
            spec, games, 64 if length is None else length, settings, installed(plugins), say
        )
    else:
        from cardcore_tournaments.league.checking import check_for_league

        decided = {"--game": games or None, "--plugin": plugins or None}
        decided |= {"--move-time": settings["move_time"], "--memory": settings["memory"]}
        for flag, value in decided.items():
            if value is not None:
                raise click.UsageError(f"--league sets the games and the limits. Drop {flag}.")
        length = 40 if length is None else length
        sound = check_for_league(spec, league, length, settings["isolation"], installed(), say)
    click.get_current_context().exit(0 if sound else 1)
