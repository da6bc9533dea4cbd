"""The specification of a run, which its results file stores under the key `terms`."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from cardcore import Game
from cardcore.engine.rules import Sides
from cardcore.model.seeds import derive

EXCERPT = "excerpt"
"""The schedule name for one block cut out of a run. The stored seed is the block's own seed."""
SINGLE_GAME = "single-game"
"""The schedule name for a person's game: one block of one game, dealt from the stored seed."""


@dataclass(frozen=True)
class Entry:
    """Records one bot of a run, with the digests that show whether it has changed since."""

    name: str
    kind: str
    spec: str
    settings: str
    folder: str
    digests: dict[str, str]
    error: str = ""
    """Why the bot could not be loaded, if it did not play for that reason."""
    traceback: str = ""
    isolation: str = ""
    """The isolation under which the bot last ran, or an empty string if none was recorded."""
    is_hand_in: bool = False
    home: str = ""
    """The folder that belongs to this bot alone, if that was known when it was entered."""
    loaded: list[str] = field(default_factory=list)
    """The files that the bot was seen to read, by their names in `digests`."""
    written: list[str] = field(default_factory=list)
    """The files that the bot wrote, or that changed during play without being read."""
    shipped_bots: list[str] | None = None
    """The shipped bots that this bot was allowed to import. None means all of them."""
    version: str = ""
    """In a league's event, the id of the version that this entry plays."""
    conditions: str = ""
    """In a league's event, a digest of the limits and libraries that the bot last played with."""


@dataclass(frozen=True)
class PluginRecord:
    """Records a plugin file of a run, without its source. Nothing is loaded from its path."""

    path: str
    """The file's path, used only in messages. A relative path starts at the results file."""
    digest: str

    @property
    def name(self) -> str:
        return os.path.basename(self.path)


@dataclass(frozen=True)
class RunSpec:
    """Holds everything that decides the results of a run."""

    game: str
    players: int
    seed: int
    rules: dict[str, Any]
    description: list[str]
    sides: Sides
    lowest_wins: bool
    clockwise: bool
    bots: tuple[Entry, ...]
    """The bots, sorted by name so that the order of entry does not affect the results."""
    schedule: str
    featured: tuple[int, ...]
    """The indices in `bots` of a gauntlet's challenger, or of a comparison's new and old bot."""
    partners: str = "mixed"
    """Whether a side is made of `copies` of one bot, or of `mixed` bots where there are enough."""
    later_seeds: tuple[tuple[int, int], ...] = ()
    """Pairs of a block number and the seed of the cards from that block on."""
    plugins: tuple[PluginRecord, ...] = ()

    @staticmethod
    def from_json(data: dict[str, Any]) -> RunSpec:
        tuples: dict[str, Any] = {
            "sides": tuple(map(tuple, data["sides"])),
            "bots": tuple(Entry(**bot) for bot in data["bots"]),
            "featured": tuple(data["featured"]),
            "later_seeds": tuple(map(tuple, data.get("later_seeds", ()))),
            "plugins": tuple(PluginRecord(**plugin) for plugin in data.get("plugins", ())),
        }
        return RunSpec(**(data | tuples))

    @property
    def games_per_block(self) -> int:
        return 1 if self.schedule == SINGLE_GAME else self.players

    @property
    def blocks_per_seed(self) -> int:
        """The number of consecutive blocks that are dealt the same cards."""
        return 2 if self.schedule == "paired" else 1

    @property
    def bots_per_table(self) -> int:
        """The number of different bots that one table can seat."""
        return len(self.sides) if self.partners == "copies" else self.players

    def block_seed(self, block: int) -> int:
        """Return the seed of a block's cards. In a paired schedule, each pair shares a seed."""
        if self.schedule in (SINGLE_GAME, EXCERPT):
            return self.seed
        seed = next((s for first, s in reversed(self.later_seeds) if first <= block), self.seed)
        return derive(seed, "block", block // self.blocks_per_seed)

    def fingerprint(self, with_seed: bool) -> str:
        bots = [(bot.name, bot.settings, bot.digests) for bot in self.bots]
        seed = with_seed and self.seed
        facts = [self.rules, self.players, bots, self.schedule, self.featured, seed]
        facts += [plugin.digest for plugin in self.plugins]
        return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:8]

    def changes(self, new: RunSpec) -> Iterator[str]:
        """Yield the differences in `new` that would change the results, except in bots' code."""
        for key in ("seed", "players", "schedule"):
            if getattr(self, key) != getattr(new, key):
                yield f"'{key}' was {getattr(self, key)}, and is now {getattr(new, key)}"
        if self.partners != new.partners and len(self.sides) < self.players:
            yield f"'partners' was {self.partners}, and is now {new.partners}"
        yield from self._changes_of_rules(new.rules)
        yield from plugin_changes(self.plugins, new.plugins)
        old_bots, new_bots = ({bot.name: bot for bot in spec.bots} for spec in (self, new))
        for name in {**old_bots, **new_bots}:
            if name not in old_bots or name not in new_bots:
                yield f"the bot '{name}' was {'added' if name in new_bots else 'left out'}"
        if old_bots.keys() == new_bots.keys() and self.featured != new.featured:
            yield "the bot that comes first has changed"

    def predates_correction(self, game: Game) -> bool:
        """Return whether these rules differ from the game's only by a preset's correction."""
        return any(self._changes_of_rules(game.config)) and not all(
            any(self._changes_of_rules(former)) for former in game.former_configs()
        )

    def _changes_of_rules(self, rules: dict[str, Any]) -> Iterator[str]:
        old_rules, new_rules = _flat(self.rules), _flat(rules)
        for key in {**old_rules, **new_rules}:
            before, now = old_rules.get(key, "not set"), new_rules.get(key, "not set")
            if key != "description" and _bare(before) != _bare(now):
                yield f"the rules changed: '{key}' was {before}, and is now {now}"


def plugin_changes(old: Sequence[PluginRecord], new: Sequence[PluginRecord]) -> Iterator[str]:
    """Yield the differences between two lists of plugin files, ignoring moves and renames."""
    gone = [plugin for plugin in old if all(plugin.digest != other.digest for other in new)]
    added = [plugin for plugin in new if all(plugin.digest != other.digest for other in old)]
    for before, now in zip_longest(gone, added):
        if before and now:
            yield (
                f"the code of the plugin {now.name} changed (its digest was {before.digest}, and "
                f"is now {now.digest})"
            )
        elif before:
            yield f"the plugin {before.name} was left out (it had been given with --plugin)"
        else:
            yield f"the plugin {now.name} was added"


def _bare(text: str) -> str:
    return "".join(text.lower().split())


def _flat(data: Any, path: str = "") -> dict[str, str]:
    if not isinstance(data, dict) or not data:
        return {path: data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)}
    return {k: v for key in data for k, v in _flat(data[key], f"{path}.{key}".lstrip(".")).items()}
