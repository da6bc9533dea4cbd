"""How a league's site names its files, and replaces an earlier site."""

import shutil
from pathlib import Path

import pytest

from cardcore_tournaments.league.records.catalogue import Catalogue, Person
from cardcore_tournaments.league.records.ledger import Ledger
from cardcore_tournaments.league.records.page_names import page_names
from hand_ins import moodle, sloppy
from leagues import edit_settings


def files(folder="site"):
    found = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def test_a_site_is_replaced_and_other_files_are_kept(cli, write, new_league):
    league = new_league(players=[3, 4])
    league.add(roster=write("roster.csv", "Name,ID\nAnn Lee,01\nBen Ode,02"))
    assert "2 pages" in cli("league", "report", "league", "--out", "site").stdout
    assert b"No games have been played yet." in files()["public/event-short-3.html"]
    shutil.copy("site/public/index.html", "site/public/week-1.html")
    for name in ("site/notes.txt", "site/public/about.html", "site/private/sent/ann-lee.html"):
        write(name, "mine")
    before = files()

    league.add(roster=write("roster.csv", "Name,ID\nAnn Lee,01"))
    write("league/league.yaml", "{events: rules/short.yaml, anchors: [random, greedy]}")
    cli("league", "report", "league", "--out", "site")
    after = files()
    assert before.keys() - after.keys() == {"private/ben-ode.html", "public/event-short-3.html"}
    changed = {name for name in after if after[name] != before[name]}
    assert changed == {"public/index.html", "public/progress.html"}

    write("site/public/progress.html", "mine")
    before = files()
    said = cli("league", "report", "league", "--out", "site", status=2).stderr
    assert "progress.html is not a page of an earlier site, so it is kept" in said
    assert files() == before
    assert "is a file" in cli("league", "report", "league", "--out", "roster.csv", status=2).stderr
    assert "is not a league" in cli("league", "report", "site", "--out", "other", status=2).stderr
    assert not Path("other").exists()


@pytest.mark.slow
def test_a_site_that_fails_half_way_leaves_the_earlier_one(cli, new_league, monkeypatch):
    new_league().add("heuristic")
    cli("league", "report", "league", "--out", "site")
    cli("league", "add", "league", "other=random")
    before = files()

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("cardcore_tournaments.league.site.private.PrivatePages._page", interrupt)
    cli("league", "report", "league", "--out", "site", status=130)
    assert files() == before


def test_drafts_that_a_killed_report_left_are_removed(new_league, write):
    league = new_league()
    league.report("site")
    before = files()
    write("site/private/.draft-abc/3", "private")
    write("site/private/.draft", "private")
    league.report("site")
    assert files() == before


def file_names(names):
    people = [Person(str(number), name) for number, name in enumerate(names)]
    return [*page_names(Ledger(Catalogue(1, people=people))).values()]


def test_file_names_are_safe_and_distinct():
    names = ["Ann Lee", "ann-lee", "ÅNN LEE", "Ann Lee (2)", "../..", "***", "CON", "index", "李雷"]
    stems = [
        "ann-lee",
        "ann-lee_2",
        "ann-lee_3",
        "ann-lee-2",
        "x",
        "x_2",
        "con_1",
        "index_1",
        "李雷",
    ]
    assert file_names(names) == [f"{stem}.html" for stem in stems]
    long = file_names(["李" * 99 + end for end in "ab"])
    assert len({*long}) == 2
    assert max(len(name.encode()) for name in long) < 255


def public_text():
    return "".join(page.read_text("utf-8") for page in Path("site/public").iterdir())


def test_aliases_last_and_only_their_owner_is_told_them(intake_only, write):
    league, files_of = intake_only, {"bot.py": sloppy(0)}
    league.add(write("1.zip", moodle({"Ben Ode": files_of, "Cleo Park": files_of})))
    aliases = {row.name: row.alias for row in league.standings() if not row.anchor}
    league.add(write("2.zip", moodle({"Ann Lee": files_of, "Cleo Park": files_of}, 200)))
    league.retire("Ben Ode")
    league.assign("Cleo Park", "Cleo Vale")
    league.report("site")
    now = {row.name: row.alias for row in league.standings() if not row.anchor}
    assert (now["Ben Ode"], now["Cleo Vale"]) == (aliases["Ben Ode"], aliases["Cleo Park"])
    assert len({*now.values()}) == 3
    assert all(alias in public_text() and name not in public_text() for name, alias in now.items())
    page = Path("site/private/ann-lee.html").read_text("utf-8")
    assert [alias for alias in now.values() if alias in page] == [now["Ann Lee"]]
    assert "Ben Ode" not in page


def test_among_real_names_one_that_holds_an_id_or_a_path_is_not_posted(intake_only, write):
    league = intake_only
    edit_settings("league", public_names="real")
    for name in ("Ann 7", "Ann 77", "hw_SX12x", "kim", "20990001"):
        write(f"class/{name}.py", sloppy(0))
    roster = "Name,ID,Username\nA,7,al\nB,sx12,bo\nKim Wu,9,kim"
    league.add("class", roster=write("roster.csv", roster))
    league.add(roster=write("roster.csv", "Name,ID\nDan Fox,4"))
    write("far/w.npz", "")
    league.add(*(f"{write('net.py', sloppy(0))}:file={path}" for path in ("far/w.npz", "w")))
    league.report("site")
    shown = {row.name for row in league.standings() if f">{row.name}<" in public_text()}
    assert shown == {"Ann 77", "net(file=w)", "random", "greedy"}
