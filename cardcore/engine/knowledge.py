"""Computes what a seat knows about the cards' locations from the events that it saw.

Views, samples and replays all rely on this one implementation.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Final

from mypy_extensions import mypyc_attr

from cardcore.model.cards import Card
from cardcore.model.events import (
    Audience,
    CardPlayed,
    Event,
    Exposed,
    Moved,
    Noted,
    Shown,
    Shuffled,
    TrickEnded,
)
from cardcore.model.picklable import Picklable
from cardcore.model.piles import STOCK, TAKEN, TRICK, hand_of, holder_of

Slot = Card | frozenset[Card]
"""One position in a pile: the card known to be there, or the set of cards that cannot be."""
_UNKNOWN: Final[frozenset[Card]] = frozenset()


@mypyc_attr(serializable=True)
class Knowledge(Picklable):
    """Holds what a seat knows: the slots of each pile, top first, and its notes.

    It is immutable once built. It omits the cards that the seat was dealt, which the view adds.
    """

    def __init__(self, deck: tuple[Card, ...], piles: dict[str, tuple[Slot, ...]]) -> None:
        self.deck = deck
        self.piles = piles
        self.notes: dict[str, Any] = {}
        self.exposed: dict[str, Audience] = {}

    @staticmethod
    def at_the_deal(deck: tuple[Card, ...], sizes: Sequence[int]) -> Knowledge:
        """Return the knowledge at the start of a deal with hands of these sizes."""
        piles: dict[str, tuple[Slot, ...]] = {
            hand_of(seat): (_UNKNOWN,) * size for seat, size in enumerate(sizes)
        }
        piles[STOCK] = (_UNKNOWN,) * (len(deck) - sum(sizes))
        return Knowledge(deck, piles)

    def after(self, events: Iterable[Event | None]) -> Knowledge:
        """Return the knowledge after further events, each filtered by `Event.as_seen_by`."""
        later = Knowledge(self.deck, self.piles.copy())
        later.notes, later.exposed = self.notes, self.exposed
        for event in events:
            later._learn(event)
        return later

    def slots(self, pile: str) -> tuple[Slot, ...]:
        """Return the slots of a pile, top first."""
        return self.piles.get(pile, ())

    def known(self, pile: str) -> tuple[Card, ...]:
        """Return the cards that are known to be in a pile."""
        if not (slots := self.slots(pile)):
            return ()
        return tuple([slot for slot in slots if not isinstance(slot, frozenset)])

    def _learn(self, event: Event | None) -> None:
        if isinstance(event, CardPlayed):
            self._pick(hand_of(event.owner), event.move)
            self.piles[TRICK] = (*self.slots(TRICK), event.move)
        elif isinstance(event, TrickEnded):
            self.piles[TAKEN] = self.piles.pop(TRICK, ()) + self.slots(TAKEN)
        elif isinstance(event, Moved):
            moved, target = self._take(event), self.slots(event.target)
            at_the_end = event.bottom or holder_of(event.target) is not None
            self.piles[event.target] = target + moved if at_the_end else moved + target
        elif isinstance(event, Shown):
            self._show(event.pile, event.cards)
        elif isinstance(event, Shuffled):
            self._mix(event.pile)
        elif isinstance(event, Noted):
            self.notes = self.notes | {event.key: event.value}
        elif isinstance(event, Exposed):
            self.exposed = self.exposed | {event.pile: event.audience}

    def _take(self, event: Moved) -> tuple[Slot, ...]:
        """Remove the moved cards from their source pile, and return their slots."""
        source, count = event.source, event.count
        if not source:
            return event.cards or (_UNKNOWN,) * count
        if event.picked and event.cards:
            for card in event.cards:
                self._pick(source, card)
            return event.cards
        # A whole pile that goes to a hand needs no order, so its known cards stay known.
        if event.picked and (count < len(self.slots(source)) or holder_of(event.target) is None):
            self._mix(source)
        slots = self.slots(source)
        self.piles[source] = slots[count:]
        return event.cards or slots[:count]

    def _pick(self, pile: str, card: Card) -> None:
        """Remove a card that was seen to leave a pile. Of identical cards, the top one leaves."""
        slots = self.slots(pile)
        place = slots.index(card) if card in slots else -1
        if holder_of(pile) is None:
            above = slots[:place] if place >= 0 else slots
            may_be_hidden = place < 0 or self.deck.count(card) > 1
            if may_be_hidden and any(isinstance(s, frozenset) and card not in s for s in above):
                # The card's position was unknown, so it is also unknown which cards moved up.
                self._mix(pile)
                slots = self.slots(pile)
                place = slots.index(card) if card in slots else -1
        if place >= 0:
            self.piles[pile] = slots[:place] + slots[place + 1 :]
        else:
            self.piles[pile] = _without_room_for(card, slots)

    def _show(self, pile: str, cards: tuple[Card | None, ...]) -> None:
        slots = self.slots(pile)
        if holder_of(pile) is None:
            shown = [slots[place] if card is None else card for place, card in enumerate(cards)]
            self.piles[pile] = (*shown, *slots[len(shown) :])
            return
        known = [*self.known(pile)]
        for card in cards:
            if card in known:
                known.remove(card)
            elif card is not None:
                slots = (*_without_room_for(card, slots), card)[-len(slots) :]
        self.piles[pile] = slots

    def _mix(self, pile: str) -> None:
        """Forget the order of a pile, but remember which cards it contains."""
        slots, lost = self.slots(pile), frozenset(self.known(pile))
        if len(set(slots)) < 2:
            return
        unknown = [slot for slot in slots if isinstance(slot, frozenset)]
        barred = frozenset(self.deck).intersection(*unknown) - lost
        if lost:
            placed = [card for name in self.piles for card in self.known(name)]
            here = frozenset([c for c in lost if placed.count(c) >= self.deck.count(c)])
            for name, others in self.piles.items():
                wider: dict[Slot, Slot] = {
                    s: s | here for s in {*others} if isinstance(s, frozenset)
                }
                self.piles[name] = tuple([wider.get(slot, slot) for slot in others])
        self.piles[pile] = (barred,) * len(slots)


def _without_room_for(card: Card, slots: tuple[Slot, ...]) -> tuple[Slot, ...]:
    """Return the slots that remain once an unknown slot has turned out to hold `card`."""
    if slots and not any(slots):
        return slots[1:]
    fitting = [slot for slot in slots if isinstance(slot, frozenset) and card not in slot]
    if not fitting:
        return slots[1:]
    tightest = max(fitting, key=len)
    place = slots.index(tightest)
    # The card may have been in another slot, so relax the others to allow whatever the removed slot
    # could hold.
    looser: dict[Slot, Slot] = {slot: slot & tightest for slot in set(fitting)}
    return tuple([looser.get(slot, slot) for slot in slots[:place] + slots[place + 1 :]])
