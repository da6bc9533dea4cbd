"""The rule of thumb for an auction, for the declarer's choices, and for the play."""

from collections.abc import Sequence
from typing import Any

from cardcore import Card, Suit, View
from cardcore.rulekit import clean_chance, hand_power, sensible_play
from cardcore_rules.contracts.auction.bidder import Bidder
from cardcore_rules.contracts.auction.kitty import DISCARD, KITTY, LEAVE, TAKE, LayKitty
from cardcore_rules.contracts.auction.offers import AuctionBid
from cardcore_rules.contracts.auction.phases import OPT_OUT, PARTNER, STAY, RaiseOrPass, winning_bid
from cardcore_rules.contracts.declarer import AUCTION, DECLARER
from cardcore_rules.contracts.prospects import best_discard

_TO_OPT_OUT = 0.5


def _call_partner(view: View, trump: Suit | None) -> Card:
    """Return the card that would strengthen the hand most, preferring a trump."""
    deck = view.rules.deck.under(trump)

    def worth(card: Card) -> tuple[bool, int, float]:
        is_trump = deck.ranking[card].suit == trump
        return is_trump, deck.heights[card], hand_power(deck, trump, (*view.hand, card))

    legal: Sequence[Card] = view.legal
    return max(legal, key=worth)


def _as_declarer(view: View, bidder: Bidder, bid: AuctionBid) -> Any:
    if view.question == KITTY:
        taking, leaving = (bidder.value(bid, view.seat, 1, leaves)[0] for leaves in (False, True))
        return LEAVE if leaving > taking + abs(taking) / 4 else TAKE
    if view.question == "trump":
        moves = {move if isinstance(move, Suit) else None: move for move in view.legal}
        return moves[bidder.best_trump(bid, [*moves])]
    trump = bidder.best_trump(bid, bidder.trumps(bid))
    if view.question == DISCARD:
        kitties = (phase for phase in view.deal.phases if isinstance(phase, LayKitty))
        banks = any(kitty.counts_for == "declarer" for kitty in kitties)
        return best_discard(view, trump, not bid.level, banks)
    if view.question == PARTNER:
        return _call_partner(view, trump)
    if trump == view.trump:
        return None
    # The first lead names trump.
    deck = view.rules.deck.under(trump)
    trumps = [card for card in view.legal if view.deck.ranking[card].suit == trump]
    return (max if bid.level else min)(trumps, key=deck.heights.__getitem__, default=None)


def advise(view: View) -> Any:
    if view.question == OPT_OUT:
        chance = clean_chance(view.rules.deck, view.trump, view.hand)
        return OPT_OUT if chance > _TO_OPT_OUT and len(view.hand) == view.hand_size else STAY
    phases = view.deal.phases[: view.phase + 1]
    auction = next((phase for phase in phases[::-1] if isinstance(phase, RaiseOrPass)), None)
    if not (auction and view.deal.play):
        return None
    if view.question == AUCTION:
        return Bidder(view, auction).call()
    is_first_lead = view.question == "play" and not (view.trump or view.trick or view.tricks)
    is_choice = is_first_lead or view.question in (KITTY, "trump", DISCARD, PARTNER)
    if is_choice and view.details.get(DECLARER) == view.seat and (bid := winning_bid(view)):
        move = _as_declarer(view, Bidder(view, auction), bid)
        if move is not None:
            return move
    return sensible_play(view)
