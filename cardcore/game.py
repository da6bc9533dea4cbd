"""Finds a game by name or file, follows `extends`, and compiles it for each table size."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from cardcore.compiler import Compiler, blaming, overlay
from cardcore.errors import DoesNotFit, InputError, RuleError, span
from cardcore.explain import idle_keys, paragraphs
from cardcore.options import Options, validate
from cardcore.registry import Registry, fold
from cardcore.rules import Rules
from cardcore.yamlfile import Keys, Problems, Where, from_data, locate, near, plain, read_file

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
        return paragraphs(self._compiler, self.rules(players))

    def warnings(self) -> list[str]:
        """A line for each key of the file itself that has no effect at any table size."""
        return idle_keys(self._compiler, list(self._compiled.values()))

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
    if "bots" in document and not registry._find("section", "bots"):
        problems.stop(
            locate(document, ["bots"], document.where),
            f"This is a tournament file, not a rule file. Play it with: cardcore run {path}",
        )
    documents: list[Keys] = []
    heading, config = _resolve(document, [path], documents, registry, problems)
    heading = heading.model_copy(update={"name": heading.name.strip() or path.stem})
    compiler = Compiler(config, registry, document.where, problems)
    compiled = _compile(compiler, heading.name, "players" in document) if compiler.complete else {}
    if problems.found:
        _point_at_own_files(documents, registry, problems)
    problems.check()
    return Game(heading, compiler, compiled)


def _point_at_own_files(documents: list[Keys], registry: Registry, problems: Problems) -> None:
    """A preset is not the reader's to edit, so a clash with it is shown in the reader's file."""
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
    """The file of a preset, or a path relative to `folder`."""
    name = name.strip()
    path = folder / os.path.expanduser(name)
    if not os.path.exists(path):
        path = folder / os.path.expanduser(name.replace("\\", "/"))
    if path.suffix.lower() in (".yaml", ".yml") or "/" in name or "\\" in name:
        return path
    if found := registry._find("game", name):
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
    raise InputError(registry._unknown("game", name, others))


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
    document: Keys, chain: list[Path], documents: list[Keys], registry: Registry, problems: Problems
) -> tuple[Heading, dict[str, Any]]:
    """`chain` is the files that lead here; `documents` gathers what is read."""
    documents.append(document)
    stated = {key: value for key, value in document.items() if key not in Heading.model_fields}
    heading = _heading(document, problems)
    inherited: dict[str, Any] = {}
    if heading.extends:
        where = locate(document, ["extends"], document.where)
        try:
            path = find_game(heading.extends, chain[-1].parent, registry)
            if not os.path.isfile(path):
                raise InputError(
                    f"There is no file {path}; a path counts from this file's folder. {near(path)}"
                )
        except InputError as error:
            Compiler(overlay({}, stated, registry, problems), registry, where, problems)
            problems.stop(where, f"extends: {error}".strip())
        if os.path.realpath(path) in map(os.path.realpath, chain):
            cycle = " → ".join(link.name for link in [*chain, path])
            problems.stop(where, f"'extends' goes round in a cycle: {cycle}. End it at a preset.")
        if len(chain) > MAX_EXTENDS:
            problems.stop(where, f"'extends' is past the limit of {MAX_EXTENDS} files in a row.")
        parent = read_file(path, problems)
        inherited = _resolve(parent, [*chain, path], documents, registry, problems)[1]
    return heading, overlay(inherited, stated, registry, problems)


def _compile(compiler: Compiler, name: str, players_stated: bool) -> dict[int, Rules]:
    sizes, plans, compiled, misfits = [], [], {}, []

    @contextmanager
    def reporting() -> Iterator[None]:
        try:
            with blaming("A rule plugin gave an answer that cannot be used. Compiling it"):
                yield
        except DoesNotFit as error:
            misfits.append(error)
        except RuleError as error:
            compiler.report(error)

    with reporting():
        sizes = sorted(set(compiler.need("table_sizes")))
        if not sizes:
            raise RuleError("No table size is allowed. Allow at least one.", "players")
    for players in sizes:
        with reporting():
            plans.append(compiler.plan(players))
        if compiler.too_big:
            return {}
    for plan in plans:
        with reporting():
            if rules := compiler.rules(name, plan):
                compiled[plan.table.players] = rules
    # An inherited range narrows to the tables that fit; a stated one is a promise.
    if players_stated or len(misfits) >= len(sizes):
        for misfit in misfits:
            compiler.report(misfit)
    return compiled
