"""`search` solves an ending exactly when it can tell where every card lies."""

import random

import pytest

from cardcore import State, load_game
from cardcore.simulation.kernel import encode_view
from cardcore_bots.search import Search
from cardcore_bots.search.lookahead.endings import solve

WHOLE_DECK = {"players": 2, "deck": {"ranks": "A K"}, "deals": 4, "trump": "H"}
GAMES = {
    "briscola": {"extends": "briscola", "players": 2},
    "an untrained briscola": {"extends": "briscola", "players": 2, "play": {"must_follow": True}},
    "oh hell with every card dealt": {"extends": "oh-hell"} | WHOLE_DECK | {"deals": "4 x 9"},
}


def best_margins(state, seat):
    """By move, the seat's margin when both play as well as they can, from the ordinary state."""
    margins = {}
    for move in state.legal:
        (after := state.copy()).apply(move)
        if after.legal:
            pick = max if after.actor == seat else min
            margins[move] = pick(best_margins(after, seat).values())
        else:
            margins[move] = after.view(seat).margin(after.history[-1].scores)
    return margins


def open_endings(rules, seeds):
    for seed in seeds:
        state, rng = State(rules, seed), random.Random(seed)
        state.next_deal()
        while state.legal:
            if state.question == "play" and not state.stock and len(state.legal) > 1:
                yield state
            state.apply(rng.choice(state.legal))


@pytest.mark.kernel
@pytest.mark.parametrize("name", GAMES)
def test_its_values_and_its_choice_are_those_of_perfect_play(name):
    bot, mattered = Search(samples=1), 0
    for state in open_endings(load_game(GAMES[name]).rules(), range(40)):
        view, margins = state.view(state.actor), best_margins(state, state.actor)
        assert bot.evaluate(view) == margins
        assert margins[bot.play(view)] == max(margins.values())
        mattered += len({*margins.values()}) > 1
    assert mattered >= 10


@pytest.mark.slow
@pytest.mark.parametrize("name", ["sueca", "whist", "hearts"])
def test_it_solves_just_the_positions_in_which_every_sample_is_the_true_deal(preset, name):
    rules, rng, solved = preset(name).rules(), random.Random(1), 0
    for state in open_endings(rules, range(150)):
        if len(state.pile(state.actor)) == 2:
            view = state.view(state.actor)
            is_known = all(view.sample(rng).hands == state.copy().hands for _ in range(60))
            assert bool(solve(encode_view(view, rng), 10_000)) == is_known
            solved += is_known
    assert solved


@pytest.mark.kernel
def test_an_ending_that_is_too_long_for_the_budget_is_not_solved():
    rules = load_game(GAMES["oh hell with every card dealt"]).rules()
    state = next(open_endings(rules, [1]))
    encoded = encode_view(state.view(state.actor), random.Random(1))
    assert (solve(encoded, 5), solve(encoded, 10_000).keys()) == ({}, {*state.legal})
