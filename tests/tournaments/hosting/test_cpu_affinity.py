"""A quick table shares one core, and never keeps a bot from the others."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from cardcore_tournaments.hosting.pools.pool import cores
from cardcore_tournaments.hosting.processes.cpu_affinity import CpuAffinity
from hosted import quick
from runs import bot

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux" or cores() < 2, reason="needs two cores, on Linux"),
]


@pytest.fixture
def seat():
    every = os.sched_getaffinity(0)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        yield process.pid
    os.sched_setaffinity(0, every)


def test_threads_that_began_on_the_one_core_get_the_others_back(seat):
    affinity, every, done = CpuAffinity(0), os.sched_getaffinity(0), threading.Event()
    thread = threading.Thread(target=done.wait)
    try:
        affinity.pin(seat)
        thread.start()
        assert len(os.sched_getaffinity(thread.native_id)) == 1
        affinity.poll()
        assert [*map(os.sched_getaffinity, (0, seat, thread.native_id))] == [every] * 3
    finally:
        done.set()


def test_a_quick_table_stays_together_until_its_game_ends(seat):
    affinity, every = CpuAffinity(999), os.sched_getaffinity(0)
    affinity.pin(seat)
    affinity.poll()
    assert cores() == 1
    assert os.sched_getaffinity(seat) == os.sched_getaffinity(0)
    affinity.release()
    assert os.sched_getaffinity(seat) == os.sched_getaffinity(0) == every


THREAD = "import threading; threading.Thread(target=int).start()"


def test_a_bot_that_is_slow_or_starts_threads_has_every_core(cli, write):
    count = "open('cores', 'a').write(f'{len(os.sched_getaffinity(0))} ')"
    wait = "while len(os.sched_getaffinity(0)) == 1: time.sleep(0.01)"
    write("slow.py", bot(play=count, bid=wait))
    write("late.py", bot(play=count, bid=THREAD))
    write("early.py", bot(play=count, extra=f"def __init__(self): {THREAD}"))
    # A slow bot frees its whole table, so the others play without it.
    for bots in (["slow.py"], ["late.py", "early.py"]):
        cli(*quick(*bots, out=f"{bots[0]}.db", isolation="process", move_time=10))
    assert Path("cores").read_text().split() == [str(cores())] * 36
