"""`BatchEnv`, beside OpenSpiel stepped from Python with its observation tensor.

A step is a player's move with its observation. Both sides are timed with choosing the move.
Name some rows to measure only those: `python tests/benchmarks/batch.py euchre durak --size 64`.
"""

import argparse
import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import yaml
from common import TEN_DEALS, openspiel_game, report

from cardcore.rl import BatchEnv

GAME = yaml.safe_load(TEN_DEALS)
MOVES = 440
"""In a game."""
PEERS = {"oh-hell": "oh_hell", "spades": "spades", "hearts": "hearts"} | dict.fromkeys(
    ["euchre", "briscola", "zheng-shangyou", "sueca", "tarneeb", "pirates", "skat", "durak"],
    "euchre",
)
"""For each of our games, the game of OpenSpiel that it is timed against."""
ROUNDS = 7
SETTLING_STEPS, SETTLING_SECONDS = 64, 4
"""The games of a batch begin together, so its first steps are not typical, and are not timed."""


def openspiel(name):
    """Play a deal at random each time that it is asked, and give its number of steps."""
    import pyspiel

    game = openspiel_game() if name == "oh_hell" else pyspiel.load_game(name)
    rng, has_observation = random.Random(0), game.get_type().provides_observation_tensor
    tensor = getattr(
        pyspiel.State, "observation_tensor" if has_observation else "information_state_tensor"
    )
    while True:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            if not state.is_chance_node():
                tensor(state)
                steps += 1
            state.apply_action(rng.choice(state.legal_actions()))
        yield steps


def batch(env, at_random=False):
    """Step the batch each time that it is asked, and give its number of steps."""
    step, rng = env.reset(), np.random.default_rng(0)
    while True:
        mask = step.action_mask
        step = env.step(random_actions(mask, rng) if at_random else mask.argmax(1))
        yield env.size


def random_actions(mask, rng):
    rows, actions = np.divmod(np.flatnonzero(mask.view(np.bool_)), mask.shape[1])
    counts = np.bincount(rows)
    return actions[counts.cumsum() - 1 - rng.integers(counts)]


def play(steps, times):
    return sum(next(steps) for _ in range(times))


def rate(steps, seconds):
    made, started = 0, time.process_time()
    while (spent := time.process_time() - started) < seconds:
        made += next(steps)
    return made / spent


def against_openspiel(name, size, at_random):
    env = BatchEnv(GAME if name == "oh-hell" else name, size=size, seed=1)
    steps, peer = batch(env, at_random), openspiel(PEERS[name])
    # The first step may compile the kernel.
    next(steps)
    next(peer)
    until = time.process_time() + SETTLING_SECONDS
    for _ in range(SETTLING_STEPS):
        if time.process_time() < until:
            next(steps)
    rounds = [(rate(steps, 0.7), rate(peer, 0.3)) for _ in range(ROUNDS)]
    ours, theirs = (statistics.median(rates) for rates in zip(*rounds, strict=True))
    path = "on the kernel" if env.on_kernel else "through State"
    label = f"{name}, {path}, {ours:,.0f} steps/s; OpenSpiel's {PEERS[name]} {theirs:,.0f}"
    report(label, [a / b for a, b in rounds], digits=2 if ours < 10 * theirs else 0)


def other_batches():
    for label, game, size, bot in [
        ("64 games", GAME, 64, None),
        ("policy in three seats", GAME, 1024, "policy"),
        ("greedy in three seats", GAME, 256, "greedy"),
    ]:
        env = BatchEnv(game, size=size, seed=1, bots=bot and dict.fromkeys([1, 2, 3], bot))
        play(steps := batch(env), 1)
        report(label, [rate(steps, 1) for _ in range(3)], " steps/s", 0)


def two_cores():
    """By the clock, so it needs two idle cores."""
    batches, gains = [batch(BatchEnv(GAME, size=1024, seed=seed)) for seed in (1, 2)], []
    for steps in batches:
        play(steps, 1)
    with ThreadPoolExecutor(2) as threads:
        for _ in range(9):
            seconds = []
            for each in map, threads.map:
                started = time.perf_counter()
                sum(each(play, batches, [MOVES] * 2))
                seconds.append(time.perf_counter() - started)
            gains.append(seconds[0] / seconds[1])
    report("Two batches in two threads, against one after the other", gains)


def main():
    others = {"others": other_batches, "threads": two_cores}
    names = [*PEERS, *others]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=names, help=f"any of {', '.join(names)}")
    parser.add_argument("--size", type=int, default=1024, help="the games in a compared batch")
    parser.add_argument("--random", action="store_true", help="move at random, not by argmax")
    given = parser.parse_args()
    if unknown := [row for row in given.rows if row not in names]:
        parser.error(f"There is no row '{unknown[0]}'. Choose from {', '.join(names)}.")
    for row in given.rows:
        if row in others:
            others[row]()
        else:
            against_openspiel(row, given.size, given.random)


if __name__ == "__main__":
    main()
