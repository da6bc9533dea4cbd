"""Opens an event's results file, and plays its missing games."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain, takewhile

from cardcore_tournaments.hosting.pools.pool import Pool
from cardcore_tournaments.hosting.workers.job import Job
from cardcore_tournaments.league.play.event_file import places_of, with_current_names
from cardcore_tournaments.league.play.lineup import Lineup
from cardcore_tournaments.league.play.schedule import Field, Schedule
from cardcore_tournaments.league.records.catalogue import Version
from cardcore_tournaments.league.records.catalogue_file import write_ledger
from cardcore_tournaments.league.records.settings import LeagueEvent
from cardcore_tournaments.planning.run_spec import Entry
from cardcore_tournaments.planning.schedule import seat
from cardcore_tournaments.planning.secret_seeds import draw_seed
from cardcore_tournaments.running.file_watch import FileWatch
from cardcore_tournaments.running.runner import Course, Listener, Runner, Seating
from cardcore_tournaments.storage.checkpoint import load_state
from cardcore_tournaments.storage.store import RunTarget, Store


class EventRun:
    """Plays one event.

    Each version that should play has a *place*: its index among the bots of the event's file.
    """

    def __init__(self, name: str, store: Store, lineup: Lineup) -> None:
        """Load the event's state, and add the current versions to its bots.

        The caller must hold the league's lock, because an outdated checkpoint is rewritten.
        """
        self.name, self._store, self._lineup = name, store, lineup
        self._state, self._plan, ledger = (
            load_state(store, repair=True),
            store.plan(),
            lineup.ledger,
        )
        bots = with_current_names(store.spec.bots, ledger)
        places = places_of(bots)
        for version in lineup.current:
            place = places.get(version.id)
            if place is None or self._deserves_new_chance(place, bots[place], version):
                bots.append(lineup.entry(version))
            else:
                bots[place] = lineup.entry(version)
        self.spec = replace(store.spec, bots=(*with_current_names(bots, ledger),))
        self._places = places_of(bots)
        self._versions = {
            p: ledger.versions[k] for k, p in self._places.items() if k in ledger.versions
        }

    def _deserves_new_chance(self, place: int, entry: Entry, version: Version) -> bool:
        """Return whether a version is benched, but the cause of its faults may have changed.

        Such a version starts again in a new place, so that its fallback moves do not count.
        """
        if place not in self._state.benched:
            return False
        if entry.conditions:
            return entry.conditions != self._lineup.entry(version).conditions
        # Format 1 recorded only the limits, and only for the whole event.
        plan, now = self._plan, self._lineup.settings
        return bool(version.retries) or (plan.move_time, plan.memory) != (now.move_time, now.memory)

    def _field(self) -> Field:
        ledger = self._lineup.ledger

        def seated(versions: Sequence[Version]) -> list[int]:
            places = (self._places[v.id] for v in versions if can_play(v) and v.id in self._places)
            return [place for place in places if place not in self._state.benched]

        def can_play(version: Version) -> bool:
            is_retired = ledger.entrants[version.entrant].is_retired
            return not (version.problem or version.damage or version.error or is_retired)

        active, anchors = sorted(seated(self._lineup.current)), seated(self._lineup.anchors)
        return Field(active, anchors, seated(self._links(active, anchors)))

    def _links(self, active: list[int], anchors: list[int]) -> list[Version]:
        """List the former versions that must play to connect the active ones to earlier games.

        The list is empty unless the anchors have been replaced, and so has every version that met
        them.
        """
        earlier = takewhile({*anchors}.isdisjoint, self._state.tally.meetings.groups())
        played = sorted({*chain.from_iterable(earlier)})
        versions = (self._versions[place] for place in played if place in self._versions)
        last = {version.entrant: version for version in versions if version.kind != "plugin"}
        return [*last.values()] if {*active}.isdisjoint(played) else []

    def versions(self) -> dict[int, Version]:
        """Return the versions that may be seated, by their places."""
        field = self._field()
        return {place: self._versions[place] for place in (*field.active, *field.links)}

    def _schedule(self, field: Field) -> Schedule:
        state, spec = self._state, self.spec
        field = Field(*([bot for bot in part if bot not in state.benched] for part in field))
        return Schedule(field, len(spec.sides), spec.seed, state.tally.meetings.groups())

    def games_left(self, games: int) -> int:
        """Estimate how many games it takes to bring every version to `games`."""
        players = self.spec.players
        return self._schedule(self._field()).blocks_left(math.ceil(games / players)) * players

    def play(self, games: int, pool: Pool, job: Job, listener: Listener) -> int:
        """Play until every version has `games` games, and return the number of games played.

        Progress counts only the games of this call.
        """
        spec, state, field = self.spec, self._state, self._field()
        first, target = state.blocks, math.ceil(games / spec.players)
        if not self._lineup.ledger.catalogue.seed_is_chosen:
            # A fresh seed stops a copy or backup of the league from repeating published deals.
            earlier = (pair for pair in spec.later_seeds if pair[0] < first)
            spec = replace(spec, later_seeds=(*earlier, (first, draw_seed())))

        def seating() -> Seating:
            schedule = self._schedule(field)
            groups = enumerate(schedule.groups(target), state.blocks)
            return (seat(spec, group, n) for n, group in groups), schedule.blocks_left(target)

        self._store.verify()
        # An event has no set length, so it never counts as unfinished.
        plan = RunTarget(0, job.limits.move_time, job.limits.memory, finished=True)
        course = Course(seating, plan, self.games_left(games), first, f" in {self.name}")
        Runner(self._store, spec, pool, job, listener, FileWatch(()), state).follow(course)
        return (state.blocks - first) * spec.players


def open_event(event: LeagueEvent, lineup: Lineup, listener: Listener) -> Store:
    """Open or create the event's results file, and say if its rules have changed since it began."""
    path, wanted = lineup.folder / event.file, lineup.new_spec(event)
    begun, name = lineup.ledger.catalogue.begun, event.file.stem
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        begun[name] = begun.get(name, 0) + 1
        write_ledger(lineup.ledger, lineup.folder)
        return Store.create(path, wanted)
    # The catalogue is saved before any game is played.
    begun.setdefault(name, 1)
    with ExitStack() as undo:
        store = undo.enter_context(Store(path))
        began_with = replace(store.spec, bots=(), seed=wanted.seed, partners=wanted.partners)
        if changes := [*began_with.changes(wanted)]:
            is_corrected = began_with.predates_correction(lineup.game(event))
            change = "their preset has since been corrected" if is_corrected else changes[0]
            listener.say(
                f"{event.name} keeps the rules that it began with, although {change}. To play "
                "the new ones, give the event another 'name' in league.yaml."
            )
        undo.pop_all()
    return store
