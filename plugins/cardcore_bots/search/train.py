"""Learns the policy by self-play: `python -m cardcore_bots.search.train`.

At a decision, each move that the policy might make is played out in the true deal, and the policy
climbs the gradient of its expected margin. As it never sees another hand, what it learns is an
average over the deals that fit its view.
"""

import random
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from pathlib import Path
from typing import Any

import click
import numpy as np

from cardcore import Suit, load_game
from cardcore.kernel import layout as at
from cardcore.kernel.bits import Floats, Ints, Rng, below, compiled, new_rng
from cardcore.kernel.bridge import Machine, machine_for
from cardcore.kernel.referee import apply, copy, margin
from cardcore.kernel.rollouts import deal_afresh
from cardcore_bots.search import policy
from cardcore_bots.search.model import WEIGHTS, aims_of, aligned, work
from cardcore_bots.search.network import INPUTS, SHAPES, SIZE
from cardcore_bots.search.policy import BIDDING, MERITS, NETWORKS

HOOK = {"extends": "oh-hell", "deals": "1..10", "bidding": {"hook": True}}
# How often each game is practised, and at which table sizes.
GAMES: list[tuple[float, Any, tuple[int, ...]]] = [
    (22, HOOK, (4,)),
    (10, "oh-hell-hook", (4, 4, 4, 3, 5, 6)),
    (12, "oh-hell", (4, 4, 4, 3, 5, 6, 7)),
    (4, "up-and-down", (4, 4, 3, 5, 7)),
    (2, "oh-well", (4, 4, 3, 5, 7)),
    *(
        (2, name, (3, 4, 4, 5))
        for name in ("romanian-whist", "podrida", "pocha", "plump", "jesters")
    ),
    *((1, name, (3, 4, 6)) for name in ("boerenbridge", "nomination-whist")),
    (1, "rikiki", (4, 6, 8, 10)),
    (2, "joker", (4,)),
    (3, "odessa-poker", (2, 3, 4, 4, 5, 6)),
    (1, "alenkin", (3,)),
    (3, "whist", (4,)),
    (5, "hearts", (4,)),
    (1, {**HOOK, "players": [4, 6], "deals": "1..8", "seating": {"sides": 2}}, (4, 4, 6)),
]
_ROWS = 512
_UNLIKELY = 0.003


@compiled
def practise(
    r: Ints, start: Ints, deck: Ints, turn_up: bool, aims: Floats, weights: Floats, rng: Rng,
    scratch: Ints, x: Floats, odds: Floats, inputs: Floats, notes: Floats,
) -> int:  # fmt: skip
    """Play deals until `inputs` is nearly full, and give the number of its rows in use.

    A row is one move. Its notes are the network, whether it starts a decision, and its margin.
    """
    s, trial, moves, spare = scratch[0], scratch[1], scratch[2], scratch[3]
    rows = 0
    while rows < _ROWS:
        deal_afresh(r, start, deck, turn_up, s, rng)
        # Plays outnumber bids, so most deals are left once they have been bid.
        played = s[at.WAITING] == 0 or below(rng, 5) < 2
        while s[at.LEFT] and (played or s[at.WAITING]) and rows + at.MOST_MOVES < len(inputs):
            seat = s[at.ACTOR]
            hand, twice = s[at.HAND + seat], s[at.TWICE + seat]
            found = policy.weigh(r, s, aims, weights, hand, twice, moves, odds)
            policy.to_odds(odds, found, 1.0)
            likely = 0
            for place in range(found):
                likely += odds[MERITS + place] > _UNLIKELY
            first, luck, chosen = rows, below(rng, 1 << 30) / (1 << 30), moves[found - 1]
            for place in range(found):
                if 0 <= luck < odds[MERITS + place]:
                    chosen = moves[place]
                luck -= odds[MERITS + place]
                if likely > 1 and odds[MERITS + place] > _UNLIKELY:
                    policy.describe_move(r, s, aims, hand, twice, moves[place], odds)
                    for column in range(INPUTS):
                        inputs[rows, column] = odds[column]
                    copy(s, trial)
                    apply(r, trial, moves[place])
                    policy.play_out(r, trial, aims, weights, spare, x)
                    notes[rows, 0], notes[rows, 1] = policy.network_for(r, s), rows == first
                    notes[rows, 2] = margin(r, trial, seat, 1.0)
                    rows += 1
            apply(r, s, chosen)
        # A deal with nothing to decide must not keep this loop going for ever.
        if below(rng, 4 * _ROWS) == 0:
            break
    return rows


def layers(weights: Floats) -> list[Floats]:
    ends = [0, *accumulate(int(np.prod(shape)) for shape in SHAPES)]
    return [
        weights[a:b].reshape(shape) for a, b, shape in zip(ends, ends[1:], SHAPES, strict=False)
    ]


def gradient(weights: Floats, inputs: Floats, notes: Floats, entropy: float) -> Floats:
    """Of the expected margin plus `entropy` times the policy's entropy, summed over decisions."""
    w1, b1, w2, b2, out = layers(weights)
    first = np.maximum(inputs @ w1 + b1, 0)
    second = np.maximum(first @ w2 + b2, 0)
    merits = second @ out
    starts, group = np.flatnonzero(notes[:, 1]), np.cumsum(notes[:, 1], dtype=int) - 1
    merits -= np.maximum.reduceat(merits, starts)[group]
    logs = merits - np.log(np.add.reduceat(np.exp(merits), starts))[group]
    odds, worth = np.exp(logs), notes[:, 2] - entropy * logs
    slope = odds * (worth - np.add.reduceat(odds * worth, starts)[group])
    back2 = np.outer(slope, out) * (second > 0)
    back1 = back2 @ w2.T * (first > 0)
    parts = [inputs.T @ back1, back1.sum(0), first.T @ back2, back2.sum(0), slope @ second]
    return np.concatenate([part.ravel() for part in parts])


def lesson(machine: Machine, trumps: bool, weights: Floats, entropy: float, seed: int) -> Floats:
    """Each network's gradient, from a few deals of one kind."""
    rng, (aims, scale) = random.Random(seed), aims_of(machine)
    turn_up = trumps and rng.random() < 0.9
    start = machine.start(0, rng.choice([*Suit]) if trumps and rng.random() < 0.6 else None)
    inputs, notes = (
        np.empty((_ROWS + 2048, INPUTS), np.float32),
        np.empty((_ROWS + 2048, 3), np.float32),
    )
    rows = practise(
        machine.r, start, machine.deck.copy(), turn_up, aims, weights, new_rng(seed),
        np.zeros((4, at.STATE_SIZE), np.int64), work(), work(), inputs, notes,
    )  # fmt: skip
    inputs, notes = inputs[:rows], notes[:rows]
    notes[:, 2] = np.clip(notes[:, 2] / scale, -4, 4)
    total = np.zeros((NETWORKS, SIZE), np.float32)
    for network, own in enumerate(weights.reshape(NETWORKS, SIZE)):
        if (chosen := notes[:, 0] == network).any():
            # Bids are worth more than plays, so their policy can be softer for the same cost.
            softness = entropy * (2 if network == BIDDING else 1)
            total[network] = gradient(own, inputs[chosen], notes[chosen], softness)
    return total


def first_weights(seed: int) -> Floats:
    rng, weights = np.random.default_rng(seed), aligned(np.zeros(NETWORKS * SIZE, np.float32))
    for network in weights.reshape(NETWORKS, SIZE):
        w1, _, w2, _, out = layers(network)
        for layer, spread in ((w1, 0.12), (w2, 0.17), (out, 0.1)):
            layer[:] = rng.normal(0, spread, layer.shape)
    return weights


def train(steps: int, seed: int = 1, lessons: int = 12) -> Floats:
    """Adam, with a rate that falls to zero. The result does not depend on the number of threads."""
    rng, weights = random.Random(seed), first_weights(seed)
    games = [(load_game(source), sizes) for _, source, sizes in GAMES]
    mean, square = np.zeros((2, NETWORKS * SIZE), np.float32)
    with ThreadPoolExecutor(2) as threads:
        for step in range(1, steps + 1):
            done, tasks = step / steps, []
            for game, sizes in rng.choices(games, [share for share, _, _ in GAMES], k=lessons):
                rules = game.rules(rng.choice(sizes))
                machine = machine_for(rules, rng.choice(rules.deals))
                assert machine
                entropy = 0.08 * 0.15**done
                trumps, luck = game.config["trump"] != "none", rng.getrandbits(64)
                tasks.append(threads.submit(lesson, machine, trumps, weights, entropy, luck))
            slope = np.sum([task.result() for task in tasks], axis=0).ravel()
            mean += 0.1 * (slope - mean)
            square += 0.005 * (slope * slope - square)
            rate = 0.012 * min(step / 50, 1) * (1 - done)
            weights += rate * mean / (np.sqrt(square / (1 - 0.995**step)) + 1e-3)
    return weights


@click.command(help=__doc__)
@click.option("--steps", default=30_000, show_default=True)
@click.option("--out", default=WEIGHTS, type=Path, help="By default, the weights that are in use.")
def main(steps: int, out: Path) -> None:
    np.save(out, train(steps).astype(np.float16))


if __name__ == "__main__":
    main()
