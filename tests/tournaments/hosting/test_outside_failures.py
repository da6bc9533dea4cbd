"""A failure of the machine is no bot's fault: the game is played again, or the run stops."""

import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from hosted import kinds, linux, living, program, quick, started
from runs import bot, eventually, exported

pytestmark = [pytest.mark.slow, linux]

# At the calls whose numbers are in `stops`, it waits to be disturbed.
GATE = """
    import os, time

    def wait():
        with open("calls", "a") as calls: calls.write(".")
        if (stop := str(os.path.getsize("calls"))) in open("stops").read().split():
            with open("pid", "w") as file: file.write(str(os.getpid()))
            os.rename("pid", stop)
            while os.path.exists(stop): time.sleep(0.005)
"""


def worker_of(runner):
    return runner.children()[0].children()[0]


def send(number, processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def pause(processes):
    send(signal.SIGSTOP, processes)
    # For longer than the move time, unless it is killed for that.
    until = time.monotonic() + 1.3
    eventually(lambda: time.monotonic() > until or not living([processes[0].pid]))
    send(signal.SIGCONT, processes)


DISTURBANCES = {
    "end the worker": lambda runner, _: worker_of(runner).terminate(),
    "pause the worker": lambda runner, _: pause([worker_of(runner)]),
    "end the bot": lambda _, player: player.terminate(),
    "kill the bot": lambda _, player: player.kill(),
    "pause the bot": lambda _, player: pause([player]),
    "pause everything": lambda runner, _: pause([runner, *runner.children(recursive=True)]),
    "end every host": lambda runner, _: send(
        signal.SIGTERM, worker_of(runner).children(recursive=True)
    ),
}


@pytest.mark.parametrize(
    ("how", "disturbances"),
    [
        ("worker", ["end the worker"]),
        ("worker", ["pause the worker"]),
        ("process", [*DISTURBANCES]),
        ("many games", ["end every host", "kill the bot", "pause the bot"]),
    ],
    ids=["worker ended", "worker paused", "process", "many games"],
)
def test_a_signal_or_a_pause_from_outside_changes_no_result(cli, write, how, disturbances):
    write("gate.py", GATE)
    write("mine.py", bot(top="import gate", bid="gate.wait()"))
    ask = "if message['question'] == 'bid': gate.wait()"
    lasting = program(write, "lasting", start="import gate", ask=ask, many_games=True)
    spec = lasting.replace("lasting=", "mine=") if how == "many games" else "mine.py"
    isolation, games = "worker" if how == "worker" else "process", 6 + 6 * len(disturbances)
    # The bot has every seat, so a game is three bids. Each stop is in a game of its own.
    stops = {Path(str(11 + 12 * place)): name for place, name in enumerate(disturbances)}
    write("stops", " ".join(map(str, stops)))
    with started(quick(spec, games=games, isolation=isolation, move_time=1)) as runner:
        for stop, name in stops.items():
            eventually(stop.exists)
            DISTURBANCES[name](runner, psutil.Process(int(stop.read_text())))
            stop.unlink()
        assert runner.wait(120) == 0
    assert kinds(cli) == {}
    cli(*quick("mine.py", games=games, out="calm.db"), "--foreground")
    assert exported(cli) == exported(cli, "calm.db")


def on_a_small_disk(command):
    """Run it with a temporary folder that has 40 KB free, and that no other process sees."""
    Path("small").mkdir(exist_ok=True)
    mount = 'mount -t tmpfs -o size=40k none small && TMPDIR="$PWD/small" exec "$@"'
    words = ["unshare", "-rm", "sh", "-c", mount, "-", *command]
    return subprocess.run(words, capture_output=True, text=True, timeout=180, check=False)


def test_a_full_temporary_disk_stops_the_run_which_then_resumes(cli, write):
    if not shutil.which("unshare") or on_a_small_disk(["true"]).returncode:
        pytest.skip("needs unshare, and user namespaces")
    save = """
        if os.path.exists("saving"):
            try:
                with tempfile.TemporaryFile() as file: file.write(bytes(100_000))
            except OSError:
                raise RuntimeError("the model was not saved")
    """
    write("saves.py", bot(top="import tempfile", play=save))
    write("talks.py", bot(play="print('x' * 100_000)"))
    bots, cardcore = (
        ("saves.py", "talks.py", "random"),
        [sys.executable, "-m", "cardcore_tournaments"],
    )
    # What bots print needs no disk.
    assert on_a_small_disk([*cardcore, *quick(*bots, isolation="process")]).returncode == 0
    write("saving", "")
    command = quick(*bots, games=6, isolation="process")
    stopped = on_a_small_disk([*cardcore, *command])
    assert stopped.returncode == 2
    assert f"The disk of {Path('small').resolve()} is full" in stopped.stderr
    assert len(exported(cli)) == 3
    cli(*command)
    assert (len(exported(cli)), kinds(cli)) == (6, {})


def test_a_bot_that_only_claims_a_full_disk_has_a_fault(cli, write):
    write("claims.py", bot(play="raise OSError(28, os.strerror(28))"))
    cli(*quick("claims.py", "greedy", "random", isolation="process"))
    assert kinds(cli) == {"claims": {"error"}}


def test_a_lack_of_descriptors_stops_the_run_which_then_resumes(cli, shell, write):
    import resource

    write("mine.py", bot(play="open(__file__).close()"))
    command = quick("mine.py", isolation="process")
    stderr = shell(
        *command, status=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (20, 20))
    ).stderr
    assert "Too many open files" in stderr
    assert "Traceback" not in stderr
    cli(*command)
    assert (len(exported(cli)), kinds(cli)) == (3, {})
