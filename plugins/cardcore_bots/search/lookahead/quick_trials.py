"""Plays cards out on bit sets, where the tricks and their points decide a deal's scores."""

import random
from collections.abc import Sequence
from typing import Any

from cardcore import Card, View
from cardcore.engine.outcome import Outcome
from cardcore.model.piles import holder_of
from cardcore.simulation.aims import aims_at, reads_outcome
from cardcore.simulation.quick_tricks import (
    STEPS_TO_A_MOVE,
    CardOdds,
    QuickTable,
    is_quick,
    quick_tricks,
)
from cardcore.simulation.sampling import Sampler
from cardcore_bots.heuristic.odds import CardCounter

# How much likelier a declarer is to hold a trump of its own choosing, and any strong card.
_CHOSEN_TRUMP, _DECLARERS_CARD = 2.0, 1.4
# The fraction of the scores' average slope that is added, to smooth step-shaped scoring.
_GRADE = 0.6
# Costs, in moves through `State`, of shuffling one sample and of scoring a new outcome.
_WORK_TO_SAMPLE, _WORK_TO_SCORE = 1.5, 2.0


def can_play(view: View) -> bool:
    """Return whether `QuickTrials` can evaluate this question."""
    if view.question not in ("play", "call") or view.acting_for != view.seat or view.called:
        return False
    return reads_outcome(view.deal) and is_quick(view) and aims_at(view).is_exact


class QuickTrials:
    """Plays moves out in the same sampled deals, and counts the work.

    The samples are steps of a chain that favours the deals which fit the contract or the bids.
    With `graded`, each trick or card point is worth a little, even where it changes no score.
    """

    most_samples = 4

    def __init__(self, view: View, rng: random.Random, graded: bool) -> None:
        self.view, self.rng, self.work = view, rng, 0.0
        self._aims, self._quick = aims_at(view), quick_tricks(view.deal, view.trump)
        self._so_far = Outcome.so_far(view)
        self._margins: dict[tuple[int, ...], float] = {}
        self._has_bids = view.bids[view.seat] is not None
        is_graded = graded and not self._has_bids
        self._slopes = [_GRADE * n for n in self._aims.weights(view.seat)] if is_graded else [0, 0]
        sampler, self._known = Sampler(view), [list[Card]() for _ in range(view.players)]
        for pile, slots in sampler.piles.items():
            if (seat := holder_of(pile)) is not None:
                self._known[seat] = [card for card in slots if card is not None]
        self._cards: list[Card] = []
        self._slots: list[tuple[int | None, dict[Card, float]]] = []
        """For each hidden card, the seat that holds it, and the weight of every card in that
        position.
        """
        for (pile, barred), cards in zip(sampler.gaps, sampler.fill(rng), strict=True):
            seat = holder_of(pile)
            fits = {card: self._fit(seat, card) * (card not in barred) for card in sampler.unseen}
            self._cards += cards
            self._slots += [(seat, fits)] * len(cards)
        self._shuffle(4)
        self._table = QuickTable.of(self._aims)
        if self._has_bids and not self._aims.pays_beyond(1, 0):
            self._table = self._table._replace(odds=self._odds())

    def _odds(self) -> list[CardOdds]:
        """Estimate every card's odds, much as `heuristic` would."""
        view, counter, odds = self.view, CardCounter(self.view), []
        others = max(view.players - 1, 1)
        for card in self._quick.cards:
            (chance,) = counter.chances([card], 0.0)
            doubt, led = chance * (1 - chance), min(chance * 1.2, 1.0) ** (1 / others)
            if self._quick.call(card, 1, True):
                chance, doubt = 0.5, -0.25
            odds.append(CardOdds(chance, doubt, [led**later for later in range(others + 1)]))
        return odds

    def _fit(self, seat: int | None, card: Card) -> float:
        """Return how much more likely a card is to be in this hand than anywhere else."""
        view, is_strong = self.view, self._quick.strong >> self._quick.places[card] & 1
        if seat is None:
            return 1.0
        if (bid := view.bids[seat]) is not None:
            need = max(bid - view.won[seat], 0)
            return (need + 0.35) / (view.held[seat] / view.players + 0.35) if is_strong else 1.0
        if seat != view.details.get("declarer"):
            return 1.0
        if not view.details.get("contract"):
            return 0.2 if view.deck.heights[card] > 10 else 1.0
        is_chosen = view.trump and view.deck.ranking[card].suit == view.trump and not view.turned
        return (_CHOSEN_TRUMP if is_chosen else 1.0) * (_DECLARERS_CARD if is_strong else 1.0)

    def _shuffle(self, rounds: int) -> None:
        """Take Metropolis steps, each of which may swap a card of a hand with any other."""
        cards, slots, uniform = self._cards, self._slots, self.rng.random
        for _ in range(rounds):
            for one, (seat, fits) in enumerate(slots):
                if seat is not None:
                    other = int(uniform() * len(cards))
                    card, new, others = cards[one], cards[other], slots[other][1]
                    if fits[new] * others[card] > uniform() * fits[card] * others[new]:
                        cards[one], cards[other] = new, card

    def distinct(self, usual: Any) -> Sequence[Any]:
        """Return the legal moves with `usual` first, keeping only one of any equivalent cards."""
        view, quick, moves = self.view, self._quick, [usual]
        if view.question == "call":
            return view.legal
        others = (card for seat, own in enumerate(self._known) if seat != view.seat for card in own)
        live = quick.mask([*self._cards, *others, *view.trick])
        for card in view.legal:
            if card != usual and not any(quick.are_alike(card, other, live) for other in moves):
                moves.append(card)
        return moves

    def add_sample(self, margins: dict[Any, list[float]]) -> None:
        view, quick, dealt = self.view, self._quick, [[*own] for own in self._known]
        self._shuffle(2)
        for (seat, _), card in zip(self._slots, self._cards, strict=True):
            if seat is not None:
                dealt[seat].append(card)
        hands = [*map(quick.mask, dealt)]
        self.work += _WORK_TO_SAMPLE
        for move, own in margins.items():
            left, position, table = hands.copy(), view.position, self._table
            place = len(position.trick)
            if view.question == "call":
                position = position._replace(calls=(*position.calls, (place - 1, move)))
            else:
                left[view.seat] = quick.without(hands[view.seat], move)
                side = table.side_of[view.seat]
                won = sum(view.won[seat] for seat in self._so_far.sides[side])
                call = quick.call(move, place, table.needs[side][won] > 0)
                calls = (*position.calls, (place, call)) if call else position.calls
                position = position._replace(trick=(*position.trick, move), calls=calls)
            tricks, points, steps = quick.play(table, left, view.leader, position, view.won)
            self.work += steps / STEPS_TO_A_MOVE
            own.append(self._margin(tricks, points))

    def _margin(self, tricks: list[int], points: list[int]) -> float:
        outcome, view = self._so_far, self.view
        if not self._has_bids:
            # Only the sides' totals matter, and they have far fewer distinct values.
            for first, *others in outcome.sides:
                for seat in others:
                    tricks[first], tricks[seat] = tricks[first] + tricks[seat], 0
                    points[first], points[seat] = points[first] + points[seat], 0
        if (key := (*tricks, *points)) not in self._margins:
            self.work += _WORK_TO_SCORE
            taken = [before + more for before, more in zip(outcome.points, points, strict=True)]
            outcome = outcome._replace(won=tricks, points=taken)
            margin = view.margin(self._aims.scores(outcome))
            for slope, counts in zip(self._slopes, (tricks, points), strict=True):
                margin += slope * sum(counts[seat] for seat in outcome.side_of(view.seat))
            self._margins[key] = margin
        return self._margins[key]
