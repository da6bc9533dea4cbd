"""Forecasts what a declarer's side will take, from the strength of the declarer's hand.

For each kind of undertaking, a linear regression is fitted once to fast simulated deals under the
game's own rules.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from functools import lru_cache
from math import erf, fsum, sqrt
from typing import NamedTuple

from cardcore.engine.rules import DealRules
from cardcore.model.cards import Card, Suit
from cardcore.model.tricks import Position
from cardcore.simulation.card_sense import hand_power
from cardcore.simulation.quick_tricks import QuickTable, quick_tricks

# The number of cards to play for one fit, and the fewest and the most deals.
_CARDS, _FEWEST_DEALS, _MOST_DEALS = 4000, 30, 120


class Undertaking(NamedTuple):
    """Describes the conditions under which a declarer will play."""

    held: int
    """The number of cards that the declarer has seen."""
    kitty: int = 0
    """The number of cards that the declarer will still take, and then discard."""
    partners: str = "side"
    """Who the declarer plays with: its `side`, a `called` partner, or nobody (`alone`)."""
    for_points: bool = False


class Forecast(NamedTuple):
    """Models a side's share of the tricks or card points as a normal distribution.

    `spread` is the standard deviation.
    """

    mean: float
    spread: float
    per_trick: float
    """The increase in the mean for each extra trick of `hand_power`."""

    def shifted(self, spreads: float) -> Forecast:
        """Return the forecast with its mean moved by this many standard deviations."""
        return self._replace(mean=self.mean + spreads * self.spread)

    def reaches(self, share: float) -> float:
        """Return the probability of taking at least this share."""
        return (1 + erf((self.mean - share) / (self.spread * sqrt(2)))) / 2


def forecast(
    deal: DealRules, undertaking: Undertaking, trump: Suit | None, hand: Sequence[Card]
) -> Forecast:
    """Forecast the share that a declarer's side takes with this hand, if all play to take
    the most.
    """
    assert deal.play
    deck = deal.play.table.deck
    # All suits share one regression, in which each hand names its best suit.
    base, slope, spread = _fit(deal, undertaking, deck.suits if trump in deck.suits else (trump,))
    return Forecast(base + slope * hand_power(deck, trump, hand), spread, slope)


@lru_cache(maxsize=256)
def _fit(
    deal: DealRules, undertaking: Undertaking, trumps: tuple[Suit | None, ...]
) -> tuple[float, float, float]:
    """Return the intercept, the slope and the residual standard deviation of share against
    power.
    """
    assert deal.play
    rng, cards = random.Random(0), deal.play.table.players * deal.hand_size
    count = min(max(_CARDS // cards, _FEWEST_DEALS), _MOST_DEALS)
    trials = [_trial(deal, undertaking, trumps, rng) for _ in range(count)]
    power, share = (fsum(own) / count for own in zip(*trials, strict=True))
    variance = fsum((x - power) ** 2 for x, _ in trials)
    slope = max(fsum((x - power) * (y - share) for x, y in trials) / (variance + 1e-9), 0.0)
    errors = fsum((y - share - slope * (x - power)) ** 2 for x, y in trials)
    return share - slope * power, slope, max(sqrt(errors / (count - 2)), 0.03)


def _trial(
    deal: DealRules, undertaking: Undertaking, trumps: Sequence[Suit | None], rng: random.Random
) -> tuple[float, float]:
    """Simulate a deal, and return the power of the declarer's hand and its side's share."""
    assert deal.play
    table, size, (held, kitty, partners, for_points) = deal.play.table, deal.hand_size, undertaking
    deck, seats, offers = table.deck, range(table.players), []
    # Only good hands declare, so fit the better of two hands.
    for _ in range(2):
        cards = rng.sample(deck.cards, len(deck.cards))
        trump = max(trumps, key=lambda t: len(deck.under(t).suited(t).intersection(cards[:held])))
        offers.append((hand_power(deck, trump, cards[:held]), trump, cards))
    power, trump, cards = max(offers, key=lambda offer: offer[0])
    quick, ranked = quick_tricks(deal, trump), deck.under(trump)

    def strength(card: Card) -> int:
        return ranked.heights[card] + 13 * (ranked.ranking[card].suit in (trump, None))

    first = max(held, size) + kitty
    own, rest = sorted(cards[:first], key=strength)[first - size :], cards[first:]
    hands = [own, *(rest[seat * size : (seat + 1) * size] for seat in seats[:-1])]
    side = {0}.union(*(side for side in table.sides if 0 in side))
    out = [*side - {0}] if partners == "alone" else []
    if partners == "called":
        side.add(max(seats[1:], key=lambda seat: max(map(strength, hands[seat]), default=0)))
    needs = [range(size + 1, 0, -1)] * 2
    seating = QuickTable.around([int(seat not in side) for seat in seats], needs, for_points, out)
    masks, leader = [*map(quick.mask, hands)], rng.choice(seats)
    won, points, _ = quick.play(seating, masks, leader, Position(trump, ()), [0] * len(seats))
    taken = points if for_points and sum(points) > 0 else won
    return power, sum(taken[seat] for seat in side) / max(sum(taken), 1)
