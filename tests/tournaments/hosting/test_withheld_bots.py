"""A hand-in cannot import the shipped bots that its league withholds."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib import import_module
from pathlib import Path

import pytest

import cardcore_bots
from cardcore.loading.shipped_bots import AllowedBots
from cardcore_tournaments.hosting.sandbox.masks import masks_for
from hosted import program
from leagues import edit_settings, short_league
from runs import bot, exported, faults_of
from sandboxing import linux_only

pytestmark = pytest.mark.slow
SANDBOX = pytest.param("sandbox", marks=[pytest.mark.sandbox, linux_only])
EVENT = "league/events/short-4.db"
PACKAGE = Path(cardcore_bots.__file__).parent
REFUSAL = "The league withholds the shipped bot '{}'. A hand-in may import only random and greedy."
TOP = """
import gc, glob, importlib, importlib.metadata, json, pickle, runpy, subprocess, warnings
from pathlib import Path
import cardcore, cardcore_bots
from cardcore.rl import CardEnv
warnings.simplefilter("error")
HERE = Path(cardcore_bots.__file__).parent

def statement(code):
    exec(code, {})

def child(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr.splitlines()[-1])

def descendants(cls):
    return [name for sub in cls.__subclasses__() for name in (sub.__name__, *descendants(sub))]
"""
IMPORTS = {
    "import": "statement('import cardcore_bots.heuristic')",
    "from module": "statement('from cardcore_bots.heuristic import Heuristic')",
    "from package": "statement('from cardcore_bots import heuristic')",
    "submodule": "statement('from cardcore_bots.heuristic.odds import CardCounter')",
    "importlib": "importlib.import_module('cardcore_bots.' + 'heuristic')",
    "builtin": "__import__('cardcore_bots.heur' + 'istic')",
    "run_module": "runpy.run_module('cardcore_bots.heuristic.odds')",
    "pickle": "pickle.loads(b'ccardcore_bots.heuristic\\nHeuristic\\n.')",
    "entry point": "importlib.metadata.entry_points(group='cardcore')['heuristic'].load()",
    "environment": "CardEnv('oh-hell', bots={1: 'heuristic'})",
    "child": "child('import cardcore_bots.heuristic')",
}
IN_MEMORY = {
    "modules": "sorted(n for n in sys.modules if n.startswith('cardcore_bots.'))",
    "classes": "sorted({'Heuristic', 'Policy', 'Search', 'Greedy'} & {*descendants(Bot)})",
    "objects": "gc.unfreeze() or sorted({o.__module__ for o in gc.get_objects() "
    "if type(o) is type(child) and str(o.__module__).startswith('cardcore_bots.')})",
    "registry": "sorted(cardcore.Registry().offered('bot'))",
}


def reporter(attempts):
    """The source of a bot that reports, in its output, each expression's value or error."""
    table = "".join(f"    {name!r}: lambda view: {code},\n" for name, code in attempts.items())
    return bot(
        top=f"{TOP}\nREFUSAL = {REFUSAL.format('heuristic')!r}\nATTEMPTS = {{\n{table}}}",
        bid="""
        if view.history or view.seat:
            return view.legal[0]
        found = {}
        for name, attempt in ATTEMPTS.items():
            try:
                found[name] = attempt(view)
            except Exception as error:
                found[name] = "refused" if REFUSAL in str(error) else str(error)[-130:]
        print(json.dumps(found, default=repr, indent=0))
        raise RuntimeError
        """,
    )


def report_of(cli, name="ann"):
    """What a `reporter` found. It is all that the bot printed, so it had no warning."""
    faults = faults_of(exported(cli, EVENT))
    assert {seat.split()[0] for seat, _ in faults} <= {"ann", "ben", "cleo"}
    return json.loads(next(f["output"] for seat, f in faults if seat.startswith(name)))


def play(league, *specs):
    league.add(*specs)
    league.play(4, workers=1)
    return {row.name: row for row in league.standings()}


@pytest.mark.parametrize("isolation", [SANDBOX, "process", "worker", "spawn"])
def test_every_way_to_import_fails_for_a_hand_in_and_not_for_an_anchor(
    cli, write, isolation, monkeypatch
):
    if isolation == "spawn":
        monkeypatch.setenv("CARDCORE_START_METHOD", "spawn")
    write("model.py", "from cardcore_bots.heuristic import Heuristic")
    league = short_league(
        isolation=isolation.replace("spawn", "process"),
        anchors=["heuristic", "model.py"],
        move_time=60,
    )
    write("class/ann.py", reporter(IMPORTS))
    write("class/ben.py", reporter(IN_MEMORY))
    write("class/dan.py", "from cardcore_bots.policy import Policy\nclass Mine(Policy): pass")
    write("class/eve.py", "from cardcore_bots.greedy import Greedy\nclass Mine(Greedy): pass")
    rows = play(league, "class")
    assert report_of(cli) == dict.fromkeys(IMPORTS, "refused")
    modules = ["cardcore_bots.greedy", "cardcore_bots.random_bot"]
    assert report_of(cli, "ben") == {
        "modules": modules,
        "classes": ["Greedy"],
        "objects": modules,
        "registry": ["greedy", "random"],
    }
    assert rows["dan"].status == "not-entered" and REFUSAL.format("policy") in rows["dan"].reason
    assert "ModuleNotFoundError" not in rows["dan"].reason and "install" not in rows["dan"].reason
    assert all(rows[n].games and not rows[n].faults for n in ("heuristic", "model", "eve"))


@pytest.mark.parametrize("isolation", [SANDBOX, "process"])
def test_a_command_is_held_to_the_same_bots(cli, write, isolation):
    league = short_league(isolation=isolation, move_time=60)
    specs = [
        program(write, name, start=f"import cardcore_bots.{module}").replace(" -S ", " ")
        for name, module in (("ann", "greedy"), ("ben", "policy"))
    ]
    rows = play(league, *specs)
    assert rows["ann"].games and not rows["ann"].faults
    assert rows["ben"].status == "not-entered" and "A hand-in may import only" in rows["ben"].reason


def files_seen(*roots):
    """An expression for the files of every package of shipped bots that lies below the roots."""
    return (
        f"sorted({{os.path.join(parent, name) for root in {[*map(str, roots)]} "
        "for parent, _, names in os.walk(root) if 'cardcore_bots' in parent for name in names})"
    )


SHOWN = ("__init__.py", "greedy.py", "py.typed", "random_bot.py")


@pytest.mark.sandbox
@linux_only
def test_the_sandbox_holds_no_file_of_a_withheld_bot_even_after_a_write(cli, write):
    attempts = {
        "files": files_seen(PACKAGE.parent),
        "write": "Path('note').write_text('x')",
        "plant": "(HERE / 'policy.py').touch()",
        "without the hook": "child('import os; os.environ.clear(); import cardcore_bots.policy')",
    }
    write("ann.py", reporter(attempts))
    league = short_league(isolation="sandbox", move_time=60)
    play(league, "ann.py")
    league.play(12, workers=1)
    reports = [json.loads(fault["output"]) for _, fault in faults_of(exported(cli, EVENT))]
    assert len(reports) >= 3
    for found in reports:
        assert found["files"] == [str(PACKAGE / name) for name in SHOWN]
        assert found["write"] == 1 and "Read-only" in found["plant"]
        assert "No module named" in found["without the hook"]


@pytest.mark.sandbox
@linux_only
def test_an_installed_copy_is_hidden_under_each_of_its_paths(cli, write, tmp_path_factory):
    """The layout is that of a wheel in a virtual environment, whose `lib64` links to `lib`."""
    home = tmp_path_factory.mktemp("venv")
    venv.create(home, symlinks=True)
    (packages,) = home.glob("lib/*/site-packages")
    for name in ("", "_rules", "_games", "_bots", "_tournaments"):
        source = Path(import_module(f"cardcore{name}").__file__).parent
        shutil.copytree(source, packages / source.name, ignore=shutil.ignore_patterns("*.nb?"))
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    shutil.copytree(packages / "cardcore_bots", home / "lib/python2.9/site-packages/cardcore_bots")
    write("ann.py", reporter({"here": "str(HERE)", "files": f"len({files_seen(home)})"}))
    short_league(isolation="sandbox", move_time=60)
    for words in (["add", "league", "ann.py"], ["play", "league", "--games", "4"]):
        python = [home / "bin/python", "-P", "-m", "cardcore_tournaments"]
        subprocess.run([*python, "league", *words], check=True, capture_output=True)
    paths = 2 * len([*home.glob("lib*")])
    assert report_of(cli) == {"here": str(packages / "cardcore_bots"), "files": paths * len(SHOWN)}


def test_the_users_own_packages_are_masked_though_python_does_not_use_them(write):
    packages = write("site-packages/cardcore_bots/greedy.py", "").parents[1]
    write("site-packages/cardcore_bots/search/networks/weights.npz", "")
    masks = masks_for((str(packages),), AllowedBots(["greedy"]))
    assert masks == ((str(packages / "cardcore_bots"), ("greedy.py",)),)


def test_caches_that_are_kept_elsewhere_are_hidden_too(write, tmp_path, monkeypatch):
    names = "lookahead", "networks", "search", "training"
    compiled = [write(f"share/numba/{name}_0a1b/code.nbc", "").parent for name in names]
    write("share/numba/kernel_2c3d/step.nbc", "")
    bytecode = write(Path("share/bytecode", *PACKAGE.resolve().parts[1:], "policy.pyc"), "").parent
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(compiled[0].parent))
    monkeypatch.setattr(sys, "pycache_prefix", str(tmp_path / "share/bytecode"))
    masks = masks_for((str(tmp_path / "share"),), AllowedBots(["greedy"]))
    assert masks == tuple((str(folder), ()) for folder in (bytecode, *compiled))


@pytest.mark.sandbox
@linux_only
def test_the_tools_for_authors_work_with_every_bot_withheld(cli, write):
    attempts = {
        "sample": "bool(view.sample(__import__('random').Random(1)).legal)",
        "rollouts": "len(view.rollouts(__import__('random').Random(1), 2)) == len(view.legal)",
        "game": "cardcore.load_game('hearts').rules().players == 4",
        "pickle": "pickle.loads(pickle.dumps(view)).hand == view.hand",
        "environment": "CardEnv('oh-hell', bots={1: Mine}) is not None",
        "play": "not cardcore.play_game(view.rules, [Plain] * 4).faults",
        "plugins": "not any(plugin.error for plugin in cardcore.Registry()._plugins)",
    }
    plain = "type('Plain', (Bot,), dict.fromkeys(['bid', 'play'], Bot.choose))"
    write(
        "ann.py", reporter({name: code.replace("Plain", plain) for name, code in attempts.items()})
    )
    play(short_league(isolation="sandbox", shipped_bots=[], move_time=60), "ann.py")
    assert report_of(cli) == dict.fromkeys(attempts, True)


@pytest.mark.parametrize("isolation", [SANDBOX, "process"])
@pytest.mark.parametrize(("name", "other"), [("policy", "search"), ("search", "policy")])
def test_an_allowed_bot_plays_as_it_does_elsewhere(cli, write, isolation, name, other):
    source = f"from cardcore_bots.{name} import {name.title()} as Base\nclass Mine(Base): pass"
    write("class/ann.py", source)
    write("class/ben.py", source.replace(name, other).replace(name.title(), other.title()))
    write(
        "class/cleo.py",
        reporter(
            {"files": files_seen(PACKAGE.parent).replace("os.path.join(parent, name)", "name")}
        ),
    )
    league = short_league(isolation=isolation, shipped_bots=[name], move_time=60)
    rows = play(league, "class")
    assert rows["ann"].games and not rows["ann"].faults
    assert f"withholds the shipped bot '{other}'" in rows["ben"].reason
    if isolation == "sandbox":
        files = report_of(cli, "cleo")["files"]
        assert "weights.npz" in files and ("monte_carlo.py" in files) == (name == "search")
    game = next(g for g in exported(cli, EVENT) if "ann v1" in g["seats"])
    review = cli("replay", EVENT, game["index"], "--ask", "class/ann.py", "--seat", "ann v1").stdout
    assert "agrees" in review and "prefers" not in review


def test_a_league_without_the_key_withholds_nothing(write):
    write("ann.py", "from cardcore_bots.heuristic import Heuristic\nclass Mine(Heuristic): pass")
    row = play(short_league(isolation="worker", shipped_bots=None), "ann.py")["ann"]
    assert row.games and not row.faults


def test_a_refused_hand_in_plays_once_its_bot_is_allowed(write):
    write("ann.py", "from cardcore_bots.heuristic import Heuristic\nclass Mine(Heuristic): pass")
    league = short_league()
    assert play(league, "ann.py")["ann"].status == "not-entered"
    edit_settings("league", shipped_bots=["Heuristic"])
    league.play(4, workers=1)
    assert next(row for row in league.standings() if row.name == "ann").games


def test_reproduce_and_replay_withhold_what_the_league_did(cli, shell, write):
    write("ann.py", bot(bid="import cardcore_bots.heuristic"))
    play(short_league(), "ann.py")
    # The record of the games decides, and not the settings of today.
    edit_settings("league", shipped_bots=None)
    game = next(game["index"] for game in exported(cli, EVENT) if game["faults"])
    again = f"It fails again (error): WithheldImportError: {REFUSAL.format('heuristic')}"
    for flags in ([], ["--bot", "ann.py"], ["--isolation", "worker"]):
        assert again in cli("reproduce", EVENT, game, *flags, status=1).stderr
    debugged = shell("reproduce", EVENT, game, "--bot", "ann.py", "--pdb", status=1, input="q\n")
    assert again in debugged.stderr and "(Pdb)" in debugged.stdout + debugged.stderr
    cli("reproduce", EVENT, game, "--bot", "heuristic")
    (copy,) = Path("league/bots").glob("*/ann.py")
    asked = cli("replay", EVENT, game, "--ask", copy, "--isolation", "worker").stdout
    assert "prefers nothing (WithheldImportError" in asked
    # A file that is no hand-in is the teacher's own.
    assert "prefers nothing" not in cli("replay", EVENT, game, "--ask", "ann.py").stdout
