"""Nothing that has been posted predicts a later deal."""

import json
import shutil
from pathlib import Path

import pytest

from cardcore import load_game
from cardcore_tournaments import League, Results
from runs import flags

pytestmark = pytest.mark.slow


def cards(folder, since=0):
    """The hands of each block. Every game must play out again from its own seed."""
    results = Results(f"{folder}/events/short-4.db")
    rules, games = load_game(results.config).rules(4), results[since::4]
    for game in games:
        state, _ = next(game.record.replay(rules, game.seed))
        assert state.dealt == game.record.deals[0].dealt
    assert games
    return {game.record.deals[-1].dealt for game in games}


@pytest.mark.parametrize("seed", [None, 1])
def test_an_event_that_is_begun_afresh_has_new_cards(new_league, seed):
    league, seen = new_league(seed=seed), set()
    for _ in range(3):
        league.play(8, workers=1)
        dealt = cards("league")
        assert seen.isdisjoint(dealt)
        seen |= dealt
        shutil.rmtree("league/events")


@pytest.mark.parametrize(("seed", "repeats"), [(None, False), (1, True), (2**50, True)])
def test_a_copy_deals_the_same_cards_only_from_a_chosen_seed(new_league, seed, repeats):
    first = new_league(seed=seed).play(8, workers=1)
    shutil.copytree("league", "copy")
    for folder in ("league", "copy"):
        League(folder).play(16, workers=1)
    ours, theirs = cards("league", first), cards("copy", first)
    assert ours == theirs if repeats else ours.isdisjoint(theirs)
    assert cards("league") - ours == cards("copy") - theirs


def test_neither_the_report_nor_the_table_holds_a_drawn_seed(cli):
    seed = str(json.loads(cli(*flags("greedy", "random", seed=None)).stdout)["seed"])
    cli("report", "run.db")
    posted = Path("run.html").read_text("utf-8") + cli("standings", "run.db").stdout
    assert "greedy" in posted
    assert not [own for own in (seed, str(Results("run.db")[0].seed)) if own in posted]
