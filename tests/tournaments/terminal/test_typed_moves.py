"""A typed move means itself, and no number in the list could mean another."""

import io
import re

import pytest
from rich.console import Console

from cardcore import Card, Combination, InputError, Suit
from cardcore_tournaments.terminal.game import TerminalGame
from cardcore_tournaments.terminal.move_input import read_move
from cardcore_tournaments.terminal.screen import Screen
from pile_games import pile_game
from rule_helpers import cards, dealt, finish, rules_of, stacked

TRICKS = rules_of("{extends: oh-hell, deals: 4}")
NUMBERED = rules_of("{deck: {suits: red blue green, ranks: 15..0}, deals: 5, trump: none}")
EIGHTS = pile_game("crazy_eights").rules(4)


def asked(question, legal, rules=TRICKS, hand=None):
    state = dealt(rules)
    if hand:
        state.hands[0] = sorted(cards(hand))
    state.ask(0, question, legal)
    return state.view(0)


def listed(view):
    """The screen's text, and the options in its order."""
    console = Console(file=io.StringIO(), width=200)
    options = Screen(console, "ABCDEFG"[: view.players], view.rules.deck).turn(view)
    return console.file.getvalue(), options


def typed(text, view):
    return read_move(text, view, listed(view)[1])


@pytest.mark.parametrize("question", ["bid", "raise"])
@pytest.mark.parametrize(
    "legal",
    [
        ("pass", 18, 20),
        ("pass", "18", "20"),
        (5, 4, 3, 2, 1),
        (2, 3, "pass", Suit.HEARTS, Card("AS")),
        (-1, 1, 1.5, 15, 10000),
    ],
)
def test_where_a_move_is_a_number_the_list_has_no_numbers(question, legal):
    view = asked(question, legal)
    assert "[" not in listed(view)[0]
    assert [typed(str(move), view) for move in legal] == [*legal]
    for number in {"0", "1", "2", "3", "19"} - {*map(str, legal)}:
        with pytest.raises(InputError, match=f"may not bid {number}|{number} is not a choice"):
            typed(number, view)


def test_other_moves_beside_numbers_are_still_typed_loosely():
    view = asked("bid", (2, 3, "pass", Suit.HEARTS, Card("TS"), (2, Suit.CLUBS)))
    ways = "three", "03", "PASS", "hearts", "10s"
    assert [str(typed(text, view)) for text in ways] == ["3", "3", "pass", "H", "TS"]
    assert typed("2 clubs", view) == (2, Suit.CLUBS)


def test_words_are_numbered_and_may_be_typed():
    view = asked("contract", ["pass", "1NT", "2C", "3 spades"])
    assert "[1]pass  [2]1NT  [3]2C  [4]3 spades" in listed(view)[0]
    assert [typed(text, view) for text in ("1nt", "2c", "3 Spades", "1")] == [
        *view.legal[1:],
        "pass",
    ]


def test_where_ranks_are_typed_no_rank_in_hand_is_a_number_of_the_list():
    legal = cards("2H 5H 5S KH")
    view = asked("shed", legal, EIGHTS, "2H 3C 5H 5S KH")
    numbers = re.findall(r"\[(\d+)\]", listed(view)[0])
    assert numbers == ["1", "4", "6", "7"]
    assert [typed(number, view) for number in numbers] == [*legal]
    assert typed("2", view) == Card("2H")
    with pytest.raises(InputError, match=r"could be \[4\] 5H or \[6\] 5S"):
        typed("5", view)
    with pytest.raises(InputError, match="not a choice"):
        typed("3", view)


def test_nor_are_the_ranks_of_a_move_run_together():
    pair = Combination(cards("2H 2S"))
    view = asked("shed", [*(f"word{'s' * n}" for n in range(30)), pair], EIGHTS, "2H 2S")
    assert "[22]" not in listed(view)[0]
    assert typed("22", view) == pair


def test_in_tricks_a_numbered_card_is_picked_by_its_own_number():
    state = finish(stacked(NUMBERED, "red-12 red-3 blue-1 blue-0 green-4"), "play")
    state.ask(0, "play", state.pile(0))
    view = state.view(0)
    assert "[2]red-12  [3]red-3  [1]blue-1  [5]blue-0  [4]green-4" in listed(view)[0]
    assert [typed(str(card.rank), view) for card in view.hand] == [*view.hand]


@pytest.mark.parametrize("word", ["score", "exit", "help", "q"])
def test_a_move_that_is_spelt_like_a_command_is_the_move(monkeypatch, word):
    game = TerminalGame(None, None, Screen(Console(file=io.StringIO()), "ABCD", TRICKS.deck))
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{word}\n"))
    assert game.ask(asked("next", ["stay", word])) == word
