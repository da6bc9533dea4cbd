"""Decides whether a game is close enough to their training to trust the shipped basic networks.

The limits are where `policy` stopped beating `heuristic` in duplicate matches of unusual variants.
"""

from collections.abc import Sequence

from cardcore import DealRules, Rules
from cardcore.model.tables import Tables
from cardcore.model.wording import counted

_FEWEST_CARDS, _FEWEST_SUITS = 12, 2


def doubt(rules: Rules, deal: DealRules, tables: Tables) -> str:
    """Return a clause that says why the shipped networks are not trusted in this deal, or ""."""
    deck = rules.deck
    if len(deck.cards) < _FEWEST_CARDS:
        size = counted(len(deck.cards), "card")
        return f"its deck of {size} is far smaller than any that the networks were trained on"
    if sum(bool(deck.suited(suit)) for suit in deck.suits) < _FEWEST_SUITS:
        return "its deck has only one suit, and the networks were trained on four"
    return _doubt_of_scoring(rules, deal, tables)


def _doubt_of_scoring(rules: Rules, deal: DealRules, tables: Tables) -> str:
    if not tables.scores:
        is_usual = rules.lowest_wins and sum(tables.card_points.values()) > 0
        return "" if is_usual else "the networks were trained on card points only as penalties"
    if tables.first_bidder is None:
        return ""
    sign = -1 if rules.lowest_wins else 1
    rows = [[sign * points for points in row[: deal.hand_size + 1]] for row in tables.scores]
    if any(tables.nil) and len(rules.sides) < rules.players:
        if all(row[bid] <= row[bid + 1] for bid, row in enumerate(rows[: deal.hand_size])):
            return ""
        return "the networks were trained on a partnership nil only where overtricks are safe"
    if all(_is_peak(row, bid) for bid, row in enumerate(rows[: deal.hand_size + 1])):
        return ""
    return "the networks were trained only on exact bids, and on partnerships with a nil"


def _is_peak(row: Sequence[int], bid: int) -> bool:
    """Return whether making the bid exactly scores at least as well as one trick more or fewer."""
    return row[bid] == max(row[max(bid - 1, 0) : bid + 2])
