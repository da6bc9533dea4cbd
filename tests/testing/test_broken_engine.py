"""The kit must notice when the engine itself is broken. Each case breaks it in one way.

Compiled code cannot be patched, so each case runs from source in a process of its own.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SET_UP = """
from cardcore import Moved, Shown, Shuffled
from cardcore.engine import inference
from cardcore.engine.from_view import StateBuilder
from cardcore.engine.knowledge import Knowledge
from cardcore.testing import check_game
from outside_games import toy
from pile_games import pile_game

def wrap(owner, name):
    usual = getattr(owner, name)
    return lambda change: setattr(owner, name, lambda *given: change(usual, *given))
"""
BREAKS = {
    "a sample puts dead cards on the stock": (
        """
@wrap(StateBuilder, "build")
def _(usual, self, piles, seed):
    stock = [*piles["discard"], *piles["stock"]]
    return usual(self, piles | {"stock": stock, "discard": []}, seed)
check_game(pile_game("rummy"))""",
        "in a sample, a view must count the cards of the pile",
    ),
    "a sample turns a face-up pile over": (
        """
@wrap(StateBuilder, "build")
def _(usual, self, piles, seed):
    return usual(self, piles | {"discard": piles["discard"][::-1]}, seed)
check_game(pile_game("rummy"))""",
        "in a sample, a card known to be in the pile 'discard' must be in its place",
    ),
    "a sample forgets the dummy": (
        """
@wrap(StateBuilder, "__init__")
def _(usual, self, view):
    usual(self, view)
    for seat, memory in enumerate(self.without_cards._layout.log.memories):
        if seat != view.seat:
            memory.events[:] = [e for e in memory.events if not isinstance(e, Shown)]
            memory._own = None
check_game(toy("bridge"))""",
        "in a sample, every seat must remember what all have seen",
    ),
    "a shuffle is not noticed": (
        """
@wrap(Knowledge, "_learn")
def _(usual, self, event):
    return None if isinstance(event, Shuffled) else usual(self, event)
check_game(pile_game("crazy_eights"), games=5)""",
        "must be in its place|must be there",
    ),
    "a face-up pile is not seen": (
        """
@wrap(Knowledge, "_take")
def _(usual, self, event):
    return tuple(frozenset() for _ in usual(self, event))
check_game(pile_game("rummy"))""",
        "a seat that can see the pile 'discard' must know its cards",
    ),
    "voids use the latest trump": (
        """
@wrap(inference, "_telling_plays")
def _(usual, view):
    return [(*play[:3], view.trump) for play in usual(view)]
check_game(pile_game("storm"), games=5)""",
        "`voids` must name no card that is held",
    ),
    "a secret move is shown to all": (
        """
Moved.as_seen_by = lambda self, seat: self
check_game(pile_game("rummy"))""",
        "a seat must not be told the cards of a move that it did not see",
    ),
    "the sides give a secret partner away": (
        """
from cardcore import State
@wrap(State, "call_partners")
def _(usual, state, seats, cards):
    usual(state, seats, cards)
    state.sides = state.sides
check_game(pile_game("called"), games=5)""",
        "it changed 'sides'",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", BREAKS)
def test_the_kit_catches_it(name):
    script, rule = BREAKS[name]
    support = str(Path(__file__).parents[1] / "support")
    environment = os.environ | {"CARDCORE_COMPILED": "0", "PYTHONPATH": support}
    done = subprocess.run(
        [sys.executable, "-c", SET_UP + script],
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    last = done.stderr.strip().rpartition("\n")[2]
    assert last.startswith("AssertionError"), done.stderr
    assert any(words in last for words in rule.split("|"))
