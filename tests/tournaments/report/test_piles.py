"""The viewer draws any game's piles from its events, as each seat knew them."""

from pathlib import Path

import pytest

from cardcore import load_game
from cardcore_tournaments.hosting.runtime.loader import registry
from cardcore_tournaments.report.page import render
from cardcore_tournaments.storage.stored_run import StoredRun
from outside_games import TOYS
from pages import (
    PHONE,
    cards_in,
    check_places,
    check_readable,
    moves_of,
    quick_report,
    spelt,
    unreadable,
)
from pile_games import PILE_GAMES

pytestmark = pytest.mark.slow

OUTSIDE = {name: f"{keys}, {name}: true" for name, (_, keys) in (PILE_GAMES | TOYS).items()}
GAMES = OUTSIDE | {
    "crazy_eights": "players: 3, deck: {ranks: A..8}, deals: 8, trump: none, crazy_eights: true",
    "twins": "players: 3, deck: {ranks: A..10, copies: 2}, deals: 7, trump: none, rummy: true",
    "unseen": "extends: up-and-down, players: 3, deals: [{cards: 1, bidding: {forehead: true}}, "
    "{cards: 2, trump: dealer-last-card, bidding: {blind: true}}, "
    "{cards: 4, trump: {rule: eldest-chooses, after_cards: 2}}]",
    "colours": "extends: oh-hell, players: 3, deals: [22], "
    "deck: {suits: [red, orange, yellow, green, blue, purple], ranks: 15..0}",
    "hearts": "extends: hearts, end: {max_deals: 1}",
    "euchre": "extends: euchre, end: {max_deals: 3}",
    "briscola": "extends: briscola, players: 2, deals: 3",
    "durak": "extends: durak, players: 3, deals: 6",
    "zheng-shangyou": "extends: zheng-shangyou, players: 4, end: {max_deals: 2}",
}
LONG = ("colours", "hearts", "euchre", "briscola", "durak", "zheng-shangyou")


@pytest.fixture
def played(write, monkeypatch):
    """Return a function that plays one of the games, and returns it with its states."""
    write("site/toys-1.dist-info/METADATA", "Name: toys\nVersion: 1\n")
    points = "[cardcore]\ntoys = outside_games\npiles = pile_games\n"
    monkeypatch.syspath_prepend(write("site/toys-1.dist-info/entry_points.txt", points).parents[1])
    registry.cache_clear()

    def play(name):
        write("game.yaml", f"{{{GAMES[name]}}}")
        rules = load_game("game.yaml").rules()
        bots = [f"{letter}=random" for letter in "abcde"[: rules.players]]
        stored = quick_report("game.yaml", bots, players=rules.players)
        return stored, moves_of(stored, rules)

    yield play
    registry.cache_clear()


def captions(page, seat):
    """Return the caption of each step of the first deal, as a seat saw it."""
    script = """(seat) => range(currentGame().deals[0].steps.length + 1).map(
      (move) => caption(shownAt({ ...place, deal: 0, move, seat })))"""
    return page.evaluate(script, seat)


@pytest.mark.parametrize("name", GAMES)
def test_each_seat_is_shown_its_view_at_each_step(played, write, open_page, monkeypatch, name):
    stored, deals = played(name)
    places = [
        {"deal": number, "move": move, "seat": seat}
        for number, moves in enumerate(deals[:1] if name in OUTSIDE else deals)
        for move in range(len(moves) + 1)
        for seat in (None, *range(len(stored.seats)))
    ]
    # Drawing is slow, so the long deals of the shipped rules are sampled.
    places = places[::11] if name in LONG else places
    page = open_page("page.html", **PHONE)
    check_places(page, deals, places)
    check_readable(page, stored)
    check_readable(open_page("page.html"), stored)
    monkeypatch.setattr("cardcore_tournaments.report.page.game_of", lambda run: None)
    write("bare.html", render(StoredRun(Path("run.db"))))
    check_places(open_page("bare.html"), deals, places[::7])


def test_draws_shuffles_and_notes_are_told(played, open_page):
    stored, (moves,) = played("crazy_eights")
    told, shuffles = captions(open_page("page.html"), 0), 0
    assert "from the stock to the discard pile. Suit: " in told[0]
    for (state, move, after), caption in zip(moves, told[1:], strict=True):
        name = stored.seats[state.actor]
        drawn = spelt({*after.pile(state.actor)} - {*state.pile(state.actor)})
        if drawn and state.pile("stock"):
            assert f"{name} draws " in caption
            assert cards_in(caption) == (drawn if state.actor == 0 else [])
        elif drawn:
            shuffles += 1
            assert "from the discard pile to the stock. The stock is shuffled." in caption
        elif state.question == "suit":
            assert caption.startswith(f"{name} chooses {move.name.lower()} (suit).")
        is_new = after.notes(0) != state.notes(0)
        assert (f"Suit: {after.notes(0)['suit'].name.lower()}." in caption) == is_new
    assert shuffles


def test_a_new_trump_and_a_trick_that_nobody_wins_are_told(played, open_page):
    _, (moves, _) = played("storm")
    told = captions(open_page("page.html"), None)[1:]
    changed = [state.trump != after.trump for state, _, after in moves]
    assert ["Trump is" in caption for caption in told] == changed
    lost = [[t.winner for t in a.tricks[len(s.tricks) :]] == [None] for s, _, a in moves]
    assert ["Nobody takes the trick." in caption for caption in told] == lost
    assert any(changed)
    assert any(lost)


def test_of_a_private_answer_others_are_told_only_what_followed(played, open_page):
    stored, (moves,) = played("soloist")
    page, (state, _, after) = open_page("page.html"), moves[2]
    name, other = stored.seats[state.actor], (state.actor + 1) % 3
    assert captions(page, state.actor)[3].startswith(f"{name} chooses ")
    discard, _, declared = captions(page, other)[1:4]
    assert discard == f"{name} discards 1 card."
    assert declared.startswith(f"Trump is {after.trump.name.lower()}. Contract: declarer ")
    assert declared.endswith(f", game {after.trump}.")
    # Nor are they told who is asked.
    page.evaluate("(seat) => go({ move: 2, seat })", other)
    assert page.locator(".turn").count() == 0


def test_a_pile_says_who_knows_it(played, open_page):
    stored, (moves, _) = played("called")
    page, eldest = open_page("page.html"), moves[0][0].actor
    assert f"known to {stored.seats[eldest]}" in page.inner_text("[data-pile='kitty']")
    page.select_option("#seat-choice", str((eldest + 1) % 4))
    assert page.inner_text("[data-pile='kitty']") == "Kitty: 4 cards"


def test_each_card_of_a_defence_lies_across_the_card_that_it_beats(played, open_page):
    _, (moves,) = played("durak")
    move = max(range(len(moves)), key=lambda n: len(moves[n][0].pile("defence")))
    state, page = moves[move][0], open_page("page.html", f"#game=0&deal=1&move={move}", **PHONE)
    pairs = [*zip(state.pile("attack")[::-1], state.pile("defence")[::-1], strict=False)]
    assert len(pairs) > 1
    for pair in pairs:
        low, top = (page.locator(f".pairs [data-card='{card}']").bounding_box() for card in pair)
        assert 0.3 < (top["x"] - low["x"]) / low["width"] < 0.5
        assert 0 < top["y"] - low["y"] < low["height"] / 2
    assert "defends" in page.inner_text(f"[data-seat='{state.notes(0)['defender']}'] .plate")


def test_a_long_pile_shows_its_top_until_it_is_spread_out(played, open_page):
    _, (moves, _) = played("fool")
    pile = [*map(str, moves[-1][2].pile("beaten"))]
    page = open_page("page.html", f"#game=0&deal=1&move={len(moves)}", **PHONE)

    def drawn():
        cards = page.locator("[data-pile='beaten'] .card")
        return cards.evaluate_all("(all) => all.map((card) => card.dataset.card).reverse()")

    assert drawn() == pile[:3]
    page.click(f"button:has-text('Beaten: {len(pile)} cards')")
    page.reload()
    page.wait_for_selector("body.ready")
    assert drawn() == pile
    assert unreadable(page) == []
