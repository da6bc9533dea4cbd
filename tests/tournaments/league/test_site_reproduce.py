"""The command on a private page works as it is pasted, beside the student's own hand-in."""

import os
import re
import sys
from pathlib import Path

import pytest

from cardcore_tournaments import League
from hand_ins import moodle, notebook, zipped
from leagues import edit_settings
from plugin_files import RULES, WAGER
from runs import bot
from sites import save_downloads

pytestmark = pytest.mark.slow

FAILS = "assert view.hand_size < 2, 'the very fault'"
FIX = "view.hand_size < 2", "view.hand_size < 9"
BOT = bot(bid=FAILS)
READS = "from pathlib import Path\nLIMIT = Path(__file__).parents[1].joinpath('data/n').read_text()"
PROJECT = {
    "src/bot.py": bot(top=f"import helper\n{READS}", bid=FAILS),
    "src/helper.py": "",
    "data/n": "2",
}
TWO = f"{BOT}\nclass Other(Bot):\n    pass\n"
OPENS = "def __init__(self, file, n):\n    assert (open(file).read(), n) == ('weights', 3)"
SCRIPT = """\
import json, sys
for message in map(json.loads, sys.stdin):
    assert message["type"] == "start", "the very fault"
    print(json.dumps({"id": message["id"], "protocol": 1}), flush=True)
"""
# The files that each student has. Those of the first group go to Moodle as they are.
ON_MOODLE = {
    "Plain": {"bot.py": BOT},
    "Notebook": {"my notebook.ipynb": notebook("!pip list", BOT)},
    "Writer": {"w.ipynb": notebook(f"%%writefile mine.py\n{BOT}")},
    "Project": PROJECT,
    "Upper": {"BOT.PY": bot(top="import HELPER", bid=FAILS), "HELPER.PY": ""},
    "Text": {"bot.py.txt": BOT},
    "Quoted": {"""Ann's "best" $bot & 100% (2).py""": BOT},
    "Zipped": {"my work.zip": zipped({f"work/{name}": text for name, text in PROJECT.items()})},
    "Nested": {"a.zip": zipped({"b.zip": zipped({"n.ipynb": notebook(BOT)})})},
}
OTHERS = {
    "Resubmitted": {"bot-2.py": BOT, "bot.py": bot(extra="old = True")},
    "Downloaded": {"downloaded_12_346_bot-1.py": BOT},
    "Classy": {"two.py": TWO},
    "Options": {"net.py": bot(bid=FAILS, extra=OPENS), "models/w.npz": "weights"},
    "Command": {"play.py": SCRIPT},
}
STUDENTS = ON_MOODLE | OTHERS | {"Copycat": {"bot.py": bot(bid="import cardcore_bots.search")}}


def put(files, folder):
    for name, content in files.items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Write the site of a league with a plugin file, which withholds `search`."""
    home = tmp_path_factory.mktemp("teacher")
    put({"my rule's.py": WAGER, "wager.yaml": RULES, "net.py": OTHERS["Options"]["net.py"]}, home)
    put({"two.py": TWO, "far/w.npz": "weights", "hw/play.py": SCRIPT}, home)
    canvas = {"resubmitted_11_345_bot-2.py": BOT, **OTHERS["Downloaded"]}
    export = moodle(ON_MOODLE | {"Copycat": STUDENTS["Copycat"]})
    put({"moodle.zip": export, "canvas.zip": zipped(canvas)}, home)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(home)
        options = {"plugins": ["my rule's.py"], "anchors": ["random", "greedy"], "seed": 1}
        league = League.new("class", games="wager.yaml", isolation="process", **options)
        edit_settings("class", shipped_bots=["random", "greedy"])
        league.add("moodle.zip", "canvas.zip", "Classy=two.py:Mine")
        league.add(f"Options=net.py:file={home}/far/w.npz,n=3")
        league.add(f"Command=cmd:{sys.executable} hw/play.py")
        league.play(4, workers=1)
        league.report("site")
    return home / "site"


@pytest.fixture
def paste(site, cli):
    def run(student, *more, status=1):
        command = save_downloads(site / f"private/{student.lower()}.html", 0, ".")
        # No shell gives any of these characters a meaning.
        assert re.fullmatch(r"cardcore( [\w.-]+)+", command, re.ASCII)
        return cli(*command.split()[1:], *more, status=status).stderr

    return run


@pytest.mark.parametrize("student", [*ON_MOODLE, "Resubmitted", "Downloaded", "Classy", "Options"])
def test_the_fault_recurs_beside_the_hand_in_until_it_is_fixed(paste, student):
    put(files := STUDENTS[student], ".")
    is_zip = next(iter(files)).endswith(".zip")
    said = paste(student, *["--isolation", "process"] * is_zip)
    assert "It fails again (error): AssertionError: the very fault" in said
    assert not re.search(r'File "/', said)
    if not is_zip:
        put({name: text.replace(*FIX) for name, text in files.items()}, ".")
        assert "It no longer fails" in paste(student, status=0)


def test_a_command_s_script_is_found(paste, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    put(STUDENTS["Command"], ".")
    assert "the very fault" in paste("Command").partition("Your bot is play.py.")[2]


def test_shipped_bots_are_withheld_as_in_the_league(paste):
    put(STUDENTS["Copycat"], ".")
    assert "It fails again (error): WithheldImportError" in paste("Copycat")


@pytest.mark.sandbox
def test_a_zip_runs_in_the_sandbox_and_gives_way_to_its_edited_original(paste):
    put(STUDENTS["Zipped"] | {"bot.py": "from cardcore import Bot\nclass Starter(Bot): pass"}, ".")
    os.utime("my work.zip", (1e9, 1e9))
    said = paste("Zipped")
    assert "Your bot is bot.py from my work.zip." in said
    assert "in the sandbox" in said and "It fails again (error): AssertionError" in said
    put({name: text.replace(*FIX) for name, text in PROJECT.items()}, "work")
    assert f"Your bot is {Path('work/src/bot.py')}." in paste("Zipped", status=0)


def test_a_bot_is_found_from_its_own_subfolder_and_under_a_new_name(paste, monkeypatch):
    put(PROJECT | {"src/unrelated.py": "raise SystemExit"}, ".")
    monkeypatch.chdir("src")
    assert "the very fault" in paste("Project").partition("It fails again")[2]
    Path("bot.py").rename("final.py")
    assert "Your bot is final.py." in paste("Project")
    put({"final.py": f"import new\n{PROJECT['src/bot.py'].replace(*FIX)}", "new.py": ""}, ".")
    assert "It no longer fails" in paste("Project", status=0)
    Path("final.py").unlink()
    assert "Your bot is not in this folder" in paste("Project", status=2)


def test_the_debugger_opens_in_the_student_s_code(site, shell):
    put(STUDENTS["Notebook"], ".")
    command = save_downloads(site / "private/notebook.html", 0, ".").split()[1:]
    assert (
        "(Pdb) 102" in shell(*command, "--pdb", input="p view.hand_size + 100\n", status=1).stderr
    )
