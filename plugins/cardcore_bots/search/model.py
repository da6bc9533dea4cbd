"""The learned weights, and what the policy needs to know of a deal's scoring."""

from functools import cache, lru_cache
from pathlib import Path
from statistics import fmean

import numpy as np

from cardcore.kernel.bits import Floats
from cardcore.kernel.bridge import Machine
from cardcore_bots.search.features import AIM_SIZE, fill_aims
from cardcore_bots.search.policy import WORK_SIZE

WEIGHTS = Path(__file__).with_name("weights.npy")


def aligned(values: Floats) -> Floats:
    """A copy that starts on a cache line, as vector loads prefer."""
    room = np.zeros(len(values) + 16, np.float32)
    copy = room[-room.ctypes.data % 64 // 4 :][: len(values)]
    copy[:] = values
    return copy


def work() -> Floats:
    return aligned(np.zeros(WORK_SIZE, np.float32))


@cache
def weights() -> Floats:
    return aligned(np.load(WEIGHTS).astype(np.float32))


@lru_cache(maxsize=512)
def aims_of(machine: Machine) -> tuple[Floats, float]:
    """The table of aims, and its unit: about what making a bid is worth in this deal."""
    tables, size = machine.tables, machine.deal.hand_size + 1
    points = tables.score_table.points if tables.score_table else ()
    if len(points) > 1:
        scale = fmean(
            abs(points[bid][bid] - points[bid][abs(bid - 1)]) for bid in range(min(size, 5))
        )
    elif points:
        scale = 3 * max(abs(a - b) for a, b in zip(points[0], points[0][1:], strict=False))
    else:
        scale = sum(map(abs, tables.card_points.values())) / 2.5
    scale = float(scale or 1)
    aims = np.zeros(machine.rows * size * size * AIM_SIZE, np.float32)
    fill_aims(machine.r, scale, aims)
    return aims, scale
