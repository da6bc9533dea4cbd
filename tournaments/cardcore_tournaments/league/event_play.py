"""Plays the games that one event lacks, into its results file."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import asdict, replace
from itertools import chain, takewhile

from cardcore_tournaments.hosting.pools.pool import Pool
from cardcore_tournaments.hosting.workers.job import Block
from cardcore_tournaments.league.catalogue import Version
from cardcore_tournaments.league.event_tally import load_tally
from cardcore_tournaments.league.lineup import Lineup
from cardcore_tournaments.league.schedule import Field, Schedule
from cardcore_tournaments.league.settings import Event
from cardcore_tournaments.planning.run_spec import Entry
from cardcore_tournaments.planning.schedule import seat
from cardcore_tournaments.planning.secret_seeds import draw_seed
from cardcore_tournaments.running.pacing import Saver, played_in_order
from cardcore_tournaments.running.runner import Listener
from cardcore_tournaments.storage.store import Plan, Store


def _entry(version: Version, isolation: str) -> Entry:
    folder = version.copy and f"../{version.copy}"
    facts = version.label, version.kind, version.spec, version.settings, folder
    return Entry(*facts, {}, isolation=isolation, is_hand_in=version.kind != "plugin")


class EventPlay:
    """Plays one event, in a results file whose bots are all the league's versions."""

    def __init__(self, event: Event, store: Store, lineup: Lineup) -> None:
        self.event, self.store, self._lineup = event, store, lineup
        self.spec, self.tally = store.spec, load_tally(store)

    def field(self) -> Field:
        catalogue, names = self._lineup.catalogue, self._lineup.settings.anchors

        def can_play(place: int) -> bool:
            version = catalogue.versions[place]
            is_out = version.problem or version.error or version.name in catalogue.retired
            return not is_out and place not in self.tally.benched

        current = catalogue.current()
        active = sorted(filter(can_play, current.values()))
        anchors = [current[name] for name in names if current[name] in active]
        return Field(active, anchors, [*filter(can_play, self._links(active, anchors))])

    def _links(self, active: list[int], anchors: list[int]) -> list[int]:
        """The former versions that must sit in to connect the active ones to the earlier games.

        There are none unless the anchors have been replaced, and so has everyone who met them.
        """
        versions = self._lineup.catalogue.versions
        earlier = takewhile({*anchors}.isdisjoint, self.tally.groups())
        played = sorted({*chain.from_iterable(earlier)})
        last = {versions[place].name: place for place in played if versions[place].kind != "plugin"}
        return [*last.values()] if {*active}.isdisjoint(played) else []

    def schedule(self) -> Schedule:
        return Schedule(self.field(), len(self.spec.sides), self.spec.seed, self.tally.groups())

    def games_left(self, games: int) -> int:
        """About how many it takes to bring every version to `games`."""
        players = self.spec.players
        return self.schedule().blocks_left(math.ceil(games / players)) * players

    def play(self, pool: Pool, games: int, listener: Listener) -> Iterator[int]:
        """Gives the games played so far, now and then."""
        store, tally, spec, lineup = self.store, self.tally, self.spec, self._lineup
        first, target = tally.blocks, math.ceil(games / spec.players)
        store.verify()
        bots = tuple(_entry(version, lineup.isolation) for version in lineup.catalogue.versions)
        self.spec = spec = replace(spec, bots=bots)
        if not lineup.catalogue.seed_is_chosen:
            # So a copy of the league, or a backup, never deals cards that have been posted.
            earlier = (pair for pair in spec.later_seeds if pair[0] < first)
            self.spec = spec = replace(spec, later_seeds=(*earlier, (first, draw_seed())))
        plan = Plan(0, lineup.settings.move_time, lineup.settings.memory, finished=True)
        store.commit(terms=asdict(spec), run=plan._asdict())
        with Saver(store, tally.checkpoint) as saver:
            # Workers run ahead, so a benching drops what they have played, and starts afresh.
            while True:
                schedule, benched = self.schedule(), len(tally.benched)
                groups = enumerate(schedule.groups(target), tally.blocks)
                blocks = (Block(n, seat(spec, g, n), spec.block_seed(n)) for n, g in groups)
                results = played_in_order(pool, blocks, schedule.blocks_left(target))
                with closing(results):
                    for played in results:
                        store.pending.append(played)
                        tally.add(played.outcome)
                        if saver.save_if_due():
                            yield (tally.blocks - first) * spec.players
                        if len(tally.benched) > benched:
                            break
                if len(tally.benched) == benched:
                    break
                for place in tally.benched[benched:]:
                    listener.say(
                        f"{spec.bots[place].name} is benched in {self.event.name}: it had faults "
                        f"in {tally.faulty_games[place]} of its {tally.games[place]} games."
                    )
        store.commit(**tally.checkpoint())
        yield (tally.blocks - first) * spec.players


def open_event(event: Event, lineup: Lineup, listener: Listener) -> Store:
    """Open or make the event's results file, and say if its rules have been edited since."""
    path, wanted = lineup.folder / event.file, lineup.new_spec(event)
    begun, name = lineup.catalogue.begun, event.file.stem
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        begun[name] = begun.get(name, 0) + 1
        lineup.catalogue.write(lineup.folder)
        return Store.create(path, wanted)
    # The catalogue is saved before any game is played.
    begun.setdefault(name, 1)
    with ExitStack() as undo:
        store = undo.enter_context(Store(path))
        began_with = replace(store.spec, bots=(), seed=wanted.seed, partners=wanted.partners)
        if changes := [*began_with.changes(wanted)]:
            listener.say(
                f"{event.name} keeps the rules that it began with, although {changes[0]}. To play "
                "the new ones, give the event another 'name' in league.yaml."
            )
        undo.pop_all()
    return store
