import json
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

import pytest

from cardcore import Card, Combination, Registry, Suit, load_game, play_game
from cardcore.engine.record import Fault
from cardcore.model.events import KINDS, Answered, Changed, Event, Noted
from cardcore.model.moves import Play
from cardcore_bots.random_bot import Random
from cardcore_rules.common.formula import MAX_NUMBER
from cardcore_tournaments.storage import codec
from cardcore_tournaments.storage.blocks import is_bid_exactly
from declared_games import DECLARED, with_few_deals
from outside_games import TOYS, toy
from pile_games import PILE_GAMES, pile_game
from rule_helpers import game_of

WIDE = {"deck": {"suits": ["red", "blue", "green", "gold", "grün"], "ranks": "39..0"}, "deals": 40}
OTHERS = dict.fromkeys(TOYS, toy) | dict.fromkeys(PILE_GAMES, pile_game)
OTHERS["wide"] = lambda _: load_game({"extends": "oh-hell", "players": 4, **WIDE})
OTHERS["blind"] = lambda _: load_game({"extends": "spades", "nil": {"blind": 0}})


def stored(*games):
    """The games as they come back. Their `repr` tells a card from its text, and 1 from True."""
    return codec.decode(codec.encode(games))


@pytest.mark.parametrize("name", Registry().offered("game"))
def test_a_stored_game_comes_back_whole_and_replays(name):
    loaded = load_game(with_few_deals(name))
    rules = loaded.rules(loaded.table_sizes[-1])
    faults = (Fault(1, 2, 3, "error", "é\n\ud800"), Fault(0, 0, 0, "error", "", fatal=True))
    game = replace(play_game(rules, [Random] * rules.players, 5), faults=faults)
    (back,) = stored(game)
    assert (back, repr(back.deals[-1])) == (game, repr(game.deals[-1]))
    assert back.deck_size == len(rules.deck.cards)
    assert [str(move) for _, move in back.replay(rules, 5)] == [
        str(m) for d in game.deals for m in d.moves
    ]


@pytest.mark.parametrize("name", DECLARED)
def test_the_moves_and_details_of_declared_rules_come_back_as_they_were(name):
    rules = game_of(DECLARED[name], None).rules(4)
    games = [play_game(rules, [Random] * 4, seed) for seed in range(4)]
    assert repr(stored(*games)) == repr(games)


@pytest.mark.parametrize("name", OTHERS)
def test_the_games_of_a_block_come_back_with_their_events(name):
    rules = OTHERS[name](name).rules()
    # Other cards too, as when the hands of a block follow a dealer who is chosen by the scores.
    games = [play_game(rules, [Random] * rules.players, seed) for seed in (1, 2)]
    assert repr(stored(*games)) == repr(games)
    assert json.loads(json.dumps(games[0].to_json(events=True))) == games[0].to_json(events=True)


def one_deal():
    return play_game(load_game({"extends": "oh-hell", "deals": 2}).rules(3), [Random] * 3)


def after_storing(event):
    game = one_deal()
    (back,) = stored(replace(game, deals=(replace(game.deals[0], events=(event,)),)))
    return back.deals[0].events[0]


class Contract(NamedTuple):
    level: int
    strain: str

    def __str__(self):
        return f"{self.level}{self.strain}"


@dataclass(frozen=True)
class Meld:
    size: int


Colour = Enum("Colour", "RED")
KEPT = [None, True, 1.5, -(2**70), "AS", "\ud800\n", (), (Card("AS"), "AS", (Suit.SPADES, "S"))]
TURNED = {Meld(3): "Meld(size=3)", Colour.RED: "Colour.RED", b"x": "b'x'"}
TURNED |= {frozenset([1]): "frozenset({1})", Contract(3, "N"): (3, "N")}


@pytest.mark.parametrize(("value", "back"), [*zip(KEPT, KEPT, strict=True), *TURNED.items()])
def test_the_value_of_a_note_survives_or_becomes_text(value, back):
    assert repr(after_storing(Noted((0, 2), "key", value))) == repr(Noted((0, 2), "key", back))


def test_a_number_too_long_to_print_becomes_text():
    assert int(after_storing(Noted(None, "key", 7**9999)).value, 16) == 7**9999


def test_a_move_keeps_its_text_and_a_combination_its_parts():
    bid = Contract(3, "N")
    assert after_storing(Answered(None, 0, "bid", bid)).move == "3N"
    assert after_storing(Changed(None, "bids", (bid, 1, None))).value == ("3N", 1, None)
    pair = Combination((Card("7H"), Card.special("joker")), "pair", 7, "7 7", "sevens")
    seat, back = to_beat = after_storing(Changed(None, "to_beat", Play(2, pair))).value
    assert (type(to_beat), seat, back) == (Play, 2, pair)
    assert (back.kind, back.rank, back.action) == ("pair", 7, "sevens")


def test_every_kind_of_event_has_a_name():
    def below(kind):
        return {kind}.union(*map(below, kind.__subclasses__()))

    assert {kind.__name__ for kind in below(Event) - {Event}} == {
        kind.__name__ for kind in KINDS.values()
    }


def test_events_are_stored_as_they_are_when_they_disagree_with_the_result():
    game = one_deal()
    (deal,) = game.deals
    for place in range(len(deal.events)):
        events = deal.events[:place] + deal.events[place + 1 :]
        changed = replace(game, deals=(replace(deal, events=events),))
        assert stored(changed) == [changed]


def test_a_bid_that_equals_a_number_does_not_take_its_place():
    game = one_deal()
    result = replace(game.deals[0].result, dealer=0, bids=(2.0, 1.5, "pass"), won=(2, 0, 0))
    (back,) = stored(replace(game, deals=(replace(game.deals[0], result=result),)))
    assert repr(back.deals[0].result) == repr(replace(result, bids=(2, "1.5", "pass")))


def test_bids_are_not_taken_as_exact_in_a_deal_with_details_or_sides():
    result = one_deal().deals[0].result
    assert is_bid_exactly(result)
    assert not is_bid_exactly(replace(result, kept=(("maker", 0),)))
    assert not is_bid_exactly(replace(result, sides=((0,), (1, 2))))


@pytest.mark.parametrize("name", [*TOYS, "euchre", "briscola"])
def test_a_record_says_who_moved_and_what_was_drawn(preset, name):
    rules = (toy(name) if name in TOYS else preset(name)).rules()
    game = play_game(rules, [Random] * rules.players, 3)
    turns, draws = ([[] for _ in game.deals] for _ in range(2))
    for state, move in game.replay(rules, 3):
        number, before = len(state.history), state.stock
        turns[number].append((state.actor, state.question))
        state.apply(move)
        moves = len(turns[number])
        draws[number] += [
            (moves, s, c) for s, h in enumerate(state.hands) for c in h if c in before
        ]
    for deal, made, drawn in zip(game.deals, turns, draws, strict=True):
        assert [*deal.turns] == made or (name == "euchre" and not deal.turns and not drawn)
        assert [(g.move, g.seat, c) for g in deal.gains if g.move for c in g.cards] == drawn
    assert any(deal.gains for deal in game.deals) == (name not in ("bridge", "landlord"))


@pytest.mark.parametrize("score", [1010, 4_276_545, 10**9, -1010])
def test_no_score_is_taken_for_a_card(score):
    scoring = {"exact": score, "miss": score}
    rules = load_game({"extends": "oh-hell", "deals": 12, "scoring": scoring}).rules(4)
    game = play_game(rules, [Random] * 4)
    assert codec.decode(codec.encode([game]))[0].to_json() == game.to_json()
    assert min(Card("2C"), Card.special("aaa")) > MAX_NUMBER


@pytest.mark.slow
def test_an_oh_hell_game_is_stored_in_under_1500_bytes(cli, tmp_path):
    bots = [word for name in "abcd" for word in ("--bot", f"{name}=random")]
    cli("run", *bots, "--games", 400, "--seed", 1, "--out", "run.db")
    assert (tmp_path / "run.db").stat().st_size / 400 < 1500
