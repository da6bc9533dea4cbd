"""All randomness comes from one-way hashes, so one stream says nothing about another."""

import struct
from collections.abc import Sequence
from hashlib import blake2b, shake_128
from typing import Any, TypeVar

T = TypeVar("T")


def derive(*parts: int | str) -> int:
    """A 128-bit seed for the purpose that `parts` name."""
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=16).digest())


def shuffled(items: Sequence[T], seed: Any, purpose: str, number: int) -> tuple[T, ...]:
    """Unlike `random.shuffle`, the same in every Python version, and several times as fast."""
    pool, left = list(items), len(items)
    digest = shake_128(b"%x %s %x" % (seed, purpose.encode(), number)).digest(4 * left)
    draws: tuple[int, ...] = struct.unpack(f">{left}I", digest)
    # Draw from what is left, one at a time. Taking 30 bits modulo 52 is even to 1 in 20 million.
    return tuple([pool.pop((draw & 0x3FFFFFFF) % len(pool)) for draw in draws])
