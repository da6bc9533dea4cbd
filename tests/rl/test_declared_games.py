"""Auctions, kitties and special cards in the environments."""

import random

import pytest

from cardcore import Card, State, load_game
from cardcore.rl import observe, pieces_of
from cardcore.rl.encoding import Encoding
from cardcore.testing import check_rules
from declared_games import DECLARED
from rule_helpers import dealt, finish, game_of, make


@pytest.mark.parametrize("name", [*DECLARED, "pirates", "tarneeb"])
def test_every_answer_has_an_action_of_its_own(name):
    game = game_of(DECLARED[name], None) if name in DECLARED else load_game(name)
    encoding, rng = Encoding(rules := game.rules(4)), random.Random(1)
    assert encoding.size == encoding.named
    for seed in range(6):
        state = State(rules, seed)
        state.next_deal()
        while state.legal:
            mask = encoding.observe(view := state.view(state.actor))["action_mask"]
            assert {encoding.move(view, action) for action in mask.nonzero()[0]} == {*state.legal}
            state.apply(rng.choice(state.legal))


def lit(view):
    """The labels that are not zero, by piece."""
    values = observe(view)["observation"]
    return {
        name: {label: at for label, at in zip(piece.labels, piece.of(values), strict=True) if at}
        for name, piece in pieces_of(view).items()
    }


CALLED = """{deals: 12, seating: {sides: none}, kitty: {cards: 2, optional: true},
auction: {bids: 7..12, doubling: open, partner: called},
trump: {rule: declarer-chooses, choices: H grand},
other_trumps: {grand: {top_trumps: JC JS}}, end: {max_deals: 2}}"""


def test_an_auction_shows_in_the_standard_pieces():
    state = dealt(game_of(CALLED, "tarneeb").rules(4))
    opener = state.actor
    seen = lit(make(state, 7, "pass", 8, "double").view(opener))
    assert (seen["contract"], seen["stake"]) == ({"8": 1}, {"2": 1})
    assert [seen[f"highest bid {n}"] for n in range(4)] == [{"7": 1}, {}, {"8": 1}, {}]
    assert [bool(seen[f"declarer {n}"]) for n in range(4)] == [False, False, True, False]
    assert [bool(seen[f"has passed {n}"]) for n in range(4)] == [False, True, False, False]
    assert seen["turns 3"] == {"turns": 0.5}
    make(state, "pass", "pass", "leave", "grand")
    state.apply(called := state.legal[0])
    seen = lit(state.view(opener))
    assert (seen["kitty left"], seen["called card"]) == ({"kitty left": 1}, {str(called): 1})
    assert (seen["special trump"], "other" in seen) == ({"grand": 1}, False)


def test_a_special_cards_call_shows_in_the_standard_pieces():
    state, turncoat = finish(dealt(load_game("pirates").rules(4)), "play"), Card.special("turncoat")
    state.move("stock", leader := state.actor, [turncoat])
    state.ask(leader, "play", [turncoat])
    make(state, str(turncoat), "escape")
    assert lit(state.view(state.actor))["special call 3"] == {"escape": 1}


@pytest.mark.slow
def test_the_standard_pieces_hold_all_that_an_auction_tells():
    assert check_rules(game_of(CALLED, "tarneeb").rules(4), games=4)
