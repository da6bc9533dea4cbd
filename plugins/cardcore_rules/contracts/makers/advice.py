"""The rule of thumb for making trump, and for playing to take most of the tricks or points."""

from collections.abc import Sequence
from typing import Any

from cardcore import Card, Suit, View
from cardcore.rulekit import Undertaking, forecast, sensible_play, sparing_partners
from cardcore_rules.contracts.makers.auction import ALONE, ORDER, PASS, TOGETHER, MakeTrump
from cardcore_rules.contracts.prospects import Prospect, best_discard, impatience

# Expected tricks: for a trump, by the number of higher trumps; for any lower trump; and for the top
# two cards of a side suit.
_TRUMPS, _LOW_TRUMP, _SIDE_CARDS = (1.0, 0.8, 0.65, 0.55), 0.45, (0.5, 0.12)
# The share of the tricks that a hand should promise, to make trump and to go alone.
_TO_MAKE, _TO_GO_ALONE = 0.42, 0.64
# When a forecast is used: the minimum probability of taking more than half that is needed to make
# trump, and to go alone.
_LIKELY, _ALL_BUT_SURE = 0.65, 0.97


def _tricks(view: View, hand: Sequence[Card], trump: Suit | None) -> float:
    """Estimate how many tricks a hand takes under this trump."""
    deck = view.rules.deck.under(trump)
    ranked, total = [deck.ranking[card] for card in hand], 0.0
    for suit, rank in ranked:
        higher = sum(deck.ranking[card].rank > rank for card in deck.suited(suit))
        if suit == trump:
            total += _TRUMPS[higher] if higher < len(_TRUMPS) else _LOW_TRUMP
        elif higher < len(_SIDE_CARDS):
            total += _SIDE_CARDS[higher]
    suits = [suit for suit, _ in ranked]
    return total + 0.15 * (suits.count(trump) > 1) * (len(deck.suits) - len({*suits}))


def _best_discard(
    view: View, hand: Sequence[Card], trump: Suit | None, cards: Sequence[Card]
) -> Card:
    def left(card: Card) -> tuple[float, int]:
        rest = [other for other in hand if other != card]
        return round(_tricks(view, rest, trump), 6), -view.deck.ranking[card].rank

    return max(cards, key=left)


def _order(view: View) -> str:
    trump, hand, gift = view.notes["proposed"], [*view.hand], 0.0
    if view.aside and view.turned and view.seat == view.dealer:
        hand.append(view.turned)
        hand.remove(_best_discard(view, hand, trump, view.hand))
    elif view.aside and view.turned:
        gift = _tricks(view, [view.turned], trump) * (0.6 if view.dealer in view.partners else -0.6)
    return ORDER if _tricks(view, hand, trump) + gift >= _TO_MAKE * view.hand_size else PASS


def _play(view: View) -> Card:
    deck, trump, play = view.deck, view.trump, view.deal.play
    assert play
    ranking = deck.ranking
    cards: list[Card] = sorted(
        sparing_partners(view), key=lambda c: (ranking[c].suit == trump, ranking[c].rank)
    )
    gone = {*view.hand, *view.aside, *(card for trick in view.tricks for card in trick.cards)}

    def is_highest(card: Card) -> bool:
        suit, rank = ranking[card]
        return all(ranking[other].rank <= rank for other in deck.suited(suit) - gone)

    if not view.trick:
        trumps = [card for card in cards if ranking[card].suit == trump]
        making = view.details.get("maker") in (view.seat, *view.partners)
        if making and trumps and (is_highest(trumps[-1]) or not view.tricks):
            return trumps[-1] if is_highest(trumps[-1]) else trumps[0]
        return next((card for card in cards if card not in trumps and is_highest(card)), cards[0])
    order, best = view.trick_order, play.winner(view.position)
    is_last = len(view.trick) == len(order) - 1
    if (
        best is not None
        and order[best] in view.partners
        and (is_last or is_highest(view.trick[best]))
    ):
        return cards[0]
    winners = [card for card in cards if view.would_win(card)] or cards
    ruffing = ranking[winners[0]].suit != deck.led(view.trick)
    return winners[0] if is_last or ruffing else next(filter(is_highest, winners), winners[0])


def _outlook(view: View, trump: Suit | None, partners: str = "side") -> tuple[float, float]:
    """Return the seat's chance of taking more than half as the maker, and the expected value."""
    phase, hand, seat = view.deal.phases[view.phase], view.hand, view.seat
    assert isinstance(phase, MakeTrump)
    takes = phase.to_maker or (view.question == "order" and seat == view.dealer)
    if takes and view.turned in view.aside and view.turned:
        hand += (view.turned,)
    for_points, others = bool(view.deal.card_points), (s for s in range(view.players) if s != seat)
    expected = forecast(view.deal, Undertaking(len(hand), 0, partners, for_points), trump, hand)
    expected = expected.shifted(impatience(view))
    sides = view.sides if view.partners else ((seat,), tuple(others))
    prospect = Prospect(view, seat, trump, {"maker": seat}, sides=sides)
    return expected.reaches(0.5), prospect.expected(expected, for_points)


def _advise_by_forecast(view: View) -> Any:
    """Advise by a forecast, in games with card points or with cards still to be dealt."""
    if view.question == "order" or (view.question == "trump" and "proposed" in view.notes):
        moves = [move for move in view.legal if move != PASS]
        outlooks = {m: _outlook(view, view.notes["proposed"] if m == ORDER else m) for m in moves}
        best = max(moves, key=outlooks.__getitem__, default=PASS)
        if best == PASS or PASS not in view.legal:
            return best
        chance, worth = outlooks[best]
        return best if (chance >= _LIKELY and worth >= 0) or impatience(view) > 1 else PASS
    if view.question == "discard":
        return best_discard(view, view.trump, to_lose=False, banks=False)
    if view.question == "alone":
        return ALONE if _outlook(view, view.trump, "alone")[0] >= _ALL_BUT_SURE else TOGETHER
    return sensible_play(view)


def advise(view: View) -> Any:
    if view.deal.play and (view.deal.card_points or view.deal.hand_sizes):
        return _advise_by_forecast(view)
    if view.question == "order":
        return _order(view)
    if view.question == "trump" and "proposed" in view.notes:
        suits = [move for move in view.legal if move != PASS]
        best = max(suits, key=lambda suit: _tricks(view, view.hand, suit), default=None)
        enough = best and _tricks(view, view.hand, best) >= _TO_MAKE * view.hand_size
        return best if enough or PASS not in view.legal else PASS
    if view.question == "discard":
        return _best_discard(view, view.hand, view.trump, view.legal)
    if view.question == "alone":
        enough = _tricks(view, view.hand, view.trump) >= _TO_GO_ALONE * view.hand_size
        return ALONE if enough else TOGETHER
    if view.question == "play" and view.deal.play and view.bids[view.seat] is None:
        return _play(view)
    return None
