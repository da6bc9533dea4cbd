"""Estimates the chance that a hand wins a game, as log odds that add up suit by suit.

`tests/benchmarks/skat_weights.py` fits the weights to games played by the rule of thumb.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any

from cardcore import State, View
from cardcore_rules.skat.card_bits import SkatBits, each_bit, lowest
from cardcore_rules.skat.declaring import NameGame
from cardcore_rules.skat.null_tactics import exposure
from cardcore_rules.skat.valuation import GRAND, NULL

Features = Mapping[str, int]
WEIGHTS: dict[str, dict[str, float]] = {
    "suit": {
        "always": -0.28,
        "leads": 0.11,
        "skat": 0.09,
        "ace": 0.33,
        "ten under ace": -0.76,
        "guarded ten": 0.9,
        "bare ten": -0.27,
        "king": 0.01,
        "void": 0.84,
        "length with ace": -1.21,
        "length without": -1.41,
        "trump 1": 1.18,
        "trump 2": 1.02,
        "trump 3": 0.58,
        "trump 4": 0.34,
        "trump 5": 0.91,
        "trump 6": 0.76,
        "trumps": 0.22,
        "short": 0.33,
    },
    "grand": {
        "always": -0.05,
        "leads": 0.11,
        "skat": 0.12,
        "ace": 0.9,
        "ten under ace": -0.09,
        "guarded ten": 1.2,
        "bare ten": 0.04,
        "king": 0.15,
        "void": 0.74,
        "length with ace": -1.09,
        "length without": -1.09,
        "trump 1": 0.7,
        "trump 2": 0.15,
        "trump 3": 0.07,
        "trump 4": -0.01,
        "trumps": 0.91,
        "short": -0.07,
    },
    "null": {
        "always": 2.03,
        "leads": -0.14,
        "exposed by 1": -0.18,
        "exposed by 2": -1.15,
        "exposed by 3": -0.68,
        "exposed by 4": -0.66,
        "length without seven": -0.13,
        "void": -0.33,
    },
}
# The log odds before the skat is seen are a linear function of the odds of the same ten cards with
# no points discarded. Each entry has the `(slope, offset)` for taking the skat, and for leaving it.
BEFORE_SKAT = {
    "suit": ((0.71, 1.82), (0.99, 0.71)),
    "grand": ((0.68, 1.57), (0.8, 0.73)),
    "null": ((0.46, 0.81), (0.9, 0.09)),
}
# A null hand that cannot be made to take a trick is better than the sum of its suits.
_SAFE_NULL = 5.0


class Judge:
    """Rates hands for one game: a suit, grand or null."""

    def __init__(self, bits: SkatBits) -> None:
        self.bits, self.kind = bits, str(bits.trump) if bits.trump in (GRAND, NULL) else "suit"
        self.suits = [*bits.side_suits, *filter(None, [bits.trumps])]
        self.weights = WEIGHTS[self.kind]
        self.of_suit = lru_cache(maxsize=1 << 12)(self._of_suit)
        self._gain = lru_cache(maxsize=1 << 13)(self._gain_by_laying)

    def features(self, suit: int, cards: int) -> Features:
        """Return the features of a holding in one suit."""
        length, top = cards.bit_count(), suit.bit_length() - 1
        has = [top >= place and bool(cards >> top - place & 1) for place in range(6)]
        if self.kind == "null":
            gap = exposure(cards, suit ^ cards)
            found = {f"exposed by {least}": int(gap >= least) for least in (1, 2, 3, 4)}
            no_seven = not cards & suit & -suit
            return found | {"length without seven": length * no_seven, "void": not cards}
        if suit == self.bits.trumps:
            found = {f"trump {place + 1}": int(held) for place, held in enumerate(has)}
            return found | {"trumps": length, "short": max(suit.bit_count() // 2 - length, 0)}
        ace, ten, king = has[:3]
        return {
            "ace": ace,
            "ten under ace": ten and ace,
            "guarded ten": ten and not ace and length > 1,
            "bare ten": ten and length == 1,
            "king": king and (ace or ten),
            "void": not cards,
            "length with ace": (length - 1 - ten) * ace,
            "length without": length * (not ace),
        }

    def _of_suit(self, suit: int, cards: int) -> float:
        return sum(self.weights.get(name, 0) * n for name, n in self.features(suit, cards).items())

    def odds(self, hand: int, skat: int, leads: bool) -> float:
        """Return the log odds that a hand wins, given the cards known to be in the skat."""
        if self.kind == "null" and not any(exposure(hand & s, s & ~hand) for s in self.suits):
            return _SAFE_NULL
        weights = self.weights
        odds = weights["always"] + weights.get("leads", 0) * leads
        odds += weights.get("skat", 0) * self.bits.points_in(skat) if skat else 0
        return odds + sum([self.of_suit(suit, hand & suit) for suit in self.suits])

    def odds_before_skat(self, hand: int, leads: bool) -> tuple[float, float]:
        """Return the log odds if the skat is to be taken, and if it is to be left."""
        odds, (taken, left) = self.odds(hand, 0, leads), BEFORE_SKAT[self.kind]
        return taken[0] * odds + taken[1], left[0] * odds + left[1]

    def _gain_by_laying(self, holding: int, cards: int) -> float:
        suit = self.bits.suit[lowest(holding)]
        change = self.of_suit(suit, holding ^ cards) - self.of_suit(suit, holding)
        return change + self.weights.get("skat", 0) * self.bits.points_in(cards)

    def best_discards(self, hand: int, choices: int, count: int) -> int:
        """Return the best `count` cards among `choices` to discard. `count` is 1 or 2."""
        suits, gain = self.bits.suit, self._gain
        side = choices & ~self.bits.trumps
        cards: Sequence[int] = [*each_bit(side if side.bit_count() >= count else choices)]
        gains = {card: gain(hand & suits[card], card) for card in cards}
        if count == 2 and len(cards) > 1:
            gains = {
                a | b: gain(hand & suits[a], a | b) if b & suits[a] else gains[a] + gains[b]
                for a, b in combinations(cards, 2)
            }
        return max(gains, key=gains.__getitem__)


@lru_cache(maxsize=16)
def _judges(deck: Any, deal: Any) -> Mapping[Any, Judge]:
    games: Any = next(p.choices for p in deal.phases if isinstance(p, NameGame))
    return {game: Judge(SkatBits(deck, game, deal.card_points.under(game))) for game in games}


def judges_of(table: State | View) -> Mapping[Any, Judge]:
    """Return a `Judge` for each game that may be named in this deal."""
    return _judges(table.rules.deck, table.deal)
