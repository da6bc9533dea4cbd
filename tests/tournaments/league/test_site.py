"""The league's site: what its pages hold, and what they leave out."""

import re
import shutil
from pathlib import Path

import pytest

from cardcore import load_game
from cardcore_bots.policy import Policy
from cardcore_bots.search import Search
from cardcore_tournaments import League, Results
from pages import EVIL, PHONE, moves_of, table_on, unreadable
from runs import bot
from sites import SECRETS, SEED, PageTree, class_league, data_of, everything_in

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    league = class_league(tmp_path_factory.mktemp("teachers-home"))
    league.report(league.folder.parent / "site")
    return league


@pytest.fixture
def site(league):
    return league.folder.parent / "site"


def test_nothing_private_is_in_any_byte_of_a_page_that_is_not_its_owner_s(league, site, tmp_path):
    assert sorted(page.name for page in site.glob("private/*")) == sorted(SECRETS)
    public = ["event-short-3.html", "event-short-4.html", "index.html", "progress.html"]
    assert sorted(page.name for page in site.glob("public/*")) == public
    seeds = [SEED, *(Results(file).seed for file in league.folder.glob("events/*.db"))]
    for page in site.glob("*/*"):
        text, own = everything_in(page, tmp_path), SECRETS.get(page.name, [])
        secrets = [word for words in SECRETS.values() for word in words]
        assert [word for word in secrets if word in text] == own, page
        assert not [w for w in ("teachers-home", "bots/", *map(str, seeds)) if w in text], page
        if page.parent.name == "public":
            assert not re.search(r"Traceback|\.py\b|Error\b|\.yaml|\.db", text), page
    # The search would have found them: the public replays do hold these faults, and these seats.
    replayed = everything_in(site / "public/event-short-4.html", tmp_path)
    assert '"kind":"error","message":""' in replayed
    assert '"Ben Ode v1"' in replayed
    assert f"call you “{alias_of_eve(league)}”" in PageTree(site / "private/s7654321.html").words(
        "hand-in"
    )


def alias_of_eve(league):
    return next(row.alias for row in league.standings() if row.name == "s7654321")


def test_by_default_no_name_is_in_any_byte_of_a_page_that_is_not_its_owner_s(league, tmp_path):
    settings = shutil.copytree(league.folder, tmp_path / "course") / "league.yaml"
    settings.write_text(settings.read_text().replace("public_names: real", ""))
    League(settings.parent).report(tmp_path / "site")
    names = {"ann-lee.html": "Ann Lee", "ben-ode.html": "Ben Ode", "cleo-park.html": "Cleo Park"}
    for page in tmp_path.glob("site/*/*"):
        text = everything_in(page, tmp_path)
        assert [file for file in names if names[file] in text or file[:-5] in text] == [
            file for file in names if file == page.name
        ]


def printed(cli, league, *flags):
    """The rows of `league standings`, but for the student who handed nothing in."""
    table = cli("league", "standings", league.folder, *flags).stdout.split("\n\n")[1]
    headings, _, *lines = table.splitlines()
    ends = {m[0]: m.end() for m in re.finditer(r"\S+(?: \S+)?", headings)}
    rows, alias = [], alias_of_eve(league)
    for line in lines:
        cells = {m.end(): m[0] for m in re.finditer(r"\S+(?: \S+)*", line)}
        name = re.search(r"\d*\s+(\S+(?: \S+)*)", line[ends["#"] :])[1]
        row = {key: cells.get(end, "") for key, end in ends.items() if key != "Entrant"}
        rows.append(row | {"name": name.replace("s7654321", alias)})
    return [row for row in rows if row["name"] != "Dan Fox"]


FIGURES = ("Strength", "95% interval", "Mu", "Sigma", "Games", "Faults")


def figures(rows):
    return [[row[key] for key in FIGURES] for row in rows]


@pytest.mark.lowest
def test_the_figures_are_those_of_the_command_and_can_be_read(cli, league, site, open_page):
    page, rows = open_page(site / "public/index.html", **PHONE), printed(cli, league)
    # Those without a rank are in the order of their public names.
    ranked = [row for row in rows if row["#"]]
    rest = sorted(rows[len(ranked) :], key=lambda row: (row["Ranks"], row["name"]))
    assert table_on(page, "#standings") == ranked + rest
    assert {"random (anchor)", "greedy (anchor)"} < {row["name"] for row in rows}
    marks = page.eval_on_selector_all(
        "tr:has-text('greedy') i", "all => all.map(i => i.style.left)"
    )
    assert marks[1] == marks[3] != marks[0]
    assert unreadable(page) == []

    ann = [row for row in printed(cli, league, "--all-versions") if row["name"] == "Ann Lee"][::-1]
    page = open_page(site / "public/progress.html", **PHONE)
    shown = [row for row in table_on(page, "#progress") if row["name"].startswith("Ann")]
    assert [row["name"] for row in shown] == ["Ann Lee v1", "Ann Lee v2"]
    assert figures(shown) == figures(ann)
    assert unreadable(page) == []

    page = open_page(site / "private/ann-lee.html", **PHONE)
    assert [[row[key] for key in FIGURES[:5]] for row in table_on(page, "#versions")] == [
        row[:5] for row in figures(ann)
    ]
    assert "Version 2 is stronger than version 1." in page.inner_text("#versions")
    events = {row["name"]: row["Strength"] for row in table_on(page, "#standing")}
    assert events == {name: ann[1][name] for name in ("short-3", "short-4")}
    assert unreadable(page) == []

    page = open_page(site / "public/event-short-3.html", **PHONE)
    played = [row for row in rows if row["Games"] != "0"]
    table = table_on(page, "#standings")
    assert {r["name"]: r["Strength"] for r in table} == {r["name"]: r["short-3"] for r in played}
    own = next(row for row in league.standings() if row.name == "Ben Ode").events[0]
    ben = next(row for row in table if row["name"] == "Ben Ode")
    assert (ben["Games"], ben["Faults"]) == (str(own["games"]), str(own["faults"]))
    page.click("#standings >> text=Ann Lee")
    page.wait_for_function("() => document.activeElement.id === 'stage'")
    assert "Ann Lee v2" in page.inner_text("#felt")
    assert unreadable(page) == []


def test_a_page_says_why_a_hand_in_did_not_play(site, open_page):
    def said(name):
        return " ".join(open_page(site / f"private/{name}.html").inner_text("#hand-in").split())

    cleo = said("cleo-park")
    assert "Version 1 has not played. It cannot be loaded: ModuleNotFoundError" in cleo
    assert 'File "bot.py", line 3' in cleo
    assert "The league has no hand-in under your name." in said("dan-fox")
    assert "and plays no more there" in said("s7654321")


def test_a_fault_is_reproduced_from_the_page_alone(shell, write, league, site, open_page):
    page = open_page(site / "private/ben-ode.html", **PHONE)
    assert f"ben message {EVIL}" in page.inner_text("#faults")
    assert (page.locator("img").count(), unreadable(page)) == (0, [])
    fault = page.locator("#faults details").last
    fault.evaluate("(details) => { details.open = true }")
    with page.expect_download() as download:
        fault.locator("a[download]").click()
    download.value.save_as(download.value.suggested_filename)
    shutil.copy(next(league.folder.glob("bots/ben*/bens_file.py")), ".")
    own = fault.locator("pre").last.inner_text().split()[1:]
    assert fault.locator("code").inner_text().split()[1:] == [*own, "--isolation", "process"]
    assert "league's folder" not in page.inner_text("#faults")
    at = data_of(site / "private/ben-ode.html")["faults"][-1]
    file = league.folder / f"events/{at['event']}.db"
    faults = Results(file)[at["game"]].record.faults
    number = [(f.seat, f.deal) for f in faults].index((at["seat"], at["deal"]))
    here = shell(*own, status=1)
    there = shell("reproduce", file, at["game"], "--fault", number, status=1)
    assert "assert ben_source_line" in here.stderr
    assert re.findall("It is given .*", here.stderr) == re.findall("It is given .*", there.stderr)
    write("bens_file.py", bot())
    assert "It no longer fails" in shell(*own).stderr

    fault.locator("a").first.click()
    page.wait_for_function("() => place.seat !== null")
    assert "Ben Ode v1 has a fault here (error): AssertionError" in page.inner_text("#caption")


def test_a_mistake_is_found_by_policy_and_replayed_at_its_move(league, site, open_page):
    first = data_of(site / "private/ben-ode.html")["mistakes"][0]
    at, page = first["at"], open_page(site / "private/ben-ode.html")
    assert (first["kind"], first["judge"]) == ("Bidding too high", "policy")
    assert first["priced"] > first["count"] > 20
    results = Results(league.folder / f"events/{at['event']}.db")
    game, rules = results[at["game"]], load_game(results.config).rules(results.players)
    state, move, _ = moves_of(game, rules)[at["deal"]][at["move"]]
    values = Policy().evaluate(view := state.view(state.actor))
    assert (game.seats[state.actor], str(move)) == ("Ben Ode v1", first["made"])
    assert values[int(first["better"])] == max(values.values())
    again = Search(samples=4000).evaluate(view)
    assert first["cost"] == pytest.approx(again[int(first["better"])] - again[move], rel=0.2)
    assert first["cost"] >= first["mean"] > 0

    page.locator("#mistakes a").first.click()
    page.wait_for_function("() => place.seat !== null")
    shown = page.eval_on_selector_all(".hand [data-card]", "all => all.map(c => c.dataset.card)")
    assert sorted(shown) == sorted(map(str, view.hand))
    assert page.inner_text(".turn b") == "Ben Ode v1"
    words = f"It chose {move}, where policy prefers {first['better']}"
    assert words in page.inner_text("#mistakes li")
    page.select_option("#seat-choice", str((state.actor + 1) % results.players))
    assert words in page.inner_text("#mistakes li")


def test_search_prices_what_policy_cannot_and_other_deals_show_their_end(
    new_league, write, open_page
):
    # No network was trained on this scoring.
    write("game.yaml", "{extends: euchre, makers: {euchred: 3}, end: {max_deals: 4}}")
    league = new_league(games="game.yaml")
    league.add("<img src alert(1)>=random")
    league.play(4, workers=1)
    league.report("site")
    (file,) = Path("site/private").iterdir()
    mistakes, page = data_of(file)["mistakes"], open_page(file)
    assert {mistake["judge"] for mistake in mistakes} == {"search"}
    assert (page.locator("img").count(), page.inner_text("h1")) == (0, "<img src alert(1)>")
    assert open_page("site/public/index.html").locator("img").count() == 0
    game = mistakes[0]["at"]["game"]
    wanted = {m["at"]["deal"] for m in mistakes if m["at"]["game"] == game}
    other = min({0, 1, 2, 3} - wanted)
    page = open_page(file, f"#game={game}&deal={other + 1}")
    result = Results("league/events/game-4.db")[game].record.deals[other].result
    assert page.inner_text("#caption") == "Only the end of this deal is in this page."
    assert page.evaluate("shownAt(place).scene.won") == [*result.won]
