"""The command that seats a person."""

import click

from cardcore_tournaments.cli.shared import game_option, installed, players_option, seed_option


@click.command()
@game_option
@players_option
@click.option(
    "--bot",
    "bots",
    multiple=True,
    metavar="SPEC",
    help="An opponent. Repeat it.  [default: heuristic]",
)
@seed_option
def play(game: str | None, players: int | None, bots: tuple[str, ...], seed: int | None) -> None:
    """Play against bots in the terminal."""
    import secrets

    from rich.console import Console

    from cardcore_tournaments.settings import gather
    from cardcore_tournaments.table import Sitting

    flags = {"game": game, "players": players, "bots": bots or ["heuristic"]}
    found = gather(None, flags, installed(), seat_each=False)
    size, seats = found.players, len(found.entrants) + 1
    if players is None and seats > 2 and seats in found.game.table_sizes:
        size = seats
    seed = secrets.randbelow(10**9) if seed is None else seed
    Sitting(found.game, size, seed, found.entrants, Console(highlight=False)).play()
