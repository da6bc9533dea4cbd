"""Lets the engine's objects be pickled alike, whether or not they are compiled."""

from typing import Any, SupportsIndex

from mypy_extensions import mypyc_attr


@mypyc_attr(serializable=True)
class Picklable:
    """Pickles under every protocol. By itself, a compiled class refuses the two oldest."""

    __slots__ = ()

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        return object.__reduce_ex__(self, 2)
