"""Reads the arguments that the environments share."""

import os
import random
from collections.abc import Mapping
from numbers import Integral
from typing import Any

from cardcore.engine.rules import Rules
from cardcore.loading.game import Game, load_game
from cardcore.loading.plugin_files import GivenPlugins
from cardcore.model.errors import InputError

GameSource = str | os.PathLike[str] | Mapping[str, Any] | Game


def rules_of(game: GameSource, players: int | None, plugins: GivenPlugins) -> Rules:
    if not isinstance(game, str | os.PathLike | Mapping | Game):
        raise InputError(
            f"The game must be a name, a path, a mapping or a Game, not {type(game).__name__}."
        )
    return load_game(game, plugins=plugins).rules(players)


def whole_number(value: object, name: str) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"The {name} must be a whole number, not {value!r}.")
    return int(value)


def reseed(luck: random.Random, seed: object) -> None:
    """Reseed the stream of games. If `seed` is None, the stream continues."""
    if seed is not None:
        luck.seed(seed if isinstance(seed, str | bytes | float) else whole_number(seed, "seed"))
