"""Time and memory are those of a bot's whole tree of processes, and of nothing else."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from cardcore_tournaments.hosting.processes import tree
from cardcore_tournaments.hosting.processes.log import Log
from cardcore_tournaments.hosting.processes.watchdog import Allowance, Limits, Watchdog
from hosted import both_modes, kinds, linux, posix, program, quick, wrapped
from runs import bot, eventually, exported, faults_of

pytestmark = pytest.mark.slow

HOARD = "hoard = b'x' * (150 << 20); import time; time.sleep(600)"
SPIN = "while True: pass"


def children(code, count=1):
    """A bot's lines that run this code in children, and wait for them."""
    start = f"subprocess.Popen([sys.executable, '-S', '-c', {code!r}])"
    return f"import subprocess; [child.wait() for child in [{start} for _ in range({count})]]"


@both_modes
def test_runaway_memory_is_blamed_on_its_owner(cli, write, isolation):
    write("grows.py", bot(top="HOARD = []", play="while True: HOARD.append(b'x' * 10**6)"))
    write("leaps.py", bot(play="b'x' * 10**11"))
    cli(*quick("grows.py", "leaps.py", "random", isolation=isolation, memory=200, move_time=30))
    found = sorted((name, fault["kind"]) for name, fault in faults_of(exported(cli)))
    assert found == [("grows", "memory")] * 3 + [("leaps", "memory")] * 3


@posix
@pytest.mark.lowest
def test_the_memory_of_children_counts(cli, write):
    # Each child by itself is within the limit.
    write("parent.py", bot(bid=children(HOARD.replace("150", "60"), count=2)))
    bots = "parent.py", wrapped(write, "hoards", ask=HOARD), wrapped(write, "modest")
    cli(*quick(*bots, isolation="process", memory=120, move_time=30))
    assert kinds(cli) == {"parent": {"memory"}, "hoards": {"memory"}}


@posix
@pytest.mark.lowest
def test_the_time_of_children_and_threads_counts(cli, write):
    thread = "import threading; threading.Thread(target=sum, args=[range(10**15)]).start()"
    write("parent.py", bot(bid=children(SPIN)))
    write("threaded.py", bot(bid=f"{thread}; time.sleep(600)"))
    slow = wrapped(write, "spins", ask=SPIN), wrapped(write, "sleeps", ask="time.sleep(600)")
    bots = "parent.py", "threaded.py", *slow, wrapped(write, "sound"), "random"
    cli(*quick(*bots, isolation="process", move_time=0.1))
    assert kinds(cli) == {name: {"timeout"} for name in ("parent", "threaded", "spins", "sleeps")}


@linux
def test_the_time_spent_reading_a_flood_of_lines_counts(cli, write):
    """The flood costs its writer almost nothing, and keeps its reader busy."""
    flood = "while True: os.write(1, b'y\\n' * 2000)"
    cli(*quick(program(write, "floods", ask=flood), "greedy", "random", move_time=0.1))
    assert kinds(cli) == {"floods": {"timeout"}}
    # A stall, rather than a plain timeout, would have had each game played again.
    assert Path("floods.heard").read_text().count('"ask"') == 3


def test_a_flood_of_output_is_trimmed_to_its_ends():
    log = Log()
    try:
        for part in (b"first words", *[b"x" * (1 << 20)] * 3, b"last words"):
            log.write(part)
            log.trim()
            assert os.fstat(log.descriptor).st_size < 2000
        output = log.read()[0]
    finally:
        log.close()
    assert output.startswith("first wordsx")
    assert output.endswith("xlast words")


@both_modes
def test_importing_and_compiling_are_not_move_time(cli, write, monkeypatch, isolation):
    heavy = write("site/heavy.py", "import time; time.sleep(0.3)")
    monkeypatch.setenv("PYTHONPATH", str(heavy.parent), os.pathsep)
    write("patient.py", bot(top="time.sleep(0.3)", play="import heavy"))
    top = "import numba\nf = numba.njit(lambda n: n + 1)"
    write("jit.py", bot(top=top, play="f(1); open('pids', 'a').write(f'{os.getpid()} ')"))
    # Alone, it would compile again for each game.
    third = "jit.py" if isolation == "worker" else "greedy"
    cli(*quick("patient.py", third, "random", isolation=isolation, move_time=0.15))
    assert kinds(cli) == {}
    # Nor was it moved out of the worker.
    assert isolation == "process" or len({*Path("pids").read_text().split()}) == 1


@linux
def test_a_loaded_machine_does_not_fault_a_quick_bot(shell, cli, write):
    """Each first bid needs a third of the limit, and waits longer than the limit for a core."""
    work = """
        if not os.path.exists(mark := f"{__name__}.{os.getpid()}.bid"):
            open(mark, "w")
            started, wall = time.thread_time(), time.monotonic()
            while time.thread_time() - started < 0.04: pass
            open("waits", "a").write(f"{time.monotonic() - wall}\\n")
    """
    write("work.py", "import os, time\ndef work():" + work)
    thread = "t = threading.Thread(target=work); t.start(); t.join()"
    write("direct.py", bot(top="from work import work", bid="work()"))
    bots = (
        "direct.py",
        wrapped(write, "wrapped", start="from work import work", ask="work()"),
        program(write, "threaded", start="import threading; from work import work", ask=thread),
    )
    core = {max(os.sched_getaffinity(0))}
    crowd, pinned = [], {"preexec_fn": lambda: os.sched_setaffinity(0, core)}
    # The crowd comes once play has begun, so that it does not slow the start.
    spin = "import os, signal, time; signal.alarm(120)\n"
    spin += f"while not os.path.exists('waits'): time.sleep(0.01)\n{SPIN}"
    # Linux shares a core between sessions before it shares it between their processes.
    spinner = partial(subprocess.Popen, [sys.executable, "-c", spin], start_new_session=True)
    try:
        crowd += [spinner(**pinned) for _ in range(4)]
        shell(*quick(*bots, move_time=0.12, isolation="worker"), **pinned)
    finally:
        for process in crowd:
            process.kill()
            process.wait()
    assert max(map(float, Path("waits").read_text().split())) > 0.12
    assert kinds(cli) == {}


def test_where_thread_states_are_unknown_a_sleeper_gets_its_move_time(monkeypatch):
    """That is so on macOS and Windows."""
    monkeypatch.setattr(tree, "threads_of", lambda pid: [])

    class Sleeper(subprocess.Popen):
        def activity(self):
            return 1, Allowance(0.1, "for one move")

        def members(self):
            return [self.pid]

    with Sleeper([sys.executable, "-S", "-c", "import time; time.sleep(60)"]) as sleeper:
        watchdog = Watchdog(sleeper, Limits(0.1))
        violation = eventually(lambda: watchdog.poll() or watchdog.violation)
    # One that had been taken for busy would end as a stall, which is doubtful.
    assert violation == ("timeout", "took more than 0.1 s for one move", False)
