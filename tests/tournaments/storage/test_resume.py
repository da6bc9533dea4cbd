"""A stopped run goes on to the same end, and a file that cannot go on is left as it is."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from runs import SHORT, bot, eventually, exported, flags, replacing, saved_games

pytestmark = pytest.mark.slow

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")
BOTS = ("gated.py", "bad.py", "greedy", "a=random", "b=random", "c=random")


@pytest.fixture
def field(write):
    write("gated.py", bot(bid="if os.path.exists('slow'): time.sleep(0.02)"))
    write("bad.py", bot(play="assert self.rng.random() < 0.8"))


@contextmanager
def slow_run(command):
    Path("slow").touch()
    with subprocess.Popen(
        [sys.executable, "-m", "cardcore_tournaments", *command], stderr=subprocess.PIPE
    ) as runner:
        try:
            eventually(lambda: saved_games() >= 20)
            yield runner
        finally:
            runner.kill()
            Path("slow").unlink()


def assert_as_if_undisturbed(cli, command):
    resumed = cli(*command).stdout
    seed = json.loads(resumed)["seed"]
    assert cli(*replacing(command, out="whole.db", seed=seed)).stdout == resumed
    assert exported(cli) == exported(cli, "whole.db")


@posix
@pytest.mark.parametrize(
    ("ending", "schedule"), [(signal.SIGINT, "balanced"), (signal.SIGKILL, "adaptive")]
)
def test_a_stopped_run_ends_as_an_undisturbed_one_does(cli, field, ending, schedule):
    command = [*flags(*BOTS, games=800, seed=None, workers=2), "--schedule", schedule]
    with slow_run(command) as runner:
        runner.send_signal(ending)
        assert b"Traceback" not in runner.communicate()[1]
    assert 20 <= saved_games() < 800
    assert_as_if_undisturbed(cli, command)


@posix
def test_a_full_disk_gets_a_message_and_loses_nothing(cli, shell, field):
    import resource

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    cli(*flags(*BOTS, games=40))
    command = flags(*BOTS, games=1600)
    stderr = shell(*command, status=2, preexec_fn=small_disk).stderr
    assert "Is the disk full?" in stderr
    assert "Traceback" not in stderr
    assert 40 <= saved_games() < 1600
    assert_as_if_undisturbed(cli, command)


@pytest.mark.parametrize("schedule", ["balanced", "gauntlet", "adaptive"])
def test_more_games_extend_a_finished_run(cli, field, schedule):
    for games in (4, 124):
        cli(*flags(*BOTS, games=games), "--schedule", schedule)
    assert_as_if_undisturbed(cli, [*flags(*BOTS, games=240), "--schedule", schedule])


def test_the_same_command_leaves_a_finished_run_as_it_is(cli):
    first = cli(*flags("greedy", "random")).stdout
    before = Path("run.db").read_bytes()
    assert (
        cli(*flags("greedy", "random")).stdout
        == cli(*flags("greedy", "random", games=4)).stdout
        == first
    )
    assert Path("run.db").read_bytes() == before


def test_standings_work_during_a_run_and_a_second_runner_is_refused(cli, field):
    command = flags(*BOTS, games=8000)
    with slow_run(command) as runner:
        assert "of 8,000 so far" in cli("standings", "run.db").stdout
        assert "in use by another run" in cli(*command, status=2).stderr
        games = saved_games()
        eventually(lambda: saved_games() > games)
        assert runner.poll() is None


def test_changed_terms_are_refused_by_name(cli, write):
    write("v1/bot.py", bot(top="import utils"))
    write("v1/utils.py", "")
    bots = ("v1/bot.py", "random")
    cli(*flags(*bots))
    before = Path("run.db").read_bytes()

    def refusal(command):
        stderr = cli(*command, status=2).stderr
        assert Path("run.db").read_bytes() == before
        return stderr

    assert "'seed' was 1, and is now 2" in refusal(flags(*bots, seed=2))
    assert "'players' was 4, and is now 5" in refusal(flags(*bots, players=5))
    assert "the bot 'greedy' was added" in refusal(flags(*bots, "greedy"))
    write("short.yaml", SHORT + "scoring: {miss: -off}\n")
    assert "'scoring.miss' was 0, and is now -off" in refusal(flags(*bots))
    write("short.yaml", "# A comment changes nothing.\n" + SHORT)
    write("v1/utils.py", "x = 1")
    assert "the code of the bot 'v1' changed (utils.py)" in refusal(flags(*bots))
    write("v1/utils.py", "")
    write("v1/weights.npy", "retrained")
    assert "(weights.npy)" in refusal(flags(*bots))
    Path("v1/weights.npy").unlink()
    assert json.loads(cli(*flags(*bots, games=12)).stdout)["games"] == 12


READS = "open(os.path.join(os.path.dirname(__file__), {!r})).close()"


@pytest.mark.parametrize(
    ("spec", "main", "data"),
    [
        ("ann/bot.py", "ann/bot.py", "deep/weights.json"),
        ("class/", "class/ann/bot.py", "weights.txt"),
        ("class/", "class/ann.py", "ann_book.json"),
        # This one is not among its own files, but it is seen to load it.
        ("ann.py", "ann.py", "weights.json"),
        ("bot.py", "bot.py", "weights.json"),
    ],
)
def test_changed_data_is_refused_or_begins_another_file(cli, write, spec, main, data):
    file = write(write(main, bot(top=READS.format(data))).parent / data, "1")
    named, unnamed = (flags(spec, "random", games=4, out=out) for out in ("run.db", None))
    for command in (named, unnamed, named, unnamed):
        cli(*command)
    assert len([*Path("results").glob("*.db")]) == 1
    write(file, "2")
    assert f"changed ({data})" in cli(*named, status=2).stderr
    cli(*unnamed)
    assert len([*Path("results").glob("*.db")]) == 2


@pytest.mark.parametrize("main", ["ann/bot.py", "bot.py"])
def test_a_bots_own_log_and_other_peoples_files_are_no_change(cli, write, main):
    log = "print(1, file=open(os.path.join(os.path.dirname(__file__), 'log.txt'), 'a'))"
    write(main, bot(bid=log))
    for games in (4, 8, 12):
        for out in ("run.db", None):
            assert (
                json.loads(cli(*flags(main, "random", games=games, out=out)).stdout)["games"]
                == games
            )
        write(f"notes{games}.txt", "")
    assert len([*Path("results").glob("*.db")]) == 1


@pytest.mark.parametrize(
    ("main", "parts", "change"),
    [
        ("ann.py", {"play": READS.format("w.npy")}, lambda: Path("w.npy").write_text("2")),
        ("ann/bot.py", {}, lambda: Path("ann/w.npy").rename("ann/w.npy.old")),
        (
            "bot.py",
            {"top": f"if os.path.exists('new.json'): {READS.format('new.json')}"},
            lambda: Path("new.json").touch(),
        ),
    ],
    ids=["read in a move", "renamed", "new"],
)
def test_other_changes_of_data_are_refused(cli, write, main, parts, change):
    write(write(main, bot(**parts)).with_name("w.npy"), "1")
    cli(*flags(main, "random", games=4))
    change()
    assert "changed (" in cli(*flags(main, "random"), status=2).stderr


def test_what_a_bot_writes_itself_is_no_change(cli, write):
    bid = "open('ann/seen.txt', 'a').write('.'); open(f'ann/log-{os.getpid()}.txt', 'w')"
    write("ann/bot.py", bot(top="open('ann/seen.txt')", bid=bid))
    write("ann/seen.txt", "")
    for games, out in ((4, "run.db"), (4, "other.db"), (8, "run.db")):
        cli(*flags("ann/bot.py", "random", games=games, out=out))
    assert len(exported(cli)) == 8


def sql(statement):
    def change(path):
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.execute(statement)

    return change


def overwrite(start, data):
    def change(path):
        with path.open("r+b") as file:
            file.seek(start, os.SEEK_SET if start >= 0 else os.SEEK_END)
            file.write(data)

    return change


DAMAGE = {
    "newer": (sql("PRAGMA user_version = 3"), "format 3, newer than this cardcore's format 2"),
    "foreign": (sql("PRAGMA application_id = 0"), "not a cardcore results file"),
    "empty": (lambda path: path.write_bytes(b""), "not a cardcore results file"),
    "cut short": (lambda path: os.truncate(path, path.stat().st_size - 100), "damaged"),
    "cut in half": (lambda path: os.truncate(path, path.stat().st_size // 2), "damaged"),
    "one byte": (overwrite(-20, b"\x00\xff"), "damaged"),
    "one page": (overwrite(8192, b"\xff" * 4096), "damaged"),
    "lost block": (sql("DELETE FROM blocks WHERE block = 3"), "damaged"),
    "lost last block": (sql("DELETE FROM blocks WHERE block = 19"), "damaged"),
    "lost terms": (sql("DELETE FROM meta"), "damaged"),
    "lost table": (sql("DROP TABLE blocks"), "damaged"),
}


def test_a_damaged_foreign_or_newer_file_is_refused_and_left_untouched(cli):
    cli(*flags("greedy", "random", games=80))
    path = Path("run.db")
    whole = path.read_bytes()
    for name, (damage, message) in DAMAGE.items():
        path.write_bytes(whole)
        damage(path)
        before = path.read_bytes()
        for command in (
            flags("greedy", "random", games=100),
            ["standings", path],
            ["export", path],
        ):
            assert message in cli(*command, status=2).stderr, name
            assert path.read_bytes() == before, name


KILLED_WHILE_SAVING = """
import os, sqlite3
db = sqlite3.connect("run.db", isolation_level=None)
db.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE blocks SET games = zeroblob(100000)")
os._exit(0)
"""
READER = """
import os
from cardcore_tournaments.storage.store import Path, Store
if os.getuid() == 0:
    os.setuid(65534)
Store(Path("run.db"))
"""


@posix
def test_a_journal_that_cannot_be_rolled_back_is_not_taken_for_damage(cli, monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.chdir(folder)
        before = cli(*flags("greedy", "random")).stdout
        subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING], check=True)
        modes = {".": 0o555, "run.db": 0o444, "run.db-journal": 0o444}
        for path, mode in modes.items():
            os.chmod(path, mode)
        reader = subprocess.run([sys.executable, "-c", READER], capture_output=True, check=False)
        assert b"needs write access" in reader.stderr
        assert b"run.db-journal" in reader.stderr
        for path, mode in modes.items():
            os.chmod(path, mode | 0o200)
        assert cli("standings", "run.db", "--json").stdout == before


@posix
@pytest.mark.parametrize("name", ["file:a.db", "a?b#c%20.db", "file:x/a.db", "/{here}/a.db"])
def test_no_path_is_read_as_a_uri(cli, name):
    name = name.format(here=Path.cwd())
    before = cli(*flags("greedy", "random", out=name)).stdout
    assert Path(name).is_file()
    assert cli("standings", name, "--json").stdout == before
