"""Chooses a move: starts from the networks' ratings, and samples while the choice is close."""

import random
from functools import lru_cache
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardcore import Rules
from cardcore.simulation.kernel import EncodedView, kernel_rules
from cardcore.simulation.kernel.primitives import PLAY, Ints
from cardcore_bots.search.lookahead.effort import Effort
from cardcore_bots.search.lookahead.sampling import sample_outcomes
from cardcore_bots.search.lookahead.stakes import Stakes
from cardcore_bots.search.networks.basic.ratings import BasicGuide
from cardcore_bots.search.networks.basic.targets import targets_of
from cardcore_bots.search.networks.guides import Guide

Values = NDArray[np.float64]
# The typical value of everything beyond points, and the rate at which a rating's error grows with
# its distance behind the best-rated move.
_BEYOND_POINTS, _ERROR_PER_LAG = 0.15, 0.5
# With the general networks, the cards that each move's rollouts may play per unit of `samples`.
_WITH_STOCK, _WITHOUT_STOCK = 230, 50
# The number of moves above which they share the rollouts, and the cards in a long deal.
_USUAL_MOVES, _LONG_DEAL = 2.5, 40
# A move is dropped when it is this many standard errors behind.
_BEHIND = 1.3
# With fewer cards left than this, rollouts are short, and there is time for more of them.
_SHORT, BATCH = 6, 96


class Doubts(NamedTuple):
    """Holds a rating's error, and how far behind a move may be and still be tried.

    Both are in units of the scale.
    """

    error: float
    reach: float


# The values before and during trick play. They were tuned against a longer search.
_BASIC = Doubts(0.03, 0.5), Doubts(0.06, 0.25)
_GENERAL = Doubts(0.05, 0.22), Doubts(0.05, 0.18)


def _doubts(encoded: EncodedView, guide: Guide) -> Doubts:
    in_play = encoded.known.question == PLAY
    return (_BASIC if isinstance(guide, BasicGuide) else _GENERAL)[bool(in_play)]


def _effort(encoded: EncodedView, guide: Guide) -> tuple[float, int, float]:
    """Return the most samples (as a multiple of `samples`), the batch size, and their redundancy.

    Sampling gains most with three to seven cards left, and almost nothing in the bidding. With few
    cards left the chain mixes slowly, so several samples count as one.
    """
    known, left = encoded.known, int(encoded.known.tricks_left)
    repeats = min(max(60 / left**2, 1.1), 4.5)
    if not isinstance(guide, BasicGuide):
        if encoded.rules.tables.first_to_draw is not None:
            return _WITH_STOCK / (left * int(known.playing) + 8), BATCH, 1.0
        cards = (left + int(known.tricks_done) / 2) * int(known.playing)
        # A long deal has more decisions that are close, so each gets less.
        length = max(encoded.view.hand_size * int(known.playing) / _LONG_DEAL, 1)
        return min(_WITHOUT_STOCK / cards, 6) / length**1.5, BATCH // 2, min(repeats, 2)
    if known.question != PLAY:
        return max(_SHORT / left, 1), max(BATCH // left, BATCH // 4), 1.1
    # After many tricks, each sample has more moves to explain, and so takes longer.
    share = min(37 / left**1.5, 3 if left < 3 else 6) * min(10 / encoded.view.hand_size, 1) ** 2
    return share, BATCH, repeats


@lru_cache(maxsize=64)
def _usual_scale(rules: Rules) -> float:
    kinds = (kernel_rules(rules, deal) for deal in rules.deals)
    return fmean(targets_of(own)[1] for own in kinds if own and own.tables.is_basic)


def stakes_in(encoded: EncodedView, guide: Guide) -> Stakes:
    is_basic = isinstance(guide, BasicGuide)
    return Stakes(encoded.view, _usual_scale(encoded.view.rules) if is_basic else guide.scale)


def _centred(values: Values) -> Values:
    return np.asarray(values - values.mean(-1, keepdims=True))


def _believed(
    prior: Values, errors: Values, samples: Values, repeats: float, scale: float
) -> tuple[Values, Values]:
    """Return the posterior values and their standard errors. Only differences are meaningful."""
    spread = _centred(samples).var(0).sum() / (len(prior) - 1)
    # A few equal samples prove little.
    noise = repeats * (spread + scale**2 / len(samples)) / len(samples)
    surprise, trust = samples.mean(0) - prior, errors**2 / (errors**2 + noise)
    surprise -= np.average(surprise, weights=1 / (errors**2 + noise))
    return prior + trust * surprise, errors * np.sqrt(1 - trust)


def _apart_from(margins: Values, beyond: Values) -> Values:
    """Return the part of the value beyond points that the margins do not explain, in their
    units.
    """
    margins, beyond = _centred(margins), _centred(beyond)
    slope = max(float((margins * beyond).sum() / ((margins**2).sum() + 1e-9)), 0)
    return (beyond - slope * margins) / (1 + slope)


def _priors(encoded: EncodedView, guide: Guide, moves: Ints, prune: bool) -> tuple[Values, Values]:
    """Return the ratings and their errors.

    With `prune`, a dominated move gets the lowest rating.
    """
    (lags, distinct), scale = guide.lags(encoded), guide.scale
    if not lags:
        return np.zeros(len(moves)), np.full(len(moves), 100 * scale)
    prior = np.array([lags[m] if m in distinct or not prune else -np.inf for m in moves.tolist()])
    if np.isinf(prior).all():
        prior = np.array([lags[move] for move in moves.tolist()])
    prior -= prior.max()
    return prior, _doubts(encoded, guide).error * scale - _ERROR_PER_LAG * prior


def best_moves(
    encoded: EncodedView, guide: Guide, effort: Effort, rng: random.Random
) -> dict[Any, float]:
    """Return the moves that were not dropped, with values of which only the order is meaningful."""
    (answers, moves), scale = encoded.options(), guide.scale
    stakes = stakes_in(encoded, guide)
    prior, doubts = _priors(encoded, guide, moves, prune=True)
    share, batch, repeats = _effort(encoded, guide)
    reach = _doubts(encoded, guide).reach
    # A move that is poor for this deal's points may be the best for the game.
    kept = np.flatnonzero(prior >= -scale * reach * (4 if stakes.goes_beyond_points else 1))
    values, margins, beyond = prior[kept], *np.empty((2, 0, len(kept)))
    if not isinstance(guide, BasicGuide):
        share *= min(_USUAL_MOVES / len(kept), 1)
    for size in effort.batches(share, batch):
        if len({answers[place] for place in kept}) == 1:
            break
        outcomes = sample_outcomes(encoded, guide, moves[kept], size, rng)
        margins = np.concatenate([margins, outcomes.margins])
        beyond = np.concatenate([beyond, stakes.beyond_points(outcomes)])
        values, errors = _believed(prior[kept], doubts[kept], margins, repeats, scale)
        if (rest := _apart_from(margins, beyond)).any():
            usual = np.full(len(kept), _BEYOND_POINTS * max(scale, 3 * float(rest.std())))
            more, more_errors = _believed(0 * usual, usual, rest, repeats, scale)
            values, errors = values + more, np.hypot(errors, more_errors)
        keep = values.max() - values <= _BEHIND * np.hypot(errors, errors[values.argmax()])
        kept, values, margins, beyond = kept[keep], values[keep], margins[:, keep], beyond[:, keep]
        # Moves whose results have been identical so far are assumed to stay so.
        if len(margins) >= BATCH and not _centred(margins).any():
            break
    # Sort so that a card's best call comes last, and wins in the dict.
    return {answers[kept[place]]: float(values[place]) for place in values.argsort(kind="stable")}


def every_move(
    encoded: EncodedView, guide: Guide, effort: Effort, rng: random.Random
) -> dict[Any, float]:
    """Return each move's expected margin: its rating, moved towards its mean in the samples."""
    (answers, moves), share = encoded.options(), max(_SHORT / encoded.known.tricks_left, 1)
    sizes = effort.batches(share, BATCH)
    batches = [sample_outcomes(encoded, guide, moves, size, rng).margins for size in sizes]
    margins = np.concatenate(batches).astype(np.float64)
    values = margins.mean(0)
    # Differences that are the same in every sample are exact, and need no prior.
    if np.ptp(margins - margins[:, :1], axis=0).any():
        prior, doubts = _priors(encoded, guide, moves, prune=False)
        repeats, scale = _effort(encoded, guide)[2], guide.scale
        believed = _believed(prior, doubts, margins, repeats, scale)[0]
        values = believed + values.mean() - believed.mean()
    return {answers[place]: float(values[place]) for place in values.argsort(kind="stable")}
