"""Runs and leagues that began before `spades` and `briscola` were corrected keep their rules.

The release d19218e made every file in the folder, and none is ever edited or made again. Its runs
without `--out` are in `unnamed/`. `totals.json` has what it scored when it went on to 12 games.
"""

import json
import shutil
from pathlib import Path

import pytest

from cardcore import load_game
from runs import exported, flags

KEEPS = "keeps the rules that it began with, although their preset has since been corrected"
BOTS = "bots/nil.py", "bots/last.py"
RUNS = {
    "spades.db": {"game": "spades", "seed": 1, "out": "spades.db"},
    "results/house-e25b80d1.db": {"game": "house.yaml", "seed": 2, "out": None},
    "results/briscola-cf857ea1.db": {"game": "briscola", "seed": 3, "out": None, "players": 2},
}
HOUSE = "results/house-e25b80d1.db"


@pytest.fixture(autouse=True)
def users_folder(write):
    shutil.copytree(Path(__file__).with_name("d19218e-presets"), ".", dirs_exist_ok=True)
    Path("unnamed").rename("results")


def run(cli, file, status=0, **changes):
    words = flags(*BOTS, games=12, **RUNS[file] | changes)
    return cli(*words, "--isolation", "worker", status=status)


def totals(cli, file):
    return [game["totals"] for game in exported(cli, file)]


def released(file):
    return json.loads(Path("totals.json").read_text("utf-8"))[Path(file).stem]


@pytest.mark.parametrize("file", RUNS)
def test_a_run_goes_on_as_that_release_would_and_says_so(cli, file):
    assert f"{Path(file)} {KEEPS}" in run(cli, file).stderr
    assert totals(cli, file) == released(file)
    assert len([*Path("results").glob("*.db")]) == 2
    assert "Deal 2" in cli("replay", file, 1).stdout


@pytest.mark.slow
def test_a_new_file_plays_the_corrected_rules(cli):
    assert KEEPS not in run(cli, "spades.db", out="new.db").stderr
    assert totals(cli, "new.db") != released("spades.db")
    assert KEEPS not in run(cli, "spades.db", out="new.db").stderr


@pytest.mark.parametrize(
    "nil", ["nil: {made: 60}", "nil: {made: 50, tricks_count: false}", "nil: false", ""]
)
def test_a_change_by_the_user_is_refused_or_starts_another_file(cli, nil):
    before = Path(HOUSE).read_bytes()
    Path("house.yaml").write_text(f"extends: spades\n{nil}\nend: {{max_deals: 3}}\n")
    assert "the rules changed: 'nil" in run(cli, HOUSE, status=2, out=HOUSE).stderr
    assert KEEPS not in run(cli, HOUSE).stderr
    assert len([*Path("results").glob("house-*.db")]) == 2
    assert Path(HOUSE).read_bytes() == before


def test_a_correction_is_seen_through_several_files_and_only_in_presets(write):
    write("club.yaml", "{extends: house.yaml, bags: false}")
    Path("former").mkdir()
    write("former/house.1.yaml", "extends: spades")
    game = load_game("club.yaml")
    assert [*game.former_configs()] == [game.config | {"nil": {"made": "50"}}]
    assert [*load_game("hearts").former_configs()] == []


@pytest.mark.slow
def test_a_league_goes_on_as_that_release_would_and_says_so(cli):
    said = cli("league", "play", "league", "--games", 12, "--workers", 1).stderr
    for event in ("spades-4", "briscola-4"):
        assert f"{event} {KEEPS}" in said
        assert totals(cli, f"league/events/{event}.db") == released(event)
