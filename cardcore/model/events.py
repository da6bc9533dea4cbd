"""What happens in a deal. Each event says which seats saw it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Any, Final

from cardcore.model.cards import Card
from cardcore.model.picklable import Picklable

Audience = tuple[int, ...] | None
"""The seats that see something, in order; None for everybody."""


@dataclass(frozen=True)
class Event(Picklable):
    """Records one thing that happened in a deal."""

    seen_by: Audience

    def is_seen_by(self, seat: int | None) -> bool:
        """Whether a seat saw it. None stands for an onlooker, who sees only what everybody does."""
        return self.seen_by is None or seat in self.seen_by

    def as_seen_by(self, seat: int | None) -> "Event | None":
        """As much of it as a seat may know, or None if the seat does not know that it happened."""
        return self if self.is_seen_by(seat) else None

    @classmethod
    def kind(cls) -> str:
        """Its name in JSON, such as `card_played`."""
        return re.sub(r"\B(?=[A-Z])", "_", cls.__name__).lower()

    def to_json(self) -> dict[str, Any]:
        """Its `kind` and its fields. Cards and suits are text, and so is any move but a number."""
        data: dict[str, Any] = {"kind": self.kind()}
        for field in fields(self):
            value = getattr(self, field.name)
            data[field.name] = _spelt(value) if field.name == "move" else listed(storable(value))
        return data


@dataclass(frozen=True)
class Answered(Event):
    """Records a move: a seat's answer to a question. What followed from it comes after it."""

    seat: int
    question: str
    move: Any


@dataclass(frozen=True)
class CardPlayed(Answered):
    """Records a move that took its card from the hand of `owner` to the trick."""

    owner: int


@dataclass(frozen=True)
class TrickEnded(Event):
    """Records that the cards of the trick went to the pile `taken`, and who won it, if anybody."""

    winner: int | None


@dataclass(frozen=True)
class Played(Event):
    """Records a move that was made openly outside tricks. A `Moved` follows if it has cards."""

    seat: int
    move: Any


@dataclass(frozen=True)
class Moved(Event):
    """Records that cards went from one pile to another. All seats see how many."""

    source: str
    """Empty for cards that a plugin put in a pile without taking them from another."""
    target: str
    count: int
    cards: tuple[Card, ...]
    """Top first. It is empty for a seat that did not see them."""
    picked: bool = False
    """Whether they were picked out of the source, and not taken from its top."""
    bottom: bool = False
    """Whether they went under the target, and not on top of it."""

    def as_seen_by(self, seat: int | None) -> Event | None:
        return self if self.is_seen_by(seat) else replace(self, seen_by=(), cards=())


@dataclass(frozen=True)
class Shown(Event):
    """Records that cards were shown where they lie."""

    pile: str
    cards: tuple[Card | None, ...]
    """For a hand, in no order. For another pile, from its top, with None for a card not shown."""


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
        # Who else has a note may be the very secret, as when it goes to two hidden partners.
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
        # Each bid makes one, and the constructor that a dataclass generates is not compiled.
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
    """Records points that were added to the scores of the deal, by seat, as for a streak."""

    name: str
    points: tuple[int, ...]


@lru_cache(maxsize=1 << 15)
def shared(kind: Any, *fields: Any) -> Any:
    """The event with these fields. Looking a common one up is much quicker than making it."""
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
    """The value as a results file gives it back."""
    if isinstance(value, Mapping):
        value = [*value.items()]
    if isinstance(value, tuple | list):
        return tuple([storable(item) for item in value])
    return value if value is None or type(value) in (bool, int, float) else str(value)


def listed(value: Any) -> Any:
    """The value with lists in place of tuples, as JSON gives it back."""
    return [listed(item) for item in value] if isinstance(value, tuple) else value


def _spelt(move: object) -> object:
    return move if type(move) is int else str(move)
