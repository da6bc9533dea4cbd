"""A small network that scores one move, written as vector instructions.

Its sums have a fixed order, so it gives the same bits on every processor.
"""

from collections.abc import Callable
from typing import Annotated, Any

import numba
from llvmlite import ir
from numba.extending import intrinsic

from cardcore.simulation.kernel.primitives import Floats, Record

SITUATION, MOVE, FIRST, SECOND = 48, 32, 64, 16
INPUTS = SITUATION + MOVE
_FLOAT, _INT = ir.FloatType(), ir.IntType(32)


class Network(Record):
    """Holds the weights of one network."""

    first: Annotated[Floats, INPUTS, FIRST]
    first_bias: Annotated[Floats, FIRST]
    second: Annotated[Floats, FIRST, SECOND]
    second_bias: Annotated[Floats, SECOND]
    output: Annotated[Floats, SECOND]


class Activations(Record):
    """Holds the values that pass through a network."""

    inputs: Annotated[Floats, INPUTS]
    """The features of the situation, and then those of one move."""
    shared: Annotated[Floats, FIRST]
    """The situation's part of the first layer, which is the same for all of its moves."""
    hidden: Annotated[Floats, FIRST]


class _Emitter:
    """Writes vector instructions on the fields of the records that an intrinsic is given."""

    def __init__(self, context: Any, builder: Any, signature: Any, args: Any) -> None:
        self.builder = builder
        self.fields = {
            name: builder.gep(record, [_INT(0), _INT(kind.offset(name))])
            for kind, record in zip(signature.args, args, strict=True)
            for name in kind.fields
        }
        self.inputs, self.first = signature.args[0].typeof("first").shape
        self.second = signature.args[0].typeof("second").shape[1]

    def address(self, field: str, index: int, kind: Any) -> Any:
        """Return the address of an item of a field, treating the field as an array of `kind`."""
        # LLVM would pad a vector to a power of two, so the steps are counted in floats.
        start = self.builder.bitcast(self.fields[field], _FLOAT.as_pointer())
        item = self.builder.gep(start, [_INT(index * getattr(kind, "count", 1))])
        return self.builder.bitcast(item, kind.as_pointer())

    def load(self, field: str, width: int, row: int = 0) -> Any:
        return self.builder.load(self.address(field, row, ir.VectorType(_FLOAT, width)), align=4)

    def store(self, vector: Any, field: str) -> None:
        self.builder.store(vector, self.address(field, 0, vector.type), align=4)

    def add_product(self, total: Any, values: str, weights: str, row: int) -> Any:
        """Emit `total + values[row] * weights[row]`."""
        builder, shape, width = self.builder, total.type, total.type.count
        value = builder.load(self.address(values, row, _FLOAT))
        first = builder.insert_element(shape(None), value, _INT(0))
        spread = builder.shuffle_vector(first, first, ir.VectorType(_INT, width)(None))
        kind = ir.FunctionType(shape, [shape] * 3)
        fma = builder.module.declare_intrinsic(f"llvm.fma.v{width}f32", fnty=kind)
        return builder.call(fma, [spread, self.load(weights, width, row), total])

    def relu(self, vector: Any) -> Any:
        zero = vector.type(None)
        return self.builder.select(self.builder.fcmp_ordered(">", vector, zero), vector, zero)


def _read_situation(situation: int, out: _Emitter) -> None:
    total = out.load("first_bias", out.first)
    for row in range(situation):
        total = out.add_product(total, "inputs", "first", row)
    out.store(total, "shared")


def _score_move(situation: int, out: _Emitter) -> Any:
    builder, total, width = out.builder, out.load("shared", out.first), out.second
    for row in range(situation, out.inputs):
        total = out.add_product(total, "inputs", "first", row)
    out.store(out.relu(total), "hidden")
    # Several running sums, so that no addition waits for the one before.
    sums = [
        out.load("second_bias", width),
        *[ir.VectorType(_FLOAT, width)(None)] * (128 // width - 1),
    ]
    for row in range(out.first):
        sums[row % len(sums)] = out.add_product(sums[row % len(sums)], "hidden", "second", row)

    def add_up(values: list[Any]) -> Any:
        while len(values) > 1:
            values = [*map(builder.fadd, values[::2], values[1::2])]
        return values[0]

    terms = builder.fmul(out.relu(add_up(sums)), out.load("output", width))
    return add_up([builder.extract_element(terms, _INT(lane)) for lane in range(width)])


def instructions(situation: int) -> tuple[Callable[[Any, Any], None], Callable[[Any, Any], float]]:
    """Return two compiled functions that take a network and its activations.

    The first processes the leading `situation` inputs, once for all the moves of a position. The
    second returns the value of the move in the remaining inputs. The records' fields must be named
    as in `Network` and `Activations`.
    """

    def function(write: Callable[[int, _Emitter], Any], result: Any) -> Any:
        def typed(context: Any, network: Any, activations: Any) -> Any:
            return result(network, activations), lambda *given: write(situation, _Emitter(*given))

        return intrinsic(typed)

    return function(_read_situation, numba.void), function(_score_move, numba.float32)


read_situation, score_move = instructions(SITUATION)
