"""Options and start-up steps that several commands share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cardcore_tournaments.cli.command import warn

if TYPE_CHECKING:
    from cardcore import Registry

FILE = click.Path(path_type=Path, readable=False)


def together(*decorators: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda command: reduce(lambda inner, outer: outer(inner), reversed(decorators), command)


game_option = click.option(
    "--game", metavar="NAME|FILE", help="A preset's name, or a rule file.  [default: oh-hell]"
)
plugin_option = click.option(
    "--plugin",
    "plugins",
    multiple=True,
    metavar="FILE.py",
    help="Load a rule plugin from this Python file. Repeatable.",
)
players_option = click.option("--players", type=int, help="The number of players at a table.")
seed_option = click.option(
    "--seed",
    type=int,
    help="The seed of the cards and the bots' random numbers.  [default: random]",
)
workers_option = click.option(
    "--workers", type=int, help="The number of worker processes.  [default: one for each core]"
)
memory_option = click.option(
    "--memory", type=int, metavar="MB", help="The memory limit for one bot.  [default: 2048]"
)
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
csv_options = together(
    click.option("--csv", "as_csv", is_flag=True, help="Print CSV."),
    click.option("--bom", is_flag=True, help="Start the CSV with a byte-order mark, for Excel."),
)
formats = together(
    json_option,
    csv_options,
    click.option(
        "--timing",
        is_flag=True,
        help="Include the time per move, which varies between runs, in JSON.",
    ),
)


def isolation_option(
    default: str = "sandbox for other people's code, and worker for your own",
) -> Callable[[Any], Any]:
    return click.option(
        "--isolation",
        type=click.Choice(["worker", "process", "sandbox"], case_sensitive=False),
        help="Where bots run: inside the worker processes, in a separate process for each seat, "
        "or in a sandboxed process for each seat.  "
        f"[default: {default}]",
    )


def one_format(as_json: bool, as_csv: bool, bom: bool) -> None:
    if bom and not as_csv:
        raise click.UsageError("--bom needs --csv.")
    if as_json and as_csv:
        raise click.UsageError("Choose --json or --csv, not both.")


def installed(files: Sequence[str] = ()) -> Registry:
    """Return a registry of the installed plugins and these files. Warn of any that is broken."""
    from cardcore import Registry
    from cardcore.loading.registry import plugins_of, with_plugins

    registry = Registry()
    for plugin in plugins_of(registry):
        if plugin.error:
            warn(f"the plugin {plugin} did not load: {plugin.error}")
    return with_plugins(registry, files)
