"""Samples states that are consistent with a view, and plays rollouts from them."""

from __future__ import annotations

import random
from typing import Any

from cardcore.engine import inference
from cardcore.engine.from_view import StateBuilder
from cardcore.engine.state import State
from cardcore.engine.view import View
from cardcore.model.cards import Card
from cardcore.model.errors import InputError
from cardcore.model.piles import holder_of
from cardcore.simulation import placement
from cardcore.simulation.playing_out import play_out


class Sampler:
    """Deals a view's unseen cards at random. It computes the constraints once, for all samples."""

    def __init__(self, view: View) -> None:
        if not view.legal:
            raise InputError("Only the seat that is to move can sample its view.")
        self.builder, self.unseen = StateBuilder(view), view.unseen
        self.piles: dict[str, list[Card | None]] = {}
        self.gaps: dict[tuple[str, frozenset[Card]], list[int]] = {}
        """The indices of the unknown cards, keyed by pile and by the cards that cannot be there."""
        ruled_out = inference.ruled_out(view)
        for pile, slots in view.knowledge.piles.items():
            barred = [slot for slot in slots if isinstance(slot, frozenset)]
            if (seat := holder_of(pile)) is None:
                cards = [*view.pile(pile)]
            else:
                cards = [*inference.known_hand(view, seat)]
                if seat == view.seat:
                    barred = [frozenset.intersection(*barred)] * len(barred) if barred else []
                barred = [own | ruled_out[seat] for own in barred[: len(slots) - len(cards)]]
                cards += [None] * len(barred)
            self.piles[pile] = cards
            places = [place for place, card in enumerate(cards) if card is None]
            for place, own in zip(places, barred, strict=True):
                self.gaps.setdefault((pile, own), []).append(place)
        if sum(map(len, self.gaps.values())) != len(self.unseen):
            raise InputError(
                f"Cannot sample {view.rules.name}: its unseen cards do not fill its piles exactly."
            )

    def fill(self, rng: random.Random) -> list[list[Card]]:
        """Deal the unseen cards at random, and return a group of cards for each of `gaps`."""
        barred, counts = [own for _, own in self.gaps], [*map(len, self.gaps.values())]
        return placement.place(self.unseen, counts, lambda n, c: c not in barred[n], rng)[0]

    def sample(self, rng: random.Random) -> State:
        groups = self.fill(rng)
        piles: dict[str, Any] = {pile: cards.copy() for pile, cards in self.piles.items()}
        for ((pile, _), places), cards in zip(self.gaps.items(), groups, strict=True):
            for place, card in zip(places, cards, strict=True):
                piles[pile][place] = card
        return self.builder.build(piles, rng.getrandbits(64))


def sample(view: View, rng: random.Random) -> State:
    return Sampler(view).sample(rng)


def rollouts(
    view: View, samples: int, rng: random.Random, at_random: bool
) -> dict[Any, tuple[float, ...]]:
    if samples < 1:
        raise ValueError(f"samples must be 1 or more, not {samples}")
    # Imported here, so that importing cardcore does not import numba.
    from cardcore.simulation.kernel import mean_scores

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
    """Return each legal move's scores in each sample, playing through `State`."""
    sampler = Sampler(view)
    results: dict[Any, list[tuple[int, ...]]] = {move: [] for move in view.legal}
    for _ in range(samples):
        sampled, luck = sampler.sample(rng), rng.getrandbits(64)
        for move, scores in results.items():
            state = sampled.copy()
            state.apply(move)
            play_out(state, random.Random(luck), at_random)
            scores.append(state.history[-1].scores)
    return results
