"""`seating`: direction, dealers and partnerships."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import ClassVar, Literal

from pydantic import Field

from cardcore import Card, DealResult, Rules, Section, Table, hookimpl
from cardcore.errors import DoesNotFit, listing
from cardcore.options import Maybe
from cardcore.rules import FirstDealer, NextDealer

# A deck of one rank would tie for ever.
_MOST_CUTS = 100


def cut(table: Table, decks: Iterator[Sequence[Card]]) -> int:
    """The highest card deals, and those who tie for it cut again."""

    def height(card: Card) -> int:
        suit, rank = table.deck.ranking[card]
        return rank + 100 if suit is None and rank > 0 else rank

    seats = list(range(table.players))
    for deck in islice(decks, _MOST_CUTS):
        heights = [height(card) for card in deck[: len(seats)]]
        seats = [seat for seat, cut in zip(seats, heights, strict=True) if cut == max(heights)]
        if len(seats) == 1:
            break
    return seats[0]


class Seating(Section):
    """Who sits with whom, and who deals."""

    key = "seating"
    synonyms: ClassVar = {"counterclockwise": "anticlockwise", "next": "in-turn"}

    direction: Literal["clockwise", "anticlockwise"] = Field(
        "clockwise", description="The direction of dealing, bidding and play."
    )
    first_dealer: Literal["cut", "last-seat"] = Field(
        "cut", description="The highest cut deals first, or the last seat does."
    )
    next_dealer: Literal["in-turn", "last-trick-winner", "same"] = Field(
        "in-turn", description="Who deals next."
    )
    sides: Maybe[int] = Field(
        None, description="The number of partnerships, seated alternately. By default, none."
    )

    @hookimpl
    def cardcore_clockwise(self) -> bool:
        return self.direction == "clockwise"

    @hookimpl
    def cardcore_sides(self, players: int) -> Iterable[Iterable[int]]:
        sides = players if self.sides is None else self.sides
        if sides < 2 or players % sides:
            raise DoesNotFit(
                f"{players} players cannot form {sides} equal, opposing sides. "
                "Change 'sides' or 'players'.",
                *("seating", "sides"),
            )
        return [range(side, players, sides) for side in range(sides)]

    @hookimpl
    def cardcore_first_dealer(self, table: Table) -> FirstDealer:
        return partial(cut, table) if self.first_dealer == "cut" else lambda _: table.players - 1

    @hookimpl
    def cardcore_next_dealer(self, table: Table) -> NextDealer:
        step, winner_deals = self.next_dealer != "same", self.next_dealer == "last-trick-winner"

        def next_dealer(result: DealResult) -> int:
            if winner_deals and result.tricks:
                return result.tricks[-1].winner
            return (result.dealer + step) % table.players

        return next_dealer

    def describe(self, rules: Rules) -> Iterable[str]:
        way = "left" if rules.clockwise else "right"
        if len(rules.sides) < rules.players:
            sides = " against ".join(f"seats {listing(side)}" for side in rules.sides)
            yield f"Partners play together: {sides}."
        yield f"Play runs {self.direction}, and eldest is the player on the dealer's {way}."
        yield {
            "cut": "The players cut, and the highest card deals first; ties cut again.",
            "last-seat": "The last seat deals first.",
        }[self.first_dealer]
        yield {
            "in-turn": f"The deal passes to the {way}.",
            "last-trick-winner": "The winner of the last trick deals next.",
            "same": "The same player deals throughout.",
        }[self.next_dealer]
