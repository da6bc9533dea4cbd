"""The commands about bots."""

import click

from cardcore_tournaments.cli.shared import installed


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
