"""Reads an event's figures, by the ids of the league's versions."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cardcore.model.wording import counted
from cardcore_tournaments.league.play.event_file import places_of
from cardcore_tournaments.league.records.catalogue import Version
from cardcore_tournaments.league.records.settings import LeagueEvent
from cardcore_tournaments.league.standings.event_figures import Figures, rate_event
from cardcore_tournaments.rating.anchored import Strength
from cardcore_tournaments.storage.store import Store


class EventResults(NamedTuple):
    """Holds the figures of the versions that have played in an event."""

    event: LeagueEvent
    games: int
    figures: dict[str, Figures]
    strengths: dict[str, Strength]
    """Empty if the anchors give no scale."""
    scale: tuple[str, ...] = ()
    """The versions that stand at 0 and at 100, once games connect them."""
    is_reversed: bool = False

    @property
    def counts(self) -> bool:
        return bool(self.event.weight and self.strengths)

    def strength_of(self, version: Version) -> Strength | None:
        """Give a version's strength, unless that would measure the moves that were made for it."""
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
            f"{counted(self.games, 'game')}, {left_out}. Play more, or choose others."
        )


def read_event(
    event: LeagueEvent, folder: Path, anchors: Sequence[Sequence[Version]]
) -> EventResults:
    """Rate an event. `anchors` has the versions of each anchor, oldest first."""
    if not (folder / event.file).exists():
        return EventResults(event, 0, {}, {})
    with Store(folder / event.file) as store:
        places = places_of(store.spec.bots)
        games, fit, figures = rate_event(
            store, [[places[v.id] for v in own if v.id in places] for own in anchors]
        )
    keys = {place: key for key, place in places.items()}
    return EventResults(
        event,
        games,
        {key: figures[place] for key, place in places.items() if place in figures},
        {key: fit.strengths[place] for key, place in places.items() if place in fit.strengths},
        tuple(keys[place] for place in fit.anchors or ()),
        fit.is_reversed,
    )
