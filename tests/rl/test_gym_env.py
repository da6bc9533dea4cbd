"""One seat against bots, under Gymnasium's own checker and wrappers."""

from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AsyncVectorEnv, SyncVectorEnv

from cardcore import InputError
from cardcore.rl import BatchEnv, GymEnv
from second_layout import WideEnv

SHORT = {"extends": "oh-hell", "players": 4, "deals": "1..3"}


@pytest.mark.filterwarnings("error", "ignore:.*not having a spec")
@pytest.mark.parametrize("name", ["oh-hell", "hearts", "euchre"])
def test_gymnasiums_checker_passes(preset, name):
    check_env(GymEnv(preset(name), render_mode="ansi"))


def test_it_is_one_seat_of_card_env():
    bots = {0: "random", 1: "greedy", 3: "heuristic"}
    env, peer = GymEnv(SHORT, bots=bots, layout=2), WideEnv(SHORT, bots=bots)
    peer.reset(seed=4)
    (values, info), reward, ended = env.reset(seed=np.int64(4)), 0, False
    while True:
        seen, *expected, _, _ = peer.last()
        assert np.array_equal(values, seen["observation"])
        assert [*info["action_mask"]] == [*env.action_masks()]
        assert [reward, ended] == expected
        if ended:
            break
        assert [*info["action_mask"]] == [*seen["action_mask"]]
        peer.step(action := env.action_masks().nonzero()[0][-1])
        values, reward, ended, _, info = env.step(action)
    assert info["action_mask"].nonzero()[0].tolist() == [0]
    assert not seen["action_mask"].any()
    assert (env.seat, info["deals_played"], info["illegal"]) == (2, 3, False)
    with pytest.raises(ResetNeeded, match="game is over"):
        env.step(0)


@pytest.mark.parametrize("vector", [SyncVectorEnv, partial(AsyncVectorEnv, context="spawn")])
def test_vector_wrappers_take_it(vector):
    envs = vector([partial(GymEnv, SHORT, bots="random", strict=True)] * 2)
    envs.reset(seed=1)
    ends = 0
    for _ in range(25):
        values, _, ended, _, _ = envs.step(np.argmax(envs.call("action_masks"), 1))
        assert envs.observation_space.contains(values)
        ends += ended.sum()
    envs.close()
    assert ends == 4


@pytest.mark.parametrize("mode", ["NEXT_STEP", "SAME_STEP", "DISABLED"])
@pytest.mark.parametrize(
    "vector",
    [SyncVectorEnv, pytest.param(partial(AsyncVectorEnv, context="spawn"), marks=pytest.mark.slow)],
)
def test_a_vector_environment_never_gives_an_empty_mask(vector, mode):
    if not hasattr(gymnasium.vector, "AutoresetMode"):
        pytest.skip("Gymnasium has modes of autoreset from version 1.1 on.")
    seat = partial(GymEnv, SHORT, bots="random", strict=True)
    envs = vector([seat] * 2, autoreset_mode=gymnasium.vector.AutoresetMode[mode])
    (_, info), ends = envs.reset(seed=1), 0
    for _ in range(25):
        *_, ended, _, info = envs.step(envs.action_space.sample(tuple(info["action_mask"])))
        assert info["action_mask"].any(1).all()
        assert np.array_equal(info["action_mask"], envs.call("action_masks"))
        ends += ended.sum()
        if mode == "SAME_STEP" and ended.any():
            assert info["final_info"]["action_mask"][ended].any(1).all()
        if mode == "DISABLED" and ended.any():
            _, info = envs.reset(options={"reset_mask": ended})
    envs.close()
    assert ends == 4


@pytest.mark.kernel
@pytest.mark.parametrize(
    "game",
    [{"extends": "euchre", "end": {"target": 1}}, pytest.param(SHORT, marks=pytest.mark.slow)],
)
def test_a_batch_never_gives_an_empty_mask(game):
    env = BatchEnv(game, size=3, seed=1, bots=dict.fromkeys([1, 2, 3], "random"))
    step, ends = env.reset(), 0
    for _ in range(20):
        step = env.step(step.action_mask.argmax(1))
        assert step.action_mask.any(1).all()
        ends += step.ended.sum()
    assert ends >= 6


def test_a_masked_action_is_flagged_or_refused():
    lenient, strict = GymEnv(SHORT), GymEnv(SHORT, strict=True)
    with pytest.raises(ResetNeeded):
        lenient.step(0)
    for env in lenient, strict:
        env.reset(seed=1)
    assert lenient.step(0)[4]["illegal"]
    assert lenient.view().bids[0] == 0
    with pytest.raises(InputError, match="action 0 is masked"):
        strict.step(0)
    for action, message in (-1, "no action -1"), (1.5, "whole number"), (None, "whole number"):
        with pytest.raises(InputError, match=message):
            lenient.step(action)
    with pytest.raises(InputError, match=r"leave \[0, 2, 3\] free"):
        GymEnv(SHORT, bots={1: "random"})
