"""Sums up how a deal ended, for the score sheet, the rotations panel and the worst deals."""

from collections.abc import Sequence
from typing import Any

from cardcore import Card, Combination, DealRules
from cardcore.engine.record import DealRecord
from cardcore.engine.rules import Sides
from cardcore.model.events import CardPlayed, Changed, Played
from cardcore_tournaments.output.details import contract_text, is_void, seats_in
from cardcore_tournaments.output.phrases import point_counters
from cardcore_tournaments.output.text import printable
from cardcore_tournaments.report.table.decoration import has_nil


def deal_facts(deal: DealRecord, rules: DealRules | None, sides: Sides) -> dict[str, Any]:
    """Return the facts that `resultText` in rotations.js puts into words.

    `sides` are those of the game, which a deal may replace. A nil and a moon need the `rules`.
    """
    result, void = deal.result, is_void(deal)
    return {
        "bids": result.bids,
        "nil": has_nil(rules),
        "declarers": seats_in(result.details.get("declarer"), len(deal.dealt)),
        "contract": printable(contract_text(result.details, deal.moves)),
        "won": result.won,
        "inTricks": bool(result.tricks) or void,
        "void": void,
        "satOut": seats_sitting_out(deal),
        "ownSides": result.sides,
        "moon": _moon_shooters(deal, rules, result.sides or sides) if rules else [],
    }


def earned(scores: Sequence[int], adjustments: Sequence[int]) -> Sequence[int]:
    """Return a deal's scores without its adjustments, which depend on other deals too."""
    return [a - b for a, b in zip(scores, adjustments, strict=True)] if adjustments else scores


def seats_sitting_out(deal: DealRecord) -> list[int]:
    """Return the seats that sat the deal out and played no card. In a void deal, all do."""
    out: set[int] = set()
    played: set[int] = set()
    for event in deal.events:
        if isinstance(event, CardPlayed):
            played.add(event.owner)
        elif isinstance(event, Played) and isinstance(event.move, Card | Combination):
            played.add(event.seat)
        elif isinstance(event, Changed) and event.field == "sitting_out":
            out = {*event.value}
    return sorted(out - played)


def _moon_shooters(deal: DealRecord, rules: DealRules, sides: Sides) -> list[int]:
    """Return the seats of a side that took every penalty card, yet scored less than all others."""
    result = deal.result
    takers = {
        taker
        # `card_points` are points to win, so they are never penalties.
        for counter in (() if rules.card_points else point_counters(rules))
        for trick, taker in zip(result.tricks, counter.takers(result.tricks), strict=True)
        if any(counter.points.get(card, 0) > 0 for card in trick.cards)
    }
    side = next((side for side in sides if takers and takers <= {*side}), None)
    if side is None:
        return []
    scores = earned(result.scores, result.adjustments)
    others = (score for seat, score in enumerate(scores) if seat not in side)
    return [*side] if all(scores[side[0]] < score for score in others) else []
