"""States that fit a view, and deals played out from them."""

from __future__ import annotations

import random
from typing import Any

from cardcore import inference
from cardcore.cards import Card
from cardcore.errors import InputError
from cardcore.state import State
from cardcore.view import View


class Sampler:
    """Works out once where each unseen card may lie."""

    def __init__(self, view: View) -> None:
        if view.deal.play is None or not inference.is_regular(view):
            raise InputError(f"Cannot sample {view.rules.name}: cards leave hands outside tricks.")
        if not view.legal:
            raise InputError("Only the seat that is to move can sample its view.")
        self.view, self.unseen = view, view.unseen
        self.known, self.counts = inference.known_hands(view), inference.hidden_counts(view)
        self.barred = inference.ruled_out(view, self.unseen)

    def sample(self, rng: random.Random) -> State:
        view, barred = self.view, self.barred
        hidden, stock = inference.place(
            self.unseen, self.counts, lambda s, c: c not in barred[s], rng
        )
        hands = [[*known, *more] for known, more in zip(self.known, hidden, strict=True)]
        return State._from_view(view, hands, stock, rng.getrandbits(64))


def rollouts(
    view: View, samples: int, rng: random.Random, at_random: bool
) -> dict[Any, tuple[float, ...]]:
    if samples < 1:
        raise ValueError(f"samples must be 1 or more, not {samples}")
    from cardcore.kernel.bridge import mean_scores

    if (means := mean_scores(view, samples, rng, at_random)) is not None:
        return means
    results = slow_rollouts(view, samples, rng, at_random)
    return {
        move: tuple(sum(seat) / samples for seat in zip(*rows, strict=True))
        for move, rows in results.items()
    }


def slow_rollouts(
    view: View, samples: int, rng: random.Random, at_random: bool
) -> dict[Any, list[tuple[int, ...]]]:
    """For each legal move, the scores of the deal in each sample."""
    sampler = Sampler(view)
    results: dict[Any, list[tuple[int, ...]]] = {move: [] for move in view.legal}
    for _ in range(samples):
        world, luck = sampler.sample(rng), rng.getrandbits(64)
        for move, scores in results.items():
            state, same_luck = world.copy(), random.Random(luck)
            state.apply(move)
            while state.legal:
                if at_random or state.question not in ("bid", "play") or len(state.legal) == 1:
                    state._advance(state, same_luck.choice(state.legal))
                else:
                    state._advance(state, _rule_of_thumb(state.view(state.actor)))
            scores.append(state.history[-1].scores)
    return results


def _rule_of_thumb(view: View) -> Any:
    ranking, trump = view.rules.deck.ranking, view.trump

    def height(card: Card) -> int:
        suit, rank = ranking[card]
        return rank + 20 * (suit == trump if suit else 2 * (rank > 0))

    if view.question == "bid":
        winners = sum(height(card) == 14 or height(card) >= 28 for card in view.hand)
        return min(view.legal, key=lambda bid: abs(bid - winners))
    bid = view.bids[view.seat]
    keen = not view.rules.lowest_wins if bid is None else view.won[view.seat] < bid
    cards = sorted(view.legal, key=height, reverse=True)
    return next((card for card in cards if view.would_win(card) == keen), cards[-1])
