"""What users stored with the release 970f316 opens whole, and goes on playing.

That release made every file in the folder. None of them is ever edited or made again.
"""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from cardcore_tournaments import Results
from runs import exported


@pytest.fixture(autouse=True)
def users_folder(write):
    shutil.copytree(Path(__file__).with_name("970f316"), ".", dirs_exist_ok=True)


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


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_results_of_the_finished_one(cli):
    assert len(Results("killed.db")) == 32
    cli("run", "cup.yaml", "--out", "killed.db")
    assert_as_released(cli, "killed.db")
