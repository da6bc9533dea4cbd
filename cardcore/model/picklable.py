"""Makes the engine's objects pickle in the same way whether or not they are compiled."""

from typing import Any, SupportsIndex

from mypy_extensions import mypyc_attr


@mypyc_attr(serializable=True)
class Picklable:
    """Supports every pickle protocol.

    Without this base, a compiled class refuses protocols 0 and 1.
    """

    __slots__ = ()

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        return object.__reduce_ex__(self, 2)
