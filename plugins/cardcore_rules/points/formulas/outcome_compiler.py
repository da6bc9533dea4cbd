"""Compiles a `scoring` whose formulas read a deal's outcome, and tests them at load time."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from math import inf
from typing import TYPE_CHECKING

from cardcore import Deal, Phase, RuleError
from cardcore.rulekit import CardPoints, counted
from cardcore_rules.common.formula import MAX_NUMBER, Formula, Values
from cardcore_rules.points.formulas.outcomes import (
    OutcomeFormulas,
    Variables,
    counts_points,
    first_bidder_in,
    scores_of,
    usual_made,
)
from cardcore_rules.points.formulas.scoring_words import CASES
from cardcore_rules.points.formulas.situations import DEFENDING, Situations

if TYPE_CHECKING:
    from cardcore_rules.points.formulas.scoring import Errors, Scores


def compile_formulas(
    scores: Scores,
    deal: Deal,
    phases: Sequence[Phase],
    counter: CardPoints | None,
    cases: Situations,
) -> OutcomeFormulas:
    bidding, used = cases.has_bids, scores._used

    def points(values: Values) -> int:
        errors: Errors = {}
        found = scores._points(values, bidding, errors)
        if errors:
            raise next(iter(errors.values()))
        return found

    def by_key(key: str) -> Callable[[Values], int] | None:
        formula: Formula | None = getattr(scores, key)
        return formula and (lambda values: formula(values, "scoring", key))

    _try(scores, cases)
    made = scores.made_when or usual_made(phases, counter)
    is_made = by_key("made_when") or made
    variables = Variables(deal.hand_size, bidding, first_bidder_in(phases), is_made)
    if counter and counts_points(phases) and "made" in used and not scores.made_when:
        used |= {"points"}
    by_seat = partial(scores_of, variables, points)
    texts = (
        as_one_formula(scores, bidding),
        made.source,
        scores.carry.source if scores.carry else "",
    )
    if counter is None:
        # The tables may hold the points of `penalties`, which these variables do not count.
        score, test, carry = (re.sub(r"\b(their_|most_)?points\b", "0", text) for text in texts)
        texts = score, test, carry
    return OutcomeFormulas(by_seat, used, variables, points, by_key("carry"), cases, texts)


def as_one_formula(scores: Scores, bidding: bool) -> str:
    """Combine all the keys into one formula for a seat's score, in the syntax of `Tables`."""

    def first_of(*keys: str) -> str:
        return next((f"({own.source})" for key in keys if (own := getattr(scores, key))), "0")

    exact = f"({first_of('exact')} if bid else {first_of('zero', 'exact')})"
    missed = f"{first_of('over', 'miss')} if tricks > bid else {first_of('under', 'miss')}"
    text = f"({exact} if bid == tricks else {missed})"
    text = first_of("no_bid") if scores.no_bid and not bidding else text
    for key, role in ("defenders", DEFENDING), ("declarer", "declarer"):
        text = f"({first_of(key)} if {role} else {text})" if getattr(scores, key) else text
    if bidding and (slams := scores.slams):
        small = f"{slams.small} * (bid + 1 == cards >= {slams.small_min_cards})"
        grand = f"{slams.grand} * (bid == cards >= {slams.grand_min_cards})"
        text += f" + (bid == tricks) * ({small} + {grand})"
    text += "".join(f" + (({b.add.source}) if ({b.when.source}) else 0)" for b in scores.bonuses)
    text = f"({text}) * {first_of('multiplier')}" if scores.multiplier else text
    return f"0 if sits_out else max(min({text}, {MAX_NUMBER}), -{MAX_NUMBER})"


def _try(scores: Scores, cases: Situations) -> None:
    """Raise the first error that the formulas could meet in these cases."""
    bidding, limits = cases.has_bids, cases.limits
    for values in cases.few():
        if getattr(scores, scores._case(values, bidding)) is None:
            raise nothing_scores(values, bidding)

    def attempt(formula: Formula, applies: Callable[[Values], object], *path: str | int) -> None:
        if formula.bound(limits) < inf:
            return
        guards = (b.when.used for b in scores.bonuses if b.add is formula)
        for values in cases.each(chain(formula.used, *guards)):
            scores._checker.count(1)
            if applies(values):
                formula(values, "scoring", *path)

    for key in (*CASES, "multiplier", "made_when", "carry"):
        if formula := getattr(scores, key):
            attempt(formula, partial(_applies, scores, key, bidding), key)
    for place, bonus in enumerate(scores.bonuses):
        attempt(bonus.when, bool, "bonuses", place, "when")
        attempt(bonus.add, bonus.when, "bonuses", place, "add")


def _applies(scores: Scores, key: str, bidding: bool, values: Values) -> object:
    if key in CASES:
        return scores._case(values, bidding) == key
    return values["declarer"] or key != "made_when"


def nothing_scores(values: Values, bidding: bool) -> RuleError:
    bid, tricks = values["bid"], values["tricks"]
    if bidding:
        what = f"a bid of {bid} with {counted(tricks, 'trick')}"
        fix = "Add 'exact: 10 + bid'" if bid == tricks else "Add 'miss: 0'"
        fix += ", or write 'bidding: none' if the players do not bid tricks"
    elif values.get("declarer"):
        what, fix = "the declarer's side", "Add 'declarer: contract if made else -contract'"
    elif values.get(DEFENDING):
        what, fix = "the defenders", "Add 'defenders: 0'"
    else:
        what, fix = "the tricks", "Add 'no_bid: tricks'"
    return RuleError(f"Nothing scores {what}. {fix}.", "scoring")
