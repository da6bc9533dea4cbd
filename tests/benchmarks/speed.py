"""The referee and the runner, beside OpenSpiel. Each ratio is from runs made back to back.

The referee is measured compiled and then from source, each in a process of its own.
"""

import os
import statistics
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import yaml
from common import FOUR_RANDOM, TEN_DEALS, openspiel_rate, report, scratch, timed_run

from cardcore import Registry, extension, load_game, play_game
from cardcore_bots.random_bot import Random

GAMES = 20_000
KIND = "from source" if extension.WHY_NOT_COMPILED else "compiled"


def referee():
    seeds = count()
    for preset in ("oh-hell-hook", "oh-hell", "oh-well", "up-and-down"):
        config = yaml.safe_load(TEN_DEALS) | {"extends": preset, "end": {"target": "none"}}
        rules, ratios, rates = load_game(config).rules(4), [], []
        for _ in range(20):
            peer, started = openspiel_rate(500), time.perf_counter()
            for _ in range(50):
                play_game(rules, [Random] * 4, next(seeds))
            rates.append(500 / (time.perf_counter() - started))
            ratios.append(rates[-1] / peer)
        report(f"Referee, {KIND}, {preset}, {statistics.median(rates):,.0f} deals/s", ratios)


def runner(folder):
    Path(folder, "ten.yaml").write_text(TEN_DEALS)
    game = ["--game", "ten.yaml", *FOUR_RANDOM, "--games", GAMES]
    whole, doubled, memory = [], [], []
    for _ in range(3):
        before = openspiel_rate(30_000)
        one, peak = timed_run(*game, "--workers", 1, folder=folder)
        peer = (before + openspiel_rate(30_000)) / 2
        two, _ = timed_run(*game, "--workers", 2, folder=folder)
        whole.append(10 * GAMES / one / peer)
        doubled.append(one / two)
        memory.append(peak)
    report(f"Whole run of {GAMES:,} games on one worker, {KIND}", whole)
    report(f"Two workers against one, {KIND}", doubled)
    report(f"Runner's memory, {KIND}", memory, " MB", 0)
    timed_run(*FOUR_RANDOM, "--games", 2000, folder=folder)
    print(f"Stored Oh Hell game: {Path(folder, 'bench.db').stat().st_size / 2000:,.0f} bytes")


def loading():
    medians = {}
    for preset in Registry().offered("game"):
        times = []
        for _ in range(9):
            started = time.perf_counter()
            load_game(preset)
            times.append(1000 * (time.perf_counter() - started))
        medians[preset] = statistics.median(times)
    slowest = max(medians, key=medians.get)
    report(
        f"Loading a preset for all its table sizes (slowest: {slowest})", medians.values(), " ms", 0
    )


if __name__ == "__main__":
    print(extension.status(), flush=True)
    referee()
    if not extension.WHY_NOT_COMPILED:
        loading()
        with scratch() as folder:
            runner(folder)
        subprocess.run(
            [sys.executable, __file__], env={**os.environ, "CARDCORE_COMPILED": "0"}, check=True
        )
