"""Columns of a flat table, with each different value held once."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
BATCH_ROWS = 20_000
"""About how many rows of a table are in memory at once."""


class Column(NamedTuple):
    """Holds a column as its different values and, for each row, the place of its own."""

    values: Sequence[Any]
    codes: Numbers

    def repeated(self, times: int | Numbers) -> "Column":
        return Column(self.values, self.codes.repeat(times))

    def cells(self) -> list[Any]:
        """The value of each row."""
        cells: list[Any] = np.array(self.values, object)[self.codes].tolist()
        return cells


ColumnChunk = list[Column]
"""Some rows of a table."""


def column_of(cells: Iterable[Any]) -> Column:
    places: dict[Any, int] = {}
    codes = [places.setdefault(cell, len(places)) for cell in cells]
    return Column([*places], np.array(codes, np.int64))


def number_column(numbers: Numbers) -> Column:
    """`column_of` for whole numbers, with no loop in Python."""
    low, high = int(numbers.min()), int(numbers.max())
    if high - low < 1000:
        return Column(range(low, high + 1), numbers - low)
    values, codes = np.unique(numbers, return_inverse=True)
    return Column(values.tolist(), codes)


def used_values(values: Sequence[Any], codes: Numbers) -> Column:
    """A column without those of the values that no row has."""
    used = np.bincount(codes) > 0
    return Column([*compress(values, used.tolist())], (used.cumsum() - 1)[codes])
