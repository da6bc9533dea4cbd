"""Describes a league's terms: the rules and limits that a hand-in plays under, all public."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import yaml

from cardcore import Game, InputError, Registry, load_game
from cardcore_tournaments.league.records.plugin_copies import copy_path, read_recorded
from cardcore_tournaments.league.records.settings import (
    FILE,
    KIT_FILE,
    LeagueEvent,
    LeagueSettings,
    load_rules,
    read_kit_settings,
    read_settings,
)
from cardcore_tournaments.output.rulebook import as_yaml
from cardcore_tournaments.storage.store import Store


@dataclass(frozen=True)
class Terms:
    """Holds the games that a hand-in must play, and the settings that it plays under."""

    settings: LeagueSettings
    games: Mapping[LeagueEvent, Game]
    """The game of each event. The event's paths are those that its files have in a kit."""
    is_kit: bool

    @staticmethod
    def read(folder: Path, registry: Registry) -> "Terms":
        """Read a kit or a league, without changing or locking it."""
        is_kit = not (folder / FILE).is_file()
        if is_kit and not (folder / KIT_FILE).is_file():
            raise InputError(
                f"{folder} is neither a league nor a kit: it has no {FILE} or {KIT_FILE}."
            )
        settings = read_kit_settings(folder) if is_kit else read_settings(folder)
        games = {}
        for event in settings.events:
            game, players = _as_played(event, folder, registry)
            rules, plugins = f"rules/{event.file.stem}.yaml", tuple(map(copy_path, game.plugins))
            games[replace(event, game=rules, players=players, plugins=plugins)] = game
        return Terms(settings, games, is_kit)

    def files(self, name: str, **more: object) -> dict[str, bytes]:
        """Return each event's rule and plugin files, and a settings file called `name`, by path.

        `more` adds keys to the settings file.
        """
        keys: dict[str, object] = {"events": [event.as_options() for event in self.games]}
        keys |= {key: getattr(self.settings, key) for key in ("isolation", "move_time", "memory")}
        if (shipped := self.settings.shipped_bots) is not None:
            keys["shipped_bots"] = [*shipped]
        text = yaml.safe_dump(keys | more, allow_unicode=True, sort_keys=False)
        files = {event.game: as_yaml(game).encode() for event, game in self.games.items()}
        files |= {copy_path(f): f.source for game in self.games.values() for f in game.plugins}
        return files | {name: text.encode()}


def _as_played(event: LeagueEvent, folder: Path, registry: Registry) -> tuple[Game, int]:
    """Return an event's game and table size, from its results file if the event has begun."""
    if not (folder / event.file).exists():
        game = load_rules(event.game, event.plugins, folder, registry)
        return game, game.rules(event.players).players
    with Store(folder / event.file) as store:
        plugins = read_recorded(store.spec.plugins, folder)
        return load_game(store.spec.rules, registry, plugins=plugins), store.spec.players
