"""Reads the settings of a run from a tournament file and from command-line options."""

import os
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError

from cardcore import Game, InputError, Registry, load_game
from cardcore.loading.game import GameSource, find_game
from cardcore.loading.options import Maybe, Options, read_by, scalar, validate
from cardcore.loading.plugin_files import PluginFile, read_plugins
from cardcore.loading.registry import with_plugins
from cardcore.loading.yaml_reader import Problems, Text, Where, locate, marked, read_file
from cardcore.model.wording import fold
from cardcore_tournaments.entries.entrants import Entrant, name_apart, without_replaced
from cardcore_tournaments.entries.specs import as_spec, is_pair, read_spec, usable
from cardcore_tournaments.planning.limits import (
    DURATION,
    MEMORY,
    MOVE_TIME,
    Isolation,
    Megabytes,
    Seconds,
)

MAX_BOTS = 2000


def _read_specs(value: Any) -> list[str]:
    """Read `bots`: a list of specs, or `name: spec` pairs. Each spec keeps its line number."""
    if isinstance(value, dict):
        leads = {key: "cmd:" if key == "cmd" else f"{key.written}=" for key in value}
        return [marked(Text(leads[key] + scalar(spec)), key.where) for key, spec in value.items()]
    if isinstance(value, list):
        specs = (_read_specs(item) if isinstance(item, dict) else [_one(item)] for item in value)
        return [*chain.from_iterable(specs)]
    # Commas also separate a bot's options, so only a list of plain names is split at them.
    if isinstance(value, Text) and not re.search("[:=]", value):
        return [marked(Text(part.strip()), value.where) for part in value.split(",")]
    return [_one(value)]


def _one(value: Any) -> str:
    if not scalar(value):
        raise ValueError("A bot's name or file is missing. Write one, or remove the line.")
    return str(value) if type(value) is not Text else value


def _read_paths(value: Any) -> list[str]:
    """Read a path or a list of paths. Each path keeps its line number."""
    paths = value if isinstance(value, list) else [value]
    if not all(map(scalar, paths)):
        raise ValueError("A plugin's file is missing. Write one, or remove the line.")
    return paths


class Settings(Options):
    """Holds the keys of a tournament file. Each is also a flag of `cardcore run`."""

    game: str = Field("oh-hell", min_length=1, description="A preset's name, or a rule file.")
    plugins: Annotated[Sequence[str], read_by(_read_paths, "array", "string")] = Field(
        (), description="The Python files of rule plugins. They run with your rights."
    )
    players: int | None = Field(
        None,
        description="The number of players at a table. By default there is a seat for each bot if "
        "the game allows that, or else four seats.",
    )
    bots: Annotated[Sequence[str], read_by(_read_specs, "array", "object", "string")] = Field(
        (), description="A list of bots, or `name: bot` lines."
    )
    games: int | None = Field(
        None,
        ge=1,
        le=10**9,
        description="The total number of games, rounded up to whole blocks. By default it is 400, "
        "or enough for each bot to play 100 if that is more.",
    )
    seed: Maybe[Annotated[int, Field(gt=-(10**30), lt=10**30)]] = Field(
        None, description="The seed of the cards and the bots' random numbers. Random by default."
    )
    schedule: Literal["balanced", "gauntlet", "adaptive"] = Field(
        "balanced", description="How tables are chosen when there are more bots than seats."
    )
    partners: Literal["copies", "mixed"] | None = Field(
        None,
        description="Whether a bot's partners are copies of itself or other bots. By default "
        "`copies`.",
    )
    workers: int | None = Field(
        None, ge=1, le=1024, description="The number of workers. By default one for each core."
    )
    out: str | None = Field(
        None, min_length=1, description="The results file. By default a new one in `results/`."
    )
    move_time: Seconds = Field(
        MOVE_TIME, description="The time limit for one move, in seconds. 0 means no limit."
    )
    memory: Megabytes = Field(MEMORY, description="The memory limit for one bot, in megabytes.")
    isolation: Isolation | None = Field(
        None,
        description="Where bots run: inside the workers, in a process for each seat, or in a "
        "sandbox. The default is `sandbox` for hand-ins and for two or more files or commands, "
        "and `worker` for the rest.",
    )
    cluster: Maybe[str] = Field(None, description="The address of a Dask scheduler to play on.")
    foreground: bool = Field(False, description="Run the bots in this process, for a debugger.")


def _loosely(words: Iterable[str]) -> str:
    """Return a regex that matches any of the words, ignoring letter case, dashes and spaces."""
    letters = ([f"[{c}{c.upper()}]" for c in fold(word)] for word in words)
    return "|".join("[-_ .]*".join(["", *word, ""]) for word in letters)


def tournament_schema() -> dict[str, Any]:
    """Return the JSON Schema of a tournament file, with every spelling that the reader accepts."""
    schema = Settings.model_json_schema()
    schema.update(schema.pop("anyOf")[0], patternProperties={})
    no = ["false", "no", "n", "off", "none", "null"]
    spellings = {
        "integer": r"[-+−–]?\d+([, '’]\d{3}|_\d+)*(\.0+)?",
        "number": rf"{DURATION}|\+?[\d_]*\.?\d+\.?([eE][-+]?\d+)?",
        "boolean": "[01~]|" + _loosely([*no, "f", "true", "t", "yes", "y", "on"]),
    }
    for key in Settings.model_fields:
        field = schema["properties"][key]
        checks = {k: field.pop(k) for k in [*field] if k not in ("title", "description", "default")}
        forms = field["anyOf"] = checks.get("anyOf", [checks])
        kind, choices = forms[0]["type"], forms[0].get("enum", ())
        if pattern := _loosely(choices) or spellings.get(str(kind)):
            pattern += f"|~|{_loosely(no)}" if key == "seed" else ""
            forms.append({"type": "string", "pattern": rf"^\s*({pattern})\s*$"})
        else:
            # An editor parses a value such as `out: 2025` as a number, but we read it as text.
            forms.append({"type": ["number", "boolean"]})
        forms += [{"enum": [0, 1]}] * (kind == "boolean")
        schema["properties"][key.replace("_", "-")] = field
        schema["patternProperties"][f"^{_loosely([key])}$"] = {"$ref": f"#/properties/{key}"}
    return schema


@dataclass(frozen=True)
class Tournament:
    """Holds a run's settings, with the game and the bots that they name."""

    settings: Settings
    game: Game
    players: int
    entrants: list[Entrant]
    """The bots, in the order in which they were entered."""
    file: Path | None = None
    others: Sequence[Entrant] = ()
    """Neighbouring bots that do not play. Their files never count as an entrant's own files."""


def from_flags(flags: Mapping[str, Any]) -> Settings:
    """Validate command-line options as `Settings`. None or an empty list means "not given"."""
    given = {key: value for key, value in flags.items() if value not in (None, (), [])}
    if isinstance(bots := given.get("bots"), Mapping):
        given["bots"] = [f"{name}={as_spec(spec)}" for name, spec in bots.items()]
    elif isinstance(bots, os.PathLike | type) or is_pair(bots):
        given["bots"] = [as_spec(bots)]
    elif bots and not isinstance(bots, str):
        given["bots"] = [as_spec(spec) for spec in given["bots"]]
    given |= {key: os.fspath(path) for key, path in given.items() if isinstance(path, os.PathLike)}
    try:
        return Settings.model_validate(given)
    except ValidationError:
        problems = Problems()
        validate(Settings, given, "", Where("", 0), problems)
        raise InputError("\n".join(problems.found.values())) from None


def game_for_workers(source: GameSource, registry: Registry) -> Game:
    """Load a game, and check that a worker can load it too, from its `config` and `plugins`."""
    game = load_game(source, registry)
    try:
        if game is source:
            load_game(game.config, registry, plugins=game.plugins)
    except InputError as error:
        raise InputError(
            f"{game.name} uses a plugin that is not installed, so workers cannot load it. Give its "
            "file as plugins=, install it, or play in this process with cardcore.play_game."
            f"\n{error}"
        ) from None
    return game


def may_ask_for_foreground(file: Path) -> bool:
    """Return whether a tournament file may set `foreground`, without reporting its errors.

    A pipe can be read only once, so the answer for a pipe is always true.
    """
    with suppress(InputError), warnings.catch_warnings(action="ignore"):
        return not os.path.isfile(file) or "foreground" in read_file(file, Problems())
    return False


def gather(
    file: Path | None, flags: Mapping[str, Any], registry: Registry, seat_each: bool = True
) -> Tournament:
    """Combine a tournament file and flags into a `Tournament`, or raise InputError.

    Flags override the file. Paths in the file are relative to its folder.
    """
    # From Python, `plugins` and `game` may be objects that `Settings` cannot hold.
    flags = dict(flags)
    plugins = read_plugins(flags.pop("plugins", None))
    source = None if isinstance(flags.get("game"), str | os.PathLike) else flags.pop("game", None)
    problems, given = Problems(), from_flags(flags)
    settings, document = given, None
    if file is not None:
        document = read_file(file, problems)
        if document.keys() & {"extends", "deals", "scoring"}:
            raise InputError(f"{file} holds rules, not a tournament. Pass it as --game {file}.")
        stated = validate(Settings, document, "", document.where, problems) or Settings()
        if stated.out:
            out = file.parent / os.path.expanduser(stated.out)
            stated = stated.model_copy(update={"out": str(out)})
        settings = stated.model_copy(update={k: getattr(given, k) for k in given.model_fields_set})
    errors: list[str] = []

    def folder(key: str) -> Path:
        return Path() if file is None or key in given.model_fields_set else file.parent

    def report(key: str, error: InputError, value: object = None) -> None:
        if document is not None and key in document and key not in given.model_fields_set:
            where = getattr(value, "where", locate(document, [key], document.where))
            problems.add(where, str(error))
        else:
            errors.append(str(error))

    registry = with_plugins(registry, plugins)
    for name in () if plugins else settings.plugins:
        # A file with unknown keys may be a rule file, which must run no code, so stop first.
        problems.check()
        try:
            plugin = PluginFile.read(folder("plugins") / os.path.expanduser(name))
            registry = with_plugins(registry, plugin)
        except InputError as error:
            # Without its plugin, loading the game would only add misleading errors.
            report("plugins", error, name)
            problems.check()
    game = None if source is None else game_for_workers(source, registry)
    path, entrants = Path(), list[Entrant]()
    try:
        if game is None:
            path = find_game(settings.game, folder("game"), registry)
            game = load_game(path, registry)
    except InputError as error:
        # The errors in a rule file carry their own line numbers.
        report("" if os.path.isfile(path) else "game", error)
    for spec in settings.bots:
        try:
            found = read_spec(spec, folder("bots"), registry)
            entrants += (entrant if entrant.optional else usable(entrant) for entrant in found)
        except InputError as error:
            report("bots", error, spec)
    players = settings.players
    has_folder = any(entrant.optional for entrant in entrants)
    seat_each = seat_each and not has_folder
    if players is None and seat_each and game and len(entrants) in game.table_sizes:
        players = len(entrants)
    try:
        players = game.rules(players).players if game else 0
    except InputError as error:
        report("players", InputError(f"{error} Choose one of those."))
    try:
        entrants = name_apart(without_replaced(entrants))
        if len(entrants) > MAX_BOTS:
            raise InputError(f"{len(entrants):,} bots are past the limit of {MAX_BOTS:,}.")
    except InputError as error:
        report("bots", error)
    if not settings.bots and not problems.found:
        errors.append("No bots are entered. Name some, as in: --bot heuristic --bot greedy")
    try:
        problems.check()
    except InputError as error:
        errors.insert(0, str(error))
    if errors or game is None or players is None:
        raise InputError("\n".join(dict.fromkeys(errors)))
    return Tournament(settings, game, players, entrants, file)
