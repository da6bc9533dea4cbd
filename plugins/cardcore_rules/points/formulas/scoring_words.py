"""Describes a `scoring` in English."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from cardcore import Rules
from cardcore_rules.common import formula_words as words
from cardcore_rules.common.formula import Formula
from cardcore_rules.common.values import worth
from cardcore_rules.contracts.bids import bids_of, has_bids
from cardcore_rules.contracts.declarer import has_auction
from cardcore_rules.points.formulas.outcomes import made_in_words
from cardcore_rules.points.formulas.situations import always_has_declarer

if TYPE_CHECKING:
    from cardcore_rules.points.formulas.scoring import Scores

CASES = {
    "exact": "Points for taking exactly the tricks bid",
    "zero": "For making a bid of zero",
    "over": "For taking too many",
    "under": "For taking too few",
    "miss": "For missing the bid",
    "no_bid": "Points for a deal without bids",
    "declarer": "Points for the declarer's side",
    "defenders": "For each other side",
}
"""The scoring keys, of which one applies to each side, with the words that introduce each."""


def describe_scoring(scores: Scores, rules: Rules) -> Iterable[str]:
    stated: dict[str, Formula] = {c: getattr(scores, c) for c in CASES if getattr(scores, c)}
    bidding = has_bids(rules)
    by_role: dict[str, Formula] = {
        key: stated[key] for key in ("declarer", "defenders") if key in stated
    }
    if len(by_role) == 2 and always_has_declarer(rules):
        stated = by_role
    elif not bidding and scores.no_bid:
        stated = {"no_bid": scores.no_bid} | by_role
    elif all(bids_of(deal.phases) for deal in rules.deals):
        stated.pop("no_bid", None)
    elif not scores.no_bid and has_auction(rules):
        yield "The declarer's side counts as having bid the contract, and the others zero."
    elif not scores.no_bid:
        yield "With no bids, everybody scores as if they had bid zero."
    if len(rules.sides) < rules.players:
        yield "Partners count together, and each scores what the side does."
    for case, formula in stated.items():
        other = {"over", "under"} - stated.keys()
        label = other.pop() if case == "miss" and len(other) == 1 else case
        text = "Points" if label == "no_bid" and has_auction(rules) else CASES[label]
        yield f"{text}: {words.points(formula.tree)}."
    if "made" in scores._used:
        when = words.condition(scores.made_when.tree) if scores.made_when else made_in_words(rules)
        yield f"The contract is made when, for the declarer's side, {when}."
    if bidding and (slams := scores.slams):
        yield (
            f"Bidding and making all tricks but one {worth(slams.small)} with "
            f"{slams.small_min_cards} cards or more; all of them {worth(slams.grand)} with "
            f"{slams.grand_min_cards} or more."
        )
    for bonus in scores.bonuses:
        yield f"Added when {words.condition(bonus.when.tree)}: {words.points(bonus.add.tree)}."
    if scores.multiplier:
        yield f"The score is multiplied by {words.quantity(scores.multiplier.tree)}."
    if scores.carry:
        yield f"Carried over to the next deal: {words.amount(scores.carry.tree)}."
