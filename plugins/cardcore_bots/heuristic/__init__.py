"""A bot that counts cards, and reads what to aim for from the rules' own scores."""

from collections.abc import Sequence
from typing import Any

from cardcore import Bot, Card, Position, ScoreTable, Suit, View
from cardcore.rules import CardPoints
from cardcore_bots.heuristic import one_card
from cardcore_bots.heuristic.odds import Count, expected, spread


class Heuristic(Bot):
    """Counts cards, and makes the move with the best expected score. It never searches."""

    def bid(self, view: View) -> int:
        if view.deal.play is None or not isinstance(view.deal.scoring, ScoreTable):
            return int(self.choose(view))
        if view.hand_size == 1:
            # Its estimate runs a little high, as the later bidders are still to be heard.
            chances = [one_card.chance(view) ** 1.15]
        elif view.hand:
            chances = Count(view, view.trump).chances(view.hand, 0.85 * _room(view) - 0.45)
        else:
            chances = [1 / view.players] * view.hand_size
        odds, jokers = spread(chances), len(_jokers(view))
        bids: Sequence[int] = view.legal
        return max(bids, key=lambda bid: expected(_scores(view, bid), odds, jokers))

    def play(self, view: View) -> Card:
        legal: Sequence[Card] = view.legal
        if len(legal) == 1 or view.deal.play is None:
            return self.rng.choice(legal)
        count = Count(view, view.trump)
        chances = count.chances(view.hand, 0.45 * _room(view))
        if isinstance(view.deal.scoring, CardPoints):
            return _play_for_points(view, view.deal.scoring, count, chances)
        scores = _scores(view, view.bids[view.seat])
        keen = [_keen(view, seat) for seat in range(view.players)]
        safe, jokers = _partner_is_winning(view), _jokers(view)

        def value(card: Card) -> float:
            place = view.hand.index(card)
            odds = spread(chances[:place] + chances[place + 1 :])
            left = len(jokers) - (card in jokers)
            won, lost = expected(scores[1:], odds, left), expected(scores[:-1], odds, left)
            if card in jokers:
                return max(won, lost) - 1e-6
            wins = max(count.survives(card, keen) if view.would_win(card) else 0.0, safe)
            return wins * won + (1 - wins) * lost

        return max(legal, key=value)

    def choose(self, view: View) -> Any:
        if view.question == "trump" and view.hand:
            suits = [suit for suit in view.legal if isinstance(suit, Suit)] or view.legal
            return max(suits, key=lambda suit: sum(8 + c.rank for c in view.hand if c.suit == suit))
        if view.question == "pass" and all(isinstance(card, Card) for card in view.legal):
            scoring = view.deal.scoring
            points = scoring.points if isinstance(scoring, CardPoints) else {}
            sign = 1 if view.rules.lowest_wins else -1
            return max(view.legal, key=lambda card: sign * (card.rank + points.get(card, 0)))
        if view.question == "call":
            height = "high" if _keen(view, view.seat) else "low"
            calls = [call for call in view.legal if str(call).startswith(height)]
            if f"high {view.trump}" in calls:
                return f"high {view.trump}"
            # Name the suit that the others are likeliest to hold.
            unseen = [str(card.suit) for card in view.unseen]
            return max(calls or view.legal, key=lambda call: unseen.count(str(call)[-1]))
        return super().choose(view)


def _scores(view: View, bid: int | None, seat: int | None = None) -> list[float]:
    """What the deal pays, higher being better, for each number of further tricks."""
    left = view.hand_size - len(view.tricks)
    sign = -1 if view.rules.lowest_wins else 1
    if not isinstance(view.deal.scoring, ScoreTable):
        return [sign * tricks for tricks in range(left + 1)]
    seat = view.seat if seat is None else seat
    partners = [s for side in view.rules.sides if seat in side for s in side if s != seat]
    promised = sum(view.bids[partner] or 0 for partner in partners)
    # Partners are trusted to take what they have bid.
    won = view.won[seat] + sum(max(view.won[p], view.bids[p] or 0) for p in partners)
    row = view.deal.scoring.points[(bid or 0) + promised]
    # Where a trick pays nothing yet, as below whist's book, it is still a step on the way.
    step = 0.01 if bid is None and sign * row[-1] > sign * row[0] else 0
    return [sign * row[min(won + more, len(row) - 1)] + step * more for more in range(left + 1)]


def _jokers(view: View) -> list[Card]:
    """The cards in hand that win or lose as they are called."""
    calls = view.deal.play and view.deal.play.calls
    return [card for card in view.hand if calls(card, Position(view.trump, ()))] if calls else []


def _keen(view: View, seat: int) -> bool:
    scores = _scores(view, view.bids[seat], seat)
    return max(scores) > scores[0]


def _room(view: View) -> float:
    """How many fewer tricks the others want than their even share, scaled to the hand."""
    left = view.hand_size - len(view.tricks)
    wants = [
        max(bid - won, 0)
        for seat, (bid, won) in enumerate(zip(view.bids, view.won, strict=True))
        if bid is not None and seat != view.seat
    ]
    return float((len(wants) * left / view.players - sum(wants)) / left**0.5)


def _partner_is_winning(view: View) -> float:
    """The chance that the trick is already safe with a partner."""
    play = view.deal.play
    if not (play and view.trick and view.partners) or view.bids[view.seat] is not None:
        return 0.0
    if (view.leader + play.winner(view.position)) % view.players not in view.partners:
        return 0.0
    return 1.0 if len(view.trick) == view.players - 1 else 0.5


def _play_for_points(
    view: View, scoring: CardPoints, count: Count, chances: Sequence[float]
) -> Card:
    """Weigh the points in this trick against the tricks that each card would take later."""
    points, sign = scoring.points, 1 if view.rules.lowest_wins else -1
    per_card = sum(points.get(card, 0) for card in count.out) / max(len(count.out), 1)
    on_table = sum(points.get(card, 0) for card in view.trick)
    to_come = per_card * (view.players - 1 - len(view.trick)) * min(len(view.tricks) / 4, 1)
    keen = [not view.rules.lowest_wins] * view.players

    def cost(card: Card) -> float:
        wins = count.survives(card, keen) if view.would_win(card) else 0.0
        own = points.get(card, 0)
        later = chances[view.hand.index(card)] * (per_card * view.players + own) + own / 3
        return sign * (wins * (on_table + own + to_come) - later - card.rank / 100)

    legal: Sequence[Card] = view.legal
    return min(legal, key=cost)
