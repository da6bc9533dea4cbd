"""A bot's partners are copies of itself, unless the user asks for mixed ones."""

from collections import Counter
from pathlib import Path

import pytest

from cardcore_tournaments import Results, compare
from runs import exported, flags

BOTS = ["greedy", *(f"r{number}=random" for number in range(5))]


@pytest.fixture
def pairs(write):
    return write("pairs.yaml", "extends: oh-hell\nplayers: 4\ndeals: 2\nseating: {sides: 2}\n").name


def is_mixed(seats):
    return seats[:2] != seats[2:]


@pytest.mark.parametrize("schedule", ["balanced", "gauntlet", "adaptive"])
@pytest.mark.parametrize("size", [3, 4, 6])
def test_partners_are_copies(cli, pairs, schedule, size):
    command = flags(*BOTS[:size], game=pairs, games=180)
    cli(*command, "--schedule", schedule, "--foreground")
    games = [game["seats"] for game in exported(cli)]
    assert not any(map(is_mixed, games))
    assert all(len({*seats}) == 2 for seats in games)
    counts = Counter(name for seats in games for name in {*seats})
    assert len(counts) == size
    assert schedule != "balanced" or max(counts.values()) - min(counts.values()) <= 4


def test_a_mixed_run_goes_on_as_one(cli, pairs):
    def command(games):
        return [*flags(*BOTS[:4], game=pairs, games=games), "--foreground"]

    cli(*command(8), "--partners", "mixed")
    cli(*command(16))
    assert [is_mixed(game["seats"]) for game in exported(cli)] == [True] * 16
    refusal = cli(*command(24), "--partners", "copies", status=2).stderr
    assert "'partners' was mixed, and is now copies" in refusal


def test_a_run_with_the_default_does_not_take_up_a_mixed_one(cli, pairs):
    command = [*flags(*BOTS[:4], game=pairs, out=None), "--foreground"]
    for partners in (["--partners", "mixed"], []) * 2:
        cli(*command, *partners)
    files = Path("results").glob("*.db")
    assert sorted(is_mixed(Results(file)[0].seats) for file in files) == [False, True]


def test_the_field_of_a_comparison_plays_in_pairs_too(pairs):
    settings = {"game": pairs, "max_games": 40, "foreground": True, "out": "run.db"}
    compare("greedy", "random", field=BOTS[1:], **settings)
    assert not any(is_mixed(game.seats) for game in Results("run.db"))
