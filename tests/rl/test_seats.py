"""An agent trains against the bots that were named, or not at all."""

import sys

import pytest

from cardcore import Bot, InputError
from cardcore.rl import BatchEnv, CardEnv, GymEnv
from runs import bot

SHORT = {"extends": "oh-hell", "players": 4, "deals": "1..2"}
pytestmark = pytest.mark.filterwarnings("ignore:The bot in seat")


class Failing(Bot):
    """Fails at every move of a game, in this share of its games."""

    def __init__(self, share=1):
        self.fails = self.rng.random() < share

    def choose(self, view):
        return 1 / 0 if self.fails else view.legal[0]

    bid = play = choose


def play(env, seeds):
    for seed in seeds:
        env.reset(seed=seed)
        while not env.step(env.action_masks().argmax())[2]:
            pass


def test_a_bot_that_keeps_failing_is_refused_in_its_eighth_game():
    env = GymEnv(SHORT, bots={1: "random", 2: Failing, 3: "random"})
    play(env, range(7))
    with pytest.raises(InputError, match=r"(?s)seat 2 has failed in 8 of 8 .*ZeroDivisionError"):
        play(env, [7])


def test_a_bot_that_seldom_fails_plays_on():
    env = GymEnv(SHORT, bots={1: "random", 2: (Failing, {"share": 0.05}), 3: "random"})
    with pytest.warns(RuntimeWarning, match="seat 2 failed") as warned:
        play(env, range(400))
    # It has five moves in a game.
    assert len(warned) > 8 * 5


@pytest.mark.parametrize(
    ("game", "count"),
    [("durak", "8 of 16"), pytest.param(SHORT, "16 of 64", marks=pytest.mark.slow)],
)
def test_a_batch_refuses_a_bot_that_keeps_failing(game, count):
    env = BatchEnv(game, size=64, seed=1, bots={1: Failing})
    with pytest.raises(InputError, match=f"seat 1 has failed in {count} games"):
        step = env.reset()
        for _ in range(10):
            step = env.step(step.action_mask.argmax(1))


@pytest.fixture
def two_bots(write, monkeypatch):
    """Seat two bots, each in a folder with these files. A file may differ by `{folder}`."""
    monkeypatch.setattr("sys.path", [*sys.path])

    def seat(files):
        for folder in "old", "new":
            for name, text in files.items():
                write(f"{folder}/{name}", text.replace("{folder}", folder))
        return CardEnv(SHORT, bots={1: "old/bot.py", 2: "new/bot.py"})

    yield seat
    for name in [name for name in sys.modules if name.startswith("aid_")]:
        del sys.modules[name]


@pytest.mark.parametrize(
    "files",
    [
        {"bot.py": bot(top="import aid_a"), "aid_a.py": "NAME = '{folder}'"},
        {"bot.py": bot(play="from aid_a import NAME"), "aid_a.py": "NAME = '{folder}'"},
        {"bot.py": bot(top="import aid_a"), "aid_a.py": "HERE = __file__"},
        {"bot.py": bot(top="import aid_a.inner"), "aid_a/inner.py": "NAME = '{folder}'"},
        {"bot.py": bot(top="import aid_b"), "aid_b.py": "import aid_a", "aid_a.py": "'{folder}'"},
    ],
)
def test_a_bot_is_never_given_the_helper_of_another(two_bots, files):
    with pytest.raises(InputError, match=r"new.bot\.py' imports 'aid_a' .*old.aid_a.*rename"):
        two_bots(files)


def test_copies_of_a_helper_and_unused_namesakes_are_no_obstacle(two_bots):
    files = {"bot.py": bot(top="import aid_a, json"), "aid_a.py": "ONE = 1"}
    env = two_bots(files | {"aid_b.py": "'{folder}'", "json.py": "'{folder}'"})
    assert env.possible_agents == ["seat_0", "seat_3"]
