"""The `cardcore` command. Subcommands import what they need lazily, to keep `--help` quick."""

import io
import sys

import click

from cardcore_tournaments.cli import bots, league, matches, playing, reading, rules
from cardcore_tournaments.cli.command import OWN_PROCESS, Group


def _show_version(context: click.Context, option: click.Parameter, asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        from cardcore import extension

        click.echo(f"cardcore, version {version('cardcore')}\n{extension.status()}")
        context.exit()


@click.group(cls=Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--version",
    is_flag=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version, and whether the engine is compiled.",
)
def cli() -> None:
    """Run bot tournaments and leagues, and play card games with your own rules."""


for command in (
    *(matches.run, matches.compare, matches.tune, league.league, playing.play, reading.report),
    *(reading.standings, reading.export, reading.replay, reading.faults, reading.reproduce),
    *(rules.rules, rules.plugins, bots.bots),
):
    cli.add_command(command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    cli(prog_name="cardcore", obj=OWN_PROCESS)
