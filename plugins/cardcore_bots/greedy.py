"""A bot to copy: save this file under a new name, change it, and pass it to `--bot`."""

from typing import Any

from cardcore import Bot, Card, View


class Greedy(Bot):
    """Bids its aces and high trumps, then takes tricks until it has enough."""

    def bid(self, view: View) -> Any:
        if view.rule_of_thumb() is not None or not all(type(bid) is int for bid in view.legal):
            return self.choose(view)
        # In any deck, the top card of a suit has the height of an ace: 14.
        heights, trumps = view.deck.heights, view.deck.suited(view.trump)
        winners = sum(heights[card] >= (9 if card in trumps else 14) for card in view.hand)
        # The hook may bar that number, so take the nearest one allowed.
        return min(view.legal, key=lambda bid: abs(bid - winners))

    def play(self, view: View) -> Any:
        tricks = view.deal.play and all(type(move) is Card for move in view.legal)
        if not tricks or view.rule_of_thumb() is not None:
            return self.choose(view)
        deck, trump = view.deck, view.trump
        # From the weakest to the strongest, if each were led.
        cards = sorted(view.legal, key=lambda c: deck.strength(trump, deck.ranking[c].suit)[c])
        bid = view.bids[view.seat]
        # With no bids, tricks are good unless the lowest score wins.
        wants_trick = view.won[view.seat] < bid if type(bid) is int else not view.rules.lowest_wins
        if wants_trick:
            return cards[-1] if view.would_win(cards[-1]) else cards[0]
        losers = [card for card in cards if not view.would_win(card)]
        return losers[-1] if losers else cards[0]

    def choose(self, view: View) -> Any:
        """Follow the game's rule of thumb if it has one, and otherwise move at random."""
        advice = view.rule_of_thumb()
        return self.rng.choice(view.legal) if advice is None else advice
