"""Building blocks that write the pieces of an observation, and number the legal moves."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from mypy_extensions import mypyc_attr

from cardcore.engine.view import View
from cardcore.model.cards import Card
from cardcore.model.moves import Combination, cards_of
from cardcore.model.picklable import Picklable


@mypyc_attr(serializable=True)
class PlayTally(Picklable):
    """Summarizes the plays of a deal incrementally, reading each play only once across views."""

    def __init__(self) -> None:
        self.words: dict[Any, Any] = {}
        """Each seat's latest play, if that play is a word."""
        self._planes: dict[Any, Any] = {}
        self._uncounted: list[Any] = []
        self._count = 0
        self._last: object = None

    def catch_up(self, plays: tuple[Any, ...]) -> None:
        count = self._count
        # Each play is a distinct object, so a different object at this index means a new deal.
        if count and (len(plays) < count or plays[count - 1] is not self._last):
            self.words, self._planes, self._uncounted, count = {}, {}, [], 0
        for play in plays[count:]:
            seat, move = play[0], play[1]
            if isinstance(move, str):
                self.words[seat] = move
            else:
                self.words.pop(seat, None)
                self._uncounted.append(play)
            self._last = play
        self._count = len(plays)

    def planes(self, places: dict[Any, int]) -> dict[Any, Any]:
        """Return, by seat, an array that counts the cards of its plays at the indices in
        `places`.
        """
        while self._uncounted:
            seat, move = self._uncounted.pop()
            if seat not in self._planes:
                self._planes[seat] = array("f", bytes(4 * len(places)))
            for card in cards_of(move):
                if card in places:
                    self._planes[seat][places[card]] += 1
        return self._planes


class Sight:
    """Holds a view, and caches the values that several pieces compute from it."""

    def __init__(self, view: View, tally: PlayTally | None = None) -> None:
        self.view, self.deck_size = view, len(view.rules.deck.cards)
        self.tally = tally or PlayTally()
        self.tally.catch_up(view.plays)
        self._found: dict[Callable[[Sight], Any], Any] = {}

    def once(self, read: Callable[[Sight], Any]) -> Any:
        """Return `read(self)`, computing it only once."""
        if read not in self._found:
            self._found[read] = read(self)
        return self._found[read]


Values = Any
"""An observation: a memoryview of floats, which are all zero at first."""
Starts = dict[Any, int]
"""The offset of each seat's piece. A piece that is not per seat has the same offset for all."""
BySeat = Callable[[Sight], Iterable[tuple[Any, Any]]]
"""A function that returns `(seat, value)` pairs. The piece of an omitted seat stays zero."""


class Writer(NamedTuple):
    """Writes one piece. For a per-seat piece, one call writes it for every seat."""

    name: str
    labels: Sequence[Hashable]
    write: Callable[[Sight, Values, Starts], None]
    rows: int = 1
    step: int = 0
    """The seat that the piece describes, counted from the viewer."""


def by_action(actions: dict[Any, int], legal: tuple[Any, ...]) -> dict[Any, Any] | None:
    """Return a dict from actions to the legal moves, or None if any move has no action."""
    options: dict[Any, Any] = {}
    for move in legal:
        # This is `action_name`, without the cost of calling code that is not compiled.
        name = (move.action or str(move)) if isinstance(move, Combination) else move
        if (action := actions.get(name)) is None:
            return None
        options[action] = move
    return options


def write_all(writes: list[tuple[Any, Starts]], sight: Sight, values: Values) -> None:
    """Call the `write` of each writer, with its starts."""
    for write, starts in writes:
        write(sight, values, starts)


def number(name: str, read: Callable[[Sight], Any]) -> Writer:
    """Return a writer for a single value."""

    def write(sight: Sight, values: Values, starts: Starts) -> None:
        values[starts[0]] = read(sight)

    return Writer(name, (name,), write)


def one_hot(name: str, labels: Iterable[Hashable], read: Callable[[Sight], Any]) -> Writer:
    """Return a writer for a one-hot encoding, which is all zeros for an unknown label."""
    places = _places(labels)

    def write(sight: Sight, values: Values, starts: Starts) -> None:
        if (place := _place_of(read(sight), places)) is not None:
            values[starts[0] + place] = 1

    return Writer(name, (*places,), write)


def counts(name: str, labels: Iterable[Hashable], read: Callable[[Sight], Iterable[Any]]) -> Writer:
    """Return a writer that counts each label. If the labels are cards, the piece is a plane."""
    places = _places(labels)

    def write(sight: Sight, values: Values, starts: Starts) -> None:
        for label in read(sight):
            if (place := places.get(label)) is not None:
                values[starts[0] + place] += 1.0

    return Writer(name, (*places,), write)


def flag_by_seat(name: str, read: Callable[[Sight], Iterable[Any]]) -> Writer:
    """Return a per-seat writer for a flag that is 1 for the seats that `read` returns."""

    def write(sight: Sight, values: Values, starts: Starts) -> None:
        for seat in read(sight):
            if seat in starts:
                values[starts[seat]] = 1

    return Writer(name, (name,), write)


def number_by_seat(name: str, read: BySeat) -> Writer:
    """Return a per-seat version of `number`."""

    def write(sight: Sight, values: Values, starts: Starts) -> None:
        for seat, value in read(sight):
            values[starts[seat]] = value

    return Writer(name, (name,), write)


def one_hot_by_seat(name: str, labels: Iterable[Hashable], read: BySeat) -> Writer:
    """Return a per-seat version of `one_hot`."""
    places = _places(labels)

    def write(sight: Sight, values: Values, starts: Starts) -> None:
        for seat, label in read(sight):
            if (place := _place_of(label, places)) is not None:
                values[starts[seat] + place] = 1

    return Writer(name, (*places,), write)


def counts_by_seat(name: str, labels: Iterable[Hashable], read: BySeat) -> Writer:
    """Return a per-seat version of `counts`."""
    places = _places(labels)

    def write(sight: Sight, values: Values, starts: Starts) -> None:
        for seat, own in read(sight):
            start = starts[seat]
            for label in own:
                if (place := places.get(label)) is not None:
                    values[start + place] += 1.0

    return Writer(name, (*places,), write)


def played_by_seat(name: str, cards: Sequence[Card]) -> Writer:
    """Return a per-seat writer for a plane of the cards played in this deal."""
    places, counted = (
        _places(cards),
        counts_by_seat(name, cards, lambda s: enumerate(s.view.played)),
    )

    def write(sight: Sight, values: Values, starts: Starts) -> None:
        if sight.view.tricks or sight.view.trick:
            counted.write(sight, values, starts)
            return
        for seat, plane in sight.tally.planes(places).items():
            values[starts[seat] : starts[seat] + len(places)] = plane

    return Writer(name, counted.labels, write)


def ordered_planes(name: str, cards: Iterable[Card], read: BySeat) -> Writer:
    """Return a writer for a pile's three planes: known cards, top card, and 1 / depth."""
    places = _places(cards)
    width = len(places)

    def write(sight: Sight, values: Values, starts: Starts) -> None:
        for seat, pile in read(sight):
            for depth, card in enumerate(pile, 1):
                if (place := places.get(card)) is not None:
                    known = starts[seat] + place
                    values[known] += 1.0
                    values[known + width] += depth == 1
                    values[known + 2 * width] += 1 / depth

    return Writer(name, (*places,), write, rows=3)


def for_each_seat(seats: int, *writers: Writer) -> list[Writer]:
    """Repeat these writers for the viewer, the next seat and so on, with names like `played 1`."""
    return [w._replace(name=f"{w.name} {n}", step=n) for n in range(seats) for w in writers]


def squashed(value: Any, scale: float) -> Any:
    """Map a number or an array into the range 0 to 1, so that 0 gives 0.5 and `scale` 0.75."""
    return (value / (abs(value) + scale) + 1) / 2


def _place_of(label: Any, places: dict[Any, int]) -> int | None:
    try:
        return places.get(label)
    except TypeError:
        # A plugin's bid may be a list, which cannot be hashed.
        return None


def _places(labels: Iterable[Hashable]) -> dict[Any, int]:
    return {label: place for place, label in enumerate(labels)}
