"""The exchange: the losers of one deal give their best cards to its winners in the next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

from cardcore import Answered, Card, Phase, State
from cardcore_rules.climbing.combinations import Combinations
from cardcore_rules.common.places import places_in

TRIBUTE, RETURN, PICK = "tribute", "return", "pick"


@dataclass(frozen=True)
class Exchange(Phase):
    """Asks for the highest cards of the last seats, and for any cards of the first in return."""

    combinations: Combinations
    order = 15

    def start(self, state: State) -> None:
        if places := state.history and places_in(state.history[-1].details):
            self._ask_tribute(state, places[-1])
        else:
            state.end_phase()

    def _ask_tribute(self, state: State, seat: int) -> None:
        bits, strength = self.combinations.bits.bit, self.combinations.natural_strength
        best = max(strength(bits[card]) for card in state.pile(seat))
        highest = [card for card in state.pile(seat) if strength(bits[card]) == best]
        state.ask(seat, TRIBUTE, highest, openly=PICK in self.questions)


class OneCardExchange(Exchange):
    """Trades a card between the last seat and the first, face down."""

    questions: Mapping[str, Sequence[Card]] = MappingProxyType({TRIBUTE: (), RETURN: ()})
    standard_observations = True

    def apply(self, state: State, move: Card) -> None:
        first, *_, last = places_in(state.history[-1].details)
        if state.question == TRIBUTE:
            state.move(last, first, [move])
            state.ask(first, RETURN, state.pile(first))
        else:
            state.move(first, last, [move])
            state.end_phase()


class TwoCardExchange(Exchange):
    """Trades cards between the last two seats and the first two, face up."""

    questions: Mapping[str, Sequence[Card]] = MappingProxyType({TRIBUTE: (), PICK: (), RETURN: ()})
    standard_observations = True

    def apply(self, state: State, move: Card) -> None:
        places = places_in(state.history[-1].details)
        answers = (event for event in state.events if isinstance(event, Answered))
        put_down = [answer.move for answer in answers if answer.question in (TRIBUTE, RETURN)]
        winners, losers, is_return = places[:2], places[-2:], len(put_down) > 2
        givers, takers = (winners, losers) if is_return else (losers[::-1], winners)
        offered = put_down[-2:]
        if state.question != PICK:
            state.show(state.actor, [move])
            if state.actor == givers[1]:
                state.ask(takers[0], PICK, offered, openly=True)
            elif is_return:
                state.ask(givers[1], RETURN, state.pile(givers[1]), openly=True)
            else:
                self._ask_tribute(state, givers[1])
            return
        taken = offered if move == offered[0] else offered[::-1]
        for taker, card in zip(takers, taken, strict=True):
            state.move(givers[offered.index(card)], taker, [card], seen_by=range(len(places)))
        if is_return:
            state.end_phase()
        else:
            state.ask(winners[0], RETURN, state.pile(winners[0]), openly=True)
