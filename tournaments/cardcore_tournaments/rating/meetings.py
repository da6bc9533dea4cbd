"""Records who met whom, and by what margins, for the least-squares fit."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cardcore_tournaments.rating.least_squares import Design

_EMPTY_PLACE = (-1, -1, 0)


class Meetings:
    """Logs blocks. With a `sample`, it keeps that many for each bot, and only sums of the rest."""

    def __init__(self, players: int, sample: int | None = None) -> None:
        self.players, self.sample = players, sample
        self.log = array("d")
        """For each block, `players` triples of a bot, the number of its side, and its margin."""
        self.sums = array("d")
        """The normal equations of the blocks that have left the log, as `Design` packs them."""

    def add(self, sides: Sequence[Sequence[int]], margins: Mapping[int, float]) -> None:
        """Log a block. `margins` has the margin of every bot on those sides."""
        for number, side in enumerate(sides):
            for bot in side:
                self.log.extend((bot, number, margins[bot]))
        self.log.extend(_EMPTY_PLACE * (self.players - len(margins)))

    def compact(self, bots: int) -> None:
        """Move the older blocks into the sums, if the log is full."""
        if self.sample and len(self.log) >= 3 * self.players * self.sample * bots:
            self.log, self.sums = self.design(bots).compacted(self.sample)

    def groups(self) -> Iterator[list[int]]:
        """Yield the bots of each block in the log."""
        bots = [*map(int, self.log[::3])]
        for start in range(0, len(bots), self.players):
            yield sorted([bot for bot in bots[start : start + self.players] if bot >= 0])

    def design(self, bots: int) -> "Design":
        # The import is deferred, since scipy takes as long to import as a short run takes to play.
        from cardcore_tournaments.rating.least_squares import Design

        return Design(self.log, self.sums, self.players, bots)
