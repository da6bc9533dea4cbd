"""Nothing of a bot outlasts its game, and nothing of a run outlasts the runner."""

import signal
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from cardcore_tournaments.hosting.processes import watchdog
from hosted import both_modes, kinds, linux, living, posix, program, quick, started
from runs import bot, eventually

pytestmark = pytest.mark.slow

STARTS = """
    import os, subprocess

    def start(name):
        with open(f"{name}.pids", "a+") as pids:
            pids.seek(0)
            left = [pid for pid in pids.read().split() if os.path.exists(f"/proc/{pid}")]
            assert not left, "some are left from an earlier game, alive or as zombies"
            plain = subprocess.Popen(["sleep", "600"])
            apart = subprocess.Popen(["sleep", "600"], start_new_session=True, env={})
            orphan = subprocess.check_output("setsid sleep 600 >&- & echo $!", shell=True, env={})
            print(plain.pid, apart.pid, int(orphan), file=pids)
"""


@linux
@both_modes
@pytest.mark.lowest
def test_children_end_with_their_game_however_they_detach(cli, write, isolation):
    write("starts.py", STARTS)
    write("parent.py", bot(top="from starts import start", bid="start('parent')"))
    ask = "if message['question'] == 'bid': from starts import start; start('{}')"
    once = program(write, "once", ask=ask.format("once"))
    lasting = program(write, "lasting", ask=ask.format("lasting"), many_games=True)
    cli(*quick("parent.py", once, lasting, games=6, isolation=isolation))
    assert kinds(cli) == {}
    for name in ("parent", "once", "lasting"):
        pids = [*map(int, Path(f"{name}.pids").read_text().split())]
        assert len(pids) >= 3 * 6
        assert not [*filter(psutil.pid_exists, pids)]


FINALIZER = bot(extra="def __del__(self): time.sleep(600)")


def test_code_that_hangs_at_exit_does_not_hold_up_the_run(cli, write):
    write("class/finalizer.py", FINALIZER)
    thread = "import threading; threading.Thread(target=time.sleep, args=[600]).start()"
    exits = "import atexit; atexit.register(time.sleep, 600)"
    write("class/handler.py", bot(top=exits, bid=thread))
    cli(*quick("class/", program(write, "lingers", end="time.sleep(600)"), move_time=0))
    assert kinds(cli) == {}


def test_nor_does_a_finalizer_in_a_worker(cli, write, monkeypatch):
    monkeypatch.setattr(watchdog, "LOAD_TIME", 1)
    write("finalizer.py", FINALIZER)
    cli(*quick("finalizer.py", move_time=0))
    assert kinds(cli) == {}


@posix
@pytest.mark.parametrize(
    ("ending", "method"),
    [(signal.SIGINT, "fork"), (signal.SIGKILL, "fork"), (signal.SIGKILL, "spawn")],
)
def test_no_process_outlives_a_run_that_is_stopped(write, monkeypatch, ending, method):
    """It has a bot in the worker, one that is stuck alone, and one suspended between games."""
    monkeypatch.setenv("CARDCORE_START_METHOD", method)
    stuck = """
        import subprocess
        if os.path.exists("lasting.heard") and open("lasting.heard").read().count("game_ended") > 1:
            child = subprocess.Popen(["sleep", "600"], start_new_session=True, env={})
            open("pids", "a").write(f"{child.pid}\\n")
            sum(range(10**15))
    """
    # A thread moves it out of the worker.
    thread = "import threading; threading.Thread(target=time.sleep, args=[600]).start()"
    write("class/stuck.py", bot(top=thread, bid=stuck))
    lasting = program(write, "lasting", many_games=True)
    with started(quick("class/", lasting, "random", move_time=0, isolation="worker")) as runner:
        eventually(lambda: Path("pids").exists() and Path("pids").read_text().endswith("\n"))
        family = [process.pid for process in runner.children(recursive=True)]
        runner.send_signal(ending)
        assert "Traceback" not in runner.communicate(timeout=60)[1]
        assert runner.returncode == {signal.SIGINT: 130, signal.SIGKILL: -9}[ending]
    eventually(lambda: not living([*family, *map(int, Path("pids").read_text().split())]))


@linux
@pytest.mark.sandbox
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_sandbox_outlives_a_run_that_is_stopped(write, ending):
    stuck = "import subprocess; subprocess.Popen(['sleep', '600']); sum(range(10**15))"
    write("class/stuck.py", bot(bid=stuck))
    lasting = program(write, "lasting", many_games=True)
    with started(quick("class/", lasting, "random", move_time=0)) as runner:

        def has_started_its_child():
            with suppress(psutil.Error):
                return "sleep" in [process.name() for process in runner.children(recursive=True)]

        eventually(has_started_its_child)
        family = [process.pid for process in runner.children(recursive=True)]
        runner.send_signal(ending)
        assert "Traceback" not in runner.communicate(timeout=60)[1]
    eventually(lambda: not living(family))


@linux
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_no_suspended_program_outlives_a_run_in_the_foreground(write, monkeypatch, method):
    monkeypatch.setenv("CARDCORE_START_METHOD", method)
    stick = "open('stuck', 'w'); time.sleep(600)"
    write("stuck.py", bot(top="GAMES = []", bid=f"GAMES.append(1)\nif len(GAMES) > 1: {stick}"))
    bots = "stuck.py", program(write, "lasting", many_games=True), "random"
    with started([*quick(*bots), "--foreground"]) as runner:
        eventually(Path("stuck").exists)
        family = runner.children(recursive=True)
        assert psutil.STATUS_STOPPED in [process.status() for process in family]
        runner.kill()
    eventually(lambda: not living(process.pid for process in family), 20)


@linux
def test_a_run_from_python_leaves_no_child_and_no_descriptor(cli, write):
    write("class/dies.py", bot(play="os._exit(1)"))
    this = psutil.Process()
    before = this.children(recursive=True), this.num_fds()
    cli(*quick("class/", program(write, "lasting", many_games=True), "random"))
    assert (this.children(recursive=True), this.num_fds()) == before
