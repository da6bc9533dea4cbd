"""The compiled engine is used while its source is unchanged, and only then."""

import json
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cardcore import extension
from cardcore_tournaments.hosting.sandbox.contents import environment
from runs import ROOT, bot, exported, faults_of
from sandboxing import linux_only

HOOK = runpy.run_path(str(ROOT / "hatch_build.py"))
MODULES, BUILD, SUFFIX = HOOK["MODULES"], HOOK["BUILD"], HOOK["SUFFIX"]
SOURCES = HOOK["sources"]()
FIRST, LAST = map(HOOK["path_of"], (MODULES[0], MODULES[-1]))
needs_extension = pytest.mark.skipif(bool(extension.WHY_NOT_COMPILED), reason=extension.status())

LOOK = """
import importlib, json, sys
modules = [*map(importlib.import_module, sys.argv[1:])]
from cardcore import extension
compiled = [m.__name__ for m in modules if not m.__spec__.origin.endswith(".py")]
print(json.dumps([extension.status(), compiled, [m.__file__ for m in modules]]))
"""


def python(code, *arguments, **variables):
    command = [sys.executable, "-P", "-c", code, *map(str, arguments)]
    env = {**os.environ, "CARDCORE_COMPILED": "", **variables}
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def look(site, modules=MODULES, **variables):
    return json.loads(python(LOOK, *modules, PYTHONPATH=str(site), **variables))


@pytest.fixture
def site(tmp_path):
    """The packages as a wheel installs them, with the extension if it is in use here."""
    left_out = ["*.nb?", "*.npz", *(["__compiled__"] if extension.WHY_NOT_COMPILED else [])]
    for package in map(ROOT.joinpath, HOOK["WHEEL"]["packages"]):
        if any(path.startswith(f"{package.name}/") for path in SOURCES):
            ignore = shutil.ignore_patterns(*left_out)
            shutil.copytree(package, tmp_path / package.name, ignore=ignore)
    return tmp_path


@pytest.fixture
def built(site):
    """As `site`, but with empty files for the extension if there is none."""
    if not (folder := site / BUILD).exists():
        folder.mkdir(parents=True)
        (folder / "digests").write_text(HOOK["digests"](SOURCES))
        for name in (*MODULES, "cardcore__mypyc"):
            (folder / f"{name}{SUFFIX}").touch()
    return site


@pytest.mark.parametrize("path", [FIRST, LAST, "cardcore/__init__.py"])
def test_after_an_edit_every_module_runs_from_source(built, path):
    file = built / path
    before = file.stat()
    # The size and the time stay the same, and only the docstring differs.
    file.write_bytes(b'"""~' + file.read_bytes()[4:])
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    status, compiled, _ = look(built)
    assert f"{path} has changed" in status
    assert "make compile" in status
    assert compiled == []


def test_the_digests_cover_what_a_compiled_module_imports(tmp_path):
    files = {
        "pyproject.toml": "[tool.hatch.build.targets.wheel]\npackages = ['src/p']\n"
        "hooks.custom.compiled = ['p.fast']",
        "src/p/__init__.py": "",
        "src/p/fast.py": "import os\nfrom p.a import LIMIT\ndef f():\n    from p.q import b",
        "src/p/a.py": "import p.far",
        "src/p/q/__init__.py": "",
        "src/p/q/b.py": "",
        "src/p/far.py": "",
    }
    (tmp_path / "src/p/q").mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    hook = runpy.run_path(shutil.copy(ROOT / "hatch_build.py", tmp_path))
    expected = {"p/__init__.py", "p/fast.py", "p/a.py", "p/q/__init__.py", "p/q/b.py"}
    assert hook["sources"]().keys() == expected


def test_the_variable_forces_the_source(built):
    status, compiled, _ = look(built, CARDCORE_COMPILED="0")
    assert ("CARDCORE_COMPILED is 0" in status, compiled) == (True, [])
    assert environment({"CARDCORE_COMPILED": "0"})["CARDCORE_COMPILED"] == "0"


@pytest.mark.slow
@pytest.mark.parametrize("name", [f"cardcore__mypyc{SUFFIX}", "digests"])
def test_a_damaged_build_is_passed_over(built, name):
    (built / BUILD / name).write_text("damaged")
    status, compiled, _ = look(built)
    assert ("cannot be used" in status, compiled) == (True, [])


@pytest.mark.slow
def test_the_build_for_another_python_is_passed_over(built):
    shutil.move(built / BUILD, built / "cardcore/__compiled__/cpython-30")
    status, compiled, _ = look(built)
    assert ("not compiled for this Python" in status, compiled) == (True, [])


@pytest.mark.parametrize("module", [name for name in MODULES if not name.startswith("cardcore.")])
def test_a_module_of_another_package_may_be_imported_first(built, module):
    assert look(built, [module])[0] == look(built, ["cardcore"])[0]


def test_the_version_says_how_the_engine_runs(cli):
    first, second = cli("--version").output.splitlines()
    assert first.startswith("cardcore, version 0.")
    assert second == extension.status()


@needs_extension
def test_unchanged_source_runs_compiled_wherever_it_is_copied(site):
    for path in SOURCES:
        (site / path).touch()
    status, compiled, files = look(site)
    assert (status, compiled) == ("The engine is compiled.", MODULES)
    assert [*map(Path, files)] == [site / HOOK["path_of"](name) for name in MODULES]


@needs_extension
def test_a_traceback_shows_the_lines_of_compiled_code():
    code = """
import traceback
from cardcore.model.seeds import shuffled
try:
    shuffled([1], 1, "\\ud800", 1)
except UnicodeError:
    print(traceback.format_exc())
"""
    assert "purpose.encode()" in python(code)


PLAY = """
import pickle, sys
from cardcore import load_game, play_game
from cardcore_bots.random_bot import Random
views = []
class Keeper(Random):
    def choose(self, view):
        views.append(view)
        return view.legal[0]
    bid = play = choose
ours = [play_game(load_game(g).rules(4), [Keeper] * 4, 1) for g in ("oh-hell", "euchre")], views
"""


@needs_extension
@pytest.mark.slow
@pytest.mark.parametrize(("writer", "reader"), [("0", ""), ("", "0")])
def test_both_kinds_play_alike_and_read_each_others_pickles(tmp_path, writer, reader):
    file = tmp_path / "games.pickle"
    write = "with open(sys.argv[1], 'wb') as file: pickle.dump(ours, file)"
    python(PLAY + write, file, CARDCORE_COMPILED=writer)
    read = "assert views and pickle.load(open(sys.argv[1], 'rb')) == ours"
    python(PLAY + read, file, CARDCORE_COMPILED=reader)


@pytest.mark.slow
@pytest.mark.parametrize("variable", ["", "0"])
@pytest.mark.parametrize(
    "isolation",
    ["worker", "process", pytest.param("sandbox", marks=[pytest.mark.sandbox, linux_only])],
)
def test_a_bots_engine_is_of_the_runners_kind(cli, shell, write, isolation, variable):
    env = {"CARDCORE_COMPILED": variable}
    status = shell("--version", env=env).stdout.splitlines()[1]
    check = f"assert extension.status() == {status!r}, extension.status()"
    write("mine.py", bot(top="from cardcore import extension", play=check))
    bots = ("--bot", "mine.py", "--bot", "random")
    shell("run", *bots, "--games", 4, "--isolation", isolation, "--out", "run.db", env=env)
    games = exported(cli)
    assert games
    assert not faults_of(games)
