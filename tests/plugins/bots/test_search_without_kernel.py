"""`search` at games that the kernel cannot play."""

import random

import pytest

from cardcore import Phase, Section, hookimpl, play_game
from cardcore.testing import position
from cardcore_bots.heuristic import Heuristic
from cardcore_bots.search import Search
from rule_helpers import dealt, game_of, registry_with, stacked


def game_with(phase, advice=None):
    """Two players with three cards each, and the scores that the phase keeps."""

    class Toy(Section):
        key = "toy"

        @hookimpl
        def cardcore_play(self):
            return [phase]

        @hookimpl
        def cardcore_scoring(self):
            return lambda state: state.details["scores"]

        @hookimpl
        def cardcore_rule_of_thumb(self):
            return advice

    text = "{players: 2, deals: 3 x 10, trump: none, toy: true}"
    return game_of(text, None, registry_with(Toy)).rules()


def end(state, points):
    state.keep("scores", [points * (seat == state.actor) for seat in range(2)])
    state.end_phase()


class Guess(Phase):
    """Pays for saying whether the other hand's ranks add up to more than one's own."""

    def start(self, state):
        state.ask(state.leader, "guess", ["more", "less"])

    def apply(self, state, move):
        own, other = (sum(c.rank for c in state.hands[state.actor - n]) for n in (0, 1))
        end(state, int((other > own) == (move == "more")))


def test_it_answers_any_question_from_samples():
    rules = game_with(Guess(), lambda view: "more")
    for hand, guess in (("AS AH KS", "less"), ("2S 2H 3S", "more")):
        view = stacked(rules, hand).view(0)
        assert Search().choose(view) == guess
        assert Search().evaluate(view)[guess] > 0.9


class Secret(Phase):
    """Needs a note that only the other seat was told, which no sample has."""

    def start(self, state):
        state.note("secret", "left", to=[state.dealer])
        state.ask(state.leader, "guess", ["left", "right"])

    def apply(self, state, move):
        end(state, int(move == state.notes(state.dealer)["secret"]))


def test_it_takes_the_rule_of_thumb_where_a_sample_cannot_be_played():
    rules = game_with(Secret(), lambda view: "left")
    record = play_game(rules, [Search, Search])
    assert (record.faults, record.totals) == ((), (5, 5))
    assert Search().evaluate((state := dealt(rules)).view(state.actor)) == {}


class Wait(Phase):
    """Goes on until somebody stops, and pays whoever does."""

    def start(self, state):
        state.ask(state.leader, "go", ["wait", "stop"])

    def apply(self, state, move):
        if move == "stop":
            end(state, 1)
        else:
            state.ask(1 - state.actor, "go", state.legal)


def test_a_rule_of_thumb_that_never_ends_the_deal_does_not_hold_it_up():
    view = stacked(game_with(Wait(), lambda view: "wait")).view(0)
    values = Search().evaluate(view)
    assert values["stop"] == 1 > values["wait"]


class Pick(Phase):
    """Pays the number picked, of many."""

    def start(self, state):
        state.ask(state.leader, "number", range(500))

    def apply(self, state, move):
        end(state, move)


@pytest.mark.parametrize(
    ("advice", "best"),
    [
        (lambda view: min(view.legal, key=lambda n: abs(n - 300)), 303),
        (lambda v: v.legal[499], 499),
    ],
)
def test_of_many_moves_it_tries_those_that_the_rule_of_thumb_likes_best(advice, best):
    """The second rule of thumb fails when it is offered fewer moves."""
    view = stacked(game_with(Pick(), advice)).view(0)
    assert Search().choose(view) == best
    assert Search().evaluate(view) == {number: number for number in range(500)}


def test_where_all_cards_are_known_it_does_better_than_heuristic_and_never_worse():
    text = "{players: 2, deck: {ranks: 2 A..10, suits: S H}, climb: {exchange: none}}"
    rules, gains = game_of(text, "zheng-shangyou").rules(), []
    for seed in range(20):
        scores = []
        for bot in (Search(), Heuristic()):
            state = dealt(rules, seed)
            while state.legal:
                state.apply((Heuristic() if state.actor else bot).choose(state.view(state.actor)))
            scores.append(state.totals[0])
        gains.append(scores[0] - scores[1])
    assert min(gains) == 0
    assert sum(gains) >= 3


@pytest.mark.kernel
@pytest.mark.parametrize("name", ["euchre", "briscola", "san-jia-xi"])
def test_it_repeats_under_a_seed(preset, name):
    state = dealt(preset(name).rules())
    view = state.view(state.actor)
    assert Search(samples=8).evaluate(view) == Search(samples=8).evaluate(view) != {}
    assert view.rollouts(random.Random(1), 2) == view.rollouts(random.Random(1), 2)


@pytest.mark.kernel
def test_a_time_budget_works_too():
    view = position("JS JC AS KS QS", game="euchre", turned="9S")
    assert Search(seconds=0.01).choose(view) == "order"
