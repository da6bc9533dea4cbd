"""Which files count as a bot's own."""

import os
from pathlib import Path

import pytest

from cardcore_tournaments import League, run
from cardcore_tournaments.entries import own_files
from cardcore_tournaments.entries.files import archives
from cardcore_tournaments.entries.own_files import with_own_files, without_foreign_code
from cardcore_tournaments.entries.specs import read_spec
from cardcore_tournaments.hosting.runtime.loader import registry
from hand_ins import zipped
from runs import bot


def entered(*specs, private=()):
    entrants = [entrant for spec in specs for entrant in read_spec(spec, Path(), registry())]
    return with_own_files(entrants, map(Path, private))


def readable(*specs, private=()):
    return {e.name: {*map(os.path.relpath, e.files)} for e in entered(*specs, private=private)}


def naming(*names):
    return bot(top=f"NAMES = {names!r}")


@pytest.fixture
def touch(write):
    return lambda *names: [write(name, "") for name in names]


def test_a_bot_has_its_folder_but_for_what_is_private(write, touch):
    write("results/ann/bot.py", naming("../key.txt"))
    touch("results/ann/deep/a.txt", "results/ann/run.db", "results/key.txt")
    assert readable("results/ann/bot.py", private=["results", "results/ann/run.db"]) == {
        "ann": {"results/ann/bot.py", "results/ann/deep/a.txt"}
    }


@pytest.mark.slow
def test_the_working_folder_is_its_own_but_for_seeds_and_clutter(write, touch):
    write("bot.py", bot())
    touch("q.json", ".env", "report.pdf", "venv/pyvenv.cfg", "venv/lib/a.txt", "old.db.lock")
    run(bots=["greedy"], games=4, foreground=True, out="old.db")
    touch("old.db-journal")
    League.new("league", isolation="worker").add("bot.py")
    assert [*readable("bot.py").values()] == [{"bot.py", "q.json"}]


def test_the_home_folder_is_never_a_bots_own(write, touch, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    write("bot.py", bot())
    touch("bot.json", "diary.txt")
    assert [*readable("bot.py").values()] == [{"bot.py", "bot.json"}]


def test_a_loose_bot_gains_nothing_by_naming_files(write, touch):
    names = ("roster.csv", "bob.py", "bob.npy", "cat", "cat/a.txt", ".env", "ann.yaml", "link")
    write("class/ann.py", naming(*names) + "import helper, tools.deep")
    write("class/bob.py", bot())
    write("class/cat/bot.py", bot())
    touch(*(f"class/{n}" for n in ("ann.npy", "roster.csv", "bob.npy", "cat/a.txt", "annex.txt")))
    touch("class/.env", "class/ann.yaml", "key.txt", "class/helper.py", "class/tools/deep.py")
    Path("class/link").symlink_to("../key.txt")
    Path("class/ann.txt").symlink_to("bob.npy")
    found = readable("class/", private=["class/ann.yaml"])
    own = ("ann.py", "ann.npy", "helper.py", "tools/deep.py")
    assert found["ann"] == {f"class/{name}" for name in own}
    assert found["bob"] == {"class/bob.py", "class/bob.npy"}


def test_a_name_that_begins_with_anothers_gains_nothing(write, touch):
    write("class/ann.py", naming("ann_lee.py", "ann_lee.json"))
    write("class/ann_lee.py", naming("ann.py", "ann.json"))
    write("class/ann_ray.zip", zipped({"bot.py": bot()}))
    touch("class/ann.json", "class/ann_lee.json")
    found = readable("class/")
    for name in ("ann", "ann_lee"):
        assert found[name] == {f"class/{name}.py", f"class/{name}.json"}


def test_a_file_called_bot_does_not_get_the_folder_of_a_class(write, touch):
    write("class/bot.py", bot())
    write("class/ann.py", bot())
    touch("class/grades.csv")
    assert readable("class/")["class"] == {"class/bot.py"}


def test_a_script_with_a_class_is_no_other_bot(write, touch):
    write("ann/bot.py", bot())
    write("ann/train.py", "class Trainer: pass")
    touch("ann/q.json", "ann/results/best.json")
    own = ("bot.py", "train.py", "q.json", "results/best.json")
    assert readable("ann/")["ann"] == {f"ann/{name}" for name in own}


def test_a_command_has_the_packages_that_it_imports(write, touch):
    write("a/ann.py", "import lib.util")
    write("b/ben.js", "require('./lib')")
    touch("a/lib/util.py", "a/other.py", "b/lib/index.js", "b/other.js")
    assert readable("cmd:true a/ann.py", "cmd:true b/ben.js") == {
        "ann": {"a/ann.py", "a/lib/util.py"},
        "ben": {"b/ben.js", "b/lib/index.js"},
    }


@pytest.mark.parametrize("link", [None, "lib", "bin/tool"])
def test_a_scripts_environment_counts_unless_it_links_to_something_else(write, touch, link):
    write("ann/run.sh", "ann/.venv/bin/tool")
    key, _, tool = touch("key.txt", "ann/.venv/pyvenv.cfg", "ann/.venv/bin/tool")
    if link:
        (path := Path("ann/.venv", link)).unlink(missing_ok=True)
        path.symlink_to(key)
    (ann,) = entered("cmd:sh ann/run.sh")
    assert (str(tool) in ann.programs) == (link is None)


def test_only_a_bot_that_is_entered_by_hand_may_build_on_another(write):
    write("class/old.py", bot())
    write("class/new.py", bot(top="import old"))
    assert readable("class/new.py", "class/old.py")["new"] == {"class/new.py", "class/old.py"}
    assert readable("class/")["new"] == {"class/new.py"}
    confined = map(without_foreign_code, entered("class/"))
    assert [[*entrant.code] for entrant in confined] == [["new.py"], ["old.py"]]


def test_a_file_among_the_options_is_the_bots_own(write, touch):
    write("mine.py", bot())
    touch("far/book.json", "far/other.json", "bold")
    assert readable("mine.py:book=far/book.json,style=bold") == {
        "mine": {"mine.py", "far/book.json"}
    }


def test_a_command_gains_nothing_by_naming_files_and_programs(write, touch):
    key, program = touch("key.txt", "grading/bin/grade")
    program.chmod(0o755)
    write("ann/bot.sh", f"cat key.txt {key} {program} grading/bin/grade")
    write("class/bob.sh", f"cat {key} table.txt ann/a.txt {program}; . class/tactics.sh")
    touch("ann/a.txt", "class/table.txt", "class/bob.txt", "class/tactics.sh")
    assert readable("cmd:sh ann/bot.sh", "cmd:sh class/bob.sh") == {
        "ann": {"ann/bot.sh", "ann/a.txt"},
        "bob": {"class/bob.sh", "class/bob.txt", "class/tactics.sh"},
    }


@pytest.mark.parametrize(
    ("arguments", "files"),
    [
        ("-cp classes:lib/* Main", {"classes/Main.class", "lib/json.jar"}),
        ("-cp . Main", {"Main.class", "Main$Hand.class"}),
        ("-cp . pkg.Main", {"pkg/Main.class", "pkg/cards/Hand.class"}),
        ("-m ann --model=models/a.bin", {"ann.py", "models/a.bin"}),
    ],
)
def test_a_command_has_what_its_line_names(touch, arguments, files):
    touch(*files, "key.txt", "models/b.bin")
    assert [*readable(f"cmd:true {arguments}").values()] == [files]


@pytest.mark.slow
def test_a_league_copies_just_these_files_and_never_the_roster(write, touch):
    write("class/roster.py", naming("grades.csv") + "import helper")
    write("class/roster.csv", "Name,ID\nroster,1\n")
    touch("class/roster_book.json", "class/helper.py", "class/grades.csv")
    league = League.new("league", isolation="worker")
    league.add(roster="class/roster.csv")
    league.add("class")
    copied = {file.name for file in Path("league/bots").rglob("*.*")}
    assert copied == {"roster.py", "roster_book.json", "helper.py"}


def test_a_folder_is_listed_only_up_to_the_limit(write, touch, monkeypatch):
    monkeypatch.setattr(archives, "MAX_FILES", 5)
    write("ann/bot.py", bot())
    touch(*(f"ann/{number}.txt" for number in range(20)))
    (ann,) = entered("ann/bot.py")
    assert len(ann.files) < 10
    with pytest.raises(ValueError, match="past the limit of 5 files"):
        own_files.check_copyable(ann)
