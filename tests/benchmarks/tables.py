"""`export --table deals` against the full export, as whole commands, in processor time."""

import os
import subprocess
import sys

from common import FOUR_RANDOM, report, scratch, timed_run

GAMES, ROUNDS = 10_000, 3


def cost(*flags, folder):
    """Return the processor seconds and peak megabytes of an export, including its start-up."""
    command = [sys.executable, "-P", "-m", "cardcore_tournaments", "export", "bench.db", *flags]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(folder):
    timed_run(*FOUR_RANDOM, "--games", GAMES, folder=folder)
    ratios = {"JSON": [], "CSV": []}
    for _ in range(ROUNDS):
        full, _ = cost(folder=folder)
        for name, flags in (("JSON", []), ("CSV", ["--csv"])):
            seconds, peak = cost("--table", "deals", *flags, folder=folder)
            ratios[name].append(full / seconds)
            print(f"{name}: {seconds:.2f} s and {peak:.0f} MB, against {full:.2f} s", flush=True)
    for name, values in ratios.items():
        report(f"Games a second of deals as {name}, against the full export", values, digits=1)


if __name__ == "__main__":
    with scratch() as scratch_folder:
        main(scratch_folder)
