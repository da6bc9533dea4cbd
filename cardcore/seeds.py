"""All randomness comes from one-way hashes, so one stream says nothing about another."""

import struct
from collections.abc import Sequence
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
    mask, layout, remaining = _layout(len(items))
    noise = shake_128(b"%x %s %x" % (seed, purpose.encode(), number)).digest(layout.size)
    draws = layout.unpack((int.from_bytes(noise) & mask).to_bytes(layout.size))
    # Draw from what is left, one at a time. Taking 30 bits modulo 52 is even to 1 in 20 million.
    return tuple(map(list(items).pop, map(mod, draws, remaining)))


@cache
def _layout(count: int) -> tuple[int, struct.Struct, tuple[int, ...]]:
    # Python divides numbers of up to 30 bits much faster than longer ones.
    mask = int.from_bytes(b"\x3f\xff\xff\xff" * count)
    return mask, struct.Struct(f">{count}I"), tuple(range(count, 0, -1))
