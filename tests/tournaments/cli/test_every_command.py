"""What holds for every command: its flags, its warnings, and bots that run in its own process."""

import json

import click
import jsonschema
import pytest
import yaml

from cardcore import InputError, Registry
from cardcore_tournaments.cli import cli as root
from cardcore_tournaments.running.settings import gather
from runs import bot, exported, flags


def single_valued(command=root, path=()):
    for name, child in getattr(command, "commands", {}).items():
        yield from single_valued(child, (*path, name))
    for option in command.params:
        if isinstance(option, click.Option) and not (option.multiple or option.is_flag):
            value = getattr(option.type, "choices", "4")[0]
            arguments = ["0" for p in command.params if isinstance(p, click.Argument)]
            others = (p for p in command.params if isinstance(p, click.Option) and p is not option)
            arguments += [f"{p.opts[0]}=0" for p in others if p.required]
            yield [*path, *arguments], option.opts[0], value


@pytest.mark.parametrize(("command", "flag", "value"), list(single_valued()), ids=str)
def test_a_flag_that_takes_one_value_may_not_be_repeated(cli, command, flag, value):
    result = cli(*command, flag, value, f"{flag}={value}", status=2)
    assert f"{flag} is repeated" in result.stderr


def test_a_switch_may_be_repeated(cli):
    cli("rules", "show", "whist", "--yaml", "--yaml")


WINDOWS = "name: Пятничный вечер\nextends: oh-hell\ndeals: 2\n".encode("cp1251")


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "rules show old.yaml",
        "rules check old.yaml",
        "play --game old.yaml --bot random",
        "run --game old.yaml --bot random --games 1 --foreground",
        "compare greedy random --game old.yaml --max-games 4 --tolerance 99 --foreground",
        "bots check random --game old.yaml --games 0",
    ],
)
def test_a_file_that_is_not_unicode_gets_one_plain_warning(cli, write, command):
    write("old.yaml", WINDOWS + b"players: 4\n")
    stderr = cli(*command.split(), input="", status=3 * command.startswith("compare")).stderr
    (line,) = (line for line in stderr.splitlines() if "Unicode" in line)
    assert line.startswith("Warning: old.yaml is not in Unicode")


# Its moves depend on the order of a set of strings.
HASHING = bot(
    play="return next(c for n in {*map(str, view.legal)} for c in view.legal if str(c) == n)"
)


@pytest.mark.slow
def test_foreground_in_a_file_plays_as_the_workers_do_and_warns_once(cli, shell, write):
    write("hashing.py", HASHING)
    cli(*flags("hashing.py", game="oh-hell", games=4))
    settings = "# Пятничный вечер\nplayers: 4\nbots: hashing.py\ngames: 4\nseed: 1\nForeground: yes"
    write("cup.yaml", settings.encode("cp1251"))
    done = shell("run", "cup.yaml", "--out", "file.db", env={"PYTHONHASHSEED": "1"})
    assert exported(cli, "file.db") == exported(cli)
    assert done.stderr.count("Unicode") == 1


@pytest.mark.slow
def test_one_seed_gives_one_game_in_the_terminal(shell, write):
    write("hashing.py", HASHING)
    play = ("play", "--bot", "hashing.py", "--seed", 1)
    first, second = (
        shell(*play, input="1\n0\n" * 20, env={"PYTHONHASHSEED": seed}).stdout for seed in "12"
    )
    assert "Trick 5" in first
    assert first == second


TAKEN = """move_time: 500ms | move-time: 0,5 S | Move Time: '2' | MOVE_TIME: 1e-1 | move_time: 0.5
games: 1,000 | games: 1 000 | games: 1'000 | games: "40" | memory: 2’048 | players: '4'
workers: '2' | seed: −1,000 | seed: None | seed: 'off' | seed: 7
schedule: Gauntlet | isolation: PROCESS
foreground: y | foreground: 'No' | foreground: 1 | out: 2025 | cluster: none | Game: whist"""
REFUSED = """move_time: soon | move_time: 5 min | move_time: -1 | games: many | games: 0 | memory: 1
games: 1,00 | schedule: swiss | foreground: perhaps | seed: lucky | movetimes: 1 | Games: many"""


@pytest.mark.parametrize(
    ("line", "taken"),
    [
        (line, lines is TAKEN)
        for lines in (TAKEN, REFUSED)
        for line in lines.replace("\n", " | ").split(" | ")
    ],
)
def test_the_tournament_schema_agrees_with_the_reader(cli, write, line, taken):
    text = f"bots: [random]\n{line}\n"
    schema = json.loads(cli("rules", "schema", "--tournament").stdout)
    assert jsonschema.Draft202012Validator(schema).is_valid(yaml.safe_load(text)) == taken
    try:
        gather(write("cup.yaml", text.encode()), {}, Registry())
    except InputError:
        assert not taken
    else:
        assert taken
