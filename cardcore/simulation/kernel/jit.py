"""Compiles functions with numba, and declares the records that they work on."""

import zlib
from collections.abc import Callable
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

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Records = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])
_STORED_AS: dict[Any, str] = {int: "i8", bool: "i8", Ints: "i8", float: "f4", Floats: "f4"}
_CACHE_LINE = 64
if TYPE_CHECKING:
    # Numpy's stubs forbid the subclass, though its own `record` is one.
    _Scalar = object
else:
    _Scalar = np.void

# With no reference counting, which would cost more than the work. So nothing here can allocate.
_OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    "nogil": True,
    "no_cfunc_wrapper": True,
}


@cache
def _checksum(folder: Path) -> int:
    return zlib.crc32(b"".join(file.read_bytes() for file in sorted(folder.glob("*.py"))))


class _Notice(event.Listener):
    """Says why there is a wait, when one of our functions is not in the cache."""

    def on_start(self, event: Any) -> None:
        if event.data["dispatcher"].py_func.__module__.startswith("cardcore"):
            give_compile_notice()

    def on_end(self, event: Any) -> None:
        """There is nothing more to say."""


event.register("numba:compile", _Notice())  # type: ignore[no-untyped-call,unused-ignore]


def compiled(function: F) -> F:
    """Compiled on first use, and cached on disk."""
    # Numba notices a change to the function's own file, but not to what it calls.
    folders = Path(__file__).parent, Path(function.__code__.co_filename).parent
    function.__qualname__ += f"_{sum(map(_checksum, folders)):x}"
    try:
        return cast(F, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:
        # There is no writable folder for the cache.
        return cast(F, numba.njit(**_OPTIONS)(function))


def inlined(function: F) -> F:
    """For use by compiled functions alone."""
    options: dict[str, Any] = {**_OPTIONS, "forceinline": True, "no_cpython_wrapper": True}
    return cast(F, numba.njit(**options)(function))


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

    @classmethod
    def zeros(cls, count: int) -> Records:
        """An array of them that starts on a cache line, as vector loads prefer."""
        size = count * cls.layout.itemsize
        memory = np.zeros(size + _CACHE_LINE, np.uint8)
        return np.ndarray(count, cls.layout, memory, -memory.ctypes.data % _CACHE_LINE)

    @classmethod
    def new(cls) -> Self:
        return cast(Self, cls.zeros(1)[0])

    @classmethod
    def copy_of(cls, records: Records) -> Self:
        """Of the first. Numpy's own `copy` goes field by field, which is far slower."""
        return cast(Self, np.ndarray(1, cls.layout, bytearray(records[:1].tobytes()))[0])


def _copy(context: Any, source: Any, target: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        memcpy: Any = cgutils.raw_memcpy
        memcpy(builder, args[1], args[0], cgutils.intp_t(source.size), 1)

    return (numba.void(source, target), emit) if source == target else None


copy = cast(Callable[[Record, Record], None], intrinsic(_copy))
"""`copy(source, target)` overwrites one record with another, in compiled code."""
