"""Evaluates hands and plays from what one seat knows, by counting the outstanding cards.

The constants are round numbers, tested in games for tricks and in games for card points.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from math import fsum, prod
from typing import Any

from cardcore.engine.view import View
from cardcore.model.cards import Card, Suit
from cardcore.model.deck import Deck
from cardcore.simulation.aims import aims_at
from cardcore.simulation.quick_tricks import calls_by_strength

Ranks = Mapping[Suit | None, Sequence[int]]
# The discount on a card's chance of taking a later trick, and the worth of drawing trumps.
_LATER, _DRAWING = 0.65, 0.3
# The chance that a side takes the points of a card that it keeps: a base, plus more if it wins.
_SAVED, _SAVED_BY_WINNING = 0.4, 0.45


def _by_suit(deck: Deck, cards: Iterable[Card]) -> Ranks:
    ranks: dict[Suit | None, list[int]] = {suit: [] for suit in (*deck.suits, None)}
    for card in cards:
        ranks[deck.ranking[card].suit].append(deck.ranking[card].rank)
    return ranks


def _outside(deck: Deck, hand: Sequence[Card]) -> Ranks:
    return _by_suit(deck, (Counter(deck.cards) - Counter(hand)).elements())


def _chance(
    suit: Suit | None, rank: int, trump: Suit | None, own: Ranks, out: Ranks, share: float
) -> float:
    """Estimate the chance that a card eventually takes a trick.

    `share` is the fraction of the outstanding cards that each other hand holds.
    """
    higher = sum([other > rank for other in out[suit]])
    if suit is None:
        return 0.9**higher * (rank > 0)
    before = sum([other > rank for other in own[suit]])
    guarded = 1.0 if len(own[suit]) - 1 - before >= higher else 0.4
    rounds = len(out[suit]) * share
    if suit == trump:
        return max(0.75**higher * guarded, 0.4)
    if trump and out.get(trump):
        return 0.5**higher * guarded * min(max((rounds - before - higher) / 2.5, 0.15), 0.85)
    return max(0.5**higher * guarded * 0.85, 0.45 * (before > rounds))


def hand_power(deck: Deck, trump: Suit | None, hand: Sequence[Card]) -> float:
    """Estimate how many tricks a hand takes under a trump, allowing for long and short suits."""
    deck = deck.under(trump)
    own, out = _by_suit(deck, hand), _outside(deck, hand)
    share = len(hand) / max(len(deck.cards) - len(hand), len(hand), 1)
    power = fsum(_chance(*deck.ranking[card], trump, own, out, share) for card in hand)
    if trump and trump in own:
        spare = len(own[trump]) - len(out[trump]) * share
        short = (len(out[s]) * share - 1 - len(own[s]) for s in deck.suits if s != trump)
        power += 0.35 * spare + 0.25 * min(fsum(max(n, 0) for n in short), max(spare, 0))
    return power


@lru_cache(maxsize=256)
def usual_power(deck: Deck, trump: Suit | None, cards: int) -> float:
    """Return the mean `hand_power` of a random hand of `cards` cards."""
    rng = random.Random(0)
    return fsum(hand_power(deck, trump, rng.sample(deck.cards, cards)) for _ in range(40)) / 40


def clean_chance(deck: Deck, trump: Suit | None, hand: Sequence[Card]) -> float:
    """Estimate the chance that a hand can lose every trick against opponents who try to stop it."""
    deck = deck.under(trump)
    own, out, chance = _by_suit(deck, hand), _outside(deck, hand), 1.0
    for suit, rank in map(deck.ranking.__getitem__, hand):
        guards = sum(other < rank for other in own[suit])
        lower = sum(other < rank for other in out[suit])
        if suit is None:
            chance *= 0.05 if rank > 0 else 1
        elif lower > guards:
            exposed = (lower - guards) / max(len(out[suit]) - guards, 1)
            chance *= 1 - 0.95 * exposed ** (0.5 if suit == trump else 1.3) * 0.7**guards
    return chance


def sparing_partners(view: View) -> Sequence[Card]:
    """Return the legal cards, except trump leads that could draw only a partner's trumps.

    Use it for a side that wants tricks, because its trumps take more tricks when played separately.
    """
    legal: Sequence[Card] = view.legal
    if view.trick or not (view.trump and view.partners):
        return legal
    trumps = view.deck.suited(view.trump)
    if not (plain := [card for card in legal if card not in trumps]) or len(plain) == len(legal):
        return legal
    is_hidden, voids, shown = not trumps.isdisjoint(view.unseen), view.voids, view.shown
    holders = {
        seat
        for seat in view.trick_order[1:]
        if not trumps.isdisjoint(shown[seat])
        or (is_hidden and view.trump not in voids[seat] and view.held[seat] > len(shown[seat]))
    }
    return plain if holders and holders <= {*view.partners} else legal


class _TableReading:
    """Holds what the seat to play knows about the trick and the other hands."""

    def __init__(self, view: View) -> None:
        self.view, self.deck, self.trump = view, view.deck, view.trump
        self.friends, self.later = (
            {view.seat, *view.partners},
            view.trick_order[len(view.trick) + 1 :],
        )
        shown = (c for seat, cards in enumerate(view.shown) if seat != view.seat for c in cards)
        self.cards_out = [*view.unseen, *shown]
        self.own, self.out = _by_suit(self.deck, view.hand), _by_suit(self.deck, self.cards_out)
        self.voids, self.held = view.voids, view.held
        self.share = min(len(view.hand) / max(len(self.cards_out), 1), 1.0)

    def lacks(self, seat: int, suit: Suit | None, cards: int, without: Sequence[int] = ()) -> float:
        """Return the chance that a seat holds none of `cards` outstanding cards of a suit.

        The seats in `without` are assumed to hold none of them.
        """
        if suit in self.voids[seat]:
            return 1.0
        room = len(self.cards_out)
        for other, held in enumerate(self.held):
            if other != self.view.seat and (other in without or suit in self.voids[other]):
                room -= held
        return prod([max(1 - self.held[seat] / max(room - n, 1), 0.0) for n in range(cards)])

    def beats(
        self, seat: int, best: Card, led: Suit | None, is_keen: bool, before: Sequence[int] | None
    ) -> float:
        """Return the chance that a seat will beat a card, by choice or because it is forced to.

        The seats in `before` could not beat it. If `before` is None, one of them did, and the seat
        must beat that card too.
        """
        (suit, rank), trump, out = self.deck.ranking[best], self.trump, self.out
        tops = sum(other > (0 if suit else rank) for other in out[None])
        spared = (1 + self.lacks(seat, None, tops)) / 2 if is_keen else 1.0
        if suit is None:
            return 1 - spared if rank > 0 else 0.9
        higher = sum([other > rank for other in out[suit]])
        higher //= 1 if before is not None else 3 if higher > 2 else 2
        can = 1 - self.lacks(seat, suit, higher, before or ())
        if not is_keen:
            return can * self.lacks(seat, suit, len(out[suit]) - higher) * (suit == led)
        void = self.lacks(seat, led, len(out[led]))
        if suit != led:
            can *= void
        elif trump and suit != trump:
            can += void * (1 - self.lacks(seat, trump, len(out.get(trump, ()))))
        return 1 - spared * (1 - min(can, 1.0))

    def ours(self, card: Card, is_keen: bool) -> float:
        """Return the chance that this seat's side takes the trick if it plays this card."""
        view, play = self.view, self.view.deal.play
        assert play
        position = view.position._replace(trick=(*view.trick, card))
        if play.calls and (calls := play.calls(card, view.position)):
            call = calls_by_strength(play, position, calls)[-is_keen]
            position = position._replace(calls=(*position.calls, (len(view.trick), call)))
        if (place := play.winner(position)) is None:
            return 0.5
        best, led = position.trick[place], self.deck.led(position.trick)
        chance = float(view.trick_order[place] in self.friends)
        if place in dict(position.calls):
            return chance
        # The chances that the card is still winning, and that a partner's card has overtaken it.
        stands, turned = 1.0, 0.0
        for turn, seat in enumerate(self.later):
            beaten = stands * 0.95 * self.beats(seat, best, led, is_keen, self.later[:turn])
            again = self.beats(seat, best, led, is_keen, None) if stands < 1 else 0.0
            if seat in self.friends:
                turned += beaten + (1 - stands - turned) * again
            else:
                turned *= 1 - again
            stands -= beaten
        return stands * chance + turned

    def later_chance(self, card: Card) -> float:
        return _chance(*self.deck.ranking[card], self.trump, self.own, self.out, self.share)

    def lead_bonus(self, card: Card) -> float:
        """Return a bonus, in tricks, for drawing trumps from strength or shortening a suit
        to ruff.
        """
        suit, trump = self.deck.ranking[card].suit, self.trump
        if not (trump and suit and self.own.get(trump)):
            return 0.0
        if suit != trump:
            return 0.08 / len(self.own[suit])
        rivals = [s for s in self.later if s not in self.friends and trump not in self.voids[s]]
        if not (rivals and self.out[trump]):
            return -_DRAWING
        details = self.view.details
        is_ours = details.get("declarer", details.get("maker")) in self.friends
        spare = len(self.own[trump]) - len(self.out[trump]) * self.share
        return _DRAWING * (is_ours or spare > 1)


def sensible_play(view: View) -> Any:
    """Suggest a card or a call for a side that plays to take, or to avoid, tricks or points.

    Return None for any other question, and in deals where the seats have bid tricks.
    """
    play, seat = view.deal.play, view.seat
    if not play or view.question not in ("play", "call") or view.bids[seat] is not None:
        return None
    aims = aims_at(view)
    per_trick, per_point = aims.weights(seat)
    if not per_point:
        won = sum(view.won[s] for s in (seat, *view.partners))
        per_trick = 1.0 if aims.wants_trick(seat, won) else -1.0
    is_keen = per_trick * aims.tricks + per_point * aims.points >= 0
    if view.question == "call":
        return calls_by_strength(play, view.position, view.legal)[-is_keen]
    if view.acting_for != seat or not all(card in view.hand for card in view.legal):
        return None
    if len(view.legal) == 1:
        return view.legal[0]
    reading, counter = _TableReading(view), view.deal.card_points
    points = counter.under(view.trump) if counter else {}
    live = [*reading.cards_out, *view.hand]
    per_card = per_point * sum(points.get(card, 0) for card in live) / len(live)
    usual = per_trick + per_card * len(view.trick_order)
    stake = per_trick + per_card * len(reading.later)
    stake += per_point * sum(points.get(card, 0) for card in view.trick)

    def value(card: Card) -> float:
        own, height = per_point * points.get(card, 0), view.deck.heights[card] / 14
        later = reading.later_chance(card) if is_keen else height**3
        kept = (_LATER * later + height / 35) * usual + (_SAVED + _SAVED_BY_WINNING * later) * own
        bonus = reading.lead_bonus(card) * usual if is_keen and not view.trick else 0.0
        return reading.ours(card, is_keen) * (stake + own) - kept + bonus

    return max(sparing_partners(view) if is_keen else view.legal, key=value)
