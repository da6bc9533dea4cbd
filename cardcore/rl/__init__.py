"""Reinforcement learning tools: environments, data sets from stored games, and `PolicyBot`.

`CardEnv` and `GymEnv` need the extra `rl`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cardcore.rl.batch_env import BatchEnv, BatchStep
from cardcore.rl.datasets import dataset
from cardcore.rl.pieces import Piece
from cardcore.rl.policies import PolicyBot, action_of, observe, pieces_of

if TYPE_CHECKING:
    from cardcore.rl.card_env import CardEnv
    from cardcore.rl.gym_env import GymEnv

__all__ = [
    "BatchEnv", "BatchStep", "CardEnv", "GymEnv", "Piece", "PolicyBot",
    "action_of", "dataset", "observe", "pieces_of",
]  # fmt: skip
_LAZY = {"CardEnv": "cardcore.rl.card_env", "GymEnv": "cardcore.rl.gym_env"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    try:
        return getattr(import_module(_LAZY[name]), name)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"{name} needs {error.name}: install cardcore with the extra [rl]."
        ) from error
