"""A part of the kernel is compiled when it is first reached, unless a game has asked for it."""

import subprocess
import sys

import pytest

from cardcore.simulation.kernel import parts
from cardcore.simulation.kernel.jit import compiled
from cardcore.simulation.kernel.layout import StateRecord
from runs import ROOT


@parts.part(lambda tables: False)
def add_to_stake(state: StateRecord, more: int) -> int:
    state.stake += more
    return state.stake


@compiled
def add_if_asked(state, is_asked):
    return add_to_stake(state, state.cards[0]) if is_asked else -1


def test_a_part_is_found_when_it_is_reached_and_an_error_in_that_is_raised(monkeypatch):
    def interrupt(signature):
        raise KeyboardInterrupt

    state = StateRecord.new()
    state.cards[0] = 3
    with monkeypatch.context() as patch:
        patch.setattr(parts._parts[f"{__name__}.add_to_stake"].dispatcher, "compile", interrupt)
        assert add_if_asked(state, False) == -1
        with pytest.raises(KeyboardInterrupt):
            add_if_asked(state, True)
    assert [add_if_asked(state, True) for _ in range(2)] == [3, 6]


PLAY = """
import random, sys
from cardcore import State, load_game
from cardcore.simulation.kernel import encode_view, kernel_rules, parts

def loaded():
    return {n.rpartition(".")[2] for n, own in parts._parts.items() if own.dispatcher.overloads}

for game in sys.argv[1:]:
    state, rng = State(load_game(game).rules(), 1), random.Random(1)
    kernel_rules(state.rules, state.rules.deals[0])
    ready = loaded()
    assert game != "oh-hell" or ready == {"answer", "next_step", "settle_trump"}, ready
    while not state.over and len(state.history) < 4:
        state.next_deal()
        while state.legal:
            if encode_view(view := state.view(state.actor), rng):
                view.rollouts(rng, 3, at_random=True)
            state.apply(rng.choice(state.legal))
    assert loaded() == ready, (game, loaded() - ready)
"""


@pytest.mark.slow
def test_a_game_gets_its_parts_ready_before_the_first_move_and_no_others():
    examples = [str(ROOT / f"docs/examples/rules/{name}.yaml") for name in ("rook", "belote")]
    games = ["oh-hell", "hearts", "briscola", "euchre", "pirates", "skat", *examples]
    subprocess.run([sys.executable, "-c", PLAY, *games], check=True)
