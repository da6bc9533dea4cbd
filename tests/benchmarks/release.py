"""This checkout's time as a ratio to a release's: `python release.py COMMIT`.

The two take turns, each in a process of its own, with the same installed libraries.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import FOUR_RANDOM, TEN_DEALS, report, scratch

ROOT = Path(__file__).parents[2]
TASKS = {
    **{f"referee {game}": 150 for game in ("oh-hell", "oh-well", "up-and-down")},
    "search oh-hell-hook": 30,
    "search hearts": 20,
    "run ten-deals": 9,
}


def cpu_seconds():
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def serve():
    """Do each task that is asked for, and answer with the processor time that it took."""
    from functools import cache

    from cardcore import load_game, play_game
    from cardcore_bots.random_bot import Random
    from cardcore_bots.search import Search

    rules_of = cache(lambda game: load_game(game).rules(4))

    @cache
    def views(game):
        record = play_game(rules_of(game), [Random] * 4, 1)
        return [state.view(state.actor) for state, _ in record.replay(rules_of(game), 1)][:150]

    for line in sys.stdin:
        kind, game = line.split()
        started = cpu_seconds()
        if kind == "referee":
            for seed in range(40):
                play_game(rules_of(game), [Random] * 4, seed)
        elif kind == "search":
            for view in views(game):
                Search().choose(view)
        else:
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "ten.yaml").write_text(TEN_DEALS)
                flags = ["--game", "ten.yaml", "--games", "4000", "--workers", "1", *FOUR_RANDOM]
                command = [sys.executable, "-P", "-m", "cardcore_tournaments", "run", *flags]
                subprocess.run(command, cwd=folder, check=True, capture_output=True)
        print(cpu_seconds() - started, flush=True)


def start(tree):
    path = os.pathsep.join(str(Path(tree, part)) for part in ("", "plugins", "tournaments"))
    return subprocess.Popen(
        [sys.executable, __file__, "--serve"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env={**os.environ, "PYTHONPATH": path},
    )


def seconds(process, task):
    print(task, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def main(revision, *kinds):
    with scratch() as folder:
        archive = subprocess.check_output(["git", "archive", revision], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        with start(ROOT) as new, start(folder) as old:
            for task, rounds in TASKS.items():
                if not kinds or task.split()[0] in kinds:
                    # The first round compiles and fills caches.
                    ratios = [seconds(new, task) / seconds(old, task) for _ in range(rounds + 1)]
                    report(f"Time against {revision}, {task}", ratios[1:], digits=3)


if __name__ == "__main__":
    serve() if sys.argv[1:] == ["--serve"] else main(*sys.argv[1:])
