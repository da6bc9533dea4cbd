"""Rates the bots of one event. It knows them only by their places in the event's file."""

from collections.abc import Sequence
from typing import NamedTuple

from cardcore_tournaments.rating.anchored import Fit, fit
from cardcore_tournaments.storage.checkpoint import load_state
from cardcore_tournaments.storage.store import Store


class Figures(NamedTuple):
    """Holds what one bot has done in one event."""

    games: int = 0
    faults: int = 0
    faulty_games: int = 0
    benched: bool = False
    mu: float | None = None
    sigma: float | None = None


class EventFigures(NamedTuple):
    """Holds an event's number of games, its fit, and the figures of the bots that have played."""

    games: int
    fit: Fit
    figures: dict[int, Figures]


def rate_event(store: Store, anchors: Sequence[Sequence[int]]) -> EventFigures:
    """Rate an event. `anchors` has the places of each anchor's versions, oldest first, if any."""
    state = load_state(store)
    tally, benched = state.tally, {*state.benched}
    figures = {
        bot: Figures(
            own.games, own.faults, own.faulty_games, bot in benched, *tally.ratings.of(bot)
        )
        for bot, own in enumerate(tally.totals)
        if own.games
    }
    found = fit(tally.meetings.design(len(tally.totals)), anchors) if all(anchors) else Fit({})
    return EventFigures(tally.blocks * tally.spec.players, found, figures)
