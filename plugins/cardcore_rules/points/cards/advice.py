"""The rule of thumb for a game of card points."""

from typing import Any

from cardcore import Card, View
from cardcore.rulekit import Follow, sensible_play
from cardcore_rules.contracts.declarer import DECLARER


def _chance_to_hold(view: View, card: Card, points: int) -> float:
    """Estimate the chance that the best card so far goes on to win a trick worth `points`."""
    if view.deck.ranking[card].suit == view.trump:
        return 0.85
    return 0.25 if points >= 10 else 0.55


def take_points(view: View) -> Any:
    """Return a move that plays for card points.

    Return None if the points are only a bonus on a bid, or are to be avoided.
    """
    play = view.deal.play
    if not play or view.rules.lowest_wins or any(bid is not None for bid in view.bids):
        return None
    if DECLARER in view.details:
        # The auction's advice knows the contract.
        return None
    is_free = isinstance(play.legal_plays, Follow) and not play.legal_plays.must_follow
    return _play_freely(view) if is_free and view.question == "play" else sensible_play(view)


def _play_freely(view: View) -> Card:
    """Choose a card by weighing the trick's likely points against the value of keeping the card."""
    play, partners, counter = view.deal.play, view.partners, view.deal.card_points
    assert play
    points = counter.under(view.trump) if counter else {}
    order, ranking = view.trick_order, view.deck.ranking
    later = [seat in partners for seat in order[len(view.trick) + 1 :]]
    best = play.winner(view.position) if view.trick else None
    on_table = sum(points.get(card, 0) for card in view.trick)

    def value(card: Card) -> float:
        own, suit, rank = points.get(card, 0), ranking[card].suit, view.deck.heights[card]
        if best is None or view.would_win(card):
            chance = 1.0 if all(later) else _chance_to_hold(view, card, on_table + own)
        elif order[best] in partners:
            chance = 1.0 if all(later) else _chance_to_hold(view, view.trick[best], on_table + own)
        else:
            chance = 0.35 * any(later)
        kept = 3 + own + rank / 3 if suit == view.trump else rank / 20
        return (2 * chance - 1) * (on_table + own) - kept

    return max(view.legal, key=value)  # type: ignore[no-any-return]
