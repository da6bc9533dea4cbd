"""A notebook gives the bot that Jupyter would give."""

import importlib
import os
import re
import sys
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from cardcore import load_game
from cardcore_tournaments import League
from cardcore_tournaments.entries.finding.folders import FolderReader
from cardcore_tournaments.entries.specs import read_one
from cardcore_tournaments.hosting.pools.foreground import ForegroundPool
from cardcore_tournaments.hosting.processes import watchdog
from cardcore_tournaments.hosting.runtime.loader import registry
from cardcore_tournaments.hosting.workers.job import Job
from hand_ins import notebook
from runs import bot, exported, faults_of, flags, rows

# Its constructor fails unless the notebook has left X at 1.
BOT = bot(extra="def __init__(self):\n    assert X == 1, X")
ISOLATIONS = ["worker", "process", pytest.param("sandbox", marks=pytest.mark.sandbox)]


@pytest.fixture
def check(write):
    """Load a notebook in this process, and make its bot."""

    def load(*cells):
        write("mine.ipynb", notebook(*cells))
        entrant = replace(read_one("mine.ipynb", registry()), isolation="worker")
        job = Job(load_game("oh-hell").config, 4, (entrant,))
        with closing(ForegroundPool(job, divert_output=False)) as pool:
            return pool.submit("check", 0).result()

    return load


@pytest.mark.parametrize(
    "cells",
    [
        ["X = 0\ndef train(input=1):\n    global X\n    X = input", BOT, "train()"],
        ["!echo a \\\n   b\nX = 1", BOT],
        ["%matplotlib inline\n%pip install nothing\n%load_ext autoreload\nlen?\nX = 1", BOT],
        ["%time X = int('1')", BOT],
        ["X = %time 2 - 1", BOT],
        ["def f():\n    %time y = 1\n    !ls\n    return y\nX = f()", BOT],
        ["\n%%time\n!ls\nX = 1", BOT],
        ["%%capture\nX = 1\n" + BOT],
        ["X = 1", "%%bash\nX=2", "%%timeit -n 5\nX = 2", BOT],
        ["L = []\n%timeit -n1 -r 1 L.append(0)\nX = len(L)", BOT],
        ["files = !ls\nX = 1 + len(files)", BOT],
        ["display(1)\nget_ipython().system('ls')\nX = 1", BOT],
        ["from IPython import get_ipython\n!ls\nX = 1", BOT],
        ["   X = 1", BOT],
        ["X = 1", "from __future__ import annotations", "def f(a: Later): pass", BOT],
        ["import asyncio\nX = await asyncio.sleep(0, 1)", BOT],
        ["X = 0\nif __name__ == '__main__':\n    X = 1", BOT],
        ["X = 1", ("X = 2", "skip"), BOT],
        ["X = 1", bot(extra="def __init__(self): 1 / 0"), "old = Mine", BOT],
        ["X = 2", BOT, "class Later(Mine):\n    def __init__(self): pass"],
        ["import pickle\nclass A: n = 1\nX = pickle.loads(pickle.dumps(A())).n", BOT],
        ["import os\nX = int(os.environ['MPLBACKEND'] == 'agg')", BOT],
        ["%%writefile helper.py\nX = 1", "%run helper.py", BOT],
        [
            "%%writefile lib/a.py\nX = 0",
            "%%writefile -a lib/a.py\n\nX = 1",
            "from lib.a import X",
            BOT,
        ],
        ['%%writefile "my data/x.txt"\n1', "X = int(open('my data/x.txt').read())", BOT],
        ["%%file x\n0", "A = open('x').read()", "%%file -a x\n0", "X = 1 + int(A)", BOT],
        ["%%writefile a/x\n1", "%cd a\nX = int(open('x').read())", BOT],
        ["%%writefile bot.py\nX = 1\n", "%%writefile --append bot.py\n" + BOT],
        ["%%writefile 'my-bot.py'\nX = 0\n" + BOT.replace("X == 1", "open('w')"), "open('w', 'w')"],
        ["%%writefile /content/mine.py\nX = 1\n" + BOT],
        [BOT, "%%writefile agent.py\nX = 1\n" + BOT, "from agent import Mine"],
        ["%%writefile bot.py\n" + BOT, "import bot\nclass B(bot.Mine):\n    def __init__(s): pass"],
        ["X = (" + " + ".join(["0"] * 1500) + " + 1).real", BOT],
    ],
)
def test_it_runs_as_in_jupyter_and_leaves_nothing_behind(check, cells):
    before = {*Path(tempfile.gettempdir()).glob(f"cardcore-notebook-*-{os.getpid()}-*")}
    checked = check(*cells)
    assert (checked.fault, checked.skipped) == (None, ())
    assert os.listdir() == ["mine.ipynb"]
    assert {*Path(tempfile.gettempdir()).glob(f"cardcore-notebook-*-{os.getpid()}-*")} == before


@pytest.mark.slow
def test_numba_may_be_asked_to_cache(check):
    assert not check("import numba\n@numba.njit(cache=True)\ndef f(): return 1\nX = f()", BOT).fault


@pytest.mark.slow
def test_numba_may_first_be_noticed_while_it_compiles(check, monkeypatch):
    lock = importlib.import_module("numba.core.compiler_lock").global_compiler_lock
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    monkeypatch.setattr(os, "numbas_lock", lock, raising=False)
    checked = check("import os\nwith os.numbas_lock:\n    import colorsys\nX = 1", BOT)
    assert (checked.fault, checked.skipped) == (None, ())


def test_it_has_the_helpers_and_the_data_that_lie_beside_it(check, write):
    write("helper.py", "A = 1")
    write("script.py", "_B = 1")
    write("data/c.txt", "1")
    write("d.txt", "1")
    reads = "X = helper.A * _B * int(open('data/c.txt').read()) * int(open('d.txt').read())"
    writes = "%%writefile data/c.txt\n2", "open('d.txt', 'w').close()"
    checked = check("import helper\n%run script.py", reads, *writes, BOT)
    assert (checked.fault, checked.skipped) == (None, ())
    assert Path("data/c.txt").read_text() == Path("d.txt").read_text() == "1"


@pytest.mark.parametrize(
    ("cell", "line"),
    [
        (
            "import otter",
            "line 1: `import otter` raised ModuleNotFoundError: No module named 'otter'",
        ),
        ("\n!a \\\n b\n[1 / 0 for _ in 'a']", "line 4: `[1 / 0 for _ in 'a']` raised ZeroDivision"),
        (
            "%%time\n\nmax([0], key=lambda n: 1 / n)",
            "line 3: `max([0], key=lambda n: 1 / n)` raised",
        ),
        ("X = 2\ndef (", "line 2: `def (` raised SyntaxError: invalid syntax"),
        ("X = 2\0", "line 1: `X = 2 ` raised"),
        ("X = input()", "line 1: `X = input()` raised EOFError"),
        ("exit()", "line 1: `exit()` raised SystemExit"),
        ("open(__file__ + 'x')", "line 1: `open(__file__ + 'x')` raised FileNotFoundError"),
        ("from json import nothing", "line 1: `from json import nothing` raised ImportError"),
    ],
)
def test_a_statement_that_raises_is_skipped_and_listed(check, cell, line):
    checked = check("X = 1", cell, BOT)
    assert checked.fault is None
    (skipped,) = checked.skipped
    assert skipped.startswith(f"code cell 2, {line}")
    assert "/" not in skipped.partition(" raised ")[2]


@pytest.mark.parametrize("name", ["../out.py", "a/../../out.txt", "~/out.txt", "{}/out.txt"])
def test_nothing_is_written_outside_its_folder(check, tmp_path, name):
    (skipped,) = check("X = 1", f"%%writefile {name.format(tmp_path)}\n1", BOT).skipped
    assert "outside the notebook's own folder" in skipped
    assert os.listdir() == ["mine.ipynb"]


def test_the_list_of_skipped_statements_is_short(check):
    skipped = check("X = 1\n" + f"raise ValueError('{'a' * 900}')\n" * 50, BOT).skipped
    assert (len(skipped), skipped[-1]) == (20, "31 more statements")
    assert max(map(len, skipped)) <= 300


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (
            ["import nothing\ndef train():\n    nothing.fit()", BOT, "\ntrain()"],
            [
                "mine.ipynb, code cell 3, line 2, `train()`",
                "function train (code cell 1, line 3): NameError",
                "tag `skip`",
                "`import nothing` raised ModuleNotFoundError",
            ],
        ),
        (["%%writefile t.py\ndef fit(): 1 / 0", "import t\nt.fit()", BOT], ["fit (t.py, line 1)"]),
        (
            ["from cardcore_bots.greedy import Greedy", "class Mine(Greedy):\n    def play(self)"],
            ["mine.ipynb defines no bot", "code cell 2, line 2: `def play(self)` raised Syntax"],
        ),
        ([BOT, "class Other(Bot): pass"], ["Name one, as in mine.ipynb:Mine"]),
    ],
)
def test_a_notebook_without_a_whole_bot_is_refused(check, cells, words):
    message = check(*cells).fault.message
    assert [word for word in words if word not in message] == []


@pytest.mark.parametrize("cell", [BOT, "x = 1"])
def test_outputs_and_metadata_do_not_change_a_digest(write, cell):
    texts = notebook(cell), notebook(cell, output="again"), notebook(cell + "\ny = 2")
    first, second, third = (FolderReader()(write("n.ipynb", text))[0].digests for text in texts)
    assert first == second != third


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ISOLATIONS)
def test_a_run_says_what_was_skipped_and_where_a_fault_was(cli, write, isolation):
    cells = "%%writefile x.txt\n1", "import otter", bot(bid="open('x.txt')", play="1 / 0")
    write("class/ann.ipynb", notebook(*cells))
    result = cli(*flags("class", "random", games=4), "--isolation", isolation)
    assert "notebook of ann: code cell 2, line 1: `import otter` raised" in result.stderr
    faults = [fault for _, fault in faults_of(exported(cli))]
    line = cells[2].splitlines().index("        1 / 0") + 1
    messages = {fault["message"] for fault in faults}
    assert messages == {f"ZeroDivisionError: division by zero (code cell 3, line {line})"}
    assert f'ann.ipynb, code cell 3", line {line}, in play\n    1 / 0' in faults[0]["traceback"]
    assert os.listdir("class") == ["ann.ipynb"]
    assert not Path("x.txt").exists()
    game = next(game["index"] for game in exported(cli) if game["faults"])
    assert "code cell 3" in cli("reproduce", "run.db", game, status=1).stderr


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ISOLATIONS)
def test_trial_games_and_runs_do_no_harm(cli, write, isolation):
    write(
        "ann.ipynb",
        notebook(
            bot(),
            "from cardcore import *\nplay_game(load_game('oh-hell').rules(4), [Mine] * 4)",
            "from cardcore_tournaments import run\nrun(bots=['random'], games=4, workers=1)",
            "run(bots=[__file__, 'random'], games=4, foreground=True)",
        ),
    )
    result = cli(*flags("ann.ipynb", "random", games=4), "--isolation", isolation)
    assert (rows(result)["ann"]["games"], rows(result)["ann"]["faults"]) == (4, 0)
    assert re.findall(r"notebook of ann: code cell (\d)", result.stderr) == ["4"]
    assert not Path("results").exists()


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ISOLATIONS)
def test_a_slow_cell_is_named(cli, write, monkeypatch, isolation):
    monkeypatch.setattr(watchdog, "LOAD_TIME", 1)
    write("ann.ipynb", notebook("def train():\n    while True: pass", bot(), "train()"))
    words = *flags("ann.ipynb", "random"), "--move-time", 0.1, "--isolation", isolation
    said = " ".join(cli(*words, status=2).stderr.split())
    assert "1 s to load, in code cell 3, line 1. If the bot does not need that cell" in said


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ISOLATIONS)
def test_a_leagues_copy_plays_and_stays_as_it_is(write, isolation):
    write("short.yaml", "extends: oh-hell\nplayers: 3\ndeals: 2")
    cells = "%%writefile bot.py\n" + bot(bid="open('w.txt')"), "open('w.txt', 'w').close()"
    league = League.new("L", games="short.yaml", anchors=["random", "greedy"], isolation=isolation)
    league.add(write("ann.ipynb", notebook(*cells)))
    stored = {*Path("L/bots").rglob("*")}
    league.play(3, workers=1)
    assert {(row.status, row.faults) for row in league.standings()} == {("rated", 0)}
    assert {*Path("L/bots").rglob("*")} == stored


@pytest.mark.slow
def test_bots_check_lists_what_was_skipped_once(shell, write):
    write("short.yaml", "extends: oh-hell\nplayers: 3\ndeals: 2")
    write("ann.ipynb", notebook("import otter", bot()))
    words = "--game", "short.yaml", "--games", 0, "--isolation", "process"
    done = shell("bots", "check", "ann.ipynb", *words)
    assert (done.stdout + done.stderr).count("code cell 1, line 1: `import otter` raised") == 1
