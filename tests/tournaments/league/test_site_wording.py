"""A private page speaks to the student, and holds no path of the teacher's machine."""

import json
import re
import shutil
from pathlib import Path, PureWindowsPath
from urllib.parse import quote

import pytest

from cardcore import Fault
from cardcore_tournaments import League
from cardcore_tournaments.hosting.seats.sandbox_note import sandbox_note, without_needless_note
from cardcore_tournaments.league.records.catalogue import Version
from cardcore_tournaments.league.site.paths import PathScrubber
from hand_ins import moodle, notebook, sloppy
from leagues import quick_league
from runs import bot
from sites import PageTree, data_of, everything_in, text_of

HOME, COPY = "/home/o'brien müller/授業 2027", "bots/李雷-v1-0a"
ENCODINGS = {
    "plain": str,
    "repr": repr,
    "ascii": ascii,
    "bytes": lambda text: repr(text.encode()),
    "json": json.dumps,
    "json twice": lambda text: json.dumps(json.dumps(text)),
    "json with escaped slashes": lambda text: json.dumps(text).replace("/", r"\/"),
    "url": lambda text: f"file://{quote(text)}",
    "url parameter": lambda text: quote(text, safe=""),
}


def scrubber(league=f"{HOME}/class"):
    return PathScrubber(Path(league), Version("", "", 1, "file", "bot.py", "", COPY, "", ""))


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    ("path", "left"),
    [
        (f"class/{COPY}/data/w.npz", "data/w.npz"),
        (f"class/.scratch/{COPY}/bot.py", "bot.py"),
        ("venv/lib/python3.13/site-packages/numpy/lib.py", "numpy/lib.py"),
        ("class/bots/brien-v2-1b/bot.py", "…/bot.py"),
        ("brien/notes", "…"),
    ],
)
def test_a_path_is_removed_in_any_encoding(encoding, path, left):
    spell = ENCODINGS[encoding]
    text = scrubber()(f"Cannot open {spell(f'{HOME}/{path}')} now")
    text = text.replace("%2F", "/").replace(r"\/", "/")
    assert re.fullmatch(rf"""Cannot open b?[\\"']*{left}[\\"']* now""", text), text


@pytest.mark.parametrize(
    "folder", [f"/srv/my name/class/{COPY}/", f"{PureWindowsPath('C:/Users/my name', COPY)}\\"]
)
def test_a_traceback_names_files_as_their_author_knows_them_wherever_the_league_was(folder):
    text = f'  File "{folder}bot.py", line 3\n    x = a / b\nOSError: in/out of {folder}w.npz'
    assert scrubber()(text) == '  File "bot.py", line 3\n    x = a / b\nOSError: in/out of w.npz'


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ('File "/opt/my env/lib/python3.11/random.py", line 3', 'File "random.py", line 3'),
        ("No such file: '/srv/my name/w.json'", "No such file: '…/w.json'"),
        (r"No such file: 'D:\\My Name\\w.json'", "No such file: '…/w.json'"),
        ("PATH=/srv/me/bin:/opt/me/bin", "PATH=…:…"),
        ("in /tmp/cardcore-notebook-laptop-12-ab/w.json", "in w.json"),
        ('rien müller/code/greedy.py", line 9\n  x', 'greedy.py", line 9\n  x'),
        ("start\n…\nller/class/w.json\nend", "start\n…\nw.json\nend"),
    ],
)
def test_unknown_and_truncated_paths_are_removed(text, left):
    assert scrubber()(text) == left


def test_other_text_and_the_student_s_own_paths_are_kept(write):
    write(f"class/{COPY}/bot.py", r"open('C:\\Users\\li\\w.json')")
    for text in (
        r"FileNotFoundError: 'C:\\Users\\li\\w.json'",
        "x = (a + b)/c/d; y = a /2; n = s.split('/'); q = a // b",
        "won 3/5, see https://example.org/a/b and data/w.json",
        r"AH/KS 'a\nb' 50%",
    ):
        assert scrubber("class")(text) == text


ENVIRON = '  File "<frozen os>", line 716, in __getitem__\n'


@pytest.mark.parametrize(
    ("message", "traceback", "is_refusal"),
    [
        ("KeyError: 'AH'", "", False),
        ("AssertionError: unreachable", "", False),
        ("OverflowError: int too large to convert to float", "", False),
        ("ValueError: that bid is not permitted", "", False),
        ("KeyError: 'API_KEY'", ENVIRON, True),
        ("OSError: [Errno 101] Network is unreachable", "", True),
        ("PermissionError: [Errno 1] Operation not permitted", "", True),
    ],
)
def test_the_sandbox_is_blamed_only_for_what_it_can_cause(message, traceback, is_refusal):
    assert bool(sandbox_note(message, traceback)) == is_refusal
    stored = Fault(0, 0, 0, "error", message, traceback + sandbox_note("No such file", ""))
    assert ("sandbox" in without_needless_note(stored)) == is_refusal


@pytest.mark.slow
def test_no_page_holds_a_command_or_a_path_of_the_teacher_s(write, tmp_path, monkeypatch):
    monkeypatch.chdir(write("prof's büro/roster.csv", "").parent)
    people = "Ann Lee", "Ann Lee", "Ben Ode", "Cleo Park", "Dan Fox", "Eve Ray", "Gus Poe", "李雷"
    roster = Path("roster.csv")
    roster.write_text("Name,ID\n" + "".join(f"{n},s{i}\n" for i, n in enumerate(people)), "utf-8")
    tells = "print(json.dumps([__file__, os.getcwd()]), flush=True)\njson.loads(ascii(__file__))"
    hand_ins = {
        "Ann Lee": {"bot.py": sloppy(0)},
        "Ben Ode": {"bot.py": sloppy(0) + "class Other(Greedy): pass"},
        "Cleo Park": {"c.ipynb": notebook("import os\nopen(os.path.abspath('w.json'))", sloppy(1))},
        "Dan Fox": {"bot.py": bot(top="import json\njson.loads('')")},
        "Gus Poe": {"bot.py": sloppy(0.5)},
        "李雷": {"bot.py": bot(top="import json", bid=tells)},
        "Stranger": {"bot.py": sloppy(0.2)},
    }
    league = quick_league(Path("course"), anchors=["greedy", "random"], isolation="process")
    league.add(write("1.zip", moodle(hand_ins)), roster=roster)
    net = write("hw/net.py", bot(bid="1 / 0", extra="def __init__(self, file): pass"))
    league.add(f"{net}:file={write(f'{Path.cwd().name}/w.npz', '')}")
    league.play(16, workers=1)
    league.retire("Gus Poe")
    league.add(write("2.zip", moodle({"Cleo Park": {"bot.py": sloppy(0.1)}}, 200)))
    League(shutil.move("course", tmp_path / "moved")).report(site := tmp_path / "site")
    said = {}
    for page in site.glob("*/*"):
        text = everything_in(page, tmp_path)
        secrets = "prof's", "prof&#39;s", "büro", "u00fcro", "xfcro", tmp_path.name, "site-packages"
        assert not [word for word in secrets if word in text], page
        words = text_of(PageTree(page).root.find(".//main"))
        assert not re.search(r"cardcore league|league\.yaml|FILE:|Name one|Play more", words), page
        if page.parent.name == "private":
            said[page.stem] = PageTree(page).words("hand-in")
    assert "json/decoder.py" in everything_in(site / "private/李雷.html", tmp_path)
    for name, words in {
        "ann-lee": "may be yours, but cannot be sure whose it is. Ask your teacher",
        "unassigned-ann-lee": "If it is yours, tell your teacher.",
        "ben-ode": "bot.py defines Mine and Other. Keep only the class that is to play.",
        "cleo-park": "It is waiting for its games of short-4. You need not do anything",
        "dan-fox": 'File "json/decoder.py"',
        "eve-ray": "no hand-in under your name. If you did hand one in, tell your teacher",
        "gus-poe": "Your teacher has retired it",
        "李雷": "Fix the faults, and hand it in again.",
    }.items():
        assert words in said[name]


@pytest.mark.slow
@pytest.mark.sandbox
def test_a_page_mentions_the_sandbox_for_a_missing_variable_and_not_for_a_plain_key(
    new_league, write
):
    league = new_league(isolation="sandbox")
    league.add(write("ann.py", bot(bid="{}['AH']")), write("ben.py", bot(bid="os.environ['KEY']")))
    league.play(4, workers=1)
    league.report("site")
    for name, is_blamed in (("ann", False), ("ben", True)):
        (fault,) = data_of(f"site/private/{name}.html")["faults"]
        assert fault["message"].startswith("KeyError")
        assert f'File "{name}.py"' in fault["traceback"]
        assert ("ran in a sandbox" in fault["traceback"]) == is_blamed
