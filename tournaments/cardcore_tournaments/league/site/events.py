"""Reads the games of a league's events, once for all the pages that need them."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from cardcore import InputError, Registry
from cardcore.loading.plugin_files import PluginFile
from cardcore.loading.registry import with_plugins
from cardcore_tournaments.league.play.event_file import places_of
from cardcore_tournaments.league.records.catalogue import Version
from cardcore_tournaments.league.records.plugin_copies import read_recorded
from cardcore_tournaments.league.records.settings import LeagueEvent
from cardcore_tournaments.league.site.mistakes import Review, review_event
from cardcore_tournaments.league.site.paths import PathScrubber
from cardcore_tournaments.league.standings.event_results import EventResults
from cardcore_tournaments.report.faults import Example, fault_examples
from cardcore_tournaments.report.replays import EmbeddedReplays, game_of
from cardcore_tournaments.storage.store import Store
from cardcore_tournaments.storage.stored_run import StoredRun


class EventGames:
    """Holds the games of one event. Its bots are the league's versions, named by their ids."""

    def __init__(
        self, folder: Path, results: EventResults, subjects: Collection[str], events: int
    ) -> None:
        """`subjects` are the versions to examine. `events` is how many events share that effort."""
        self.event, self._figures = results.event, results.figures
        self._folder, self.plugins = folder, _plugins_of(folder, self.event)
        self.run = StoredRun(folder / self.event.file, plugins=self.plugins)
        spec = self.run.spec
        keys = {place: key for key, place in places_of(spec.bots).items()}
        bots = (replace(bot, name=keys.get(n, str(n))) for n, bot in enumerate(spec.bots))
        self.run.spec = replace(spec, bots=tuple(bots))
        self.game = game_of(self.run)
        self._subjects, self._events = subjects, events
        self.blocks_of: dict[str, list[int]] = defaultdict(list)
        for block in self.run.blocks():
            for bot in set(block.summary.table):
                self.blocks_of[self.run.spec.bots[bot].name].append(block.number)

    def replays(self, label: Callable[[str], str], own: Version | None = None) -> EmbeddedReplays:
        """Start the replays of one page, which quote the faults of no version but `own`."""
        scrub = PathScrubber(self._folder, own) if own else str

        def quote(name: str, message: str) -> str:
            return scrub(message) if own and name == own.id else ""

        return EmbeddedReplays(self.run, self.game, quote, self.event.name, label)

    @cached_property
    def faults(self) -> dict[str, list[Example]]:
        """The faults to show, by version."""
        faulty = {key for key, own in self._figures.items() if own.faults}
        return fault_examples(self.run, faulty & {*self._subjects})

    @cached_property
    def reviews(self) -> dict[str, Review]:
        """The review of each version. There are none if the games cannot be replayed or judged."""
        blocks = {name: self.blocks_of[name] for name in self._subjects if self.blocks_of[name]}
        with suppress(InputError):
            if self.game:
                rules = self.game.rules(self.run.players)
                return review_event(self.run, rules, blocks, self._events)
        return {}


def _plugins_of(folder: Path, event: LeagueEvent) -> tuple[PluginFile, ...]:
    """Load an event's plugin files. If that fails, warn: most of the site needs no rules."""
    with Store(folder / event.file) as store:
        records = store.spec.plugins
    try:
        if plugins := read_recorded(records, folder):
            with_plugins(Registry(), plugins)
    except InputError as error:
        warnings.warn(f"{event.name} gets no reviews. {error}", RuntimeWarning, stacklevel=1)
        return ()
    return plugins
