"""Compares moves through `State`, for any question of any game that can be sampled.

Rollouts are expensive here, so the budget counts the moves that they make. The fallback bot's
answer is kept unless the samples give evidence against it.
"""

import random
from collections.abc import Sequence
from contextlib import suppress
from math import fsum, inf, sqrt
from typing import Any

from cardcore import Bot, State, View
from cardcore.engine.bot import answer
from cardcore.engine.view import with_legal
from cardcore.simulation.aims import reads_outcome
from cardcore.simulation.playing_out import play_out
from cardcore.simulation.sampling import Sampler
from cardcore_bots.search.lookahead.effort import Effort
from cardcore_bots.search.lookahead.quick_trials import QuickTrials, can_play

# The number of rollout moves that a decision may make for each unit of `samples`.
_WORK = 16
# Costs, in moves, of dealing a sample, and of copying and scoring it for one rollout.
_WORK_TO_SAMPLE, _WORK_TO_SCORE = 4, 2
# Fewer samples than this are mostly luck, so fewer moves are compared instead.
_FEWEST_SAMPLES, _MOST_MOVES = 12, 8
# In standard errors: the lead that overrules the fallback, and the lag at which a move is dropped.
_TO_OVERRULE, _TO_DROP = 1.0, 1.5
# A sample lacks the notes that only other seats were given, so a plugin's phase may raise anything.
_FAILURES = (Exception,)


def compare_moves(
    view: View, effort: Effort, rng: random.Random, fallback: Bot
) -> dict[Any, float]:
    """Return the value of each move that was not dropped, or {} if rollouts are impossible."""
    if effort.prune and _is_left_to_advice(view):
        return {}
    try:
        trials = QuickTrials(view, rng, effort.prune) if can_play(view) else _Trials(view, rng)
        if effort.prune:
            return _best_moves(trials, effort, fallback)
        return _every_move(trials, effort)
    except _FAILURES:
        return {}


def _is_left_to_advice(view: View) -> bool:
    """Return whether a contract is being decided, which is left to the fallback bot.

    Rollouts from there are few and long, and samples that ignore the calls would make every other
    seat's bid look hopeless.
    """
    if view.question in ("play", "call"):
        return False
    if not reads_outcome(view.deal):
        has_auction = any("auction" in phase.questions for phase in view.deal.phases)
        return has_auction and view.rule_of_thumb() is not None
    phases = view.deal.phases[view.phase :]
    is_early = any(phase.questions.keys() & {"auction", "bid"} for phase in phases)
    return is_early or view.rule_of_thumb() is not None


class _Trials:
    """Plays moves out in the same sampled deals, and counts the work."""

    most_samples = 1
    """The most samples for each unit of `samples`."""

    def __init__(self, view: View, rng: random.Random) -> None:
        self.view, self.rng, self.sampler, self.work = view, rng, Sampler(view), 0
        self._luck = random.Random(0)

    def distinct(self, usual: Any) -> Sequence[Any]:
        return self.view.legal

    def add_sample(self, margins: dict[Any, list[float]]) -> None:
        sampled, seed = self.sampler.sample(self.rng), self.rng.getrandbits(32)
        self.work += _WORK_TO_SAMPLE
        for move, own in margins.items():
            own.append(self._margin(sampled.copy(), move, seed))

    def _margin(self, state: State, move: Any, seed: int) -> float:
        self._luck.seed(seed)
        state.apply(move)
        self.work += play_out(state, self._luck) + _WORK_TO_SCORE
        return self.view.margin(state.history[-1].scores)


def _every_move(trials: _Trials | QuickTrials, effort: Effort) -> dict[Any, float]:
    margins: dict[Any, list[float]] = {move: [] for move in trials.view.legal}
    for done, _ in enumerate(effort.batches(1, 1), 1):
        trials.add_sample(margins)
        # Every move is evaluated here, so allow several times the work of choosing one.
        limit = _WORK * effort.samples * (1 if done >= _FEWEST_SAMPLES else 4)
        if not effort.seconds and trials.work >= limit:
            break
    return {move: fsum(own) / len(own) for move, own in margins.items()}


def _best_moves(trials: _Trials | QuickTrials, effort: Effort, fallback: Bot) -> dict[Any, float]:
    budget = inf if effort.seconds else _WORK * effort.samples
    usual = answer(fallback, trials.view)
    trials.add_sample({usual: []})
    affordable = budget / (_FEWEST_SAMPLES * max(trials.work - _WORK_TO_SAMPLE, 1))
    view = with_legal(trials.view, trials.distinct(usual))
    moves = _likeliest(view, usual, int(min(affordable, _MOST_MOVES)), fallback)
    margins: dict[Any, list[float]] = {move: [] for move in moves}
    for done, _ in enumerate(effort.batches(trials.most_samples, 1), 1):
        if len(margins) == 1 or trials.work >= budget:
            break
        trials.add_sample(margins)
        if done >= _FEWEST_SAMPLES // 2 and done % 3 == 0:
            close = _still_close(margins)
            # The usual move stays, as the others are measured against it.
            margins = {move: own for move, own in margins.items() if move in close or move == usual}
            if done >= 2 * _FEWEST_SAMPLES and all(margins[m] == margins[close[0]] for m in close):
                break
    if len(margins[usual]) < 2:
        return {}
    leads = {move: _lead(own, margins[usual]) for move, own in margins.items()}
    return {move: lead - _TO_OVERRULE * error for move, (lead, error) in leads.items()}


def _likeliest(view: View, usual: Any, count: int, fallback: Bot) -> list[Any]:
    """Return `count` moves: the fallback's answer, its answer without that move, and so on."""
    moves, rest = [usual], [move for move in view.legal if move != usual]
    if len(rest) >= count:
        # A rule of thumb may count on a move that is no longer offered.
        with suppress(Exception):
            while len(moves) < count:
                moves.append(rest.pop(rest.index(answer(fallback, with_legal(view, rest)))))
    return (moves + rest)[: max(count, 1)]


def _lead(own: list[float], other: list[float]) -> tuple[float, float]:
    """Return the mean lead of one move over another in paired samples, and its standard error."""
    leads = [mine - theirs for mine, theirs in zip(own, other, strict=True)]
    mean = fsum(leads) / len(leads)
    return mean, sqrt(fsum((x - mean) * (x - mean) for x in leads) / (len(leads) - 1) / len(leads))


def _still_close(margins: dict[Any, list[float]]) -> list[Any]:
    """Return the moves that are not clearly behind the best."""
    best = max(margins.values(), key=fsum)
    lags = {move: _lead(best, own) for move, own in margins.items()}
    return [move for move, (lag, error) in lags.items() if lag <= _TO_DROP * error]
