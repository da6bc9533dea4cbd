"""Chooses a move: the large network's ratings, corrected by samples for as long as it is close."""

import random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardcore.simulation.kernel import EncodedView
from cardcore.simulation.kernel.primitives import Ints
from cardcore_bots.search import ratings
from cardcore_bots.search.effort import Effort
from cardcore_bots.search.sampling import sample_outcomes
from cardcore_bots.search.stakes import Stakes, margins_of
from cardcore_bots.search.targets import targets_of
from cardcore_bots.search.weights import Weights

Values = NDArray[np.float64]
# These were set against a search with twelve times the samples, at Oh Hell. A rating's error, in
# units of the scale, is least for the best-rated move, and grows by a share of any other's lag.
_PLAY_ERROR, _BID_ERROR, _ERROR_PER_LAG = 0.06, 0.03, 0.5
# What all that is not points is usually worth, and how far a rating may lag and still be tried.
_BEYOND_POINTS, _PLAY_REACH, _BID_REACH = 0.15, 0.25, 0.5
# A move is dropped when it is so many standard errors behind.
_BEHIND = 1.3
# With fewer cards left than this, rollouts are short, and there is time for more of them.
_SHORT, BATCH = 6, 96


def _effort(encoded: EncodedView) -> tuple[float, int, float]:
    """The most samples, as a multiple of `samples`; their batch; and how often they repeat.

    Samples gain most with three to seven cards left, and next to nothing in the bidding. With few
    cards left the chain moves slowly, so that several samples count as one.
    """
    left = int(encoded.known.tricks_left)
    if encoded.view.question == "bid":
        return max(_SHORT / left, 1), max(BATCH // left, BATCH // 4), 1.1
    # After many tricks, each sample has more moves to explain, and so takes longer.
    share = min(37 / left**1.5, 3 if left < 3 else 6) * min(10 / encoded.view.hand_size, 1) ** 2
    return share, BATCH, min(max(60 / left**2, 1.1), 4.5)


def _centred(values: Values) -> Values:
    return np.asarray(values - values.mean(-1, keepdims=True))


def _believed(
    prior: Values, errors: Values, samples: Values, repeats: float, scale: float
) -> tuple[Values, Values]:
    """The values after these samples, and their standard errors. Only differences count."""
    spread = _centred(samples).var(0).sum() / (len(prior) - 1)
    # A few equal samples prove little.
    noise = repeats * (spread + scale**2 / len(samples)) / len(samples)
    surprise, trust = samples.mean(0) - prior, errors**2 / (errors**2 + noise)
    surprise -= np.average(surprise, weights=1 / (errors**2 + noise))
    return prior + trust * surprise, errors * np.sqrt(1 - trust)


def _apart_from(margins: Values, beyond: Values) -> Values:
    """What is beyond points mostly moves with them. This is the rest, in their units."""
    margins, beyond = _centred(margins), _centred(beyond)
    slope = max(float((margins * beyond).sum() / ((margins**2).sum() + 1e-9)), 0)
    return (beyond - slope * margins) / (1 + slope)


def _priors(
    encoded: EncodedView, moves: Ints, weights: Weights, prune: bool
) -> tuple[Values, Values]:
    """The ratings and their errors. To `prune`, a move with a stand-in is rated lowest."""
    scale = targets_of(encoded.rules)[1]
    if not ratings.can_rate(encoded.view):
        return np.zeros(len(moves)), np.full(len(moves), 100 * scale)
    rating = ratings.rated(encoded, weights)
    lags = ratings.shortfalls(encoded, rating)
    distinct = ratings.distinct_moves(rating) if prune else lags
    prior = np.array([lags[move] if move in distinct else -np.inf for move in moves.tolist()])
    prior -= prior.max()
    least = _BID_ERROR if encoded.view.question == "bid" else _PLAY_ERROR
    return prior, least * scale - _ERROR_PER_LAG * prior


def best_moves(
    encoded: EncodedView, effort: Effort, weights: Weights, rng: random.Random
) -> dict[Any, float]:
    """The moves that were not dropped, with values of which only the order matters."""
    (answers, moves), scale = encoded.options(), targets_of(encoded.rules)[1]
    stakes = Stakes(encoded.view)
    prior, doubts = _priors(encoded, moves, weights, prune=True)
    share, batch, repeats = _effort(encoded)
    reach = _BID_REACH if encoded.view.question == "bid" else _PLAY_REACH
    # A move that is poor for this deal's points may be the best for the game.
    kept = np.flatnonzero(prior >= -scale * reach * (4 if stakes.goes_beyond_points else 1))
    values, margins, beyond = prior[kept], *np.empty((2, 0, len(kept)))
    for size in effort.batches(share, batch):
        if len({answers[place] for place in kept}) == 1:
            break
        outcomes = sample_outcomes(encoded, moves[kept], size, weights, rng)
        margins = np.concatenate([margins, margins_of(encoded.view, outcomes.points)])
        beyond = np.concatenate([beyond, stakes.beyond_points(outcomes)])
        values, errors = _believed(prior[kept], doubts[kept], margins, repeats, scale)
        if (rest := _apart_from(margins, beyond)).any():
            usual = np.full(len(kept), _BEYOND_POINTS * max(scale, 3 * float(rest.std())))
            more, more_errors = _believed(0 * usual, usual, rest, repeats, scale)
            values, errors = values + more, np.hypot(errors, more_errors)
        keep = values.max() - values <= _BEHIND * np.hypot(errors, errors[values.argmax()])
        kept, values, margins, beyond = kept[keep], values[keep], margins[:, keep], beyond[:, keep]
        # Moves that have always ended alike will go on doing so.
        if len(margins) >= BATCH and not _centred(margins).any():
            break
    # Of a card's calls, the best comes last, and so stays.
    return {answers[kept[place]]: float(values[place]) for place in values.argsort(kind="stable")}


def every_move(
    encoded: EncodedView, effort: Effort, weights: Weights, rng: random.Random
) -> dict[Any, float]:
    """The margin to expect after each: its rating, moved towards its mean in the samples."""
    (answers, moves), share = encoded.options(), max(_SHORT / encoded.known.tricks_left, 1)
    sizes = effort.batches(share, BATCH)
    points = [sample_outcomes(encoded, moves, size, weights, rng).points for size in sizes]
    margins = margins_of(encoded.view, np.concatenate(points)).astype(np.float64)
    values = margins.mean(0)
    # Differences that are the same in every sample are no matter of luck.
    if np.ptp(margins - margins[:, :1], axis=0).any():
        prior, doubts = _priors(encoded, moves, weights, prune=False)
        repeats, scale = _effort(encoded)[2], targets_of(encoded.rules)[1]
        believed = _believed(prior, doubts, margins, repeats, scale)[0]
        values = believed + values.mean() - believed.mean()
    return {answers[place]: float(values[place]) for place in values.argsort(kind="stable")}
