"""Advice and tracebacks can always be read, and a mistake is shown together with its hand."""

import re
from pathlib import Path

import pytest

from cardcore_tournaments import Results
from leagues import quick_league
from pages import PHONE, cards_in, out_of_view, quick_report, unreadable
from runs import bot
from sites import data_of

pytestmark = pytest.mark.slow

LAPTOP = {"viewport": {"width": 1280, "height": 800}}
SMALL_PHONE = {"viewport": {"width": 360, "height": 640}}
GAMES = {
    "tricks": ("{extends: oh-hell, deals: [7]}", 7),
    "passing": ("{extends: hearts, end: {max_deals: 1}}", 4),
    "combinations": ("{extends: zheng-shangyou, end: {max_deals: 1}}", 4),
}


def private_page(write, source, rules, players=4):
    write("ann.py", source)
    league = quick_league(Path("league"), games=write("game.yaml", rules), players=[players])
    league.add("ann.py")
    league.play(players, workers=1)
    league.report("site")
    return "site/private/ann.html"


def test_a_button_uncovers_a_fault_in_a_report(write, open_page):
    write("game.yaml", "{extends: oh-hell, deals: [2]}")
    write("loud.py", bot(bid="raise ValueError('my words')"))
    (fault,) = quick_report(
        "game.yaml", ("loud.py", "a=random", "b=random", "greedy")
    ).record.faults
    rank = next(row.rank for row in Results("run.db").standings if row.name == "loud")
    page = open_page("page.html", f"#bot={rank}&game=0", **PHONE)
    assert "my words" in page.inner_text("#bot") and "Uncover" not in page.inner_text("#bot")
    page.select_option("#seat-choice", str((fault.seat + 1) % 4))
    assert "my words" not in page.inner_text("#bot")
    assert unreadable(page) == []
    page.click("#bot button:has-text('Uncover')")
    page.click("#forward")
    assert "my words" in page.inner_text("#bot") and "Uncover" not in page.inner_text("#bot")


def test_nothing_on_a_private_page_is_ever_covered(write, open_page):
    source = bot(bid="assert view.hand_size > 2, 'my words'\nreturn view.legal[-1]")
    page = open_page(private_page(write, source, "{extends: oh-hell, deals: [2, 5]}"))
    before = [page.inner_text(part) for part in ("#faults", "#mistakes")]
    assert "my words" in before[0] and " prefers " in before[1]
    for part in ("#faults", "#mistakes"):
        page.locator(f"{part} a[href^='#']").first.click()
        page.wait_for_function("() => settledAt !== null")
        for seat in range(4):
            page.evaluate("(seat) => go({ seat, move: 0 })", seat)
            assert [page.inner_text(part) for part in ("#faults", "#mistakes")] == before


@pytest.mark.parametrize("name", GAMES)
def test_a_mistake_s_link_shows_the_hand_both_moves_and_the_advice(write, open_page, name):
    last = "def choose(self, view):\n    return view.legal[-1]"
    source = bot(bid="return view.legal[-1]", play="return view.legal[-1]", extra=last)
    file = private_page(write, source, *GAMES[name])
    mistakes = data_of(file)["mistakes"]
    assert any(cards_in(mistake["made"]) for mistake in mistakes)
    for screen in (LAPTOP, PHONE, SMALL_PHONE):
        page = open_page(file, **screen)
        for number, mistake in enumerate(mistakes):
            page.locator("#mistakes li a").nth(number).click()
            page.wait_for_function("() => settledAt !== null")
            check_advice(page, mistake)
            check_advice(open_page(file, page.evaluate("location.hash"), **screen), mistake)
    page.select_option("#seat-choice", "")
    assert page.locator(".advice").count() == 1
    assert unreadable(page) == []
    page.evaluate("go({ move: currentGame().deals[place.deal].steps.length })")
    assert page.locator(".advice, .card.made, .card.better").count() == 0


def check_advice(page, mistake):
    seat, advice = f"[data-seat='{mistake['at']['seat']}']", page.inner_text(".advice")
    assert mistake["kind"] in advice and f"{mistake['cost']:.1f} points" in advice
    texts = re.search(r"chose (.*)\.\s.*prefers (.*), by", advice, re.DOTALL).groups()
    for verdict, text in zip(("made", "better"), texts, strict=True):
        cards = cards_in(mistake[verdict].split(" as ")[0])
        marked = page.eval_on_selector_all(
            f"{seat} .hand .{verdict}", "(all) => all.map((card) => card.dataset.card)"
        )
        assert sorted(marked) == sorted(cards)
        assert cards_in(text) == cards if cards else text.endswith(mistake[verdict])
    assert out_of_view(page, f".advice, {seat} .hand .card") == []
    assert unreadable(page) == []
