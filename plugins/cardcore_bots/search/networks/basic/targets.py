"""Derives from a deal's scores how many more tricks a side should aim for."""

from functools import lru_cache
from statistics import fmean

from cardcore.simulation.kernel import KernelRules
from cardcore.simulation.kernel.primitives import Record, Records, RulesRecord, compiled, inlined


class Target(Record):
    """Says what a side should aim for, given its contract, its tricks and the tricks left."""

    need: float
    """How many more tricks would score best."""
    stake: float
    """The cost of missing `need` by one trick."""
    over: float
    """The change in score for each further overtrick."""
    under: float


@inlined
def target_for(rules: RulesRecord, targets: Records, contract: int, won: int, left: int) -> Target:
    size = rules.hand_size + 1
    target: Target = targets[(contract * size + won) * size + left]
    return target


@inlined
def nil_target(targets: Records) -> Target:
    """Return the target of a seat that has bid nil, and has taken no trick so far."""
    target: Target = targets[len(targets) - 1]
    return target


@inlined
def _worth(rules: RulesRecord, contract: int, won: int) -> float:
    return float(rules.scores[contract, won] + rules.per_bag * max(won - contract, 0))


@compiled
def _fill(rules: RulesRecord, scale: float, targets: Records) -> None:
    size, sign = rules.hand_size + 1, rules.sign / scale
    for start in range(rules.score_rows * size):
        contract, won = divmod(start, size)
        need, none = 0, _worth(rules, contract, won)
        for left in range(size - won):
            every = _worth(rules, contract, won + left)
            if sign * every > sign * _worth(rules, contract, won + need):
                need = left
            target = target_for(rules, targets, contract, won, left)
            best = _worth(rules, contract, won + need)
            over = _worth(rules, contract, won + min(need + 1, left))
            under = _worth(rules, contract, won + max(need - 1, 0))
            target.need = need
            target.stake = min(max(sign * (best - over), sign * (best - under)), 3)
            target.over = max(sign * (every - over) / max(left - need - 1, 1), -2)
            target.under = max(sign * (none - under) / max(need - 1, 1), -2)
    nil_target(targets).stake = min(max(sign * (rules.nil_made - rules.nil_failed), 0), 3)


@lru_cache(maxsize=256)
def targets_of(rules: KernelRules) -> tuple[Records, float]:
    """Return the table of targets, and its unit, which is roughly the worth of making a bid."""
    points, size = rules.tables.scores, rules.record.hand_size + 1
    if len(points) > 1:
        bids = range(min(size, 5))
        scale = fmean(abs(points[bid][bid] - points[bid][abs(bid - 1)]) for bid in bids)
    elif points:
        scale = 3 * max(abs(a - b) for a, b in zip(points[0], points[0][1:], strict=False))
    else:
        scale = sum(map(abs, rules.tables.card_points.values())) / 2.5
    scale, targets = float(scale or 1), Target.zeros(rules.record.score_rows * size * size + 1)
    _fill(rules.record, scale, targets)
    return targets, scale
