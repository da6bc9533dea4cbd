"""The facts about a deal that everybody at the table knows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Final, NamedTuple

from mypy_extensions import mypyc_attr

from cardcore.engine.rules import DealResult, DealRules, Rules, Sides
from cardcore.model.cards import Card, Suit
from cardcore.model.events import Changed
from cardcore.model.moves import Play, cards_of
from cardcore.model.tricks import Trick, trick_order

FACTS: Final = (
    *("phase", "leader", "won", "tricks", "calls", "plays", "kept", "to_beat"),
    *("turned", "trump", "bids", "announcement", "own_sides", "called", "sitting_out", "choosers"),
)


class Context(NamedTuple):
    """Holds the facts that stay the same throughout a deal."""

    rules: Rules
    deal: DealRules
    dealer: int
    totals: tuple[int, ...]
    history: tuple[DealResult, ...]
    hand_sizes: tuple[int, ...]
    """By seat, how many cards it was dealt."""


@mypyc_attr(serializable=True)
class Facts:
    """Holds the facts that change. A state has them as its fields, and views share a snapshot."""

    __slots__ = FACTS

    def __init__(self, players: int = 0, leader: int = 0) -> None:
        self.phase = -1
        self.leader = leader
        self.won: Sequence[int] = (0,) * players
        self.tricks: tuple[Trick, ...] = ()
        self.calls: tuple[tuple[int, str], ...] = ()
        self.plays: tuple[Play, ...] = ()
        self.kept: tuple[tuple[str, Any], ...] = ()
        self.to_beat: Any = None
        """The `Play` that the next move must beat, or None."""
        self.turned: Card | None = None
        self.trump: Suit | None = None
        self.bids: Sequence[Any] = (None,) * players
        self.announcement: str | None = None
        self.own_sides: Sides | None = None
        self.called: tuple[tuple[int, ...], tuple[Card, ...]] | None = None
        """The seats of a secret side that are known, and the cards whose holders are its others."""
        self.sitting_out: Sequence[int] = ()
        self.choosers: Sequence[int] = ()
        """By seat, the seat that chooses which card of its hand is played; empty if each does."""

    def take_facts(self, other: Facts) -> None:
        """Copy the facts of another. A phase may have set lists, which become tuples."""
        self.phase, self.leader, self.won = other.phase, other.leader, tuple(other.won)
        self.tricks, self.calls, self.plays = other.tricks, other.calls, other.plays
        self.kept, self.to_beat, self.turned = other.kept, other.to_beat, other.turned
        self.trump, self.bids = other.trump, tuple(other.bids)
        self.announcement, self.own_sides = other.announcement, other.own_sides
        self.called, self.sitting_out = other.called, tuple(other.sitting_out)
        self.choosers = tuple(other.choosers)

    def has_play_of(self, old: Facts) -> bool:
        """Whether the facts that other events account for are as they were."""
        return (
            self.tricks is old.tricks
            and self.phase == old.phase
            and self.leader == old.leader
            and self.won is old.won
            and self.calls is old.calls
            and self.plays is old.plays
            and self.kept is old.kept
        )

    def has_terms_of(self, old: Facts) -> bool:
        """Whether the facts that `changes_since` accounts for are as they were."""
        return (
            self.bids is old.bids
            and self.trump is old.trump
            and self.turned is old.turned
            and self.announcement is old.announcement
            and self.to_beat is old.to_beat
            and self.own_sides is old.own_sides
            and self.called is old.called
            and self.sitting_out is old.sitting_out
            and self.choosers is old.choosers
        )

    def changes_since(self, old: Facts) -> list[Changed]:
        fields: list[tuple[str, object, object]] = [
            ("turned", self.turned, old.turned),
            ("trump", self.trump, old.trump),
            ("bids", self.bids, old.bids),
            ("announcement", self.announcement, old.announcement),
            ("sides", self.own_sides, old.own_sides),
            ("called", self.called, old.called),
            ("sitting_out", self.sitting_out, old.sitting_out),
            ("choosers", self.choosers, old.choosers),
            ("to_beat", self.to_beat, old.to_beat),
        ]
        return [Changed(None, name, now) for name, now, before in fields if now != before]

    @property
    def trick_order(self) -> tuple[int, ...]:
        """The seats whose hands play to this trick, from its leader on."""
        return trick_order(self.leader, len(self.won), tuple(self.sitting_out))

    def played(self, trick: Sequence[Card]) -> tuple[tuple[Card, ...], ...]:
        """By seat, the cards that it has played in this deal, if this is the unfinished trick."""
        played: list[list[Card]] = [[] for _ in self.won]
        for seats, cards in self._seated_tricks(trick):
            for seat, card in zip(seats, cards, strict=False):
                played[seat].append(card)
        for seat, move in self.plays:
            played[seat] += cards_of(move)
        return tuple([tuple(cards) for cards in played])

    def _seated_tricks(self, trick: Sequence[Card]) -> Iterator[tuple[Any, Any]]:
        for finished in self.tricks:
            yield finished.seats, finished.cards
        yield self.trick_order, trick

    def secret_sides(
        self, hands: Iterable[Iterable[Card]], trick: Sequence[Card], complete: bool
    ) -> Sides:
        """The sides that the called cards make. Unless these hands are `complete`, a seat that is
        not known to be on the secret side stands alone."""
        assert self.called
        seats, cards = self.called
        own = [[*hand, *gone] for hand, gone in zip(hands, self.played(trick), strict=True)]
        side = tuple([s for s, held in enumerate(own) if s in seats or {*cards} & {*held}])
        rest = tuple([seat for seat in range(len(own)) if seat not in side])
        if side and rest and complete:
            return side, rest
        alone = rest or side
        return (*([side] if side and rest else []), *[(seat,) for seat in alone])

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in FACTS}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        for name, value in fields.items():
            setattr(self, name, value)
