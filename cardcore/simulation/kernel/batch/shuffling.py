"""A compiled copy of `cardcore.model.seeds.shuffled`, so that a seed deals as in `State`.

It includes SHAKE128 (FIPS 202), because compiled code cannot call hashlib.
"""

from collections.abc import Iterator

import numpy as np

from cardcore.simulation.kernel.batch.records import Buffers
from cardcore.simulation.kernel.bits import count, nth
from cardcore.simulation.kernel.jit import Bytes, Ints, compiled, inlined, linked
from cardcore.simulation.kernel.layout import RulesRecord

_RATE = 168
_WORD = 63
"""How many places of the deck one word holds."""


def _round_constants() -> Iterator[int]:
    register = 1
    for _ in range(24):
        constant = 0
        for place in range(7):
            constant |= (register & 1) << 2**place - 1
            register = (register << 1 ^ 0x71 * (register >> 7)) % 256
        yield constant


def _lane_order() -> Iterator[int]:
    x, y = 1, 0
    for _ in range(24):
        x, y = y, (2 * x + 3 * y) % 5
        yield x + 5 * y


_CONSTANTS = np.array([*_round_constants()], np.uint64).view(np.int64)
_LANES = np.array([*_lane_order()], np.int64)
_DIGITS = np.frombuffer(b"0123456789abcdef", np.uint8).copy()
DEAL, CUT = (int.from_bytes(purpose, "little") for purpose in (b" deal ", b" cut "))


@inlined
def _rotated(word: int, by: int) -> int:
    return word << by | word >> 64 - by & (1 << by) - 1


@linked
def _permute(scratch: Buffers) -> None:
    lanes, parities = scratch.lanes, scratch.parities
    for round_ in range(24):
        for x in range(5):
            parities[x] = lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20]
        for x in range(5):
            change = parities[(x + 4) % 5] ^ _rotated(parities[(x + 1) % 5], 1)
            for y in range(5):
                lanes[x + 5 * y] ^= change
        moving = lanes[1]
        for step in range(24):
            lane, by = _LANES[step], (step + 1) * (step + 2) // 2 % 64
            moving, lanes[lane] = lanes[lane], _rotated(moving, by)
        for y in range(5):
            for x in range(5):
                parities[x] = lanes[x + 5 * y]
            for x in range(5):
                lanes[x + 5 * y] ^= ~parities[(x + 1) % 5] & parities[(x + 2) % 5]
        lanes[0] ^= _CONSTANTS[round_]


@inlined
def _absorb(lanes: Ints, place: int, byte: int) -> int:
    lanes[place >> 3] ^= byte << 8 * (place & 7)
    return place + 1


@inlined
def _absorb_hex(lanes: Ints, place: int, number: int) -> int:
    begun = False
    for shift in range(60, -4, -4):
        begun |= number >> shift != 0 or shift == 0
        if begun:
            place = _absorb(lanes, place, _DIGITS[number >> shift & 15])
    return place


@compiled
def shuffle(
    rules: RulesRecord, scratch: Buffers, seed: int, purpose: int, number: int, needed: int,
    cards: Bytes,
) -> None:  # fmt: skip
    """Write the first `needed` cards of the shuffled deck."""
    lanes, size = scratch.lanes, rules.deck_size
    for lane in range(len(lanes)):
        lanes[lane] = 0
    place = _absorb_hex(lanes, 0, seed)
    while purpose:
        place = _absorb(lanes, place, purpose & 255)
        purpose >>= 8
    _absorb(lanes, _absorb_hex(lanes, place, number), 0x1F)
    _absorb(lanes, _RATE - 1, 0x80)
    # The places in the deck of the cards that are left.
    early, late = ~(-1 << min(size, _WORD)), ~(-1 << max(size - _WORD, 0))
    for drawn in range(needed):
        word = drawn % (_RATE // 4)
        if not word:
            _permute(scratch)
        raw = lanes[word >> 1] >> 32 * (word & 1)
        noise = (raw & 0x3F) << 24 | (raw & 0xFF00) << 8 | raw >> 8 & 0xFF00 | raw >> 24 & 0xFF
        choice = noise % (size - drawn)
        if choice < count(early):
            place = nth(early, choice)
            early ^= 1 << place
        else:
            place = nth(late, choice - count(early))
            late ^= 1 << place
            place += _WORD
        cards[drawn] = rules.deck[place]
