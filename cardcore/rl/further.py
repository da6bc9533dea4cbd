"""The further pieces of an observation, which encode what a plugin's phases tell a seat.

Plugins do not declare their notes or details, so random trial games discover which ones need a
piece. Anything that the trials did not show is hashed into the piece `other`.
"""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from hashlib import blake2b
from itertools import chain
from math import isfinite
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from cardcore.engine.view import View
from cardcore.model.cards import Card, Suit
from cardcore.model.events import Answered, Played
from cardcore.model.moves import CALLS, Combination, cards_of
from cardcore.model.piles import HAND, TRICK, owner_of
from cardcore.rl.standard import QUESTIONS, Room, calls_by_seat
from cardcore.rl.writers import (
    Sight,
    Starts,
    Values,
    Writer,
    counts_by_seat,
    for_each_seat,
    number_by_seat,
    one_hot,
    ordered_planes,
    squashed,
)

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
    """Split a value into scalar parts, whose text is the same in every process."""
    if isinstance(value, Mapping):
        value = [*value.items()]
    elif dataclasses.is_dataclass(value):
        value = [getattr(value, field.name) for field in dataclasses.fields(value)]
    if isinstance(value, Set):
        yield _Leaf(path, "set")
        # Only integers come out of a set in the same order in every process.
        is_stable = all(isinstance(member, int) for member in value)
        for member in (
            value if is_stable else sorted(value, key=lambda own: [*map(str, _leaves(own))])
        ):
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
    """Yield the name, the seat (or None) and the value of each fact that the standard
    pieces omit.
    """
    view, tricks = sight.view, range(room.most + 1)
    yield from ((f"note {key}", None, value) for key, value in view.notes.items())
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
        for name, value in ("other bid", view.bids[seat]), ("other won", view.won[seat]):
            if value is not None and value not in tricks:
                yield name, seat, value
    yield from (("other call", s, call) for s, call in calls_by_seat(sight) if call not in [*CALLS])
    for seat, moves in _answers(view).items():
        yield "answers", seat, frozenset(moves)
        yield "last answer", seat, moves[-1]


def _known_but_unseen(view: View) -> frozenset[Card] | None:
    """Return the cards that a seat knows to be in its hand, although it cannot see them."""
    return frozenset(filter(None, view.pile(view.seat))).difference(view.hand) or None


def _answers(view: View) -> dict[int, list[Any]]:
    """Return, by seat, the moves without cards that the viewer has seen, as in an auction."""
    answers = defaultdict(list)
    for event in view.events:
        if isinstance(event, Answered | Played) and not cards_of(event.move):
            answers[event.seat].append(event.move)
    return answers


def _piles(sight: Sight) -> dict[_Topic, dict[int, tuple[Card | None, ...]]]:
    """Return the non-empty piles by topic and seat, except the hands and the trick."""
    view, found = sight.view, defaultdict[_Topic, dict[int, Any]](dict)
    for name, slots in view.knowledge.piles.items():
        owner = owner_of(name)
        topic = _Topic(name) if owner is None else _Topic(name.rpartition(" ")[0], True)
        if slots and topic.name not in (HAND, TRICK):
            found[topic][view.seat if owner is None else owner] = view.pile(name)
    return found


class Survey:
    """Creates pieces for the facts and piles that occur in these views, and a catch-all piece."""

    def __init__(self, room: Room, views: Iterable[View]) -> None:
        self._room = room
        # Details hold cards as text. A declared answer, such as the bid `7H`, only looks like one.
        words = {move for _, moves in room.declared for move in moves}
        names = [*map(str, room.cards)]
        self._cards = {name: name for name in names}
        """Maps the text of a leaf to the card that it names."""
        self._cards |= {repr(name): name for name in names if name not in words}
        seen, piles = defaultdict[_Topic, Counter[_Leaf]](Counter), defaultdict[_Topic, bool](bool)
        for view in views:
            for topic, facts in self._read(sight := Sight(view)).items():
                seen[topic].update(chain(*facts.values()))
            for topic, held in _piles(sight).items():
                piles[topic] |= any(chain(*held.values()))
            piles |= {_Topic(pile.name, pile.per_seat): True for pile in view.deal.piles}
        self._piles = dict(sorted(piles.items()))
        """For each pile, whether it has card planes as well as a size."""
        commonest = sorted(seen, key=lambda topic: (-seen[topic].total(), topic))[:_MOST_FACTS]
        self._labels = {topic: self._labels_for(seen[topic]) for topic in sorted(commonest)}
        """For each fact, the index of each of its labels."""

    def _read(self, sight: Sight) -> dict[_Topic, dict[int, list[_Leaf]]]:
        """Return the facts, by topic and seat."""
        found, viewer = defaultdict[_Topic, dict[int, Any]](dict), sight.view.seat
        for name, seat, value in _facts(sight, self._room):
            topic = _Topic(name, seat is not None)
            found[topic][viewer if seat is None else seat] = [*_leaves(value)]
        return found

    def _labels_for(self, seen: Counter[_Leaf]) -> dict[str, int]:
        """Return the index of a label for each scalar value, each number's magnitude and
        each card.
        """
        plain = Counter({leaf: n for leaf, n in seen.items() if leaf.text not in self._cards})
        has_cards = len(plain) < len(seen)
        # If one declared answer was seen here, make room for all the others, however rare they are.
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
            one_hot("seat", range(seats), lambda s: s.view.seat),
            *for_each_seat(seats, counts_by_seat("side", range(seats), _sides)),
        ]
        groups = [(topic, self._pile_writers(topic)) for topic in self._piles]
        groups += [(topic, [self._fact_writer(topic)]) for topic in self._labels]
        for topic, group in groups:
            writers += for_each_seat(seats, *group) if topic.per_seat else group
        return [*writers, Writer("other", range(_HASH_SIZE), self._write_other)]

    def _pile_writers(self, topic: _Topic) -> list[Writer]:
        def piles(sight: Sight) -> Any:
            return sight.once(_piles).get(topic, {}).items()

        def sizes(sight: Sight) -> list[tuple[int, float]]:
            return [(seat, len(cards) / sight.deck_size) for seat, cards in piles(sight)]

        planes = [ordered_planes(f"pile {topic.name}", self._room.cards, piles)]
        return [number_by_seat(f"size of {topic.name}", sizes), *planes * self._piles[topic]]

    def _fact_writer(self, topic: _Topic) -> Writer:
        places = self._labels[topic]

        def write(sight: Sight, values: Values, starts: Starts) -> None:
            for seat, leaves in sight.once(self._read).get(topic, {}).items():
                start = starts[seat]
                for leaf in leaves:
                    if (label := self._cards.get(leaf.text, str(leaf))) in places:
                        values[start + places[label]] += 1
                    if leaf.number is not None and (label := _magnitude(leaf)) in places:
                        values[start + places[label]] = squashed(leaf.number, _NUMBER_SCALE)

        return Writer(topic.name, (*places,), write)

    def _write_other(self, sight: Sight, values: Values, starts: Starts) -> None:
        """Write the sum of the hashes of all values that have no position of their own."""
        rest: list[tuple[str, int, object]] = []
        for topic, facts in sight.once(self._read).items():
            # A plane of cards does not say where in a sequence each lies, so that is hashed too.
            places = self._labels.get(topic, ())
            for seat, leaves in facts.items():
                spelt = [self._cards.get(text, text) for text in map(str, leaves)]
                rest += [(topic.name, seat, text) for text in spelt if text not in places]
        for topic, piles in sight.once(_piles).items():
            for seat, cards in piles.items():
                if topic not in self._piles or (any(cards) and not self._piles[topic]):
                    rest.append((f"pile {topic.name}", seat, cards))
        viewer = sight.view.seat
        texts = [f"{name} {(seat - viewer) % sight.view.players} {it}" for name, seat, it in rest]
        hashes = b"".join(
            blake2b(ascii(t).encode(), digest_size=_HASH_SIZE).digest() for t in texts
        )
        sums = np.frombuffer(hashes, np.int8).reshape(-1, _HASH_SIZE).sum(0, np.int64)
        np.asarray(values)[starts[0] : starts[0] + _HASH_SIZE] = squashed(sums, _HASH_SCALE)


def _magnitude(leaf: _Leaf) -> str:
    return f"{leaf.path} magnitude".strip()


def _sides(sight: Sight) -> list[tuple[int, list[int]]]:
    """Return each seat together with the seats of its side, counted from the viewer."""
    view = sight.view
    return [
        (s, [(n - view.seat) % view.players for n in side]) for side in view.sides for s in side
    ]
