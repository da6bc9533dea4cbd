"""Writes the events of a block's deals as JSON values, and reads them back. See docs/results.md."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from functools import cache
from itertools import islice
from numbers import Integral
from operator import attrgetter
from typing import Any, Final

from cardcore.model.cards import Card, Suit, card_named, suit_named
from cardcore.model.events import KINDS, CardPlayed, Changed, Event, TrickEnded
from cardcore.model.moves import Combination, Play
from cardcore.model.tricks import Trick

_BARE: Final = frozenset([type(None), bool, int, float, str])
# The one field of each kind that varies most. The others make its form, which a block lists once.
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

    def forms(self) -> list[Any]:
        """The kind and the other fields of each form that has been written."""
        return [[kind.kind(), *map(_field, rest)] for kind, *rest in self._forms]

    def write(self, events: tuple[Event, ...], tricks: tuple[Trick, ...]) -> list[Any]:
        """Where the events are just those of the next n tricks, -n stands for them."""
        items: list[Any] = []
        at, ended, run = 0, 0, 0
        while at < len(events):
            event = events[at]
            kind = type(event)
            if kind is CardPlayed and ended < len(tricks) and _plays(events, at, tricks[ended]):
                at += len(tricks[ended].cards) + 1
                ended += 1
                run += 1
                continue
            if run:
                items.append(-run)
                run = 0
            at += 1
            ended += kind is TrickEnded
            items.append(self._forms.setdefault(_FORM_OF[kind](event), len(self._forms)))
            name = _CONTENT[kind]
            content = getattr(event, name)
            if name == "move":
                items.append(_move(content))
            elif isinstance(event, Changed) and event.field == "bids":
                items.append([_move(bid) for bid in content])
            else:
                items.append(_value(content))
        if run:
            items.append(-run)
        return items


def _plays(events: tuple[Event, ...], at: int, trick: Trick) -> bool:
    """Whether the events from this place on are those that `trick_events` gives."""
    cards, seats = trick.cards, trick.seats
    if at + len(cards) >= len(events) or len(cards) != len(seats):
        return False
    for place in range(len(cards)):
        event = events[at + place]
        if not (
            isinstance(event, CardPlayed)
            and event.move is cards[place]
            and event.seat == event.owner == seats[place]
        ):
            return False
    last = events[at + len(cards)]
    return isinstance(last, TrickEnded) and last.winner == trick.winner


def trick_events(trick: Trick) -> Iterator[Event]:
    """The events of a trick in which each seat plays its own card, and nothing else happens."""
    for seat, card in zip(trick.seats, trick.cards, strict=True):
        yield _card_played(None, seat, "play", card, seat)
    yield _trick_ended(None, trick.winner)


def _field(value: Any) -> Any:
    """A plugin may number seats with numpy's integers."""
    if isinstance(value, tuple):
        return [_field(item) for item in value]
    return int(value) if isinstance(value, Integral) and type(value) is not bool else _move(value)


def _move(move: Any) -> Any:
    """Whatever else is lost of a move, it keeps its text."""
    kind = type(move)
    if kind in _BARE:
        return move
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
    if isinstance(value, Play):
        return {"play": [_field(value.seat), _move(value.move)]}
    if isinstance(value, tuple | list):
        if value and all(type(item) is Card for item in value):
            return {"cards": " ".join([str(card) for card in value])}
        return [_value(item) for item in value]
    return _value([*value.items()]) if isinstance(value, Mapping) else _move(value)


def read_value(item: Any) -> Any:
    """Give a stored value its types again. Sequences come back as tuples."""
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

    def read(self, items: Sequence[Any], tricks: Sequence[Trick]) -> tuple[Event, ...]:
        events: list[Event] = []
        unread, to_come = iter(items), iter(tricks)
        for number in unread:
            if number < 0:
                for trick in islice(to_come, -number):
                    events += trick_events(trick)
                continue
            kind, form = self._forms[number]
            events.append(kind(**form, **{_CONTENT[kind]: read_value(next(unread))}))
            if kind is TrickEnded:
                next(to_come, None)
        return tuple(events)
