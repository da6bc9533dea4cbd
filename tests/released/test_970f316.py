"""What users wrote and stored with the release 970f316 still works, and gives the same.

That release made every file in the folder. None of them is ever edited or made again.
"""

import gzip
import json
import pickle
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cardcore_tournaments import Results, Standing
from runs import exported

# That release stopped its fit before the seventh decimal had settled.
CONVERGED = {
    "adjusted_margin": 67.2395833333,
    "adjusted_low": 39.8746133292,
    "adjusted_high": 94.6045533374,
}


@pytest.fixture(autouse=True)
def users_folder(write):
    shutil.copytree(Path(__file__).with_name("970f316"), ".", dirs_exist_ok=True)


def python(*arguments):
    done = subprocess.run(
        [sys.executable, "-X", "utf8", *arguments], capture_output=True, check=False
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().splitlines()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["program", "plugin", "observations"])
def test_a_program_prints_what_it_printed(name):
    assert python(f"{name}.py") == Path(f"{name}.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("protocol", [0, 5])
def test_pickles_load_as_equal_values(protocol):
    stored = pickle.loads(Path(f"values{protocol}.pickle").read_bytes())
    for old, new in zip(stored, runpy.run_path("values.py")["values"](), strict=True):
        assert type(old) is type(new)
        if isinstance(new, Exception):
            assert (old.args, vars(old)) == (new.args, vars(new))
        elif isinstance(new, Standing):
            # From Python 3.12 on, `sum` rounds the last digit differently.
            assert vars(old) | CONVERGED == pytest.approx(vars(new), abs=1e-9)
        else:
            assert old == new
            assert repr(old) == repr(new)


def test_pickles_load_before_cardcore_is_imported():
    assert python("-c", "import pickle; print(pickle.load(open('values5.pickle', 'rb'))[0])") == [
        "AS"
    ]


def assert_as_released(cli, file):
    games = gzip.decompress(Path("export.jsonl.gz").read_bytes()).splitlines()
    assert exported(cli, file) == [json.loads(line) for line in games]
    stored = json.loads(Path("standings.json").read_text("utf-8"))
    read = json.loads(cli("standings", file, "--json").stdout)
    for old, new in zip(stored.pop("standings"), read["standings"], strict=True):
        assert {key: new[key] for key in old} == pytest.approx(old, abs=1e-4)
    assert stored.items() <= read.items()


def test_a_finished_run_opens_whole(cli):
    assert_as_released(cli, "finished.db")
    assert "Deal 3" in cli("replay", "finished.db", 79, "--ask", "class/low.py").stdout


def test_a_killed_run_resumes_to_the_results_of_the_finished_one(cli):
    assert len(Results("killed.db")) == 32
    cli("run", "cup.yaml", "--out", "killed.db")
    assert_as_released(cli, "killed.db")
