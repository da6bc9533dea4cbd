"""Games in which only the cards that are taken score, such as Hearts."""

from collections.abc import Iterable, Mapping, Sequence
from math import fsum

from cardcore import Card, View
from cardcore.engine.rules import CardPoints
from cardcore_bots.heuristic.odds import CardCounter


def play(view: View, scoring: CardPoints) -> Card:
    """Weigh the points that this trick would bring against those that a card would take later."""
    counter, sign = CardCounter(view), 1 if view.rules.lowest_wins else -1
    costs = {card: sign * points for card, points in scoring.points.items()}
    chances, out = counter.chances(view.hand, 0), max(len(counter.out), 1)
    per_card = sum(costs.get(card, 0) for card in counter.out) / out
    on_table = sum(costs.get(card, 0) for card in view.trick)
    # The others keep back the cards that are good to take, for as long as they can.
    gifts = sum(min(costs.get(card, 0), 0) for card in counter.out) / out
    gifts *= (view.players - 1 - len(view.trick)) * min(len(view.tricks) / 4, 1)
    costly = sorted((c for c in counter.out if costs.get(c, 0) > 0), key=lambda c: -costs[c])
    wants = [not view.rules.lowest_wins] * view.players
    place = view.deal.play.winner(view.position) if view.trick and view.deal.play else None
    partners_card = None
    if place is not None and view.trick_order[place] in view.partners:
        partners_card = view.trick[place]

    def cost(card: Card) -> float:
        own, now = costs.get(card, 0), 0.0
        if (best := card if view.would_win(card) else partners_card) is not None:
            thrown = _thrown_under(counter, best, costly, costs)
            now = counter.survives(best, wants) * (on_table + own + gifts + thrown)
        later = chances[view.hand.index(card)] * (per_card * view.players + own) + own / 3
        return now - later - sign * view.deck.heights[card] / 100

    legal: Sequence[Card] = view.legal
    return min(legal, key=cost)


def _thrown_under(
    counter: CardCounter, card: Card, costly: Sequence[Card], costs: Mapping[Card, int]
) -> float:
    """Return the expected cost of the cards that later opponents will play under a winning card.

    Each opponent plays its costliest losing card: of the suit led, or of any suit if it is void.
    """
    view, ranking = counter.view, counter.ranking
    assert view.deal.play
    position = view.position._replace(trick=(*view.trick, card))
    led = view.deck.led(position.trick)
    strength = view.deck.strength(view.trump, led)
    losers = [other for other in costly if strength[other] < strength[card]]
    # The rules may bar some discards, as in the first trick at Hearts.
    others = [other for other in counter.out if ranking[other].suit != led]
    allowed = view.deal.play.legal_plays(others, position) if others else ()

    def costliest(seat: int, cards: Iterable[Card]) -> float:
        total, none_yet = 0.0, 1.0
        for other in cards:
            chance = none_yet * counter.holds(seat, ranking[other].suit)
            total, none_yet = total + chance * costs[other], none_yet - chance
        return total

    def thrown(seat: int) -> float:
        void = (1 - counter.holds(seat, led)) ** len(counter.ranks[led])
        following = costliest(seat, (other for other in losers if ranking[other].suit == led))
        return following + void * costliest(seat, (other for other in losers if other in allowed))

    later = view.trick_order[len(position.trick) :]
    return fsum(thrown(seat) for seat in later if seat not in view.partners)
