"""Plays the games that one event lacks, into its results file."""

from contextlib import ExitStack
from dataclasses import replace
from itertools import chain, takewhile

from cardcore_tournaments.hosting.pools.pool import Pool
from cardcore_tournaments.league.play.event_run import EventRun
from cardcore_tournaments.league.play.lineup import Lineup
from cardcore_tournaments.league.play.schedule import Field
from cardcore_tournaments.league.records.catalogue import Version
from cardcore_tournaments.league.records.settings import Event
from cardcore_tournaments.planning.run_spec import Entry
from cardcore_tournaments.planning.secret_seeds import draw_seed
from cardcore_tournaments.running.runner import Listener
from cardcore_tournaments.storage.store import Store


def _entry(version: Version, isolation: str) -> Entry:
    folder = version.copy and f"../{version.copy}"
    facts = version.label, version.kind, version.spec, version.settings, folder
    return Entry(*facts, {}, isolation=isolation, is_hand_in=version.kind != "plugin")


class EventPlay:
    """Plays one event, in a results file whose bots are all the league's versions."""

    def __init__(self, event: Event, store: Store, lineup: Lineup) -> None:
        self.event, self.store, self._lineup = event, store, lineup
        self.spec, self.run = store.spec, EventRun(event.name, store)

    def field(self) -> Field:
        catalogue, names = self._lineup.catalogue, self._lineup.settings.anchors

        def can_play(place: int) -> bool:
            version = catalogue.versions[place]
            is_out = version.problem or version.error or version.name in catalogue.retired
            return not is_out and place not in self.run.benched

        current = catalogue.current()
        active = sorted(filter(can_play, current.values()))
        anchors = [current[name] for name in names if current[name] in active]
        return Field(active, anchors, [*filter(can_play, self._links(active, anchors))])

    def _links(self, active: list[int], anchors: list[int]) -> list[int]:
        """The former versions that must sit in to connect the active ones to the earlier games.

        There are none unless the anchors have been replaced, and so has everyone who met them.
        """
        versions = self._lineup.catalogue.versions
        earlier = takewhile({*anchors}.isdisjoint, self.run.groups())
        played = sorted({*chain.from_iterable(earlier)})
        last = {versions[place].name: place for place in played if versions[place].kind != "plugin"}
        return [*last.values()] if {*active}.isdisjoint(played) else []

    def games_left(self, games: int) -> int:
        """About how many it takes to bring every version to `games`."""
        return self.run.games_left(self.field(), games)

    def play(self, pool: Pool, games: int, listener: Listener) -> int:
        lineup, first = self._lineup, self.run.blocks
        bots = tuple(_entry(version, lineup.isolation) for version in lineup.catalogue.versions)
        spec = replace(self.spec, bots=bots)
        if not lineup.catalogue.seed_is_chosen:
            # So a copy of the league, or a backup, never deals cards that have been posted.
            earlier = (pair for pair in spec.later_seeds if pair[0] < first)
            spec = replace(spec, later_seeds=(*earlier, (first, draw_seed())))
        return self.run.play(spec, self.field(), games, pool, lineup.job(spec), listener)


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
