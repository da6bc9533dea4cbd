"""Compiles functions with numba, and declares the records that they work on."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from inspect import get_annotations
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, cast, get_args

import numba
import numpy as np
from numba.core import cgutils, event
from numba.extending import intrinsic
from numpy.typing import NDArray

from cardcore.model.compile_notice import give_compile_notice
from cardcore.simulation.kernel.compiler import FragmentCompiler, WideningDispatcher

Ints = NDArray[np.int64]
Shorts = NDArray[np.int16]
Bytes = NDArray[np.int8]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Records = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])
_STORED_AS: dict[Any, str] = {int: "i8", bool: "i8", Ints: "i8", float: "f4", Floats: "f4"}
_STORED_AS |= {Shorts: "i2", Bytes: "i1", Doubles: "f8"}
_CACHE_LINE = 64
_BATCH = Path(__file__).parent / "batch"
if TYPE_CHECKING:
    # Numpy's stubs forbid the subclass, though its own `record` is one.
    _Scalar = object
else:
    _Scalar = np.void

# Reference counting is off, because it would cost more than the work. Compiled code therefore
# cannot allocate.
_OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "nopython": True,
    "error_model": "numpy",
    "nogil": True,
    "no_cfunc_wrapper": True,
}


@cache
def _checksum(folder: Path, pattern: str = "**/*.py") -> int:
    """Return a checksum of a folder's source, except `batch`, which no other compiled code
    calls.
    """
    files = sorted(f for f in folder.glob(pattern) if folder == _BATCH or f.parent != _BATCH)
    return zlib.crc32(b"".join(file.read_bytes() for file in files))


def _checksum_around(function: Callable[..., Any]) -> int:
    """Return a checksum of the function's package tree, such as all of `cardcore_bots.search`."""
    file = Path(function.__code__.co_filename)
    if not (package := function.__globals__.get("__package__")):
        # A lone file may be in any folder, even the root of a disk, so do not recurse.
        return _checksum(file.parent, "*.py")
    tree = _checksum(file.parents[max(package.count(".") - 1, 0)])
    return tree + (_checksum(_BATCH) if file.parent == _BATCH else 0)


class _Notice(event.Listener):
    """Announces the wait when one of our functions is not in the cache and must be compiled."""

    def on_start(self, event: Any) -> None:
        if event.data["dispatcher"].py_func.__module__.startswith("cardcore"):
            give_compile_notice()

    def on_end(self, event: Any) -> None:
        """Do nothing. Numba requires this method."""


event.register("numba:compile", _Notice())  # type: ignore[no-untyped-call,unused-ignore]


def compiled(function: F) -> F:
    """Decorate a function to be compiled on first use, and cached on disk."""
    # Numba notices a change to the function's own file, but not to what it calls.
    function.__qualname__ += f"_{_checksum(Path(__file__).parent) + _checksum_around(function):x}"
    dispatcher: Any = WideningDispatcher(function, targetoptions={**_OPTIONS})
    # Numba raises this if there is no writable folder for the cache.
    with suppress(RuntimeError):
        dispatcher.enable_caching()
    return cast(F, dispatcher)


def _fragment(function: F, forceinline: bool) -> F:
    options = {**_OPTIONS, "forceinline": forceinline, "no_cpython_wrapper": True}
    return cast(
        F, WideningDispatcher(function, targetoptions=options, pipeline_class=FragmentCompiler)
    )


def inlined(function: F) -> F:
    """Decorate a function that only compiled code calls, to be inlined at each call."""
    return _fragment(function, forceinline=True)


def linked(function: F) -> F:
    """Decorate a function that only compiled code calls, to be linked once into each caller."""
    return _fragment(function, forceinline=False)


class Record(_Scalar):
    """Holds named fields in one block of memory, for Python and compiled code alike.

    A subclass annotates each field as an `int`, a `bool`, a `float`, another record, or an array
    with its shape: `Annotated[Ints, 4]`.
    """

    layout: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        fields = []
        for name, hint in get_annotations(cls).items():
            kind, *shape = get_args(hint) or [hint]
            fields.append((name, _STORED_AS.get(kind) or kind.layout, tuple(shape)))

            def write(record: Any, value: Any, name: str = name) -> None:
                record[name] = value

            setattr(cls, name, property(itemgetter(name), write))
        cls.layout = np.dtype((cls, np.dtype(fields, align=True)))

    @property
    def data(self) -> Self:
        """Give numba the record's memory.

        Numpy's property would describe every field on every call.
        """
        return self

    @classmethod
    def zeros(cls, count: int) -> Records:
        """Return a zeroed array of records, aligned to a cache line for vector loads."""
        size = count * cls.layout.itemsize
        memory = np.zeros(size + _CACHE_LINE, np.uint8)
        return np.ndarray(count, cls.layout, memory, -memory.ctypes.data % _CACHE_LINE)

    @classmethod
    def new(cls) -> Self:
        return cast(Self, cls.zeros(1)[0])

    @classmethod
    def copy_of(cls, record: Self) -> Self:
        """Return a copy of a record. Numpy's `copy` works field by field, which is far slower."""
        return cast(Self, np.ndarray(1, cls.layout, bytearray(cast(Any, record).tobytes()))[0])


def _copy(context: Any, source: Any, target: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        memcpy: Any = cgutils.raw_memcpy
        memcpy(builder, args[1], args[0], cgutils.intp_t(source.size), 1)

    return (numba.void(source, target), emit) if source == target else None


copy = cast(Callable[[Record, Record], None], intrinsic(_copy))
"""`copy(source, target)` overwrites one record with another, in compiled code."""


def on_the_stack(size: int) -> Callable[[], Doubles]:
    """Return a function with which compiled code allocates `size` floats on the caller's stack."""

    def typed(context: Any) -> Any:
        def emit(context: Any, builder: Any, *_: Any) -> Any:
            allocate: Any = cgutils.alloca_once
            return allocate(builder, context.get_value_type(numba.float64), size, zfill=False)

        pointer: Any = numba.types.CPointer
        return pointer(numba.float64)(), emit

    return cast(Callable[[], Doubles], intrinsic(typed))
