"""Card points that depend on more than the cards: on trump, captures, the kitty, the last trick."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cardcore import Card, Deck, State, Suit, Trick
from cardcore.rulekit import CardPoints, Tables
from cardcore_rules.contracts.auction.kitty import kitty_cards
from cardcore_rules.contracts.declarer import DECLARER
from cardcore_rules.points.cards.honours import Honour


@dataclass(frozen=True)
class Counting(CardPoints):
    """Counts the card points and honours of a deal. Called as a scoring, it returns the points."""

    by_trump: Mapping[Suit | None, Mapping[Card, int]]
    """The points of every card under each trump that changes them."""
    last_trick: int
    captures: Mapping[tuple[str, str], int]
    """The bonus for each `(winning card, captured card)` pair of names."""
    kitty_for: str
    honours: tuple[Honour, ...]

    def under(self, trump: Suit | None) -> Mapping[Card, int]:
        return self.by_trump.get(trump, self.points)

    def of_trick(self, trick: Trick, trump: Suit | None = None) -> int:
        points = super().of_trick(trick, trump)
        if self.captures and trick.winner is not None:
            calls, best = dict(trick.calls), trick.seats.index(trick.winner)
            # A card matches both its own name and the name that it was played as.
            names = [
                {str(card).lower(), calls.get(place, "").partition(" ")[0]}
                for place, card in enumerate(trick.cards)
            ]
            others = names[:best] + names[best + 1 :]
            for (winner, loser), bonus in self.captures.items():
                if winner in names[best]:
                    points += bonus * sum(loser in own for own in others)
        return points

    def at_end(self, state: State) -> Sequence[int]:
        taken = self.taken(state.tricks, state.trump)
        if not state.tricks:
            return taken
        last, declarer = state.tricks[-1].winner, state.details.get(DECLARER)
        if last is not None:
            taken[last] += self.last_trick
        owner = {"last-trick": last, "declarer": declarer}.get(self.kitty_for)
        if self.kitty_for == "defenders" and declarer is not None:
            owner = next((side[0] for side in state.sides if declarer not in side), None)
        if owner is not None:
            taken[owner] += sum(self.under(state.trump).get(c, 0) for c in kitty_cards(state))
        return taken

    @property
    def is_by_trick(self) -> bool:
        return not (
            self.last_trick or self.honours or self.carry_over or self.kitty_for != "nobody"
        )

    def limits(self, deck: Deck) -> tuple[int, int]:
        tables = [self.points, *self.by_trump.values()]
        lows, highs = zip(*(CardPoints(t, self.sides).limits(deck) for t in tables), strict=True)
        # No card is captured more often than there are special cards, or copies of one card.
        most = max(
            sum(map(deck.cards.count, deck.suited(None))), *map(deck.cards.count, deck.ranking)
        )
        extras = [self.last_trick, *(bonus * most for bonus in self.captures.values())]
        return min(lows) + sum(min(n, 0) for n in extras), max(highs) + sum(
            max(n, 0) for n in extras
        )

    def honours_at_end(self, state: State) -> list[int]:
        """Return the points that each seat scores for honours."""
        points = [0] * len(state.won)
        for honour in self.honours:
            for seat in honour.scored(state):
                points[seat] += honour.points
        return points

    def honour_limits(self, deck: Deck) -> tuple[int, int]:
        points = [honour.points * honour.most(deck) * len(self.sides[0]) for honour in self.honours]
        return sum(min(n, 0) for n in points), sum(max(n, 0) for n in points)

    def __call__(self, state: State) -> Sequence[int]:
        return by_side(state, self.at_end(state))

    def tabulate(self, tables: Tables) -> bool:
        tables.card_points, tables.points_by_trump = self.points, self.by_trump
        tables.last_trick, tables.captures = self.last_trick, self.captures
        tables.kitty_for, tables.formula = self.kitty_for, "points"
        tables.carry_over, tables.honours = self.carry_over, {}
        return all(tables.add(honour) for honour in self.honours)


def by_side(state: State, values: Sequence[int]) -> list[int]:
    """Return, for each seat, the sum of `values` over its side."""
    sums = {seat: sum(values[s] for s in side) for side in state.sides for seat in side}
    return [sums[seat] for seat in range(len(values))]


@dataclass(frozen=True)
class HonourScores:
    """Adds the honours to the score, in games whose formulas do not use them."""

    counting: Counting

    def __call__(self, state: State) -> Sequence[int]:
        return by_side(state, self.counting.honours_at_end(state))

    def tabulate(self, tables: Tables) -> bool:
        tables.formula = "honours"
        return True
