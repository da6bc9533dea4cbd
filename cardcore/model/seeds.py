"""Derives seeds and shuffles from one-way hashes, so that no random stream reveals another."""

import struct
from collections.abc import Sequence
from hashlib import blake2b, shake_128
from typing import Any, TypeVar

T = TypeVar("T")


def derive(*parts: int | str) -> int:
    """Return a 128-bit seed derived from `parts`, which name its purpose."""
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=16).digest())


def shuffled(items: Sequence[T], seed: Any, purpose: str, number: int) -> tuple[T, ...]:
    """Return the items in an order derived from the seed, purpose and number.

    Unlike `random.shuffle`, this gives the same order in every Python version, and it is several
    times as fast.
    """
    pool, left = list(items), len(items)
    digest = shake_128(b"%x %s %x" % (seed, purpose.encode(), number)).digest(4 * left)
    draws: tuple[int, ...] = struct.unpack(f">{left}I", digest)
    # Draw the items one at a time. Taking 30 bits modulo 52 has a bias below 1 in 20 million.
    return tuple([pool.pop((draw & 0x3FFFFFFF) % len(pool)) for draw in draws])
