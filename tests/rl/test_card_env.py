"""The PettingZoo environment, and a policy at the table."""

import copy
import pickle
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from cardcore import Bot, InputError, Phase, Registry, Section, hookimpl, play_game
from cardcore.rl import CardEnv, PolicyBot
from cardcore_bots.greedy import Greedy
from outside_games import Soloist
from rule_helpers import game_of, registry_with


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
    assert total == pytest.approx(view.margin(env._episode.state.totals))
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
    seed = env._episode.state.seed
    record = play_game(game.rules(4), [Recording] * 4, seed)
    for at_the_table in seen:
        observation = env.last()[0]
        assert np.array_equal(observation["observation"], at_the_table)
        env.step(Lowest().act(observation))
    assert (record.faults, env._episode.state.totals) == ((), record.totals)


def play_out(env):
    seen = []
    for _ in env.agent_iter():
        observation, reward, ended, _, _ = env.last()
        seen.append((observation["observation"].tobytes(), reward))
        env.step(None if ended else Lowest().act(observation))
    return seen


class KeepsAMethod(Bot):
    def __init__(self):
        self.draw = self.rng.random

    def choose(self, view):
        return view.legal[int(self.draw() * len(view.legal))]

    bid = play = choose


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda e: pickle.loads(pickle.dumps(e))]
)
def test_a_copy_plays_the_same_game_and_leaves_the_original_alone(duplicate):
    env = CardEnv({"extends": "oh-hell", "deals": "3..6"}, bots={1: "random", 2: KeepsAMethod})
    assert duplicate(env).possible_agents == env.possible_agents
    env.reset(seed=1)
    expected = play_out(env)
    env.reset(seed=1)
    assert play_out(duplicate(env)) == expected
    assert play_out(env) == expected


def test_a_bots_fault_is_treated_as_in_a_run_and_warned_of():
    class Broken(Greedy):
        def bid(self, view):
            return 1 / 0

    env = CardEnv({"extends": "oh-hell", "deals": 3}, bots={1: Broken})
    with pytest.warns(RuntimeWarning, match="seat 1 failed.*ZeroDivisionError"):
        env.reset(seed=1)
        play_out(env)
    assert env.view("seat_0").bids[1] == 0


SHORT = {"extends": "oh-hell", "deals": "3..5"}


def test_a_numpy_seed_is_the_same_seed():
    env = CardEnv(SHORT)
    env.reset(seed=3)
    expected = play_out(env)
    env.reset(seed=np.int64(3))
    assert play_out(env) == expected


@pytest.mark.parametrize("truncated", [["seat_0", "seat_1", "seat_2", "seat_3"], []])
def test_truncated_agents_leave(truncated):
    env = CardEnv(SHORT)
    env.reset(seed=1)
    env.truncations |= dict.fromkeys([env.agent_selection, *truncated], True)
    left = []
    for agent in env.agent_iter(10):
        assert env.last()[3]
        env.step(None)
        left.append(agent)
    assert sorted(left) == env.possible_agents


def test_info_and_state_tell_what_no_observation_does():
    env = CardEnv(SHORT | {"bidding": {"blind": True}})
    env.reset(seed=1)
    hands, seen = np.split(env.state(), [4 * 52])
    assert env.state_space.contains(env.state())
    assert hands.reshape(4, 52).sum(1).tolist() == [3] * 4
    assert np.array_equal(seen.reshape(4, -1)[2], env.observe("seat_2")["observation"])
    assert not seen[:52].any()
    while not env.last()[2]:
        env.step(Lowest().act(env.last()[0]))
    info = env.last()[4]
    assert (info["deals_played"], *info["totals"]) == (3, *env._episode.state.totals)


class Fixed(Greedy):
    def __init__(self, tricks=0):
        self.tricks = tricks

    def bid(self, view):
        return self.tricks


BOT_FILE = """
    from cardcore_bots.greedy import Greedy
    from two_for_the_environment import TWO

    class Fixed(Greedy):
        def __init__(self, tricks=TWO):
            self.tricks = tricks

        def bid(self, view):
            return self.tricks
"""


def test_bots_come_as_names_files_classes_and_instances_with_options(write, monkeypatch):
    monkeypatch.setattr("sys.path", [*sys.path])
    path = write("bots/fixed.py", BOT_FILE)
    write("bots/two_for_the_environment.py", "TWO = 2")
    specs = [path, "bots/fixed.py:tricks=1", "bots/fixed.py:Fixed:tricks=3", Fixed(1)]
    specs += [(Fixed, {"tricks": 3}), (path, {"tricks": 0})]
    env = CardEnv({"extends": "oh-hell", "deals": 3}, 7, dict(enumerate(specs, 1)))
    env.reset(seed=1)
    play_out(env)
    assert env.view("seat_0").bids[1:] == (2, 1, 3, 1, 3, 0)


def test_a_named_bot_takes_options(monkeypatch):
    monkeypatch.setattr("cardcore_bots.greedy.Greedy", Fixed)
    env = CardEnv({"extends": "oh-hell", "deals": 3}, bots={1: "greedy:tricks=3"})
    env.reset(seed=1)
    play_out(env)
    assert env.view("seat_0").bids[1] == 3


@pytest.mark.parametrize(
    ("bots", "message"),
    [
        ({1: "gready"}, "Did you mean 'greedy'"),
        ({1: "greedy:depth=2"}, "seat 1 refuses its options.*depth"),
        ({1: "greedy:depth"}, "key=value"),
        ({1: "absent.py"}, "no bot file 'absent.py'"),
        ({1: "broken.py"}, "does not load: ZeroDivisionError"),
        ({1: "empty.py"}, "defines no bot"),
        ({1: (Greedy(), {"a": 1})}, "takes no options"),
        ({1: 5}, "5 is not a bot"),
        ({4: "random"}, "seats from 0 to 3"),
        (["random"], "must map seats to bots"),
    ],
)
def test_a_bad_bot_is_refused(preset, write, monkeypatch, bots, message):
    monkeypatch.setattr("sys.path", [*sys.path])
    write("broken.py", "1 / 0")
    write("empty.py", "")
    with pytest.raises(InputError, match=message):
        CardEnv(preset("oh-hell"), bots=bots)


def test_a_reward_is_against_the_sides_of_its_own_deal():
    text = "{players: 3, deck: {ranks: A..7}, deals: 10 x 3, soloist: true}"
    env, total = CardEnv(game_of(text, None, registry_with(Soloist))), 0
    env.reset(seed=1)
    for agent in env.agent_iter():
        observation, reward, ended, _, _ = env.last()
        total += reward * (agent == "seat_0")
        env.step(None if ended else Lowest().act(observation))
    results = env._episode.state.history
    assert len({result.sides for result in results}) == 3
    # Each seat scores its side's tricks, of ten.
    assert total == sum(2 * result.scores[0] - 10 for result in results)


def with_rare_answers(usual):
    """Its phase declares no answers, and has many more at a seed that trial games do not use."""

    class Ask(Phase):
        order = 5

        def start(self, state):
            words = [f"word {n}" for n in range(20)] if state.seed > 100 else usual
            state.ask(0, "word", words)

        def apply(self, state, move):
            state.end_phase()

    class Words(Section):
        key = "words"

        @hookimpl
        def cardcore_phases(self):
            return [Ask()]

    env = CardEnv(game_of("{deals: 1, words: true}", registry=registry_with(Words)))
    env.reset(seed=1)
    return env


def test_answers_that_have_no_action_are_not_masked_in_silence():
    with pytest.warns(RuntimeWarning, match="'word' has more answers than the 8 actions"):
        assert with_rare_answers(["yes", "no"]).last()[0]["action_mask"].sum() == 8
    with pytest.raises(InputError, match="List its answers in the phase's 'questions'"):
        with_rare_answers([0, 1]).last()
