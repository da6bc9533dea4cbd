"""The commands work on a Python that was built without the optional parts of its library."""

import os

import pytest

from hand_ins import moodle, sloppy
from runs import flags, rows

pytestmark = pytest.mark.slow

MINIMAL = """
    import os, signal, sys

    for name in "_bz2 _curses _dbm _gdbm _lzma _ssl _tkinter _uuid _zstd readline".split():
        sys.modules[name] = None
    for name in "bz2", "lzma":
        sys.modules.pop(name, None)
    for name in "copy_file_range", "memfd_create", "pidfd_open", "P_PIDFD":
        vars(os).pop(name, None)
    vars(signal).pop("pidfd_send_signal", None)
"""


@pytest.mark.lowest
def test_hand_ins_are_played_checked_and_reported(shell, write, monkeypatch):
    site = write("site/sitecustomize.py", MINIMAL).parent
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    write("export.zip", moodle({"Ann": {"bot.py": sloppy(0)}}))
    write("mine.py", sloppy(0))
    standings = rows(shell(*flags("export.zip", "greedy", games=4)))
    assert [(row["games"], row["faults"]) for row in standings.values()] == [(4, 0)] * 2
    checked = shell("bots", "check", "mine.py", "--game", "short.yaml", "--games", 4)
    assert "is sound" in checked.stdout
    shell("report", "run.db", "--out", "run.html")
    shell("league", "new", "league", "--game", "short.yaml")
    assert "Ann" in shell("league", "add", "league", "export.zip").stdout
