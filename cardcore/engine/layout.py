"""The true location of every card, and the one operation that moves cards."""

from __future__ import annotations

from collections.abc import Sequence

from mypy_extensions import mypyc_attr

from cardcore.engine.log import EventLog
from cardcore.model.cards import Card
from cardcore.model.events import Audience, Moved, Shown, Shuffled
from cardcore.model.picklable import Picklable
from cardcore.model.piles import (
    audience_of,
    holder_of,
    pile_named,
)
from cardcore.model.wording import listing


@mypyc_attr(serializable=True)
class Layout(Picklable):
    """Holds every pile except the unfinished trick, and records changes to them as events."""

    def __init__(
        self,
        hands: list[list[Card]],
        piles: dict[str, tuple[Card, ...]],
        audiences: dict[str, Audience],
        log: EventLog,
    ) -> None:
        self.hands = hands
        self.piles = piles
        """The piles other than hands, top first. A missing pile is empty."""
        self.audiences = audiences
        self.log = log
        self.visible: Sequence[Sequence[Card]] | None = None

    def copy(self) -> Layout:
        hands = [hand.copy() for hand in self.hands]
        twin = Layout(hands, self.piles.copy(), self.audiences, self.log.copy())
        twin.visible = self.visible
        return twin

    def name_of(self, pile: str | int) -> str:
        return pile_named(pile, self.audiences)

    def cards(self, pile: str) -> tuple[Card, ...]:
        seat = holder_of(pile)
        return self.piles.get(pile, ()) if seat is None else tuple(self.hands[seat])

    def joined(self, piles: Sequence[str]) -> tuple[Card, ...]:
        return tuple([card for pile in piles for card in self.piles.get(pile, ())])

    def onlookers(self, source: str, target: str) -> Audience:
        """Return the seats that can see either of two piles."""
        seats: list[int] = []
        for pile in (source, target):
            audience, owner = self.audiences.get(pile, ()), holder_of(pile)
            if owner is not None and self.visible and not self.visible[owner] and self.hands[owner]:
                audience = tuple([s for s in audience or range(len(self.hands)) if s != owner])
            if audience is None:
                return None
            seats += audience
        return audience_of(seats, len(self.hands))

    def move(self, event: Moved) -> None:
        """Move the cards that the event describes, and record the event."""
        source, target, cards = event.source, event.target, event.cards
        if source and not event.picked:
            self.piles[source] = self.cards(source)[len(cards) :]
        elif source:
            rest = [*self.cards(source)]
            for card in cards:
                if card not in rest:
                    _refuse_text(card)
                    raise ValueError(f"The pile '{source}' does not hold {listing(cards)}.")
                rest.remove(card)
            self._put(source, rest)
        below = self.cards(target)
        self._put(target, [*below, *cards] if event.bottom else [*cards, *below])
        self.log.record(event)

    def _put(self, pile: str, cards: list[Card]) -> None:
        if (seat := holder_of(pile)) is None:
            self.piles[pile] = tuple(cards)
        else:
            self.hands[seat] = sorted(cards)

    def reorder(self, pile: str, cards: Sequence[Card]) -> None:
        """Reorder a pile. Only the seats that can see the pile learn the new order."""
        self._put(pile, [*cards])
        self.log.record(Shuffled(None, pile))
        self.show_to_onlookers(pile)

    def show_to_onlookers(self, pile: str) -> None:
        audience, cards = self.onlookers(pile, pile), self.cards(pile)
        if cards and audience != ():
            self.log.record(Shown(audience, pile, cards))


def _refuse_text(card: object) -> None:
    if isinstance(card, str):
        raise ValueError(f"{card!r} is text. Write Card({card!r}).")
