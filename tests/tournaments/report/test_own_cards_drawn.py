"""The pages draw cards of a game's own suits and ranks."""

import pytest
import yaml

from cardcore_tournaments.output.phrases import card_faces
from own_decks import DECKS, own_game
from pages import PHONE, quick_report, unreadable

pytestmark = pytest.mark.slow

_DRAWN = """(cards) => cards.map((card) => drawCard(card)).map((drawn) => ({
  label: drawn.ariaLabel, rank: drawn.querySelector("text").textContent,
  ink: drawn.getAttribute("fill"), mark: drawn.querySelector("path").getAttribute("d")}))"""


def report(write, deck):
    write("game.yaml", yaml.dump({"extends": "oh-hell", "deals": [9, 2], "deck": DECKS[deck]}))
    return quick_report("game.yaml", players=4).record.deals[0]


@pytest.mark.parametrize("deck", ["six", "sixteen"])
def test_each_suit_has_a_colour_a_mark_and_a_name(write, open_page, deck):
    deal, suits = report(write, deck), DECKS[deck]["suits"]
    page = open_page("page.html", **PHONE)
    page.evaluate("go({deal: 0, move: 0, seat: null})")
    labels = page.locator("#felt .hand .card").evaluate_all("(all) => all.map((c) => c.ariaLabel)")
    assert sorted(labels) == sorted(f"{c.rank} of {c.suit}" for hand in deal.dealt for c in hand)
    assert f"Trump: {deal.result.trump}" in page.inner_text("#felt")
    drawn = page.evaluate(_DRAWN, [f"{suit}-0" for suit in suits])
    assert {card["rank"] for card in drawn} == {"0"}
    assert len({card["ink"] for card in drawn}) == len({c["mark"] for c in drawn}) == len(suits)
    page.evaluate("go({move: 6})")
    assert page.locator("#felt .laid .card").count() == 2
    assert unreadable(page) == []


def test_a_card_is_drawn_as_its_deck_prints_it(write, open_page):
    report(write, "five")
    page = open_page("page.html")
    for deck, card, label in [
        ("five", "stars-14", "A of stars"),
        ("numbered", "AH", "14 of hearts"),
        ("named", "REDSEVEN", "redseven, 7 of red"),
        (None, "hearts-15", "15 of hearts"),
        (None, "grün-0", "0 of grün"),
    ]:
        page.evaluate("(deck) => useDeck(deck)", deck and card_faces(own_game(deck).rules().deck))
        assert page.evaluate(_DRAWN, [card])[0]["label"] == label
