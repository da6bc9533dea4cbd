"""`cardcore compare` reaches a verdict, and its exit status says which."""

import json

import pytest

from cardcore import InputError
from cardcore_tournaments import compare
from runs import SHORT, bot, exported

pytestmark = pytest.mark.slow


@pytest.fixture
def verdict(cli, write):
    write("short.yaml", SHORT)

    def play(*arguments, status=0, game="short.yaml", workers=1):
        common = ("--game", game, "--seed", 1, "--workers", workers, "--json")
        return json.loads(cli("compare", *common, *arguments, status=status).stdout)

    return play


def test_a_lopsided_match_stops_early_either_way_round(verdict):
    better, worse = verdict("greedy", "random"), verdict("random", "greedy", status=1)
    assert (better["verdict"], worse["verdict"]) == ("better", "worse")
    assert 0 < better["margin_low"] < better["margin"] < better["margin_high"]
    assert (worse["margin"], worse["games"]) == (-better["margin"], better["games"])
    assert better["games"] < 200
    assert verdict("greedy", "random", workers=2) == better


def test_all_ties_are_equal(verdict):
    result = verdict("greedy", "greedy", "--tolerance", 0)
    assert [result[key] for key in ("verdict", "margin", "margin_low", "margin_high")] == [
        "equal",
        0,
        0,
        0,
    ]


def test_a_lucky_bot_equals_itself_within_the_tolerance(verdict):
    result = verdict("random", "random")
    assert result["verdict"] == "equal"
    assert -1 <= result["margin_low"] < 0 < result["margin_high"] <= 1


def test_winning_every_block_by_the_same_margin_is_better(verdict, write):
    write("bids.yaml", "extends: oh-hell\ndeals: 1\nscoring: {exact: bid, miss: bid}")
    write("one.py", bot(bid="return 1"))
    write("zero.py", bot())
    result = verdict("one.py", "zero.py", game="bids.yaml")
    assert [result[key] for key in ("verdict", "margin_low", "margin_high")] == ["better", 1, 1]


def test_too_few_games_are_undecided(verdict):
    result = verdict("random", "random", "--max-games", 6, status=3)
    assert (result["verdict"], result["games"], result["margin_low"]) == ("undecided", 8, None)


def test_against_a_field_both_get_the_same_cards_seats_and_opponents(verdict, cli):
    arguments = (
        "greedy",
        "old=random",
        "--field",
        "heuristic",
        "--field",
        "random",
        "--out",
        "run.db",
    )
    verdict(*arguments, "--max-games", 12, status=3)
    result = verdict(*arguments)
    assert result["verdict"] == "better"
    assert result == verdict(*arguments[:-2])
    games = exported(cli)
    for new, old in ((games[start], games[start + 4]) for start in range(0, len(games), 8)):
        assert (
            [name.replace("greedy", "old") for name in new["seats"]] == old["seats"] != new["seats"]
        )
        assert new["deals"][0]["hands"] == old["deals"][0]["hands"]


def test_a_bot_that_keeps_failing_loses_by_default(verdict, write):
    write("bad.py", bot(play="1 / 0"))
    result = verdict("bad.py", "random", status=1)
    assert (result["verdict"], result["benched"]) == ("worse", ["bad"])
    assert verdict("bad.py", "bad.py", status=3)["verdict"] == "undecided"


def test_the_verdict_in_words_and_from_python(cli, write):
    write("short.yaml", SHORT)
    words = cli("compare", "greedy", "random", "--game", "short.yaml", "--seed", 1).stdout
    result = compare("greedy", "random", game="short.yaml", seed=1, workers=1)
    assert words.startswith(
        f"greedy is better than random.\nMargin {result.margin:+.2f} points a game"
    )


@pytest.mark.parametrize("setting", [{"games": 8}, {"bots": ["random"]}, {"schedule": "adaptive"}])
def test_a_setting_that_a_comparison_cannot_use_is_refused(setting):
    with pytest.raises(InputError, match=f"takes no '{next(iter(setting))}'"):
        compare("greedy", "random", **setting)


def test_new_faults_fail_the_gate_whatever_the_margin(verdict, write):
    write("old.py", bot())
    write("new.py", bot(play="assert self.rng.random() > 0.01"))
    found = verdict("new.py", "old.py", status=1)
    assert (found["verdict"], found["benched"]) == ("equal", [])
    assert verdict("old.py", "new.py")["verdict"] == "equal"
    assert verdict("a=new.py", "b=new.py")["verdict"] == "equal"


@pytest.mark.parametrize("out", [(), ("--out", "kept.db")])
def test_an_interruption_promises_to_go_on_only_if_games_are_kept(cli, write, out):
    write("stops.py", bot(bid="raise KeyboardInterrupt"))
    said = cli("compare", "stops.py", "random", "--foreground", *out, status=130).stderr
    assert ("again to resume from the saved games" in said) == bool(out)
