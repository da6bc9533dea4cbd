"""Where the sandbox cannot be enforced, nothing is played and the message says what to do."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import sandboxing
from runs import bot, flags, replacing
from sandboxing import linux_only

pytestmark = [pytest.mark.slow, pytest.mark.sandbox, linux_only]


@pytest.fixture
def command(write, tmp_path):
    write("class/ann.py", bot(top=f"open({str(tmp_path / 'ran')!r}, 'w').close()"))
    yield replacing(flags("class/", "greedy"), isolation="sandbox")
    assert not Path("ran").exists()
    assert not Path("run.db").exists()


def refusal(setting, command):
    words = [sys.executable, sandboxing.__file__, setting, *command]
    done = subprocess.run(words, capture_output=True, text=True, timeout=180, check=False)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False), done.stderr
    return done.stderr


def test_without_user_namespaces(command):
    assert "user.max_user_namespaces" in refusal("no namespaces", command)


def test_where_a_container_masks_parts_of_proc(command):
    said = refusal("masked proc", command)
    assert "/proc cannot be mounted" in said and "systempaths=unconfined" in said


def test_without_libseccomp(cli, command, write, monkeypatch):
    missing = "import ctypes.util\nctypes.util.find_library = lambda name: None"
    monkeypatch.setenv("PYTHONPATH", str(write("site/sitecustomize.py", missing).parent))
    assert "libseccomp2" in cli(*command, status=2).stderr


def test_where_seats_cannot_be_forked(cli, command, monkeypatch):
    monkeypatch.setenv("CARDCORE_START_METHOD", "spawn")
    assert "install WSL 2" in cli(*command, status=2).stderr


def test_for_a_user_whose_processes_cannot_be_limited(command):
    is_root = os.geteuid() == 0 and Path("/proc/self/uid_map").read_text().split()[:2] == ["0", "0"]
    if is_root:
        assert "as an ordinary user" in refusal("disguised root", command)
    else:
        pytest.skip("only root escapes the limit on processes")


def test_results_are_not_kept_where_every_bot_may_read(cli, command, write, monkeypatch):
    monkeypatch.syspath_prepend(write("site-packages/empty", "").parent)
    stderr = cli(*replacing(command, out="site-packages/run.db"), status=2).stderr
    assert "cannot hide site-packages/run.db" in stderr
