"""Train the networks of `policy` and `search` by self-play.

Training starts from the shipped networks of the most similar game, so a few minutes are enough to
adapt them to your own game. Games like Oh Hell, Hearts and Spades need the extra `train`.
"""

import os
import shlex
from importlib.util import find_spec
from pathlib import Path

import click

from cardcore import InputError, load_game
from cardcore_bots.search.networks.weights import Weights, load_weights, save_weights
from cardcore_bots.search.training.basic.course import PRESETS
from cardcore_bots.search.training.general.course import ROUND
from cardcore_bots.search.training.plans import Curriculum


def _check_out(out: Path, start: str | None) -> None:
    """Refuse to overwrite `out`, unless training continues from it. Weights can take hours."""
    if not os.access(out.absolute().parent, os.W_OK):
        raise click.UsageError(f"{out} cannot be written: its folder is missing or read-only.")
    if not out.exists():
        return
    try:
        load_weights(out)
    except InputError:
        raise click.UsageError(
            f"{out} already exists, and is not a weights file. Choose another --out."
        ) from None
    if start is None or Path(start).expanduser().resolve() != out.resolve():
        raise click.UsageError(
            f"{out} already holds weights, which would be lost. Choose another --out, or continue "
            f"training them with {shlex.join(['--start', str(out)])} and no --anew all."
        )


@click.command(help=__doc__)
@click.option(
    "--game",
    "games",
    multiple=True,
    metavar="NAME|FILE",
    help="A game to train on. Can be repeated.  [default: the presets]",
)
@click.option(
    "--plugin", "plugins", multiple=True, metavar="FILE.py", help="A plugin file. Can be repeated."
)
@click.option(
    "--players",
    multiple=True,
    type=int,
    help="A table size to train at. Can be repeated.  [default: 4, or the nearest allowed]",
)
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The weights file to write.",
)
@click.option(
    "--rounds",
    default=50,
    type=click.IntRange(1),
    show_default=True,
    help=f"The number of training rounds, of {ROUND:,} decisions each.",
)
@click.option("--start", metavar="FILE", help="Start from these weights, not the shipped ones.")
@click.option(
    "--anew",
    type=click.Choice(["large", "all"]),
    help="Train these networks from scratch. `large` leaves the small basic networks unchanged.",
)
@click.option("--general", is_flag=True, help="Train general networks, even if basic ones apply.")
@click.option(
    "--seed", default=1, type=click.IntRange(0), show_default=True, help="The random seed."
)
def main(
    games: tuple[str, ...],
    plugins: tuple[str, ...],
    players: tuple[int, ...],
    out: Path,
    rounds: int,
    start: str | None,
    anew: str | None,
    general: bool,
    seed: int,
) -> None:
    # `--anew all` discards the starting weights, so it may not overwrite them.
    _check_out(out, None if anew == "all" else start)
    if (players or plugins or general) and not games:
        option = "players" if players else "plugin" if plugins else "general"
        raise click.UsageError(f"--{option} requires --game.")
    curriculum = Curriculum(rounds, seed, general)
    try:
        begun = load_weights(start) if start and anew != "all" else Weights(None, [])
        for game in games:
            curriculum.add(load_game(game, plugins=plugins), players or [None])
        for share, source, sizes in () if games else PRESETS:
            curriculum.add(load_game(source), sizes, share)
    except InputError as error:
        raise click.UsageError(str(error)) from None
    if curriculum.kinds and not find_spec("torch"):
        raise click.UsageError(
            "Training the basic networks needs PyTorch: install cardcore with the extra [train]. "
            "Or pass --general to train general networks for the game, which do not need it."
        )
    if anew == "large" and not curriculum.kinds:
        raise click.UsageError("--anew large applies only to the basic networks. Use --anew all.")
    for name, done, weights in curriculum.follow(begun, anew, os.cpu_count() or 1):
        if done % 10 == 0 or done == rounds:
            save_weights(weights, out)
            click.echo(f"Round {done} of {rounds} for {name}: saved {out}.", err=True)
    words = ["cardcore", "compare", f"policy:weights={out}", "policy"]
    words += ["--game", games[0]] if games else []
    words += [word for plugin in plugins for word in ("--plugin", plugin)]
    words += ["--players", str(players[0])] if players else []
    click.echo(f"To try them: {shlex.join(words)}", err=True)
