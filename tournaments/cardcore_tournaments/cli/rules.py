"""The `cardcore rules` and `cardcore plugins` commands."""

import json

import click

from cardcore_tournaments.cli.command import Command, Group, say, warn
from cardcore_tournaments.cli.shared import installed, players_option, plugin_option


@click.group(cls=Group)
def rules() -> None:
    """List, show and check the rules of games."""


@rules.command("list")
@plugin_option
def list_games(plugins: tuple[str, ...]) -> None:
    """List the presets, which are the installed games."""
    from cardcore import InputError, load_game
    from cardcore.model.wording import span
    from cardcore_tournaments.output.tables import print_rows

    registry, rows = installed(plugins), []
    for name in registry.offered("game"):
        try:
            game = load_game(name, registry)
        except InputError as error:
            warn(f"the preset '{name}' is broken: {error}")
            continue
        also = f" Also called {', '.join(game.also_called)}." if game.also_called else ""
        rows.append((name, span(game.table_sizes), game.description + also))
    print_rows(("Game", "Players", "About"), sorted(rows))


@rules.command()
@click.argument("game")
@plugin_option
@players_option
@click.option("--cards", type=int, help="Show the score table for this hand size.")
@click.option("--yaml", "as_yaml", is_flag=True, help="Print the YAML, with `extends` resolved.")
def show(
    game: str, plugins: tuple[str, ...], players: int | None, cards: int | None, as_yaml: bool
) -> None:
    """Explain a preset or a rule file in plain English."""
    from cardcore import load_game
    from cardcore_tournaments.output import rulebook

    loaded = load_game(game, installed(plugins))
    loaded.rules(players)
    if as_yaml and cards is not None:
        raise click.UsageError("--cards is for the score table, which --yaml does not print.")
    warn(*loaded.warnings())
    if as_yaml:
        click.echo(rulebook.as_yaml(loaded).encode(), nl=False)
    else:
        say(rulebook.in_english(loaded, players, cards))


@rules.command()
@click.argument("file")
@plugin_option
def check(file: str, plugins: tuple[str, ...]) -> None:
    """Validate a rule file, and play it at every table size."""
    from cardcore import InputError, load_game
    from cardcore.model.errors import explained
    from cardcore.model.limits import MAX_DEALS
    from cardcore.model.wording import counted
    from cardcore.testing import check_rules

    game = load_game(file, installed(plugins))
    warn(*game.warnings())
    for players in game.table_sizes:
        compiled = game.rules(players)
        try:
            (record,) = check_rules(compiled, games=1, moves=300)
        except Exception as error:
            message = f"{file}: with {players} players, play fails: {explained(error)}"
            raise InputError(message) from error
        note = ""
        if len(record.deals) >= MAX_DEALS:
            note = " That is the limit on deals: weak players may never reach the end of the game."
        deals = counted(len(record.deals), "deal")
        say(f"{players} players: a game of random moves ended after {deals}.{note}")
    say(f"{game.name} is valid.")


@rules.command()
@click.option("--tournament", is_flag=True, help="Describe tournament files instead of rule files.")
@plugin_option
def schema(tournament: bool, plugins: tuple[str, ...]) -> None:
    """Print the JSON Schema of rule files, for completion in an editor."""
    from cardcore_tournaments.output.rulebook import rules_schema
    from cardcore_tournaments.running.settings import tournament_schema

    registry = installed(plugins)
    found = tournament_schema() if tournament else rules_schema(registry)
    click.echo(json.dumps(found, indent=2))


@click.command(cls=Command)
@plugin_option
def plugins(plugins: tuple[str, ...]) -> None:
    """List the installed plugins, and any that failed to load."""
    from cardcore import InputError, Registry
    from cardcore.loading.registry import find_offer, plugins_of, with_plugins
    from cardcore_tournaments.output.tables import print_rows

    registry, rows = with_plugins(Registry(), plugins), []
    for plugin in plugins_of(registry):
        offers = [f"{kind}s: {', '.join(names)}" for kind, names in plugin.offers.items() if names]
        about = f"FAILED: {plugin.error}" if plugin.error else "; ".join(offers)
        origin = (
            f"file {plugin.file.digest}" if plugin.file else f"{plugin.package} {plugin.version}"
        )
        rows.append((plugin.name, origin, about))
    print_rows(("Plugin", "Package", "Offers"), rows)
    for plugin in plugins_of(registry):
        if plugin.traceback:
            say(f"\nWhy '{plugin.name}' did not load:\n{plugin.traceback}")
    names = [plugin.name for plugin in plugins_of(registry) if not plugin.file]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two plugins are named '{twice[0]}'. Remove one.")
    for plugin in plugins_of(registry):
        for kind, offered in plugin.offers.items():
            for name in offered:
                find_offer(registry, kind, name)
