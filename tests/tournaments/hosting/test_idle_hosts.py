"""A worker keeps the hosts that the next tables need, and few others."""

from collections import Counter
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from cardcore import load_game
from cardcore_tournaments.entries.entrants import file_entrant
from cardcore_tournaments.hosting.seats import hosts
from cardcore_tournaments.hosting.workers.job import Block, Job
from cardcore_tournaments.hosting.workers.status import status_in
from cardcore_tournaments.hosting.workers.worker import Worker
from cardcore_tournaments.running.isolation import Purpose, isolate, with_files
from cardcore_tournaments.running.pacing import with_regulars
from runs import bot
from sandboxing import linux_only

HEAVY = "time.sleep(0.06); MODEL = b'x' * (30 << 20)"


def blocks(tables):
    return [*with_regulars(Block(n, table, seed=n) for n, table in enumerate(tables))]


def test_a_regular_sits_at_most_of_the_next_tables():
    gauntlet = blocks([(0, 1 + n % 4, 5 + n % 2) for n in range(20)])
    assert {block.regulars for block in gauntlet} == {(0,)}
    assert [block.number for block in gauntlet] == [*range(20)]
    assert blocks([(0, 1, 2)])[0].regulars == ()


@pytest.fixture
def play(write, monkeypatch):
    """Plays tables of three. Gives each bot's number of hosts, and the most large processes."""
    monkeypatch.setattr(hosts, "_SPARE_AT_LEAST", 70 << 20)

    def play_tables(tables, isolation, top="", bid=""):
        size = 1 + max(map(max, tables))
        files = [write(f"class/s{n}.py", bot(top=top, bid=bid)) for n in range(size)]
        entrants = with_files(isolate([*map(file_entrant, files)], isolation, Purpose.CONTEST)[0])
        job = Job(load_game({"extends": "oh-hell", "deals": 2}).config, 3, tuple(entrants))
        started, most, usual = Counter(), 0, hosts.HostStarter.start

        def start(self, entrant):
            started[entrant.name] += 1
            return usual(self, entrant)

        monkeypatch.setattr(hosts.HostStarter, "start", start)
        with closing(Worker(job, status_in(), keep_logs=True)) as worker:
            try:
                for block in blocks(tables):
                    (played,) = worker.play([block], ())
                    assert not any(share.faults for share in played.outcome.shares.values())
                    family = psutil.Process().children(recursive=True)
                    most = max(most, sum(p.memory_full_info().uss > 30 << 20 for p in family))
            finally:
                worker.runtime.streams.restore()
        return started, most

    return play_tables


ROUNDS = [(n, n + 1, n + 2) for _ in range(2) for n in range(0, 12, 3)]


@linux_only
@pytest.mark.slow
@pytest.mark.sandbox
@pytest.mark.parametrize("isolation", ["process", "sandbox"])
def test_memory_follows_the_tables_and_not_the_field(play, isolation):
    _, heavy_processes = play(ROUNDS, isolation, top=HEAVY)
    # A table, two spare hosts, and the fork server.
    assert heavy_processes <= 3 + 2 + 1


@linux_only
@pytest.mark.slow
@pytest.mark.sandbox
def test_a_light_bot_keeps_one_host_even_if_it_writes(play):
    started, _ = play(ROUNDS, "sandbox", bid="open('log.txt', 'x')")
    assert {*started.values()} == {1}
    assert not Path("class/log.txt").exists()


@linux_only
@pytest.mark.slow
@pytest.mark.sandbox
def test_slow_bots_that_sit_at_every_table_stay_loaded(play):
    started, _ = play([(0, 1, 2)] * 8, "sandbox", top=HEAVY)
    # One host finds it slow, and then there is one for each game of a block.
    assert {*started.values()} == {1 + 3}
