"""`seating`: direction, dealers and partnerships."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import ClassVar, Literal

from pydantic import Field

from cardcore import Card, DealResult, DoesNotFit, RuleError, Rules, Section, Table, hookimpl
from cardcore.rulekit import Maybe, Tables, listing
from cardcore_rules.common.answers import FirstDealer
from cardcore_rules.common.places import LOSERS, PLACE_NUMBERS, has_bouts, has_places, places_in

# A deck of one rank would tie for ever.
_MOST_CUTS = 100


@dataclass(frozen=True)
class Cut:
    """Chooses the first dealer by cutting. The highest card deals, and tied players cut again."""

    table: Table

    def height(self, card: Card) -> int:
        suit, rank = self.table.deck.ranking[card]
        return rank + 100 if suit is None and rank > 0 else rank

    def __call__(self, decks: Iterator[Sequence[Card]]) -> int:
        seats = list(range(self.table.players))
        for deck in islice(decks, _MOST_CUTS):
            heights = [self.height(card) for card in deck[: len(seats)]]
            seats = [seat for seat, cut in zip(seats, heights, strict=True) if cut == max(heights)]
            if len(seats) == 1:
                break
        return seats[0]

    def tabulate(self, tables: Tables) -> bool:
        heights = {card: self.height(card) for card in self.table.deck.cards}
        return tables.game.fill(most_cuts=_MOST_CUTS, heights=heights)


@dataclass(frozen=True)
class FixedDealer:
    """Chooses a fixed seat as the first dealer."""

    seat: int

    def __call__(self, decks: Iterator[Sequence[Card]]) -> int:
        return self.seat

    def tabulate(self, tables: Tables) -> bool:
        return tables.game.fill(first_dealer=self.seat)


@dataclass(frozen=True)
class NextDealer:
    """Chooses the next dealer by `rule`, which is a value of the key `next_dealer`."""

    rule: str
    players: int

    def __call__(self, result: DealResult) -> int:
        rule, players = self.rule, self.players
        in_turn = ((result.dealer + 1 + step) % players for step in range(players))
        if rule == "last-place" and LOSERS in result.details:
            return min(in_turn, key=lambda seat: seat not in result.details[LOSERS])
        if rule in PLACE_NUMBERS:
            return places_in(result.details)[PLACE_NUMBERS[rule]]
        if rule == "lowest-total":
            return min(in_turn, key=result.totals.__getitem__)
        if rule == "last-trick-winner" and result.tricks:
            last = result.tricks[-1]
            return last.leader if last.winner is None else last.winner
        return (result.dealer + (rule != "same")) % players

    def tabulate(self, tables: Tables) -> bool:
        return self.rule not in PLACE_NUMBERS and tables.game.fill(next_dealer=self.rule)


@dataclass(frozen=True)
class DealerUntilWin:
    """Keeps the same dealer until that player has the best score in a deal."""

    def __call__(self, result: DealResult) -> int:
        scores, dealer = result.scores, result.dealer
        return (dealer + (scores[dealer] == max(scores) > min(scores))) % len(scores)


class Seating(Section):
    """`seating` sets the direction of play, the partnerships, and who deals."""

    key = "seating"
    synonyms: ClassVar = {"counterclockwise": "anticlockwise", "next": "in-turn"}

    direction: Literal["clockwise", "anticlockwise"] = Field(
        "clockwise", description="The direction of dealing, bidding and play."
    )
    first_dealer: Literal["cut", "last-seat"] = Field(
        "cut",
        description="Who deals first: the player who cuts the highest card, or the last seat.",
    )
    next_dealer: Literal[
        "in-turn",
        "last-trick-winner",
        "same",
        "after-win",
        "lowest-total",
        "first-place",
        "third-place",
        "last-place",
    ] = Field(
        "in-turn",
        description="Who deals next. With `after-win`, the deal passes on only when the dealer "
        "has the best score in it. The choices that name a place need `climb`, except that "
        "`last-place` also works with `bouts`.",
    )
    sides: Maybe[int] = Field(
        None,
        description="The number of partnerships. Their players sit alternately. By default there "
        "are no partners.",
    )

    @hookimpl
    def cardcore_clockwise(self) -> bool:
        return self.direction == "clockwise"

    @hookimpl
    def cardcore_sides(self, players: int) -> Iterable[Iterable[int]]:
        sides = players if self.sides is None else self.sides
        if sides < 2 or players % sides:
            raise DoesNotFit(
                f"{players} players cannot form {sides} equal, opposing sides. Change 'sides' or "
                "'players'.",
                *("seating", "sides"),
            )
        return [range(side, players, sides) for side in range(sides)]

    @hookimpl
    def cardcore_first_dealer(self, table: Table) -> FirstDealer:
        return Cut(table) if self.first_dealer == "cut" else FixedDealer(table.players - 1)

    @hookimpl
    def cardcore_next_dealer(self, table: Table) -> Callable[[DealResult], int]:
        if self.next_dealer == "after-win":
            return DealerUntilWin()
        return NextDealer(self.next_dealer, table.players)

    def check(self, rules: Rules) -> None:
        path, climbing = ("seating", "next_dealer"), has_places(rules)
        if has_bouts(rules):
            if self.next_dealer in ("last-trick-winner", "first-place", "third-place"):
                message = "Bouts have a loser, but no tricks or winner. Write 'last-place'."
                raise RuleError(message, *path)
        elif self.next_dealer in PLACE_NUMBERS and not climbing:
            raise RuleError("Only a game with 'climb' has places. Write 'in-turn'.", *path)
        if self.next_dealer == "last-trick-winner" and climbing:
            raise RuleError("A climbing game has no tricks. Write 'first-place'.", *path)
        if PLACE_NUMBERS.get(self.next_dealer, 0) >= rules.players:
            raise DoesNotFit("2 players have no third place. Write 'last-place'.", *path)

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
            "after-win": f"The deal passes to the {way} only when the dealer has scored the most.",
            "same": "The same player deals throughout.",
            "lowest-total": "The player with the lowest total deals next; of equals, the first "
            "after the last dealer.",
            "first-place": "Whoever was first deals next.",
            "third-place": "Whoever was third deals next.",
            "last-place": "Whoever was last deals next.",
        }[self.next_dealer]
        if self.next_dealer == "last-place" and has_bouts(rules):
            yield f"After a drawn deal, the deal passes to the {way}."
