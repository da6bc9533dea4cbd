"""Lays out a command's table for a page, with intervals drawn beside one column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

Interval = tuple[float, float, float]
"""The low end, the centre and the high end of a confidence interval."""


def interval_of(low: float | None, centre: float | None, high: float | None) -> Interval | None:
    """Return the interval, or None if any of its three values is missing."""
    return None if low is None or centre is None or high is None else (low, centre, high)


@dataclass(frozen=True)
class FigureTable:
    """Holds what the macro `figure_table` shows. Each sequence has an item for each row."""

    columns: Mapping[str, Sequence[str]]
    name: str
    """The heading of the column that names the rows."""
    plotted: str
    """The heading of the column after which the intervals are drawn."""
    intervals: Sequence[Interval | None]
    marks: Sequence[float]
    """The values at which a vertical line is drawn, in every row."""
    dimmed: Sequence[bool]
    links: Sequence[str] = ()
    """The address to which each row's name links. An empty address makes no link."""

    def percentages(self) -> tuple[list[float], list[list[float]]]:
        """Return the positions of the marks and of each interval, in percent of the plot."""
        values = [*self.marks, *(end for interval in self.intervals for end in interval or ())]
        low, width = min(values), max(values) - min(values)

        def across(some: Sequence[float]) -> list[float]:
            return [round(3 + 94 * (value - low) / width, 2) if width else 50 for value in some]

        return across(self.marks), [across(interval or ()) for interval in self.intervals]
