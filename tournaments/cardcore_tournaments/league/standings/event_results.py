"""Rates the bots of one event, and returns their results by version id."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cardcore.model.wording import counted
from cardcore_tournaments.league.play.event_file import places_of
from cardcore_tournaments.league.records.catalogue import Version
from cardcore_tournaments.league.records.settings import LeagueEvent
from cardcore_tournaments.rating.anchored import Fit, Strength, fit
from cardcore_tournaments.storage.checkpoint import load_state
from cardcore_tournaments.storage.store import Store


class Figures(NamedTuple):
    """Holds one bot's results in one event."""

    games: int = 0
    faults: int = 0
    faulty_games: int = 0
    benched: bool = False
    mu: float | None = None
    sigma: float | None = None


class EventResults(NamedTuple):
    """Holds the figures of the versions that have played in an event."""

    event: LeagueEvent
    games: int
    figures: dict[str, Figures]
    strengths: dict[str, Strength]
    """The strengths by version id. It is empty if the anchors define no scale."""
    scale: tuple[str, ...] = ()
    """The ids of the versions at 0 and at 100, once games connect them."""
    is_reversed: bool = False

    @property
    def counts(self) -> bool:
        return bool(self.event.weight and self.strengths)

    def strength_of(self, version: Version) -> Strength | None:
        """Return a version's strength, or None if it would only measure its fallback moves."""
        own = self.figures.get(version.id, Figures())
        return (
            None if own.benched or self.always_failed(version) else self.strengths.get(version.id)
        )

    def always_failed(self, version: Version) -> bool:
        own = self.figures.get(version.id, Figures())
        return own.faulty_games == own.games > 0

    def why_no_scale(self, anchors: Sequence[str]) -> str:
        first, *_, last = anchors
        name, left_out = self.event.name, "so it is left out of strength"
        if not self.scale:
            return f"The anchors have not both played {name} yet, {left_out}."
        if self.is_reversed:
            return (
                f"In {name} the last anchor, {last}, is weaker than the first, {first}, "
                f"{left_out}. List the weaker first in league.yaml."
            )
        return (
            f"In {name} the anchors {first} and {last} cannot be told apart after "
            f"{counted(self.games, 'game')}, {left_out}. Play more, or choose other anchors."
        )


def read_event(event: LeagueEvent, folder: Path, anchors: Sequence[Sequence[str]]) -> EventResults:
    if not (folder / event.file).exists():
        return EventResults(event, 0, {}, {})
    with Store(folder / event.file) as store:
        return rate_event(event, store, anchors)


def rate_event(event: LeagueEvent, store: Store, anchors: Sequence[Sequence[str]]) -> EventResults:
    """Rate an event. `anchors` has the ids of each anchor's versions, oldest first."""
    state = load_state(store)
    tally, places = state.tally, places_of(store.spec.bots)
    seated = [[places[key] for key in own if key in places] for own in anchors]
    found = fit(tally.meetings.design(len(tally.totals)), seated) if all(seated) else Fit({})
    keys, benched = {place: key for key, place in places.items()}, {*state.benched}
    figures = {
        key: Figures(
            own.games, own.faults, own.faulty_games, bot in benched, *tally.ratings.of(bot)
        )
        for bot, key in keys.items()
        if (own := tally.totals[bot]).games
    }
    strengths = {key: found.strengths[bot] for bot, key in keys.items() if bot in found.strengths}
    scale = tuple(keys[bot] for bot in found.anchors or ())
    games = tally.blocks * tally.spec.players
    return EventResults(event, games, figures, strengths, scale, found.is_reversed)
