"""Users have trained on the presets' observations, so those never change.

Each line of observations.txt has a digest of every observation, mask and reward of a seeded game,
as an earlier release gave them. A new preset adds a line, and no line is made again.
"""

import hashlib
import random
from pathlib import Path

import pytest

from cardcore import load_game
from cardcore.rl import CardEnv
from declared_games import with_few_deals

LINES = Path(__file__).with_name("observations.txt").read_text("utf-8").splitlines()
CASES = [(line.split()[0], int(line.split()[1]), line) for line in LINES]
BOT_SEATS = {("briscola", 2): (), ("euchre", 4): (), ("oh-hell", 7): (), ("rikiki", 6): (0, 3, 5)}


@pytest.mark.parametrize(("name", "players", "line"), CASES, ids=[f"{c[0]}-{c[1]}" for c in CASES])
def test_a_seeded_game_gives_the_released_observations(name, players, line):
    bots = dict.fromkeys(BOT_SEATS.get((name, players), (1, 2)), "random")
    game = load_game(with_few_deals(name))
    env, rng, seen = CardEnv(game, players, bots), random.Random(1), hashlib.sha256()
    env.reset(seed=7)
    for agent in env.agent_iter():
        observation, reward, ended, _, _ = env.last()
        values, mask = observation["observation"], observation["action_mask"]
        seen.update(values.astype("<f4").tobytes() + mask.tobytes())
        seen.update(f"{agent} {reward:.6f}".encode())
        allowed = mask.nonzero()[0]
        env.step(None if ended else allowed[rng.getrandbits(20) % len(allowed)])
    arrays = f"{values.shape} {values.dtype} {mask.shape} {mask.dtype}"
    assert f"{name} {players} {arrays} {seen.hexdigest()[:16]}" == line
