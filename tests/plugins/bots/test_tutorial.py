"""docs/bots.md, from its own code blocks."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import manual
from cardcore import View
from runs import ROOT, flags, rows

pytestmark = pytest.mark.slow

PAGE = "docs/bots.md"


@pytest.fixture(autouse=True)
def files(write):
    manual.save_files(PAGE, write)


@pytest.mark.parametrize("command", list(manual.commands(PAGE)), ids=" ".join)
def test_each_command_works(cli, command):
    result = cli(*command)
    # After a fault, `run` adds this column, and the other commands exit with an error.
    assert not re.search(r"Faults *$", result.stdout, re.M)
    assert {"compare": "is better", "bots": "is sound", "run": "Margin"}[
        command[0]
    ] in result.stdout


def test_the_unit_test_runs():
    env = {**os.environ, "PYTHONPATH": "."}
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "test_careful.py"],
        env=env,
        capture_output=True,
        check=True,
    )
    assert b"1 passed" in done.stdout


def test_the_monte_carlo_bot_is_short_and_beats_greedy(cli, write):
    assert len((Path("carlo.py").read_text() + Path("careful.py").read_text()).splitlines()) < 50
    write("short.yaml", "extends: oh-hell\ndeals: 1..5\n")
    carlo = rows(cli(*flags("carlo.py", "a=greedy", "b=greedy", "c=greedy", games=160, workers=2)))[
        "carlo"
    ]
    assert (carlo["faults"], carlo["margin_low"] > 0) == (0, True)


def test_everything_on_a_view_is_documented():
    page = (ROOT / PAGE).read_text(encoding="utf-8")
    public = [name for name in dir(View) if not name.startswith("_")]
    assert not [name for name in public if f"`{name}`" not in page and f"`{name}(" not in page]
