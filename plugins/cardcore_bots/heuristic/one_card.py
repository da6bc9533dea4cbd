"""Estimates for one-card deals, where the earlier bids reveal a great deal."""

from collections.abc import Sequence

from cardcore import Card, Position, View


def chance(view: View) -> float:
    """Return the chance that this seat takes the only trick."""
    play, unseen, shown = view.deal.play, view.unseen, view.shown
    assert play is not None
    if not view.hand:
        others = [cards for seat, cards in enumerate(shown) if seat != view.seat]
        if not all(others):
            return 1 / view.players
        order, own_place = view.trick_order, view.trick_order.index(view.seat)
        tricks = [tuple((shown[seat] or (own,))[0] for seat in order) for own in unseen]
        wins = [play.winner(Position(view.trump, trick)) == own_place for trick in tricks]
        return sum(wins) / len(wins)

    likely = {
        seat: shown[seat] or _fitting_bid(view, seat, unseen)
        for seat in range(view.players)
        if seat != view.seat
    }
    own, deck = view.hand[0], view.rules.deck
    leads = (own,) if view.leader == view.seat else likely.pop(view.leader)
    by_suit: dict[object, float] = {}
    total = 0.0
    for lead in leads:
        led = deck.led([lead])
        strength = deck.strength(view.trump, led)
        if led not in by_suit:
            by_suit[led] = 1.0
            for cards in likely.values():
                by_suit[led] *= sum(strength[card] < strength[own] for card in cards) / len(cards)
        if view.leader == view.seat or strength[lead] < strength[own]:
            total += by_suit[led]
    return total / len(leads)


def _fitting_bid(view: View, seat: int, unseen: Sequence[Card]) -> Sequence[Card]:
    """Return the cards with which a sensible player would have made that seat's bid."""
    bid, deck = view.bids[seat], view.rules.deck
    if bid is None:
        return unseen
    ranks = {suit: sorted(deck.ranking[c].rank for c in deck.suited(suit)) for suit in deck.suits}
    trumps = len(deck.suited(view.trump)) if view.trump else 0

    def favourite(card: Card) -> bool:
        suit, rank = deck.ranking[card]
        if suit is None:
            return rank > 0
        if suit != view.trump and seat != view.leader:
            return False
        better = len(ranks[suit]) - 1 - ranks[suit].index(rank) + trumps * (suit != view.trump)
        return (1 - better / len(deck.cards)) ** (view.players - 1) > 0.5

    return [card for card in unseen if favourite(card) == bool(bid)] or unseen
