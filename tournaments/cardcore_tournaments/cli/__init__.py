"""The `cardcore` command. Commands import what they need when they run, to keep `--help` quick."""

import io
import os
import sys
from typing import Any

import click

from cardcore_tournaments.cli import bots, matches, playing, reading, rules


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("\nStopped.", err=True)
            ctx.exit(130)
        except (ValueError, OSError) as error:
            from cardcore import InputError
            from cardcore_tournaments.text import printable

            # Click itself ends quietly on a closed pipe.
            if isinstance(error, BrokenPipeError) or not isinstance(error, InputError | OSError):
                raise
            click.echo(f"Error: {printable(str(error).strip(), lines=True)}", err=True)
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cardcore", prog_name="cardcore")
def cli() -> None:
    """Bot tournaments and house rules for trick-taking card games."""


for command in (
    *(matches.run, matches.compare, playing.play, reading.report),
    *(reading.standings, reading.export, reading.replay, reading.faults, reading.reproduce),
    *(rules.rules, rules.plugins, bots.bots),
):
    cli.add_command(command)


def main() -> None:
    # Bots that run in this process must hash strings as they do in a worker.
    runs_bots = {"--foreground", "reproduce", "--ask"} & set(sys.argv[1:])
    if runs_bots and os.environ.get("PYTHONHASHSEED") != "0" and sys.platform != "win32":
        command = [sys.executable, "-P", "-m", "cardcore_tournaments", *sys.argv[1:]]
        os.execve(sys.executable, command, {**os.environ, "PYTHONHASHSEED": "0"})
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    cli(prog_name="cardcore")
