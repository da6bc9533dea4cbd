"""The commands about rules and plugins."""

import click

from cardcore_tournaments.cli.shared import installed, players_option, say


@click.group()
def rules() -> None:
    """List, read and check games."""


@rules.command("list")
def list_games() -> None:
    """List the presets."""
    from cardcore import InputError, load_game
    from cardcore.errors import span
    from cardcore_tournaments.display import print_rows

    registry, rows = installed(), []
    for name in registry.offered("game"):
        try:
            game = load_game(name, registry)
        except InputError as error:
            say(f"Warning: the preset '{name}' is broken: {error}", err=True)
            continue
        also = f" Also called {', '.join(game.also_called)}." if game.also_called else ""
        rows.append((name, span(game.table_sizes), game.description + also))
    print_rows(("Game", "Players", "About"), sorted(rows))


@rules.command()
@click.argument("game")
@players_option
@click.option("--cards", type=int, help="The hand size of the score table.")
@click.option("--yaml", "as_yaml", is_flag=True, help="Print the YAML, with `extends` resolved.")
def show(game: str, players: int | None, cards: int | None, as_yaml: bool) -> None:
    """Explain a preset or a rule file in plain English."""
    from cardcore import load_game
    from cardcore_tournaments import rulebook

    loaded = load_game(game, installed())
    loaded.rules(players)
    if as_yaml and cards is not None:
        raise click.UsageError("--cards is for the score table, which --yaml does not print.")
    for warning in loaded.warnings():
        say(f"Warning: {warning}", err=True)
    if as_yaml:
        click.echo(rulebook.as_yaml(loaded).encode(), nl=False)
    else:
        say(rulebook.in_english(loaded, players, cards))


@rules.command()
@click.argument("file")
def check(file: str) -> None:
    """Validate a rule file, and play it at every table size."""
    from cardcore import InputError, load_game
    from cardcore.compiler import MAX_DEALS
    from cardcore.errors import counted, summary
    from cardcore.testing import check_rules

    game = load_game(file, installed())
    for warning in game.warnings():
        say(f"Warning: {warning}", err=True)
    for players in game.table_sizes:
        compiled = game.rules(players)
        try:
            (record,) = check_rules(compiled, games=1, moves=300)
        except Exception as error:
            raise InputError(
                f"{file}: with {players} players, play fails: {summary(error)}"
            ) from error
        note = ""
        if len(record.deals) >= MAX_DEALS:
            note = " That is the limit: weak players may never reach the end that the rules set."
        say(
            f"{players} players: a game of random moves ended after "
            f"{counted(len(record.deals), 'deal')}.{note}"
        )
    say(f"{game.name} is valid.")


@rules.command()
@click.option("--tournament", is_flag=True, help="For tournament files, not rule files.")
def schema(tournament: bool) -> None:
    """Print a JSON Schema, for editors."""
    import json

    from cardcore_tournaments.rulebook import rules_schema
    from cardcore_tournaments.settings import Settings

    click.echo(
        json.dumps(
            Settings.model_json_schema() if tournament else rules_schema(installed()), indent=2
        )
    )


@click.command()
def plugins() -> None:
    """List the installed plugins, and any that failed to load."""
    from cardcore import InputError, Registry
    from cardcore_tournaments.display import print_rows

    registry, rows = Registry(), []
    for plugin in registry._plugins:
        offers = [f"{kind}s: {', '.join(names)}" for kind, names in plugin.offers.items() if names]
        about = f"FAILED: {plugin.error}" if plugin.error else "; ".join(offers)
        rows.append((plugin.name, f"{plugin.package} {plugin.version}", about))
    print_rows(("Plugin", "Package", "Offers"), rows)
    names = [plugin.name for plugin in registry._plugins]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two plugins are named '{twice[0]}'. Remove one.")
    for plugin in registry._plugins:
        for kind, offered in plugin.offers.items():
            for name in offered:
                registry._find(kind, name)
