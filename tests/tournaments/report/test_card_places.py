"""Each card is in one place at every move, with all hands open and as each seat saw it."""

import shutil
from collections import Counter

import pytest

import cardcore
from cardcore import load_game
from cardcore_tournaments import Results
from pages import cards_in, check_places, is_turned_down, moves_of, quick_report, shown_at, spelt
from runs import ROOT, bot

pytestmark = pytest.mark.slow

# The decks are small where the rules allow it, because every move is drawn once for each seat.
GAMES = {
    "oh-hell": "players: 3, deals: [3]",
    "jesters": "players: 3, deals: [2]",
    "whist": "deck: {ranks: A..J}, deals: 4, end: {max_deals: 1}",
    "sueca": "deck: {ranks: A 7 K Q J}, deals: 5, end: {max_deals: 1}",
    "briscola": "players: 2, deals: 3",
    "durak": "players: 2, deck: {ranks: A..10}, deals: 6",
    "skat": "deals: [10]",
}


def every_place(deals, number):
    players = deals[number][0][0].rules.players
    moves = range(len(deals[number]) + 1)
    return [{"deal": number, "move": m, "seat": s} for m in moves for s in (None, *range(players))]


@pytest.mark.parametrize("name", GAMES)
def test_each_card_is_where_the_engine_has_it(write, open_page, name):
    write("game.yaml", f"{{extends: {name}, {GAMES[name]}}}")
    rules = load_game("game.yaml").rules()
    deals = moves_of(quick_report("game.yaml", players=rules.players), rules)
    check_places(open_page("page.html"), deals, every_place(deals, 0))


@pytest.mark.parametrize("taker", ["dealer", "maker"])
def test_euchre_s_turned_card_is_taken_up_or_turned_down(write, open_page, taker):
    write("game.yaml", f"{{extends: euchre, makers: {{turned_to: {taker}}}}}")
    choose = "def choose(self, view):\n    return view.legal[-(self.rng.random() < 0.2)]"
    write("shy.py", bot(extra=choose))
    stored = quick_report("game.yaml", ["a=shy.py", "b=shy.py"])
    deals, page = moves_of(stored, load_game("game.yaml").rules()), open_page("page.html")
    ends = [is_turned_down(moves[4][0]) for moves in deals]
    for number in (ends.index(True), ends.index(False)):
        check_places(page, deals, every_place(deals, number))
    number = ends.index(True)
    turned = spelt([deals[number][0][0].turned])
    page.evaluate("(deal) => go({ deal, move: 4, seat: null })", number)
    assert page.inner_text("#caption").endswith(" is turned down.")
    assert page.inner_text("[data-pile='turned']").startswith("Turned down: ")
    assert cards_in(page.inner_text("#caption")) == turned
    assert cards_in(page.inner_text("[data-pile='turned']")) == turned


@pytest.mark.parametrize(
    "file", ["d19218e/euchre", "d19218e-games/briscola", "d19218e-games/skat", "format1/run"]
)
def test_a_file_of_format_1_with_its_rules_and_without(
    cli, open_page, released_games, monkeypatch, file
):
    shutil.copy(ROOT / f"tests/released/{file}.db", "run.db")
    stored = Results("run.db")[0]
    deals = moves_of(stored, load_game(stored.config).rules(len(stored.seats)))
    places = every_place(deals, 0)
    cli("report", "run.db")
    check_places(open_page("run.html"), deals, places)

    monkeypatch.setattr(cardcore, "load_game", lambda *_: Results("absent.db"))
    cli("report", "run.db")
    states = [deals[0][0][0], *(after for _, _, after in deals[0])]
    for place, shown in zip(places, shown_at(open_page("run.html"), places), strict=True):
        state = states[place["move"]]
        drawn = Counter(sum((*shown["hands"], *shown["piles"].values()), shown["laid"]))
        assert {*(drawn - Counter(spelt(state.rules.deck.cards)))} <= {"?"}, place
        for hand, held in zip(shown["hands"], state.hands, strict=True):
            assert {*hand} <= {"?", *spelt(held)}, place
