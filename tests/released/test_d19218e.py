"""What users stored with the release d19218e opens whole, and goes on playing.

That release made every file in the folder, in /tmp/course. None of them is ever edited or made
again. Each run was played to 16 games, and again with the same seed to 40.
"""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from cardcore.testing import position
from cardcore_bots.policy import Policy
from cardcore_tournaments import League
from runs import exported, faults_of
from sandboxing import linux_only

RUNS = {
    "climbing": [
        *("--game", "pits.yaml", "--players", 4, "--seed", 11),
        *("--bot", "bots/low.py", "--bot", "bots/shaky.py", "--bot", "bots/counter/bot.py"),
        *("--bot", "piped=cmd:sh pipe/run.sh"),
    ],
    # That release seated four different bots at a table, so their partners were mixed.
    "euchre": ["--game", "euchre", "--seed", 12, "--bot", "bots/"],
}
# These games cannot tell the bots from their partners, so many fits are equally good. That release
# gave one that depended on the bots' order; the one nearest to 0 is two thirds of each margin.
UNDETERMINED = {("euchre", 16): {"low": 7, "lucky": 1.375, "counter": -1.375, "shaky": -7}}


@pytest.fixture(autouse=True)
def users_folder(write):
    shutil.copytree(Path(__file__).with_name("d19218e"), ".", dirs_exist_ok=True)


def stored(file):
    return json.loads(Path(file).read_text("utf-8"))


def assert_as_released(cli, name, games):
    lines = gzip.decompress(Path(f"{name}-40.jsonl.gz").read_bytes()).splitlines()
    read = exported(cli, f"{name}.db")
    for _, fault in faults_of(read):
        fault["traceback"] = fault["traceback"].replace(str(Path.cwd()), "/tmp/course")
    assert read == [json.loads(line) for line in lines[:games]]
    before = stored(f"{name}-{games}.json")
    now = json.loads(cli("standings", f"{name}.db", "--json").stdout)
    for old, new in zip(before.pop("standings"), now["standings"], strict=True):
        if margins := UNDETERMINED.get((name, games)):
            old["adjusted_margin"] = margins[old["name"]] * 2 / 3
        assert {key: new[key] for key in old} == pytest.approx(old, abs=1e-4)
    assert before.items() <= now.items()


@pytest.mark.parametrize("name", RUNS)
def test_a_run_opens_whole(cli, name):
    assert_as_released(cli, name, 16)
    assert "ValueError: It lost count." in cli("faults", f"{name}.db").stdout
    assert "Deal 2" in cli("replay", f"{name}.db", 15).stdout


@pytest.mark.slow
@pytest.mark.parametrize("name", RUNS)
def test_the_same_command_extends_a_run_as_that_release_would(cli, name):
    cli("run", *RUNS[name], "--games", 40, "--workers", 1, "--out", f"{name}.db")
    assert_as_released(cli, name, 40)


def test_the_league_has_the_standings_that_it_had(cli):
    read = json.loads(cli("league", "standings", "league", "--json", "--all-versions").stdout)
    for old, new in zip(stored("league.json")["standings"], read["standings"], strict=True):
        for before, now in zip([*old.pop("events"), old], [*new["events"], new], strict=True):
            assert {key: now[key] for key in before} == pytest.approx(before, abs=1e-4)


@linux_only
@pytest.mark.slow
def test_the_league_knows_its_hand_ins_and_plays_on(cli):
    league, files = League("league"), ["league/events/course-4.db", "league/events/pairs-4.db"]
    before = [exported(cli, file) for file in files]
    assert league.add("week2.zip", roster="roster.csv") == []
    assert league.play(40, workers=1) > 0
    assert league.notes() == ["heuristic has changed. The scale still uses heuristic v1."]
    rated = [row for row in league.standings() if row.status == "rated" and not row.anchor]
    assert {row.name: row.version for row in rated} == {"Ann Lee": 2, "Ben Ode": 1, "Zoë Ruiz": 1}
    assert all(event["games"] >= 40 for row in rated for event in row.events)
    for file, old in zip(files, before, strict=True):
        games = exported(cli, file)
        assert games[: len(old)] == old
        assert faults_of(games) == []


@pytest.mark.kernel
def test_weights_of_version_2_rate_moves_as_they_did():
    """The weights are random and sparse. The positions take all seven kinds of network."""
    for case in stored("weights.json"):
        values = Policy(weights="weights.npz").evaluate(position(**case["position"]))
        rated = {str(move): value for move, value in values.items()}
        assert rated == pytest.approx(case["values"], abs=1e-3), case["position"]
