"""How a league's site names its files, and replaces an earlier site."""

import shutil
from pathlib import Path

import pytest

from cardcore_tournaments.league.records.catalogue import Catalogue, Student, Version
from cardcore_tournaments.league.site.folder import file_names
from cardcore_tournaments.league.site.privacy import PublicNames, own_paths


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
    assert "is no league" in cli("league", "report", "site", "--out", "other", status=2).stderr
    assert not Path("other").exists()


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


def version(name, settings=""):
    return Version(name, 1, "file", "bot.py", settings, "bots/ann-v1-0a", "", "")


def test_a_name_that_holds_an_id_or_a_path_is_not_posted():
    names = ["Ann 7", "Ann 77", "hw_S12345x", "Entrant A", "net(file=-home-me-w.npz)"]
    versions = [*map(version, names[:-1]), version(names[-1], "file=/home/me/w.npz")]
    public = PublicNames(Catalogue(1, versions, roster=[Student("A", "7"), Student("B", "s12345")]))
    aliases = ["Entrant B", "Ann 77", "Entrant C", "Entrant A", "Entrant D"]
    assert [*map(public.of, names)] == aliases
    assert public.within("0 is hw_S12345x.") == "0 is Entrant C."


@pytest.mark.parametrize(
    "folder", ["/home/my name/class/bots/ann-v1-0a/", "C:\\Users\\me\\bots\\ann-v1-0a\\"]
)
def test_a_traceback_names_files_as_their_author_knows_them(folder):
    text = f'  File "{folder}bot.py", line 3\n    x = a / b\nOSError: in/out of {folder}w.npz'
    plain = '  File "bot.py", line 3\n    x = a / b\nOSError: in/out of w.npz'
    assert own_paths(text, version("Ann")) == plain
