"""The lock that keeps a second writer out."""

import subprocess
import sys
from pathlib import Path

import pytest

from cardcore import InputError
from cardcore_tournaments.running.lock import runner_lock

HOLDER = """
from pathlib import Path
from cardcore_tournaments.running.lock import runner_lock
with runner_lock(Path("run.db")):
    input("held\\n")
"""


def take(path="run.db"):
    with runner_lock(Path(path)):
        assert Path(f"{path}.lock").read_bytes() == b""
    assert not Path(f"{path}.lock").exists()


def test_it_keeps_others_out_until_its_holder_is_killed(write):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDER], **pipes) as holder:
        assert holder.stdout.readline().strip() == b"held"
        # A refusal must leave the lock in place for the next one.
        for _ in range(2):
            with pytest.raises(InputError, match="in use by another run"):
                take()
        holder.kill()
        holder.wait()
    take()


def test_it_keeps_out_a_second_run_of_the_same_process(write):
    with runner_lock(Path("new/run.db")), pytest.raises(InputError, match="in use by another run"):
        take("new/run.db")


def test_a_users_file_of_that_name_is_kept(write):
    file = write("run.db.lock", "mine")
    with pytest.raises(InputError, match="in the way"):
        take()
    assert file.read_text() == "mine"


def test_a_place_that_cannot_be_written_is_named(write):
    write("file", "")
    with pytest.raises(InputError, match=r"Cannot write to file.run\.db"):
        take("file/run.db")
