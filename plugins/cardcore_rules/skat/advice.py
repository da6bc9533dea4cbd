"""The rule of thumb for each question of Skat."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import exp
from typing import Any

from cardcore import Card, View
from cardcore_rules.contracts.auction.kitty import DISCARD, KITTY, LEAVE, TAKE, TakeKitty
from cardcore_rules.contracts.declarer import AUCTION, CONTRACT, DECLARER, PASS
from cardcore_rules.skat.bidding import HOLD, BidOrHold, highest_bid
from cardcore_rules.skat.card_bits import lowest
from cardcore_rules.skat.declaring import (
    ANNOUNCE,
    ANNOUNCED,
    Announce,
    NameGame,
    announcements,
    declaration,
)
from cardcore_rules.skat.play import SkatTricks
from cardcore_rules.skat.play_out import choose_card, possible_cards
from cardcore_rules.skat.strength import Judge, judges_of
from cardcore_rules.skat.valuation import (
    BASE_VALUES,
    NULL,
    NULL_VALUES,
    OUVERT,
    PLAIN,
    count_matadors,
)

# In log odds: the threshold for bidding on a game, the cost of needing one more level such as
# schneider, and the cost of showing a null hand.
_TO_BID, _PER_LEVEL, _TO_SHOW = 0.4, 4.0, 1.0
# Taking the skat also leaves a choice of games, which the odds of one game do not count.
_TO_LEAVE = 0.5
# At most this many missing matadors are counted, because the skat too often holds one that lowers
# the value.
_MOST_MISSING = 2


def _worth(judge: Judge, cards: Sequence[Card], hand: bool, is_sure: bool) -> int:
    """Return the value of a suit game or grand with these cards, if nobody is schneider."""
    matadors = count_matadors(judge.bits.trump_order, cards)
    counted = abs(matadors if is_sure else max(matadors, -_MOST_MISSING))
    return BASE_VALUES[judge.bits.trump] * (counted + 1 + hand)


def _expected(value: int, odds: float) -> float:
    return value * (3 / (1 + exp(min(-odds, 50))) - 2)


def _prospect(judge: Judge, cards: Sequence[Card], odds: float, bid: int, hand: bool) -> float:
    """Return a game's expected score. `cards` are the declarer's, with the skat if it is known."""
    if (game := judge.bits.trump) is NULL:
        words = announcements(bid, NULL, hand)
        return max((_null_prospect(odds, hand, word) for word in words), default=-1e9)
    value, base = _worth(judge, cards, hand, len(cards) > 10), BASE_VALUES[game]
    lacking = max(-((value - bid) // base), 0)
    return _expected(value + lacking * base, odds - lacking * _PER_LEVEL)


def _null_prospect(odds: float, hand: bool, word: str) -> float:
    return _expected(NULL_VALUES[hand, word], odds - _TO_SHOW * (word == OUVERT))


@lru_cache(maxsize=256)
def _limit(judges: tuple[Judge, ...], cards: tuple[Card, ...], leads: bool) -> int:
    """Return the highest bid that these ten cards are worth."""
    return max(
        (value for value, odds in _games(judges, cards, leads) if odds >= _TO_BID), default=0
    )


def _games(
    judges: Sequence[Judge], cards: Sequence[Card], leads: bool
) -> Iterator[tuple[int, float]]:
    for judge in judges:
        for hand, odds in enumerate(judge.odds_before_skat(judge.bits.of(cards), leads)):
            if judge.bits.trump is NULL:
                yield NULL_VALUES[bool(hand), PLAIN], odds
                yield NULL_VALUES[bool(hand), OUVERT], odds - _TO_SHOW
            elif odds >= _TO_BID:
                yield _worth(judge, cards, bool(hand), False), odds


def _leads(view: View) -> bool:
    return view.seat == (view.dealer + 1) % 3


def _bid(view: View) -> Any:
    stay: Any = next((move for move in view.legal if move != PASS), PASS)
    needed = highest_bid(view) if stay in (HOLD, PASS) else stay
    limit = _limit((*judges_of(view).values(),), view.hand, _leads(view))
    return stay if needed <= limit or PASS not in view.legal else PASS


def _take_or_leave(view: View) -> str:
    bid, best = view.details[CONTRACT], {TAKE: -1e9, LEAVE: -1e9}
    for judge in judges_of(view).values():
        both = judge.odds_before_skat(judge.bits.of(view.hand), _leads(view))
        for move, odds in zip(best, both, strict=True):
            hand = move == LEAVE
            prospect = _prospect(judge, view.hand, odds - _TO_LEAVE * hand, bid, hand)
            best[move] = max(best[move], prospect)
    return max(best, key=best.__getitem__)


def _discard(view: View) -> Card:
    bid, gone, plans = view.details[CONTRACT], view.discarded, []
    for judge in judges_of(view).values():
        bits = judge.bits
        hand = bits.of(view.hand)
        laid = judge.best_discards(hand, bits.of(view.legal), 2 - len(gone))
        odds = judge.odds(hand ^ laid, laid | bits.of(gone), _leads(view))
        plans.append(
            (_prospect(judge, view.hand + gone, odds, bid, False), bits.card[lowest(laid)])
        )
    return max(plans)[1]


def _odds(view: View, judge: Judge) -> float:
    """Return the log odds that the declarer's final ten cards win."""
    hand, skat = judge.bits.of(view.hand), judge.bits.of(view.discarded)
    if skat:
        return judge.odds(hand, skat, _leads(view))
    return judge.odds_before_skat(hand, _leads(view))[1]


def _name_game(view: View) -> Any:
    bid, _, hand, _ = declaration(view.details, None)
    judges, cards = judges_of(view), view.hand + view.discarded
    return max(
        view.legal, key=lambda g: _prospect(judges[g], cards, _odds(view, judges[g]), bid, hand)
    )


def _announce(view: View) -> Any:
    if view.trump is not NULL:
        return view.legal[0]
    odds, hand = _odds(view, judges_of(view)[NULL]), not view.discarded
    return max(view.legal, key=lambda word: _null_prospect(odds, hand, word))


def _play(view: View) -> Card:
    bits, details, seat = judges_of(view)[view.trump].bits, view.details, view.seat
    hand, declarer, possible = bits.of(view.hand), details[DECLARER], possible_cards(bits, view)
    if details.get(ANNOUNCED) == OUVERT:
        shown = bits.of(view.shown[declarer])
        possible = [shown if s == declarer else possible[s] & ~shown for s in range(3)]
    gone = sum(map(bits.of, view.played)) | bits.of(view.discarded)
    out = (1 << len(bits.bit)) - 1 & ~(hand | gone)
    first, second = (*map(bits.bit.__getitem__, view.trick), 0, 0)[:2]
    others = out & possible[seat - 2], out & possible[seat - 1]
    role, legal = (seat - declarer) % 3, bits.of(view.legal)
    return bits.card[choose_card(bits, role, hand, legal, first, second, *others)]


# The key includes the phase, because another plugin may ask a question of the same name.
_RULES = {
    (BidOrHold, AUCTION): _bid,
    (TakeKitty, KITTY): _take_or_leave,
    (TakeKitty, DISCARD): _discard,
    (NameGame, "trump"): _name_game,
    (Announce, ANNOUNCE): _announce,
    (SkatTricks, "play"): _play,
}


def advise(view: View) -> Any:
    rule = view.legal and _RULES.get((type(view.deal.phases[view.phase]), view.question))
    return rule(view) if rule else None
