"""Behaviour that all commands share: checking options, and printing errors and warnings."""

import os
import sys
import warnings
from functools import cache
from typing import Any

import click

from cardcore_tournaments.output.text import printable

OWN_PROCESS = object()
"""The context's `obj` when the command owns its process, rather than being called from Python."""


def say(text: str, err: bool = False) -> None:
    """Print text that may contain a user's words, with control characters escaped."""
    click.echo(printable(text, lines=True), err=err)


def warn(*texts: str) -> None:
    for text in texts:
        say(f"Warning: {text}", err=True)


def hash_as_workers_do() -> None:
    """Restart the command with PYTHONHASHSEED=0 if needed. Call this before any input or output.

    Without it, a bot that iterates over a set of strings would play differently in this process
    than in a worker.
    """
    ours = click.get_current_context().obj is OWN_PROCESS
    if ours and sys.flags.hash_randomization and sys.platform != "win32":
        command = [sys.executable, "-P", "-m", "cardcore_tournaments", *sys.argv[1:]]
        os.execve(sys.executable, command, {**os.environ, "PYTHONHASHSEED": "0"})


class Command(click.Command):
    """Refuses a repeated flag that takes one value, and shows bad input without a traceback."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args([*args])
        rest = super().parse_args(ctx, args)
        for option in () if ctx.resilient_parsing else given:
            one_value = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
            if one_value and given.count(option) > 1:
                ctx.fail(f"{option.opts[0]} is repeated, but takes one value. Give it once.")
        return rest

    def invoke(self, ctx: click.Context) -> Any:
        # A file may be read many times, but each of its warnings should appear once.
        usual, warn_once = warnings.showwarning, cache(warn)

        def show(message: Any, category: type[Warning], *more: Any) -> None:
            # A quiet listener issues its warnings as RuntimeWarning.
            if category in (UnicodeWarning, RuntimeWarning):
                warn_once(str(message))
            else:
                usual(message, category, *more)

        try:
            with warnings.catch_warnings(action="always", category=UnicodeWarning):
                warnings.showwarning = show  # type: ignore[assignment]
                return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("\nStopped.", err=True)
            ctx.exit(130)
        except (ValueError, OSError) as error:
            from cardcore import InputError

            # Click itself ends quietly on a closed pipe.
            if isinstance(error, BrokenPipeError) or not isinstance(error, InputError | OSError):
                raise
            say(f"Error: {str(error).strip()}", err=True)
            ctx.exit(2)


class Group(click.Group):
    """Makes each of its commands a `Command`."""

    command_class = Command
