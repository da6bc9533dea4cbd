"""The shipped bots with decks that have suits or ranks of their own."""

import random
from statistics import mean, stdev

import pytest

from cardcore import play_game
from cardcore.simulation.playing_out import play_out
from own_decks import own_game
from rule_helpers import REGISTRY, dealt, stacked

BOTS = REGISTRY.offered("bot")


@pytest.mark.slow
@pytest.mark.parametrize("deck", ["six", "five", "sixteen", "named"])
@pytest.mark.parametrize(("better", "worse"), [("heuristic", "greedy"), ("greedy", "random")])
def test_the_bots_keep_their_order(deck, better, worse):
    rules, margins = own_game(deck).rules(), []
    for seed in range(200):
        seat = seed % 4
        record = play_game(rules, [BOTS[better if s == seat else worse] for s in range(4)], seed)
        assert not record.faults
        totals = record.deals[-1].result.totals
        margins.append(totals[seat] - (sum(totals) - totals[seat]) / 3)
    assert mean(margins) > 3 * stdev(margins) / len(margins) ** 0.5


@pytest.mark.parametrize(
    "bot",
    [
        "greedy",
        "heuristic",
        *(pytest.param(b, marks=pytest.mark.slow) for b in ("policy", "search")),
    ],
)
@pytest.mark.parametrize(
    ("deck", "trump", "strong", "weak"),
    [
        ("six", "red", "red-15 red-14 red-13", "blue-0 green-1 yellow-0"),
        ("five", "stars", "stars-A stars-K stars-Q", "2C 2D 3H"),
        ("numbered", "H", "hearts-15 AH KH", "clubs-1 2D spades-1"),
        ("named", "red", "rednine redeight redseven", "bluezero greenone yellowzero"),
    ],
)
def test_a_bot_bids_what_its_hand_is_worth(bot, deck, trump, strong, weak):
    rules = own_game(deck, deals=3, trump=trump).rules()
    assert [BOTS[bot]().bid(stacked(rules, hand).view(0)) for hand in (strong, weak)] == [3, 0]


@pytest.mark.parametrize("deck", ["six", "five", "named"])
def test_rollouts_bid_about_as_many_tricks_as_there_are(deck):
    rules, totals = own_game(deck, deals=10).rules(), []
    for seed in range(10):
        play_out(state := dealt(rules, seed), random.Random(seed))
        totals.append(sum(state.history[-1].bids))
    assert 5 < mean(totals) < 12
