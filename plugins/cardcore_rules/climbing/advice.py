"""The rule of thumb for climbing games, which turns the strategy's choice into a legal move."""

from dataclasses import dataclass
from typing import Any

from cardcore import Card, Combination, View
from cardcore_rules.climbing.exchange import PICK, RETURN, TRIBUTE
from cardcore_rules.climbing.hands import CardBits, shape_of
from cardcore_rules.climbing.play_out import neighbours
from cardcore_rules.climbing.rounds import PASS
from cardcore_rules.climbing.strategy import Strategy
from cardcore_rules.common.places import CLIMB, places_in, side_numbers


@dataclass(frozen=True)
class Advice:
    """Advises on plays and on the exchange."""

    bits: CardBits
    strategy: Strategy

    def __call__(self, view: View) -> Any:
        if view.question == CLIMB:
            return view.legal[0] if len(view.legal) == 1 else self._play(view)
        if view.question in (TRIBUTE, PICK, RETURN, "pass") and all(
            isinstance(move, Card) for move in view.legal
        ):
            return self._trade(view)
        return None

    def _trade(self, view: View) -> Card:
        """Return the card to give or take that leaves the best hand."""
        bit, burden = self.bits.bit, self.strategy.burden
        hand = self.bits.hand({*view.hand} - {*view.notes.get("passed", ())})
        cards: list[Card] = sorted(view.legal, key=bit.__getitem__, reverse=view.question == PICK)
        if view.question == RETURN and self._returns_to_partners(view):
            # A partner would have to get rid of a low card, so give one from the middle.
            cards = cards[len(cards) // 3 :]
        return min(cards, key=lambda card: burden(hand ^ bit[card]))

    def _returns_to_partners(self, view: View) -> bool:
        places = places_in(view.history[-1].details)
        takers = places[-2:] if PICK in view.deal.phases[view.phase].questions else places[-1:]
        return all(seat in view.partners for seat in takers)

    def _play(self, view: View) -> Any:
        strategy, hand, held = self.strategy, self.bits.hand(view.hand), view.held
        plan, side_of = strategy.plan(hand), side_numbers(view.sides)
        plays: list[Combination] = [move for move in view.legal if isinstance(move, Combination)]
        for move in plays:
            if len(move.cards) == len(view.hand):
                return move
        if target := view.to_beat:
            owner, friend = target.seat, side_of[target.seat] == side_of[view.seat]
            shape, strength = shape_of(target.move), target.move.rank
            group = strategy.follow(plan, hand, shape, strength, held[owner], friend)
        else:
            group = strategy.lead(plan, hand, *neighbours(held, side_of, view.seat))
        if group:
            alike = [move for move in plays if (shape_of(move), move.rank) == group[1:3]]
            exact = (move for move in alike if self.bits.hand(move.cards) == group[3])
            if alike:
                return next(exact, alike[0])
        # Search asks for the next best move by removing the moves it already has from `view.legal`.
        if PASS in view.legal:
            return PASS
        return min(plays, key=lambda move: strategy.burden(hand ^ self.bits.hand(move.cards)))
