"""No bot stops or corrupts a run, and only the guilty one is blamed."""

import json
import shlex

import pytest

from hosted import both_modes, kinds, quick
from runs import bot, exported, faults_of, flags, rows

pytestmark = pytest.mark.slow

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
    "loops": ("while True: pass", "timeout", "more than 0.15 s"),
    "sleeps": ("time.sleep(600)", "timeout", "more than 0.15 s"),
    "swallows": (
        "while True:\n    try: time.sleep(9)\n    except BaseException: pass",
        "timeout",
        "0.15 s",
    ),
    "loops_in_c": ("sum(range(10**15))", "timeout", "more than 0.15 s"),
    "floods": ("while True: os.write(1, b'x' * 65536)", "timeout", "more than 0.15 s"),
    "dies": ("os._exit(0)", "crash", "status 0"),
    "segfaults": ("import ctypes; ctypes.string_at(0)", "crash", "SIGSEGV"),
}


@both_modes
def test_a_fault_is_recorded_against_the_guilty_bot_alone(cli, write, isolation):
    # Each costs a new worker, and to a worker these six are the same as others.
    alike = ("forgets", "index", "recurses", "loops", "swallows", "dies") * (isolation == "worker")
    troubles = {name: trouble for name, trouble in TROUBLES.items() if name not in alike}
    for name, (code, _, _) in troubles.items():
        write(f"class/{name}.py", bot(play=f"print('last words')\n{code}"))
    sound = {"greedy", "random", "other"}
    command = quick(
        "class/", "greedy", "random", "other=random", games=len(troubles) + 3, move_time=0.15
    )
    standings, games = rows(cli(*command, "--isolation", isolation)), exported(cli)
    assert kinds(cli) == {name: {kind} for name, (_, kind, _) in troubles.items()}
    for game in games:
        assert {game["seats"][f["seat"]] for f in game["faults"]} == {*game["seats"]} - sound
        assert len(game["deals"][-1]["tricks"]) == 2
    for name, fault in faults_of(games):
        assert troubles[name][2] in fault["message"]
        assert "last words" in fault["output"]
        assert len(fault["output"]) < 1100
        has_no_place = name in ("illegal", "forgets", "index", "dies")
        assert f"{name}.py" in fault["traceback"] or has_no_place
    for name in troubles:
        assert standings[name]["faults"] == sum(name == n for n, _ in faults_of(games))


@both_modes
def test_a_crash_is_noticed_with_no_time_limit_and_places_its_bot_last(cli, write, isolation):
    write("bad.py", bot(extra="def deal_ended(self, result): os._exit(1)"))
    standings = rows(cli(*quick("bad.py", "greedy", "random", isolation=isolation, move_time=0)))
    assert [(name, fault["deal"]) for name, fault in faults_of(exported(cli))] == [("bad", 0)] * 3
    assert (list(standings)[-1], standings["bad"]["win_rate"]) == ("bad", 0)


@pytest.mark.parametrize(("isolation", "stored"), [("worker", []), ("process", ["dies", "raises"])])
def test_a_fault_that_does_not_repeat_is_stored_only_if_the_bot_was_alone(
    cli, write, isolation, stored
):
    for name, code in {"dies": "os._exit(1)", "raises": "1 / 0"}.items():
        write(
            f"{name}.py", bot(play=f"if not os.path.exists('{name}'): open('{name}', 'w'); {code}")
        )
    cli(*quick("dies.py", "raises.py", "random", isolation=isolation))
    assert sorted(name for name, _ in faults_of(exported(cli))) == stored


def test_a_bot_that_keeps_failing_is_benched_and_its_table_mates_gain_nothing(cli, write):
    write("bad.py", bot(bid="return view.hand_size + 1", play="1 / 0"))
    for name in "abcde":
        write(f"class/{name}.py", bot())
    result = cli(*flags("bad.py", "class/", games=120, workers=2), "--isolation", "worker")
    standings, games = rows(result), exported(cli)
    bad = standings.pop("bad")
    assert (bad["rank"], bad["benched"], len(games)) == (6, True, 120)
    assert 8 <= bad["games"] == sum("bad" in game["seats"] for game in games) <= 12
    assert "bad is benched" in result.stderr
    # The five are one bot, so whatever sets them apart would have come from the broken one.
    assert {(round(row["mu"], 4), row["margin"]) for row in standings.values()} == {(25, 0)}
    assert {row["win_rate"] for row in standings.values()} == {0.25}
    again = cli(*flags("bad.py", "class/", games=120, out="one.db"), "--foreground")
    assert again.stdout == result.stdout


def test_a_rare_fault_costs_that_game_but_not_the_bench(cli, write):
    top = "from cardcore_bots.greedy import Greedy"
    write(
        "rare.py",
        bot(top=top, bid="assert self.rng.random() > 0.03", play="return Greedy().play(view)"),
    )
    command = flags("rare.py", "a=random", "b=random", "c=random", games=200)
    row = rows(cli(*command, "--foreground"))["rare"]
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
    assert (
        json.loads(cli(*flags("bad.py", games=400), "--isolation", "process").stdout)["games"] == 8
    )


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
    run = flags("my bot.py", "greedy", "random", **THREE, out="my run.db")
    cli(*run, "--move-time", 0.15, "--isolation", "process")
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
