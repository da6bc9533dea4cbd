"""`bots new`, `bots check`, and the PettingZoo environment."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from arena import bot, flags, rows
from cardcore import InputError, Registry, play_game
from cardcore.rl import CardEnv, PolicyBot
from cardcore_bots.greedy import Greedy


def test_a_new_bot_plays_at_once_and_is_never_overwritten(cli):
    cli("bots", "new", "My Bot")
    standings = rows(cli(*flags("My Bot.py", "random", games=40)))
    assert (standings["My Bot"]["rank"], standings["My Bot"]["faults"]) == (1, 0)
    assert "never overwritten" in cli("bots", "new", "My Bot", status=2).stderr
    assert "cannot name a bot" in cli("bots", "new", '3"', status=2).stderr


def test_a_new_plugin_installs_passes_its_test_and_plays(cli, shell):
    cli("bots", "new", "sharp-eye", "--plugin")
    pip = ["pip", "install", "--no-deps", "--no-build-isolation", "--no-index", "--target", "site"]
    subprocess.run([sys.executable, "-m", *pip, "./sharp-eye"], check=True, capture_output=True)
    tested = subprocess.run(
        [sys.executable, "-m", "pytest", "sharp-eye"], capture_output=True, check=True
    )
    assert b"2 passed" in tested.stdout
    env = {"PYTHONPATH": os.path.abspath("site")}
    assert "sharp-eye" in shell("bots", "list", env=env).stdout
    assert rows(shell(*flags("sharp-eye", "random"), env=env))["sharp-eye"]["faults"] == 0


def test_check_finds_a_fault_at_one_table_size_and_a_bot_that_does_not_repeat(cli, write):
    write("house.yaml", "extends: oh-hell\nplayers: 4..5\ndeals: 2..3\n")
    write(
        "four.py",
        bot(
            bid="[0, 1, 2, 3][view.seat]",
            play="return view.legal[os.urandom(1)[0] % len(view.legal)]",
        ),
    )
    report = cli("bots", "check", "four.py", "--game", "house.yaml", "--games", 0, status=1).stdout
    assert "In house for 5:" in report
    assert "[0, 1, 2, 3][view.seat]" in report
    assert "Repeats under a seed: no" in report
    assert Path(report.partition("cardcore reproduce ")[2].split()[0]).exists()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", Registry().offered("game"))
def test_pettingzoos_own_tests_pass(preset, name):
    assert api_test(CardEnv(preset(name), render_mode="ansi"), num_cycles=40) is None
    seed_test(lambda: CardEnv(preset(name)), num_cycles=20)


class Lowest(PolicyBot):
    def act(self, observation):
        return observation["action_mask"].argmax()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_with_bots_in_the_other_seats_the_rewards_add_up_to_the_margin(preset):
    env = CardEnv(preset("joker"), bots={0: "greedy", 1: Greedy, 3: "random"})
    api_test(env, num_cycles=400)
    env.reset(seed=1)
    total = 0
    for agent in env.agent_iter():
        observation, reward, ended, _, _ = env.last()
        total, view = total + reward, env.view(agent)
        assert ended or observation["action_mask"].sum() == len(view.legal)
        env.step(None if ended else Lowest().act(observation))
    assert env.possible_agents == ["seat_2"]
    assert total == pytest.approx(view.margin(env._state.totals))
    with pytest.raises(InputError, match="leave one free"):
        CardEnv(players=3, bots=dict.fromkeys(range(3), "random"))


def test_a_policy_at_the_table_sees_what_it_saw_in_training(preset):
    game, seen = preset("oh-well"), []

    class Recording(Lowest):
        def act(self, observation):
            seen.append(observation["observation"])
            return super().act(observation)

    env = CardEnv(game)
    env.reset(seed=3)
    seed = env._state.seed
    record = play_game(game.rules(4), [Recording] * 4, seed)
    for at_the_table in seen:
        observation = env.last()[0]
        assert np.array_equal(observation["observation"], at_the_table)
        env.step(Lowest().act(observation))
    assert (record.faults, env._state.totals) == ((), record.totals)
