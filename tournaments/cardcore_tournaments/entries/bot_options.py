"""Converts a bot's options to and from text: `k=v,k=v`, or JSON for values that need it."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any

from cardcore import InputError
from cardcore.loading.bot_settings import typed

_KINDS = (bool, int, float, str, type(None))
# This matches what a spec would misread as a separator, or as the end of a bot's file name.
_NOT_PLAIN = re.compile(r"(?i)[^\w./+-]|\.(py|zip|ipynb)$")


def checked(options: Mapping[Any, Any]) -> dict[str, Any]:
    """Validate options and sort them by name. Paths and numpy scalars become plain values."""
    plain = {}
    for key, given in options.items():
        if not (isinstance(key, str) and key.isidentifier()):
            raise InputError(f"{key!r} cannot be the name of a bot's option.")
        value = os.fspath(given) if isinstance(given, os.PathLike) else given
        plain[key] = value.item() if getattr(value, "shape", None) == () else value
        if type(plain[key]) not in _KINDS:
            raise InputError(
                f"The option '{key}' is of the type {type(given).__name__}. An option is a "
                "number, a string, True, False or None."
            )
    return dict(sorted(plain.items()))


def as_text(options: Mapping[str, Any]) -> str:
    """Return text that parses back to exactly these options."""

    def is_plain(value: Any) -> bool:
        return not _NOT_PLAIN.search(str(value)) and repr(typed(str(value))) == repr(value)

    options = checked(options)
    if all(map(is_plain, options.values())):
        return ",".join(f"{key}={value}" for key, value in options.items())
    return json.dumps(options)


def split_json(spec: str) -> tuple[str, dict[str, Any]]:
    """Split a spec into the part before its trailing JSON object, and that object (or `{}`)."""
    for found in re.finditer(r':(?=\{\s*")', spec):
        try:
            options = json.loads(spec[found.end() :])
        except ValueError:
            continue
        return spec[: found.start()], options
    return spec, {}
