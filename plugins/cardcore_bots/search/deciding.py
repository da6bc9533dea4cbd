"""Spends a decision's effort: batches of samples, dropping moves that are clearly behind."""

import random
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from cardcore import Bot, InputError, State, Suit, View, inference
from cardcore.bot import answer
from cardcore.kernel import layout as at
from cardcore.kernel.bits import Floats, Ints, new_rng
from cardcore.kernel.bridge import Puzzle, ints, machine_for, puzzle_for
from cardcore.kernel.worlds import STOCK
from cardcore.sampling import slow_rollouts
from cardcore_bots.search import model, policy, thinking

# How far the other players are expected to stray from the policy: a temperature, and a share of
# moves made on a whim. These are near the best fit to the moves of `search` and `heuristic`.
_BID_TEMPERATURE, _BID_WHIM, _PLAY_TEMPERATURE, _PLAY_WHIM = 1.9, 0.03, 1.7, 0.15
# The rest were set by the points lost against a search with ten times the samples. The instinct
# and the distaste go with the spread of the policy's merits, and are rescaled when that changes.
_BATCH, _SWAPS, _LEAST_SWAPS = 96, 0.7, 4
_INSTINCT, _MOST_DISTASTE, _STANDARD_ERRORS = 0.011, 4.4, 3.0
# What an opponent's points count for against its own, when it chooses. At 1 it spoils so many bids
# that it makes only 57% of its own with long hands in self-play.
_RIVALRY = 0.3
# With fewer cards left than this, rollouts are short, and there is time for more of them.
_SHORT = 6


class Effort(NamedTuple):
    samples: int
    seconds: float | None
    race: bool
    """Whether only the best move matters, so that others may be dropped early."""

    def batches(self, scale: float, size: int) -> Iterator[int]:
        left = max(round(self.samples * scale), 1)
        deadline = self.seconds and time.perf_counter() + self.seconds
        while left > 0 or deadline:
            yield size if deadline else min(size, left)
            left -= size
            if deadline and time.perf_counter() > deadline:
                return


def weigh_moves(view: View, effort: Effort, rng: random.Random, fallback: Bot) -> dict[Any, float]:
    if puzzle := puzzle_for(view, rng):
        return _race(view, puzzle, effort, rng)
    machine = machine_for(view.rules, view.deal)
    suits = all(isinstance(move, Suit) or move == "none" for move in view.legal)
    if (
        machine
        and view.question == "trump"
        and suits
        and view._phase + 1 >= machine.tables.settled_at
    ):
        luck, worth = rng.getrandbits(64), {}
        for move in view.legal:
            trump, same = move if isinstance(move, Suit) else None, random.Random(luck)
            puzzle = Puzzle(machine, view, same, trump)
            part = effort._replace(seconds=effort.seconds and effort.seconds / len(view.legal))
            rows = [
                _think(view, puzzle, ints([-1]), size, same) for size in part.batches(1, _BATCH)
            ]
            worth[move] = float(np.concatenate(rows).mean())
        return worth
    if view.question not in ("bid", "play", "call") or not inference.is_regular(view):
        return {}
    return _slowly(view, effort, rng, fallback)


def _think(
    view: View,
    puzzle: Puzzle,
    candidates: Ints,
    samples: int,
    rng: random.Random,
    rivalry: float = 1,
) -> Floats:
    """The margin of each candidate in each of so many sampled deals."""
    machine, left = puzzle.machine, int(puzzle.known[at.LEFT])
    heard = len(puzzle.moves) / view.players
    # Share the time between finding good samples and playing them out.
    swaps = _SWAPS * left * view.players * len(candidates) / (heard + 0.5)
    dials = np.zeros(thinking.DIALS, np.float32)
    dials[thinking.BID_TEMPERATURE], dials[thinking.PLAY_TEMPERATURE] = (
        _BID_TEMPERATURE,
        _PLAY_TEMPERATURE,
    )
    dials[thinking.BID_WHIM] = 1 if machine.tables.blind else _BID_WHIM
    dials[thinking.PLAY_WHIM] = _PLAY_WHIM
    dials[thinking.SWAPS] = heard and min(max(swaps, _LEAST_SWAPS), 2 * left * view.players)
    dials[thinking.RIVALRY] = rivalry
    margins = np.empty((samples, len(candidates)), np.float32)
    aims, luck = model.aims_of(machine)[0], new_rng(rng.getrandbits(64))
    thinking.think(
        puzzle.r, aims, model.weights(), puzzle.states, puzzle.moves, puzzle.known, puzzle.cards,
        puzzle.owners, puzzle.allowed, view.seat, candidates, dials, luck,
        np.zeros((3, at.STATE_SIZE), np.int64), model.work(), np.empty(STOCK + 1, np.float32),
        margins,
    )  # fmt: skip
    return margins


def _instinct(view: View, puzzle: Puzzle, candidates: Ints) -> Floats:
    """How far below its favourite the policy rates each candidate."""
    s, moves, x = puzzle.known, np.zeros(at.MOST_MOVES, np.int64), model.work()
    if not view.hand and puzzle.calling is None:
        return np.zeros(len(candidates), np.float32)
    hand, twice, aims = (
        s[at.HAND + view.seat],
        s[at.TWICE + view.seat],
        model.aims_of(puzzle.machine)[0],
    )
    found = policy.weigh(puzzle.r, s, aims, model.weights(), hand, twice, moves, x)
    merit = dict(zip(moves[:found].tolist(), x[policy.MERITS :].tolist(), strict=False))
    merits = np.array([merit[move] for move in candidates.tolist()], np.float32)
    below: Floats = merits - merits.max()
    return below


def _race(view: View, puzzle: Puzzle, effort: Effort, rng: random.Random) -> dict[Any, float]:
    options = puzzle.options(view)
    candidates, scale = ints(move for _, move in options), model.aims_of(puzzle.machine)[1]
    instinct = _instinct(view, puzzle, candidates) * effort.race
    # The policy has seen millions of deals, so it settles what the samples leave close.
    bonus = _INSTINCT * scale * np.maximum(instinct, -_MOST_DISTASTE)
    alive, margins, left = (
        np.arange(len(options)),
        np.empty((0, len(options))),
        puzzle.known[at.LEFT],
    )
    rivalry = _RIVALRY if effort.race and len(view.rules.sides) > 2 else 1
    for samples in effort.batches(max(_SHORT / left, 1), _BATCH):
        margins = np.concatenate(
            [margins, _think(view, puzzle, candidates[alive], samples, rng, rivalry)]
        )
        # The fewer the samples, the more of their difference is luck.
        worth = margins.mean(0) + bonus[alive] * max(_BATCH / len(margins), 1) ** 1.5
        if effort.race:
            best = worth.argmax()
            # Samples from a chain repeat each other, so they count for less than their number.
            doubt = np.sqrt(
                ((margins - margins[:, [best]]).var(0) + 0.02 * scale**2) * 2 / len(margins)
            )
            keep = worth[best] - worth <= _STANDARD_ERRORS * doubt
            alive, margins, worth = alive[keep], margins[:, keep], worth[keep]
            if len({options[place][0] for place in alive}) == 1:
                break
    # Of a card's calls, the best comes last, and so stays.
    return {options[alive[place]][0]: float(worth[place]) for place in worth.argsort(kind="stable")}


def _slowly(view: View, effort: Effort, rng: random.Random, fallback: Bot) -> dict[Any, float]:
    """Through the ordinary state. With so few samples, the heuristic's move is the default."""
    margins: dict[Any, list[float]] = {move: [] for move in view.legal}
    try:
        for samples in effort.batches(1 / 8, 4):
            for move, results in slow_rollouts(view, samples, rng, at_random=False).items():
                margins[move] += map(view.margin, results)
    except InputError:
        return {}
    usual = np.array(margins[answer(fallback, view)])
    doubt = {
        move: effort.race * (own - usual).std() / len(own) ** 0.5 for move, own in margins.items()
    }
    return {move: float(np.mean(own) - doubt[move]) for move, own in margins.items()}


def warm_up(state: State) -> None:
    """Call each compiled function once."""
    rng = random.Random(0)
    while state.legal:
        view = state.view(state.actor)
        if view.hand and (puzzle := puzzle_for(view, rng)):
            _race(view, puzzle, Effort(1, None, True), rng)
            return
        state.apply(state.legal[0])
