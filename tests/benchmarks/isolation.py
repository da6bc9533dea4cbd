"""What isolation costs.

Name the parts to run (moves, class, memory, commands, withheld), or none for all.
"""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL

import psutil
from common import report, scratch, timed, timed_run

from cardcore_tournaments import League

BOTS = Path(__file__).parents[2] / "tournaments/bots"
FEW, MANY, MOVES = 40, 440, 416


def round_trip(trips=50_000):
    """Seconds for a byte to go through a pipe to another process on this core, and back."""
    cores, (inward, their_out), (their_in, outward) = os.sched_getaffinity(0), os.pipe(), os.pipe()
    os.sched_setaffinity(0, {max(cores)})
    if not (pid := os.fork()):
        for _ in range(trips):
            os.write(their_out, os.read(their_in, 1))
        os._exit(0)
    started = time.perf_counter()
    for _ in range(trips):
        os.write(outward, b".")
        os.read(inward, 1)
    seconds = (time.perf_counter() - started) / trips
    os.waitpid(pid, 0)
    os.sched_setaffinity(0, cores)
    return seconds


def make_class(folder, size):
    Path(folder, name := f"class{size}").mkdir()
    for number in range(size):
        Path(folder, name, f"student{number}.py").write_text((BOTS / "timid.py").read_text())
    return name


def seconds_a_game(folder, *flags, few=FEW, many=MANY):
    """From the difference between a short run and a long one, which leaves out starting up."""
    short, long = (
        timed_run(*flags, "--games", games, "--workers", 1, folder=folder)[0]
        for games in (few, many)
    )
    return (long - short) / (many - few)


def moves(folder):
    bots, trips, added = make_class(folder, 4), [], {"process": [], "sandbox": []}
    for _ in range(3):
        trips.append(round_trip())
        worker = seconds_a_game(folder, "--bot", bots, "--isolation", "worker")
        for mode, ratios in added.items():
            own = seconds_a_game(folder, "--bot", bots, "--isolation", mode)
            ratios.append((own - worker) / MOVES / trips[-1])
    report("A pipe's round trip", [trip * 1e6 for trip in trips], " µs", 1)
    for mode, ratios in added.items():
        report(f"--isolation {mode} adds to each move", ratios, " round trips", 1)


def whole_class(folder):
    flags = "--bot", make_class(folder, 100), "--games", 2500, "--workers", 2
    for mode in ("worker", "process", "sandbox"):
        seconds, _ = timed_run(*flags, "--isolation", mode, folder=folder)
        print(f"100 file bots, 100 games each, --isolation {mode}: {seconds:.1f} s")


def unreclaimable(runner):
    """Bytes of a run's processes, and of all the files that this machine keeps in memory."""
    total = psutil.virtual_memory().shared
    for process in [runner, *runner.children(recursive=True)]:
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total


def memory(folder):
    """100 bots that each build a model of 100 MB, or read one from a file of their own."""
    ways = {
        "built": "import time; time.sleep(0.1); MODEL = b'x' * 10**8",
        "read": "import numpy; MODEL = numpy.fromfile('model.bin', 'u1')",
    }
    Path(folder, "model.bin").write_bytes(os.urandom(10**8))
    for way, loading in ways.items():
        for number in range(100):
            (own := Path(folder, way, f"student{number}")).mkdir(parents=True)
            (own / "bot.py").write_text(f"{loading}\n{(BOTS / 'timid.py').read_text()}")
            if way == "read":
                os.link(Path(folder, "model.bin"), own / "model.bin")
        command = [sys.executable, "-m", "cardcore_tournaments", "run", "--bot", way]
        command += ["--games", "300", "--workers", "2"]
        before, peak, started = psutil.virtual_memory().shared, 0, time.perf_counter()
        with psutil.Popen(command, cwd=folder, stdout=DEVNULL, stderr=DEVNULL) as runner:
            while runner.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, unreclaimable(runner) - before)
                time.sleep(0.5)
        assert runner.returncode == 0
        seconds = time.perf_counter() - started
        print(f"100 bots of 100 MB, {way}, 300 games: {peak / 1e9:.2f} GB at most, {seconds:.0f} s")


def commands(folder):
    source = (BOTS / "careful.js").read_text()
    Path(folder, "once.js").write_text(source.replace("many_games: true", ""))
    Path(folder, "many.js").write_text(source)
    others = [word for name in "abc" for word in ("--bot", f"{name}=random")]
    ratios = []
    for _ in range(3):
        once = seconds_a_game(folder, "--bot", "cmd:node once.js", *others, few=8, many=88)
        many = seconds_a_game(folder, "--bot", "cmd:node many.js", *others)
        ratios.append(once / many)
    print(f"careful.js: {1 / many:.0f} games a second, and {1 / once:.0f} if started for each")
    report("With many_games", ratios, "×", 1)


def withheld(folder):
    """Play a league of 20 sandboxed hand-ins, with and without withheld bots."""
    bots, seconds = Path(folder, make_class(folder, 20)), {"all": [], "default": []}
    for trial in range(3):
        for allowed, own in seconds.items():
            league = League.new(Path(folder, f"league-{allowed}-{trial}"), seed=1)
            if allowed == "all":
                settings = league.folder / "league.yaml"
                settings.write_text(settings.read_text().partition("shipped_bots:")[0])
            league.add(bots)
            own.append(timed("league", "play", league.folder, "--workers", 1, folder=folder)[0])
    for allowed, own in seconds.items():
        report(f"100 games each, with {allowed} shipped bots allowed", own, " s", 1)


if __name__ == "__main__":
    parts = {"moves": moves, "class": whole_class, "memory": memory, "commands": commands}
    parts["withheld"] = withheld
    with scratch() as scratch_folder:
        for part in sys.argv[1:] or parts:
            parts[part](scratch_folder)
