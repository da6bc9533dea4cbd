"""Everybody plays their own code, and one odd hand-in costs nobody else."""

import os
from pathlib import Path

import pytest

from cardcore_tournaments.entries.finding import hand_ins
from cardcore_tournaments.entries.finding.folders import FolderReader
from cardcore_tournaments.entries.own_files import with_own_files
from hand_ins import moodle, notebook, zipped
from runs import bot, flags, rows

ALPHA = "from cardcore_bots.greedy import Greedy\nclass Mine(Greedy):\n    tag = 'ALPHA'\n"
COPIES = [
    "import alpha\nclass Copy(alpha.Mine): pass",
    "from alpha import Mine",
    "from alpha import *\nclass Copy(Mine): pass",
    "import importlib\nclass Copy(importlib.import_module('alpha').Mine): pass",
]


def read(path, by_person=True):
    reader = FolderReader(Path("unpacked").absolute(), by_person)
    return {entrant.name: entrant for entrant in with_own_files(reader(Path(path).absolute()))}


def texts(entrant):
    return b"".join([*entrant.code.values(), *(Path(file).read_bytes() for file in entrant.files)])


@pytest.fixture(params=["zip", "folder"])
def given(request, write):
    def read_files(files, name="class"):
        if request.param == "zip":
            return read(write(f"{name}.zip", zipped(files)))
        for path, content in files.items():
            write(f"{name}/{path}", content)
        return read(name)

    return read_files


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("alpha", ["alpha.py", "alpha/__init__.py"])
def test_an_imported_bot_stays_its_owners_alone(given, copy, alpha):
    chain = "import bravo\nclass Last(bravo.Copy): pass"
    files = {alpha: ALPHA, "bravo.py": copy, "charlie.py": chain, "delta.py": bot()}
    found = given(files | {"echo.ipynb": notebook(COPIES[0])})
    assert sorted(found) == ["alpha", "bravo", "charlie", "delta", "echo"]
    assert [name for name, entrant in found.items() if b"ALPHA" in texts(entrant)] == ["alpha"]
    assert [*found["charlie"].code] == ["charlie.py"]


@pytest.mark.parametrize(
    "helper",
    [
        "def play(view): return view.legal[0]",
        "class Sim:\n    def play(self): pass",
        "from cardcore import Bot\nclass Base(Bot):\n    def bid(self, view): return 0",
        bot(play="self.pick()", extra="def pick(self):\n    raise NotImplementedError"),
        bot(top="import abc", extra="@abc.abstractmethod\ndef pick(self): ..."),
    ],
)
def test_a_helper_that_cannot_play_is_shared(given, helper):
    user = bot(top="import common")
    found = given({"common.py": helper, "ann.py": user, "ben.ipynb": notebook(user)})
    assert {name: sorted(entrant.code) for name, entrant in found.items()} == {
        name: [f"{name}.py", "common.py"] for name in ("ann", "ben")
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    "isolation", ["worker", "process", pytest.param("sandbox", marks=pytest.mark.sandbox)]
)
def test_the_importer_is_told_why_it_does_not_load(cli, write, isolation):
    write("class/alpha.py", ALPHA)
    write("class/fair.py", bot(top="if __name__ == '__main__':\n    import alpha"))
    write("class/nested/bot.py", COPIES[0])
    for number, copy in enumerate([*COPIES, "Mine = __import__('al' + 'pha').Mine"]):
        write(f"class/copy{number}.py", copy)
    found = rows(cli(*flags("class", games=4), "--isolation", isolation))
    assert [found.pop(name)["games"] for name in ("alpha", "fair")] == [4, 4]
    assert ["'alpha' is another entrant's bot" in r["error"] for r in found.values()] == [True] * 6


SMART = "from bot import Mine\nclass Smart(Mine):\n    depth = 2\n"
LAST = "import smart as s\nclass Last(s.Smart): pass"


@pytest.mark.parametrize(
    ("files", "main"),
    [
        ({"bot.py": ALPHA, "smart.py": SMART}, "smart.py"),
        ({"bot.py": bot(), "smart.py": SMART, "a.py": LAST}, "a.py"),
        ({"bot.py": ALPHA, "smart.py": "from bot import *\nclass Mine(Mine): pass"}, "smart.py"),
        ({"bot.py": ALPHA, "smart.py": SMART + "    def broken("}, "smart.py"),
        ({"bot.py": ALPHA, "work.ipynb": notebook("%pip install x", SMART)}, "work.py"),
        ({"bot.py": ALPHA, "bot.ipynb": notebook(SMART)}, "bot_ipynb.py"),
        ({"bot.py": ALPHA, "n.ipynb": notebook("%run bot.py", "class S(Mine): pass")}, "n.py"),
        ({"bot.py": "from agent import Mine", "agent.py": bot()}, "bot.py"),
        ({"bot.py": "from agent import Mine", "agent.py": bot(), "smart.py": SMART}, "smart.py"),
        ({"bot.py": ALPHA, "test_bot.py": SMART}, "bot.py"),
    ],
)
def test_the_most_derived_bot_plays(given, write, files, main):
    exported = read(write("week.zip", moodle({"Ann": files})))
    in_a_run = read("week.zip", by_person=False)
    for found in (exported, in_a_run, given(files, "ann")):
        (entrant,) = found.values()
        assert (entrant.problem, Path(entrant.target).name) == ("", main)
        assert {name for name in files if name.endswith(".py")} - {"test_bot.py"} <= {*entrant.code}


def test_a_package_that_only_a_notebook_imports_is_no_entry(given):
    files = {"lib/a.py": "", "ann.ipynb": notebook(bot(top="import lib.a")), "ben.py": bot()}
    found = given(files)
    assert (sorted(found), sorted(found["ann"].code)) == (["ann", "ben"], ["ann.py", "lib/a.py"])


def test_a_starter_may_have_any_name(write):
    files = {"start.py": ALPHA, "work.py": SMART.replace("from bot", "from start")}
    assert read(write("ann.zip", zipped(files)))["ann"].target.endswith("work.py")


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({"bot.py": ALPHA, "a.py": SMART, "b.py": SMART + "    n = 1"}, "a.py and b.py"),
        (
            {"bot.py": ALPHA + "class Own(Mine): pass", "a.ipynb": notebook(SMART)},
            "a.ipynb and bot",
        ),
    ],
)
def test_two_bots_that_extend_one_are_ambiguous(write, files, names):
    assert f"ambiguous: {names}" in read(write("w.zip", moodle({"Ann": files})))["Ann"].problem


SUM = " + ".join(["x[0] * 0.5"] * 1500)
VALID = {
    "deep.py": f"def f(x): return ({SUM}).item()\n{bot()}",
    "base.py": bot(top=f"x = [1]\nclass A([object][int({SUM}) * 0]): pass"),
    "long.py": bot(top=f"def f():\n    import {'a' * 300}\nT = '\\0', '\\ud800', '{'b' * 5000}'"),
    "huge.py": bot(top=f"def f(): __import__(0x{'f' * 9000})"),
    "data/bot.py": bot(),
    os.fsdecode(b"caf\xe9.py"): bot(),
}
ODD = {
    "null.py": bot() + "\0",
    "brackets.py": "(" * 5000,
    "nested.ipynb": "[" * 100_000,
    "cells.ipynb": '{"cells": [{"cell_type": "code", "source": [1], "metadata": 2}]}',
    "magics.ipynb": notebook("!ls\n" * 5000, bot()),
}


@pytest.mark.slow
def test_valid_python_plays_and_odd_files_cost_only_their_owners(cli, write):
    for name, text in (VALID | ODD).items():
        write(f"class/{name}", text)
    write(os.fsdecode(b"class/data/caf\xe9.txt"), "")
    found = rows(cli(*flags("class", games=12), "--isolation", "process"))
    assert {name for name, row in found.items() if row["error"]} == {Path(n).stem for n in ODD}
    assert len(found) == len(VALID | ODD)


def test_a_file_that_is_too_long_to_parse_keeps_its_helpers(given):
    long = bot(top=f"def f():\n    import tools\nW = [{'0.5,' * 2_000_000}]")
    found = given({"ann.py": long, "tools.py": "", "ben.py": bot()})
    assert (sorted(found), sorted(found["ann"].code)) == (["ann", "ben"], ["ann.py", "tools.py"])


def test_an_unexpected_error_costs_only_its_owner(given, monkeypatch):
    prepare = hand_ins.prepare
    monkeypatch.setattr(hand_ins, "prepare", lambda files: 1 / (len(files) - 2) and prepare(files))
    found = given({"ann/a.py": bot(), "ann/b.txt": "", "ben/a.py": bot()})
    assert "ZeroDivisionError" in found["ann"].problem
    assert not found["ben"].problem
