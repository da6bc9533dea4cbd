"""The report's standings, charts and address, in a real browser."""

import json
import re
from datetime import date
from pathlib import Path

import pytest

from cardcore_tournaments import Results
from cardcore_tournaments.report import replays
from pages import EVIL, LONG_NAMES, PHONE, quick_report, table_on, unreadable
from runs import bot, exported, flags

pytestmark = pytest.mark.slow


def printed(cli):
    """The rows and the notes of `cardcore standings`."""
    _, table, notes = cli("standings", "run.db").stdout.split("\n\n")
    headings, _, *lines = (re.split(r"\s{2,}", line.strip()) for line in table.splitlines())
    headings[1] = "name"
    return [dict(zip(headings, line, strict=True)) for line in lines], notes.splitlines()


@pytest.mark.lowest
def test_every_figure_is_that_of_the_command_and_the_bots_that_count_set_the_scale(
    cli, write, open_page
):
    write("broken.py", bot(play="1 / 0", bid="return view.legal[-1]"))
    write("class/unfinished.py", "def")
    bots = [f"{name}={('greedy', 'random')[n % 2]}" for n, name in enumerate(LONG_NAMES)]
    bots += [f"broken{number}=broken.py" for number in range(4)]
    write("house.yaml", "{extends: oh-hell, deals: 2..3, scoring: {miss: -100 if off > 1 else 0}}")
    cli(*flags(*bots, "class", game="house.yaml", games=200), "--foreground")
    cli("report", "run.db")
    page, (rows, notes) = open_page("run.html", **PHONE), printed(cli)
    assert table_on(page, "#standings") == rows
    assert [row["Adjusted"] for row in rows if row["Ranks"] == "benched"] == ["–"] * 4
    remarks = [note for note in notes if re.search("could not be loaded|places worse", note)]
    assert remarks and page.locator("#standings .note").all_inner_texts() == remarks
    terms = page.locator("#standings dt").all_inner_texts()
    assert {*rows[0], "benched", "no load", "±", "~", "Block"} - {"name"} == {*terms}
    assert unreadable(page) == []

    counting = [row for row in Results("run.db").standings if not row.benched]
    low, high = min(r.adjusted_low for r in counting), max(r.adjusted_high for r in counting)
    dots = page.eval_on_selector_all(".dot", "dots => dots.map(d => parseFloat(d.style.left))")
    across = [3 + 94 * (row.adjusted_margin - low) / (high - low) for row in counting]
    assert dots == pytest.approx(across, abs=0.01)
    assert page.locator("#curve polyline").count() == len(counting)
    assert page.evaluate("data.bots.slice(0, 14).map((bot) => bot.curve.at(-1).toFixed(1))") == [
        row["Mu"] for row in rows[:14]
    ]
    for rank, row in enumerate(rows, 1):
        page.select_option("#bot-choice", str(rank))
        assert page.inner_text("#bot h3") == row["name"]
        keys = ("Ranks", "Margin", "Adjusted", "Games", "Made", "Move", "Faults")
        assert page.locator("#bot dd").all_inner_texts() == [row[key] for key in keys]


def test_the_address_holds_all_the_state(cli, open_page):
    cli(*flags(*[f"b{number}=random" for number in range(11)], games=12), "--foreground")
    cli("report", "run.db")
    page = open_page("run.html")

    def state():
        return page.evaluate(
            "[byId('bot').firstChild.textContent, byId('overview').checked, { ...place }]"
        )

    page.select_option("#bot-choice", "7")
    page.check("#overview")
    before = state()
    page.locator("#bot ol a").first.click()
    page.wait_for_function("() => place.seat !== null")
    page.click("#forward")
    page.click("nav >> text=Rules")
    after = state()
    assert before[:2] == after[:2] == [Results("run.db").standings[6].name, True]
    page.reload()
    page.wait_for_selector("body.ready")
    assert state() == after
    page.go_back()
    page.wait_for_function("() => !location.hash.includes('rules')")
    assert state() == after
    page.go_back()
    page.wait_for_function("() => place.seat === null")
    assert state() == before


def test_the_page_agrees_with_the_games(cli, write, open_page):
    write("flaky.py", bot(bid="print('hmm'); assert self.rng.random() > 0.02, 'too hard'"))
    cli(*flags("greedy", "random", "heuristic", "flaky.py", games=120))
    cli("report", "run.db", "--out", "page.html")
    page, games, standings = open_page("page.html"), exported(cli), Results("run.db").standings
    assert page.locator("#standings tbody .name").all_inner_texts() == [
        row.name for row in standings
    ]
    assert page.locator("#standings .span").count() == page.locator("#curve polyline").count() == 4
    best, worst = standings[0].name, standings[-1].name
    lead = (
        sum(
            g["totals"][g["seats"].index(best)] - g["totals"][g["seats"].index(worst)]
            for g in games
        )
        / 120
    )
    assert page.locator("#grid tbody tr").first.locator("td b").last.inner_text() == f"{lead:+.1f}"

    page.click("#standings >> text=random")
    page.wait_for_selector("text=It overbids")
    seats = [(game["deals"][1], game["seats"].index("random")) for game in games]
    made = sum(deal["scores"][seat] > 0 for deal, seat in seats)
    assert (
        page.locator(".bars").first.locator(".made").last.get_attribute("title")
        == f"made: {made} of 120"
    )
    game, deal = map(int, re.findall(r"\d+", page.locator("#bot ol a").first.inner_text()))
    page.locator("#bot ol a").first.click()
    page.wait_for_function(f"() => place.game === {game} && place.deal === {deal - 1}")
    seat, played = games[game]["seats"].index("random"), games[game]["deals"][deal - 1]
    assert played["scores"][seat] == 0
    # At its bid, as it saw it.
    assert page.evaluate("[place.seat, place.move]") == [seat, (seat - played["dealer"] - 1) % 4]

    page.select_option("#seat-choice", "")
    page.select_option(
        "#bot-choice", label=next(f"{r.rank}. flaky" for r in standings if r.name == "flaky")
    )
    assert all(
        text in page.inner_text("#bot")
        for text in ("too hard", "flaky.py", "hmm", "cardcore reproduce")
    )


@pytest.mark.lowest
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
    assert "<b>&amp;" in page.inner_text("#standings")


def test_names_link_to_their_panels_and_the_page_has_its_date(cli, open_page):
    before = date.today()
    cli(*flags("greedy", "random", "heuristic"), "--foreground")
    cli("report", "run.db")
    page = open_page("run.html")
    assert (
        before <= date.fromisoformat(page.get_attribute("header time", "datetime")) <= date.today()
    )
    for part in ("#standings", ".legend", "#grid thead", "#grid tbody"):
        for name in ("greedy", "heuristic"):
            page.click(f"{part} a:has-text('{name}')")
            page.wait_for_selector(f"#bot h3 :text-is('{name}')")
    page.click("#standings >> text=random")
    page.click("#bot li a:has-text('greedy')")
    page.wait_for_selector("#bot h3 :text-is('greedy')")


def test_names_in_any_script_leave_the_figures_readable(cli, open_page):
    names = [
        "שלום",
        "مرحبا",
        "山田太郎の最強ボット第二版改良型",
        "王小明的機器人最終提交版本第三次修改",
    ]
    cli(*flags(*[f"{name}=random" for name in names], games=12), "--foreground")
    cli("report", "run.db")
    page = open_page("run.html", **PHONE)
    loose = """(names) => {
      const parts = "#standings, .legend, #grid, #bot, #rotations";
      return [...document.querySelectorAll(`:is(${parts}) :not(bdi)`)].flatMap((element) =>
        [...element.childNodes].filter((node) => names.some((name) => node.data?.includes(name))))
        .map((node) => node.data);
    }"""
    assert page.evaluate(loose, [name[:4] for name in names]) == []
    looks = page.eval_on_selector_all(
        "#grid thead *",
        "(all) => all.map((e) => getComputedStyle(e)).map((s) => `${s.rotate} ${s.transform}`)",
    )
    assert {*looks} == {"none none"}
    assert page.locator("#grid tbody th a").first.bounding_box()["width"] < 390 * 0.4
    assert page.evaluate("byId('grid').scrollWidth <= byId('grid').clientWidth")


def test_light_and_dark_follow_the_system_and_the_switch_is_kept(write, open_page):
    quick_report("whist")

    def brightness(page):
        return int(
            re.findall(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0]
        )

    light = brightness(open_page("page.html", color_scheme="light"))
    page = open_page("page.html", color_scheme="dark")
    assert brightness(page) < 40 < 220 < light
    page.click("#theme")
    assert brightness(page) == light
    page.reload()
    assert brightness(page) == light


def test_an_unfinished_run_can_be_reported_even_with_no_games(cli, open_page, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("cardcore_tournaments.running.runner.Runner._results", interrupt)
    cli(*flags("greedy", "random"), status=130)
    cli("report", "run.db")
    assert "Unfinished: 0 of 8 games" in open_page("run.html").inner_text("header")


def test_the_selection_of_replays_keeps_to_its_budget_and_nothing_else_is_overwritten(
    cli, write, monkeypatch
):
    cli(*flags("greedy", "random", games=120), "--foreground")
    monkeypatch.setattr(replays, "BUDGET", 1)
    cli("report", "run.db", "--replay", "100-107")
    data = re.search(r'id="data">(.*?)</script>', Path("run.html").read_text("utf-8"))[1]
    assert list(json.loads(data)["events"][0]["blocks"]) == ["0", "25", "26"]
    cli("report", "run.db")
    assert "not an earlier report" in cli("report", "run.db", "--out", "run.db", status=2).stderr
    assert "has no game 120" in cli("report", "run.db", "--replay", 120, status=2).stderr
