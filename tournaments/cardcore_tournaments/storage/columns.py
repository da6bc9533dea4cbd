"""Dictionary-encoded columns of a flat table, which hold each distinct value once."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
BATCH_ROWS = 20_000
"""About how many rows of a table are in memory at once."""


class Column(NamedTuple):
    """Holds a column's distinct values and, for each row, the index of its value."""

    values: Sequence[Any]
    codes: Numbers

    def repeated(self, times: int | Numbers) -> "Column":
        return Column(self.values, self.codes.repeat(times))

    def cells(self) -> list[Any]:
        """Return the value of each row."""
        cells: list[Any] = np.array(self.values, object)[self.codes].tolist()
        return cells


ColumnChunk = list[Column]
"""A batch of a table's rows, as one `Column` for each of its columns."""


def column_of(cells: Iterable[Any]) -> Column:
    places: dict[Any, int] = {}
    codes = [places.setdefault(cell, len(places)) for cell in cells]
    return Column([*places], np.array(codes, np.int64))


def number_column(numbers: Numbers) -> Column:
    """Build a column from an integer array, like `column_of` but with no loop in Python."""
    low, high = int(numbers.min()), int(numbers.max())
    if high - low < 1000:
        return Column(range(low, high + 1), numbers - low)
    values, codes = np.unique(numbers, return_inverse=True)
    return Column(values.tolist(), codes)


def used_values(values: Sequence[Any], codes: Numbers) -> Column:
    """Return a column that holds only the values that some row uses."""
    used = np.bincount(codes) > 0
    return Column([*compress(values, used.tolist())], (used.cumsum() - 1)[codes])
