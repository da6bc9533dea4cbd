"""Many games, many bots, and many machines. Name the parts to run; `million` only when named."""

import sys
import time
from concurrent.futures import Future
from pathlib import Path

import trueskill
from common import FOUR_RANDOM, report, scratch, timed, timed_run

from cardcore import Registry
from cardcore_tournaments.hosting.workers.job import Block
from cardcore_tournaments.hosting.workers.status import status_in
from cardcore_tournaments.hosting.workers.worker import Worker
from cardcore_tournaments.rating import ratings
from cardcore_tournaments.running import runner, start
from cardcore_tournaments.running.file_watch import FileWatch
from cardcore_tournaments.running.isolation import Purpose
from cardcore_tournaments.running.settings import gather
from cardcore_tournaments.storage.store import Store


def reading(folder, *command):
    seconds, peak = timed(*command, folder=folder)
    return f"{command[0]} {seconds:.1f} s, {peak:.0f} MB"


def games(folder, count):
    seconds, peak = timed_run(*FOUR_RANDOM, "--games", count, folder=folder)
    size = Path(folder, "bench.db").stat().st_size / 1e6
    print(
        f"{count:,} games: {1e6 * seconds / count:.0f} µs each, runner {peak:.0f} MB, "
        f"file {size:,.0f} MB"
    )
    resume = ("run", "--out", "bench.db", *FOUR_RANDOM, "--games", count + 4)
    print(
        " ",
        reading(folder, "standings", "bench.db"),
        "; resumed",
        reading(folder, *resume),
        flush=True,
    )
    if count <= 100_000:
        page = reading(folder, "report", "bench.db")
        size = Path(folder, "bench.html").stat().st_size / 1e6
        print(f"  {page}, page {size:.1f} MB", flush=True)


def bots(folder, count, games):
    entries = "".join(f"  bot{number}: random\n" for number in range(count))
    Path(folder, "many.yaml").write_text(f"players: 4\nbots:\n{entries}")
    seconds, peak = timed_run("many.yaml", "--games", games, folder=folder)
    page = reading(folder, "report", "bench.db")
    print(
        f"{count:,} bots, {games:,} games: {1e6 * seconds / games:.0f} µs each, "
        f"runner {peak:.0f} MB; "
        f"{reading(folder, 'standings', 'bench.db')}; {page}, "
        f"page {Path(folder, 'bench.html').stat().st_size / 1e6:.1f} MB",
        flush=True,
    )


class Instant:
    """A pool whose blocks are already played, which leaves only the runner's own work."""

    size, task_seconds = 4, 0.1

    def __init__(self, played):
        self.played = played

    def submit(self, request, blocks):
        done = Future()
        done.set_result(
            [self.played[b.number % len(self.played)]._replace(number=b.number) for b in blocks]
        )
        return done


def ceiling(folder):
    tournament = gather(None, {"bots": ["random"] * 4}, Registry())
    spec, job, _ = start.specify(tournament, "balanced", 0, Purpose.CONTEST, kept=False)
    worker, started = Worker(job, status_in(), keep_logs=False), time.perf_counter()
    played = worker.play([Block(n, (0, 1, 2, 3), n) for n in range(300)], ())
    one_core = 1200 / (time.perf_counter() - started)

    def rate():
        Path(folder, "ceiling.db").unlink(missing_ok=True)
        with Store.create(Path(folder, "ceiling.db"), spec) as store:
            started = time.perf_counter()
            pool, listener = Instant(played), runner.Listener()
            runner.Runner(store, spec, pool, job, listener, FileWatch(())).play(20_000)
            return 20_000 / (time.perf_counter() - started)

    tuned = [rate() for _ in range(3)]
    ratings._ENV, ratings._MIN_DELTA = (
        trueskill.TrueSkill(tau=0, draw_probability=0.05),
        trueskill.DELTA,
    )
    report("Games a second that the runner can store and rate", tuned, "", 0)
    report("  with trueskill's default arithmetic", [rate() for _ in range(3)], "", 0)
    print(f"  One core plays {one_core:,.0f} games a second with random bots")


def cluster(folder):
    from distributed import LocalCluster

    match = ("--bot", "a=search:samples=32", "--bot", "b=search:samples=32", "--games", 64)
    timed_run(*match[:-1], 4, folder=folder)
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as dask:
        ratios = []
        for _ in range(5):
            local, _ = timed_run(*match, "--workers", 2, folder=folder)
            there, _ = timed_run(*match, "--cluster", dask.scheduler_address, folder=folder)
            ratios.append(local / there)
    report(f"Two Dask workers against two local ones, in runs of {local:.0f} s", ratios)


def main(parts, folder):
    for count in (10_000, 100_000) if "games" in parts else ():
        games(folder, count)
    if "million" in parts:
        games(folder, 1_000_000)
    for count in (100, 1000) if "bots" in parts else ():
        bots(folder, count, 25_000)
    if "cluster" in parts:
        cluster(folder)
    if "ceiling" in parts:
        ceiling(folder)


if __name__ == "__main__":
    with scratch() as scratch_folder:
        main(sys.argv[1:] or ["games", "bots", "cluster", "ceiling"], scratch_folder)
