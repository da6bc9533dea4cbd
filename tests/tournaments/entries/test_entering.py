"""How bots are named, found and loaded."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from cardcore import InputError, Registry
from cardcore_bots.random_bot import Random
from cardcore_tournaments import run
from cardcore_tournaments.entries.entrants import name_apart
from cardcore_tournaments.entries.specs import read_spec
from cardcore_tournaments.hosting.processes import watchdog
from runs import ROOT, bot, exported, faults_of, flags, rows

pytestmark = pytest.mark.slow


def entrants(*specs):
    registry = Registry()
    return name_apart(entrant for spec in specs for entrant in read_spec(spec, Path(), registry))


def test_a_spec_holds_a_name_a_class_and_typed_options(write):
    write("a/mine.py", bot())
    (one,) = entrants("Ann=a/mine.py:Mine:depth=3,rate=0.5,bold=true,style=a:b")
    assert (one.name, one.class_name) == ("Ann", "Mine")
    assert one.options == {"depth": 3, "rate": 0.5, "bold": True, "style": "a:b"}
    assert entrants("a/mine.py:depth=3")[0].options == {"depth": 3}


def test_default_names_come_from_the_file_and_never_clash(write):
    for name in ("v1/bot.py", "v1/x.py", "v2/x.py"):
        write(name, bot())
    specs = ("v1/bot.py", "v1/x.py", "v2/x.py", "RANDOM", "random", "v2/x.py:n=1")
    names = ["v1", "x", "x-2", "random", "random-2", "x(n=1)"]
    assert [entrant.name for entrant in entrants(*specs)] == names


def test_options_reach_the_constructor_and_rng_is_there_without_super(cli, write):
    extra = "def __init__(self, level):\n    self.level, self.luck = level, self.rng.random()"
    write("mine.py", bot(bid="return self.level", extra=extra))
    cli(*flags("mine.py:level=2"))
    assert {bid for game in exported(cli) for deal in game["deals"] for bid in deal["bids"]} == {2}


@pytest.mark.parametrize("isolation", ["worker", "process"])
def test_each_folder_gets_its_own_helpers(cli, write, isolation):
    imports = [
        ("import utils", "return utils.BID"),
        ("", "from utils import BID; return BID"),
        ("import importlib", "return importlib.import_module('utils').BID"),
    ]
    for number, (top, bid) in enumerate(imports):
        write(f"class/s{number}/bot.py", bot(top=top, bid=bid))
        write(f"class/s{number}/utils.py", "from lib.deep import BID")
        write(f"class/s{number}/lib/deep.py", f"BID = {number}")
    write(
        "class/s3.py", bot(top="import random, utils", bid="return utils.BID * random.choice([1])")
    )
    write("class/utils.py", "BID = 1")
    write("class/random.py", bot(top="import random; random.random()"))
    standings = rows(cli(*flags("class/", games=20), "--isolation", isolation))
    assert sorted(standings) == ["random", "s0", "s1", "s2", "s3"]
    bids = {
        pair for g in exported(cli) for pair in zip(g["seats"], g["deals"][0]["bids"], strict=True)
    }
    assert bids == {("random", 0), ("s0", 0), ("s1", 1), ("s2", 2), ("s3", 1)}


@pytest.mark.parametrize("isolation", ["worker", "process"])
def test_a_bot_that_cannot_be_loaded_costs_only_itself(cli, write, isolation):
    broken = {
        "syntax": ("def (", "SyntaxError"),
        "exits": ("import sys\nsys.exit(3)", "SystemExit: 3 (exits.py, line 2)"),
        "asks": ("input()", "EOFError"),
        "dies": ("import os; os._exit(7)", "status 7"),
        "empty": ("", "defines no bot"),
        "needy": (bot(extra="def __init__(self, x): pass"), "TypeError"),
        "two": (bot() + "class Other(Bot): pass", "Mine and Other"),
    }
    for name, (source, _) in broken.items():
        write(f"class/{name}.py", source)
    write("class/fine.py", bot())
    result = cli(*flags("class", "greedy"), "--isolation", isolation)
    standings = rows(result)
    assert set(list(standings)[:2]) == {"fine", "greedy"}
    assert (standings["fine"]["games"], standings["fine"]["faults"]) == (8, 0)
    for name, (_, message) in broken.items():
        assert message in standings[name]["error"]
        assert f"{name} cannot be loaded" in result.stderr
    assert "sys.exit(3)" in cli("faults", "run.db", "--bot", "exits").stdout


def test_each_bot_unpickles_its_own_helpers_classes(cli, write):
    top = "import pickle, utils\nMODEL = pickle.loads(b'cutils\\nModel\\n.')"
    for number in range(2):
        write(f"class/s{number}/bot.py", bot(top=top, bid=f"assert MODEL.n == {number}"))
        write(f"class/s{number}/utils.py", f"class Model: n = {number}")
    assert [row["faults"] for row in rows(cli(*flags("class/"))).values()] == [0, 0]


def test_ordinary_layouts_load_and_keep_to_their_own_helpers(cli, write):
    path = "sys.path.insert(0, os.path.join(os.path.dirname(__file__), 'src'))"
    for name in ("ann", "ben"):
        write(
            f"class/{name}/bot.py",
            bot(top=f"{path}\nimport helper", bid=f"assert helper.OWNER == '{name}'"),
        )
        write(f"class/{name}/src/helper.py", f"OWNER = '{name}'")
    write("class/deep/bot.py", bot(top="from src.ai.core import x"))
    write("class/deep/src/ai/core.py", "x = 1")
    write("class/pkg/bot.py", bot(top="from pkg import utils"))
    write("class/pkg/utils.py", "")
    write("class/click.py", bot())
    write("class/base.py", "from cardcore import Bot\nclass Base(Bot): pass")
    write("class/user.py", bot(top="import click, base\nclick.echo"))
    for misnamed in ("misnamed/mine.py", "gus.PY", "hal.py.txt", "test_pilot.py"):
        write(f"class/{misnamed}", bot())
    write("class/test_ann.py", "def test(): pass")
    result = cli(*flags("class/", games=8, players=None))
    assert {name: row["faults"] for name, row in rows(result).items()} == dict.fromkeys(
        ["ann", "ben", "deep", "pkg", "click", "user", "misnamed", "gus", "hal"], 0
    )
    assert "class, test_pilot.py did not enter" in result.stderr
    assert json.loads(result.stdout)["players"] == 4


def test_a_script_beside_a_bot_is_not_run(write):
    write("ann/bot.py", bot())
    write("ann/train.py", "print('training')")
    assert [entrant.name for entrant in entrants("ann/")] == ["ann"]


def test_numbas_cache_serves_whoever_else_is_entered(cli, write):
    top = "import numba\n@numba.njit(cache=True)\ndef twice(n): return len([n, n])"
    write("z.py", bot(top=top, bid="twice(1)"))
    write("a.py", bot())
    for number, bots in enumerate([["z.py"], ["a.py", "z.py"]]):
        assert rows(cli(*flags(*bots, games=4, out=number)))["z"]["faults"] == 0


def test_a_bot_that_never_finishes_loading_is_stopped(cli, write, monkeypatch):
    monkeypatch.setattr(watchdog, "LOAD_TIME", 0.5)
    write("class/importing.py", "while True: pass")
    write("class/starting.py", bot(extra="def __init__(self): time.sleep(600)"))
    errors = [
        row["error"] for row in rows(cli(*flags("class/", "random"), "--move-time", 0.1)).values()
    ]
    assert [error and "0.5 s to load" in error for error in errors] == [None, True, True]


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
@pytest.mark.parametrize("game", ["short.yaml", "joker"])
def test_the_javascript_example_plays(cli, game):
    script = ROOT / "tournaments/bots/careful.js"
    standings = rows(
        cli(*flags(f"cmd:node '{script}'", "a=random", "b=random", "c=random", game=game, games=4))
    )
    assert standings["careful"]["faults"] == 0
    for played in exported(cli):
        seat, deal = played["seats"].index("careful"), played["deals"][1]
        if game != "joker":
            assert deal["bids"][seat] == sum(card[0] == "A" for card in deal["hands"][seat])


SPEAKER = """
    import json, sys, time
    for line in sys.stdin:
        message = json.loads(line)
        open("heard.jsonl", "a").write(line)
        print("thinking", line, '{{"move": "AS"}}', flush=True)
        if message["type"] == "start":
            print(json.dumps({{"id": message["id"], "protocol": {protocol}}}), flush=True)
        elif message["type"] == "ask":
            move = message["view"]["legal"][0]
            {trouble}
            print("no newline", json.dumps({{"id": message["id"], "move": move}}), flush=True)
"""


def speaker(write, trouble="pass", protocol=1):
    write("speaker.py", SPEAKER.format(trouble=trouble, protocol=protocol))
    return f"cmd:'{sys.executable}' speaker.py"


def test_a_command_plays_as_the_same_bot_in_python_does_whatever_else_it_prints(cli, write):
    write("mine.py", bot())
    others = ("a=greedy", "b=random", "c=random")
    cli(*flags(f"x={speaker(write)}", *others, games=4))
    cli(*flags("x=mine.py", *others, games=4, out="python.db"))
    assert exported(cli) == exported(cli, "python.db")
    heard = [json.loads(line) for line in Path("heard.jsonl").read_text().splitlines()]
    assert {message["type"] for message in heard} == {"start", "ask", "deal_ended"}
    documented = (ROOT / "docs/protocol.md").read_text()
    keys = {
        key for m in heard for part in (m, m.get("view", {}), m.get("result", {})) for key in part
    }
    assert not [key for key in keys if f"`{key}`" not in documented]
    promised = """
        id type protocol game players seat seed deck sides lowest_wins question view result dealer
        hand_size hand legal turned trump bids won totals leader trick tricks calls announcement
        shown notes score_table number scores adjustments
    """
    assert keys >= {*promised.split()}


@pytest.mark.parametrize(
    ("trouble", "kind"),
    [("move = 99", "illegal"), ("sys.exit('oh no')", "crash"), ("time.sleep(99)", "timeout")],
)
def test_a_command_is_blamed_for_its_faults(cli, write, trouble, kind):
    cli(
        *flags(speaker(write, trouble), "a=greedy", "b=random", players=3, games=3),
        "--move-time",
        0.3,
    )
    faults = faults_of(exported(cli))
    assert {(name, fault["kind"]) for name, fault in faults} == {("speaker", kind)}
    assert ("oh no" if kind == "crash" else '"move": "AS"') in faults[0][1]["output"]


def test_a_command_that_speaks_another_protocol_is_refused(cli, write):
    assert "speaks protocol 2" in cli(*flags(speaker(write, protocol=2)), status=2).stderr


def test_the_python_api_takes_names_and_paths_and_says_so_of_a_class(write):
    named = run(bots={"ann": write("a.py", bot()), "ben": "random"}, games=4, workers=1)
    assert {row.name for row in named.standings} == {"ann", "ben"}
    for bots in ([Random, "greedy"], Random, {"ann": Random()}):
        with pytest.raises(InputError, match="save it in a file"):
            run(bots=bots)


def test_options_after_a_space_get_a_suggestion(cli, write):
    write("t.yaml", "bots:\n  - search: samples=4")
    assert "a colon with no space" in cli("run", "t.yaml", status=2).stderr


def test_a_changed_model_among_the_options_is_noticed(cli, write):
    write("mine.py", bot(extra="def __init__(self, model): pass"))
    write("far/w.npy", "1")
    cli(*flags("mine.py:model=far/w.npy", games=4))
    write("far/w.npy", "2")
    assert "its file model" in cli(*flags("mine.py:model=far/w.npy"), status=2).stderr
