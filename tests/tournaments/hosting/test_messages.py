"""What a `cmd:` bot is sent, and how its answers are read."""

import json
import random

import pytest

from cardcore import Card, Combination, Suit
from cardcore.engine.faults import Failure, legal_move
from cardcore_tournaments.hosting.seats.protocol import read_move, result_json, view_json
from outside_games import TOYS, toy
from pile_games import pile_game
from rule_helpers import PRESETS, cards, dealt, finish, make, stacked

pytestmark = pytest.mark.slow


def sent(message):
    return json.loads(json.dumps(message))


@pytest.mark.parametrize("name", [*PRESETS, *TOYS])
def test_every_legal_move_is_accepted_as_it_was_sent(preset, name):
    state, rng = dealt((toy(name) if name in TOYS else preset(name)).rules()), random.Random(1)
    while state.legal:
        view = state.view(state.actor)
        echoes = sent(view_json(view))["legal"]
        for move, echo in [*zip(view.legal, echoes, strict=True)][-12:]:
            assert legal_move(read_move(echo, view.legal), view) is move
        state.apply(rng.choice(state.legal))
    result = sent(result_json(state.history[0]))
    assert result["details"] == sent(state.history[0].details)
    assert [t["seats"] for t in result["tricks"]] == [[*t.seats] for t in state.tricks]


def asked(*legal):
    state = dealt(toy("landlord").rules())
    state.ask(0, "odd", legal)
    return state.view(0)


def test_so_is_a_move_of_any_kind():
    pair, wild = cards("7H 7S"), Combination(cards("7H JOKER"), stands_for="7 7")
    view = asked(
        pair, pair[::-1], (), (2, Suit.HEARTS), ("a", pair), wild, True, None, 1.5, 3, "Pass"
    )
    for move, echo in zip(view.legal, sent(view_json(view))["legal"], strict=True):
        assert legal_move(read_move(echo, view.legal), view) is move


def test_a_combination_may_come_as_its_cards_unless_two_moves_have_them():
    pair = Combination(cards("7H 7S"), "pair", 7)
    runs = [Combination(cards("5H 6H JOKER"), stands_for=text) for text in ("4 5 6", "5 6 7")]
    view = asked(pair, Card("7H"), *runs)
    assert read_move("7s 7h", view.legal) is read_move(["7S", "7H"], view.legal) is pair
    assert sent(view_json(view))["combinations"][0] == {
        "move": "7H 7S",
        "cards": ["7H", "7S"],
        "kind": "pair",
        "rank": 7,
        "stands_for": "",
    }
    for wrong in ("5H 6H JOKER", ["7S"], [], {"cards": 1}, [["7H"]], "7D 7H"):
        with pytest.raises(Failure, match="when asked to odd"):
            legal_move(read_move(wrong, view.legal), view)


def test_a_view_says_who_sits_out_and_how_the_cards_rank(preset):
    hands = "9C TC JC QC KC", "9D TD JD QD KD", "9S TS JS QS KS", "9H TH JH QH KH"
    state = make(stacked(preset("euchre").rules(), *hands, stock="AH"), "order", "9H", "alone")
    make(state, "9C")
    views = [sent(view_json(state.view(seat))) for seat in (3, 1)]
    assert [view["discarded"] for view in views] == [["9H"], []]
    view = views[1]
    assert (view["sitting_out"], view["trick_order"]) == ([2], [0, 1, 3])
    assert (view["ranking"]["JD"][0], view["held"]) == ("H", [4, 5, 5, 5])
    assert view["details"] == {"maker": 0, "alone": True}
    assert view["plays"][0] == {"seat": 0, "move": "order", "cards": []}
    assert sent(result_json(finish(state).history[0]))["tricks"][0]["seats"] == [0, 1, 3]


def test_a_view_says_what_is_to_be_beaten():
    state = dealt(toy("landlord").rules())
    seat, move = state.actor, state.legal[0]
    beat = sent(view_json(make(state, move).view(state.actor)))["to_beat"]
    assert (beat["seat"], beat["move"], beat["cards"]) == (seat, str(move), [str(move)])


def test_a_trick_that_nobody_wins_has_no_winner():
    result = finish(dealt(pile_game("storm").rules())).history[0]
    tricks = sent(result_json(result))["tricks"]
    has_a_seven = [any(card[0] == "7" for card in trick["cards"]) for trick in tricks]
    assert any(has_a_seven)
    assert [trick["winner"] is None for trick in tricks] == has_a_seven
