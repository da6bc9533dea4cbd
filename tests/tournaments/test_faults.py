"""No bot stops or corrupts a run, and only the guilty one is blamed."""

import json
import os
import shlex
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import psutil
import pytest

from arena import bot, eventually, exported, faults_of, flags, rows

both_modes = pytest.mark.parametrize("isolation", ["worker", "process"])
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
THREE = {"players": 3, "games": 3}

TROUBLES = {
    "raises": ("1 / 0", "error", "ZeroDivisionError"),
    "illegal": ("return view.turned", "illegal", "legal: "),
    "forgets": ("return", "illegal", "answered None"),
    "index": ("return 0", "illegal", "of type int"),
    "exits": ("sys.exit(0)", "error", "SystemExit"),
    "interrupts": ("raise KeyboardInterrupt", "error", "KeyboardInterrupt"),
    "asks": ("input()", "error", "EOFError"),
    "recurses": ("self.play(view)", "error", "RecursionError"),
    "loops": ("while True: pass", "timeout", "more than 0.25 s"),
    "sleeps": ("time.sleep(600)", "timeout", "more than 0.25 s"),
    "swallows": (
        "while True:\n    try: time.sleep(9)\n    except BaseException: pass",
        "timeout",
        "0.25 s",
    ),
    "loops_in_c": ("sum(range(10**15))", "timeout", "more than 0.25 s"),
    "floods": ("while True: os.write(1, b'x' * 65536)", "timeout", "more than 0.25 s"),
    "dies": ("os._exit(0)", "crash", "status 0"),
    "segfaults": ("import ctypes; ctypes.string_at(0)", "crash", "SIGSEGV"),
}


@both_modes
@pytest.mark.parametrize("trouble", TROUBLES)
def test_a_fault_is_recorded_against_the_guilty_bot_alone(cli, write, isolation, trouble):
    code, kind, message = TROUBLES[trouble]
    write("bad.py", bot(play=f"print('last words')\n{code}"))
    command = flags("bad.py", "greedy", "random", **THREE)
    standings = rows(cli(*command, "--isolation", isolation, "--move-time", 0.25))
    games = exported(cli)
    faults = faults_of(games)
    assert {(name, fault["kind"]) for name, fault in faults} == {("bad", kind)}
    assert all(game["faults"] and len(game["deals"][-1]["tricks"]) == 3 for game in games)
    first = faults[0][1]
    assert message in first["message"]
    assert "last words" in first["output"]
    assert "bad.py" in first["traceback"] or trouble in ("illegal", "forgets", "index", "dies")
    assert list(standings)[-1] == "bad"
    assert (standings["bad"]["faults"], standings["bad"]["win_rate"]) == (len(faults), 0)


@both_modes
def test_a_crash_is_noticed_with_no_time_limit(cli, write, isolation):
    write("bad.py", bot(extra="def deal_ended(self, result): os._exit(1)"))
    cli(*flags("bad.py", "greedy", "random", **THREE), "--isolation", isolation, "--move-time", 0)
    assert [(name, fault["deal"]) for name, fault in faults_of(exported(cli))] == [("bad", 0)] * 3


def test_a_crash_that_does_not_repeat_is_still_recorded(cli, write):
    write("bad.py", bot(play="if not os.path.exists('once'): open('once', 'w'); os._exit(1)"))
    cli(*flags("bad.py", "greedy", "random", **THREE))
    assert [name for name, _ in faults_of(exported(cli))] == ["bad"]


@both_modes
@pytest.mark.parametrize("code", ["while True: HOARD.append(b'x' * 10**6)", "b'x' * 10**11"])
def test_runaway_memory_is_blamed_on_its_owner(cli, write, isolation, code):
    write("bad.py", bot(top="HOARD = []", play=code))
    command = flags("bad.py", "greedy", "random", **THREE)
    cli(*command, "--isolation", isolation, "--memory", 200, "--move-time", 30)
    assert [(name, fault["kind"]) for name, fault in faults_of(exported(cli))] == [
        ("bad", "memory")
    ] * 3


@both_modes
@pytest.mark.parametrize(
    "code",
    [
        "os.chdir('/')",
        "print('{' * 10**5); os.write(1, b'[' * 10**5); os.write(2, b'oops')",
        "sys.stdout.close(); sys.stdin.close()",
        "sys.stdout = None",
        "import random; random.seed(1); random.random()",
    ],
)
def test_a_messy_bot_changes_nothing_for_the_others(shell, write, isolation, code):
    write("data.txt", "1")
    write("reader.py", bot(bid="print('hm'); return int(open('data.txt').read())"))
    write("messy.py", bot(play=code))
    done = shell(*flags("messy.py", "reader.py", "random", **THREE), "--isolation", isolation)
    assert [row["faults"] for row in rows(done).values()] == [0, 0, 0]
    assert done.stderr == "Seed 1. Results go to run.db.\n"


@posix
@both_modes
@pytest.mark.parametrize(
    "code",
    [
        "import threading; threading.Timer(0.02, os._exit, [1]).start()",
        "import signal; signal.setitimer(0, 0.02)",
    ],
)
def test_a_bot_that_dies_in_another_bots_turn_is_the_one_blamed(cli, write, isolation, code):
    write("bad.py", bot(bid=code))
    write("slow.py", bot(play="time.sleep(0.03)"))
    cli(*flags("bad.py", "slow.py", "random", **THREE), "--isolation", isolation)
    assert {name for name, _ in faults_of(exported(cli))} == {"bad"}


@both_modes
def test_importing_is_not_move_time(cli, write, isolation):
    write("site/heavy.py", "import time; time.sleep(0.5)")
    top = "sys.path.append('site'); time.sleep(0.5)"
    write("patient.py", bot(top=top, play="import heavy"))
    command = flags("patient.py", "greedy", "random", **THREE)
    assert (
        rows(cli(*command, "--isolation", isolation, "--move-time", 0.2))["patient"]["faults"] == 0
    )


@pytest.mark.parametrize("when", ["top", "bid"])
@pytest.mark.parametrize(
    "code",
    ["import numpy; numpy.seterr(all='raise')", "import warnings; warnings.simplefilter('error')"],
)
def test_one_bots_strictness_does_not_fault_another(cli, write, code, when):
    write("a_strict.py", bot(**{when: code}))
    write("lax.py", bot(top="import numpy", play="numpy.log(0)"))
    standings = rows(cli(*flags("a_strict.py", "lax.py", "random", **THREE)))
    assert [row["faults"] for row in standings.values()] == [0, 0, 0]


def test_compiling_with_numba_is_not_move_time(cli, write):
    write(
        "jit.py", bot(top="import numba\nf = numba.njit(lambda n: sorted([n, 1])[0])", play="f(1)")
    )
    assert (
        rows(cli(*flags("jit.py", "greedy", "random", **THREE), "--move-time", 0.2))["jit"][
            "faults"
        ]
        == 0
    )


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs processor affinity")
def test_a_loaded_machine_does_not_fault_a_quick_bot(shell, write):
    """Each first bid needs a third of the limit, and waits several times the limit for a core."""
    work = """
        if not view.history:
            started, wall = time.thread_time(), time.monotonic()
            while time.thread_time() - started < 0.04: pass
            open("waits", "a").write(f"{time.monotonic() - wall}\\n")
    """
    write("quick.py", bot(bid=work))
    core = {max(os.sched_getaffinity(0))}
    crowd, pinned = [], {"preexec_fn": lambda: os.sched_setaffinity(0, core)}
    # The crowd comes once play has begun, so that it does not slow the start.
    spin = "import os, signal, time; signal.alarm(120)\n"
    spin += "while not os.path.exists('waits'): time.sleep(0.01)\nwhile True: pass"
    # Linux shares a core between sessions before it shares it between their processes.
    spinner = partial(subprocess.Popen, [sys.executable, "-c", spin], start_new_session=True)
    try:
        crowd += [spinner(**pinned) for _ in range(5)]
        done = shell(*flags("quick.py", **THREE), "--move-time", 0.12, **pinned)
    finally:
        for process in crowd:
            process.kill()
            process.wait()
    assert max(map(float, Path("waits").read_text().split())) > 0.12
    assert rows(done)["quick"]["faults"] == 0


def test_a_bot_that_keeps_failing_is_benched_and_its_table_mates_gain_nothing(cli, write):
    write("bad.py", bot(bid="return view.hand_size + 1", play="1 / 0"))
    for name in "abcde":
        write(f"class/{name}.py", bot())
    result = cli(*flags("bad.py", "class/", games=120, workers=2))
    standings, games = rows(result), exported(cli)
    bad = standings.pop("bad")
    assert (bad["rank"], bad["benched"], len(games)) == (6, True, 120)
    assert 8 <= bad["games"] == sum("bad" in game["seats"] for game in games) <= 12
    assert "bad is benched" in result.stderr
    # The five are one bot, so whatever sets them apart would have come from the broken one.
    assert {(round(row["mu"], 4), row["margin"]) for row in standings.values()} == {(25, 0)}
    assert {row["win_rate"] for row in standings.values()} == {0.25}
    assert cli(*flags("bad.py", "class/", games=120, out="one.db")).stdout == result.stdout


def test_a_rare_fault_costs_that_game_but_not_the_bench(cli, write):
    top = "from cardcore_bots.greedy import Greedy"
    write(
        "rare.py",
        bot(top=top, bid="assert self.rng.random() > 0.03", play="return Greedy().play(view)"),
    )
    row = rows(cli(*flags("rare.py", "a=random", "b=random", "c=random", games=200)))["rare"]
    games = [game for game in exported(cli) if not game["faults"]]
    wins = sum(
        (own := g["totals"][g["seats"].index("rare")]) == max(g["totals"])
        and 1 / g["totals"].count(own)
        for g in games
    )
    assert (row["benched"], row["games"]) == (False, 200)
    assert row["faults"] >= 8
    assert row["win_rate"] == pytest.approx(wins / 200, abs=1e-5)


def test_when_every_bot_is_benched_the_run_ends(cli, write):
    write("bad.py", bot(play="1 / 0"))
    assert json.loads(cli(*flags("bad.py", games=400)).stdout)["games"] == 8


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_in_its_own_process_a_bot_finds_no_other_hand_and_remembers_nothing(
    cli, write, monkeypatch, method
):
    monkeypatch.setenv("CARDCORE_START_METHOD", method)
    spy = """
        import gc
        Mine.bids = getattr(Mine, "bids", 0) + 1
        assert Mine.bids == len(view.history) + 1, "it remembers"
        assert not [o for o in gc.get_objects() if type(o).__name__ == "State"], "it sees"
        assert "987654321" not in str([sys.argv, os.environ]), "it has the seed"
    """
    write("spy.py", bot(bid=spy, top="import gc", extra="def __init__(self): gc.unfreeze()"))
    bots = ("spy.py", "greedy", "random")
    assert (
        rows(cli(*flags(*bots, **THREE, seed=987654321), "--isolation", "process"))["spy"]["faults"]
        == 0
    )
    assert rows(cli(*flags(*bots, **THREE, out="worker.db")))["spy"]["faults"] > 0


@pytest.mark.parametrize("game", ["joker", "hearts", "boerenbridge"])
def test_a_bot_is_given_the_same_views_in_both_modes(cli, write, game):
    names = ["hand", "legal", "shown", "notes", "unseen", "tricks", "calls", "bids", "totals"]
    names += ["history", "announcement", "aside"]
    source = f"""
        import zlib
        from cardcore import Bot

        class Digest(Bot):
            def choose(self, view):
                seen = [getattr(view, name) for name in {names}], view.hand_size, view.dealer
                return view.legal[zlib.crc32(repr(seen).encode()) % len(view.legal)]

            bid = play = choose
    """
    write("digest.py", source)
    for mode in ("worker", "process"):
        command = flags(
            "digest.py", "a=random", "b=random", "c=random", game=game, games=4, out=mode
        )
        assert rows(cli(*command, "--isolation", mode))["digest"]["faults"] == 0
    assert exported(cli, "worker") == exported(cli, "process")


@pytest.mark.parametrize(
    "told", ["def deal_ended(self, r): note(r)", "def __init__(self): self.deal_ended = note"]
)
def test_in_its_own_process_a_bot_is_told_how_each_deal_ended(cli, write, told):
    note = "def note(result): print(result, file=open('told', 'a'), flush=True)"
    write("curious.py", bot(top=note, extra=told))
    heard = []
    for mode in ("worker", "process"):
        cli(*flags("curious.py", "greedy", "random", **THREE, out=mode), "--isolation", mode)
        heard.append(Path("told").read_text().splitlines())
        Path("told").unlink()
    assert heard[0] == heard[1]
    assert len(heard[0]) == sum(len(game["deals"]) for game in exported(cli, "process"))


def living(pids):
    def alive(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [pid for pid in pids if alive(pid)]


@posix
@both_modes
@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_run(write, isolation, ending):
    code = f"""
        import subprocess
        child = subprocess.Popen(["sleep", "600"], start_new_session=True)
        open("pids", "a").write(f"{{child.pid}} {{os.getpid()}} {{os.getppid()}}\\n")
        if {bool(ending)}: sum(range(10**15))
    """
    write("parent.py", bot(bid=code))
    command = [
        *flags("parent.py", "greedy", "random", **THREE),
        "--isolation",
        isolation,
        "--move-time",
        "0",
    ]
    runner = psutil.Popen(
        [sys.executable, "-m", "cardcore_tournaments", *command], stdout=subprocess.DEVNULL
    )
    try:
        eventually(lambda: Path("pids").exists() and Path("pids").read_text().endswith("\n"))
        family = [process.pid for process in runner.children(recursive=True)]
        if ending:
            runner.send_signal(ending)
        assert runner.wait(60) == {None: 0, signal.SIGINT: 130, signal.SIGKILL: -9}[ending]
        family += map(int, Path("pids").read_text().split())
        eventually(lambda: not living(family))
    finally:
        if runner.poll() is None:
            runner.kill()


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("return 99", "answered 99"),
        ("while True: pass", "in play"),
        ("sys.stdout.flush(); os._exit(0)", "It calls os._exit(0)"),
    ],
)
def test_the_command_kept_with_a_fault_reproduces_that_decision(cli, shell, write, code, shown):
    moody = "self.mood = getattr(self, 'mood', 0) + self.rng.random() + random.random()\n"
    moody += f"if self.mood > 3:\n    print('mood', self.mood, view.hand)\n    {code}"
    write("my bot.py", bot(top="import random", play=moody))
    cli(*flags("my bot.py", "greedy", "random", **THREE, out="my run.db"), "--move-time", 0.3)
    report = cli("faults", "my run.db").stdout
    command = shlex.split(report.partition("To reproduce it: cardcore ")[2].splitlines()[0])
    said = faults_of(exported(cli, "my run.db"))[0][1]["output"]
    assert said.strip() in report
    again = shell(*command, status=1).stderr
    assert said in again
    assert shown in again.partition("It is given")[2]
    write("my bot.py", bot())
    assert "no longer fails" in cli(*command).stderr


def test_breakpoint_works_in_the_foreground(shell, write):
    write("curious.py", bot(bid="if not os.path.exists('seen'): open('seen', 'w'); breakpoint()"))
    done = shell(
        *flags("curious.py", "greedy"), "--foreground", input="p view.hand_size * 111\nc\n"
    )
    assert "(Pdb) 222" in done.stderr
    assert rows(done)["curious"]["faults"] == 0
