"""Decides which versions meet in each block of an event.

Each table depends only on the earlier blocks. Interrupted play therefore resumes exactly, and
playing to 40 games and then to 80 gives the same tables as playing straight to 80.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from heapq import nsmallest
from itertools import permutations
from typing import NamedTuple

from cardcore.model.seeds import derive

_CANDIDATES = 24


class Field(NamedTuple):
    """Lists the versions that may be seated."""

    active: Sequence[int]
    """The current versions, which need games."""
    anchors: Sequence[int]
    """The active versions that are anchors."""
    links: Sequence[int] = ()
    """Former versions that play as guests, to connect the active versions to earlier games."""


class Schedule:
    """Seats the versions with the fewest games, and at each table one guest that has played.

    The guest alternates between an anchor and the version that has waited longest. A newcomer is
    thus compared with both the anchors and the field, and all versions stay connected.
    """

    def __init__(self, field: Field, sides: int, seed: int, played: Iterable[list[int]]) -> None:
        self._field, self._sides, self._seed = field, sides, seed
        self.blocks = Counter[int]()
        self._met = Counter[tuple[int, int]]()
        self._guests = {*field.active, *field.links} - {*field.anchors}
        self._waiting: dict[int, None] = {}
        """The guests that have played, with the one that has waited longest first."""
        self._number, self._priority = 0, dict.fromkeys(field.active, (0, 0, 0))
        for group in played:
            self._count(group)
        self._update_priority(field.active)

    def _count(self, group: list[int]) -> None:
        self._number += 1
        self.blocks.update(group)
        self._met.update(permutations((v for v in group if v in self._priority), 2))
        for version in sorted(self._guests.intersection(group)):
            self._waiting.pop(version, None)
            self._waiting[version] = None

    def _update_priority(self, versions: Iterable[int]) -> None:
        for version in self._priority.keys() & versions:
            blocks = self.blocks[version]
            # A new anchor goes first, so that the first table joins the two ends of the scale.
            luck = derive(self._seed, "turn", version, blocks)
            is_new_anchor = not blocks and version in self._field.anchors
            self._priority[version] = blocks, -1 if is_new_anchor else luck, version

    def groups(self, blocks: int) -> Iterator[list[int]]:
        """Yield the versions for each further block, until every active one has `blocks` blocks."""
        while len(self._priority) > 1:
            due = [version for *_, version in nsmallest(_CANDIDATES, self._priority.values())]
            if self.blocks[due[0]] >= blocks:
                return
            group = [due[0], *self._guest(due[0])]
            while len(group) < self._sides and (rest := [v for v in due if v not in group]):
                group.append(min(rest, key=lambda v: (self.blocks[v], self._meetings(v, group))))
            self._count(group)
            self._update_priority(group)
            yield group

    def _meetings(self, version: int, group: Sequence[int]) -> int:
        return sum([self._met.get((version, other), 0) for other in group])

    def _guest(self, first: int) -> list[int]:
        """Return a list of one guest, or an empty list if no other version has played yet."""
        anchors = [a for a in self._field.anchors if self.blocks[a] and a != first]
        anchors.sort(key=lambda anchor: (self._meetings(anchor, [first]), self.blocks[anchor]))
        waiting = next(([version] for version in self._waiting if version != first), [])
        return (waiting + anchors if self._number % 2 else anchors + waiting)[:1]

    def blocks_left(self, blocks: int) -> int:
        """Estimate how many blocks `groups` will yield."""
        missing = [max(blocks - self.blocks[version], 0) for version in self._field.active]
        if len(missing) < 2:
            return 0
        guests = sum(
            n for v, n in zip(self._field.active, missing, strict=True) if v in self._guests
        )
        return max(*missing, round(guests / (self._sides - 0.5)))
