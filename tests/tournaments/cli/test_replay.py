"""`replay` and `export --events` on games with piles, which they know nothing about."""

import json
import re

import pytest

from cardcore import load_game, play_game
from cardcore.model.events import Moved, Noted, Shuffled
from cardcore_bots.random_bot import Random
from cardcore_tournaments import Results
from cardcore_tournaments.hosting.runtime.loader import registry
from cardcore_tournaments.output.deal_lines import DealLines
from pile_games import PILE_GAMES, pile_game
from runs import flags

SIGNS = {
    "crazy_eights": [r"a, shed: \w\w to the discard pile", r"b draws \w\w", r"Suit: \w+s\."],
    "rummy": [r"(\w) moves (\w). \2. \2. to \1's melds", r"\w takes \w\w from the discard pile"],
    "fool": [
        r"\w, attack: \w\w to the table pile",
        r"\w\w \w\w go from the table pile to the beaten",
    ],
    "called": [
        r"\w sees( \w\w){4} in the kitty",
        r"\w plays with whoever holds A.",
        "Sides: ",
    ],
    "storm": [r"the winner, if any", r"trick \d( +>?\w\w){4}\n", r"In trick \d: Trump is \w+s\."],
}


@pytest.fixture
def run(cli, write, monkeypatch):
    write("site/piles-1.dist-info/METADATA", "Name: piles\nVersion: 1\n")
    points = write("site/piles-1.dist-info/entry_points.txt", "[cardcore]\npiles = pile_games\n")
    monkeypatch.syspath_prepend(points.parents[1])
    registry.cache_clear()

    def play(name):
        write("game.yaml", f"{{{PILE_GAMES[name][1]}, {name}: true}}")
        players = load_game("game.yaml").table_sizes[0]
        bots = [f"{letter}=random" for letter in "abcd"[:players]]
        cli(*flags(*bots, game="game.yaml", players=players, games=4), "--foreground")
        return points

    yield play
    registry.cache_clear()


@pytest.mark.parametrize("name", PILE_GAMES)
def test_a_game_is_told_and_exported_without_its_plugin(cli, run, name):
    run(name).unlink()
    text = "".join(cli("replay", "run.db", game).stdout for game in range(4))
    assert [sign for sign in SIGNS[name] if not re.search(sign, text)] == []
    line = json.loads(cli("export", "run.db", "--events").stdout.splitlines()[0])
    for deal, shown in zip(Results("run.db")[0].record.deals, line["deals"], strict=True):
        assert shown["events"] == [event.to_json() for event in deal.events]
    assert "events" not in cli("export", "run.db").stdout
    assert (
        "cannot be used with --table"
        in cli("export", "run.db", "--events", "--table", "deals", status=2).stderr
    )


@pytest.mark.slow
def test_the_search_bot_reviews_a_game_with_piles(cli, run):
    run("crazy_eights")
    review = cli("replay", "run.db", 0, "--ask", "search", "--seat", 0).stdout
    assert re.search(r"shed: \w \(.*\) chose \w\w; search (agrees|prefers \w\w)", review)
    assert "prefers nothing" not in review


def test_every_draw_and_shuffle_is_told():
    rules = pile_game("crazy_eights").rules(5)
    deals = [deal for seed in range(8) for deal in play_game(rules, [Random] * 5, seed).deals]
    assert any(isinstance(event, Shuffled) for deal in deals for event in deal.events)
    for deal in deals:
        text = "\n".join(DealLines(deal, [*"abcde"]).before)
        assert text.count("The stock is shuffled.") == sum(type(e) is Shuffled for e in deal.events)
        draws = [e for e in deal.events if type(e) is Moved and e.target.startswith("hand")]
        assert re.findall(r"(\w) draws (\w\w)", text) == [
            ("abcde"[int(event.target[-1])], str(event.cards[0])) for event in draws
        ]


def test_a_secret_note_names_the_seats_that_have_it():
    deal = play_game(pile_game("fool").rules(), [Random] * 2).deals[0]
    deal = type(deal)(deal.result, deal.dealt, (Noted((1,), "wild_rank", (7, "red")),))
    assert DealLines(deal, ["a", "b"]).before == ["  Wild rank: 7, red (told to b)."]
