"""Upper bounds on scores, which show whether a target can be reached."""

from itertools import islice
from math import inf

from cardcore import DealRules, Rules, ScoreTable
from cardcore.rulekit import CardPoints, Tables
from cardcore_rules.common.answers import Scoring
from cardcore_rules.common.bounds import BoundedScoring, parts_of
from cardcore_rules.points.cards.counting import HonourScores
from cardcore_rules.points.formulas.outcomes import OutcomeFormulas
from cardcore_rules.points.formulas.varying import FormulaScores

_MOST_CASES = 5000


def best_score(rules: Rules, deal: DealRules, sign: int = 1, enough: float = inf) -> float:
    """Return an upper bound on what a seat can gain in a deal, or lose if `sign` is -1.

    The bound is infinite for a scoring that is not built in. It may also be infinite once a score
    of `enough` is found.
    """
    return sum(_best(part, rules, deal, sign, enough) for part in parts_of(deal.scoring))


def _side_bids(rules: Rules, deal: DealRules) -> range | None:
    """Return the range of a side's combined bid, or None if the bidding rules do not show it."""
    limits = Tables()
    if not limits.add(deal.legal_bids) or limits.max_bid is None:
        return None
    if any(phase.questions.keys() - {"bid"} for phase in deal.phases):
        # A seat may come to sit out, or to bid in some other way.
        return None
    sizes = [*map(len, rules.sides)]
    return range(limits.min_bid * min(sizes), limits.max_bid * max(sizes) + 1)


def _best(scoring: Scoring, rules: Rules, deal: DealRules, sign: int, enough: float) -> float:
    bids = _side_bids(rules, deal)
    if isinstance(scoring, ScoreTable):
        rows = scoring.points[bids.start : bids.stop] if bids else scoring.points
        # Twice, for a nil that is bid blind.
        nils = 2 * max(sign * points for points in (*scoring.nil, 0)) * max(map(len, scoring.sides))
        return max(sign * points for row in rows for points in row) + nils * (not bids or 0 in bids)
    if isinstance(scoring, BoundedScoring):
        return max(sign * scoring.lowest, sign * scoring.highest)
    if isinstance(scoring, CardPoints):
        return max(sign * points for points in scoring.limits(rules.deck))
    if isinstance(scoring, HonourScores):
        return max(sign * points for points in scoring.counting.honour_limits(rules.deck))
    if isinstance(scoring, FormulaScores) and "round" not in scoring.used:
        cases = (case for case in scoring.situations([1]) if not bids or case[0] in bids)
        scores = (points for case in cases for points in scoring.row(*case))
    elif isinstance(scoring, OutcomeFormulas) and scoring.situations.are_all(scoring.used):
        values = (v for v in scoring.situations.each(scoring.used) if not bids or v["bid"] in bids)
        scores = (scoring.points(own) for own in values)
    else:
        return inf
    best = -inf
    for tried, points in enumerate(islice(scores, _MOST_CASES), 1):
        best = max(best, sign * points)
        if best >= enough or tried == _MOST_CASES:
            return inf
    return best
