"""Fills the seats of an environment with the bots that a user names."""

import os
import re
import sys
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from cardcore.engine.bot import Bot, new_bot
from cardcore.engine.rules import Rules
from cardcore.loading.bot_settings import class_name_in, options_in, pick_class
from cardcore.loading.registry import Registry, require_offer
from cardcore.model.errors import InputError, summary
from cardcore.rl.helpers import require_own_helpers

BotSource = str | os.PathLike[str] | type[Bot] | Bot
BotSpec = BotSource | tuple[BotSource, Mapping[str, Any]]


@dataclass
class SeatedBot:
    """Provides a seat's bot for each game: a new instance of a class, or a reseeded instance."""

    source: type[Bot] | Bot
    options: Mapping[str, Any] = field(default_factory=dict)
    games: int = 0
    """The number of games that the bot has begun."""
    faulty_games: int = 0

    @property
    def kind(self) -> type[Bot]:
        return self.source if isinstance(self.source, type) else type(self.source)

    def __call__(self, seed: int) -> Bot:
        if isinstance(self.source, type):
            return new_bot(self.source, seed, self.options)
        self.source.rng.seed(seed)
        return self.source


def seat_bots(rules: Rules, bots: Mapping[int, BotSpec] | None) -> dict[int, SeatedBot]:
    """Return the bots by seat, prepared for these rules."""
    if not isinstance(bots, Mapping | None):
        raise InputError("'bots' must map seats to bots, as in {1: 'random'}.")
    if not set(bots or ()) < set(range(rules.players)):
        raise InputError(f"Bots take seats from 0 to {rules.players - 1}, and must leave one free.")
    # Finding the plugins takes time, and only a bot that is given by name needs them.
    registry = cache(Registry)
    seated = {int(seat): _read(spec, registry) for seat, spec in (bots or {}).items()}
    for seat, bot in seated.items():
        if bot.options:
            # A bad option would otherwise be a fault in every game.
            try:
                bot(0)
            except TypeError as error:
                raise InputError(f"The bot in seat {seat} refuses its options: {error}") from error
    for kind in dict.fromkeys(bot.kind for bot in seated.values()):
        kind.prepare(rules)
    return seated


def _read(spec: object, registry: Callable[[], Registry]) -> SeatedBot:
    if isinstance(spec, tuple) and len(spec) == 2 and isinstance(spec[1], Mapping):
        bot = _read(spec[0], registry)
        if not isinstance(bot.source, type):
            raise InputError("An instance of a bot takes no options. Give its class.")
        return SeatedBot(bot.source, {**bot.options, **spec[1]})
    if isinstance(spec, Bot) or (isinstance(spec, type) and issubclass(spec, Bot)):
        return SeatedBot(spec)
    if not isinstance(spec, str | os.PathLike):
        raise InputError(
            f"{spec!r} is not a bot. Give a name, a file, or a Bot subclass or instance."
        )
    text = str(os.fspath(spec)).strip()
    if found := re.fullmatch(r"(.+?\.py)(?::(.*))?", text, re.S | re.I):
        module, settings = _import(Path(found[1]).expanduser()), found[2] or ""
        source = pick_class(module, found[1], class_name_in(settings))
    else:
        name, _, settings = text.partition(":")
        source = require_offer(registry(), "bot", name).value
        if class_name_in(settings):
            raise InputError(f"In '{text}', write options as key=value.")
    return SeatedBot(source, options_in(settings, text))


def _import(path: Path) -> ModuleType:
    if not path.is_file():
        raise InputError(f"There is no bot file '{path}'.")
    path = path.resolve()
    # The name keeps files with the same name apart, and makes an edited file load again.
    name = f"_cardcore_bot_{zlib.crc32(os.fsencode(path)):x}_{zlib.crc32(path.read_bytes()):x}"
    if name not in sys.modules:
        require_own_helpers(path)
        spec = spec_from_file_location(name, path)
        if not (spec and spec.loader):
            raise InputError(f"'{path}' cannot be imported. A bot's file must end in .py.")
        sys.modules[name] = module = module_from_spec(spec)
        if str(path.parent) not in sys.path:
            # The bot may import the helper modules beside it at any time.
            sys.path.append(str(path.parent))
        try:
            spec.loader.exec_module(module)
        except Exception as error:
            del sys.modules[name]
            raise InputError(f"The bot file '{path}' does not load: {summary(error)}") from error
    return sys.modules[name]
