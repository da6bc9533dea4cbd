"""The events that make up a deal. Each event records which seats saw it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Any, Final

from cardcore.model.cards import Card
from cardcore.model.picklable import Picklable

Audience = tuple[int, ...] | None
"""The seats that see something, in ascending order, or None for everybody."""


@dataclass(frozen=True)
class Event(Picklable):
    """Base class for one thing that happened in a deal.

    `seen_by` is a tuple of the seats that saw it, or None if everybody did.
    """

    seen_by: Audience

    def is_seen_by(self, seat: int | None) -> bool:
        """Return whether a seat saw the event.

        None means a spectator, who sees only public events.
        """
        return self.seen_by is None or seat in self.seen_by

    def as_seen_by(self, seat: int | None) -> "Event | None":
        """Return the part of the event that a seat may know, or None if it is hidden entirely."""
        return self if self.is_seen_by(seat) else None

    @classmethod
    def kind(cls) -> str:
        """Return the event's name in JSON, such as `card_played`."""
        return re.sub(r"\B(?=[A-Z])", "_", cls.__name__).lower()

    def to_json(self) -> dict[str, Any]:
        """Return the `kind` and the fields as a dict.

        Cards, suits and non-integer moves become text.
        """
        data: dict[str, Any] = {"kind": self.kind()}
        for field in fields(self):
            value = getattr(self, field.name)
            data[field.name] = _spelt(value) if field.name == "move" else listed(storable(value))
        return data


@dataclass(frozen=True)
class Answered(Event):
    """Records a move, which is a seat's answer to a question.

    Its effects follow as later events.
    """

    seat: int
    question: str
    move: Any


@dataclass(frozen=True)
class CardPlayed(Answered):
    """Records a move that took its card from the hand of `owner` to the trick."""

    owner: int


@dataclass(frozen=True)
class TrickEnded(Event):
    """Records the end of a trick and its winner, if any. The cards go to the pile `taken`."""

    winner: int | None


@dataclass(frozen=True)
class Played(Event):
    """Records a public move outside trick play. If the move has cards, a `Moved` follows."""

    seat: int
    move: Any


@dataclass(frozen=True)
class Moved(Event):
    """Records that cards went from one pile to another. All seats see how many."""

    source: str
    """The pile that the cards left. Empty if a plugin added cards that came from no pile."""
    target: str
    count: int
    cards: tuple[Card, ...]
    """The cards, top first. Empty for a seat that did not see them."""
    picked: bool = False
    """Whether the cards were picked out of the source, rather than taken from its top."""
    bottom: bool = False
    """Whether the cards went to the bottom of the target, rather than on top."""

    def as_seen_by(self, seat: int | None) -> Event | None:
        return self if self.is_seen_by(seat) else replace(self, seen_by=(), cards=())


@dataclass(frozen=True)
class Shown(Event):
    """Records that cards were revealed without being moved."""

    pile: str
    cards: tuple[Card | None, ...]
    """The cards shown.

    For a pile other than a hand they run from the top, with None for a hidden card.
    """


@dataclass(frozen=True)
class Exposed(Event):
    """Records which seats can see a pile from now on. A `Shown` follows if it has cards."""

    pile: str
    audience: Audience


@dataclass(frozen=True)
class Shuffled(Event):
    """Records that a pile was shuffled."""

    pile: str


@dataclass(frozen=True)
class Noted(Event):
    """Records a note that a phase gave to some seats, or to all."""

    key: str
    value: Any

    def as_seen_by(self, seat: int | None) -> Event | None:
        # The other recipients of a note may be secret, as when it goes to two hidden partners.
        if seat is not None and self.seen_by is not None and seat in self.seen_by:
            return replace(self, seen_by=(seat,))
        return self if self.seen_by is None else None


@dataclass(frozen=True)
class Kept(Event):
    """Records one of the deal's details, such as the maker."""

    key: str
    value: Any


@dataclass(frozen=True, init=False)
class Changed(Event):
    """Records the new value of a field of the state.

    The field is `turned`, `trump`, `bids`, `announcement`, `sides`, `called`, `sitting_out`,
    `choosers` or `to_beat`, which everybody sees, or `visible`, which nobody does.
    """

    field: str
    value: Any

    def __init__(self, seen_by: Audience, field: str, value: Any) -> None:
        # Every bid creates this event, and a dataclass's generated constructor is not compiled.
        object.__setattr__(self, "seen_by", seen_by)
        object.__setattr__(self, "field", field)
        object.__setattr__(self, "value", value)

    def to_json(self) -> dict[str, Any]:
        data = Event.to_json(self)
        if self.field in ("bids", "to_beat") and isinstance(self.value, tuple):
            data["value"] = [None if move is None else _spelt(move) for move in self.value]
        return data


@dataclass(frozen=True)
class Adjusted(Event):
    """Records points added to each seat's score after the deal, such as a streak bonus."""

    name: str
    points: tuple[int, ...]


@lru_cache(maxsize=1 << 15)
def shared(kind: Any, *fields: Any) -> Any:
    """Return a cached event with these fields, which is much faster than creating one."""
    return kind(*fields)


KINDS: Final[dict[str, type[Event]]] = {
    kind.kind(): kind
    for group in (
        (Answered, CardPlayed, TrickEnded, Played, Moved, Shown),
        (Exposed, Shuffled, Noted, Kept, Changed, Adjusted),
    )
    for kind in group
}
"""Each class of event, by its name in JSON."""


def storable(value: Any) -> Any:
    """Return the value as it would read back from a results file."""
    if isinstance(value, Mapping):
        value = [*value.items()]
    if isinstance(value, tuple | list):
        return tuple([storable(item) for item in value])
    return value if value is None or type(value) in (bool, int, float) else str(value)


def listed(value: Any) -> Any:
    """Return the value with tuples converted to lists, as it would read back from JSON."""
    return [listed(item) for item in value] if isinstance(value, tuple) else value


def _spelt(move: object) -> object:
    return move if type(move) is int else str(move)
