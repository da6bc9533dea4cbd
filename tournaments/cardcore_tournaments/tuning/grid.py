"""Reads the `--option` flags, and lists every combination of their values."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any

from cardcore import InputError
from cardcore.loading.bot_settings import typed

MAX_SETTINGS = 500


def read_grid(flags: Sequence[str]) -> list[dict[str, Any]]:
    """Return every combination of options. Each flag is `NAME=A,B,C`, with values as in a spec."""
    values: dict[str, list[Any]] = {}
    for flag in flags:
        name, _, listed = (part.strip() for part in flag.partition("="))
        words = [word.strip() for word in listed.split(",")]
        if not (name.isidentifier() and all(words)):
            raise InputError(f"Write '{flag}' as a name and its values: --option samples=8,16,32")
        if name in values:
            raise InputError(f"The option '{name}' is given twice. List its values together.")
        values[name] = [*map(typed, words)]
        if len({*map(repr, values[name])}) < len(words):
            raise InputError(f"'{flag}' lists the same value twice.")
    size = math.prod(map(len, values.values()))
    if size < 2:
        raise InputError("There is nothing to choose from. Give two values or more: --option k=1,2")
    if size > MAX_SETTINGS:
        raise InputError(
            f"The grid has {size:,} settings, but the limit is {MAX_SETTINGS}. Try fewer values, "
            "or tune a few options at a time."
        )
    return [dict(zip(values, chosen, strict=True)) for chosen in product(*values.values())]
