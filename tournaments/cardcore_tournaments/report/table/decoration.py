"""Works out what the card table shows of a deal that only the deal's rules know."""

from collections.abc import Sequence
from typing import Any

from cardcore import DealRules, ScoreTable, Suit, Trick
from cardcore.engine.rules import scoring_parts
from cardcore_tournaments.output.phrases import point_counters


def has_nil(rules: DealRules | None) -> bool:
    """Return whether a bid of zero is a nil."""
    parts = scoring_parts(rules.scoring) if rules else []
    return any(isinstance(part, ScoreTable) and any(part.nil) for part in parts)


def decoration(
    rules: DealRules | None, tricks: Sequence[Trick], trump: Suit | None
) -> dict[str, Any]:
    """Return the card points of each trick, whether zero is nil, and the piles that form pairs."""
    counters = point_counters(rules) if rules else []
    points = [sum(counter.of_trick(trick, trump) for counter in counters) for trick in tricks]
    covers = {pile.covers: pile.name for pile in rules.piles if pile.covers} if rules else {}
    return {
        "points": points if counters and points else None,
        "nil": has_nil(rules),
        "covers": covers,
    }
