"""The one game loop, and its records."""

from dataclasses import fields, replace

import numpy as np
import pytest

from cardcore import Bot, Section, State, TrickPlay, hookimpl, play_game
from cardcore.engine.referee import Referee
from cardcore_bots.random_bot import Random
from rule_helpers import Anything, game_of, registry_with, rules_of


class DealerPlaysForPartner(TrickPlay):
    def apply(self, state, move):
        state.actor = (state.leader + len(state.trick)) % 4
        super().apply(state, move)
        if state.legal and state.actor == (state.dealer + 2) % 4:
            state.ask(state.dealer, "play", state.legal)


def test_a_subclass_of_trick_play_is_played_as_the_state_plays_it():
    class Dummy(Section):
        key = "dummy"

        @hookimpl
        def cardcore_play(self, tricks):
            return [DealerPlaysForPartner(*(getattr(tricks, f.name) for f in fields(tricks)))]

    class First(Bot):
        def choose(self, view):
            asked.append(view.seat)
            return view.legal[0]

        bid = play = choose

    rules = game_of("{deals: 5, dummy: true}", registry=registry_with(Dummy)).rules(4)
    asked, expected, state = [], [], State(rules, 1)
    record = play_game(rules, [First] * 4, seed=1)
    state.next_deal()
    while state.legal:
        expected.append(state.actor)
        state.apply(state.legal[0])
    assert (asked, record.deals[0].result) == (expected, state.history[0])
    assert asked.count((state.dealer + 2) % 4) == 1


def test_the_rules_may_answer_with_the_integers_of_numpy():
    def numbered(self):
        usual = yield
        return lambda given: np.int64(usual(given))

    def numbered_bids(self):
        usual = yield
        return lambda state: [*np.array(usual(state))]

    names = "first_dealer", "next_dealer", "first_lead", "trick_winner"
    hooks = {f"cardcore_{name}": numbered for name in names}
    hooks["cardcore_legal_bids"] = numbered_bids
    body = {name: hookimpl(wrapper=True)(hook) for name, hook in hooks.items()}
    section = type("Numpy", (Section,), {"key": "numpy", "__module__": __name__, **body})
    text, registry = "deals: 1..4, bidding: {hook: true}", registry_with(section)
    usual, numpys = (
        play_game(rules_of(f"{{{text}{more}}}", registry=registry), [Random] * 4)
        for more in ("", ", numpy: true")
    )
    assert numpys == usual and not usual.faults


def test_a_seed_may_be_an_integer_of_numpy():
    rules = rules_of("deals: 1..3")
    assert play_game(rules, [Random] * 4, np.int64(7)) == play_game(rules, [Random] * 4, 7)
    assert State(rules, np.int64(7)).seed == 7


class Clumsy(Anything):
    def play(self, view):
        return [1 / (len(view.hand) - 2), view.hand[0]][1]

    def deal_ended(self, result):
        raise KeyError(result.number)


def test_a_whole_game_treats_faults_as_single_steps_do():
    rules, referees = rules_of("deals: 2..6"), []
    for _ in range(2):
        referees.append(Referee(rules, seed=3))
        for seat, bot in enumerate([Clumsy, Random, Clumsy, Random]):
            referees[-1].seat(seat, bot)
    whole, stepped = referees
    while not stepped.state.over:
        stepped.step()
    assert whole.play() == stepped.play()
    assert {fault.kind for fault in whole.faults} == {"error", "illegal"}
    assert whole.decisions == stepped.decisions == [25] * 4


def test_a_record_without_events_has_the_same_hands_and_results():
    records = []
    for keeps_events in True, False:
        referee = Referee(rules_of("deals: 2..3"), seed=3, keeps_events=keeps_events)
        for seat in range(4):
            referee.seat(seat, Anything)
        records.append(referee.play().deals)
    whole, bare = records
    assert all(deal.events for deal in whole)
    assert bare == tuple(replace(deal, events=()) for deal in whole)


@pytest.mark.parametrize("name", ["oh-hell", "joker"])
def test_a_replay_gives_a_state_for_each_move(preset, name):
    rules = preset(name).rules(4)
    record = play_game(rules, [Random] * 4, seed=1)
    steps = list(record.replay(rules, 1))
    assert len(steps) == sum(len(deal.moves) for deal in record.deals)
    assert all(move in state.legal for state, move in steps)
    assert steps[0][0].hands == [sorted(hand) for hand in record.deals[0].dealt]


def test_only_the_last_frames_of_a_runaway_recursion_are_formatted():
    class Recurses(Bot):
        def bid(self, view):
            return self.bid(view)

    record = play_game(rules_of("deals: 1", 3), [Recurses] * 3)
    fault = record.faults[0]
    assert (fault.kind, fault.message.split(":")[0]) == ("error", "RecursionError")
    assert "return self.bid(view)" in fault.traceback
    assert "[Previous line repeated 37 more times]" in fault.traceback
