"""A small network that scores one move, written as vector instructions.

Its sums have a fixed order, so it gives the same bits on every processor.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic

SITUATION, MOVE, FIRST, SECOND = 48, 32, 64, 16
INPUTS = SITUATION + MOVE
# The weights of one network: the first layer and its bias, the second and its bias, the output.
SHAPES = [(INPUTS, FIRST), (FIRST,), (FIRST, SECOND), (SECOND,), (SECOND,)]
_BIAS1 = INPUTS * FIRST
_LAYER2 = _BIAS1 + FIRST
_BIAS2 = _LAYER2 + FIRST * SECOND
_OUTPUT = _BIAS2 + SECOND
SIZE = _OUTPUT + SECOND
# The work array holds the inputs, the situation's share of the first layer, and that layer.
_SHARED, _HIDDEN = INPUTS, INPUTS + FIRST
WORK = _HIDDEN + FIRST
_FLOAT, _INT = ir.FloatType(), ir.IntType(32)


class _Emitter:
    def __init__(self, context: Any, builder: Any, signature: Any, args: Any) -> None:
        self.builder = builder
        self.work, weights = (
            context.make_array(signature.args[n])(context, builder, args[n]).data for n in (0, 1)
        )
        self.weights = builder.gep(weights, [args[2]])

    def place(self, base: Any, offset: int, width: int) -> Any:
        address = self.builder.gep(base, [_INT(offset)])
        return self.builder.bitcast(address, ir.VectorType(_FLOAT, width).as_pointer())

    def load(self, base: Any, offset: int, width: int) -> Any:
        return self.builder.load(self.place(base, offset, width), align=4)

    def store(self, vector: Any, offset: int) -> None:
        self.builder.store(vector, self.place(self.work, offset, vector.type.count), align=4)

    def add_product(self, total: Any, input_at: int, weights_at: int) -> Any:
        builder, shape, width = self.builder, total.type, total.type.count
        value = builder.load(builder.gep(self.work, [_INT(input_at)]))
        first = builder.insert_element(shape(None), value, _INT(0))
        spread = builder.shuffle_vector(first, first, ir.VectorType(_INT, width)(None))
        kind = ir.FunctionType(shape, [shape] * 3)
        fma = builder.module.declare_intrinsic(f"llvm.fma.v{width}f32", fnty=kind)
        return builder.call(fma, [spread, self.load(self.weights, weights_at, width), total])

    def relu(self, vector: Any) -> Any:
        zero = vector.type(None)
        return self.builder.select(self.builder.fcmp_ordered(">", vector, zero), vector, zero)


def _take_in(context: Any, work: Any, weights: Any, offset: Any) -> Any:
    def emit(*arguments: Any) -> None:
        out = _Emitter(*arguments)
        total = out.load(out.weights, _BIAS1, FIRST)
        for place in range(SITUATION):
            total = out.add_product(total, place, place * FIRST)
        out.store(total, _SHARED)

    return numba.void(work, weights, numba.int64), emit


def _judge(context: Any, work: Any, weights: Any, offset: Any) -> Any:
    def emit(*arguments: Any) -> Any:
        out = _Emitter(*arguments)
        builder, total = out.builder, out.load(out.work, _SHARED, FIRST)
        for place in range(SITUATION, INPUTS):
            total = out.add_product(total, place, place * FIRST)
        out.store(out.relu(total), _HIDDEN)
        # Several running sums, so that no addition waits for the one before.
        sums = [out.load(out.weights, _BIAS2, SECOND), *[ir.VectorType(_FLOAT, SECOND)(None)] * 7]
        for place in range(FIRST):
            weights_at = _LAYER2 + place * SECOND
            sums[place % 8] = out.add_product(sums[place % 8], _HIDDEN + place, weights_at)

        def add_up(values: list[Any]) -> Any:
            while len(values) > 1:
                values = [*map(builder.fadd, values[::2], values[1::2])]
            return values[0]

        terms = builder.fmul(out.relu(add_up(sums)), out.load(out.weights, _OUTPUT, SECOND))
        return add_up([builder.extract_element(terms, _INT(lane)) for lane in range(SECOND)])

    return numba.float32(work, weights, numba.int64), emit


take_in: Any = intrinsic(_take_in)
"""`take_in(work, weights, offset)` reads the situation, once for all of its moves."""
judge: Any = intrinsic(_judge)
"""`judge(work, weights, offset)` gives the merit of the move now in `work`."""
