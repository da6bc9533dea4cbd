"""The two rounds in which trump is made, the dealer's discard, and going alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cardcore import Phase, State, Suit
from cardcore.rulekit import Tables
from cardcore_rules.contracts.declarer import auction_of

ORDER, PASS, ALONE, TOGETHER = "order", "pass", "alone", "together"


@dataclass(frozen=True)
class MakeTrump(Phase):
    """Asks each seat to order the proposed trump, and then to name another."""

    stick_the_dealer: bool
    discard_turned: bool
    may_go_alone: bool
    suits: tuple[Suit, ...]
    to_maker: bool = False
    """Whether the maker takes the turned card, in either round, in place of the dealer."""
    order = 70
    standard_observations = True

    @property
    def questions(self) -> Mapping[str, Sequence[str]]:  # type: ignore[override]
        trumps = (PASS, *self.suits)
        return {"order": (PASS, ORDER), "trump": trumps, "discard": (), "alone": (TOGETHER, ALONE)}

    def start(self, state: State) -> None:
        proposed, state.trump = state.trump, None
        state.note("proposed", proposed)
        self._ask(state, "order" if proposed else "trump", state.dealer + 1)

    def _ask(self, state: State, question: str, seat: int) -> None:
        seat %= state.rules.players
        suits = [suit for suit in state.rules.deck.suits if suit != state.notes(seat)["proposed"]]
        if question == "order":
            state.ask(seat, question, (PASS, ORDER), openly=True)
        elif self.stick_the_dealer and seat == state.dealer and suits:
            state.ask(seat, question, suits, openly=True)
        else:
            state.ask(seat, question, (PASS, *suits), openly=True)

    def apply(self, state: State, move: Any) -> None:
        seat, question = state.actor, state.question
        if question == "discard":
            state.discard(seat, [move])
            if state.turned and not self.discard_turned:
                state.show(seat, [state.turned])
            self._offer_alone(state)
            return
        state.play(seat, move)
        if question == "alone":
            side = next(side for side in state.sides if seat in side)
            state.sitting_out = tuple(s for s in side if s != seat and move == ALONE)
            state.keep("alone", move == ALONE)
            state.end_phase()
        elif move != PASS:
            self._make(state, seat, state.notes(seat)["proposed"] if move == ORDER else move)
        elif seat != state.dealer:
            self._ask(state, question, seat + 1)
        elif question == "order":
            self._ask(state, "trump", seat + 1)
        else:
            state.sitting_out = tuple(range(state.rules.players))
            state.end_phase()

    def _make(self, state: State, maker: int, trump: Suit) -> None:
        state.trump, players = trump, state.rules.players
        state.keep("maker", maker)
        if len(state.sides) == players > 2:
            state.sides = (maker,), tuple(seat for seat in range(players) if seat != maker)
        if (self.to_maker or state.question == "order") and state.turned and state.pile("turned"):
            held = state.pile(taker := maker if self.to_maker else state.dealer)
            held += state.move("turned", taker, [state.turned]) * self.discard_turned
            if len(state.pile(taker)) > state.deal.hand_size:
                return state.ask(taker, "discard", dict.fromkeys(sorted(held)))
        self._offer_alone(state)

    def _offer_alone(self, state: State) -> None:
        if self.may_go_alone and len(state.rules.sides) < state.rules.players:
            state.ask(state.details["maker"], "alone", (TOGETHER, ALONE), openly=True)
        else:
            state.end_phase()

    def tabulate(self, tables: Tables) -> bool:
        return tables.add_step(
            "makers",
            stick_the_dealer=self.stick_the_dealer,
            discard_turned=self.discard_turned,
            may_go_alone=self.may_go_alone,
            turned_to_maker=self.to_maker,
        )


def has_declarer(phases: Sequence[Phase]) -> bool:
    """Return whether a seat may win an auction, or make trump, in these phases."""
    return bool(auction_of(phases)) or MakeTrump in map(type, phases)
