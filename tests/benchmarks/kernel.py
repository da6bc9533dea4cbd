"""Random deals in the kernel, beside OpenSpiel's C++ loop with its own random bots."""

import statistics
import time

import numpy as np
import pyspiel
import yaml
from common import TEN_DEALS, openspiel_game, report

from cardcore import load_game
from cardcore.kernel import layout as at
from cardcore.kernel.bits import new_rng
from cardcore.kernel.bridge import machine_for
from cardcore.kernel.rollouts import random_deals


def openspiel(deals):
    game = openspiel_game()
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]
    started = time.perf_counter()
    for seed in range(deals):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
    return deals / (time.perf_counter() - started)


def kernel(deals):
    rules = load_game(yaml.safe_load(TEN_DEALS)).rules(4)
    machine, totals = machine_for(rules, rules.deals[0]), np.zeros(4, np.int64)
    start, state = machine.start(0, None), np.zeros(at.STATE_SIZE, np.int64)
    started = time.perf_counter()
    random_deals(machine.r, start, machine.deck.copy(), deals, state, new_rng(1), totals)
    seconds = time.perf_counter() - started
    # Ten tricks a deal, and ten points for one bid in eleven.
    assert deals < 1000 or abs(totals.sum() / deals - (10 + 40 / 11)) < 0.2
    return deals / seconds


if __name__ == "__main__":
    kernel(1)
    rounds = [(kernel(200_000), openspiel(5000)) for _ in range(15)]
    ours, theirs = (statistics.median(rates) for rates in zip(*rounds, strict=True))
    report(
        f"Kernel {ours:,.0f} deals/s, OpenSpiel {theirs:,.0f}", [a / b for a, b in rounds], digits=1
    )
