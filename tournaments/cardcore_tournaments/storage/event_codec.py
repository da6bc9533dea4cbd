"""Writes the events of a block's deals as JSON values, and reads them back. See docs/results.md."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from functools import cache
from itertools import islice
from numbers import Integral
from operator import attrgetter
from typing import Any, Final

from cardcore.engine.rules import DealResult
from cardcore.model.cards import Card, Suit, card_named, suit_named
from cardcore.model.events import KINDS, Answered, CardPlayed, Changed, Event, TrickEnded
from cardcore.model.moves import Combination, Play
from cardcore.model.tricks import Trick

_BARE: Final = frozenset([type(None), bool, float, str])
# An event's content is its one field that varies most. Its other fields make up its form, which a
# block lists only once.
_CONTENTS: Final = ("move", "value", "cards", "winner", "points", "pile")
_CONTENT: Final = {
    kind: next(name for name in _CONTENTS if name in kind.__dataclass_fields__)
    for kind in KINDS.values()
}
_FORM: Final = {
    kind: [field.name for field in fields(kind) if field.name != content]
    for kind, content in _CONTENT.items()
}
_FORM_OF: Final = {kind: attrgetter("__class__", *names) for kind, names in _FORM.items()}
_card_played: Final = cache(CardPlayed)
_trick_ended: Final = cache(TrickEnded)


class EventWriter:
    """Writes each event as the number of its form and then its content."""

    def __init__(self) -> None:
        self._forms: dict[Any, int] = {}
        # The games of a block share many events. All of them outlive the writer, so their ids are
        # safe to use as keys.
        self._written: dict[int, list[Any]] = {}

    def forms(self) -> list[Any]:
        """Return the kind and the other fields of each form that has been written."""
        return [[kind.kind(), *map(_field, rest)] for kind, *rest in self._forms]

    def write(self, events: tuple[Event, ...], result: DealResult) -> list[Any]:
        """Encode a deal's events, abbreviating those that only repeat the result's tricks or bids.

        -n stands for the next n tricks, and a list stands for the seats that bid in turn.
        """
        items: list[Any] = []
        bids: list[Any] = [None] * len(result.bids)
        at, ended = 0, 0
        while at < len(events):
            event = events[at]
            if type(event) is CardPlayed:
                at, count = _skip_tricks(events, at, result.tricks[ended:])
                if count:
                    items.append(-count)
                    ended += count
                    continue
            elif type(event) is Answered and (seats := _bidders(events, at, bids, result.bids)):
                items.append(seats)
                at += 2 * len(seats)
                continue
            if (written := self._written.get(id(event))) is None:
                written = self._written[id(event)] = self._items(event)
            items += written
            ended += type(event) is TrickEnded
            at += 1
        return items

    def _items(self, event: Event) -> list[Any]:
        kind = type(event)
        form = self._forms.setdefault(_FORM_OF[kind](event), len(self._forms))
        content = getattr(event, _CONTENT[kind])
        if type(event) is Changed and event.field == "bids":
            return [form, [_move(bid) for bid in content]]
        return [form, _move(content) if _CONTENT[kind] == "move" else _value(content)]


def _skip_tricks(events: tuple[Event, ...], at: int, tricks: tuple[Trick, ...]) -> tuple[int, int]:
    """Skip the events that `_trick_events` would yield. Return the next index and a trick count."""
    count = 0
    for trick in tricks:
        cards, seats, end = trick.cards, trick.seats, at
        if at + len(cards) >= len(events):
            break
        for card in cards:
            event = events[end]
            if not (type(event) is CardPlayed and event.move is card):
                return at, count
            if not event.seat == event.owner == seats[end - at]:
                return at, count
            end += 1
        last = events[end]
        if not (type(last) is TrickEnded and last.winner == trick.winner):
            break
        at, count = end + 1, count + 1
    return at, count


def _trick_events(trick: Trick) -> Iterator[Event]:
    """Yield the events of a plain trick, in which each seat only plays its own card."""
    for seat, card in zip(trick.seats, trick.cards, strict=True):
        yield _card_played(None, seat, "play", card, seat)
    yield _trick_ended(None, trick.winner)


def _bidders(
    events: tuple[Event, ...], at: int, bids: list[Any], final: tuple[Any, ...]
) -> list[int]:
    """Return the seats whose events from `at` on match `_bid_events`, and fill in their `bids`."""
    seats = []
    while at + 1 < len(events):
        said, change = events[at], events[at + 1]
        if not (type(said) is Answered and type(change) is Changed and said.seen_by is None):
            break
        seat, bid = said.seat, said.move
        if not (said.question == "bid" and type(bid) is int and final[seat] is bid):
            break
        before, bids[seat] = bids[seat], bid
        if not (change.field == "bids" and change.value == tuple(bids)):
            bids[seat] = before
            break
        seats.append(int(seat))
        at += 2
    return seats


def _bid_events(seat: int, bids: list[Any]) -> tuple[Event, Event]:
    return Answered(None, seat, "bid", bids[seat]), Changed(None, "bids", tuple(bids))


def _field(value: Any) -> Any:
    """Encode a field of a form. It converts numpy's integers, which a plugin may use for seats."""
    if isinstance(value, tuple):
        return [_field(item) for item in value]
    return int(value) if type(value) is not bool and isinstance(value, Integral) else _move(value)


def _move(move: Any) -> Any:
    """Encode a move. A move of an unknown type is stored as its text."""
    kind = type(move)
    if kind in _BARE:
        return move
    if kind is int:
        # Python refuses to write a number of thousands of digits in decimal.
        return move if move.bit_length() < 10_000 else hex(move)
    if kind is Card:
        return {"card": str(move)}
    if kind is Suit:
        return {"suit": str(move)}
    if isinstance(move, Combination) and str(move) == Combination.__str__(move):
        parts = move.cards, move.kind, move.rank, move.stands_for, move.action
        return {"combination": _value(parts)}
    return str(move)


def _value(value: Any) -> Any:
    if type(value) in _BARE:
        return value
    if type(value) in (int, Card, Suit):
        return _move(value)
    if isinstance(value, Play):
        return {"play": [_field(value.seat), _move(value.move)]}
    if isinstance(value, (tuple, list)):
        if value and all(type(item) is Card for item in value):
            return {"cards": " ".join([str(card) for card in value])}
        return [_value(item) for item in value]
    return _value([*value.items()]) if isinstance(value, Mapping) else _move(value)


def read_value(item: Any) -> Any:
    """Decode a stored value to its original types. Sequences come back as tuples."""
    if isinstance(item, list):
        return tuple([read_value(part) for part in item])
    if not isinstance(item, dict):
        return item
    ((kind, content),) = item.items()
    if kind == "cards":
        return tuple([card_named(word) for word in content.split()])
    if kind in ("card", "suit"):
        return card_named(content) if kind == "card" else suit_named(content)
    return Play(*read_value(content)) if kind == "play" else Combination(*read_value(content))


class EventReader:
    """Reads what an `EventWriter` wrote."""

    def __init__(self, forms: Sequence[Sequence[Any]]) -> None:
        self._forms = [
            (KINDS[name], dict(zip(_FORM[KINDS[name]], read_value(rest), strict=True)))
            for name, *rest in forms
        ]

    def read(self, items: Sequence[Any], result: DealResult) -> tuple[Event, ...]:
        events: list[Event] = []
        bids: list[Any] = [None] * len(result.bids)
        unread, to_come = iter(items), iter(result.tricks)
        for item in unread:
            if isinstance(item, list):
                for seat in item:
                    bids[seat] = result.bids[seat]
                    events += _bid_events(seat, bids)
            elif item < 0:
                for trick in islice(to_come, -item):
                    events += _trick_events(trick)
            else:
                kind, form = self._forms[item]
                events.append(kind(**form, **{_CONTENT[kind]: read_value(next(unread))}))
                if kind is TrickEnded:
                    next(to_come, None)
        return tuple(events)
