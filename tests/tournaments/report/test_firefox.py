"""Tests the pages in the installed Firefox, which is driven through its Marionette protocol."""

import pytest

from cardcore_tournaments import League
from pages import (
    check_readable,
    check_what_seats_see,
    largest_table,
    out_of_view,
    table_on,
    unreadable,
)
from runs import SHORT, bot

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", ["hearts", "san-jia-xi"])
def test_a_table_is_readable_on_a_phone_and_keeps_its_secrets(write, firefox, name):
    stored, rules = largest_table(name)
    firefox.open("page.html", width=390)
    assert firefox.evaluate("() => innerWidth") == 390
    check_what_seats_see(firefox, stored, rules)
    check_readable(firefox, stored)


@pytest.mark.lowest
def test_links_keys_and_the_theme(write, firefox):
    from marionette_driver.keys import Keys

    stored, _ = largest_table("whist")
    firefox.open("page.html")
    check_readable(firefox, stored)
    second = table_on(firefox, "#standings")[1]["name"]
    firefox.find("#standings tr:nth-child(2) a").click()
    firefox.wait_for(f"document.querySelector('#bot h3').textContent === '{second}'")
    firefox.find("#bot ol a").click()
    firefox.wait_for("document.activeElement.id === 'stage'")
    move = firefox.evaluate("() => place.move")
    firefox.find("#stage").send_keys(Keys.ARROW_RIGHT)
    assert f"&move={move + 1}&" in firefox.evaluate("() => location.hash")
    firefox.driver.go_back()
    firefox.wait_for("place.seat === null")
    assert firefox.find("#bot h3").text == second
    firefox.find("nav [href='#rules']").click()
    firefox.wait_for("location.hash.endsWith('section=rules')")
    firefox.driver.go_back()
    firefox.wait_for("location.hash.endsWith('bot=2&section=bots') && settledAt !== null")
    assert out_of_view(firefox, "#bot ol li:first-child a") == []
    firefox.open("page.html", "#rules")
    assert out_of_view(firefox, "#rules h2") == []

    background = "() => getComputedStyle(document.body).backgroundColor"
    light = firefox.evaluate(background)
    firefox.find("#theme").click()
    dark = firefox.evaluate(background)
    firefox.open("page.html")
    assert firefox.evaluate(background) == dark != light


def test_an_entrant_s_page(write, firefox):
    write("ann.py", bot(bid="assert view.hand_size < 3, 'too many'\nreturn view.legal[-1]"))
    league = League.new("class", games=write("short.yaml", SHORT), seed=1, isolation="worker")
    league.add("ann.py")
    league.play(4, workers=1)
    league.report("site")
    firefox.open("site/private/ann.html", width=390)
    assert "too many" in firefox.find("#faults").text
    firefox.find("#mistakes a").click()
    firefox.wait_for("place.seat !== null")
    alias = next(row.alias for row in league.standings() if row.name == "ann")
    assert firefox.find(".turn b").text == f"{alias} v1"
    assert firefox.find(".advice").text
    assert out_of_view(firefox, ".advice, .turn .hand") == []
    assert unreadable(firefox) == []
