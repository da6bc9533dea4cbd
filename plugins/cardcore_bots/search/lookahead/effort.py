"""The sampling budget of one decision."""

import time
from collections.abc import Iterator
from typing import NamedTuple


class Effort(NamedTuple):
    """Holds the sampling budget of one decision."""

    samples: int
    seconds: float | None
    prune: bool
    """Whether only the best move matters, so that others may be dropped early."""

    def batches(self, scale: float, size: int) -> Iterator[int]:
        left = max(round(self.samples * scale), 1)
        deadline = self.seconds and time.perf_counter() + self.seconds
        while left > 0 or deadline:
            yield size if deadline else min(size, left)
            left -= size
            if deadline and time.perf_counter() > deadline:
                return
