"""Parses the suffix of a bot's name or file, `Class:key=value,key=value`.

Both parts are optional.
"""

import json
import math
from collections.abc import Container
from types import ModuleType
from typing import Any

from cardcore.engine.bot import Bot
from cardcore.model.errors import InputError
from cardcore.model.wording import listing, suggest

_WORDS = {"true": True, "false": False, "none": None}


def class_name_in(settings: str) -> str:
    first = settings.partition(":")[0]
    return "" if "=" in first or first.startswith("{") else first


def options_in(settings: str, spec: str) -> dict[str, Any]:
    """Parse the options, given as key=value pairs or as a JSON object. Errors quote `spec`."""
    text = settings.removeprefix(class_name_in(settings)).removeprefix(":")
    if text.startswith("{"):
        try:
            return dict(json.loads(text))
        except ValueError as error:
            raise InputError(f"In '{spec}', the options are not JSON: {error}.") from None
    options: dict[str, Any] = {}
    for pair in text.split(",") if text else ():
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not (equals and key.isidentifier()) or key in options:
            raise InputError(f"In '{spec}', write each option once, as key=value.")
        options[key] = typed(value)
    return options


def typed(text: str) -> Any:
    """Convert an option's text to a number, a bool or None, or else return it unchanged."""
    for kind in (int, float):
        try:
            if math.isfinite(number := kind(text)):
                return number
        except (ValueError, OverflowError):
            continue
    return _WORDS.get(text.lower(), text)


def pick_class(
    module: ModuleType, file: str, class_name: str, own: Container[str] = ()
) -> type[Bot]:
    """Return the bot class to use from a file's module. `own` names its helper packages."""
    bots = {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Bot) and value is not Bot
    }
    if class_name:
        if class_name not in bots:
            hint = suggest(class_name, bots)
            raise InputError(f"{file} has no Bot class named '{class_name}'. {hint}")
        return bots[class_name]
    candidates = (
        {bot for bot in bots.values() if bot.__module__ == module.__name__}
        or {bot for bot in bots.values() if bot.__module__.partition(".")[0] in own}
        or set(bots.values())
    )
    leaves = [*candidates - {base for bot in candidates for base in bot.__mro__[1:]}]
    if not leaves:
        raise InputError(f"{file} defines no bot. Write a class that extends cardcore.Bot.")
    if len(leaves) > 1:
        names = sorted(bot.__name__ for bot in leaves)
        raise InputError(f"{file} defines {listing(names)}. Name one, as in {file}:{names[0]}.")
    return leaves[0]
