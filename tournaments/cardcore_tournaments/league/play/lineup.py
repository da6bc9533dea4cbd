"""Loads a league's versions, and describes them to the workers that play them."""

import shutil
import sys
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from cardcore import Game, InputError, Registry
from cardcore.model.seeds import derive
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.hosting.pools.pool import Pool
from cardcore_tournaments.hosting.processes.watchdog import Limits
from cardcore_tournaments.hosting.workers.job import Job
from cardcore_tournaments.league.records.catalogue import Version, id_of
from cardcore_tournaments.league.records.catalogue_file import write_ledger
from cardcore_tournaments.league.records.copies import SCRATCH, damage_to, entrant_of
from cardcore_tournaments.league.records.ledger import Ledger
from cardcore_tournaments.league.records.plugin_copies import copy_path, read_recorded
from cardcore_tournaments.league.records.settings import LeagueEvent, LeagueSettings, load_rules
from cardcore_tournaments.planning.limits import Isolation
from cardcore_tournaments.planning.run_spec import Entry, PluginRecord, RunSpec
from cardcore_tournaments.running.isolation import Purpose, isolate, with_files
from cardcore_tournaments.running.runner import Listener
from cardcore_tournaments.running.start import open_pool, spec_for, why_not_loaded

FOR_THE_WHOLE_LEAGUE = "For every command of the league, write `isolation: process` in league.yaml."
_ABSENT = Entrant("", "file", "", problem="It does not play.")
"""This placeholder fills the place of a version that does not play."""


class Lineup:
    """Loads the versions that may play, and records those that cannot be loaded."""

    def __init__(
        self,
        folder: Path,
        ledger: Ledger,
        settings: LeagueSettings,
        registry: Registry,
        isolation: Isolation | None,
    ) -> None:
        """Set up the lineup. `isolation`, if given, overrides the league's setting."""
        self.folder, self.ledger, self.settings = folder, ledger, settings
        self._registry, self._isolation = registry, isolation or settings.isolation
        # Outside the sandbox a bot could change its files, so it plays from a temporary copy.
        self._root = folder if self._isolation == "sandbox" else folder / SCRATCH
        self._entrants: dict[str, Entrant] = {}
        self._checked: set[str] = set()

    @cached_property
    def current(self) -> list[Version]:
        """The current version of each active entrant, unless that version contains no bot."""
        ledger = self.ledger
        taking_part = (e for e in ledger.entered() if not (e.is_retired or ledger.is_superseded(e)))
        return [version for version in map(ledger.current, taking_part) if not version.problem]

    @cached_property
    def anchors(self) -> list[Version]:
        return [self.ledger.current(self.ledger.named[name]) for name in self.settings.anchors]

    def _shipped_bots(self, version: Version) -> tuple[str, ...] | None:
        is_anchor = self.ledger.entrants[version.entrant].name in self.settings.anchors
        return None if is_anchor or version.kind == "plugin" else self.settings.shipped_bots

    @cached_property
    def _libraries(self) -> str:
        found = (path.name for entry in sys.path for path in Path(entry).glob("*.dist-info"))
        return id_of(*sorted({*found}))

    def entry(self, version: Version) -> Entry:
        """Describe a version for an event's file."""
        shipped, folder = self._shipped_bots(version), version.copy and f"../{version.copy}"
        facts = self.ledger.label(version), version.kind, version.spec, version.settings, folder
        limits = float(self.settings.move_time), self.settings.memory, self._isolation, shipped
        return Entry(
            *facts,
            digests={},
            isolation=self._isolation,
            is_hand_in=version.kind != "plugin",
            shipped_bots=None if shipped is None else [*shipped],
            version=version.id,
            conditions=id_of(*limits, self._libraries, version.retries),
        )

    def verify(self, versions: Iterable[Version]) -> None:
        """Check the league's copies of these versions against their digests."""
        for version in versions:
            version.damage = damage_to(version, self.folder)

    def prepare(
        self, versions: Iterable[Version], listener: Listener, on_cluster: bool = False
    ) -> None:
        """Read these versions' files, and set their isolation. Call `verify` on them first."""
        entrants = {}
        for version in (version for version in versions if not version.damage):
            if version.copy and not (copy := self._root / version.copy).exists():
                shutil.copytree(self.folder / version.copy, copy, symlinks=True)
            try:
                entrant = entrant_of(version, self._root, self._registry)
            except InputError as error:
                version.error, version.traceback = str(error), ""
                continue
            name, shipped = self.ledger.label(version), self._shipped_bots(version)
            entrants[version.id] = replace(entrant, name=name, shipped_bots=shipped)
        try:
            isolated = isolate([*entrants.values()], self._isolation, Purpose.CHECKING, on_cluster)
        except InputError as error:
            raise InputError(f"{error} {FOR_THE_WHOLE_LEAGUE}") from None
        listed = with_files(isolated.entrants, [self.folder], unconfined_too=on_cluster)
        self._entrants = dict(zip(entrants, listed, strict=True))
        if listed:
            isolated.announce(listener)

    def new_spec(self, event: LeagueEvent) -> RunSpec:
        """Return the run spec that the event would have if it began now."""
        catalogue = self.ledger.catalogue
        # An event that is restarted must not repeat deals that may have been published.
        again = [*filter(None, [catalogue.begun.get(event.file.stem)])]
        seed = derive(catalogue.seed, "event", event.file.stem, *again) % 2**53
        game = self.game(event)
        # The paths are relative: the league may be moved, and students get excerpts of the file.
        plugins = tuple(PluginRecord(f"../{copy_path(file)}", file.digest) for file in game.plugins)
        return replace(spec_for(game, event.players, seed, (), "league", ()), plugins=plugins)

    def game(self, event: LeagueEvent) -> Game:
        """Load the game that the event would play if it began now."""
        return load_rules(event.game, event.plugins, self.folder, self._registry)

    def job(self, spec: RunSpec, seated: Mapping[int, Version]) -> Job:
        """Return the workers' job for an event. `seated` maps places to the versions in play."""
        entrants = [_ABSENT] * max(len(spec.bots), len(seated))
        for place, version in seated.items():
            entrants[place] = self._entrants.get(version.id, _ABSENT)
        limits = Limits.of(self.settings.move_time, self.settings.memory)
        plugins = read_recorded(spec.plugins, self.folder)
        return Job(spec.rules, spec.players, tuple(entrants), limits, plugins)

    def check(self, pool: Pool, seated: Mapping[int, Version]) -> None:
        """Try to load each of the job's versions that is not yet checked, and record the result."""
        due = self._entrants.keys() - self._checked
        checks = [(v, pool.submit("check", place)) for place, v in seated.items() if v.id in due]
        for version, check in checks:
            fault, _, skipped = check.result()
            self._checked.add(version.id)
            error = why_not_loaded(self._entrants[version.id], fault) if fault else ""
            # Paths are made relative to the copy, since the league may be moved.
            home = f"{self._root.absolute() / version.copy}/"
            texts = error, fault.traceback if fault else "", *skipped
            version.error, version.traceback, *rest = (text.replace(home, "") for text in texts)
            version.skipped = rest
        write_ledger(self.ledger, self.folder)

    def try_loading(self, versions: list[Version], listener: Listener) -> None:
        """Load these versions without playing, so that `league add` can report their errors."""
        self.verify(versions)
        self.prepare(versions, listener)
        seated = dict(enumerate(versions))
        job = self.job(self.new_spec(self.settings.events[0]), seated)
        with closing(open_pool(job, None, None, Listener())) as pool:
            self.check(pool, seated)
