"""An error in a plugin's code comes with its traceback, and a failed check is one line."""

import sys

import pytest

PLUGIN = """
from cardcore import Card, Phase, RuleError, Section, hookimpl

def helper(state):
    {in_play}

class Own(Phase):
    def start(self, state):
        helper(state)
        state.end_phase()

class Faulty(Section):
    key = "faulty"

    @hookimpl
    def cardcore_phases(self):
        {in_hook}
        return [Own()]

@hookimpl
def cardcore_sections():
    return [Faulty]
{on_import}
"""
COMMANDS = [("rules", "check", "game.yaml"), ("play", "--game", "game.yaml", "--bot", "random")]


@pytest.fixture
def faulty(write, install_games):
    def install(in_play="pass", in_hook="pass", on_import=""):
        write(
            "site/faulty.py", PLUGIN.format(in_play=in_play, in_hook=in_hook, on_import=on_import)
        )
        write("game.yaml", "{extends: oh-hell, players: 3, deals: 2, faulty: true}")
        install_games("faulty")

    yield install
    sys.modules.pop("faulty", None)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("where", "code", "error"),
    [
        ("in_play", "{}[None]", "KeyError: None"),
        ("in_play", "assert state.over", "AssertionError"),
        ("in_play", "state.pile('kitty')", "ValueError: There is no pile 'kitty'"),
        ("in_play", "Card('ZZ')", "InputError: 'ZZ' is not a card"),
        ("in_hook", "{}[None]", "KeyError: None"),
    ],
)
def test_a_plugins_error_comes_with_its_own_traceback(cli, faulty, command, where, code, error):
    faulty(**{where: code})
    message, _, trace = cli(*command, input="0\n", status=2).stderr.partition("\nTraceback")
    assert error in message
    assert 'faulty.py", line' in trace.splitlines()[1]
    assert f"\n    {code}\n" in trace


@pytest.mark.parametrize("command", COMMANDS)
def test_a_rule_error_is_its_message(cli, faulty, command):
    faulty(in_play="raise RuleError('Deal more cards.')")
    assert cli(*command, input="0\n", status=2).stderr.endswith(": Deal more cards.\n")


def test_a_failed_check_is_one_line(cli, faulty):
    faulty(in_play="state.hands[0].append(state.hands[1][0])")
    (line,) = cli(*COMMANDS[0], status=2).stderr.splitlines()
    assert "play fails: no card may be in two places" in line


def test_the_list_of_plugins_says_where_one_failed_to_load(cli, faulty):
    faulty(on_import="1 / 0")
    assert 'faulty.py", line 23, in <module>\n    1 / 0' in cli("plugins").stdout
