"""Confirms suspected mistakes on fresh samples, and estimates their cost without selection bias.

A move that is picked for its high estimate has usually been overestimated. So one set of samples
decides whether a mistake is real, and another set gives the cost that a page shows.
"""

import math
from collections.abc import Mapping
from functools import cache
from statistics import fmean, stdev
from typing import Any, NamedTuple

from cardcore import Registry
from cardcore.engine.bot import new_bot
from cardcore.engine.view import with_legal
from cardcore.loading.registry import require_offer
from cardcore.model.seeds import derive
from cardcore_tournaments.league.site.mistakes import Mistake, Review, Suspects
from cardcore_tournaments.rating.stats import t95

_SHOWN, _MOST_TRIED = 4, 6
"""How many kinds of mistake a page shows, and how many are tried to find those."""
_SAMPLES = {"policy": 64, "search": 48}
"""The effort of one batch, by judge. Where `search` is the judge, rollouts are usually slow."""
_FEWEST_BATCHES, _MOST_BATCHES, _PRICING_SIZE = 4, 8, 10


class Habit(NamedTuple):
    """Holds one confirmed kind of mistake of one version in one event."""

    event: str
    kind: str
    review: Review
    number: int
    """How often the judge found it, apart from the cases that fresh samples rejected."""
    mean: float
    example: Mistake


def confirmed_habits(reviews: Mapping[str, Review]) -> list[Habit]:
    """Return a version's costliest confirmed kinds of mistake, from its reviews by event."""
    kinds = [
        (event, kind, review, suspects)
        for event, review in reviews.items()
        for kind, suspects in review.suspects.items()
    ]
    kinds.sort(key=lambda own: -own[2].weight(own[3].cost))
    habits: list[Habit] = []
    for event, kind, review, suspects in kinds[:_MOST_TRIED]:
        if len(habits) < _SHOWN and (found := _confirmed(suspects, review)):
            habits.append(Habit(event, kind, review, *found))
    return sorted(habits, key=lambda habit: -habit.review.weight(habit.number * habit.mean))


def _confirmed(suspects: Suspects, review: Review) -> tuple[int, float, Mistake] | None:
    """Return the count, the mean cost and an example of one kind of mistake, if it is real."""
    are_few = suspects.count <= len(suspects.costliest)
    confirmed, rejected = [], set()
    for mistake in suspects.costliest:
        if priced := _priced(mistake, review):
            confirmed.append(priced)
            if not are_few:
                break
        else:
            rejected.add(mistake.seed)
    if not confirmed:
        return None
    costs = [mistake.cost for mistake in confirmed]
    if not are_few:
        sample = (mistake for mistake in suspects.sample if mistake.seed not in rejected)
        costs = [_cost(mistake, review, "mean") for mistake in sample]
    if (mean := fmean(costs)) <= review.least_cost / 2:
        return None
    return suspects.count - len(rejected), mean, confirmed[0]


def _priced(mistake: Mistake, review: Review) -> Mistake | None:
    """Return a mistake with its fresh cost, or None if fresh samples do not confirm it."""
    if not _is_real(mistake, review):
        return None
    # With few samples, `search` leans on the rating of `policy`. One large batch does not.
    cost = _cost(mistake, review, "price", _PRICING_SIZE)
    return mistake._replace(cost=cost) if cost > review.least_cost / 2 else None


def _is_real(mistake: Mistake, review: Review) -> bool:
    """Sample until the cost is over the threshold, and its 95% interval is well above zero."""
    costs, least = [], review.least_cost
    for count in range(1, _MOST_BATCHES + 1):
        costs.append(_cost(mistake, review, f"test {count}"))
        if (mean := fmean(costs)) <= (least if count >= _FEWEST_BATCHES else 0):
            return False
        if count >= _FEWEST_BATCHES and mean - _radius(costs) > least / 2:
            return True
    return False


def _radius(costs: list[float]) -> float:
    """Return half the width of the 95% confidence interval of the mean."""
    return t95(len(costs) - 1) * stdev(costs) / math.sqrt(len(costs))


def _cost(mistake: Mistake, review: Review, purpose: str, size: int = 1) -> float:
    """Play both moves out in `size` batches of sampled deals. Each `purpose` gets other deals."""
    made, better = mistake.decision.made, mistake.better
    options = {"samples": size * _SAMPLES[review.judge]}
    search: Any = new_bot(_search(), derive(mistake.seed, purpose), options)
    values = search.evaluate(with_legal(mistake.decision.view, (made, better)))
    return float(values[better] - values[made]) if {made, better} <= values.keys() else 0


@cache
def _search() -> Any:
    return require_offer(Registry(), "bot", "search").value
