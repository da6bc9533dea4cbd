"""Turns what `--bot` was given into entrants."""

import json
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeGuard

from cardcore import InputError, Registry
from cardcore.loading.registry import find_offer, plugins_of, require_offer, unknown_offer
from cardcore.model.wording import suggest
from cardcore_tournaments.entries import bot_options
from cardcore_tournaments.entries.entrants import (
    BotError,
    Entrant,
    check_options,
    command_entrant,
    file_entrant,
    plugin_entrant,
)
from cardcore_tournaments.entries.finding.folders import FolderReader
from cardcore_tournaments.entries.finding.hand_ins import is_document
from cardcore_tournaments.entries.origins import with_origin

ReadFolder = Callable[[Path], list[Entrant]]
_HAND_INS = (".zip", ".ipynb")
_COMMAND = re.compile(r"(?i)([^:/\\=]+=\s*)?cmd:")


def read_spec(
    spec: str, folder: Path, registry: Registry, read_folder: ReadFolder | None = None
) -> list[Entrant]:
    """Return the bots that one spec names. Paths are relative to `folder`."""
    spec, name = spec.strip(), ""
    spec, options = (spec, {}) if _COMMAND.match(spec) else bot_options.split_json(spec)
    found = re.fullmatch(r"([^:/\\=]+)=(.+)", spec, re.S)
    if found and not os.path.exists(folder / spec):
        name, spec = found[1].strip(), found[2].strip()
    entrants = _find(spec, folder, registry, read_folder or FolderReader())
    # A rule plugin that lies in a folder of bots is nobody's hand-in.
    rules = {os.path.realpath(p.file.path) for p in plugins_of(registry) if p.file}
    others = [e for e in entrants if not (e.optional and os.path.realpath(e.target) in rules)]
    entrants = others or entrants
    bots = [e for e in entrants if not (e.problem and is_document(e.target))]
    # Beside one person's bot, a document is that person's report.
    if (name or options) and len(bots) == 1:
        entrants = bots
    if options:
        if len(entrants) > 1:
            raise InputError(f"'{spec}' is not one bot, so it takes no options.")
        entrants = [with_checked_options(entrants[0], options, registry)]
    if name and len(entrants) > 1:
        return [replace(entrant, name=f"{name}-{entrant.name}") for entrant in entrants]
    return [replace(entrants[0], name=name, named=True)] if name else entrants


def with_checked_options(
    entrant: Entrant, options: Mapping[str, Any], registry: Registry
) -> Entrant:
    """Add options to a bot. They are validated only for an installed bot, whose class is loaded."""
    entrant = entrant.with_options(options)
    if entrant.kind == "plugin":
        check_options(require_offer(registry, "bot", entrant.target).value, entrant)
    return entrant


def is_pair(given: object) -> TypeGuard[tuple[object, Mapping[Any, Any]]]:
    """Return whether a value is a `(bot, options)` pair, as the Python API accepts."""
    return isinstance(given, tuple | list) and len(given) == 2 and isinstance(given[1], Mapping)


def as_spec(given: object) -> str:
    if is_pair(given):
        spec, own = bot_options.split_json(as_spec(given[0]).strip())
        if given[1] and _COMMAND.match(spec):
            raise InputError(f"'{spec}' takes no options. Write them in its command line.")
        options = bot_options.checked({**own, **given[1]})
        return f"{spec}:{json.dumps(options)}" if options else spec
    if isinstance(given, Mapping):
        raise InputError(
            f"{given!r} does not name a bot. Give options in a pair: ('search', {{...}})."
        )
    if not isinstance(given, str | os.PathLike):
        raise InputError(
            f"{given!r} is not a bot's name or path. Bots run in other processes, so save it in a "
            "file and pass the path. To play a class in this process, use cardcore.play_game."
        )
    return str(os.fspath(given))


def read_one(spec: str, registry: Registry, folder: Path = Path()) -> Entrant:
    found = read_spec(as_spec(spec), folder, registry)
    if len(found) > 1:
        raise InputError(f"'{spec}' holds {len(found)} bots. Name one of them.")
    return usable(found[0])


def usable(entrant: Entrant) -> Entrant:
    if entrant.problem:
        raise BotError(f"{entrant.target} cannot be entered. {entrant.problem}")
    return entrant


def _find(spec: str, folder: Path, registry: Registry, read_folder: ReadFolder) -> list[Entrant]:
    if spec.lower().startswith("cmd:"):
        return [with_origin(command_entrant(spec[4:].strip(), folder))]
    if spec.lower().endswith(_HAND_INS) and os.path.isfile(path := _path(spec, folder)):
        return read_folder(path)
    found = re.fullmatch(r"(.+?\.(?:zip|ipynb)):(.*)", spec, re.S | re.I)
    if found and os.path.isfile(path := _path(found[1], folder)):
        if len(entrants := read_folder(path)) != 1:
            raise InputError(f"'{found[1]}' is not one bot, so it takes no class or options.")
        return [entrants[0].with_settings(found[2])]
    if found := re.fullmatch(r"(.+?\.py)(?::(.*))?", spec, re.S | re.I):
        path = _path(found[1], folder)
        if not os.path.isfile(path):
            near = [str(Path(found[1]).with_name(other.name)) for other in path.parent.glob("*.py")]
            raise InputError(f"There is no bot file '{found[1]}'. {suggest(found[1], near[:20])}")
        return [with_origin(file_entrant(path, found[2] or ""))]
    target, _, settings = spec.partition(":")
    if not re.search(r"[/\\.]", target) and (plugin := find_offer(registry, "bot", target)):
        name, bot, origin = plugin
        entrant = plugin_entrant(name, bot, origin, settings)
        if entrant.class_name:
            raise InputError(f"In '{spec}', write options as key=value.")
        check_options(bot, entrant)
        return [entrant]
    if spec and os.path.isdir(path := _path(spec, folder)):
        if entrants := read_folder(path):
            return [*map(with_origin, entrants)]
        raise InputError(f"The folder '{spec}' holds no bots: no *.py file and no */bot.py.")
    if spec.lower().endswith(_HAND_INS) and ":" not in spec:
        near = [file.name for file in _path(spec, folder).parent.glob(f"*{Path(spec).suffix}")]
        raise InputError(f"There is no file '{spec}'. {suggest(Path(spec).name, near[:20])}")
    if re.search(r"[/\\]", spec):
        raise InputError(f"There is no folder of bots '{spec}'. A bot's file must end in .py.")
    if "=" in target:
        raise InputError(
            f"'{target}' is not a bot. Options follow a colon with no space: search:samples=64."
        )
    near = [file.name for file in folder.glob("*.py")][:20]
    raise InputError(unknown_offer(registry, "bot", target, near))


def _path(text: str, folder: Path) -> Path:
    path = folder / os.path.expanduser(text)
    return Path(os.path.abspath(path if os.path.exists(path) else folder / text.replace("\\", "/")))
