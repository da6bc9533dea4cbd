import random
from collections import Counter
from statistics import fmean

import numpy as np
import pytest

from arena import flags, rows
from cardcore import Card, Registry, State, load_game, play_game
from cardcore.kernel import layout as at
from cardcore.kernel.bridge import ints, puzzle_for
from cardcore.testing import position
from cardcore_bots.heuristic import Heuristic
from cardcore_bots.random_bot import Random
from cardcore_bots.search import Search, deciding, model, network, policy, train


@pytest.mark.parametrize("name", Registry().offered("game"))
def test_it_plays_every_preset_without_a_fault(preset, name):
    game = preset(name)
    rules = game.rules(game.table_sizes[-1])
    assert play_game(rules, [Search(samples=2), *[Random] * (rules.players - 1)], 1).faults == ()


@pytest.mark.parametrize(
    "config",
    [
        {"deck": {"copies": 3}},
        {"trump": "highest-bidder-chooses"},
        {"jokers": True, "play": {"must_beat": True}},
    ],
)
def test_rules_that_tables_cannot_express_take_the_slower_path(config):
    rules = load_game({"extends": "oh-hell", "deals": "1..4"} | config).rules(3)
    games = [play_game(rules, [Search(samples=64), Random, Random], seed) for seed in range(6)]
    assert not any(game.faults for game in games)
    assert fmean(game.totals[0] - fmean(game.totals[1:]) for game in games) > 5


@pytest.mark.parametrize("name", ["oh-hell-hook", "up-and-down", "joker"])
def test_it_decides_from_its_view_alone(preset, name):
    """The real state, with two hidden hands exchanged and another seed, gets the same move."""
    state, differed = State(preset(name).rules(4), 1), 0
    while len(state.history) < 6:
        state.next_deal()
        while state.legal:
            view = state.view(state.actor)
            other, a, b = state.copy(), (view.seat + 1) % 4, (view.seat + 2) % 4
            other.hands[a], other.hands[b] = other.hands[b], other.hands[a]
            other.seed, other.stock, other.dealt = 2, state.stock[::-1], state.dealt[::-1]
            differed += other.hands != state.hands
            move = Search(samples=8).choose(view)
            assert Search(samples=8).choose(other.view(view.seat)) == move
            state.apply(move)
    assert differed > 50


def test_it_reads_the_bids():
    """A low trump is a favourite after three zeros, and not after two players have bid one."""
    quiet, keen = (
        Search().evaluate(position("5S", turned="2S", bids=bids)) for bids in ([0, 0, 0], [0, 1, 1])
    )
    assert quiet[1] > quiet[0]
    assert keen[0] > keen[1]


def test_it_reads_the_plays():
    """A player who wants no trick ducks with the highest card that does, so holds none between."""
    view = position("KH 2C", players=3, turned="2S", bids=[1, 0, 1], played="QH 3H")
    puzzle, rng = puzzle_for(view, random.Random(1)), random.Random(1)
    between = {puzzle.machine.bits[Card(f"{rank}H")][0] for rank in "456789TJ"}
    holders = Counter()
    for _ in range(400):
        deciding._think(view, puzzle, ints([-1]), 4, rng)
        holders.update(
            int(o) for o, card in zip(puzzle.owners, puzzle.cards, strict=True) if card in between
        )
    # By chance alone, seat 1's other card would be one of these eight in 400 * 8 / 47 samples.
    assert holders[1] < 0.6 * 400 * 8 / 47


def test_it_follows_the_variants_own_scoring():
    for scoring, bid in (({"zero": 200}, 0), ({"exact": "1000 * bid^3"}, 2)):
        assert (
            Search().bid(
                position("9S 9H", game={"extends": "oh-hell", "scoring": scoring}, turned="2S")
            )
            == bid
        )


def test_it_beats_heuristic():
    rules = load_game({"extends": "oh-hell", "deals": "1..10", "bidding": {"hook": True}}).rules(4)
    margins = []
    for seed in range(40):
        for first in (0, 1):
            bots = [Search(samples=8) if seat % 2 == first else Heuristic() for seat in range(4)]
            totals = play_game(rules, bots, seed).totals
            margins.append((fmean(totals[first::2]) - fmean(totals[1 - first :: 2])) / 10)
    assert fmean(margins) > 0.5


def test_a_time_budget_is_an_option_and_bad_options_are_refused(cli):
    assert rows(cli(*flags("search:seconds=0.002", "random", games=4)))["search"]["faults"] == 0
    assert (
        "samples must be a whole number"
        in cli(*flags("search:samples=0", out="b.db"), status=2).stderr
    )


def test_the_compiled_network_is_the_one_that_was_trained():
    view = position("AS 9H 4C", turned="2S", bids=[1, 0, 2, 0])
    puzzle, x = puzzle_for(view, random.Random(1)), np.zeros(policy.WORK_SIZE, np.float32)
    aims, moves = model.aims_of(puzzle.machine)[0], np.zeros(at.MOST_MOVES, np.int64)
    found = policy.weigh(
        puzzle.r, puzzle.known, aims, model.weights(), puzzle.known[at.HAND], 0, moves, x
    )
    w1, b1, w2, b2, out = train.layers(
        model.weights().reshape(policy.NETWORKS, -1)[policy.CONTRACT]
    )
    expected = np.maximum(np.maximum(x[: network.INPUTS] @ w1 + b1, 0) @ w2 + b2, 0) @ out
    assert (found, x[policy.MERITS + 2]) == (3, pytest.approx(expected, abs=1e-3))


def test_training_repeats_and_moves_the_weights():
    first, second = (train.train(steps=3, lessons=2) for _ in range(2))
    assert np.array_equal(first, second)
    assert not np.array_equal(first, train.first_weights(1))
