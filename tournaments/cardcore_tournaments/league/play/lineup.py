"""Loads a league's versions, and describes them to the workers that play them."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from cardcore import InputError, Registry
from cardcore.model.seeds import derive
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.hosting.pools.pool import Pool
from cardcore_tournaments.hosting.processes.watchdog import Limits
from cardcore_tournaments.hosting.workers.job import Job
from cardcore_tournaments.league.records.catalogue import Catalogue
from cardcore_tournaments.league.records.copies import entrant_of
from cardcore_tournaments.league.records.settings import Event, LeagueSettings
from cardcore_tournaments.planning.limits import Isolation
from cardcore_tournaments.planning.run_spec import RunSpec
from cardcore_tournaments.running.isolation import Purpose, isolate, with_files
from cardcore_tournaments.running.runner import Listener
from cardcore_tournaments.running.start import open_pool, spec_for, why_not_loaded

FOR_THE_WHOLE_LEAGUE = "For every command of the league, write `isolation: process` in league.yaml."
_ABSENT = Entrant("", "file", "", problem="It does not play.")
"""Fills the place of a version that does not play, as blocks number versions by their places."""


class Lineup:
    """Loads the versions that may play, and records those that cannot be loaded."""

    def __init__(
        self,
        folder: Path,
        catalogue: Catalogue,
        settings: LeagueSettings,
        registry: Registry,
        isolation: Isolation | None,
    ) -> None:
        """`isolation` overrides that of the settings."""
        self.isolation = isolation or settings.isolation
        self.folder, self.catalogue, self.settings = folder, catalogue, settings
        self._registry = registry
        self._entrants: dict[int, Entrant] = {}

    def prepare(self, places: Sequence[int], listener: Listener, on_cluster: bool = False) -> None:
        """Read these versions' files, and isolate them. An earlier failure to load is forgotten."""
        entrants = {}
        for place in places:
            version = self.catalogue.versions[place]
            version.error = version.traceback = ""
            try:
                entrant = entrant_of(version, self.folder, self._registry)
                if version.kind != "plugin" and version.name not in self.settings.anchors:
                    entrant = replace(entrant, shipped_bots=self.settings.shipped_bots)
                entrants[place] = entrant
            except InputError as error:
                version.error = str(error)
        try:
            isolated = isolate([*entrants.values()], self.isolation, Purpose.CHECKING, on_cluster)
        except InputError as error:
            raise InputError(f"{error} {FOR_THE_WHOLE_LEAGUE}") from None
        listed = with_files(isolated.entrants, [self.folder], unconfined_too=on_cluster)
        self._entrants = dict(zip(entrants, listed, strict=True))
        if listed:
            isolated.announce(listener)

    def new_spec(self, event: Event) -> RunSpec:
        """What the event would be if it began now."""
        # An event that is begun afresh must not deal the cards that have been posted.
        again = [*filter(None, [self.catalogue.begun.get(event.file.stem)])]
        seed = derive(self.catalogue.seed, "event", event.file.stem, *again) % 2**53
        game = event.load(self.folder, self._registry)
        return spec_for(game, event.players, seed, (), "league", ())

    def job(self, spec: RunSpec) -> Job:
        places = range(len(self.catalogue.versions))
        entrants = tuple(self._entrants.get(place, _ABSENT) for place in places)
        limits = Limits.of(self.settings.move_time, self.settings.memory)
        return Job(spec.rules, spec.players, entrants, limits)

    def check(self, pool: Pool) -> None:
        """Load the prepared versions in the pool, and save the catalogue with their errors."""
        checks = {place: pool.submit("check", place) for place in self._entrants}
        for place, check in checks.items():
            if fault := check.result().fault:
                version = self.catalogue.versions[place]
                error = why_not_loaded(self._entrants.pop(place), fault)
                # Paths count from the league, which may be moved.
                version.error, version.traceback = (
                    text.replace(f"{self.folder.absolute() / version.copy}/", "")
                    for text in (error, fault.traceback)
                )
        self.catalogue.write(self.folder)

    def try_loading(self, places: Sequence[int], listener: Listener) -> None:
        """Check these versions without playing, so that whoever adds a bot learns its error."""
        self.prepare(places, listener)
        job = self.job(self.new_spec(self.settings.events[0]))
        with closing(open_pool(job, None, None, Listener())) as pool:
            self.check(pool)
