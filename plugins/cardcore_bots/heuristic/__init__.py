"""A bot that counts cards, and derives its goals from the game's own scoring."""

from collections.abc import Sequence
from typing import Any

from cardcore import Card, ScoreTable, Suit, View
from cardcore.engine.inference import is_regular
from cardcore.engine.rules import CardPoints, VaryingScores
from cardcore.model.moves import CALLS, Call
from cardcore.simulation.aims import reads_outcome
from cardcore_bots.greedy import Greedy
from cardcore_bots.heuristic import one_card, outcomes, partners, penalties
from cardcore_bots.heuristic.odds import (
    CardCounter,
    expected,
    jokers_in,
    slack,
    spread,
    with_bags,
    worth_playing,
)


class Heuristic(Greedy):
    """Counts cards, and makes the move with the best expected score. It never searches."""

    def bid(self, view: View) -> Any:
        """Return the bid with the best expected score."""
        if not (_can_count(view) and isinstance(view.deal.scoring, ScoreTable | VaryingScores)):
            return outcomes.bid(view) if outcomes.applies(view) else super().bid(view)
        if isinstance(view.deal.scoring, ScoreTable) and partners.applies(view, view.deal.scoring):
            return partners.bid(view, view.deal.scoring)
        if view.hand_size == 1:
            # The estimate runs a little high, because the later bidders have not yet bid.
            chances = [one_card.chance(view) ** 1.15]
        elif view.hand:
            chances = CardCounter(view).chances(view.hand, 0.85 * slack(view) - 0.45)
        else:
            chances = [1 / view.players] * view.hand_size
        odds, jokers = spread(chances), len(jokers_in(view))
        bids: Sequence[int] = view.legal
        return max(bids, key=lambda bid: expected(_scores(view, bid), odds, jokers))

    def play(self, view: View) -> Any:
        """Return the card with the best expected score."""
        legal: Sequence[Card] = view.legal
        if len(legal) == 1:
            return self.rng.choice(legal)
        if not _can_count(view):
            return outcomes.play(view) if outcomes.applies(view) else super().play(view)
        if isinstance(view.deal.scoring, ScoreTable) and partners.applies(view, view.deal.scoring):
            return partners.play(view, view.deal.scoring)
        if isinstance(view.deal.scoring, CardPoints):
            return penalties.play(view, view.deal.scoring)
        counter = CardCounter(view)
        chances = counter.chances(view.hand, 0.45 * slack(view))
        scores = _scores(view, view.bids[view.seat])
        wants = [_wants_trick(view, seat) for seat in range(view.players)]
        safe, jokers = _partner_is_winning(view), jokers_in(view)

        def value(card: Card) -> float:
            place = view.hand.index(card)
            odds = spread(chances[:place] + chances[place + 1 :])
            left = len(jokers) - (card in jokers)
            won, lost = expected(scores[1:], odds, left), expected(scores[:-1], odds, left)
            if card in jokers:
                return max(won, lost) - 1e-6
            wins = max(counter.survives(card, wants) if view.would_win(card) else 0.0, safe)
            return wins * won + (1 - wins) * lost

        return max(worth_playing(view, scores), key=value)

    def choose(self, view: View) -> Any:
        """Follow the game's rule of thumb, or else use simple rules for trump, passes and calls."""
        if (advice := view.rule_of_thumb()) is not None:
            return advice
        deck = view.deck
        if view.question == "trump" and view.hand:
            suits = [suit for suit in view.legal if isinstance(suit, Suit)] or view.legal
            return max(suits, key=lambda suit: _worth_as_trump(view, suit))
        if view.question == "pass" and all(isinstance(card, Card) for card in view.legal):
            scoring = view.deal.scoring
            points = scoring.points if isinstance(scoring, CardPoints) else {}
            sign = 1 if view.rules.lowest_wins else -1
            return max(view.legal, key=lambda c: sign * (deck.heights[c] + points.get(c, 0)))
        if view.question == "call" and {*view.legal} <= {*CALLS} and not reads_outcome(view.deal):
            high = _wants_trick(view, view.seat)
            calls = [move for move in view.legal if CALLS[move].high == high]
            if (high_trump := str(Call(True, view.trump))) in calls:
                return high_trump
            # Name the suit that the others are likeliest to hold.
            unseen = [deck.ranking[card].suit for card in view.unseen]
            return max(calls or view.legal, key=lambda move: unseen.count(CALLS[move].suit))
        if view.question == "call" and outcomes.applies(view):
            return outcomes.call(view)
        return super().choose(view)


def _worth_as_trump(view: View, suit: Suit) -> int:
    deck = view.rules.deck.under(suit)
    return sum(8 + deck.heights[card] for card in view.hand if card in deck.suited(suit))


def _can_count(view: View) -> bool:
    """Return whether card counting suits this deal, and the game has no rule of thumb here."""
    if not (view.deal.play and is_regular(view) and view.rules.deck.ranks_alike):
        return False
    if reads_outcome(view.deal):
        return False
    bids = [bid for bid in view.bids if bid is not None]
    if view.question == "bid":
        bids += view.legal
    elif not all(type(card) is Card and card in view.hand for card in view.legal):
        return False
    usual = all(type(bid) is int and 0 <= bid <= view.hand_size for bid in bids)
    if bids and isinstance(scoring := view.deal.scoring, ScoreTable):
        usual &= len(scoring.points) > view.hand_size * (1 + len(view.partners))
    return usual and not view.deal.after_trick and view.rule_of_thumb() is None


def _scores(view: View, bid: int | None, seat: int | None = None) -> list[float]:
    """Return the deal's score for each number of further tricks, with higher being better."""
    # Where cards are drawn, there are more tricks than the hands first held.
    left = max(view.hand_size - len(view.tricks), 1)
    sign = -1 if view.rules.lowest_wins else 1
    if not isinstance(view.deal.scoring, ScoreTable | VaryingScores):
        return [sign * tricks for tricks in range(left + 1)]
    seat = view.seat if seat is None else seat
    allies = [s for side in view.rules.sides if seat in side for s in side if s != seat]
    promised = sum(view.bids[partner] or 0 for partner in allies)
    if isinstance(view.deal.scoring, ScoreTable) and not view.deal.scoring.nil_tricks_count and bid:
        # A failed nil's tricks do not help this seat to make the bid.
        allies = [partner for partner in allies if view.bids[partner] != 0]
    # Assume that partners take what they have bid.
    won = view.won[seat] + sum(max(view.won[p], view.bids[p] or 0) for p in allies)
    row = _row(view, view.deal.scoring, seat, (bid or 0) + promised)
    made = failed = 0
    if isinstance(view.deal.scoring, ScoreTable) and bid == view.won[seat] == 0:
        made, failed = view.deal.scoring.nil
    # A trick that scores nothing yet, as below the book in whist, still counts as progress.
    step = 0.01 if bid is None and sign * row[-1] > sign * row[0] else 0
    return [
        sign * (row[min(won + more, len(row) - 1)] + (failed if more else made)) + step * more
        for more in range(left + 1)
    ]


def _row(view: View, scoring: ScoreTable | VaryingScores, seat: int, bid: int) -> Sequence[float]:
    """Return a bid's scores by tricks, assuming that later bidders claim about an even share."""
    if isinstance(scoring, ScoreTable):
        return with_bags(scoring, bid)
    rows = scoring.rows(view, seat, bid)
    odds = spread([1 / view.players] * (len(rows) - 1) * (view.question == "bid"))
    return [expected(by_total, odds) for by_total in zip(*rows, strict=True)]


def _wants_trick(view: View, seat: int) -> bool:
    scores = _scores(view, view.bids[seat], seat)
    return max(scores) > scores[0]


def _partner_is_winning(view: View) -> float:
    """Return the chance that a partner has already won the trick."""
    play = view.deal.play
    if not (play and view.trick and view.partners) or view.bids[view.seat] is not None:
        return 0.0
    place = play.winner(view.position)
    if place is None or view.trick_order[place] not in view.partners:
        return 0.0
    return 1.0 if len(view.trick) == view.players - 1 else 0.5
