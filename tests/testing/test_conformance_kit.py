"""The kit must catch the mistakes that plugins make."""

from dataclasses import replace
from itertools import count

import pytest

from cardcore import Phase, Section, hookimpl, testing
from rule_helpers import game_of, registry_with


def check(start=None, apply=None, scoring=None, text="", when=30, meant=()):
    class Faulty(Phase):
        order, reveals = when, meant

        def start(self, state):
            (start or (lambda state: state.ask(0, "pick", "ab")))(state)
            if not state.legal:
                state.end_phase()

        def apply(self, state, move):
            if not (apply and apply(state)):
                state.end_phase()

    class Toy(Section):
        key = "toy"

        @hookimpl
        def cardcore_phases(self):
            return [Faulty()]

        @hookimpl
        def cardcore_scoring(self):
            return scoring

    game = game_of(f"{{players: 3, deals: 4, toy: true, {text}}}", registry=registry_with(Toy))
    return testing.check_rules(game.rules(3))


def test_a_sound_plugin_passes():
    assert len(check()) == 2


@pytest.mark.parametrize("when", [30, 55])
@pytest.mark.parametrize("text", ["", "bidding: none"])
@pytest.mark.parametrize(
    "leak",
    [
        lambda state: state.note("peek", state.stock[-1]),
        lambda state: state.note("peek", tuple(map(tuple, state.hands))),
        lambda state: setattr(state, "trump", state.hands[0][-1].suit),
        lambda state: state.ask(0, "steal", state.hands[1]),
    ],
    ids=["the stock", "the hands", "trump from a hidden card", "legal moves"],
)
def test_it_catches_a_leak(leak, text, when):
    with pytest.raises(AssertionError, match="hidden cards must leave a view unchanged"):
        check(leak, text=text, when=when)


def test_it_catches_a_leak_between_tricks():
    class Peek(Phase):
        def start(self, state):
            state.note("highest", max(state.hands[0]))
            state.end_phase()

    class Late(Section):
        key = "late"

        @hookimpl
        def cardcore_play(self, tricks):
            return [replace(tricks, until=lambda state: len(state.tricks) == 4), Peek(), tricks]

    with pytest.raises(AssertionError, match="it changed 'highest'"):
        testing.check_game(
            game_of("{players: 4, deals: 9, late: true}", registry=registry_with(Late))
        )


def test_a_phase_may_declare_what_it_tells_on_purpose():
    def tribute(state):
        card = max(state.hands[0])
        state.note("tribute", card.rank)
        state.give([(0, 1, [card]), (1, 0, [min(state.hands[1])])])

    assert check(tribute, when=55, meant=("tribute",))
    with pytest.raises(AssertionError, match=r"it changed 'tribute'.*`reveals`"):
        check(tribute, when=55, meant=("other",))


def test_showing_a_card_is_on_purpose():
    assert check(lambda state: state.show(0, [max(state.hands[0])]), when=55)


def test_it_catches_something_mutable_in_a_view():
    with pytest.raises(AssertionError, match="a view must be immutable"):
        check(lambda state: state.note("list", [1]))


def test_it_catches_a_phase_that_keeps_state():
    calls = count()
    with pytest.raises(AssertionError, match="must give the same game"):
        check(apply=lambda state: state.note("calls", next(calls)))
    with pytest.raises(AssertionError, match="a phase must be stateless"):
        check(
            apply=lambda state: setattr(state, "sealed", (next(calls),)),
            text="bidding: {mode: in-turn}",
        )


def test_it_catches_state_that_copies_share():
    def start(state):
        state.sealed = [1, 2]
        state.ask(0, "pick", "ab")

    def apply(state):
        state.sealed.append(3)

    with pytest.raises(AssertionError, match="must leave the original alone"):
        check(start, apply)


def test_it_catches_a_card_in_two_places():
    with pytest.raises(AssertionError, match="no card may be in two places"):
        check(lambda state: state.hands[0].__setitem__(0, state.stock[-1]))


def test_it_catches_a_card_shown_in_the_wrong_hand():
    with pytest.raises(AssertionError, match="a card shown in a hand must be there"):
        check(lambda state: state.show(0, state.hands[1]))


def test_it_catches_moves_that_read_alike():
    with pytest.raises((AssertionError, ValueError), match="differ as text"):
        check(lambda state: state.ask(0, "pick", [1, "1"]))


def test_it_catches_a_deal_that_never_ends(monkeypatch):
    monkeypatch.setattr(testing.conformance, "_MOST_MOVES", 500)
    with pytest.raises(AssertionError, match="a deal must end"):
        check(apply=lambda state: True)


@pytest.mark.parametrize(
    ("scoring", "rule"),
    [
        (lambda state: [0.5] * 3, "scores must be integers"),
        (lambda state: [1, 2], "each seat must get a score"),
        (lambda state, calls=count(): [next(calls)] * 3, "must give the same game"),  # noqa: B008
    ],
)
def test_it_catches_bad_scoring(scoring, rule):
    with pytest.raises(AssertionError, match=rule):
        check(scoring=scoring)
