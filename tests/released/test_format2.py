"""Results files of format 2 open whole, without their plugins. They are never made again."""

import gzip
import shutil
from pathlib import Path

import pytest

FOLDER = Path(__file__).with_name("format2")


@pytest.mark.parametrize("name", ["called", "climbing", "crazy_eights", "romanian-whist", "spades"])
def test_a_run_opens_with_all_its_events(cli, name):
    shutil.copy(FOLDER / f"{name}.db", "run.db")
    games = gzip.decompress((FOLDER / f"{name}.jsonl.gz").read_bytes()).decode()
    assert cli("export", "run.db", "--events").stdout.splitlines() == games.splitlines()
    assert "Totals: " in cli("replay", "run.db", 1).stdout
