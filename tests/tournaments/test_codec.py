from dataclasses import replace

import pytest

from cardcore import Card, Registry, load_game, play_game
from cardcore.record import Fault
from cardcore_bots.random_bot import Random
from cardcore_rules.formula import MAX_NUMBER
from cardcore_tournaments import codec


@pytest.mark.parametrize("name", Registry().offered("game"))
def test_a_stored_game_comes_back_whole_and_replays(preset, name):
    rules = preset(name).rules(preset(name).table_sizes[-1])
    game = replace(
        play_game(rules, [Random] * rules.players, 5), faults=(Fault(1, 2, 3, "error", "é\n"),)
    )
    (stored,) = codec.decode(codec.encode([game]))
    assert [deal[:2] for deal in stored.deals] == [deal[:2] for deal in game.deals]
    assert stored.to_json() == game.to_json()
    assert [str(move) for _, move in stored.replay(rules, 5)] == [
        str(m) for d in game.deals for m in d.moves
    ]


@pytest.mark.parametrize("score", [1010, 4_276_545, 10**9, -1010])
def test_no_score_is_taken_for_a_card(score):
    scoring = {"exact": score, "miss": score}
    rules = load_game({"extends": "oh-hell", "deals": 12, "scoring": scoring}).rules(4)
    game = play_game(rules, [Random] * 4)
    assert codec.decode(codec.encode([game]))[0].to_json() == game.to_json()
    assert min(Card("2C"), Card.special("aaa")) > MAX_NUMBER


def test_an_oh_hell_game_is_stored_in_under_1500_bytes(cli, tmp_path):
    bots = [word for name in "abcd" for word in ("--bot", f"{name}=random")]
    cli("run", *bots, "--games", 400, "--seed", 1, "--out", "run.db")
    assert (tmp_path / "run.db").stat().st_size / 400 < 1500
