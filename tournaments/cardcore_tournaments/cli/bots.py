"""The commands about bots."""

import click

from cardcore_tournaments.cli.shared import installed, say


@click.group()
def bots() -> None:
    """List, start and check bots."""


@bots.command("list")
def list_bots() -> None:
    """List the installed bots and their options."""
    import inspect

    from cardcore_tournaments.display import print_rows

    rows = []
    for name, bot in sorted(installed().offered("bot").items()):
        options = list(inspect.signature(bot.__init__).parameters.values())[1:]
        shown = " ".join(
            o.name if o.default is o.empty else f"{o.name}={o.default}" for o in options
        )
        rows.append((name, shown, (bot.__doc__ or "").strip().partition("\n")[0]))
    print_rows(("Bot", "Options", "About"), rows)


@bots.command()
@click.argument("name")
@click.option(
    "--plugin", is_flag=True, help="Write a package that installs, with a test, not one file."
)
def new(name: str, plugin: bool) -> None:
    """Write a bot that plays at once."""
    from cardcore_tournaments.scaffold import new_bot
    from cardcore_tournaments.text import command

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
    "--game", "games", multiple=True, metavar="NAME|FILE", help="Try only this game. Repeat it."
)
@click.option(
    "--games",
    "length",
    default=64,
    type=click.IntRange(0),
    show_default=True,
    help="Games against each shipped bot.",
)
@click.option(
    "--move-time", type=float, metavar="SECONDS", help="The limit for one move.  [default: 2]"
)
def check(spec: str, games: tuple[str, ...], length: int, move_time: float | None) -> None:
    """Try a bot across games and table sizes. The exit status is 1 if it needs mending."""
    from cardcore_tournaments.checkup import Checkup

    sound = Checkup(spec, move_time, installed(), say).run(games, length)
    click.get_current_context().exit(0 if sound else 1)
