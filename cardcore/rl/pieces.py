"""The named pieces of which an observation is made."""

from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray


@dataclass(frozen=True)
class Piece:
    """Says where a named piece lies in an observation."""

    slice: slice
    shape: tuple[int, ...]
    labels: tuple[str, ...] = field(repr=False)
    """What each place of its last axis stands for."""

    def of(self, observations: NDArray[Any]) -> NDArray[Any]:
        """This piece of an observation, or of each in a batch, in its own shape."""
        return observations[..., self.slice].reshape(*observations.shape[:-1], *self.shape)
