"""The further pieces of an observation, for whatever a game's own phases may tell a seat.

Plugins declare neither their notes nor their details, so trial games show which to make room for.
Anything that those did not show is hashed into the piece `other`.
"""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from hashlib import blake2b
from math import isfinite
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from cardcore.engine.view import View
from cardcore.model.cards import Card, Suit
from cardcore.model.events import Answered, Played
from cardcore.model.moves import CALLS, Combination, cards_of
from cardcore.model.piles import HAND, TRICK, owner_of
from cardcore.rl.pieces import (
    Sight,
    Values,
    Writer,
    counts,
    for_each_seat,
    number,
    one_hot,
    ordered_planes,
    squashed,
)
from cardcore.rl.standard import QUESTIONS, Room

_MOST_FACTS, _MOST_VALUES = 64, 256
_HASH_SIZE, _HASH_SCALE, _NUMBER_SCALE = 32, 256, 10


class _Topic(NamedTuple):
    """Names a fact or a pile. Each seat has its own if `per_seat`."""

    name: str
    per_seat: bool = False


class _Leaf(NamedTuple):
    """Holds one plain part of a value, such as the 3 of `(3, "NT")`, whose path is `[0]`."""

    path: str
    text: str
    number: float | None = None

    def __str__(self) -> str:
        return f"{self.path} {self.text}".strip()


def _leaves(value: Any, path: str = "") -> Iterator[_Leaf]:
    """Split a value into its plain parts, which are spelt alike in every process."""
    if isinstance(value, Mapping):
        value = [*value.items()]
    elif dataclasses.is_dataclass(value):
        value = [getattr(value, field.name) for field in dataclasses.fields(value)]
    if isinstance(value, Set):
        yield _Leaf(path, "set")
        for member in value:
            parts = sorted(_leaves(member, path), key=str)
            yield parts[0] if len(parts) == 1 else _Leaf(path, ", ".join(map(str, parts)))
    elif isinstance(value, tuple | list) and value:
        for place, item in enumerate(value):
            yield from _leaves(item, f"{path}[{place}]")
    elif isinstance(value, Real) and not isinstance(value, Card | bool) and isfinite(value):
        yield _Leaf(path, str(value), float(value))
    else:
        yield _Leaf(path, repr(str(value)) if isinstance(value, str) else str(value))


def _facts(sight: Sight, room: Room) -> Iterator[tuple[str, int | None, Any]]:
    """What the standard pieces leave out: its name, the seat that it is about, and its value."""
    view, tricks = sight.view, range(room.most + 1)
    yield from ((f"note {key}", None, value) for key, value in sight.notes.items())
    yield from ((f"detail {key}", None, value) for key, value in view.details.items())
    move = view.to_beat and view.to_beat.move
    if isinstance(move, Combination):
        move = move.kind, move.rank, move.stands_for
    listed = view.question in ("", *QUESTIONS) or view.question in dict(room.declared)
    for name, value in {
        "other trump": None if view.trump in (*Suit, *view.rules.deck.suits) else view.trump,
        "other question": None if listed else view.question,
        "turned card": view.turned,
        "announcement": view.announcement,
        "called": frozenset(view.called) or None,
        "move to beat": None if isinstance(move, Card) else move,
        "known unseen": _known_but_unseen(view),
    }.items():
        if value is not None:
            yield name, None, value
    for seat in range(view.players):
        for name, value in ("other bid", sight.bids[seat]), ("other won", sight.won[seat]):
            if value is not None and value not in tricks:
                yield name, seat, value
    yield from (("other call", s, call) for s, call in sight.calls.items() if call not in [*CALLS])
    for seat, moves in _answers(view).items():
        yield "answers", seat, frozenset(moves)
        yield "last answer", seat, moves[-1]


def _known_but_unseen(view: View) -> frozenset[Card] | None:
    """The cards that a seat knows to be in its hand, though it cannot see them."""
    return frozenset(filter(None, view.pile(view.seat))).difference(view.hand) or None


def _answers(view: View) -> dict[int, list[Any]]:
    """By seat, the moves without cards that the viewer has seen it make, as in an auction."""
    answers = defaultdict(list)
    for event in view.events:
        if isinstance(event, Answered | Played) and not cards_of(event.move):
            answers[event.seat].append(event.move)
    return answers


def _piles(sight: Sight) -> dict[tuple[_Topic, int], tuple[Card | None, ...]]:
    """The piles that hold cards, by topic and seat. The standard pieces hold hands and trick."""
    view, found = sight.view, {}
    for name, slots in view.knowledge.piles.items():
        owner = owner_of(name)
        topic = _Topic(name) if owner is None else _Topic(name.rpartition(" ")[0], True)
        if slots and topic.name not in (HAND, TRICK):
            found[topic, view.seat if owner is None else owner] = view.pile(name)
    return found


class Survey:
    """Makes pieces for the facts and the piles that these views show, and one for all others."""

    def __init__(self, room: Room, views: Iterable[View]) -> None:
        self._room = room
        # Details hold cards as text. A declared answer, such as the bid `7H`, only looks like one.
        words = {move for _, moves in room.declared for move in moves}
        names = [*map(str, room.cards)]
        self._cards = {name: name for name in names}
        """By the text of a leaf, the card that it names."""
        self._cards |= {repr(name): name for name in names if name not in words}
        seen, piles = defaultdict[_Topic, Counter[_Leaf]](Counter), defaultdict[_Topic, bool](bool)
        for view in views:
            for (topic, _), leaves in self._read(sight := Sight(view)).items():
                seen[topic].update(leaves)
            for (topic, _), cards in _piles(sight).items():
                piles[topic] |= any(cards)
            piles |= {_Topic(pile.name, pile.per_seat): True for pile in view.deal.piles}
        self._piles = dict(sorted(piles.items()))
        """By pile, whether it has planes as well as a size."""
        commonest = sorted(seen, key=lambda topic: (-seen[topic].total(), topic))[:_MOST_FACTS]
        self._labels = {topic: self._labels_for(seen[topic]) for topic in sorted(commonest)}
        """By fact, the place of each of its labels."""

    def _read(self, sight: Sight) -> dict[tuple[_Topic, int], list[_Leaf]]:
        viewer = sight.view.seat
        return {
            (_Topic(name, seat is not None), viewer if seat is None else seat): [*_leaves(value)]
            for name, seat, value in _facts(sight, self._room)
        }

    def _labels_for(self, seen: Counter[_Leaf]) -> dict[str, int]:
        """A label for each plain value, each number's magnitude, and each card."""
        plain = Counter({leaf: n for leaf, n in seen.items() if leaf.text not in self._cards})
        has_cards = len(plain) < len(seen)
        # Where one answer to a question is kept, so may any other be, however rarely it is given.
        for moves in {tuple(ms) for _, ms in self._room.declared if len(ms) <= _MOST_VALUES}:
            answers = {leaf for move in moves for leaf in _leaves(move)}
            for path in {leaf.path for leaf in seen if leaf._replace(path="") in answers}:
                plain.update({leaf._replace(path=path): 0 for leaf in answers if not leaf.path})
        kept = sorted(plain, key=lambda leaf: (-plain[leaf], str(leaf)))[:_MOST_VALUES]
        labels = [*map(str, sorted(kept, key=lambda at: (at.path, at.number or 0, at.text)))]
        labels += sorted({_magnitude(leaf) for leaf in kept if leaf.number is not None})
        labels += [*self._cards.values()] * has_cards
        return {label: place for place, label in enumerate(dict.fromkeys(labels))}

    def writers(self) -> list[Writer]:
        seats = self._room.seats
        writers = [
            # Notes and details name seats by their numbers.
            one_hot("seat", range(seats), lambda s, _: s.view.seat),
            *for_each_seat(seats, counts("side", range(seats), _side_of)),
        ]
        groups = [(topic, self._pile_writers(topic)) for topic in self._piles]
        groups += [(topic, [self._fact_writer(topic)]) for topic in self._labels]
        for topic, group in groups:
            writers += for_each_seat(seats, *group) if topic.per_seat else group
        return [*writers, Writer("other", range(_HASH_SIZE), self._write_other)]

    def _pile_writers(self, topic: _Topic) -> list[Writer]:
        def cards(sight: Sight, seat: int) -> Any:
            return sight.once(_piles).get((topic, seat), ())

        def size(sight: Sight, seat: int) -> float:
            return len(cards(sight, seat)) / len(sight.view.rules.deck.cards)

        planes = [ordered_planes(f"pile {topic.name}", self._room.cards, cards)]
        return [number(f"size of {topic.name}", size), *planes * self._piles[topic]]

    def _fact_writer(self, topic: _Topic) -> Writer:
        places = self._labels[topic]

        def write(sight: Sight, seat: int, values: Values) -> None:
            for leaf in sight.once(self._read).get((topic, seat), ()):
                if (label := self._cards.get(leaf.text, str(leaf))) in places:
                    values[places[label]] += 1
                if leaf.number is not None and _magnitude(leaf) in places:
                    values[places[_magnitude(leaf)]] = squashed(leaf.number, _NUMBER_SCALE)

        return Writer(topic.name, (*places,), write)

    def _write_other(self, sight: Sight, viewer: int, values: Values) -> None:
        """Add up a hash of each thing that has no place of its own."""
        rest: list[tuple[str, int, object]] = []
        for (topic, seat), leaves in sight.once(self._read).items():
            # A plane of cards does not say where in a sequence each lies, so that is hashed too.
            places = self._labels.get(topic, ())
            spelt = [self._cards.get(text, text) for text in map(str, leaves)]
            rest += [(topic.name, seat, text) for text in spelt if text not in places]
        for (topic, seat), cards in sight.once(_piles).items():
            if topic not in self._piles or (any(cards) and not self._piles[topic]):
                rest.append((f"pile {topic.name}", seat, cards))
        texts = [f"{name} {(seat - viewer) % sight.view.players} {it}" for name, seat, it in rest]
        hashes = b"".join(
            blake2b(ascii(t).encode(), digest_size=_HASH_SIZE).digest() for t in texts
        )
        sums = np.frombuffer(hashes, np.int8).reshape(-1, _HASH_SIZE).sum(0, np.int64)
        np.asarray(values)[:] = squashed(sums, _HASH_SCALE)


def _magnitude(leaf: _Leaf) -> str:
    return f"{leaf.path} magnitude".strip()


def _sides(sight: Sight) -> dict[int, tuple[int, ...]]:
    return {seat: side for side in sight.view.sides for seat in side}


def _side_of(sight: Sight, seat: int) -> list[int]:
    return [(other - sight.view.seat) % sight.view.players for other in sight.once(_sides)[seat]]
