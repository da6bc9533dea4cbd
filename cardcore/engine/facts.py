"""The public facts of a deal, which every seat knows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, Final, NamedTuple

from mypy_extensions import mypyc_attr

from cardcore.engine.rules import DealResult, DealRules, Rules, Sides
from cardcore.model.cards import Card, Suit
from cardcore.model.events import Changed
from cardcore.model.moves import Play, cards_of
from cardcore.model.picklable import Picklable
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
    """The number of cards dealt to each seat."""


@mypyc_attr(serializable=True)
class Facts(Picklable):
    """Holds the public facts that change during a deal.

    `State` inherits these fields, and views share an immutable snapshot of them.
    """

    __slots__ = FACTS

    def __init__(self, other: Facts) -> None:
        """Copy the facts of `other`, converting any lists that a phase has set to tuples."""
        self.phase: int = other.phase
        self.leader: int = other.leader
        self.won: Sequence[int] = tuple(other.won)
        self.tricks: tuple[Trick, ...] = other.tricks
        self.calls: tuple[tuple[int, str], ...] = other.calls
        self.plays: tuple[Play, ...] = other.plays
        self.kept: tuple[tuple[str, Any], ...] = other.kept
        self.to_beat: Any = other.to_beat
        """The `Play` that the next move must beat, or None."""
        self.turned: Card | None = other.turned
        self.trump: Suit | None = other.trump
        self.bids: Sequence[Any] = tuple(other.bids)
        self.announcement: str | None = other.announcement
        self.own_sides: Sides | None = other.own_sides
        self.called: tuple[tuple[int, ...], tuple[Card, ...]] | None = other.called
        """The known seats of a secret side, and the cards whose holders complete that side."""
        self.sitting_out: Sequence[int] = tuple(other.sitting_out)
        self.choosers: Sequence[int] = tuple(other.choosers)
        """For each hand, the seat that chooses its cards. Empty if every seat plays its own."""

    def has_facts_of(self, old: Facts) -> bool:
        return (
            self.tricks is old.tricks
            and self.bids is old.bids
            and self.phase == old.phase
            and self.leader == old.leader
            and self.won is old.won
            and self.calls is old.calls
            and self.plays is old.plays
            and self.kept is old.kept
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
        """Return a `Changed` event for each changed fact that no other event covers."""
        changes: list[Changed] = []
        if self.turned is not old.turned and self.turned != old.turned:
            changes.append(Changed(None, "turned", self.turned))
        if self.trump is not old.trump and self.trump != old.trump:
            changes.append(Changed(None, "trump", self.trump))
        if self.bids is not old.bids and self.bids != old.bids:
            changes.append(Changed(None, "bids", self.bids))
        if self.announcement is not old.announcement and self.announcement != old.announcement:
            changes.append(Changed(None, "announcement", self.announcement))
        if self.own_sides is not old.own_sides and self.own_sides != old.own_sides:
            changes.append(Changed(None, "sides", self.own_sides))
        if self.called is not old.called and self.called != old.called:
            changes.append(Changed(None, "called", self.called))
        if self.sitting_out is not old.sitting_out and self.sitting_out != old.sitting_out:
            changes.append(Changed(None, "sitting_out", self.sitting_out))
        if self.choosers is not old.choosers and self.choosers != old.choosers:
            changes.append(Changed(None, "choosers", self.choosers))
        if self.to_beat is not old.to_beat and self.to_beat != old.to_beat:
            changes.append(Changed(None, "to_beat", self.to_beat))
        return changes

    @property
    def trick_order(self) -> tuple[int, ...]:
        """The seats that play to this trick, in order from its leader."""
        order = trick_order(self.leader, len(self.won))
        return tuple([s for s in order if s not in self.sitting_out]) if self.sitting_out else order

    def played(self, trick: Sequence[Card]) -> tuple[tuple[Card, ...], ...]:
        """Return the cards that each seat has played in this deal.

        `trick` is the unfinished trick.
        """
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
        """Return the sides formed by the called cards, given these hands and the cards played."""
        assert self.called
        own = [[*hand, *gone] for hand, gone in zip(hands, self.played(trick), strict=True)]
        return called_sides(self.called[0], self.called[1], own, complete)

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in FACTS}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        for name, value in fields.items():
            setattr(self, name, value)


def called_sides(
    seats: Sequence[int], cards: Sequence[Card], own: Sequence[Sequence[Card]], complete: bool
) -> Sides:
    """Return the sides formed by the called cards, given each seat's cards in `own`.

    Unless `own` is `complete`, a seat that is not known to be on the secret side is a side by
    itself.
    """
    side = tuple([s for s, held in enumerate(own) if s in seats or {*cards} & {*held}])
    rest = tuple([seat for seat in range(len(own)) if seat not in side])
    if side and rest and complete:
        return side, rest
    alone = rest or side
    return (*([side] if side and rest else []), *[(seat,) for seat in alone])


@cache
def first_facts(players: int, leader: int) -> Facts:
    """Return the facts of a deal whose cards have just been dealt."""
    facts: Facts = Facts.__new__(Facts)
    facts.phase, facts.leader = -1, leader
    facts.won, facts.bids = (0,) * players, (None,) * players
    facts.tricks = facts.calls = facts.plays = facts.kept = facts.sitting_out = facts.choosers = ()
    facts.to_beat = facts.turned = facts.trump = facts.announcement = None
    facts.own_sides = facts.called = None
    return facts
