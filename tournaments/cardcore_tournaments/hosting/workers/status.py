"""The shared memory through which a worker is watched, even when it is stuck."""

import mmap
from collections.abc import MutableSequence
from typing import cast

from cardcore.engine.referee import IDLE

TURN, BLOCK, ROTATION, STAGE, REMOTE = range(5)
"""The indices of a status array.

TURN, the turn marker, comes first because the referee writes to index 0. REMOTE has a bit for each
seat whose bot runs in another process.
"""
SIZE = 64
BLANK = IDLE.to_bytes(8, signed=True) + bytes(SIZE - 8)


def status_in(descriptor: int | None = None) -> MutableSequence[int]:
    """Return a status array, mapped from a file that begins with `BLANK`, or else a private one."""
    memory = bytearray(BLANK) if descriptor is None else mmap.mmap(descriptor, SIZE)
    return cast(MutableSequence[int], memoryview(memory).cast("q"))
