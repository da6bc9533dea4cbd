"""Bids and plays by `Aims`: for scores that read the whole outcome, and for irregular tricks."""

from collections.abc import Sequence
from math import fsum
from typing import Any

from cardcore import Card, ScoreTable, View
from cardcore.engine.rules import VaryingScores
from cardcore.simulation.aims import aims_at, reads_outcome
from cardcore.simulation.card_sense import hand_power, sensible_play, usual_power
from cardcore.simulation.quick_tricks import calls_by_strength
from cardcore_bots.heuristic.odds import (
    CardCounter,
    expected,
    jokers_in,
    slack,
    spread,
    worth_playing,
)

# Bids further than this from the expected tricks are not evaluated, except a bid of zero.
_NEAR = 2


def applies(view: View) -> bool:
    """Return whether `Aims` can score the deal, the moves are standard, and there is no advice."""
    is_known = isinstance(view.deal.scoring, ScoreTable | VaryingScores) or reads_outcome(view.deal)
    if not (view.deal.play and is_known) or view.acting_for != view.seat:
        return False
    if not all(bid is None or type(bid) is int for bid in view.bids):
        return False
    if view.question == "bid" and not all(type(bid) is int for bid in view.legal):
        return False
    if view.question == "play" and not all(card in view.hand for card in view.legal):
        return False
    return view.rule_of_thumb() is None


def _scores(view: View, seat: int, bid: int | None) -> list[float]:
    """Return the score for each number of further tricks, if partners take what they have bid."""
    aims, bids = aims_at(view), view.bids
    share = view.hand_size // view.players
    side = (other for other in aims.outcome.side_of(seat) if other != seat)
    won = view.won[seat] + sum(
        max(view.won[s], share if (b := bids[s]) is None else b) for s in side
    )
    row, left = aims.row(seat, bid), max(view.hand_size - len(view.tricks), len(view.hand), 1)
    return [row[min(won + more, len(row) - 1)] for more in range(left + 1)]


def _chances(view: View, counter: CardCounter, lift: float) -> list[float]:
    """Return each card's chance of a trick. Cards that take a call are counted separately."""
    jokers, chances = jokers_in(view), counter.chances(view.hand, lift)
    return [chance * (card not in jokers) for card, chance in zip(view.hand, chances, strict=True)]


def _chances_at_first(view: View) -> list[float]:
    """Return each card's chance before play.

    The more of the deck is dealt, the more tricks go to long suits and to ruffs.
    """
    counter, lift, deck = CardCounter(view), 0.85 * slack(view) - 0.3, view.rules.deck
    weight = min(view.players * view.hand_size / len(deck.cards), 1) ** 2 * min(
        len(view.hand) / 15, 1
    )
    usual = usual_power(deck, view.trump, len(view.hand))
    lead = hand_power(deck, view.trump, view.hand) - usual
    by_shape = len(view.hand) / view.players + lead + 0.3 * slack(view) - len(jokers_in(view))
    target = (1 - weight) * fsum(_chances(view, counter, lift)) + weight * by_shape
    for step in (1, 1, 0.5, 0.25, 0.12, 0.06) if weight > 0.1 else ():
        lift += step if fsum(_chances(view, counter, lift)) < target else -step
    return _chances(view, counter, lift)


def bid(view: View) -> int:
    chances = _chances_at_first(view)
    chances += [1 / view.players] * (view.hand_size - len(view.hand))
    odds, jokers = spread(chances), len(jokers_in(view))
    likeliest = odds.index(max(odds))
    legal: Sequence[int] = view.legal
    nearest = min(abs(own - likeliest) for own in legal)
    near = [own for own in legal if not own or abs(own - likeliest) <= nearest + _NEAR]
    return max(near, key=lambda own: expected(_scores(view, view.seat, own), odds, jokers))


def play(view: View) -> Any:
    if (card := sensible_play(view)) is not None:
        return card
    counter, aims, jokers = CardCounter(view), aims_at(view), jokers_in(view)
    chances = _chances(view, counter, 0.45 * slack(view))
    scores = _scores(view, view.seat, view.bids[view.seat])
    wants = [
        aims.wants_trick(seat, sum(view.won[s] for s in aims.outcome.side_of(seat)))
        for seat in range(view.players)
    ]

    def value(card: Card) -> float:
        place = view.hand.index(card)
        odds, left = spread(chances[:place] + chances[place + 1 :]), len(jokers) - (card in jokers)
        won, lost = expected(scores[1:], odds, left), expected(scores[:-1], odds, left)
        if card in jokers:
            return max(won, lost) - 1e-6
        wins = counter.survives(card, wants) if view.would_win(card) else 0.0
        return wins * won + (1 - wins) * lost

    return max(worth_playing(view, scores), key=value)


def call(view: View) -> Any:
    """Return the strongest call if this trick is worth more than a later one, or else the
    weakest.
    """
    if (move := sensible_play(view)) is not None:
        return move
    assert view.deal.play
    odds = spread(_chances(view, CardCounter(view), 0.45 * slack(view)))
    scores, jokers = _scores(view, view.seat, view.bids[view.seat]), len(jokers_in(view))
    is_wanted = expected(scores[1:], odds, jokers) > expected(scores[:-1], odds, jokers)
    return calls_by_strength(view.deal.play, view.position, view.legal)[-is_wanted]
