"""Reading a results file: its checkpoint, its older contents, and what gets imported."""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from zlib import crc32

import pytest

from cardcore import InputError
from cardcore_tournaments import Results
from cardcore_tournaments.storage.checkpoint import is_current
from cardcore_tournaments.storage.store import Store
from runs import ROOT, flags

RELEASED = ROOT / "tests/released/970f316"


def modules_after(code):
    program = f"import sys\n{code}\nprint(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    return done.stdout.decode(errors="replace").splitlines()[-1].split()


@pytest.mark.slow
def test_reading_imports_nothing_that_runs_bots(write):
    shutil.copy(RELEASED / "finished.db", "run.db")
    modules = modules_after("""
from cardcore_tournaments import Results
from cardcore_tournaments.cli import cli
results = Results("run.db")
results.standings, list(results), list(results.faulty())
for command, *more in map(str.split, ["standings", "export", "replay 0", "faults", "report"]):
    assert not cli([command, "run.db", *more], standalone_mode=False)
""")
    packages = {name.split(".")[1] for name in modules if name.startswith("cardcore_tournaments.")}
    assert "report" in packages
    assert not packages & {"hosting", "running", "entries", "bot_tools", "terminal"}
    assert not {"psutil", "numba"} & {*modules}


def test_a_worker_leaves_numpy_for_the_bots_to_import():
    hosting = "cardcore_tournaments.hosting"
    assert "numpy" not in modules_after(
        f"import {hosting}.workers.supervised, {hosting}.seats.server"
    )


def test_scipy_waits_until_something_is_fitted():
    modules = "running.comparing", "league.play.playing", "league.standings.event_results"
    assert "scipy" not in modules_after(
        "\n".join(f"import cardcore_tournaments.{name}" for name in modules)
    )


def checkpoint():
    with Store(Path("run.db")) as store:
        return store.get("checkpoint")


@pytest.mark.parametrize(
    ("change", "trusted"), [({}, True), ({"version": 99}, False), ({"byte_order": "other"}, False)]
)
def test_a_checkpoint_of_another_layout_is_rebuilt_from_the_blocks(cli, change, trusted):
    cli(*flags("greedy", "random"), "--foreground")
    right, saved = Results("run.db").standings, checkpoint() | change
    saved["tally"]["totals"][0]["score"] += 1000
    with Store(Path("run.db")) as store:
        store.commit(checkpoint=saved)
    assert (Results("run.db").standings != right) == trusted


@pytest.mark.slow
def test_a_runner_replaces_an_unversioned_checkpoint_and_a_reader_does_not(cli):
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)
    shutil.copy("finished.db", "run.db")
    before = Results("run.db").standings
    assert not is_current(checkpoint())
    cli("run", "cup.yaml", "--out", "run.db")
    assert is_current(checkpoint())
    assert Results("run.db").standings == before


def test_an_unversioned_checkpoint_still_shows_that_blocks_are_missing(write):
    shutil.copy(RELEASED / "finished.db", "run.db")
    with closing(sqlite3.connect("run.db")) as db, db:
        db.execute("DELETE FROM blocks WHERE block > 10")
    with pytest.raises(InputError, match="blocks are missing"):
        Results("run.db")


def count_bids_by_seat():
    """Make the file as older versions wrote it."""
    results = Results("run.db")
    with closing(sqlite3.connect("run.db")) as db, db:
        for block, _, stored, games in db.execute("SELECT * FROM blocks").fetchall():
            summary, made = json.loads(stored), [0] * 4
            for rotation, game in enumerate(results[4 * block : 4 * block + 4]):
                for deal in game.record.deals:
                    for seat in range(4):
                        made[(seat + rotation) % 4] += (
                            deal.result.bids[seat] == deal.result.won[seat]
                        )
            assert summary[4] != made
            summary[4] = made
            text = json.dumps(summary)
            row = crc32(games, crc32(text.encode())), text, block
            db.execute("UPDATE blocks SET crc = ?, summary = ? WHERE block = ?", row)
    unversioned = checkpoint()
    del unversioned["version"]
    with Store(Path("run.db")) as store:
        store.commit(checkpoint=unversioned)


@pytest.mark.parametrize("older", [False, True])
def test_partners_make_or_miss_their_bid_together(cli, write, older):
    write("pairs.yaml", "extends: oh-hell\ndeals: 4..7\nseating: {sides: 2}")
    cli(*flags("greedy", "random", "heuristic", "b=random", game="pairs.yaml"), "--foreground")
    if older:
        count_bids_by_seat()
    made, surplus, deals = Counter(), Counter(), 8 * 4
    for game in Results("run.db"):
        for result in (deal.result for deal in game.record.deals):
            for seat, name in enumerate(game.seats):
                over = sum(result.won[seat % 2 :: 2]) - sum(result.bids[seat % 2 :: 2])
                made[name] += over == 0
                surplus[name] += over
    for row in Results("run.db").standings:
        assert row.bids_made == made[row.name] / deals
    cli("report", "run.db")
    data = re.search(r'id="data">(.*?)</script>', Path("run.html").read_text("utf-8"))[1]
    for shown in json.loads(data)["bots"]:
        assert sum(exact for _, _, exact, _ in shown["bySize"]) == made[shown["name"]]
        assert shown["surplus"] == round(surplus[shown["name"]] / deals, 2)
