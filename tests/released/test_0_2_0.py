"""A league of format 2 and weights of version 3 open whole, and the league goes on playing.

Version 0.2.0 made every file in the folder. None of them is ever edited or made again.
"""

import json
import shutil
from pathlib import Path

import pytest

from cardcore import State
from cardcore_bots.policy import Policy
from cardcore_tournaments import League

FOLDER = Path(__file__).with_name("0.2.0")
FIGURES = "name", "version", "status", "games", "strength", "strength_low", "strength_high"


def figures(text):
    return [{key: row[key] for key in FIGURES} for row in json.loads(text)["standings"]]


@pytest.fixture
def standings(cli):
    shutil.copytree(FOLDER, ".", dirs_exist_ok=True)
    return lambda: figures(cli("league", "standings", "league", "--json", "--all-versions").stdout)


def test_the_league_has_the_standings_that_it_had(standings):
    stored = figures(Path("league.json").read_text("utf-8"))
    assert standings() == [pytest.approx(row) for row in stored]


@pytest.mark.slow
def test_the_league_knows_its_last_export_and_goes_on_playing(standings):
    before, league = standings(), League("league")
    league.add("week2.zip", roster="roster.csv")
    assert standings() == before
    league.play(88, workers=1)
    games = {(row["name"], row["version"]): row["games"] for row in standings()}
    assert len(games) == len(before)
    assert games["Ann Lee", 2] >= 88


@pytest.mark.slow
def test_the_weights_rate_moves_as_they_did(preset):
    state, policy = State(preset("euchre").rules(), 1), Policy(weights=FOLDER / "weights.npz")
    state.next_deal()
    for stored in json.loads((FOLDER / "weights.json").read_text()):
        values = policy.evaluate(state.view(state.actor))
        assert {str(move): v for move, v in values.items()} == pytest.approx(stored, abs=1e-3)
        state.apply(state.legal[-1])
    assert not state.legal
