"""Other people's code is sandboxed in every command, unless the user says otherwise."""

import base64
import re
import shlex
from pathlib import Path

import pytest

from cardcore_tournaments import League, run
from hand_ins import moodle, zipped
from hosted import PYTHON, quick
from runs import SHORT, bot, flags
from sandboxing import linux_only

pytestmark = [linux_only, pytest.mark.slow, pytest.mark.sandbox]


@pytest.fixture
def escaping(write, tmp_path):
    """Gives the source of a bot that leaves a mark of its name, if it can write outside."""
    (tmp_path / "marks").mkdir(0o777)

    def source(name, **parts):
        leave = f"open({str(tmp_path / 'marks' / name)!r}, 'w').close()"
        return bot(top=f"try: {leave}\nexcept OSError: pass", **parts)

    return source


def escaped():
    marks = [*Path("marks").iterdir()]
    for mark in marks:
        mark.unlink()
    return {mark.name for mark in marks}


def isolation_line(result):
    (line,) = (line for line in result.output.splitlines() if line.startswith("Isolation: "))
    return line


@pytest.fixture
def field(write, escaping):
    for name in ("mine", "friend"):
        write(f"{name}.py", escaping(name, extra="def __init__(self, n=0): pass"))
    write("class/ann.py", escaping("ann"))
    write("ben.zip", zipped({"bot.py": escaping("ben")}))
    write("tool.sh", f"touch {Path('marks/tool').absolute()}; exec {PYTHON} speaks.py")
    write(
        "speaks.py",
        """
        import json, sys
        for asked in map(json.loads, sys.stdin):
            move = asked.get("view", {}).get("legal", [0])[0]
            print(json.dumps({"id": asked.get("id"), "protocol": 1, "move": move}), flush=True)
        """,
    )


@pytest.mark.parametrize(
    ("bots", "isolation", "free"),
    [
        (["mine.py", "greedy"], "", {"mine"}),
        (["mine.py:n=1", "mine.py:n=2"], "", {"mine"}),
        (["cmd:sh tool.sh", "greedy"], "", {"tool"}),
        (["mine.py", "friend.py"], "", set()),
        (["mine.py", "cmd:sh tool.sh"], "", set()),
        (["class/", "greedy"], "", set()),
        (["ben.zip", "greedy"], "", set()),
        (["class/", "mine.py"], "process", {"ann", "mine"}),
        (["mine.py"], "sandbox", set()),
    ],
)
def test_a_run_chooses_and_says_so(cli, field, bots, isolation, free):
    line = isolation_line(cli(*quick(*bots, isolation=isolation)))
    assert escaped() == free
    assert ("in the sandbox" in line) == (not free)
    assert "No faults" in cli("faults", "run.db").stdout


def test_an_author_is_free_but_a_folder_in_the_field_is_not(cli, write, field):
    game = "--game", write("short.yaml", SHORT), "--workers", 1
    compared = cli(
        "compare", "mine.py", "friend.py", "--field", "class/", *game, "--max-games", 8, status=3
    )
    assert escaped() == {"mine", "friend"}
    assert "ann runs in the sandbox; friend and mine run inside" in isolation_line(compared)
    cli("tune", "mine.py", "--option", "n=1,2", "--field", "class/", *game, "--max-games", 240)
    assert escaped() == {"mine"}


def test_every_command_confines_a_leagues_copy(cli, write, escaping):
    write("week.zip", moodle({"Ann Lee": {"bot.py": escaping("ann", bid="1 / 0")}}))
    game = "--game", write("short.yaml", SHORT)
    cli("league", "new", "L", *game, "--anchor", "random", "--anchor", "greedy")
    cli("league", "add", "L", "week.zip")
    cli("league", "play", "L", "--games", 4, "--workers", 1)
    (copy,), event = Path("L/bots").glob("*/bot.py"), "L/events/short-4.db"
    Path("link.py").symlink_to(copy)
    line = cli("faults", event).stdout.partition("To reproduce it: cardcore ")[2].splitlines()[0]
    assert escaped() == set()
    for command, status in [
        (shlex.split(line), 1),
        ([*shlex.split(line), "--bot", copy], 1),
        (["replay", event, 0, "--ask", copy], 0),
        (["replay", event, 0, "--ask", "link.py"], 0),
        (["play", *game, "--bot", copy], 0),
        (["compare", copy, "random", *game, "--workers", 1], 1),
        (["bots", "check", copy, *game, "--games", 0], 1),
    ]:
        assert "in the sandbox" in isolation_line(cli(*command, status=status, input="quit\n"))
        assert escaped() == set(), command
        if command[0] != "bots":
            cli(*command, "--isolation", "process", status=status, input="quit\n")
            assert escaped() == {"ann"}, command
    assert "--isolation worker" in cli(*shlex.split(line), "--pdb", status=2).stderr
    assert escaped() == set()
    cli("league", "play", "L", "--games", 8, "--workers", 1, "--isolation", "process")
    assert escaped() == {"ann"}


def test_a_runs_hand_in_stays_one_when_it_is_named(cli, write, escaping):
    write("class/ann.py", escaping("ann", bid="1 / 0"))
    cli(*quick("class/", "random"))
    cli("reproduce", "run.db", 0, status=1)
    cli("replay", "run.db", 0, "--ask", "class/ann.py")
    assert escaped() == set()


def test_the_debugger_opens_for_ones_own_file(shell, cli, write, escaping):
    write("mine.py", escaping("mine", bid="1 / 0"))
    cli(*quick("mine.py", "random"))
    done = shell("reproduce", "run.db", 0, "--pdb", input="p view.hand_size * 111\nq\n", status=1)
    assert "(Pdb) 222" in done.stderr


def test_where_there_is_no_sandbox(cli, write, field, monkeypatch):
    monkeypatch.setenv("CARDCORE_START_METHOD", "spawn")
    game = "--game", write("one.yaml", "extends: oh-hell\nplayers: 3\ndeals: 1\n")
    for command in (
        quick("class/", "random"),
        ["bots", "check", "ben.zip", *game],
        ["play", "--bot", "class/"],
    ):
        assert "--isolation process" in cli(*command, status=2).stderr
    assert escaped() == set()
    assert "a process for each seat" in isolation_line(
        cli(*quick("mine.py", "friend.py", "random"))
    )
    with pytest.warns(RuntimeWarning, match="it needs Linux"):
        run(game="one.yaml", bots=["mine.py", "friend.py", "random"], games=3, workers=1)


def test_a_league_says_at_once_that_it_has_no_sandbox(cli, field, monkeypatch):
    monkeypatch.setenv("CARDCORE_START_METHOD", "spawn")
    for command, status in ((["new", "L"], 0), (["add", "L", "class"], 0), (["play", "L"], 2)):
        said = cli("league", *command, status=status).stderr
        assert "--isolation process" in said and "isolation: process" in said
        assert "\\n" not in said
    assert escaped() == set()


@pytest.mark.parametrize(
    ("file", "code", "status"),
    [
        ("ann/bot.py", "open('q.json').read(); print(1, file=open('log.txt', 'a'))", 0),
        ("ann/mine.py", "open('q.json').read()", 1),
        ("ann/bot.py", "self.hoard = b'x' * (300 << 20); time.sleep(0.3)", 1),
    ],
)
def test_the_check_gives_the_leagues_verdict(cli, write, file, code, status):
    write(file, bot(bid=code))
    write("ann/q.json", "1")
    game = write("four.yaml", SHORT + "players: 4\n")
    cli("bots", "check", file, "--game", game, "--games", 0, "--memory", 200, status=status)
    league = League.new("L", games=game, anchors=["random", "greedy"])
    write("L/league.yaml", Path("L/league.yaml").read_text().replace("2048", "200"))
    league.add(file)
    league.play(4, workers=1)
    row = next(row for row in league.standings() if not row.anchor)
    assert (row.games > 0, row.faults > 0) == (True, status == 1)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("open(os.path.join(os.path.dirname(__file__), 'shared.txt'))", "FileNotFoundError"),
        ("x = b'x' * (300 << 20); time.sleep(0.3 * PATIENT)", "limit of 200 MB"),
    ],
)
def test_a_fault_is_reproduced_under_the_runs_isolation_and_limits(cli, write, code, cause):
    write("class/ann.py", bot(top="PATIENT = 1", bid=code))
    write("class/shared.txt", "")
    cli(*flags("class/", "random", games=4), "--memory", 200)
    # Memory that is given back at once may be missed in a run, but not here.
    write("class/ann.py", bot(top="PATIENT = 0", bid=code))
    assert cause in cli("reproduce", "run.db", 0, status=1).stderr.partition("It is given")[2]
    write("class/ann.py", bot(top="open('missing.json')"))
    assert "missing.json" in cli("reproduce", "run.db", 0, status=1).stderr
    write("class/ann.py", bot())
    assert "no longer fails" in cli("reproduce", "run.db", 0).stderr


@pytest.mark.parametrize(("hand_in", "status"), [("ann.py", 1), ("ann.zip", 0)])
def test_a_student_reproduces_with_the_files_that_the_league_had(cli, write, hand_in, status):
    source = bot(bid="open('q.json'); 1 / 0")
    write("ann.py", source)
    write("q.json", "")
    write("ann.zip", zipped({"ann.py": source, "q.json": ""}))
    league = League.new("L", games=write("short.yaml", SHORT), anchors=["random", "greedy"])
    league.add(hand_in)
    league.play(4, workers=1)
    league.report("site")
    page = Path("site/private/ann.html").read_text("utf-8")
    write("fault-1.db", base64.b64decode(re.search(r'"content": ?"([^"]+)"', page)[1]))
    write("ann.py", bot(bid="open('q.json')"))
    cli("reproduce", "fault-1.db", 0, "--bot", "ann.py", status=status)
