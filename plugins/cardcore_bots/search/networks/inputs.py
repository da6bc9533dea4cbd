"""Gives names to a network's inputs, for compiled code."""

from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from cardcore.simulation.kernel.primitives import Floats, inlined


def floats(names: str) -> list[Any]:
    """Return record fields with one float for each word in `names`."""
    return [(name, "f4") for name in names.split()]


def named(fields: list[Any], start: int) -> Any:
    """Return a compiled function that views the inputs from `start` on as a record, without
    copying.
    """
    record = numba.from_dtype(np.dtype(fields, align=True))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        inputs = context.make_array(signature.args[0])(context, builder, args[0]).data
        first = builder.gep(inputs, [context.get_constant(numba.intp, start)])
        return builder.bitcast(first, context.get_value_type(record))

    return intrinsic(lambda context, inputs: (record(inputs), emit))


@inlined
def clear(inputs: Floats, start: int, stop: int) -> None:
    for place in range(start, stop):
        inputs[place] = 0
