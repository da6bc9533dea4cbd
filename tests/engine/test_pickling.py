"""Views, states and rules pickle, although the rules hold closures."""

import pickle
import subprocess
import sys
from dataclasses import replace

import pytest

from cardcore import Section, State, hookimpl
from cardcore.testing import position
from rule_helpers import PRESETS, dealt, finish, game_of, registry_with


def midway(rules):
    state = dealt(rules, seed=2, number=1)
    for _ in range(rules.players + 1):
        state.apply(state.legal[-1])
    return state


def round_trip(value, protocol=None):
    return pickle.loads(pickle.dumps(value, protocol))


@pytest.mark.parametrize("name", PRESETS)
def test_a_state_and_its_views_come_back_equal_and_play_on(preset, name):
    state = midway(preset(name).rules())
    twin, view = round_trip(state), state.view(state.actor)
    assert round_trip(view) == view == twin.view(twin.actor)
    assert hash(round_trip(view)) == hash(view)
    assert finish(twin).history == finish(state).history


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_every_protocol_takes_them(preset, protocol):
    view, state = position("AS KS", turned="2S", bids=[1]), midway(preset("hearts").rules())
    assert round_trip(view, protocol) == view
    assert round_trip(state, protocol).view(0) == state.view(0)


def test_another_process_reads_them(preset):
    view = midway(preset("joker").rules()).view(0)
    code = "import pickle, sys; view = pickle.load(sys.stdin.buffer); print(view, view.unseen)"
    printed = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(view))
    assert printed.decode().strip() == f"{view} {view.unseen}"


class Flat(Section):
    key = "flat"

    @hookimpl
    def cardcore_scoring(self, table):
        return lambda state: [7] * table.players


def test_a_plugin_need_not_be_installed():
    state = dealt(game_of("flat: true", registry=registry_with(Flat)).rules(3))
    assert finish(round_trip(state)).totals == (7, 7, 7)


def test_rules_that_were_altered_are_refused_and_not_mistaken_for_the_original(preset):
    rules = preset("oh-hell").rules(4)
    altered = replace(rules, lowest_wins=True)
    assert altered != rules != preset("oh-hell").rules(5)
    with pytest.raises(pickle.PicklingError, match="unmodified rules from load_game"):
        pickle.dumps(State(altered))
