"""Finds a game by name or file, follows `extends`, and compiles it for each table size."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from cardcore.compiler import Compiler, overlay
from cardcore.errors import DoesNotFit, InputError, RuleError, span
from cardcore.options import Options, validate
from cardcore.registry import Registry, fold
from cardcore.rules import Rules
from cardcore.yamlfile import Keys, Problems, Where, from_data, locate, plain, read_file

MAX_EXTENDS = 20


class Heading(Options):
    """The keys of a rule file that are not rules. None of them is inherited."""

    name: str = Field("", description="The game's name; the file's, if absent.")
    extends: str = Field("", description="A preset, or a path relative to this file.")
    description: str = Field("", description="A line or two for `rules list` and `rules show`.")
    also_called: Annotated[
        list[str], BeforeValidator(lambda names: [names] if isinstance(names, str) else names)
    ] = Field([], description="Other names by which `--game` finds a preset.")


class Game:
    """A checked game. `config` is its YAML with `extends` resolved, and loads without any file."""

    def __init__(self, heading: Heading, compiler: Compiler, compiled: Mapping[int, Rules]) -> None:
        self.name = heading.name
        self.description = heading.description
        self.also_called = tuple(heading.also_called)
        self.table_sizes = tuple(compiled)
        self._compiler, self._compiled = compiler, compiled
        self.config: dict[str, Any] = {"name": self.name}
        if self.description:
            self.config["description"] = self.description
        for key, section in compiler.sections.items():
            if key in compiler.config:
                value = plain(compiler.config[key])
                bare = isinstance(value, dict) and list(value) == [section.shorthand]
                self.config[key] = value[section.shorthand] if bare else value
        if "players" in self.config:
            self.config["players"] = [str(size) for size in compiled]

    def rules(self, players: int | None = None) -> Rules:
        """The rules for `players`; by default for four, or the nearest size allowed."""
        if players is None:
            players = min(self.table_sizes, key=lambda size: abs(size - 4))
        if players not in self._compiled:
            raise InputError(f"{self.name} is for {span(self.table_sizes)} players, not {players}.")
        return self._compiled[players]

    def describe(self, players: int | None = None) -> list[str]:
        """The rules in plain English, a paragraph for each section and each special segment."""
        rules = self.rules(players)

        def sentences(compiler: Compiler) -> list[list[str]]:
            return [list(section.describe(rules)) for section in compiler.sections.values()]

        usual = sentences(self._compiler)
        paragraphs = [" ".join(lines) for lines in usual if lines]
        for deal in {deal.numbers: deal for deal in rules.deals}.values():
            own = sentences(self._compiler.for_segment(deal.segment))
            if changed := [line for lines in own if lines not in usual for line in lines]:
                first, last = deal.numbers[0] + 1, deal.numbers[-1] + 1
                which = f"deal {first}" if first == last else f"deals {first} to {last}"
                name = f" ({deal.segment.name})" if deal.segment.name else ""
                paragraphs.append(f"In {which}{name}, instead: {' '.join(changed)}")
        return paragraphs

    def __repr__(self) -> str:
        return f"<Game {self.name}>"


def load_game(
    source: str | os.PathLike[str] | Mapping[str, Any], registry: Registry | None = None
) -> Game:
    """Load a preset by any of its names, a YAML file, or a mapping with the same keys."""
    registry, problems = registry or Registry(), Problems()
    if isinstance(source, Mapping):
        path, document = Path("game"), from_data(dict(source), Where("the rules", 1))
    else:
        path = find_game(os.fspath(source), Path(), registry)
        document = read_file(path, problems)
    heading, config = _resolve(document, [path], registry, problems)
    heading = heading.model_copy(update={"name": heading.name.strip() or path.stem})
    compiler = Compiler(config, registry, document.where, problems)
    compiled = _compile(compiler, heading.name, "players" in document) if compiler.complete else {}
    problems.check()
    return Game(heading, compiler, compiled)


def find_game(name: str, folder: Path, registry: Registry) -> Path:
    """The file of a preset, or a path relative to `folder`."""
    name = name.strip()
    path = folder / os.path.expanduser(name)
    if not os.path.exists(path):
        path = folder / os.path.expanduser(name.replace("\\", "/"))
    if path.suffix.lower() in (".yaml", ".yml") or "/" in name or "\\" in name:
        return path
    if found := registry.find("game", name):
        return Path(found[1])
    if os.path.isfile(path):
        return path
    others = []
    for preset in registry.offered("game").values():
        for other in _other_names(preset):
            if fold(other) == fold(name):
                return Path(preset)
            others.append(other)
    files = [file.name for file in folder.glob("*.y*ml") if fold(file.stem) == fold(name)]
    raise InputError(registry.unknown("game", name, [*files, *others]))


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


def _resolve(
    document: Keys, chain: list[Path], registry: Registry, problems: Problems
) -> tuple[Heading, dict[str, Any]]:
    heading = _heading(document, problems)
    inherited: dict[str, Any] = {}
    if heading.extends:
        where = locate(document, ["extends"], document.where)
        try:
            path = find_game(heading.extends, chain[-1].parent, registry)
            if not os.path.isfile(path):
                raise InputError(
                    f"There is no file {path}. The path counts from this file's folder."
                )
        except InputError as error:
            stated = {key: v for key, v in document.items() if key not in Heading.model_fields}
            Compiler(overlay({}, stated, registry, problems), registry, where, problems)
            problems.stop(where, f"extends: {error}")
        if os.path.realpath(path) in map(os.path.realpath, chain):
            cycle = " → ".join(link.name for link in [*chain, path])
            problems.stop(where, f"'extends' goes round in a cycle: {cycle}. End it at a preset.")
        if len(chain) > MAX_EXTENDS:
            problems.stop(where, f"'extends' is past the limit of {MAX_EXTENDS} files in a row.")
        inherited = _resolve(read_file(path, problems), [*chain, path], registry, problems)[1]
    stated = {key: value for key, value in document.items() if key not in Heading.model_fields}
    return heading, overlay(inherited, stated, registry, problems)


def _compile(compiler: Compiler, name: str, players_stated: bool) -> dict[int, Rules]:
    try:
        sizes = sorted(set(compiler.need("table_sizes")))
    except RuleError as error:
        compiler.report(error)
        return {}
    compiled, misfits = {}, []
    for players in sizes:
        try:
            if rules := compiler.rules(name, players):
                compiled[players] = rules
        except DoesNotFit as error:
            misfits.append(error)
    # An inherited range narrows to the tables that fit; a stated one is a promise.
    if players_stated or len(misfits) == len(sizes):
        for misfit in misfits:
            compiler.report(misfit)
    return compiled
