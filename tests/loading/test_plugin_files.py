"""Rule plugins of one file, as Python loads them."""

import codecs
import pickle
import random
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import pytest

from cardcore import InputError, Section, State, load_game
from cardcore.rl import BatchEnv, pieces_of
from cardcore.testing import check_game, position
from plugin_files import EDITED, WAGER, marking, write_wager
from rule_helpers import dealt, finish, registry_with

HEAD = "from cardcore import Bot, Section, hookimpl\n"


def section(key, body=""):
    return f"{HEAD}class Own(Section):\n    key = {key!r}\n    {body}\n"


def bonus_of(game):
    return min(finish(dealt(game.rules(4))).totals) // 1000 * 1000


@pytest.fixture
def wager(write):
    return write_wager(write)


def test_a_file_of_sections_needs_no_hook(wager):
    game = load_game("wager.yaml", plugins=["rule/wager.py"])
    check_game(game)
    assert (bonus_of(game), game.warnings()) == (1000, [])
    assert [file.name for file in game.plugins] == ["wager.py"]
    wager.unlink()
    assert load_game(game.config, plugins=game.plugins).rules(4) == game.rules(4)


def test_a_hook_chooses_the_sections_and_a_base_is_none(write):
    two = f"{section('one')}class Two(Section):\n    key = 'two'\n"
    hooked = write("a.py", f"{two}@hookimpl\ndef cardcore_sections():\n    return [Two]\n")
    assert "two" in load_game({"extends": "oh-hell", "two": True}, plugins=hooked).config
    with pytest.raises(InputError, match="Unknown key 'one'"):
        load_game({"extends": "oh-hell", "one": True}, plugins=hooked)
    based = f"{HEAD}class Base(Section): pass\nclass Own(Base):\n    key = 'own'\nAlias = Own"
    assert (
        "own" in load_game({"extends": "oh-hell", "own": True}, plugins=write("b.py", based)).config
    )


@pytest.mark.parametrize("name", ["my rule.py", "random.py", "cardcore.py", "règle.v2.PY"])
def test_any_name_will_do(write, wager, name):
    file = write(name, f"{WAGER}\nimport random\nrandom.Random()  # {name}")
    assert bonus_of(load_game("wager.yaml", plugins=file)) == 1000
    assert sys.modules["random"] is random


def test_a_byte_order_mark_and_line_ends_change_nothing(write, wager):
    windows = write("windows.py", codecs.BOM_UTF8 + WAGER.replace("\n", "\r\n").encode())
    game = load_game("wager.yaml", plugins=[windows, wager, "rule/../rule/wager.py"])
    assert game.plugins == load_game("wager.yaml", plugins=wager).plugins
    unseen = write("new.py", windows.read_bytes().replace(b"1000", b"7000"))
    assert bonus_of(load_game("wager.yaml", plugins=unseen)) == 7000


def test_files_may_share_a_name_and_their_order_does_not_matter(write):
    scoring = "@hookimpl\n    def cardcore_scoring(self): return lambda state: [{}] * 4"
    files = [write(f"{k}/rule.py", section(k, scoring.format(n))) for k, n in [("a", 1), ("b", 2)]]
    rules = {"extends": "oh-hell", "players": 4, "deals": 1, "a": True, "b": True}
    for given in (files, files[::-1]):
        assert finish(dealt(load_game(rules, plugins=given).rules())).totals == (2, 2, 2, 2)


def test_two_versions_are_never_mixed(write, wager):
    old = load_game("wager.yaml", plugins=wager)
    wager.write_text(EDITED)
    new = load_game("wager.yaml", plugins=wager)
    assert old.rules(4) != new.rules(4)
    assert [bonus_of(old), bonus_of(new)] == [1000, 2000]
    assert min(finish(pickle.loads(pickle.dumps(dealt(old.rules(4))))).totals) == 1000
    with pytest.raises(InputError, match="differ, but each has a section 'wager'"):
        load_game("wager.yaml", plugins=[wager, write("old.py", WAGER)])


def test_a_file_takes_the_place_of_an_installed_section(wager):
    registry = registry_with(type("Other", (Section,), {"key": "wager", "__module__": __name__}))
    assert bonus_of(load_game("wager.yaml", registry, plugins=wager)) == 1000
    assert bonus_of(load_game("wager.yaml", registry)) == 0


def test_a_game_keeps_the_files_that_it_uses_and_warns_of_the_others(write):
    files = [
        write("segment.py", section("inner", "per_deal = True; needs = ('needed',)")),
        write("needed.py", section("needed", "per_deal = True")),
        write("idle.py", section("idle")),
    ]
    game = load_game({"extends": "oh-hell", "deals": [{"cards": 2, "inner": True}]}, plugins=files)
    assert {file.name for file in game.plugins} == {"segment.py", "needed.py"}
    assert game.warnings() == [
        "The plugin idle.py has no effect, since the rules of game have no key 'idle'."
    ]
    assert load_game("oh-hell", plugins=files).rules(4) == load_game("oh-hell").rules(4)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def (", r"SyntaxError: .*\(bad.py, line 1\)$"),
        ("x = 1\n1 / 0", r'(?s)ZeroDivisionError.*bad.py", line 2, in <module>\n    1 / 0'),
        ("import sys; sys.exit(3)", "SystemExit: 3"),
        ("input()", "EOFError"),
        ("import neighbour", r"(?s)No module named 'neighbour'.*not a module beside it"),
        ("from . import neighbour", "not a module beside it"),
        ("", "offers no section"),
        (f"{HEAD}class Own(Section): pass", "needs a key"),
        (section("bidding"), "section 'bidding' is taken"),
        (section("own", "def cardcore_scoring(self): pass"), "lacks the @hookimpl"),
        (f"{section('own')}@hookimpl\ndef cardcore_section(): pass", "Did you mean"),
        (f"{section('own')}@hookimpl\ndef cardcore_bots(): return {{}}", "file to --bot"),
        (f"{section('own')}@hookimpl\ndef cardcore_games(): return []", "file to --game"),
        ("x = 1".encode("utf-16"), "SyntaxError|ValueError"),
    ],
)
def test_a_file_that_does_not_load_is_an_error_with_its_cause(write, source, cause):
    write("neighbour.py", "")
    for _ in range(2):
        with pytest.raises(InputError, match=cause) as raised:
            load_game("oh-hell", plugins=write("bad.py", source))
        assert "bad.py did not load" in str(raised.value)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("rule/wagr.py", "no plugin file 'rule/wagr.py'. Did you mean 'rule/wager.py'"),
        ("wager.yaml", "ends in .py"),
        ("rule", "ends in .py"),
        (random, "must be the path of a .py file"),
        ([Section], "must be the path of a .py file"),
    ],
)
def test_what_is_no_plugin_file_is_refused(wager, given, message):
    with pytest.raises(InputError, match=message):
        load_game("oh-hell", plugins=given)


def test_a_rule_file_suggests_the_flag_and_never_runs_code(write, wager):
    with pytest.raises(InputError, match=r"Unknown key 'wager'.* pass --plugin FILE.py"):
        load_game("wager.yaml")
    write("code.py", marking("ran"))
    write("base.yaml", "extends: oh-hell\nplugins: [code.py]")
    for source in ("base.yaml", write("top.yaml", "extends: base.yaml")):
        with pytest.raises(InputError, match=r"base.yaml.*2.*A rule file never runs code"):
            load_game(source)
    assert not Path("ran").exists()


@pytest.mark.parametrize("what", ["rules", "state", "view", "move", "note"])
def test_a_fresh_process_reads_a_pickle_without_the_file(wager, what):
    state = State(rules := load_game("wager.yaml", plugins=wager).rules(4))
    state.next_deal()
    while state.question != "stake":
        state.apply(state.legal[0])
    view = state.view(0)
    wager.unlink()
    value, shown, expected = {
        "rules": (rules, "value.players", "4"),
        "state": (state, "value.apply(value.legal[1]) or value.notes(0)['stake'].size", "2"),
        "view": (view, "value.legal[1].size, value.notes['mood'].name", "2 CALM"),
        "move": (view.legal[0], "value", "stake 1"),
        "note": (view.notes["mood"], "value.name", "CALM"),
    }[what]
    code = f"import pickle, sys; value = pickle.load(sys.stdin.buffer); print({shown})"
    printed = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(value))
    assert printed.decode().strip() == expected
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1) if what != "state" else ():
        assert pickle.loads(pickle.dumps(value, protocol)) == value == deepcopy(value)


def test_positions_and_environments_take_plugins(wager):
    view = position("AS KS", game="wager.yaml", plugins=[wager], dealer=3, bids=[0] * 4)
    assert [*map(str, view.legal)] == ["stake 1", "stake 2"]
    env = BatchEnv("wager.yaml", size=2, plugins=[wager], layout=2)
    assert env.rules == load_game("wager.yaml", plugins=wager).rules()
    assert env.pieces.keys() == pieces_of("wager.yaml", layout=2, plugins=[wager]).keys()


@pytest.mark.parametrize("name", ["CardEnv", "GymEnv"])
def test_the_standard_environments_take_plugins(wager, name):
    pytest.importorskip("pettingzoo")
    from cardcore import rl

    env = getattr(rl, name)("wager.yaml", plugins=[wager])
    assert env.rules == load_game("wager.yaml", plugins=wager).rules()
