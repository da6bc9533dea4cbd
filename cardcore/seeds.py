"""All randomness comes from one-way hashes, so one stream says nothing about another."""

import struct
from collections.abc import Callable, Sequence
from functools import cache
from hashlib import blake2b, shake_128
from operator import mod
from typing import TypeVar

T = TypeVar("T")


def derive(*parts: int | str) -> int:
    """A 128-bit seed for the purpose that `parts` name."""
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=16).digest())


def shuffled(items: Sequence[T], seed: int, purpose: str, number: int) -> tuple[T, ...]:
    """Unlike `random.shuffle`, the same in every Python version, and several times as fast."""
    count = len(items)
    noise = shake_128(b"%x %s %x" % (seed, purpose.encode(), number)).digest(4 * count)
    # Draw from what is left, one at a time. Taking 32 bits modulo 52 is even to 1 in 80 million.
    unpack, remaining = _layout(count)
    return tuple(map(list(items).pop, map(mod, unpack(noise), remaining)))


@cache
def _layout(count: int) -> tuple[Callable[[bytes], tuple[int, ...]], tuple[int, ...]]:
    return struct.Struct(f"<{count}I").unpack, tuple(range(count, 0, -1))
