"""Reads and writes `league.yaml`, the settings file that the teacher may edit."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, ClassVar, Literal

import yaml
from pydantic import BeforeValidator, Field

from cardcore import Game, InputError, Registry, load_game
from cardcore.loading.game import find_game
from cardcore.loading.options import Options, validate
from cardcore.loading.section_set import PLUGIN_ADVICE
from cardcore.loading.shipped_bots import shipped_bot_names
from cardcore.loading.yaml_reader import Problems, locate, read_file
from cardcore.model.wording import fold, suggest
from cardcore_tournaments.entries.origins import LEAGUE_SETTINGS
from cardcore_tournaments.league.records.plugin_copies import read_copy
from cardcore_tournaments.planning.limits import MEMORY, MOVE_TIME, Isolation, Megabytes, Seconds

FILE, KIT_FILE = LEAGUE_SETTINGS, "kit.yaml"
_HEADINGS = {
    "events": "An event is one game at one table size. Add more, or change their weights.",
    "anchors": "Entrants that set the scale: strength is 0 for the first, and 100 for the last.",
    "isolation": "How bots run: sandbox, process or worker. Only sandbox protects your files.",
    "move_time": "The time limit for one move, in seconds.",
    "memory": "The memory limit for one bot, in megabytes.",
    "public_names": "The names that the public pages use: aliases or real.",
    "shipped_bots": "The bots that come with cardcore and that a hand-in may import.",
}
_PLUGIN_ADVICE = (
    "If it comes from a plugin file, add that with `cardcore league add DIR --plugin FILE.py`, and "
    "list the copy under the event's 'plugins'."
)
_SHIPPED_BY_DEFAULT = ("random", "greedy")


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


class _EventOptions(Options):
    """Holds the keys of one event."""

    shorthand: ClassVar[str] = "game"
    game: str = Field(min_length=1)
    players: int | None = Field(None, ge=1)
    weight: float = Field(1, ge=0, le=10**6, allow_inf_nan=False)
    name: str = Field("", max_length=60)
    plugins: Annotated[list[str], BeforeValidator(_as_list)] = []  # noqa: RUF012


class _LeagueOptions(Options):
    """Holds the keys of `league.yaml`."""

    events: Annotated[list[_EventOptions], BeforeValidator(_as_list)] = Field(min_length=1)
    anchors: list[str] = Field(min_length=2)
    isolation: Isolation = "sandbox"
    move_time: Seconds = MOVE_TIME
    memory: Megabytes = MEMORY
    public_names: Literal["aliases", "real"] = "aliases"
    shipped_bots: Annotated[list[str], BeforeValidator(_as_list)] | None = None


class _KitOptions(_LeagueOptions):
    """Holds the keys of a kit's `kit.yaml`, which names no anchors as they may be private."""

    anchors: list[str] = []  # noqa: RUF012


@dataclass(frozen=True)
class LeagueEvent:
    """Names one game at one table size, and says how much it counts."""

    name: str
    game: str
    """A preset's name, or the path of a rule file relative to the league."""
    players: int
    weight: float
    plugins: tuple[str, ...] = ()
    """The paths of its plugin files' copies, within the league."""

    @property
    def file(self) -> Path:
        """The path of the event's results file, relative to the league."""
        return Path("events", f"{slug(self.name)}.db")

    def as_options(self) -> dict[str, Any]:
        """Return the event's keys for a settings file, without the empty ones."""
        keys = asdict(self) | {"plugins": [*self.plugins]}
        return {key: value for key, value in keys.items() if value not in ("", [])}


@dataclass(frozen=True)
class LeagueSettings:
    """Holds the validated contents of `league.yaml`."""

    events: list[LeagueEvent]
    anchors: list[str]
    isolation: Isolation
    move_time: float
    memory: int
    public_names: Literal["aliases", "real"]
    shipped_bots: tuple[str, ...] | None
    """The shipped bots that a hand-in may import. None allows all of them."""


def load_rules(game: str, plugins: Sequence[str], folder: Path, registry: Registry) -> Game:
    """Load an event's game, which is a preset or a file within the league."""
    copies = [read_copy(path, folder) for path in plugins]
    return load_game(find_game(game, folder, registry), registry, plugins=copies)


def slug(name: str) -> str:
    """Return a form of a name that is safe as a file name on every system."""
    return "-".join(filter(None, map(fold, re.split(r"[\W_]+", name))))[:60].strip("-") or "x"


def read_settings(
    folder: Path, entrants: Sequence[str] | None = None, to_play: bool = False
) -> LeagueSettings:
    """Read `league.yaml`. If `entrants` is given, the anchors must be among them.

    Every game must load only if `to_play` is set, so that the standings can be read on a machine
    that lacks a plugin.
    """
    return _read(folder / FILE, _LeagueOptions, entrants, to_play)


def read_kit_settings(folder: Path) -> LeagueSettings:
    """Read the settings that a league has written into its kit."""
    return _read(folder / KIT_FILE, _KitOptions, None, to_play=True)


def _read(
    file: Path, keys: type[_LeagueOptions], entrants: Sequence[str] | None, to_play: bool
) -> LeagueSettings:
    problems, folder = Problems(), file.parent
    document = read_file(file, problems)
    options = validate(keys, document, "", document.where, problems)
    problems.check()
    assert options

    def report(message: str, *path: str | int) -> None:
        problems.add(locate(document, path, document.where), message)

    events: dict[Path, LeagueEvent] = {}
    registry = Registry()
    for place, own in enumerate(options.events):
        try:
            players = own.players
            if to_play or players is None:
                players = load_rules(own.game, own.plugins, folder, registry).rules(players).players
        except InputError as error:
            report(str(error).replace(PLUGIN_ADVICE, _PLUGIN_ADVICE), "events", place)
            continue
        stem = re.sub(r"(?i)\.ya?ml$", "", PurePosixPath(own.game.replace("\\", "/")).name)
        name = own.name or f"{slug(stem)}-{players}"
        event = LeagueEvent(name, own.game, players, own.weight, tuple(map(str, own.plugins)))
        if events.setdefault(event.file, event) is not event:
            report(f"Two events are named '{event.name}'. Give one a 'name'.", "events", place)
    if not any(own.weight for own in options.events):
        report("Every weight is 0. Give at least one event a positive weight.", "events")
    for place, anchor in enumerate(options.anchors):
        if anchor in options.anchors[:place]:
            report(f"The anchor '{anchor}' is listed twice. Keep one.", "anchors", place)
        elif entrants is not None and anchor not in entrants:
            hint = suggest(anchor, entrants) if len(entrants) < 20 else ""
            advice = "Enter it first, with: cardcore league add"
            report(f"The anchor '{anchor}' is not an entrant. {hint} {advice}", "anchors", place)
    for place, name in enumerate(options.shipped_bots or ()):
        if fold(name) not in shipped_bot_names():
            hint = suggest(name, shipped_bot_names())
            advice = "Write a list, such as [random, greedy], or [] for none."
            report(f"'{name}' is not a shipped bot. {hint} {advice}", "shipped_bots", place)
    named = options.shipped_bots
    shipped = None if named is None else tuple(dict.fromkeys(map(fold, named)))
    problems.check()
    return LeagueSettings(
        events=[*events.values()],
        anchors=options.anchors,
        isolation=options.isolation,
        move_time=options.move_time,
        memory=options.memory,
        public_names=options.public_names,
        shipped_bots=shipped,
    )


def write_settings(
    folder: Path, events: Sequence[LeagueEvent], anchors: Sequence[str], isolation: str
) -> None:
    values = {
        "events": [event.as_options() for event in events],
        "anchors": [*anchors],
        "isolation": isolation,
        "move_time": MOVE_TIME,
        "memory": MEMORY,
        "public_names": "aliases",
        "shipped_bots": [*_SHIPPED_BY_DEFAULT],
    }
    parts = (
        f"# {_HEADINGS[key]}\n{yaml.safe_dump({key: value}, allow_unicode=True, sort_keys=False)}"
        for key, value in values.items()
    )
    (folder / FILE).write_text("\n".join(parts), encoding="utf-8")
