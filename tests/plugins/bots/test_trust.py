"""`policy` plays as `heuristic` where it has no network to trust, and a run says so."""

import pytest

from cardcore import Registry, State, load_game, play_game
from cardcore.simulation.tables import tables_of
from cardcore_bots.heuristic import Heuristic
from cardcore_bots.policy import Policy
from cardcore_bots.search.networks.index import SHIPPED_BASIC as SHIPPED
from cardcore_bots.search.networks.trust import deferral, obstacle
from cardcore_bots.search.training.basic.course import PRESETS
from runs import flags
from sandboxing import linux_only

TINY = "extends: oh-hell\nplayers: 2\ndeals: 2\n"
TINY += "deck: {ranks: A..Q, suits: [spades, hearts], remove: [QH]}"
SMALL_DECK = "its deck of 5 cards is far smaller than any that the networks were trained on"
SANDBOX = pytest.param("sandbox", marks=[pytest.mark.sandbox, linux_only])


@pytest.mark.slow
def test_the_games_of_the_training_are_trusted():
    for _, game, sizes in PRESETS:
        assert {deferral(load_game(game).rules(size)) for size in sizes} == {""}, game


@pytest.mark.parametrize("name", sorted(Registry().offered("game")))
def test_a_preset_is_doubted_only_where_the_kernel_does_not_play(preset, name):
    for rules in map(preset(name).rules, preset(name).table_sizes):
        for deal in {*rules.deals}:
            assert bool(obstacle(rules, deal, None)) == isinstance(tables_of(rules, deal), str)


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        ({"extends": "oh-hell", "deals": 2, "deck": {"ranks": "A..K"}}, "deck of 8 cards"),
        ({"extends": "oh-hell", "deals": 2, "deck": {"suits": ["spades"]}}, "only one suit"),
        ({"extends": "oh-hell", "end": {"winner": "lowest"}}, "only on exact bids"),
        ({"extends": "oh-hell", "scoring": {"over": "11 + bid"}}, "only on exact bids"),
        ({"extends": "spades", "nil": False}, "only on exact bids"),
        ({"extends": "spades", "seating": {"sides": 4}}, "only on exact bids"),
        ({"extends": "spades", "scoring": {"over": 0}}, "overtricks are safe"),
        ({"extends": "hearts", "end": {"winner": "highest"}}, "only as penalties"),
    ],
)
def test_a_game_unlike_those_of_the_training_is_doubted_unless_the_weights_are_given(game, reason):
    rules = load_game(game).rules(4)
    assert reason in deferral(rules)
    assert deferral(rules, SHIPPED) == ""


def test_a_game_without_the_kernel_is_left_to_heuristic_whatever_the_weights(preset):
    said = "plays this game as heuristic does, as the game is not played in tricks"
    for name in ("durak", "zheng-shangyou"):
        assert {deferral(preset(name).rules(), own) for own in (None, SHIPPED)} == {said}


@pytest.mark.kernel
def test_with_a_tiny_deck_policy_plays_as_heuristic_unless_the_weights_are_given(write):
    rules = load_game(write("tiny.yaml", TINY)).rules()

    def results(make):
        return [play_game(rules, [make(), make()], seed).deals[0].result for seed in range(30)]

    assert results(Policy) == results(Heuristic) != results(lambda: Policy(SHIPPED))
    state = State(rules, 1)
    state.next_deal()
    view = state.view(state.actor)
    assert (Policy().evaluate(view), Policy(SHIPPED).evaluate(view).keys()) == ({}, {*view.legal})


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ["worker", "process", SANDBOX])
def test_a_run_says_so_once_before_play(cli, write, isolation):
    write("tiny.yaml", TINY)
    write("mine.npz", SHIPPED.read_bytes())
    bots = "policy", "mine=policy:weights=mine.npz"
    said = cli(*flags(*bots, game="tiny.yaml", players=2, workers=2), "--isolation", isolation)
    lines = [line for line in said.stderr.splitlines() if "as heuristic does" in line]
    assert lines == [f"policy plays this game as heuristic does, as {SMALL_DECK}."]


@pytest.mark.slow
def test_a_comparison_says_so_too_and_a_trusted_game_is_passed_over(cli):
    said = cli("compare", "policy", "heuristic", "--game", "durak", "--players", "2", "--seed", "1")
    assert said.stderr.count("policy plays this game as heuristic does, as the game is not") == 1
    assert "as heuristic does" not in cli(*flags("policy", "random")).stderr
