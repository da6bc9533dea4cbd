"""`--plugin` in the commands that take a game or read its results."""

import json
import re
import shlex
import sys
from pathlib import Path

import jsonschema
import pytest

from cardcore import InputError, load_game
from cardcore.rl import dataset
from cardcore_tournaments import Results, compare, run
from plugin_files import EDITED, GIVEN, WAGER, bonuses, marking, write_wager
from runs import bot, exported, flags, rows
from sandboxing import linux_only, trying, what_worked

GAME = ("--game", "wager.yaml")
STAKES = "def choose(self, view):\n    return max(view.legal, key=lambda stake: stake.size)"


def command(*bots, **settings):
    return flags(*(bots or ["greedy", "random"]), **{"game": "wager.yaml", "games": 4, **settings})


@pytest.fixture(autouse=True)
def wager(write):
    return write_wager(write)


@pytest.mark.parametrize(
    ("words", "saying"),
    [
        (["rules", "show", "wager.yaml"], "Everybody gets 1000 points."),
        (["rules", "check", "wager.yaml"], "wager is valid."),
        (["rules", "list"], "oh-hell"),
        (["rules", "schema"], '"wager"'),
        (["plugins"], "sections: wager"),
        (["play", *GAME, "--bot", "random", "--seed", 1], "wager, 4 players"),
        (["compare", "greedy", "random", *GAME, "--tolerance", 99, "--workers", 1], "greedy"),
        pytest.param(
            [
                "tune",
                "tuned.py",
                "--option",
                "n=1,2",
                *GAME,
                "--max-games",
                400,
                "--workers",
                1,
            ],
            "n=",
            marks=pytest.mark.slow,
        ),
        pytest.param(
            ["bots", "check", "random", *GAME, "--games", 0, "--isolation", "process"],
            "random is sound",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_command_takes_the_flag_and_refuses_a_bad_file(cli, write, words, saying):
    write("tuned.py", bot(extra="def __init__(self, n=0):\n    self.n = n"))
    assert saying in cli(*words, *GIVEN, input="").stdout
    write("bad.py", "1 / 0")
    assert "ZeroDivisionError" in cli(*words, "--plugin", "bad.py", status=2).stderr
    assert "no plugin file 'gone.py'" in cli(*words, "--plugin", "gone.py", status=2).stderr


@pytest.mark.slow
def test_a_tournament_file_names_plugins_from_its_own_folder(cli, write):
    text = "game: ../wager.yaml\nbots: [greedy, random]\ngames: 2\nworkers: 1\nplugins: {}\n"
    write("cup/cup.yaml", text.format("[../rule/wager.py]"))
    cli("run", "cup/cup.yaml", "--out", "a.db")
    write("edited.py", EDITED)
    cli("run", "cup/cup.yaml", "--out", "b.db", "--plugin", "edited.py")
    assert (bonuses(Results("a.db")), bonuses(Results("b.db"))) == ({1000}, {2000})
    write("cup/cup.yaml", text.format("rule/wager.py"))
    said = cli("run", "cup/cup.yaml", status=2).stderr
    assert re.search(r"cup.yaml.*5.*no plugin file 'cup/rule/wager.py'", said)
    assert "Unknown key" not in said
    schema = json.loads(cli("rules", "schema", "--tournament").stdout)
    jsonschema.validate({"plugins": ["a.py"]}, schema)


def test_a_rule_file_runs_no_code_even_if_it_is_given_as_a_tournament(cli, write):
    write("code.py", marking("ran"))
    for text in ("extends: oh-hell", "wager: true"):
        write("rules.yaml", f"{text}\nplugins: [code.py]")
        cli("run", "rules.yaml", "--bot", "random", status=2)
        assert "never runs code" in cli(*command(game="rules.yaml"), status=2).stderr
    assert not Path("ran").exists()


@pytest.mark.slow
def test_python_takes_paths_or_a_loaded_game(wager):
    settings = {"bots": ["greedy", "random"], "games": 2, "seed": 1, "workers": 1}
    results = run(game="wager.yaml", plugins=[wager], **settings)
    assert bonuses(results) == {1000}
    with pytest.raises(InputError, match="plugins= in Python"):
        dataset(results)
    assert len(dataset(results, plugins=wager)["action"]) == len(results) * (4 + 1 + 8)
    assert compare(
        "greedy", "random", game=results.config, plugins=wager, max_games=4, workers=1
    ).games
    game = load_game("wager.yaml", plugins=wager)
    wager.unlink()
    assert run(game=game, **settings).path == results.path


@pytest.mark.slow
def test_a_resumed_run_checks_the_digest_but_not_the_place(cli, write, wager):
    cli(*command(), *GIVEN)
    wager.write_text(EDITED)
    said = cli(*command(games=8), *GIVEN, status=2).stderr
    assert "the code of the plugin wager.py changed" in said
    assert "pass --plugin" in cli(*command(games=8), status=2).stderr
    assert "wager.py was left out" in cli(*command(game="oh-hell"), status=2).stderr
    write("else where.py", WAGER)
    cli(*command(games=8), "--plugin", "else where.py")
    assert (len(Results("run.db")), bonuses(Results("run.db"))) == (8, {1000})
    assert "else where.py" in cli("report", "run.db").stderr


@pytest.mark.slow
def test_the_default_file_depends_on_the_plugins_in_use(cli, wager):
    cli(*command(game="short.yaml", out=None))
    idle = cli(*command(game="short.yaml", out=None), *GIVEN).stderr
    assert "wager.py has no effect" in idle and "which holds 4 games" in idle
    for source in (WAGER, EDITED):
        wager.write_text(source)
        cli(*command(out=None), *GIVEN)
    names = [path.name for path in Path("results").glob("wager-*.db")]
    assert len({name[:14] for name in names}) == 2


@pytest.mark.slow
@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_bots_in_processes_of_their_own_get_the_version_that_the_run_began_with(
    cli, write, monkeypatch, start
):
    write("staker.py", bot(extra=STAKES))
    cli(*command("staker.py", "random", out="worker.db"), *GIVEN)
    monkeypatch.setenv("CARDCORE_START_METHOD", start)
    cli(*command("staker.py", "random", out="process.db"), *GIVEN, "--isolation", "process")
    assert exported(cli, "process.db") == exported(cli, "worker.db")
    # Its crash has a new worker and a new host started after the edit.
    edit = f"open('rule/wager.py', 'w').write({EDITED!r})\nos._exit(1)"
    sees = "assert type(view.legal[0]).__str__.__globals__['BONUS'] == 1000"
    write("editor.py", bot(play=edit))
    write("looks.py", bot(extra=STAKES.replace("\n", f"\n    {sees}\n")))
    result = cli(*command("editor.py", "looks.py"), *GIVEN, "--isolation", "worker")
    assert Path("rule/wager.py").read_text() == EDITED
    assert (bonuses(Results("run.db")), rows(result)["looks"]["faults"]) == ({1000}, 0)


@pytest.mark.slow
def test_a_command_bot_plays_a_plugins_moves(cli, write):
    write(
        "last.py",
        """
        import json, sys
        for line in sys.stdin:
            if "id" in (message := json.loads(line)):
                view = message.get("view")
                own = {"move": view["legal"][-1]} if view else {"protocol": 1}
                print(json.dumps({"id": message["id"], **own}), flush=True)
        """,
    )
    result = cli(*command(f"last=cmd:{sys.executable} last.py", "random"), *GIVEN)
    assert (bonuses(Results("run.db")), rows(result)["last"]["faults"]) == ({1000}, 0)
    assert "stake 2" in cli("export", "run.db").stdout


@linux_only
@pytest.mark.slow
@pytest.mark.sandbox
def test_a_sandboxed_bot_gets_the_rules_and_nothing_of_the_plugins_folder(cli, write, wager):
    secret = write("rule/secret.txt", "")
    attempts = {
        "rules": "any(name.startswith('_plugin_') for name in sys.modules)",
        "plugin": f"open({str(wager)!r})",
        "secret": f"open({str(secret)!r})",
        "classmate": f"open({str(wager.with_name('staker.py'))!r})",
    }
    write("rule/spy.py", trying(attempts))
    write("rule/staker.py", bot(extra=STAKES))
    result = cli(*command("rule/"), *GIVEN)
    assert "in the sandbox" in result.stderr
    assert "wager" not in rows(result) and rows(result)["staker"]["faults"] == 0
    assert what_worked(exported(cli), "spy") == {"rules"}


@pytest.mark.slow
def test_a_module_that_only_the_caller_can_import_is_named(write, wager, monkeypatch):
    write("rule/wager_helper.py", "")
    wager.write_text(f"{WAGER}\nimport wager_helper")
    monkeypatch.syspath_prepend(wager.parent)
    with pytest.raises(InputError, match=r"(?s)'wager_helper'.*not a module beside it"):
        run(game="wager.yaml", plugins=wager, bots=["random"], workers=1)


@pytest.mark.slow
def test_readers_show_what_they_can_and_never_run_the_plugin_unasked(cli, shell, write, wager):
    wager.write_text(marking("ran"))
    write("fails.py", bot(bid="1 / 0"))
    said = cli(*command("fails.py", "random"), *GIVEN).stderr
    assert b"class Wager" not in Path("run.db").read_bytes()
    Path("ran").unlink()
    assert "stake" in shell("replay", "run.db", 0).stdout
    assert "stake" in shell("export", "run.db", "--events").stdout
    assert f"pass --plugin {wager}" in shell("report", "run.db").stderr
    assert "Everybody gets 1000 points." in Path("run.html").read_text()
    for words in (["reproduce", "run.db", 0], ["replay", "run.db", 0, "--ask", "greedy"]):
        assert f"Pass --plugin {wager}" in shell(*words, status=2).stderr
    assert not Path("ran").exists()

    words = shlex.split(re.search("cardcore (reproduce .*)", said)[1])
    assert "It fails again" in cli(*words, status=1).stderr
    assert "Warning" not in cli("report", "run.db", *GIVEN).stderr
    assert exported(cli) == [*map(json.loads, cli("export", "run.db", *GIVEN).stdout.splitlines())]
    assert "greedy" in cli("replay", "run.db", 0, "--ask", "greedy", *GIVEN).stdout
    wager.write_text(f"{WAGER}# Edited.")
    assert "plugin wager.py changed" in cli(*words, status=1).stderr


def test_a_persons_game_is_kept_with_its_plugin(cli):
    moves = "1\n" * 30
    cli("play", *GAME, *GIVEN, "--bot", "random", "--seed", 1, "--out", "me.db", input=moves)
    assert "Pass --plugin" in cli("replay", "me.db", 0, "--ask", "greedy", status=2).stderr
