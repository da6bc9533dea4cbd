"""Trees of processes are found, measured and ended, despite the quirks of other systems."""

import os
import secrets
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from cardcore_tournaments.hosting.processes import launch, reaper, tree
from runs import eventually

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a shell")

MARK = secrets.token_hex(8)


@pytest.fixture
def processes():
    """A process, its child and its grandchild, which last until their input ends."""
    start = "import subprocess; subprocess.run(['sh', '-c', 'cat; exit'])"
    env = {**os.environ, reaper.MARK: MARK}
    with subprocess.Popen([sys.executable, "-c", start], stdin=subprocess.PIPE, env=env) as root:
        below = psutil.Process(root.pid).children
        eventually(lambda: len(below(recursive=True)) == 2)
        yield [root.pid, *(process.pid for process in below(recursive=True))]


def break_psutil(monkeypatch, method, times=1_000_000):
    real, failures = getattr(psutil.Process, method), iter(range(times))

    def failing(*arguments, **options):
        if next(failures, None) is not None:
            raise SystemError("returned a result with an exception set")
        return real(*arguments, **options)

    # psutil's `oneshot` calls attributes of some methods.
    vars(failing).update(vars(real))
    monkeypatch.setattr(psutil.Process, method, failing)


def has_ended(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("adopted", [True, False], ids=["POSIX", "Windows"])
def test_a_family_is_found(processes, monkeypatch, adopted):
    monkeypatch.setattr(tree, "_ORPHANS_ARE_ADOPTED", adopted)
    assert tree.family(processes[0]) == processes
    assert tree.children(processes[0]) == processes[1:2]


def test_on_windows_an_older_process_is_no_child_of_a_reused_id(processes, monkeypatch):
    monkeypatch.setattr(tree, "_ORPHANS_ARE_ADOPTED", False)
    monkeypatch.setattr(
        psutil.Process, "create_time", lambda self, **_: 2.0 if self.pid == processes[0] else 1.0
    )
    assert tree.family(processes[0]) == processes[:1]
    assert tree.children(processes[0]) == []


@pytest.mark.parametrize(
    ("method", "ask", "answer"),
    [
        ("ppid", tree.children, []),
        ("cpu_times", lambda pid: tree.usage_of([pid]), (0, 0)),
        ("memory_full_info", lambda pid: tree.memory_of([pid]) > 0, True),
        ("resume", lambda pid: tree.suspend([pid], False), None),
        ("cmdline", launch.strays_of, []),
    ],
)
def test_a_system_error_costs_only_that_answer(processes, monkeypatch, method, ask, answer):
    monkeypatch.setattr(tree, "_TABLE", tree._ProcessTable())
    break_psutil(monkeypatch, method)
    assert ask(processes[0]) == answer


@pytest.mark.parametrize(
    ("method", "times", "mark"),
    [("environ", 1_000_000, MARK), ("status", 2, ""), ("children", 1, ""), ("kill", 1, MARK)],
    ids=["environ", "status", "children", "kill"],
)
def test_descendants_are_killed_despite_a_system_error(processes, monkeypatch, method, times, mark):
    with monkeypatch.context() as patch:
        break_psutil(patch, method, times)
        reaper.kill_descendants(processes[0], mark)
    assert eventually(lambda: all(map(has_ended, processes[1:])), seconds=5)
