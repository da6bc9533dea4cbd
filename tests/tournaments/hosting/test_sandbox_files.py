"""Which files count as a bot's own."""

import os
from pathlib import Path

import pytest

from cardcore_tournaments.entries.own_files import with_own_files
from cardcore_tournaments.entries.specs import read_spec
from cardcore_tournaments.hosting.runtime.loader import registry
from cardcore_tournaments.hosting.sandbox.contents import contents_for
from runs import bot
from sandboxing import linux_only

pytestmark = [pytest.mark.slow, pytest.mark.sandbox, linux_only]


def entered(*specs, private=()):
    entrants = [entrant for spec in specs for entrant in read_spec(spec, Path(), registry())]
    return with_own_files(entrants, map(Path, private))


def readable(*specs, private=()):
    """For each bot, the files of the test's folder that its sandbox would hold."""
    files = [path for path in Path.cwd().rglob("*") if path.is_file() and not path.is_symlink()]
    found = {}
    for entrant in entered(*specs, private=private):
        paths = [*map(os.path.realpath, contents_for(entrant, frozenset()).paths)]
        held = (file for file in files if any(map(file.is_relative_to, paths)))
        found[entrant.name] = {os.path.relpath(file) for file in held}
    return found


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


def test_a_bot_in_a_shared_folder_has_only_what_is_its_own_or_nobodys(write, touch):
    names = ("table.txt", "bob.py", "bob.npy", "cat", "cat/a.txt", ".env", "cup.yaml", "link")
    write("class/ann.py", naming(*names))
    write("class/bob.py", bot())
    write("class/cat/bot.py", bot())
    touch(*(f"class/{n}" for n in ("ann.npy", "table.txt", "bob.npy", "cat/a.txt", "other.txt")))
    touch("class/.env", "class/cup.yaml", "key.txt")
    Path("class/link").symlink_to("../key.txt")
    Path("class/ann.txt").symlink_to("bob.npy")
    found = readable("class/", private=["class/cup.yaml"])
    assert found["ann"] == {"class/ann.py", "class/ann.npy", "class/table.txt"}
    assert found["bob"] == {"class/bob.py", "class/bob.npy"}
    assert "may read class/table.txt," in entered("class/", private=["class/cup.yaml"])[0].warning


@pytest.mark.parametrize(
    "name", ["table.txt", "/table.txt", "class/table.txt", "./class/table.txt"]
)
def test_a_file_may_be_named_in_any_usual_way(write, touch, name):
    write("class/ann.py", naming(name, "class", "class/../key.txt", "key.txt"))
    touch("class/table.txt", "class/other.txt", "key.txt")
    assert readable("class/") == {"ann": {"class/ann.py", "class/table.txt"}}


def test_a_name_that_begins_with_anothers_gains_nothing(write, touch):
    write("class/ann.py", naming("ann_lee.py", "ann_lee.json"))
    write("class/ann_lee.py", naming("ann.py", "ann.json"))
    touch("class/ann.json", "class/ann_lee.json")
    assert readable("class/") == {
        name: {f"class/{name}.py", f"class/{name}.json"} for name in ("ann", "ann_lee")
    }


def test_a_file_called_bot_does_not_get_the_folder_of_a_class(write, touch):
    write("class/bot.py", bot())
    write("class/ann.py", bot())
    touch("class/grades.csv")
    assert readable("class/")["class"] == {"class/bot.py"}


def test_only_a_bot_that_is_entered_by_hand_may_build_on_another(write):
    write("class/old.py", bot())
    write("class/new.py", bot(top="import old"))
    assert readable("class/new.py", "class/old.py")["new"] == {"class/new.py", "class/old.py"}
    assert readable("class/")["new"] == {"class/new.py"}
    assert [[*entrant.code] for entrant in entered("class/")] == [["new.py"], ["old.py"]]


def test_a_command_gains_nothing_by_naming_files_and_programs(write, touch):
    key, program = touch("key.txt", "grading/bin/grade")
    program.chmod(0o755)
    write("ann/bot.sh", f"cat key.txt {key} {program} grading/bin/grade")
    write("bob.sh", f"cat {key} table.txt ann/a.txt")
    touch("ann/a.txt", "table.txt")
    assert readable("cmd:sh ann/bot.sh", "cmd:sh bob.sh") == {
        "ann": {"ann/bot.sh", "ann/a.txt"},
        "bob": {"bob.sh", "table.txt"},
    }


@pytest.mark.parametrize(
    ("arguments", "files"),
    [
        ("-cp classes:lib/* Main", {"classes/Main.class", "lib/json.jar"}),
        ("-cp . Main", {"Main.class", "Main$Hand.class"}),
        ("-m ann --model=models/a.bin", {"ann.py", "models/a.bin"}),
    ],
)
def test_a_command_has_what_its_line_names(touch, arguments, files):
    touch(*files, "key.txt", "models/b.bin")
    assert [*readable(f"cmd:true {arguments}").values()] == [files]
