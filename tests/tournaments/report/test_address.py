"""The address holds what is on screen, so Back, a reload and a shared link all return to it."""

import pytest

from cardcore_tournaments import Results
from pages import PHONE, out_of_view, quick_report
from runs import flags

pytestmark = pytest.mark.slow

FOUR = ("a=greedy", "b=greedy", "c=random", "d=random")


@pytest.fixture
def report(write):
    write("game.yaml", "{extends: oh-hell, deals: [2, 3]}")
    quick_report("game.yaml", FOUR)


def wait_for(page, link):
    """Wait until the page has this address and has scrolled to it."""
    page.wait_for_function("(link) => location.hash === link && settledAt !== null", arg=link)


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["wide", "phone"])
def test_each_section_has_an_address_that_leads_to_it(report, open_page, screen):
    links = open_page("page.html").eval_on_selector_all("nav a", "all => all.map(a => a.hash)")
    assert "#rules" in links
    for link in links:
        page = open_page("page.html", link, **screen)
        assert out_of_view(page, f"{link} h2") == []
        assert page.url.endswith(link)
    page = open_page("page.html", "#bot=2&section=nowhere")
    assert page.inner_text("#notice") == "This page has no section “nowhere”."


def test_back_and_forward_retrace_the_menu_links(report, open_page):
    page, visited = open_page("page.html"), [("", 0)]
    for link in ("#rules", "#bots", "#replay"):
        for _ in range(2):
            page.click(f"nav [href='{link}']")
            wait_for(page, link)
        visited.append((link, page.evaluate("scrollY")))
    for move, stops in [(page.go_back, visited[-2::-1]), (page.go_forward, visited[1:])]:
        for link, position in stops:
            move()
            wait_for(page, link)
            assert page.evaluate("scrollY") == pytest.approx(position, abs=1)


def test_an_address_reopens_on_the_section_that_was_used_last(report, open_page):
    def reopen(page, section):
        page = open_page("page.html", page.evaluate("location.hash"))
        assert out_of_view(page, f"#{section} h2") == []
        assert page.evaluate("[place.move, chosenRank]") == [1, 3]
        return page

    page = open_page("page.html", "#game=0&move=1")
    page.click("#standings tbody tr:nth-child(3) a")
    wait_for(page, "#game=0&deal=1&move=1&bot=3&section=bots")
    page = reopen(page, "bots")
    page.click("nav [href='#rules']")
    page = reopen(page, "rules")
    page.select_option("#seat-choice", "1")
    page = reopen(page, "replay")
    page.select_option("#bot-choice", "3")
    reopen(page, "bots")


def test_the_address_follows_the_scroll_and_back_returns_to_the_very_spot(report, open_page):
    page = open_page("page.html", "#bot=2", **PHONE)
    page.evaluate("scrollBy(0, byId('replay').getBoundingClientRect().top + 120)")
    wait_for(page, "#bot=2&section=replay")
    position = page.evaluate("scrollY")
    page.reload()
    page.wait_for_selector("body.ready")
    assert page.evaluate("scrollY") == pytest.approx(position, abs=1)
    page.evaluate("location.hash = 'ratings'")
    wait_for(page, "#ratings")
    page.go_back()
    wait_for(page, "#bot=2&section=replay")
    assert page.evaluate("[scrollY, chosenRank]") == pytest.approx([position, 2], abs=1)
    page.evaluate("scrollTo(0, 0)")
    wait_for(page, "#bot=2&section=top")


def test_another_game_is_seen_through_the_eyes_of_the_same_bot(cli, open_page):
    cli(*flags(*FOUR, "e=random", games=12), "--foreground")
    cli("report", "run.db", "--replay", "0-11")
    games = [game.seats for game in Results("run.db")]
    name = next(name for name in games[0] if any(name not in seats for seats in games))
    page = open_page("run.html", f"#game=0&seat={games[0].index(name)}")
    for number in [*range(1, 12), 0]:
        page.select_option("#game-choice", str(number))
        page.wait_for_function(f"() => place.game === {number}")
        view = page.eval_on_selector("#seat-choice", "(list) => list.selectedOptions[0].text")
        is_seated = name in games[number]
        assert view == (f"As {name} saw it" if is_seated else "All hands open")
        assert page.locator("#notice").is_hidden() == is_seated
    page.select_option("#seat-choice", "")
    page.select_option("#game-choice", "1")
    wait_for(page, "#game=1&deal=1&move=0")
