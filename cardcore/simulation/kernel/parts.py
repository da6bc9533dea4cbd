"""Compiles parts of the kernel separately, and only for the games that need them.

Numba copies everything that a function calls into that function, and optimises it again there. A
part is instead called by its address, which the caller gets from Python on the first call.
"""

import inspect
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple, cast

import numba
from llvmlite import ir
from numba.extending import intrinsic

from cardcore.simulation.kernel.jit import F, Ints, compiled
from cardcore.simulation.tables import DealTables

Need = Callable[[DealTables], object]
_POINTER = ir.IntType(8).as_pointer()
_TYPES = {int: numba.int64, bool: numba.boolean, None: numba.none, Ints: numba.int64[:]}


def _type_of(hint: Any) -> Any:
    return _TYPES[hint] if hint in _TYPES else numba.from_dtype(hint.layout)


class _Part(NamedTuple):
    """Holds a separately compiled function, and a test for which deals need it."""

    dispatcher: Any
    signature: Any
    is_needed: Need


_parts: dict[str, _Part] = {}


@cache
def _address(name: str) -> int:
    """Return the address of a part's machine code, compiling it or loading it from the cache."""
    dispatcher, signature, _ = _parts[name]
    dispatcher.compile(signature)
    result = dispatcher.overloads[signature.args]
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def load_parts(tables: DealTables) -> None:
    """Load the parts that a deal needs, so that no later move has to wait for one."""
    for name, own in _parts.items():
        if own.is_needed(tables):
            _address(name)


def _finder(context: Any, module: Any, name: str) -> Any:
    """Return a function that asks Python for a part's address, and returns null on an error."""
    function = ir.Function(module, ir.FunctionType(_POINTER, []), module.get_unique_name("find"))
    function.linkage = "internal"
    function.attributes.add("cold")
    function.attributes.add("noinline")
    builder = ir.IRBuilder(function.append_basic_block())
    python = context.get_python_api(builder)
    lock = python.gil_ensure()
    find = python.unserialize(python.serialize_object(partial(_address, name)))
    found = python.call_function_objargs(find, ())
    python.decref(find)
    with builder.if_then(builder.icmp_unsigned("==", found, found.type(None))):
        python.gil_release(lock)
        builder.ret(_POINTER(None))
    address = python.long_as_voidptr(found)
    python.decref(found)
    python.gil_release(lock)
    builder.ret(address)
    return function


def _look_up(context: Any, builder: Any, name: str) -> Any:
    """Emit the code that looks up a part's address and caches it."""
    slot = ir.GlobalVariable(builder.module, _POINTER, builder.module.get_unique_name(name))
    slot.linkage, slot.initializer = "internal", _POINTER(None)
    with builder.if_then(builder.icmp_unsigned("==", builder.load(slot), _POINTER(None)), False):
        builder.store(address := builder.call(_finder(context, builder.module, name), []), slot)
        with builder.if_then(builder.icmp_unsigned("==", address, _POINTER(None)), False):
            context.call_conv.return_exc(builder)
    return builder.load(slot)


def _emit_call(name: str, context: Any, builder: Any, signature: Any, values: Any) -> Any:
    result, kinds, convention = signature.return_type, signature.args, context.call_conv
    shape = convention.get_function_type(result, kinds).as_pointer()
    function = builder.bitcast(_look_up(context, builder, name), shape)
    status, value = convention.call_function(builder, function, result, kinds, values)
    with builder.if_then(status.is_error, likely=False):
        convention.return_status_propagate(builder, status)
    return value


def part(is_needed: Need) -> Callable[[F], F]:
    """Decorate a function that only compiled code calls, to be compiled separately.

    Its annotations give its types. It works in any deal, but is loaded in advance only for deals
    where `is_needed` is true.
    """

    def decorate(function: F) -> F:
        name, hints = (
            f"{function.__module__}.{function.__name__}",
            inspect.get_annotations(function),
        )
        *kinds, result = map(_type_of, hints.values())
        _parts[name] = _Part(compiled(function), signature := result(*kinds), is_needed)

        def typed(context: Any, *_: Any) -> Any:
            return signature, partial(_emit_call, name)

        # Numba takes the number of arguments from this.
        parameters = inspect.signature(function).parameters.values()
        context = inspect.Parameter("context", inspect.Parameter.POSITIONAL_OR_KEYWORD)
        vars(typed)["__signature__"] = inspect.Signature([context, *parameters])
        return cast(F, intrinsic(typed))

    return decorate


def with_step(*steps: str) -> Need:
    return lambda tables: any(step in tables.steps for step in steps)
