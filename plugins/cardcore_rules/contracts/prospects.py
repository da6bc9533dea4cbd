"""Estimates a contract's score under the game's own rules, and chooses discards."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import fsum
from statistics import NormalDist
from typing import Any

from cardcore import Card, Suit, View
from cardcore.rulekit import Aims, Forecast, Outcome, clean_chance, hand_power
from cardcore_rules.points.cards.counting import Counting
from cardcore_rules.points.formulas.outcomes import HONOURS

# Equally likely outcomes, in standard deviations from the mean.
_LUCK = [round(NormalDist().inv_cdf((n + 0.5) / 16), 6) for n in range(16)]
# The declarer names trump, and so has more of the honours than of the tricks.
_HONOURS_IN_HAND = 0.1


class Prospect:
    """Values a contract for the viewer, whoever declares it."""

    def __init__(
        self,
        view: View,
        declarer: int,
        trump: Suit | None,
        details: Mapping[str, Any],
        **changes: Any,
    ) -> None:
        """Suppose that `declarer` plays in `trump`.

        `details` are added to the deal's details, and `changes` replace other fields of the
        `Outcome`.
        """
        outcome = Outcome.so_far(view)._replace(details={**view.details, **details}, **changes)
        self.aims, self.declarer = Aims(view.deal, outcome, trump, view.rules.lowest_wins), declarer
        self.seat, counter = view.seat, view.deal.card_points
        honours = counter.honours if isinstance(counter, Counting) else ()
        self.honours = sum(h.points for h in honours if len(h.held + h.taken) == 1)
        """The points for honours of a single card, which somebody is likely to score."""

    def worth(self, tricks: int, points: int) -> float:
        """Return the value to the viewer if the declarer's side takes these tricks and points."""
        outcome = self.aims.suppose(self.aims.outcome, self.declarer, tricks, points)
        if self.honours:
            own = round(self.honours * min(tricks / self.aims.tricks + _HONOURS_IN_HAND, 1))
            seats = range(len(outcome.won))
            rival = next(s for s in seats if s not in outcome.side_of(self.declarer))
            honours = [{self.declarer: own, rival: self.honours - own}.get(s, 0) for s in seats]
            outcome = outcome._replace(details={**outcome.details, HONOURS: honours})
        return self.aims.worth(outcome, self.seat)

    def expected(self, forecast: Forecast, for_points: bool) -> float:
        """Return the expected value under a forecast of the share of tricks, or of card points."""
        tricks, points, outcomes = self.aims.tricks, self.aims.points, Counter[tuple[int, int]]()
        for luck in _LUCK:
            share = min(max(forecast.shifted(luck).mean, 0), 1)
            won = round(share * tricks)
            outcomes[won, round(points * (share if for_points else won / tricks))] += 1
        return fsum(self.worth(*taken) * count for taken, count in outcomes.items()) / len(_LUCK)


def impatience(view: View) -> float:
    """Return how much more boldly to bid after void deals, in standard deviations.

    Without this, cautious bots might pass for ever.
    """
    recent = [bool(result.tricks) for result in view.history[:-9:-1]]
    return 0.2 * [*recent, True].index(True)


def best_discard(view: View, trump: Suit | None, to_lose: bool, banks: bool) -> Card:
    """Return the card that the hand will miss least.

    `to_lose` is true in a contract to take no trick. `banks` is true if the discard's points count
    for this seat.
    """
    deck, counter = view.rules.deck.under(trump), view.deal.card_points
    points = counter.under(trump) if counter else {}
    per_point = view.hand_size / max(sum(map(abs, points.values())), 1) * (0.5 if banks else -0.1)

    def left(card: Card) -> float:
        rest = [*view.hand]
        rest.remove(card)
        if to_lose:
            return clean_chance(deck, trump, rest) + deck.heights[card] / 1000
        suit = deck.ranking[card].suit
        length = sum(deck.ranking[other].suit == suit for other in rest)
        keep = deck.heights[card] / 200 + length / 50 + (suit == trump)
        return hand_power(deck, trump, rest) + per_point * points.get(card, 0) - keep

    legal: Sequence[Card] = view.legal
    return max(legal, key=left)
