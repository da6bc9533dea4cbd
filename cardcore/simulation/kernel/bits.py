"""Bit sets and random numbers, compiled."""

import os
from collections.abc import Callable
from typing import Any, cast

import llvmlite.binding
import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic
from numpy.typing import NDArray

from cardcore.simulation.kernel.jit import inlined

Rng = NDArray[np.uint64]
_WORD = ir.IntType(64)


def _instruction(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def typed(context: Any, word: Any) -> Any:
        return numba.int64(numba.int64), lambda context, builder, _, args: emit(builder, args[0])

    return cast(Callable[[int], int], intrinsic(typed))


count = _instruction(lambda builder, word: builder.ctpop(word))
lowest = _instruction(lambda builder, word: builder.cttz(word, ir.IntType(1)(0)))
highest = _instruction(lambda b, word: b.sub(_WORD(63), b.ctlz(word, ir.IntType(1)(0))))


def _deposit(context: Any, value: Any, mask: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        shape = ir.FunctionType(_WORD, [_WORD, _WORD])
        return builder.call(
            builder.module.declare_intrinsic("llvm.x86.bmi.pdep.64", fnty=shape), args
        )

    return numba.int64(numba.int64, numba.int64), emit


def _has_deposit() -> bool:
    chosen = os.environ.keys() & {"NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES"}
    return not chosen and bool(llvmlite.binding.get_host_cpu_features().get("bmi2"))


if _has_deposit():
    deposit: Any = intrinsic(_deposit)

    @inlined
    def nth(cards: int, place: int) -> int:
        return lowest(deposit(1 << place, cards))

else:

    @inlined
    def nth(cards: int, place: int) -> int:
        for _ in range(place):
            cards &= cards - 1
        return lowest(cards)


def new_rng(seed: int) -> Rng:
    return np.array([seed % 2**64], np.uint64)


@inlined
def below(rng: Rng, limit: int) -> int:
    """Return a random integer in `range(limit)`, from the top half of a 64-bit LCG."""
    rng[0] = rng[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return int(numba.int64(rng[0] >> np.uint64(32)) * limit >> 32)
