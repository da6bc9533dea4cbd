"""The report, in a real browser."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

from arena import bot, exported, flags
from cardcore import Registry
from cardcore_tournaments import Results, run
from cardcore_tournaments.report import render, replays

EVIL = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    path = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    )
    if not path:
        assert not os.environ.get("CI"), "CI must have a browser"
        pytest.skip("no browser: install Chromium, or set CHROMIUM to its path")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking"]
        )
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser):
    """Opens a file offline. Any script error, dialog or request for another file fails the test."""
    troubles, pages = [], []

    def open_file(file, link="", **options):
        pages.append(page := browser.new_page(offline=True, **options))
        address = Path(file).absolute().as_uri()
        page.on("pageerror", troubles.append)
        page.on("dialog", troubles.append)
        page.on(
            "request", lambda request: request.url.startswith(address) or troubles.append(request)
        )
        page.goto(address + link)
        page.wait_for_selector("body.ready")
        return page

    yield open_file
    for page in pages:
        page.close()
    assert not troubles


def hand(page, seat):
    return page.eval_on_selector_all(
        f"[data-seat='{seat}'] .card", "cards => cards.map(c => c.dataset.card ?? null)"
    )


def quick_report(game, **more):
    results = run(
        game=game, bots=["greedy", "random"], games=1, seed=1, foreground=True, out="run.db", **more
    )
    Path("page.html").write_text(render(results), "utf-8")
    return results[0].to_json()


def test_the_page_agrees_with_the_games(cli, write, open_page):
    write("flaky.py", bot(bid="print('hmm'); assert self.rng.random() > 0.02, 'too hard'"))
    cli(*flags("greedy", "random", "heuristic", "flaky.py", games=120))
    cli("report", "run.db", "--out", "page.html")
    page, games, standings = open_page("page.html"), exported(cli), Results("run.db").standings
    assert page.locator(".standings tbody .name").all_inner_texts() == [
        row.name for row in standings
    ]
    assert page.locator(".standings .span").count() == page.locator("#curve polyline").count() == 4
    best, worst = standings[0].name, standings[-1].name
    lead = (
        sum(
            g["totals"][g["seats"].index(best)] - g["totals"][g["seats"].index(worst)]
            for g in games
        )
        / 120
    )
    assert page.locator("#grid tbody tr").first.locator("td").last.inner_text() == f"{lead:+.1f}"

    page.click(".standings >> text=random")
    page.wait_for_selector("text=It overbids")
    seats = [(game["deals"][1], game["seats"].index("random")) for game in games]
    made = sum(deal["scores"][seat] > 0 for deal, seat in seats)
    assert (
        page.locator(".bars").first.locator(".made").last.get_attribute("title")
        == f"made: {made} of 120"
    )
    game, deal = map(int, re.findall(r"\d+", page.locator("#bot ol a").first.inner_text()))
    page.locator("#bot ol a").first.click()
    page.wait_for_function(f"place.game === {game} && place.deal === {deal - 1}")
    seat, played = games[game]["seats"].index("random"), games[game]["deals"][deal - 1]
    assert (sorted(hand(page, seat)), played["scores"][seat]) == (sorted(played["hands"][seat]), 0)

    page.select_option(
        "#bot-choice", label=next(f"{r.rank}. flaky" for r in standings if r.name == "flaky")
    )
    assert all(
        text in page.inner_text("#bot")
        for text in ("too hard", "flaky.py", "hmm", "cardcore reproduce")
    )


def test_the_viewer_steps_links_and_compares_rotations(cli, open_page):
    cli(*flags("greedy", "random", "heuristic", "other=random", games=80))
    cli("report", "run.db", "--replay", "77")
    page, game = open_page("run.html", "#game=77&deal=2&move=4"), exported(cli)[77]
    deal = game["deals"][1]
    assert f"Bids {sum(deal['bids'])}: {deal['announcement']}" in page.inner_text("#felt")
    page.keyboard.press("ArrowRight")
    for _ in range(3):
        page.click("#forward")
    trick = page.eval_on_selector_all(".played .card", "cards => cards.map(c => c.dataset.card)")
    assert trick == deal["tricks"][0]["cards"]
    assert f"{game['seats'][deal['tricks'][0]['winner']]} takes the trick" in page.inner_text(
        "#caption"
    )
    assert page.url.endswith("#game=77&deal=2&move=8")
    assert page.locator("#sheet tbody b").all_inner_texts() == [
        str(n) for n in game["deals"][0]["scores"]
    ]
    page.keyboard.press("ArrowLeft")
    assert page.locator(".played").count() == 3
    assert page.locator("#rotations tbody tr").first.locator("a").all_inner_texts() == [
        g["seats"][0] for g in exported(cli)[76:]
    ]
    page.locator("#rotations a").first.click()
    page.wait_for_function("place.game === 76 && place.deal === 1")
    absent = next(block for block in range(20) if not page.evaluate(f"hasReplay({4 * block})"))
    page.evaluate(f"location.hash = '#game={4 * absent}'")
    page.wait_for_selector(f"text=--replay {4 * absent}.")


def test_one_seat_sees_only_what_it_could(write, open_page):
    write(
        "house.yaml",
        "extends: up-and-down\ndeals: [{cards: 1, bidding: {forehead: true}}, {cards: 3, "
        "trump: dealer-last-card}]",
    )
    first, second = quick_report("house.yaml")["deals"]
    page = open_page("page.html", "#game=0&deal=1&move=0&seat=1")
    assert [hand(page, seat) for seat in range(4)] == [
        [None] if s == 1 else first["hands"][s] for s in range(4)
    ]
    me = second["dealer"] - 1 if second["dealer"] else 3
    page = open_page("page.html", f"#game=0&deal=2&move=1&seat={me}")
    assert sorted(hand(page, me)) == sorted(second["hands"][me])
    assert hand(page, second["dealer"]) == [None, None, second["turned"]]
    assert "makes a sealed bid" in page.inner_text("#caption")
    assert "bid " not in page.inner_text("#felt")


@pytest.mark.parametrize("name", Registry().offered("game"))
def test_every_preset_replays_to_its_end_on_a_phone(write, open_page, preset, name):
    game = quick_report(name, players=preset(name).table_sizes[-1])
    page = open_page("page.html", viewport={"width": 360, "height": 700}, color_scheme="dark")
    ends = page.evaluate("currentGame().deals.map((deal) => sceneAt(deal, deal.steps.length))")
    for scene, deal in zip(ends, game["deals"], strict=True):
        assert not any(scene["hands"])
        assert scene["won"] == [
            sum(t["winner"] == seat for t in deal["tricks"]) for seat in range(len(game["seats"]))
        ]
        assert scene["trump"] == deal["trump"]
    page.evaluate("for (let move = 0; move < 60; move++) step(1)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.evaluate("go({deal: Infinity, move: Infinity})")
    assert page.locator("#sheet tbody tr").last.locator("b").all_inner_texts() == [
        *map(str, game["totals"])
    ]


def test_users_text_stays_text(cli, write, open_page):
    write(
        "house.yaml",
        f'name: "</title>{EVIL}"\nextends: oh-hell\n'
        f'deals: [1, {{cards: 1, name: "</script>{EVIL}", trump: S}}]',
    )
    write("bad.py", bot(play=f"print('</script><!--'); raise ValueError('{EVIL}')"))
    cli(*flags("<b>&amp;=bad.py", "greedy", game="house.yaml", games=4))
    cli("report", "run.db")
    page = open_page("run.html", "#bot=2")
    assert page.locator("img").count() == 0
    assert all(EVIL in page.inner_text(part) for part in ("h1", "#bot", "#rules"))
    assert "<b>&amp;" in page.inner_text(".standings")


def test_light_and_dark_follow_the_system_and_the_switch(write, open_page):
    quick_report("whist")

    def brightness(page):
        return int(
            re.findall(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0]
        )

    light, dark = (open_page("page.html", color_scheme=scheme) for scheme in ("light", "dark"))
    assert brightness(dark) < 40 < 220 < brightness(light)
    dark.click("#theme")
    assert brightness(dark) == brightness(light)


def test_a_game_whose_plugin_is_gone_still_replays(write, open_page, monkeypatch):
    monkeypatch.setattr(replays, "load_game", lambda rules: replays.Results("absent.db"))
    game = quick_report("hearts")
    page = open_page("page.html", "#game=0&deal=1&move=4")
    assert (
        page.eval_on_selector_all(".played .card", "c => c.map(x => x.dataset.card)")
        == game["deals"][0]["tricks"][0]["cards"]
    )


def test_an_unfinished_run_can_be_reported_even_with_no_games(cli, open_page, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("cardcore_tournaments.runner.Runner._results", interrupt)
    cli(*flags("greedy", "random"), status=130)
    cli("report", "run.db")
    assert "Unfinished: 0 of 8 games" in open_page("run.html").inner_text("header")


def test_the_selection_of_replays_keeps_to_its_budget_and_nothing_else_is_overwritten(
    cli, write, monkeypatch
):
    cli(*flags("greedy", "random", games=200))
    monkeypatch.setattr(replays, "BUDGET", 1)
    cli("report", "run.db", "--replay", "100-107")
    data = re.search(r'id="data">(.*?)</script>', Path("run.html").read_text("utf-8"))[1]
    assert list(json.loads(data)["blocks"]) == ["0", "25", "26"]
    cli("report", "run.db")
    assert "not an earlier report" in cli("report", "run.db", "--out", "run.db", status=2).stderr
    assert "has no game 200" in cli("report", "run.db", "--replay", 200, status=2).stderr
