"""The settings of a run, from a tournament file and from flags."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationError

from cardcore import Game, InputError, Registry, load_game
from cardcore.game import find_game
from cardcore.options import Maybe, Options, read_by, scalar, validate
from cardcore.yamlfile import Problems, Text, Where, locate, marked, read_file
from cardcore_tournaments.entrants import Entrant, as_spec, name_apart, read_spec
from cardcore_tournaments.hosting.watch import MEMORY, MOVE_TIME

MAX_BOTS = 2000


def _read_specs(value: Any) -> list[str]:
    """A list of specs, or `name: spec` lines. Each keeps its line."""
    if isinstance(value, dict):
        return [
            marked(
                Text(f"cmd:{scalar(spec)}" if key == "cmd" else f"{key.written}={scalar(spec)}"),
                key.where,
            )
            for key, spec in value.items()
        ]
    if isinstance(value, list):
        return [
            spec
            for item in value
            for spec in (_read_specs(item) if isinstance(item, dict) else [_one(item)])
        ]
    # Commas also part a bot's options, so only plain names are split at them.
    if isinstance(value, Text) and not re.search("[:=]", value):
        return [marked(Text(part.strip()), value.where) for part in value.split(",")]
    return [_one(value)]


def _one(value: Any) -> str:
    if not scalar(value):
        raise ValueError("A bot's name or file is missing. Write one, or remove the line.")
    return str(value) if type(value) is not Text else value


def _whole(value: Any) -> Any:
    grouped = isinstance(value, str) and re.fullmatch(r"\d{1,3}([, ']\d{3})+", value.strip())
    if isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", value.strip()):
        raise ValueError(f"'{value}' could be a decimal or thousands. Write it without the dot.")
    return re.sub(r"\D", "", value) if grouped else value


def _seconds(value: Any) -> Any:
    if isinstance(value, str) and (
        found := re.fullmatch(r"(\d+(?:\.\d+|,\d\d?)?) ?(m?s)?", value.strip().lower())
    ):
        return float(found[1].replace(",", ".")) / (1000 if found[2] == "ms" else 1)
    return value


Whole = Annotated[int, BeforeValidator(_whole)]


class Settings(Options):
    """The keys of a tournament file. Each is also a flag of `cardcore run`."""

    game: str = Field("oh-hell", min_length=1, description="A preset, or a YAML file.")
    players: int | None = Field(
        None,
        description=(
            "The table size. By default one seat for each bot if the game allows it, or else four."
        ),
    )
    bots: Annotated[Sequence[str], read_by(_read_specs, "array", "object", "string")] = Field(
        (), description="A list of bots, or `name: bot` lines."
    )
    games: Whole | None = Field(
        None,
        ge=1,
        le=10**9,
        description=(
            "The total, rounded up to whole blocks. By default 400, or 100 for each "
            "bot if that is more."
        ),
    )
    seed: Maybe[Annotated[Whole, Field(gt=-(10**30), lt=10**30)]] = Field(
        None, description="By default a random one."
    )
    schedule: Literal["balanced", "gauntlet", "adaptive"] = Field(
        "balanced", description="Who plays when there are more bots than seats."
    )
    workers: int | None = Field(
        None, ge=1, le=1024, description="Worker processes. By default one for each core."
    )
    out: str | None = Field(
        None, min_length=1, description="The results file. By default a new one in `results/`."
    )
    move_time: Annotated[float, BeforeValidator(_seconds)] = Field(
        MOVE_TIME,
        allow_inf_nan=False,
        ge=0,
        le=10**6,
        description="Seconds for one move; 0 for no limit.",
    )
    memory: Whole = Field(MEMORY, ge=100, le=10**7, description="Megabytes for one process.")
    isolation: Literal["worker", "process"] = Field(
        "worker", description="Bots run inside the workers, or each seat in its own process."
    )
    cluster: Maybe[str] = Field(None, description="The address of a Dask scheduler to play on.")
    foreground: bool = Field(False, description="Run the bots in this process, for a debugger.")


@dataclass(frozen=True)
class Tournament:
    """Settings, with the game and the bots that they name."""

    settings: Settings
    game: Game
    players: int
    entrants: list[Entrant]
    """In the order of entry."""


def from_flags(flags: Mapping[str, Any]) -> Settings:
    """Flags that are None or empty were not given."""
    given = {key: value for key, value in flags.items() if value not in (None, (), [])}
    if isinstance(bots := given.get("bots"), Mapping):
        given["bots"] = [f"{name}={as_spec(spec)}" for name, spec in bots.items()]
    elif isinstance(bots, os.PathLike | type):
        given["bots"] = [as_spec(bots)]
    elif bots and not isinstance(bots, str):
        given["bots"] = [as_spec(spec) for spec in given["bots"]]
    for key in given.keys() & {"game", "out"}:
        given[key] = os.fspath(given[key])
    try:
        return Settings.model_validate(given)
    except ValidationError:
        problems = Problems()
        validate(Settings, given, "", Where("", 0), problems)
        raise InputError("\n".join(problems.found.values())) from None


def gather(
    file: Path | None, flags: Mapping[str, Any], registry: Registry, seat_each: bool = True
) -> Tournament:
    """Flags override the file. Paths in the file count from its folder."""
    problems, given = Problems(), from_flags(flags)
    settings, document = given, None
    if file is not None:
        document = read_file(file, problems)
        if document.keys() & {"extends", "deals", "scoring"}:
            raise InputError(f"{file} holds rules, not a tournament. Pass it as --game {file}.")
        stated = validate(Settings, document, "", document.where, problems) or Settings()
        if stated.out:
            stated = stated.model_copy(
                update={"out": str(file.parent / os.path.expanduser(stated.out))}
            )
        settings = stated.model_copy(
            update={key: getattr(given, key) for key in given.model_fields_set}
        )
    errors: list[str] = []

    def folder(key: str) -> Path:
        return Path() if file is None or key in given.model_fields_set else file.parent

    def report(key: str, error: InputError, value: object = None) -> None:
        if document is not None and key in document and key not in given.model_fields_set:
            problems.add(
                getattr(value, "where", locate(document, [key], document.where)), str(error)
            )
        else:
            errors.append(str(error))

    game, entrants = None, []
    try:
        path = find_game(settings.game, folder("game"), registry)
    except InputError as error:
        report("game", error)
    else:
        try:
            game = load_game(path, registry)
        except InputError as error:
            # Its messages have lines of their own, unless there is no such file.
            report("" if os.path.isfile(path) else "game", error)
    for spec in settings.bots:
        try:
            entrants += read_spec(spec, folder("bots"), registry)
        except InputError as error:
            report("bots", error, spec)
    players = settings.players
    seat_each = seat_each and not any(entrant.optional for entrant in entrants)
    if players is None and seat_each and game and len(entrants) in game.table_sizes:
        players = len(entrants)
    try:
        players = game.rules(players).players if game else 0
    except InputError as error:
        report("players", InputError(f"{error} Choose one of those."))
    try:
        entrants = name_apart(entrants)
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
    return Tournament(settings, game, players, entrants)
