"""Plays whole games on the kernel, many at a time, and writes their observations.

Only code that needs batches imports this package, and it uses the names below.
"""

from cardcore.simulation.kernel.batch.asking import first_masked, to_actions
from cardcore.simulation.kernel.batch.building import ArrayLayout, new_batch
from cardcore.simulation.kernel.batch.dealing import begin_deals, begin_games
from cardcore.simulation.kernel.batch.moving import make_moves
from cardcore.simulation.kernel.batch.observing import observe
from cardcore.simulation.kernel.jit import Records
from cardcore.simulation.kernel.layout import OVER

__all__ = [
    "OVER", "ArrayLayout", "Records", "begin_deals", "begin_games", "first_masked", "make_moves",
    "new_batch", "observe", "to_actions",
]  # fmt: skip
