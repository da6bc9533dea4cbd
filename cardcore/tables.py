"""A deal's rules as plain data, where they can be. The kernel plays whatever these describe."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from cardcore.cards import Card
from cardcore.rules import CardPoints, DealRules, Rules, ScoreTable
from cardcore.tricks import Follow, Strongest

# A hand is one machine word, and a second word marks the cards held twice.
MOST_BITS = 63


@dataclass
class Tables:
    """Filled in by the `tabulate` methods of the built-in rules."""

    follow: Follow | None = None
    later_wins: bool = False
    called: frozenset[Card] = frozenset()
    """Cards that are called high or low."""
    names_suit: bool = False
    opening: Card | None = None
    """The card that must be led first."""
    first_trick_bars: frozenset[Card] = frozenset()
    held_back: frozenset[Card] = frozenset()
    """Cards that may not be led until one of `breakers` has been played."""
    breakers: frozenset[Card] = frozenset()
    first_lead: str = "eldest"
    """`eldest`, `dealer`, `first-bidder`, `highest-bidder` or `holder`."""
    first_bidder: int | None = None
    """Seats after the dealer, or None if there are no bids."""
    hook: bool = False
    sealed: bool = False
    blind: bool = False
    """Whether the bids were made without knowing the hands as they are played."""
    score_table: ScoreTable | None = None
    card_points: Mapping[Card, int] = field(default_factory=dict)
    moon: bool = False
    settled_at: int = 0
    """From this phase on, the tables describe all that is left of the deal."""

    def add(self, rule: object) -> bool:
        """Whether tables can express `rule`. A subclass may play differently, so it cannot."""
        if type(rule) is Follow:
            self.follow = rule
        elif type(rule) is Strongest:
            self.later_wins = rule.later_wins
        elif type(rule) is ScoreTable:
            self.score_table = rule
        elif type(rule) is CardPoints:
            self.card_points = rule.points
        else:
            tabulate = vars(type(rule)).get("tabulate")
            return bool(tabulate and tabulate(rule, self))
        return True


def tables_of(rules: Rules, deal: DealRules) -> Tables | str:
    """The tables, or what they cannot express."""
    play, tables = deal.play, Tables()
    if play is None or play is not deal.phases[-1] or play.until:
        return "a plugin changes how tricks are played"
    if sum((copies + 1) // 2 for copies in Counter(rules.deck.cards).values()) > MOST_BITS:
        return "the deck is too large"
    for rule, what in (
        (play.legal_plays, "which cards may be played"),
        (play.winner, "who wins a trick"),
        (play.first_lead, "who leads"),
        (play.calls, "what is declared with a card"),
        (deal.scoring, "how a deal is scored"),
    ):
        if rule is not None and not tables.add(rule):
            return f"no table says {what}"
    if tables.follow is None or tables.follow.later_wins != tables.later_wins:
        return "no table says which cards may be played"
    for place, phase in enumerate(deal.phases[:-1], 1):
        if not tables.add(phase):
            tables.settled_at = place
            # It may change trump or the hands, and then the bids say little about them.
            tables.blind |= tables.first_bidder is not None
    return tables


def search_path(rules: Rules) -> str:
    """A sentence on how fast search can be in this game."""
    reasons = [found for deal in rules.deals if isinstance(found := tables_of(rules, deal), str)]
    if not reasons:
        return "Search takes the fast path: the kernel plays these rules from tables."
    which = "" if len(reasons) == len(rules.deals) else " in some deals"
    return f"Search takes the slower path through the ordinary state{which}, as {reasons[0]}."
