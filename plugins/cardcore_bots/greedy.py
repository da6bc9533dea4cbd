"""A bot to copy: save this file under a new name, change it, and pass it to `--bot`."""

from cardcore import Bot, Card, View


class Greedy(Bot):
    """Bids its aces and high trumps, then takes tricks until it has enough."""

    def bid(self, view: View) -> int:
        winners = sum(
            card.rank == 14 or (card.suit == view.trump and card.rank >= 9) for card in view.hand
        )
        # The hook may bar that number, so take the nearest one allowed.
        return int(min(view.legal, key=lambda bid: abs(bid - winners)))

    def play(self, view: View) -> Card:
        cards: list[Card] = sorted(view.legal, key=lambda c: (c.suit == view.trump, c.rank))
        bid = view.bids[view.seat]
        # With no bids, tricks are good unless the lowest score wins.
        hungry = not view.rules.lowest_wins if bid is None else view.won[view.seat] < bid
        if hungry:
            return cards[-1] if view.would_win(cards[-1]) else cards[0]
        losers = [card for card in cards if not view.would_win(card)]
        return losers[-1] if losers else cards[0]
