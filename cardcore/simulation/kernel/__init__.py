"""The kernel: plays deals in numba-compiled code, on bit sets. Importing it imports numba.

Code outside this package uses the names below, and compiled code also uses `primitives`. Batches of
games live in the subpackage `batch`, which bots need not import or compile.
"""

from cardcore.simulation.kernel.setup.rules import KernelRules, kernel_rules
from cardcore.simulation.kernel.views.encoding import EncodedView, encode_view, kernel_rules_at
from cardcore.simulation.kernel.views.rollouts import mean_scores
from cardcore.simulation.kernel.views.truth import encode_state

__all__ = [
    "EncodedView", "KernelRules", "encode_state", "encode_view", "kernel_rules", "kernel_rules_at",
    "mean_scores",
]  # fmt: skip
