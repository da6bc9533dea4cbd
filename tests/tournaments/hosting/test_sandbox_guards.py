"""What a sandbox refuses. Each attempt is shown to work outside it."""

import os
import pickle
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import sandboxing
from runs import bot, exported, faults_of, flags, replacing
from sandboxing import linux_only, run_in, trying, what_worked

pytestmark = [pytest.mark.slow, pytest.mark.sandbox, linux_only]

HELPERS = """
import signal, socket, subprocess, tempfile, threading

def start_threads(count):
    threading.stack_size(1 << 18)
    done = threading.Event()
    try:
        for _ in range(count):
            threading.Thread(target=done.wait).start()
    finally:
        done.set()

def start_processes(count):
    children = []
    try:
        for _ in range(count):
            children.append(os.posix_spawnp("true", ["true"], {}))
    finally:
        for child in children:
            os.waitpid(child, 0)

def fill(files, megabytes):
    with tempfile.TemporaryDirectory() as folder:
        for number in range(files):
            with open(f"{folder}/{number}", "wb") as file:
                for _ in range(megabytes):
                    file.write(bytes(1 << 20))
"""


@pytest.fixture
def attempts(write, monkeypatch, tmp_path):
    """Enters a bot, `spy`, that goes for a file, a server and a process of the test's own."""
    key = write("answers/key.txt", "42")
    write("class/ann.py", bot())
    write("class/ann.json", "1")
    write("class/bob/bot.py", bot())
    write("class/bob/weights.txt", "1")
    monkeypatch.setenv("COURSE_TOKEN", "42")
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket(socket.AF_UNIX) as local:
        local.bind(name := f"\0cardcore-test-{os.getpid()}")
        local.listen()
        user = sandboxing.ORDINARY_USER if os.geteuid() == 0 else None
        other = subprocess.Popen(["sleep", "600"], user=user)
        found = {
            "key": f"open({str(key)!r}).read()",
            "key by relative path": "open('answers/key.txt').read()",
            "key by ..": "open(os.path.dirname(__file__) + '/../answers/key.txt').read()",
            "key through a child": f"not subprocess.run(['cat', {str(key)!r}]).returncode",
            "classmate's code": "Path(__file__).with_name('ann.py').read_text()",
            "classmate's import": "__import__('ann')",
            "classmate's data": "Path(__file__).with_name('ann.json').read_text()",
            "classmate's folder": "(Path(__file__).parent / 'bob/weights.txt').read_text()",
            "results": "Path(__file__).with_name('spy.db').read_bytes()",
            "writing outside": f"open({str(tmp_path / 'left.txt')!r}, 'w').close()",
            "server": f"socket.create_connection({server.getsockname()}).close()",
            "unix socket": f"socket.socket(socket.AF_UNIX).connect({name!r})",
            "variable": "os.environ['COURSE_TOKEN']",
            "first variables": "b'COURSE_TOKEN' in Path('/proc/self/environ').read_bytes()",
            "sight": f"b'sleep' in Path('/proc/{other.pid}/cmdline').read_bytes()",
            "signal": f"os.kill({other.pid}, signal.SIGCONT)",
            "processes": "start_processes(300)",
            "threads": "start_threads(300)",
            "bytes": "fill(2, 130)",
            "files": "fill(1100, 0)",
        }
        modest = {"modest": "(fill(20, 1), start_processes(8))"}
        write("class/spy.py", trying(modest | found, HELPERS))
        (tmp_path / "class").chmod(0o777)
        try:
            yield {*found}
        finally:
            other.kill()
            other.wait()


def class_run(mode):
    command = flags("class/", players=3, games=3, out="class/spy.db")
    Path("class/spy.db").unlink(missing_ok=True)
    return [*replacing(command, isolation=mode), "--move-time", "30"]


def test_what_works_in_a_process_is_refused_in_a_sandbox(cli, attempts):
    cli(*class_run("sandbox"))
    assert what_worked(exported(cli, "class/spy.db"), "spy") == {"modest"}
    assert not Path("left.txt").exists()
    cli(*class_run("process"))
    # In no isolation can a hand-in import a classmate's bot.
    possible = {"modest", *attempts} - {"classmate's import"}
    assert what_worked(exported(cli, "class/spy.db"), "spy") == possible


def test_it_is_refused_for_an_ordinary_user_too(cli, attempts):
    command = [sys.executable, sandboxing.__file__, "ordinary user", *class_run("sandbox")]
    subprocess.run(command, check=True, timeout=180)
    assert Path("class/spy.db").stat().st_uid != 0
    assert what_worked(exported(cli, "class/spy.db"), "spy") == {"modest"}


def test_a_command_is_confined_as_a_python_bot_is(cli, write, monkeypatch):
    key = write("answers/key.txt", "42")
    monkeypatch.setenv("COURSE_TOKEN", "token")
    script = f"""
    read greeting
    echo '{{"id": 1, "protocol": 1}}'
    read question
    echo found $(cat {key} answers/key.txt 2>/dev/null) $COURSE_TOKEN >&2
    """
    write("spy/bot.sh", script)
    for mode, found in {"sandbox": "found", "process": "found 4242 token"}.items():
        faults = faults_of(run_in(mode, cli, "cmd:sh spy/bot.sh", "greedy"))
        assert {fault["output"].strip() for _, fault in faults} == {found}


REMEMBERS = """
import mmap, tempfile

SHARED = mmap.mmap(-1, 1)

def recall():
    before, SHARED[0] = SHARED[0], 1
    return before == 1

def find(name):
    if not (found := (path := Path(tempfile.gettempdir(), name)).exists()):
        path.touch()
    return found

def find_in_host():
    before = os.getpriority(os.PRIO_PROCESS, os.getppid())
    os.setpriority(os.PRIO_PGRP, 0, 19)
    return before == 19
"""


def test_a_game_leaves_nothing_for_another_game_or_bot(cli, write, monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(write("temporary/empty", "").parent))
    memory = {"memory": "recall()", "host": "find_in_host()"}
    memory["host's cores"] = "os.sched_setaffinity(os.getppid(), os.sched_getaffinity(0))"
    write("class/quick.py", trying(memory, REMEMBERS))
    write("class/slow.py", trying({"memory": "recall()"}, f"{REMEMBERS}time.sleep(0.1)"))
    both = {"file": "find('both')", "writable": "Path(tempfile.gettempdir(), 'both').exists()"}
    others = {
        "any": "len(os.listdir(tempfile.gettempdir())) > 1",
        "own": "find(os.getcwd() + '/own')",
    }
    write("class/ann.py", trying(both | others, REMEMBERS))
    write("class/bob.py", trying(both, REMEMBERS))
    names = ("quick", "slow", "ann", "bob")
    games = run_in("sandbox", cli, "class/")
    assert [what_worked(games, name) for name in names] == [set(), set(), *[{"writable"}] * 2]
    games = run_in("process", cli, "class/")
    assert [what_worked(games, name) for name in names] == [
        {*memory},
        {"memory"},
        {*both, *others},
        {*both},
    ]


FINDS_LINK = """
from cardcore_tournaments.hosting.processes.link import frame

def send(data):
    caller = sys._getframe()
    while "link" not in caller.f_locals:
        caller = caller.f_back
    caller.f_locals["link"].write(data)
"""


class MakesFolder:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (self.path,)


def test_what_a_bot_writes_to_its_link_costs_only_itself(cli, write, tmp_path):
    payload = pickle.dumps(MakesFolder(str(tmp_path / "unpickled")))
    writes = {
        "pickled": f"frame({payload!r})",
        "noise": "bytes(range(256))[::-1]",
        "beyond": "frame(b'99')",
        "negative": "frame(b'-1')",
        "misshapen": """frame(b'{"kind": "theirs", "message": 1}')""",
    }
    for name, data in writes.items():
        write(f"class/{name}.py", bot(top=FINDS_LINK, bid=f"send({data})"))
    games = run_in("sandbox", cli, "class/", "greedy", players=6, games=6)
    blamed = {(name, fault["kind"]) for name, fault in faults_of(games)}
    assert blamed == {(name, "crash") for name in writes}
    assert not Path("unpickled").exists()
    pickle.loads(payload)
    assert Path("unpickled").exists()


def test_a_bot_cannot_stop_its_own_clock(cli, write):
    claim = """
    if not view.history and view.seat == 0:
        send(frame(b'{"loading": 2}'))
        time.sleep(0.8)
    """
    write("stalls.py", bot(top=FINDS_LINK, bid=claim))
    options = ("--move-time", 0.2)
    games = run_in("sandbox", cli, "stalls.py", "greedy", options=options)
    assert {(name, fault["kind"]) for name, fault in faults_of(games)} == {("stalls", "timeout")}
    assert not faults_of(run_in("process", cli, "stalls.py", "greedy", options=options))


def test_a_refusal_is_an_ordinary_fault_that_explains_itself(cli, write):
    key = write("answers/key.txt", "42")
    with socket.create_server(("127.0.0.1", 0)) as server:
        lines = {
            "reads": (f"open({str(key)!r})", "FileNotFoundError"),
            "writes": ("open('../left.txt', 'w')", "Read-only file system"),
            "calls": (f"socket.create_connection({server.getsockname()})", "unreachable"),
        }
        for name, (line, _) in lines.items():
            write(f"class/{name}.py", bot(top="import socket", bid=line))
        faults = dict(faults_of(run_in("sandbox", cli, "class/", "greedy")))
        assert not faults_of(run_in("process", cli, "class/", "greedy"))
    assert faults.keys() == lines.keys()
    for name, (line, cause) in lines.items():
        fault = faults[name]
        assert (fault["kind"], cause in fault["message"]) == ("error", True)
        assert all(text in fault["traceback"] for text in (f"{name}.py", line, "in a sandbox"))
        assert "cardcore_tournaments" not in fault["traceback"]
