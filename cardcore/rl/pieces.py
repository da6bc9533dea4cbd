"""The named pieces of which an observation is made."""

from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray


@dataclass(frozen=True)
class Piece:
    """Locates one named part of an observation: its `slice` of the flat array, and its `shape`."""

    slice: slice
    shape: tuple[int, ...]
    labels: tuple[str, ...] = field(repr=False)
    """The meaning of each index of the piece's last axis."""

    def of(self, observations: NDArray[Any]) -> NDArray[Any]:
        """Extract this piece from an observation or a batch of observations, in its own shape."""
        return observations[..., self.slice].reshape(*observations.shape[:-1], *self.shape)
