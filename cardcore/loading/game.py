"""Finds a game by name or file, follows `extends`, and compiles it for each table size."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice, product
from pathlib import Path
from pickle import PicklingError
from types import ModuleType
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from cardcore.engine.rules import Rules, with_recipe
from cardcore.loading.compiler import Compiler
from cardcore.loading.explain import idle_keys, paragraphs
from cardcore.loading.hooks import hookimpl
from cardcore.loading.options import Options, validate
from cardcore.loading.plugin_files import GivenPlugins, PluginFile
from cardcore.loading.registry import (
    Registry,
    files_for,
    find_offer,
    plugins_of,
    unknown_offer,
    with_plugins,
)
from cardcore.loading.section import Section
from cardcore.loading.section_set import SectionSet, overlay
from cardcore.loading.yaml_reader import (
    Keys,
    Problems,
    Where,
    from_data,
    locate,
    near,
    plain,
    read_file,
)
from cardcore.model.errors import InputError
from cardcore.model.wording import fold, listing, span

MAX_EXTENDS = 20


class Heading(Options):
    """Reads the keys of a rule file that are not rules. None of them is inherited."""

    name: str = Field("", description="The game's name. The default is the name of the file.")
    extends: str = Field(
        "", description="The rules to start from: a preset, or a path relative to this file."
    )
    description: str = Field(
        "", description="A short summary, which `rules list` and `rules show` print."
    )
    also_called: Annotated[
        list[str], BeforeValidator(lambda names: [names] if isinstance(names, str) else names)
    ] = Field([], description="Other names by which `--game` finds a preset.")


class Game:
    """Holds a loaded and validated game. Get one from `load_game`.

    `config` is the game's YAML with `extends` resolved, and `plugins` holds the plugin files that
    it uses. Together they are enough to load the same game on any machine. `table_sizes` lists the
    numbers of players allowed.
    """

    def __init__(
        self,
        heading: Heading,
        sections: SectionSet,
        compiled: Mapping[int, Rules],
        documents: Sequence[Keys],
    ) -> None:
        """Store the parts.

        `documents` holds the file itself, followed by each file that it extends.
        """
        self.name = heading.name
        self.description = heading.description
        self.also_called = tuple(heading.also_called)
        self.table_sizes = tuple(compiled)
        self._sections, self._compiled, self._documents = sections, compiled, documents
        self.config: dict[str, Any] = {"name": self.name}
        if self.description:
            self.config["description"] = self.description
        for key, section in sections.by_key.items():
            if key in sections.config:
                value = plain(sections.config[key])
                bare = isinstance(value, dict) and list(value) == [section.shorthand]
                self.config[key] = value[section.shorthand] if bare else value
        if "players" in self.config:
            self.config["players"] = [str(size) for size in compiled]
        overrides = [deal.segment.overrides for rules in compiled.values() for deal in rules.deals]
        self.plugins = files_for(sections.registry, _keys_in([self.config, overrides]))
        passed = [p for p in plugins_of(sections.registry) if not (p.package or p.file)]
        extra = tuple(kind for p in passed for kind in p.offers.get("section", {}).values())
        for players, rules in compiled.items():
            with_recipe(rules, compile_again, json.dumps(self.config), extra, self.plugins, players)

    def rules(self, players: int | None = None) -> Rules:
        """Return the rules for `players`, by default four or the nearest size allowed.

        Raise `InputError` if the game does not allow that number of players.
        """
        if players is None:
            players = min(self.table_sizes, key=lambda size: abs(size - 4))
        if players not in self._compiled:
            raise InputError(f"{self.name} is for {span(self.table_sizes)} players, not {players}.")
        return self._compiled[players]

    def describe(self, players: int | None = None) -> list[str]:
        """Return the rules in plain English, with a paragraph per section and special segment."""
        return paragraphs(self._sections, self.rules(players))

    def warnings(self) -> list[str]:
        """Return a warning for each plugin file and each key in the game's file that has no
        effect.
        """
        idle = [
            f"The plugin {plugin.name} has no effect, since the rules of {self.name} have no key "
            f"{listing((repr(key) for key in plugin.offers['section']), 'or')}."
            for plugin in plugins_of(self._sections.registry)
            if plugin.file and plugin.file not in self.plugins
        ]
        return idle + idle_keys(self._sections, list(self._compiled.values()))

    def former_configs(self) -> Iterator[dict[str, Any]]:
        """Yield the `config` that the same files gave under earlier versions of their presets."""
        registry = self._sections.registry
        editions = product(*(_editions(document, registry) for document in self._documents[::-1]))
        for documents in islice(editions, 1, None):
            config: dict[str, Any] = {}
            for document in documents:
                config = overlay(config, _stated(document), registry, Problems())
            with suppress(InputError):
                yield load_game({"name": self.name, **plain(config)}, registry).config

    def __repr__(self) -> str:
        return f"<Game {self.name}>"


def _keys_in(node: object) -> Iterator[str]:
    """Yield the keys at every depth, since a segment may name a section that the game does not."""
    if isinstance(node, Mapping):
        yield from map(str, node)
        node = [*node.values()]
    for item in node if isinstance(node, list) else ():
        yield from _keys_in(item)


GameSource = str | os.PathLike[str] | Mapping[str, Any] | Game


def load_game(
    source: GameSource, registry: Registry | None = None, *, plugins: GivenPlugins = ()
) -> Game:
    """Load a game from a preset's name, a YAML file, or a mapping with the same keys.

    `plugins` lists the paths of plugin files. A `Game` is returned unchanged. Raise `InputError`,
    listing all the problems found, if the rules are invalid.
    """
    if isinstance(source, Game):
        return source
    if not isinstance(source, str | os.PathLike | Mapping):
        raise InputError(
            f"The game must be a name, a path, a mapping or a Game, not {type(source).__name__}."
        )
    registry, problems = with_plugins(registry or Registry(), plugins), Problems()
    if isinstance(source, Mapping):
        path, document = Path("game"), from_data(dict(source), Where("the rules", 1))
    else:
        path = find_game(os.fspath(source), Path(), registry)
        document = read_file(path, problems)
    if "bots" in document and not find_offer(registry, "section", "bots"):
        problems.stop(
            locate(document, ["bots"], document.where),
            f"This is a tournament file, not a rule file. Play it with: cardcore run {path}",
        )
    documents: list[Keys] = []
    heading, config = _resolve_extends(document, [path], documents, registry, problems)
    heading = heading.model_copy(update={"name": heading.name.strip() or path.stem})
    sections = SectionSet(config, registry, document.where, problems)
    compiled = (
        Compiler(sections).compile(heading.name, "players" in document) if sections.complete else {}
    )
    if problems.found:
        _point_at_own_files(documents, registry, problems)
    problems.check()
    return Game(heading, sections, compiled, documents)


@lru_cache(maxsize=16)
def compile_again(
    config: str, extra: tuple[type[Section], ...], files: tuple[PluginFile, ...], players: int
) -> Rules:
    """Recompile rules when they are unpickled. `extra` holds sections passed to a `Registry`."""
    return _load_again(config, extra, files).rules(players)


def _load_again(
    config: str, extra: tuple[type[Section], ...], files: tuple[PluginFile, ...]
) -> Game:
    plugin = ModuleType("pickled")
    vars(plugin)["cardcore_sections"] = hookimpl(lambda: extra)
    return load_game(json.loads(config), Registry({"": plugin} if extra else {}), plugins=files)


def at_every_table(rules: Rules) -> list[Rules]:
    """Return the rules of the same game at each of its table sizes, smallest first."""
    try:
        *recipe, _ = rules.__reduce__()[1]
    except PicklingError:
        return [rules]
    game = _load_again(*recipe)
    return [game.rules(players) for players in sorted(game.table_sizes)]


def _editions(document: Keys, registry: Registry) -> list[Keys]:
    """Return a document and, if it is a preset, each `former/NAME.VERSION.yaml` beside it."""
    path = Path(document.where.file)
    is_preset = path in map(Path, registry.offered("game").values())
    former = sorted(path.parent.glob(f"former/{path.stem}.*.yaml")) if is_preset else []
    return [document, *(read_file(file, Problems()) for file in former)]


def _stated(document: Keys) -> dict[str, Any]:
    return {key: value for key, value in document.items() if key not in Heading.model_fields}


def _point_at_own_files(documents: list[Keys], registry: Registry, problems: Problems) -> None:
    """Move problems located in a preset to the user's own file, which is the one they can edit."""
    presets = set(map(str, registry.offered("game").values()))
    own = [document for document in documents if document.where.file not in presets]
    for preset in documents[len(own) :] if own else ():
        for where in {where for where, _ in problems.found if where.file == preset.where.file}:
            starts = {locate(preset, [key], where).line: key for key in preset}
            section = starts[
                max((line for line in starts if line <= where.line), default=min(starts))
            ]
            stating = next((document for document in own if section in document), None)
            new = locate(stating or own[-1], [section if stating else "extends"], where)
            remark = f"(This file inherits '{section}' from {Path(where.file).stem}.)"
            problems.move(where, new, remark)


def find_game(name: str, folder: Path, registry: Registry) -> Path:
    """Return the path of a preset, or of a file relative to `folder`."""
    name = name.strip()
    path = folder / os.path.expanduser(name)
    if not os.path.exists(path):
        path = folder / os.path.expanduser(name.replace("\\", "/"))
    if path.suffix.lower() in (".yaml", ".yml") or "/" in name or "\\" in name:
        return path
    if found := find_offer(registry, "game", name):
        return Path(found[1])
    if os.path.isfile(path):
        return path
    others = []
    for preset in registry.offered("game").values():
        for other in _other_names(preset):
            if fold(other) == fold(name):
                return Path(preset)
            others.append(other)
    for file in folder.glob("*.y*ml"):
        if fold(file.stem) == fold(name):
            raise InputError(f"Unknown game '{name}'. Did you mean '{file.name}'?")
    raise InputError(unknown_offer(registry, "game", name, others))


def _other_names(preset: Path) -> list[str]:
    problems = Problems()
    try:
        return _heading(read_file(preset, problems), problems).also_called
    except InputError:
        # Somebody else's broken preset must not hide this one.
        return []


def _heading(document: Keys, problems: Problems) -> Heading:
    keys = {key: value for key, value in document.items() if key in Heading.model_fields}
    if keys.get("extends") == "":
        where = locate(document, ["extends"], document.where)
        problems.stop(where, "'extends' has no value. Name a preset or a file, or remove the line.")
    return validate(Heading, keys, "", document.where, problems) or Heading()


def _resolve_extends(
    document: Keys, chain: list[Path], documents: list[Keys], registry: Registry, problems: Problems
) -> tuple[Heading, dict[str, Any]]:
    """Merge a file over the files that it extends.

    `chain` holds the files that led here, and each file that is read is appended to `documents`.
    """
    documents.append(document)
    stated, heading = _stated(document), _heading(document, problems)
    inherited: dict[str, Any] = {}
    if heading.extends:
        where = locate(document, ["extends"], document.where)
        try:
            path = find_game(heading.extends, chain[-1].parent, registry)
            if not os.path.isfile(path):
                raise InputError(
                    f"There is no file {path}; paths are relative to this file's folder. "
                    f"{near(path)}"
                )
        except InputError as error:
            SectionSet(overlay({}, stated, registry, problems), registry, where, problems)
            problems.stop(where, f"extends: {error}".strip())
        if os.path.realpath(path) in map(os.path.realpath, chain):
            cycle = " → ".join(link.name for link in [*chain, path])
            problems.stop(where, f"'extends' forms a cycle: {cycle}. End the chain at a preset.")
        if len(chain) > MAX_EXTENDS:
            problems.stop(where, f"'extends' is past the limit of {MAX_EXTENDS} files in a row.")
        parent = read_file(path, problems)
        inherited = _resolve_extends(parent, [*chain, path], documents, registry, problems)[1]
    return heading, overlay(inherited, stated, registry, problems)
