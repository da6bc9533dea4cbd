"""Rates the bots of one event. It knows them only by their places in the event's file."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardcore_tournaments.league.play.event_tally import load_tally
from cardcore_tournaments.rating.anchored import Fit, fit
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
    tally = load_tally(store)
    figures = {
        bot: Figures(
            games,
            tally.faults[bot],
            tally.faulty_games[bot],
            bot in tally.benched,
            *tally.ratings.of(bot),
        )
        for bot, games in tally.games.items()
    }
    shape = tally.blocks, tally.width
    tables, scores = np.array(tally.tables, np.intp), np.array(tally.scores)
    found = fit(tables.reshape(shape), scores.reshape(shape), anchors) if all(anchors) else Fit({})
    return EventFigures(tally.blocks * tally.spec.players, found, figures)
