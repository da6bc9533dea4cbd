"""docs/learning.md, from its own code blocks, and the examples where their libraries are there."""

import runpy
import shutil

import pytest

import manual
from cardcore import load_game, play_game
from runs import ROOT

pytestmark = pytest.mark.slow

PAGE = "docs/learning.md"


@pytest.mark.lowest
def test_the_programs_of_the_page_run(cli, write, capsys):
    manual.save_files(PAGE, write)
    (command,) = manual.commands(PAGE)
    assert "Faults" not in cli(*command).stdout
    for program in "batch.py", "one_seat.py", "learn.py", "imitate.py", "named.py":
        runpy.run_path(program, run_name="__main__")
    printed = capsys.readouterr().out
    assert "played on the kernel." in printed
    assert ", 972)" in printed
    assert "['3H', 'AH']" in printed


@pytest.mark.data_science
def test_the_example_of_self_play_trains_and_is_seated(tmp_path):
    pytest.importorskip("torch")
    example = runpy.run_path(shutil.copy(ROOT / "docs/examples/self_play.py", tmp_path))
    example["against_greedy"](example["train"](rounds=1, games=4), games=2)
    rules, bot = load_game("oh-hell-hook").rules(4), example["SelfPlayed"]
    bot.prepare(rules)
    assert not play_game(rules, [bot] * 4).faults
