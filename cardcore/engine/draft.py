"""Converts a phase's direct edits of `hands`, `stock` and `aside` into recorded card moves."""

from __future__ import annotations

from collections import Counter

from mypy_extensions import mypyc_attr

from cardcore.engine.layout import Layout
from cardcore.model.cards import Card
from cardcore.model.events import Moved
from cardcore.model.picklable import Picklable
from cardcore.model.piles import (
    ASIDE,
    REMOVED,
    STOCK,
    TURNED,
    UNDER_STOCK,
    WHOLE_STOCK,
    hand_of,
    holder_of,
)


@mypyc_attr(serializable=True)
class Draft(Picklable):
    """Holds a phase's edited `hands`, `stock` and `aside`. The last two are None if unedited."""

    def __init__(self, layout: Layout) -> None:
        self.hands = [hand.copy() for hand in layout.hands]
        self.stock: tuple[Card, ...] | None = None
        self.aside: tuple[Card, ...] | None = None

    def carry_out(self, layout: Layout) -> None:
        """Move cards until the layout matches the edits. Cards left over go to `removed`."""
        has_hands = self.hands == layout.hands or [*map(sorted, self.hands)] == layout.hands
        if has_hands and self.stock is None and self.aside is None:
            return
        wanted = self._wanted(layout)
        now = {pile: Counter(layout.cards(pile)) for pile in [*wanted, REMOVED, *layout.piles]}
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
        self.stock = self.aside = None

    def _wanted(self, layout: Layout) -> dict[str, tuple[Card, ...]]:
        """Return the cards that each pile should hold.

        Cards at either end of the stock may be face up.
        """
        stock = layout.joined(WHOLE_STOCK) if self.stock is None else self.stock
        aside = [*(layout.joined((TURNED, ASIDE)) if self.aside is None else self.aside)]
        before = Counter(layout.joined([*WHOLE_STOCK, ASIDE, REMOVED]))
        after = Counter([*stock, *aside])
        for old, new in zip(layout.hands, self.hands, strict=True):
            before.update(old)
            after.update(new)
        # A card that is listed both in `aside` and in another pile lies face up in that pile.
        face_up = [*((after - before) & Counter(aside)).elements()]
        for card in face_up:
            aside.remove(card)
        top, under = 0, layout.cards(UNDER_STOCK)
        while top < len(stock) and stock[top] in face_up:
            face_up.remove(stock[top])
            top += 1
        under += tuple([card for card in stock[top:][-1:] if card in face_up])
        while under and stock[top:][-len(under) :] != under:
            under = under[1:]
        wanted = {hand_of(seat): tuple(hand) for seat, hand in enumerate(self.hands)}
        wanted |= {TURNED: stock[:top], STOCK: stock[top : len(stock) - len(under)]}
        return wanted | {UNDER_STOCK: under, ASIDE: tuple(aside)}
