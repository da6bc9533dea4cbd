"""The named pieces of which an observation is made, and the ways to write one."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import NDArray

from cardcore.engine.view import View
from cardcore.model.cards import Card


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


class Sight:
    """Holds what the pieces read of one view, so that nothing is worked out twice."""

    def __init__(self, view: View) -> None:
        self.view, self.notes = view, view.notes
        self.played, self.shown, self.voids = view.played, view.shown, view.voids
        self.bids, self.won, self.totals = view.bids, view.won, view.totals
        self.trick = dict(zip(view.trick_order, view.trick, strict=False))
        self.calls = {view.trick_order[place]: call for place, call in view.calls}
        self.spread = max(map(abs, self.totals)) or 1
        self._found: dict[Callable[[Sight], Any], Any] = {}

    def once(self, read: Callable[["Sight"], Any]) -> Any:
        """What a function reads of this sight, for the pieces that only some games have."""
        if read not in self._found:
            self._found[read] = read(self)
        return self._found[read]


Values = Any
"""A piece's own part of an observation: a memoryview of floats, which are all zero at first."""


class Writer(NamedTuple):
    """Writes one piece, given the sight, the seat that the piece is about, and its values."""

    name: str
    labels: Sequence[Hashable]
    write: Callable[[Sight, int, Values], None]
    rows: int = 1
    step: int = 0
    """How many seats after the viewer that seat is."""


def number(name: str, read: Callable[[Sight, int], float]) -> Writer:
    """A piece of one value."""

    def write(sight: Sight, seat: int, values: Values) -> None:
        values[0] = read(sight, seat)

    return Writer(name, (name,), write)


def one_hot(name: str, labels: Iterable[Hashable], read: Callable[[Sight, int], Any]) -> Writer:
    """A piece with a 1 for the label that is read, or only zeros if it is none of these."""
    places = _places(labels)

    def write(sight: Sight, seat: int, values: Values) -> None:
        label = read(sight, seat)
        if type(label).__hash__ is not None and label in places:
            values[places[label]] = 1

    return Writer(name, (*places,), write)


def counts(
    name: str, labels: Iterable[Hashable], read: Callable[[Sight, int], Iterable[Any]]
) -> Writer:
    """A piece that counts how often each label is read. With cards for labels, it is a plane."""
    places = _places(labels)

    def write(sight: Sight, seat: int, values: Values) -> None:
        for label in read(sight, seat):
            if label in places:
                values[places[label]] += 1

    return Writer(name, (*places,), write)


def ordered_planes(
    name: str, cards: Iterable[Card], read: Callable[[Sight, int], Sequence[Card | None]]
) -> Writer:
    """Three planes of a pile: its known cards, its top card, and 1 / each card's depth."""
    places = _places(cards)
    width = len(places)

    def write(sight: Sight, seat: int, values: Values) -> None:
        known, top, order = values[:width], values[width : 2 * width], values[2 * width :]
        for depth, card in enumerate(read(sight, seat), 1):
            if (place := places.get(card)) is not None:
                known[place] += 1
                top[place] += depth == 1
                order[place] += 1 / depth

    return Writer(name, (*places,), write, rows=3)


def for_each_seat(seats: int, *writers: Writer) -> list[Writer]:
    """These pieces for the viewer, then for the next seat, and so on, named as in `played 1`."""
    return [w._replace(name=f"{w.name} {n}", step=n) for n in range(seats) for w in writers]


def squashed(value: Any, scale: float) -> Any:
    """Map a number, or each of an array, to one between 0 and 1. `scale` gives 0.75."""
    return (value / (abs(value) + scale) + 1) / 2


def _places(labels: Iterable[Hashable]) -> dict[Hashable, int]:
    return {label: place for place, label in enumerate(labels)}
