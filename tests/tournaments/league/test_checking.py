"""`bots check --league` gives the league's own verdict."""

import re
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import sandboxing
from hand_ins import moodle, notebook, sloppy, zipped
from leagues import edit_settings, short_league
from runs import bot

slow = pytest.mark.slow
PASSES = "would be entered, and plays every event without a fault."
FINE = bot()
EXPORT = {
    "Ann": {"bot.py": sloppy(0)},
    "Ben": {"bot.py": "from cardcore_bots.search import Search\nclass Mine(Search): pass"},
    "Cleo": {"one.py": FINE, "two.py": sloppy(0)},
    "Dan": {"report.pdf": ""},
    "Eve": {"eve.ipynb": notebook(FINE)},
    "Fay": {"bot.py": bot(play="assert view.players == 4")},
}


@pytest.fixture
def kit(write):
    """A league of two events, and its kit."""
    events = [{"game": "rules/short.yaml", "players": players} for players in (4, 3)]
    league = short_league(events=events)
    league.kit("kit")
    return league


@pytest.fixture
def check(cli, kit):
    def run(spec, *flags, league="kit", status=0):
        command = "bots", "check", spec, "--league", league, "--games", 4, *flags
        return cli(*command, status=status).output

    return run


def reproduce_commands(said):
    return [shlex.split(line) for line in re.findall("To reproduce it: cardcore (.*)", said)]


def snapshot(folder):
    return {
        p: (p.is_file() and p.read_bytes(), p.stat().st_mtime_ns) for p in Path(folder).rglob("*")
    }


@slow
def test_each_verdict_on_an_export_is_the_leagues(write, kit, check):
    write("week.zip", moodle(EXPORT))
    said = check("week.zip", status=1)
    kit.add("week.zip")
    kit.play(4)
    rows = [row for row in kit.standings() if not row.anchor]
    assert {row.name for row in rows if row.games and not row.faults} == {"Ann", "Eve"}
    for row in rows:
        assert (f"{row.name} {PASSES}" in said) == (row.name in ("Ann", "Eve"))
        if row.status == "not-entered":
            assert f"{row.name} would not be entered. {row.reason}" in said
    assert "withholds the shipped bot 'search'" in said and "It is ambiguous" in said
    assert re.search(r"Fay\n  short-4: no faults in .*\n  short-3: \d+ faults", said)
    assert said.endswith("2 of 6 hand-ins pass. To fix: Ben, Cleo, Dan and Fay.\n")


@slow
@pytest.mark.parametrize("packed", ["ann", "ann.zip"])
def test_a_students_folder_or_zip_is_one_hand_in(write, check, packed):
    def hand_in(files):
        write("ann.zip", zipped(files))
        for name, text in files.items():
            write(f"ann/{name}", text)

    files = {
        "src/mine.py": bot(top="open(os.path.dirname(__file__) + '/../data/q.txt')"),
        "data/q.txt": "",
        "report.pdf": "",
    }
    hand_in(files)
    assert f"ann {PASSES}" in check(packed)
    hand_in(files | {"old.py": FINE})
    assert "ann would not be entered. It is ambiguous" in check(packed, status=1)


@slow
def test_the_league_itself_takes_a_class_folder_and_is_not_changed(write, kit, check):
    kit.play(4)
    # The events keep the rules that they began with.
    write("league/rules/short.yaml", "extends: oh-hell\ndeals: 5")
    write("class/ann.py", bot(bid="assert view.hand_size < 4"))
    write("class/heuristic.py", sloppy(0))
    before = snapshot("league")
    assert check("class", league="league").endswith("2 of 2 hand-ins pass.\n")
    assert snapshot("league") == before


@pytest.mark.parametrize("packed", ["big", "big.zip"])
def test_a_hand_in_past_the_size_limit_is_refused(write, check, packed):
    write("big/bot.py", FINE)
    with open("big/model.bin", "wb") as file:
        file.truncate(201 * 10**6)
    if packed == "big.zip":
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write("big/bot.py")
            archive.write("big/model.bin")
    said = check(packed, status=1)
    assert "big would not be entered. At 201 MB unpacked, it is past the limit of 200 MB" in said


def test_an_empty_folder_does_not_pass(check):
    Path("ann").mkdir()
    assert "ann would not be entered. It is empty" in check("ann", status=1)


@slow
@pytest.mark.parametrize(
    ("limit", "line", "kind"),
    [
        ({"move_time": 0.1}, "time.sleep(1)", "timeout"),
        ({"memory": 200}, "self.kept = b'x' * 400_000_000; time.sleep(0.5)", "memory"),
        ({}, "import cardcore_bots.heuristic", "error"),
    ],
)
def test_a_fault_under_the_leagues_terms_can_be_reproduced_and_fixed(
    cli, write, kit, check, limit, line, kind
):
    edit_settings("league", events=["rules/short.yaml"], **limit)
    kit.kit("kit")
    write("my bot.py", bot(bid=f"if view.seat == 0: {line}"))
    said = check("my bot.py", status=1)
    assert f"({kind})" in said and not Path("results").exists()
    assert 'File "my bot.py"' in said or kind == "memory"
    assert "my-bot-v1" not in said
    assert kind != "error" or 'File "my bot.py", line' in said
    command = reproduce_commands(said)[0]
    assert f"It fails again ({kind})" in cli(*command, status=1).stderr
    write("my bot.py", FINE)
    assert "It no longer fails" in cli(*command).stderr


@slow
def test_a_zips_fault_is_reproduced_with_all_its_files(cli, write, check):
    write("ann.zip", zipped({"bot.py": bot(play="import aid"), "aid.py": "1 / 0"}))
    (command,) = reproduce_commands(check("ann.zip", status=1))
    assert "It fails again (error): ZeroDivisionError" in cli(*command, status=1).stderr


@slow
def test_an_installed_bot_and_a_notebook_can_be_named(write, check):
    write("ann.ipynb", notebook(FINE))
    write("ann.json", "")
    said = check("ann.ipynb")
    assert f"ann {PASSES}" in said and "It is checked with ann.json. Hand in" in said
    assert f"heuristic {PASSES}" in check("heuristic")


@slow
@pytest.mark.sandbox
@sandboxing.linux_only
def test_it_uses_the_leagues_sandbox_or_says_what_differs(write, kit, check):
    edit_settings("league", isolation="sandbox", events=["rules/short.yaml"])
    kit.kit("kit")
    write("ann.py", bot(top=f"open({str(write('secret.txt', ''))!r})"))
    assert "FileNotFoundError" in check("ann.py", status=1)
    assert "The league runs bots in the sandbox" in check("ann.py", "--isolation", "process")

    def without_sandbox(spec):
        words = "bots", "check", spec, "--league", "kit", "--games", "4"
        command = [sys.executable, sandboxing.__file__, "no namespaces", *words]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    own = without_sandbox("ann.py")
    assert own.returncode == 0 and "sandbox cannot be used here" in own.stdout
    assert "The league runs bots in the sandbox" in own.stdout
    write("ann.zip", zipped({"bot.py": FINE}))
    packed = without_sandbox("ann.zip")
    assert packed.returncode == 2 and "--isolation process" in packed.stderr


@pytest.mark.parametrize("flags", [("--game", "hearts"), ("--move-time", 0), ("--memory", 500)])
def test_a_flag_that_contradicts_the_league_is_refused(check, flags):
    assert f"Drop {flags[0]}." in check("kit/bot.py", *flags, status=2)


def test_bad_input_is_named(write, check):
    assert "nowhere is neither a league nor a kit" in check("greedy", league="nowhere", status=2)
    assert "There is no bot file 'ann.py'" in check("ann.py", status=2)
    Path("kit/rules/short-3.yaml").unlink()
    assert re.search(r"kit\.yaml.*short-3\.yaml", check("greedy", status=2))
