"""Where the cards really lie, and the one operation that moves them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from mypy_extensions import mypyc_attr

from cardcore.engine.log import EventLog
from cardcore.model.cards import Card
from cardcore.model.events import Audience, Moved, Shown, Shuffled
from cardcore.model.piles import (
    ASIDE,
    REMOVED,
    STOCK,
    TURNED,
    UNDER_STOCK,
    WHOLE_STOCK,
    audience_of,
    hand_of,
    holder_of,
    pile_named,
)
from cardcore.model.wording import listing


@mypyc_attr(serializable=True)
class Layout:
    """Holds every pile but the unfinished trick, and records what happens to them."""

    def __init__(
        self,
        hands: list[list[Card]],
        piles: dict[str, tuple[Card, ...]],
        audiences: dict[str, Audience],
        log: EventLog,
    ) -> None:
        self.hands = hands
        self.piles = piles
        """The other piles, top first. One that is missing is empty."""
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
        """The seats that can see either of two piles."""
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
        """Move the cards as an event says, and record it."""
        source, target, cards = event.source, event.target, event.cards
        if source and not event.picked:
            self.piles[source] = self.cards(source)[len(cards) :]
        elif source:
            rest = [*self.cards(source)]
            for card in cards:
                if card not in rest:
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
        """Put the cards of a pile in another order, which only those who can see it know."""
        self._put(pile, [*cards])
        self.log.record(Shuffled(None, pile))
        self.show_to_onlookers(pile)

    def show_to_onlookers(self, pile: str) -> None:
        audience, cards = self.onlookers(pile, pile), self.cards(pile)
        if cards and audience != ():
            self.log.record(Shown(audience, pile, cards))


@mypyc_attr(serializable=True)
class Draft:
    """Holds the hands, the stock and the cards aside, in the form in which a phase may edit them.

    Whatever it has changed is then carried out as moves, so that the events are complete.
    """

    def __init__(self, layout: Layout) -> None:
        self.hands = [hand.copy() for hand in layout.hands]
        self.stock: tuple[Card, ...] | None = None
        self.aside: tuple[Card, ...] | None = None

    def carry_out(self, layout: Layout) -> None:
        if self.stock is None and self.aside is None and self.hands == layout.hands:
            return
        wanted = self._wanted(layout)
        now = {pile: Counter(layout.cards(pile)) for pile in (*wanted, REMOVED)}
        spare = {pile: held - Counter(wanted.get(pile, ())) for pile, held in now.items()}
        routes: dict[tuple[str, str], list[Card]] = {}
        for target, cards in wanted.items():
            for card in (Counter(cards) - now[target]).elements():
                source = next((pile for pile, left in spare.items() if left[card] > 0), "")
                spare.get(source, Counter()).subtract([card])
                routes.setdefault((source, target), []).append(card)
        routes |= {(pile, REMOVED): [*spare[pile].elements()] for pile in wanted}
        for (source, target), moved in routes.items():
            if moved:
                top = holder_of(source) is None and [*layout.cards(source)[: len(moved)]] == moved
                seen_by = layout.onlookers(source, target)
                layout.move(Moved(seen_by, source, target, len(moved), (*moved,), not top, True))
        for pile, cards in wanted.items():
            if holder_of(pile) is None and layout.cards(pile) != cards:
                layout.reorder(pile, cards)
        layout.hands = [hand.copy() for hand in self.hands]
        self.stock = self.aside = None

    def _wanted(self, layout: Layout) -> dict[str, tuple[Card, ...]]:
        """The cards that each pile should hold. Those at the ends of the stock may lie face up."""
        stock = layout.joined(WHOLE_STOCK) if self.stock is None else self.stock
        aside = [*(layout.joined((TURNED, ASIDE)) if self.aside is None else self.aside)]
        if self.aside is None:
            # A turned card that has left the top of the stock is wherever the phase has put it.
            for card in layout.cards(TURNED):
                if card not in stock[: len(aside)] and self._has_a_place(card, stock):
                    aside.remove(card)
        top = 0
        while top < len(stock) and stock[top] in aside:
            aside.remove(stock[top])
            top += 1
        under = layout.cards(UNDER_STOCK)
        while under and stock[top:][-len(under) :] != under:
            under = under[1:]
        wanted = {hand_of(seat): tuple(hand) for seat, hand in enumerate(self.hands)}
        wanted |= {TURNED: stock[:top], STOCK: stock[top : len(stock) - len(under)]}
        return wanted | {UNDER_STOCK: under, ASIDE: tuple(aside)}

    def _has_a_place(self, card: Card, stock: tuple[Card, ...]) -> bool:
        return card in stock or any(card in hand for hand in self.hands)
