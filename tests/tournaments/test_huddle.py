"""A quick table shares one core, and never keeps a bot from the others."""

import os
import sys
import threading
from pathlib import Path

import pytest

from arena import bot, flags
from cardcore_tournaments.hosting.huddle import Huddle
from cardcore_tournaments.hosting.pool import cores

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or cores() < 2, reason="needs two cores, on Linux"
)


@pytest.mark.parametrize(("seconds", "way"), [(0, "look"), (999, "release"), (999, "leave")])
def test_threads_that_began_on_the_one_core_get_the_others_back(seconds, way):
    huddle, every, done = Huddle(seconds), os.sched_getaffinity(0), threading.Event()
    thread = threading.Thread(target=done.wait)
    try:
        huddle.gather([])
        thread.start()
        assert len(os.sched_getaffinity(thread.native_id)) == 1
        getattr(huddle, way)()
        assert os.sched_getaffinity(thread.native_id) == os.sched_getaffinity(0) == every
    finally:
        done.set()
        os.sched_setaffinity(0, every)


def test_a_quick_table_stays_together():
    huddle = Huddle(999)
    try:
        huddle.gather([])
        huddle.look()
        assert cores() == 1
    finally:
        huddle.release()


THREAD = "import threading; threading.Thread(target=int).start()"


@pytest.mark.parametrize(
    "source",
    [
        {"bid": "while len(os.sched_getaffinity(0)) == 1: time.sleep(0.01)"},
        {"bid": THREAD},
        {"extra": f"def __init__(self): {THREAD}"},
    ],
)
def test_a_bot_that_is_slow_or_starts_threads_has_every_core(cli, write, source):
    count = "open('cores', 'a').write(f'{len(os.sched_getaffinity(0))} ')"
    write("busy.py", bot(play=count, **source))
    cli(*flags("busy.py", players=3, games=3), "--isolation", "process", "--move-time", 10)
    assert set(Path("cores").read_text().split()) == {str(cores())}
