"""Intrinsics for non-temporal stores and for prefetching.

A step's observations are larger than a core's cache. Ordinary stores would read them first, and
would evict the games.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from cardcore.simulation.kernel.jit import Floats, Record, inlined

LINE = 16
"""How many floats a cache line holds."""
_FLOATS = ir.VectorType(ir.FloatType(), LINE)


def _move_line(context: Any, source: Any, start: Any, target: Any, place: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        def line(array: int) -> Any:
            data = context.make_array(signature.args[array])(context, builder, args[array]).data
            return builder.bitcast(builder.gep(data, [args[array + 1]]), _FLOATS.as_pointer())

        store = builder.store(builder.load(line(0), align=4), line(2), align=4 * LINE)
        store.set_metadata("nontemporal", builder.module.add_metadata([ir.IntType(32)(1)]))
        builder.store(ir.Constant(_FLOATS, None), line(0), align=4)

    return numba.void(source, numba.int64, target, numba.int64), emit


def _finish(context: Any) -> Any:
    def emit(context: Any, builder: Any, *_: Any) -> None:
        builder.fence("seq_cst")

    return numba.void(), emit


def _fetch_line(context: Any, record: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        number, declare = ir.IntType(32), cast(Any, cgutils.get_or_insert_function)
        address = builder.gep(builder.bitcast(args[0], cgutils.voidptr_t), [args[1]])
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
        # For reading, into every level of the cache, as data.
        hints = [*map(number, (0, 3, 1))]
        builder.call(declare(builder.module, shape, "llvm.prefetch.p0i8"), [address, *hints])

    return numba.void(record, numba.int64), emit


fetch_line = cast(Callable[[Record, int], None], intrinsic(_fetch_line))


@inlined
def fetch(record: Record, size: int) -> None:
    """Prefetch the first `size` bytes of a record, since a batch's states do not fit in the
    cache.
    """
    for offset in range(0, size + 4 * LINE, 4 * LINE):
        fetch_line(record, offset)


move_line = cast(Callable[[Floats, int, Floats, int], None], intrinsic(_move_line))
"""`move_line(source, start, target, place)` moves `LINE` floats, and leaves zeros. `target[place]`
must begin a cache line."""
finish = cast(Callable[[], None], intrinsic(_finish))
"""Waits until other threads can see the lines that were moved."""
