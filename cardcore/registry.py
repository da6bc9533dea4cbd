"""The installed plugins, and the sections, games and bots that they offer."""

from __future__ import annotations

import io
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from functools import lru_cache
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardcore.bot import Bot
from cardcore.errors import InputError, listing, suggest, summary
from cardcore.hooks import PluginHooks, RuleHooks
from cardcore.manager import Manager

if TYPE_CHECKING:
    from cardcore.section import Section

_OURS = "cardcore"
_RESERVED = ("name", "extends", "description", "alsocalled", "cards", "times")


@lru_cache(maxsize=1024)
def fold(name: str) -> str:
    """A name without its case, accents and punctuation, so that O’Hell matches o'hell."""
    plain = unicodedata.normalize("NFKD", name.casefold().replace("ł", "l"))
    return "".join(filter(str.isalnum, plain))


@dataclass
class Plugin:
    name: str
    package: str = ""
    version: str = ""
    offers: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By kind (`section`, `game` or `bot`), then by name."""
    error: str = ""

    def __str__(self) -> str:
        return f"'{self.name}' ({self.package})" if self.package else f"'{self.name}'"


class Registry:
    """Loads every entry point in the group `cardcore`, then the objects in `extra`.

    A plugin that fails is kept with its `error`, and offers nothing.
    """

    def __init__(self, extra: Mapping[str, object] | None = None) -> None:
        self._plugins: list[Plugin] = []
        extra = extra or {}
        found = [
            (Plugin(point.name, *_origin(point)), point)
            for point in metadata.entry_points(group="cardcore")
        ]
        found.sort(key=lambda pair: (pair[0].package != _OURS, pair[0].package))
        for plugin, source in [*found, *((Plugin(name), None) for name in extra)]:
            try:
                if twins := [other for other in self._plugins if other.name == plugin.name]:
                    raise InputError(f"its name is taken by the plugin {twins[0]}. Remove one.")
                with _quarantine():
                    # Not by type: the backport of importlib.metadata brings a class of its own.
                    loaded = extra[plugin.name] if source is None else source.load()
                    offers = _offers(plugin.name, loaded, plugin.package == _OURS)
                self._refuse_built_in_names(offers)
                plugin.offers = offers
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                plugin.error = str(error) if isinstance(error, InputError) else summary(error)
            self._plugins.append(plugin)

    def _refuse_built_in_names(self, offers: Mapping[str, Mapping[str, Any]]) -> None:
        """Such a clash would otherwise stop every game that uses the built-in."""
        for kind, names in offers.items():
            ours = [p.offers.get(kind, {}) for p in self._plugins if p.package == _OURS]
            taken = {fold(name) for offered in ours for name in offered}
            for name in names:
                if fold(name) in taken:
                    raise InputError(f"the name of its {kind} '{name}' is taken. Rename it.")

    def offered(self, kind: str) -> dict[str, Any]:
        return {k: v for plugin in self._plugins for k, v in plugin.offers.get(kind, {}).items()}

    def _find(self, kind: str, name: str) -> tuple[str, Any, Plugin] | None:
        """The true name, the thing and its plugin. Two of one name are an error."""
        wanted = fold(name)
        matches = [
            (known, thing, plugin)
            for plugin in self._plugins
            for known, thing in plugin.offers.get(kind, {}).items()
            if fold(known) == wanted
        ]
        if len(matches) > 1:
            plugins = listing(plugin for *_, plugin in matches)
            raise InputError(f"The plugins {plugins} each offer a {kind} '{name}'. Remove one.")
        return matches[0] if matches else None

    def _unknown(self, kind: str, name: str, also: Iterable[str] = ()) -> str:
        """Why `name` was not found, with a suggestion."""
        hint = suggest(name, [*self.offered(kind), *also])
        broken = [f" The plugin {p} did not load: {p.error}" for p in self._plugins if p.error]
        return f"Unknown {'key' if kind == 'section' else kind} '{name}'. {hint}{''.join(broken)}"


def _origin(point: metadata.EntryPoint) -> tuple[str, str]:
    if point.dist is None:
        return "", ""
    # `dist.name` would parse the whole of a long README once for every entry point.
    head = (point.dist.read_text("METADATA") or "").partition("\n\n")[0]
    fields = dict(line.partition(": ")[::2] for line in head.splitlines())
    return fields.get("Name", ""), fields.get("Version", "")


@contextmanager
def _quarantine() -> Iterator[None]:
    """Keep an import from waiting for input, or from printing into the results."""
    stdin, sys.stdin = sys.stdin, io.StringIO()
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdin = stdin


def _offers(name: str, loaded: object, ours: bool) -> dict[str, dict[str, Any]]:
    if isinstance(loaded, type) and issubclass(loaded, Bot):
        return {"bot": {name: loaded}}
    manager = Manager(PluginHooks)
    manager.register(loaded)
    hook = manager.hook
    sections: list[type[Section]] = [s for answer in hook.cardcore_sections() for s in answer]
    if sections and not ours:
        _check_sections(sections)
    offers: dict[str, dict[str, Any]] = {
        "section": {section.key: section for section in sections},
        "game": {Path(p).stem: Path(p) for answer in hook.cardcore_games() for p in answer},
        "bot": {key: bot for answer in hook.cardcore_bots() for key, bot in answer.items()},
    }
    if not any(offers.values()):
        raise InputError("it offers no section, game or bot. Does its hook return one?")
    for path in offers["game"].values():
        if not path.is_file():
            raise InputError(f"its game {path} is not a file. Is it part of the package?")
    for key, bot in offers["bot"].items():
        if not (isinstance(bot, type) and issubclass(bot, Bot)):
            raise InputError(f"its bot '{key}' is not a subclass of cardcore.Bot.")
    return offers


def _check_sections(sections: Iterable[Any]) -> None:
    # Imported here, because sections themselves import this module.
    from cardcore.section import Section

    trial, taken = Manager(RuleHooks), set(_RESERVED)
    for section in sections:
        if not (isinstance(section, type) and issubclass(section, Section)):
            raise InputError(f"its section {section!r} is not a subclass of cardcore.Section.")
        key = getattr(section, "key", "")
        if not re.fullmatch("[a-z][a-z0-9_]*", key):
            raise InputError(
                f"its section {section.__name__} needs a key in lower case, as in key = 'my_rule'."
            )
        if fold(key) in taken:
            raise InputError(f"the name of its section '{key}' is taken. Rename it.")
        taken.add(fold(key))
        trial.register(object.__new__(section), key)
        # A model that cannot be built would otherwise fail the schema of all the others.
        section.model_rebuild()
