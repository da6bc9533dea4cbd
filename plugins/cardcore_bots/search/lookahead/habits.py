"""Says how the other seats are expected to have played, which is what samples are drawn by."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cardcore.simulation.kernel import EncodedView, KernelRules
from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import BITS, STOCK, Floats
from cardcore_bots.search.networks.basic.scorer import Scorer
from cardcore_bots.search.networks.guides import Guide

# Where the kernel has not heard the auction: how much likelier a declarer is to hold a trump, or
# the best card of another suit; to hold a high card in a misère; and to have discarded a trump.
_DECLARERS_TRUMP, _DECLARERS_ACE, _IN_MISERE, _DISCARDED_TRUMP = 2.5, 1.8, 0.2, 0.15


class Habits(NamedTuple):
    """Says how far the others stray from the networks, before the tricks and then in them."""

    telling: int
    """A bit for each question whose answers say something of a hand."""
    temperatures: Floats
    noises: Floats
    """The share of moves made at random."""
    odds: Floats
    """By owner and card, how much likelier it is there for other reasons than the moves."""


def _pair(before: float, in_play: float) -> Floats:
    return np.array([before, in_play], np.float32)


# These are near the best fit to the moves of `search` and `heuristic`.
_BASIC = _pair(1.9, 1.7), _pair(0.03, 0.15)
_GENERAL = _pair(0.1, 0.06), _pair(0.04, 0.15)
_EVEN = np.ones((STOCK + 1, BITS), np.float32)


@lru_cache(maxsize=256)
def _declarers_odds(rules: KernelRules, declarer: int, trump: int) -> Floats:
    odds, record = _EVEN.copy(), rules.record
    trumps = int(record.suit_under[trump, trump])
    for bit in range(len(rules.cards)):
        suit = int(record.suit_under[trump, record.kind_under[trump, bit]])
        higher = (int(record.beaters[trump, bit, 0]) & suit).bit_count()
        if trumps >> bit & 1:
            odds[declarer, bit], odds[STOCK, bit] = _DECLARERS_TRUMP, _DISCARDED_TRUMP
        elif trumps:
            odds[declarer, bit] = 1 if higher else _DECLARERS_ACE
        elif rules.tables.until:
            odds[declarer, bit] = _IN_MISERE ** max(1 - 2 * higher / suit.bit_count(), 0)
    return odds


def habits_in(encoded: EncodedView, guide: Guide) -> Habits:
    rules, known, tables = encoded.rules, encoded.known, encoded.rules.tables
    # A hand that has been filled up since says nothing of the play that was made from it.
    plays = (tables.first_to_draw is None) << kernel.PLAY
    bids = (not tables.blind) << kernel.BID
    if isinstance(guide.player, Scorer):
        return Habits(plays | bids, *_BASIC, _EVEN)
    spoken = kernel.TRUMP, kernel.ORDER, kernel.NAME, kernel.ALONE, kernel.AUCTION, kernel.KITTY
    is_whole = not (tables.after_cards or "fill" in tables.steps) and plays
    telling = plays | bids | sum(1 << question for question in spoken) * bool(is_whole)
    if tables.settled_at and known.declarer >= 0:
        odds = _declarers_odds(rules, int(known.declarer), int(known.trump))
        return Habits(telling, *_GENERAL, odds)
    return Habits(telling, *_GENERAL, _EVEN)


def has_odds(habits: Habits) -> bool:
    return habits.odds is not _EVEN
