"""Options and start-up steps that several commands have."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from cardcore import Registry

F = TypeVar("F", bound=Callable[..., Any])
FILE = click.Path(path_type=Path, readable=False)


def together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def apply(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


game_option = click.option(
    "--game", metavar="NAME|FILE", help="A preset or a YAML file.  [default: oh-hell]"
)
players_option = click.option("--players", type=int, help="The table size.")
seed_option = click.option(
    "--seed", type=int, help="Fixes the cards and the bots' luck.  [default: random]"
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
formats = together(
    json_option,
    click.option("--csv", "as_csv", is_flag=True, help="Print CSV."),
    click.option(
        "--timing", is_flag=True, help="Add time per move, which varies between runs, to JSON."
    ),
)


def one_format(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise click.UsageError("Choose --json or --csv, not both.")


def say(text: str, err: bool = False) -> None:
    """Print text that may hold a user's words."""
    from cardcore_tournaments.text import printable

    click.echo(printable(text, lines=True), err=err)


def installed() -> Registry:
    """The plugins, after a warning about each that is broken."""
    from cardcore import Registry

    registry = Registry()
    for plugin in registry._plugins:
        if plugin.error:
            say(f"Warning: the plugin {plugin} did not load: {plugin.error}", err=True)
    return registry
