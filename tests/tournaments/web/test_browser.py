"""The live table in Chromium and Firefox."""

import os
import random
import re
from collections import Counter
from pathlib import Path

import pytest

from cardcore import load_game
from cardcore_tournaments import Results
from cardcore_tournaments.hosting.runtime.loader import registry
from installed_games import RULE_FILES
from pages import PHONE, spelt, unreadable
from rule_helpers import PRESETS
from runs import ROOT, SHORT, eventually
from web_tables import Command, table_of

pytestmark = pytest.mark.slow

EVIL = "<img src=x onerror=a()>"
MOVES = "#tray [data-move]:enabled"
NEXT = f"{MOVES}, #ready:not([hidden])"
EXAMPLES = sorted((ROOT / "docs/examples/rules").glob("*.yaml"))


@pytest.fixture
def visit(tab):
    """Open a link in a new window. A script error, or a request elsewhere, fails the test."""
    troubles, pages = [], []

    def note(trouble):
        troubles.append(trouble)

    def open_link(link, **options):
        pages.append(page := tab.context.browser.new_page(**options))
        page.set_default_timeout(180_000)
        page.on("pageerror", note)
        page.on("dialog", note)
        page.on("request", lambda r: r.url in (link, "data:,") or note(r.url))
        page.goto(link)
        page.wait_for_selector("body.ready")
        return page

    yield open_link
    for page in pages:
        page.close()
    assert not troubles


def values(page, selector, key):
    return page.eval_on_selector_all(selector, "(all, key) => all.map((e) => e.dataset[key])", key)


def check_turn(page, view):
    """The page offers legal moves only, shows the seat's view, and fits a phone."""
    offered, legal = {*values(page, MOVES, "move")}, {*map(str, view.legal)}
    assert offered < legal if page.query_selector("#choices > small") else offered == legal
    assert sorted(filter(None, values(page, "#hand .card", "card"))) == spelt(view.hand)
    for seat in range(view.players):
        drawn = values(page, f'[data-seat="{seat}"] .hand .card', "card")
        assert Counter(drawn) == Counter(card and str(card) for card in view.pile(seat))
    on_felt = Counter(filter(None, values(page, "#felt .card", "card")))
    assert not Counter(spelt(view.trick)) - on_felt
    assert not on_felt - (Counter(spelt(view.deck.cards)) - Counter(spelt(view.unseen)))
    assert unreadable(page) == []
    # Null is also the name of a game.
    slips = {"undefined", "NaN", "false", *["null"] * ("null" not in str([view.events, legal]))}
    assert not slips & {*re.findall(r"\w+", page.inner_text("main"))}
    hand = page.locator("#tray").bounding_box()
    assert hand["y"] + hand["height"] <= PHONE["viewport"]["height"]


def play_first_deal(visit, game, most=10):
    """Make a person's first moves by tapping. SCREENSHOTS names a folder for pictures of them."""
    rng = random.Random(1)
    with table_of(game) as table:
        page = visit(table.links[0], **PHONE, has_touch=True)
        for number in range(most):
            if page.wait_for_selector(NEXT).get_attribute("data-id") == "ready":
                page.tap("[data-id=ready]")
                continue
            check_turn(page, table.state.view(0))
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(path=Path(folder, f"{game.name}-{number}.png"))
            button = rng.choice(page.query_selector_all(MOVES))
            move, made = button.get_attribute("data-move"), len(table.session.decisions[0])
            button.tap()
            eventually(lambda made=made: len(table.session.decisions[0]) > made)
            assert str(table.session.decisions[0][-1][1]) == move
            if page.wait_for_selector(NEXT).inner_text() == "Play again":
                break
        assert table.session.decisions[0]


@pytest.mark.parametrize(
    "name", [*PRESETS, *EXAMPLES], ids=lambda name: getattr(name, "stem", name)
)
def test_every_game_can_be_played_on_a_phone(visit, name):
    play_first_deal(visit, load_game(name), most=6)


@pytest.mark.parametrize("name", RULE_FILES)
def test_so_can_a_plugin_s_game(visit, install_games, name):
    install_games()
    play_first_deal(visit, load_game(f"{name}.yaml", registry()), most=4)


def test_tapping_cards_reaches_every_combination(visit):
    with table_of(load_game("zheng-shangyou"), choose=lambda view: view.legal[-1]) as table:
        page = visit(table.links[0], **PHONE)
        while not page.wait_for_selector(NEXT) or len(table.state.legal) < 30:
            page.click(NEXT)
        longest = max(table.state.legal, key=lambda move: len(getattr(move, "cards", ())))
        for card in longest.cards:
            page.click(f'#hand [aria-pressed=false]:enabled:has([data-card="{card}"])')
        assert page.locator("#hand :disabled").count() > 0
        page.click(f'[data-move="{longest}"]')
        eventually(
            lambda: table.session.decisions[0][-1:] and table.session.decisions[0][-1][1] == longest
        )


def test_a_whole_game_by_keyboard_with_the_last_trick_scores_rules_hint_and_review(visit):
    game = load_game({"extends": "oh-hell", "deals": "4 x 2"})
    with table_of(game) as table:
        page, state, looked = visit(table.links[0]), table.state, False
        while page.wait_for_selector(NEXT).inner_text() != "Play again":
            if state.history and state.tricks and state.legal and not looked:
                looked = True
                page.keyboard.press("l")
                assert values(page, ".trick .card", "card") == [*map(str, state.tricks[-1].cards)]
                assert page.inner_text(".trick .best bdi") == table.session.names[state.leader]
                page.keyboard.press("Escape")
                page.keyboard.press("s")
                assert page.locator("#sheet td b").all_inner_texts() == [*map(str, state.totals)]
                page.keyboard.press("Escape")
                page.keyboard.press("r")
                assert game.describe(4)[0] in page.inner_text("#rules-dialog")
                page.keyboard.press("Escape")
                page.keyboard.press("h")
                advised = page.wait_for_selector(".advised").get_attribute("data-move")
                assert advised in map(str, state.legal)
            page.keyboard.press("ArrowLeft")
            page.keyboard.press("Enter")
            # A second press, as from a key that is held, must not make the next move too.
            page.keyboard.press("Enter")
        assert looked
        assert [move for _, move in table.session.decisions[0][:1]] == [4]
        assert f"with {max(state.totals)}." in page.inner_text("#prompt")
        page.click("text=Review my moves")
        page.click(".costly:has-text('Deal 1, bid: you chose 4, but')")
        first = table.session.decisions[0][0][0]
        assert sorted(values(page, "#hand .card", "card")) == spelt(first.hand)


def test_the_second_tap_of_a_double_tap_makes_no_move(visit):
    with table_of(load_game("hearts")) as table:
        page = visit(table.links[0], **PHONE)
        box = page.wait_for_selector(MOVES).bounding_box()
        # No time passes in the page, however slow this machine is.
        page.clock.install(time=0)
        page.clock.pause_at(1000)
        page.mouse.click(box["x"] + 9, box["y"] + 9)
        page.wait_for_selector("#prompt:has-text('2 of 3')")
        page.mouse.click(box["x"] + box["width"] + 13, box["y"] + 9)
        assert page.evaluate("answered < picture.turn")
        page.clock.run_for(500)
        page.mouse.click(box["x"] + box["width"] + 13, box["y"] + 9)
        page.wait_for_selector("#prompt:has-text('3 of 3')")


def test_a_reload_or_a_lost_connection_returns_to_the_same_moment(visit):
    with table_of(load_game("euchre")) as table:
        page = visit(table.links[0])
        for _ in range(3):
            page.click(NEXT)
        page.wait_for_selector(NEXT)

        def moment():
            return [page.inner_html(part) for part in ("#stage", "#prompt", "#choices", "#hand")]

        before = moment()
        page.reload()
        page.wait_for_selector(NEXT)
        assert moment() == before
        page.evaluate("socket.close()")
        page.wait_for_selector("#notice:has-text('Trying again')")
        page.wait_for_selector("#notice", state="hidden")
        assert moment() == before


def test_two_people_play_a_whole_game_in_chromium_and_firefox(visit, firefox, write):
    from marionette_driver.errors import (
        ElementClickInterceptedException,
        ElementNotInteractableException,
        StaleElementException,
    )

    write("short.yaml", SHORT)
    words = "--game", "short.yaml", "--humans", 2, "--bot", "<b>=greedy", "--out", "ours.db"
    with Command(*words) as command:
        ann, ben = visit(command.links[0], **PHONE), firefox.driver
        ben.navigate(command.links[1])
        ann.click("nav >> text=Name")
        ann.fill("#name", EVIL)
        ann.keyboard.press("Enter")

        def both_have_finished():
            if (offer := ann.query_selector(NEXT)) and "Game over" not in ann.inner_text("#prompt"):
                ann.click(f'[data-id="{offer.get_attribute("data-id")}"]')
            offers = ben.find_elements("css selector", NEXT)
            try:
                if offers and offers[0].text != "Play again":
                    offers[0].click()
            except (
                StaleElementException,
                ElementNotInteractableException,
                ElementClickInterceptedException,
            ):
                # The other person's move has redrawn the page, or this would be a double tap.
                return False
            return "Game over" in firefox.find("#prompt").text and ann.query_selector(
                "text=Game over"
            )

        eventually(both_have_finished, 180)
        assert firefox.find("#prompt").text == ann.inner_text("#prompt")
        names = [plate.text for plate in ben.find_elements("css selector", ".plate b")]
        assert sorted(names) == sorted([EVIL, "Player 2", "<b> 2", "<b> 3"])
        assert not ben.find_elements("css selector", "img") and not ann.query_selector("img")
        totals = [ann.inner_text(f'[data-seat="{seat}"] .total') for seat in range(4)]
        assert totals == [f"total {total}" for total in Results("ours.db")[0].record.totals]

        ann.click("text=Play again")
        ann.wait_for_selector("text=Waiting for Player 2")
        eventually(lambda: firefox.find("#prompt").text.startswith("Game over"))
        firefox.find("#ready").send_keys(" ")
        ann.wait_for_selector(".info >> text=Deal 1")
        assert "ours-2.db was not written" in command.stop()
        ann.wait_for_selector("#notice:has-text('The host has closed the table.')")
