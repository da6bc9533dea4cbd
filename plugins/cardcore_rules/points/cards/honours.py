"""Honours: points for holding or taking certain cards, such as the king and queen of trumps."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Self

from pydantic import Field, model_validator

from cardcore import Card, Deck, RuleError, State, Suit
from cardcore.rulekit import HonourSet, Options, Tables, fold, listing, read_rank
from cardcore_rules.common.card_names import (
    CardName,
    card_under,
    check_name,
    in_words,
    read_card_name,
)
from cardcore_rules.common.values import Whole, rank_name, words_of

_HIGHEST, _LOWEST = "highest-trump", "lowest-trump"
Part = CardName | int | str
"""A card, a rank in any one suit, or the highest or lowest trump that was played."""


def _read_part(text: str) -> Part:
    for word in (_HIGHEST, _LOWEST):
        if fold(text) == fold(word):
            return word
    try:
        return read_rank(text)
    except ValueError:
        return read_card_name(text)


def _is_rank(part: Part) -> bool:
    return type(part) is int


Parts = Annotated[tuple[Part, ...], words_of(_read_part)]


class Honour(Options):
    """Awards points for holding or taking a set of cards."""

    held: Parts = Field(
        (),
        max_length=52,
        description="Cards that must all have been played by one player, such as "
        "`trump-K trump-Q`. Ranks alone, such as `K Q`, must be in one suit, and score once for "
        "each such suit. `highest-trump` and `lowest-trump` are the highest and lowest trumps "
        "played in the deal.",
    )
    taken: Parts = Field(
        (),
        max_length=52,
        description="Cards that one side must have taken in its tricks. Use either this or `held`.",
    )
    points: Whole = Field(description="The points that the side scores for these cards.")

    @model_validator(mode="after")
    def _has_one_set(self) -> Self:
        if bool(self.held) == bool(self.taken):
            raise ValueError("Name the cards under either 'held' or 'taken'.")
        if len({*map(_is_rank, self.held + self.taken)}) > 1:
            raise ValueError(
                "Write either ranks, such as K Q, or cards, such as KS QS, and not both."
            )
        return self

    def check(self, deck: Deck, *path: str | int) -> None:
        parts, copies = self.held + self.taken, max(map(deck.cards.count, deck.ranking))
        if max(map(parts.count, parts)) > copies:
            message = (
                "The deck does not have that many copies of one card. For one card of each suit, "
                "write AS AH AD AC."
            )
            raise RuleError(message, *path)
        for part in parts:
            if isinstance(part, CardName):
                check_name(part, deck.ranking, *path)
            elif isinstance(part, int):
                check_name(read_card_name(f"trump-{part}"), deck.ranking, *path)

    def most(self, deck: Deck) -> int:
        """Return the most times that this honour can score in one deal."""
        return len(deck.suits) if _is_rank((self.held + self.taken)[0]) else 1

    def _named(self, deck: Deck, trump: Suit | None) -> Iterator[list[Card | None]]:
        """Yield each set of cards that scores, leaving out the highest and the lowest trump."""
        parts = [part for part in self.held + self.taken if not isinstance(part, str)]
        for suit in (deck.suits or [*Suit])[: self.most(deck)]:
            yield [
                card_under(part, trump) if isinstance(part, CardName) else Card.of(part, suit)
                for part in parts
            ]

    def _sets(self, state: State) -> Iterator[list[Card | None]]:
        parts, deck = self.held + self.taken, state.rules.deck.under(state.trump)
        played = (card for trick in state.tricks for card in trick.cards)
        trumps = [card for card in played if state.trump and card in deck.suited(state.trump)]
        trumps.sort(key=lambda card: deck.ranking[card].rank)
        ends = [trumps[-(p == _HIGHEST)] if trumps else None for p in parts if isinstance(p, str)]
        return (cards + ends for cards in self._named(deck, state.trump))

    def tabulate(self, tables: Tables) -> bool:
        """Add the honour to the tables.

        Return False if it may need two copies of one card, which the tables cannot express.
        """
        parts, honours = self.held + self.taken, {**tables.honours}
        ends = [part for part in parts if isinstance(part, str)]
        for trump, deck in tables.decks.items():
            for named in self._named(deck, trump):
                cards = frozenset(card for card in named if card and card in deck.ranking)
                is_possible = len(cards) + len({*ends}) == len(parts)
                unsure = cards | deck.suited(trump) if trump and ends else cards
                may_repeat = len({*named}) < len(named) or (ends and len(parts) > 1)
                if may_repeat and any(deck.cards.count(card) > 1 for card in unsure):
                    return False
                own = HonourSet(
                    self.points, cards, bool(self.taken), _HIGHEST in ends, _LOWEST in ends
                )
                honours[trump] = [*honours.get(trump, ()), *[own] * is_possible]
        tables.honours = honours
        return True

    def scored(self, state: State) -> Iterator[int]:
        """Yield the scoring seat once for each time that the honour scores."""
        cards: list[list[Card]] = [[] for _ in state.won]
        for trick in state.tricks:
            for seat, card in zip(trick.seats, trick.cards, strict=True):
                if self.held or trick.winner is not None:
                    cards[seat if self.held else trick.winner or 0].append(card)
        groups: Sequence[Sequence[int]] = (
            [[s] for s in range(len(cards))] if self.held else state.sides
        )
        for wanted in self._sets(state):
            for seats in groups:
                own = [card for seat in seats for card in cards[seat]]
                if all(card and own.count(card) >= wanted.count(card) for card in wanted):
                    yield seats[0]

    def in_words(self, deck: Deck) -> str:
        def words(part: Part) -> str:
            if isinstance(part, str):
                return f"the {part.replace('-', ' ')} in play"
            return (
                in_words(part, deck)
                if isinstance(part, CardName)
                else f"the {rank_name(part, deck)}"
            )

        parts = self.held + self.taken
        cards = listing(map(words, parts)) + " of one suit" * _is_rank(parts[0])
        return f"{self.points} for {'holding' if self.held else 'taking'} {cards}"
