"""The plugins, installed or given as files, and the sections, games and bots that they offer."""

from __future__ import annotations

import copy
import io
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field, replace
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

from cardcore.engine.bot import Bot
from cardcore.loading.hooks import PluginHooks, RuleHooks
from cardcore.loading.plugin_files import GivenPlugins, PluginFile, classes_in, read_plugins
from cardcore.loading.plugin_manager import StrictPluginManager
from cardcore.loading.section import Section
from cardcore.loading.shipped_bots import WithheldImportError
from cardcore.model.errors import InputError, explained, summary
from cardcore.model.wording import fold, listing, suggest

_OURS = "cardcore"
_RESERVED = ("name", "extends", "description", "alsocalled", "cards", "times")
_ALONE = (
    "A plugin file can import installed packages, but not a module beside it. "
    "Move that code into the file, or install it."
)


@dataclass
class Plugin:
    """Records what one entry point or file offers, or why it did not load."""

    name: str
    package: str = ""
    version: str = ""
    offers: dict[str, dict[str, Any]] = field(default_factory=dict)
    """What the plugin offers, keyed by kind (`section`, `game` or `bot`) and then by name."""
    error: str = ""
    traceback: str = ""
    withheld: str = ""
    """The error message, if this is a shipped bot that this process may not import."""
    file: PluginFile | None = None

    gives_way: Collection[str] = ()
    """The names of its sections and games that another plugin may replace."""

    def give_way_to(self, offers: Mapping[str, Mapping[str, Any]]) -> None:
        for kind, own in self.offers.items():
            taken = {*map(fold, offers.get(kind, ()))}
            for name in [n for n in own if n in self.gives_way and fold(n) in taken]:
                del own[name]

    def __str__(self) -> str:
        return f"'{self.name}' ({self.package})" if self.package else f"'{self.name}'"


class Offer(NamedTuple):
    """Names a section, game or bot, and the plugin that it comes from."""

    name: str
    value: Any
    plugin: Plugin


class Registry:
    """Holds the installed plugins, and the sections, games and bots that they offer.

    It loads every entry point in the group `cardcore`, and then the modules or objects in `extra`.
    A plugin that fails to load is recorded with its `error`, and offers nothing.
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
                with _without_console():
                    # Do not test the type, because the backport of importlib.metadata has its own
                    # class.
                    loaded = extra[plugin.name] if source is None else source.load()
                    offers = _offers(plugin.name, loaded, plugin.package == _OURS)
                self._refuse_built_in_names(offers)
                for other in self._plugins:
                    other.give_way_to(offers)
                plugin.offers = offers
                if plugin.package == _OURS:
                    plugin.gives_way = getattr(loaded, "GIVES_WAY", ())
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                if isinstance(error, WithheldImportError) and plugin.package == _OURS:
                    plugin.withheld = str(error)
                else:
                    plugin.error = str(error) if isinstance(error, InputError) else summary(error)
                    plugin.traceback = explained(error).partition("\n")[2]
            self._plugins.append(plugin)

    def _refuse_built_in_names(self, offers: Mapping[str, Mapping[str, Any]]) -> None:
        """Reject a built-in's name, since the clash would break every game that uses the
        built-in.
        """
        for kind, names in offers.items():
            ours = [plugin for plugin in self._plugins if plugin.package == _OURS]
            taken = {fold(n) for p in ours for n in p.offers.get(kind, {}) if n not in p.gives_way}
            for name in names:
                if fold(name) in taken:
                    raise InputError(f"the name of its {kind} '{name}' is taken. Rename it.")

    def offered(self, kind: str) -> dict[str, Any]:
        """Return a dict, by name, of everything of one kind: `section`, `game` or `bot`."""
        return {k: v for plugin in self._plugins for k, v in plugin.offers.get(kind, {}).items()}


def with_plugins(registry: Registry, given: GivenPlugins) -> Registry:
    """Return a registry that also has these plugin files. Raise `InputError` if one fails to load.

    A file's section replaces an installed plugin's section with the same key.
    """
    known = [plugin for plugin in registry._plugins if plugin.file]
    if not (new := [f for f in read_plugins(given) if all(f != p.file for p in known)]):
        return registry
    files = [*known, *(_load_file(file, registry) for file in new)]
    paths: dict[str, str] = {}
    for plugin in files:
        assert plugin.file
        for key in plugin.offers["section"]:
            if (other := paths.get(fold(key))) is not None:
                raise InputError(
                    f"The plugin files {other} and {plugin.file.path} differ, but each has a "
                    f"section '{key}'. Give only one."
                )
            paths[fold(key)] = plugin.file.path

    def without_replaced(plugin: Plugin) -> Plugin:
        own = {k: v for k, v in plugin.offers.get("section", {}).items() if fold(k) not in paths}
        return replace(plugin, offers=plugin.offers | {"section": own})

    extended = copy.copy(registry)
    extended._plugins = [without_replaced(p) for p in registry._plugins if not p.file]
    # The order decides whose hooks are called first, so it must not depend on file names or on the
    # order of the flags.
    extended._plugins += sorted(files, key=lambda plugin: min(plugin.offers["section"]))
    return extended


def _load_file(file: PluginFile, registry: Registry) -> Plugin:
    try:
        with _without_console():
            offers = {"section": {section.key: section for section in _sections_in(file)}}
        registry._refuse_built_in_names(offers)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        # The traceback of a syntax error has only our own frames.
        cause = summary(error) if isinstance(error, SyntaxError) else explained(error)
        if isinstance(error, ModuleNotFoundError) or "relative import" in summary(error):
            cause += f"\n{_ALONE}"
        raise InputError(f"The plugin {file.path} did not load: {cause}") from None
    return Plugin(file.name, offers=offers, file=file)


def _sections_in(file: PluginFile) -> list[type[Section]]:
    """Return the result of a file's `cardcore_sections`, or else the sections that it defines."""
    manager = StrictPluginManager(PluginHooks)
    manager.register(module := file.module())
    for kind in ("game", "bot"):
        if getattr(manager.hook, f"cardcore_{kind}s").get_hookimpls():
            raise InputError(
                f"a plugin file offers only sections. Remove its cardcore_{kind}s, and give each "
                f"{kind}'s file to --{kind}; or install it as a package."
            )
    sections = [section for answer in manager.hook.cardcore_sections() for section in answer]
    if not manager.hook.cardcore_sections.get_hookimpls():
        defined = dict.fromkeys(kind for kind in classes_in(module) if issubclass(kind, Section))
        # A base without a key of its own only shares code.
        sections = [kind for kind in defined if "key" in vars(kind) or not kind.__subclasses__()]
    if not sections:
        raise InputError("it offers no section. Define a subclass of cardcore.Section in it.")
    _check_sections(sections)
    return sections


def files_for(registry: Registry, keys: Iterable[str]) -> tuple[PluginFile, ...]:
    """Return the plugin files that provide these sections, or sections that these need."""
    offered = {fold(key): section for key, section in registry.offered("section").items()}
    wanted = [*offered.keys() & map(fold, keys)]
    for key in wanted:
        wanted += (offered.keys() & map(fold, offered[key].needs)) - {*wanted}
    return tuple(
        plugin.file
        for plugin in registry._plugins
        if plugin.file and any(fold(key) in wanted for key in plugin.offers["section"])
    )


def plugins_of(registry: Registry) -> list[Plugin]:
    return registry._plugins


def find_offer(registry: Registry, kind: str, name: str) -> Offer | None:
    """Find a section, game or bot by name, ignoring case and punctuation.

    Return None if there is no match, and raise `InputError` if there are several.
    """
    matches = [
        Offer(known, value, plugin)
        for plugin in registry._plugins
        for known, value in plugin.offers.get(kind, {}).items()
        if fold(known) == fold(name)
    ]
    if len(matches) > 1:
        plugins = listing(match.plugin for match in matches)
        raise InputError(f"The plugins {plugins} each offer a {kind} '{name}'. Remove one.")
    return matches[0] if matches else None


def require_offer(registry: Registry, kind: str, name: str) -> Offer:
    if found := find_offer(registry, kind, name):
        return found
    raise InputError(unknown_offer(registry, kind, name))


def unknown_offer(registry: Registry, kind: str, name: str, also: Iterable[str] = ()) -> str:
    """Return the error message for an unknown name. Its suggestion may come from `also`."""
    for plugin in registry._plugins:
        if plugin.withheld and (kind, plugin.name) == ("bot", fold(name)):
            return plugin.withheld
    hint = suggest(name, [*registry.offered(kind), *also])
    broken = "".join(
        f" The plugin {p} did not load: {p.error}" for p in registry._plugins if p.error
    )
    return f"Unknown {'key' if kind == 'section' else kind} '{name}'. {hint}{broken}"


def _origin(point: metadata.EntryPoint) -> tuple[str, str]:
    if point.dist is None:
        return "", ""
    # `dist.name` would parse the whole of a long README once for every entry point.
    head = (point.dist.read_text("METADATA") or "").partition("\n\n")[0]
    fields = dict(line.partition(": ")[::2] for line in head.splitlines())
    return fields.get("Name", ""), fields.get("Version", "")


@contextmanager
def _without_console() -> Iterator[None]:
    """Stop an import from waiting for input, and redirect its output to stderr."""
    stdin, sys.stdin = sys.stdin, io.StringIO()
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdin = stdin


def _offers(name: str, loaded: object, ours: bool) -> dict[str, dict[str, Any]]:
    if isinstance(loaded, type) and issubclass(loaded, Bot):
        return {"bot": {name: loaded}}
    manager = StrictPluginManager(PluginHooks)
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
    trial, taken = StrictPluginManager(RuleHooks), set(_RESERVED)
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
