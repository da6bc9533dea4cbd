"""The phases in which the declarer names the game and makes any announcement."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cardcore import Phase, State, Suit
from cardcore_rules.contracts.auction.kitty import KITTY_LEFT
from cardcore_rules.contracts.declarer import AFTER_NAMING, CONTRACT, DECLARER
from cardcore_rules.contracts.trump_phases import SettleTrump
from cardcore_rules.skat.valuation import (
    ANNOUNCEMENTS,
    NULL,
    NULL_VALUES,
    OUVERT,
    PLAIN,
    Declaration,
)

ANNOUNCE, ANNOUNCED = "announce", "announced"


def declaration(details: Mapping[str, Any], game: Any) -> Declaration:
    return Declaration(
        details[CONTRACT], game, KITTY_LEFT in details, details.get(ANNOUNCED, PLAIN)
    )


def announcements(bid: int, game: Suit, hand: bool) -> tuple[str, ...]:
    """Return the legal announcements. A null game that is worth less than the bid has none."""
    if game == NULL:
        return tuple(word for word in (PLAIN, OUVERT) if NULL_VALUES[hand, word] >= bid)
    return ANNOUNCEMENTS if hand else (PLAIN,)


@dataclass(frozen=True)
class NameGame(SettleTrump):
    """Offers the declarer the trumps that the bid allows."""

    def start(self, state: State) -> None:
        bid, _, hand, _ = declaration(state.details, None)
        games = (game for game in self.choices if game != NULL or announcements(bid, NULL, hand))
        state.ask(state.details[DECLARER], "trump", games, openly=True)


@dataclass(frozen=True)
class Announce(Phase):
    """Lets the declarer announce schneider, schwarz or ouvert, where the game allows any."""

    order = AFTER_NAMING
    questions = {ANNOUNCE: ANNOUNCEMENTS}  # noqa: RUF012

    def start(self, state: State) -> None:
        words = announcements(*declaration(state.details, state.trump)[:3])
        if words == (PLAIN,):
            return state.end_phase()
        state.ask(state.details[DECLARER], ANNOUNCE, words, openly=True)

    def apply(self, state: State, move: str) -> None:
        if move != PLAIN:
            state.keep(ANNOUNCED, move)
        if move == OUVERT:
            state.expose(state.actor)
        state.end_phase()
