"""The opponent model, by which samples are weighted."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cardcore.simulation.kernel import EncodedView, KernelRules
from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import BITS, STOCK, Floats
from cardcore_bots.search.networks.basic.scorer import Scorer
from cardcore_bots.search.networks.guides import Guide

# Likelihood ratios for games whose auction the kernel does not see: that a declarer holds a trump,
# holds the best card of another suit, holds a high card in a misère, and has discarded a trump.
_DECLARERS_TRUMP, _DECLARERS_ACE, _IN_MISERE, _DISCARDED_TRUMP = 2.5, 1.8, 0.2, 0.15


class Habits(NamedTuple):
    """Describes how far the other seats deviate from the networks, before and during trick play."""

    telling: int
    """A bit for each question whose answers carry information about a hand."""
    temperatures: Floats
    noises: Floats
    """The share of moves made at random."""
    odds: Floats
    """A prior likelihood ratio for each owner and card, independent of the moves."""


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
    # Once a hand has been refilled, its earlier plays say nothing about it.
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
