"""What the benchmarks share: the peer, the game, and a way to time the command line."""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

# OpenSpiel's game, ten deals at a time.
TEN_DEALS = "extends: oh-hell-hook\nplayers: 4\ndeals: 10 x 10\n"
FOUR_RANDOM = [word for name in "abcd" for word in ("--bot", f"{name}=random")]


def scratch():
    return tempfile.TemporaryDirectory(prefix="cardcore-bench-")


def openspiel_game():
    import pyspiel

    return pyspiel.load_game("oh_hell", {"players": 4, "num_tricks_fixed": 10})


def openspiel_rate(deals):
    """Deals a second, with OpenSpiel driven from Python."""
    game, rng = openspiel_game(), random.Random(0)
    started = time.perf_counter()
    for _ in range(deals):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
    return deals / (time.perf_counter() - started)


def timed(*arguments, folder):
    """The seconds that a cardcore command takes, start-up and all, and its peak megabytes."""
    command = [sys.executable, "-m", "cardcore_tournaments", *map(str, arguments)]
    with Path(folder, "stderr").open("w+") as errors:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors)
        while True:
            try:
                peak = max(peak, process.memory_info().rss)
                status = process.wait(min((time.perf_counter() - started) / 20, 0.2))
                break
            except psutil.TimeoutExpired:
                continue
        errors.seek(0)
        assert status == 0, errors.read()
    return time.perf_counter() - started, peak / 2**20


def timed_run(*arguments, folder):
    Path(folder, "bench.db").unlink(missing_ok=True)
    return timed("run", "--seed", 1, "--out", "bench.db", *arguments, folder=folder)


def report(label, values, unit="×", digits=2):
    """The median, and the range over the rounds."""
    middle, low, high = (f"{f(values):,.{digits}f}" for f in (statistics.median, min, max))
    print(f"{label}: {middle}{unit} ({low} to {high})", flush=True)
