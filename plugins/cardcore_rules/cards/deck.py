"""`deck`: which cards are used, and how they rank."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from cardcore import (
    Card,
    DoesNotFit,
    Ranking,
    RuleError,
    Rules,
    Section,
    Suit,
    hookimpl,
)
from cardcore.rulekit import Maybe, counted, is_standard, listing, read_by, read_rank, scalar
from cardcore_rules.cards.declared import MAX_COUNT
from cardcore_rules.cards.trump_order import ByTrumps, Rankings, reordered, suits_of
from cardcore_rules.common.values import (
    ALWAYS,
    ByPlayers,
    Cards,
    card_name,
    read_suit,
    suit_name,
    words_of,
)
from cardcore_rules.contracts.trump import may_have_trump

MAX_COPIES = 8
MAX_SUITS = 32
MAX_CARDS = 1000


def read_ranks(value: object, as_written: bool = False) -> tuple[int, ...]:
    """Parse a list of ranks and ranges of ranks.

    A range is expanded from high to low, unless `as_written` is true.
    """
    text = "" if isinstance(value, list) else re.sub(r" ?(\.\.|[-–]|\bto\b) ?", "..", scalar(value))
    words = value if isinstance(value, list) else text.replace(",", " ").split()
    ranks: list[int] = []
    for word in words:
        ends = [read_rank(end) for end in scalar(word).replace("-", "..").split("..", 1)]
        run = range(max(ends), min(ends) - 1, -1)
        ranks += reversed(run) if as_written and ends[0] < ends[-1] else run
    return tuple(ranks)


Ranks = Annotated[tuple[int, ...], read_by(read_ranks, "array", "string", "integer")]


class DeckOptions(Section):
    """`deck` sets the cards in use. The default is the standard 52, with aces high."""

    key = "deck"

    ranks: Ranks = Field(
        tuple(range(14, 1, -1)),
        description=(
            "The ranks from highest to lowest, such as `A 3 K Q J 7`. A rank is a number "
            "from 0 to 99, and `J`, `Q`, `K` and `A` mean 11 to 14. In a range, such as `A..7` or "
            "`0..15`, the largest number ranks highest."
        ),
    )
    trump_ranks: Maybe[Ranks] = Field(
        None,
        description="The order of the ranks in the trump suit, such as `J 9 A 10 K Q 8 7`. Any "
        "ranks that you leave out come below these, in their usual order.",
    )
    suits: Annotated[tuple[Suit, ...], words_of(read_suit)] = Field(
        tuple(Suit),
        max_length=MAX_SUITS,
        description="The suits, which may be standard ones or names of your own, such as "
        "`[S, H, stars]`.",
    )
    remove: Maybe[Cards] = Field(
        None, description="The cards to remove from each copy of the deck, such as `[6S, 6C]`."
    )
    copies: ByPlayers = Field(
        ALWAYS,
        description="The number of decks that are shuffled together. It may be a formula of "
        "`players`.",
    )
    size: Maybe[ByPlayers] = Field(
        None,
        description="The number of suited cards to use, counting from the highest. It may be a "
        "formula of `players`.",
    )
    wizards: int = Field(
        0,
        ge=0,
        le=MAX_COUNT,
        description="The number of wizards, which are special cards that beat all the suits.",
    )
    jesters: int = Field(
        0,
        ge=0,
        le=MAX_COUNT,
        description="The number of jesters, which are special cards that lose to all the suits.",
    )

    @model_validator(mode="before")
    @classmethod
    def _no_jokers(cls, data: object) -> object:
        if isinstance(data, dict) and "jokers" in data:
            message = (
                "Jokers have a section of their own. Write 'jokers: 2' at the top level, not "
                "under 'deck'."
            )
            raise RuleError(message, "jokers")
        return data

    @field_validator("ranks", "suits")
    @classmethod
    def _each_once(cls, values: tuple[object, ...]) -> tuple[object, ...]:
        if not values or len(set(values)) < len(values):
            raise ValueError(
                "The list needs at least one item, and each only once. For two decks, set 'copies'."
            )
        return values

    @model_validator(mode="after")
    def _trump_ranks_are_ranks(self) -> Self:
        own = self.trump_ranks or ()
        if len({*own}) < len(own) or {*own} - {*self.ranks}:
            raise RuleError(
                "Name only ranks that are in 'ranks', and name each once.", "trump_ranks"
            )
        return self

    def short_for(self) -> Mapping[str, Any]:
        cards = {
            name: {"count": count, relation: "suits"}
            for name, count, relation in [
                ("wizard", self.wizards, "beats"),
                ("jester", self.jesters, "loses_to"),
            ]
            if count
        }
        return {"special_cards": cards} if cards else {}

    @hookimpl
    def cardcore_cards(self, players: int) -> Sequence[Card]:
        # The cards are listed from the highest, because `size` drops cards from the end.
        standard = [suit for suit in reversed(Suit) if suit in self.suits]
        suits = dict.fromkeys([*standard, *self.suits])
        pack = [Card.of(rank, suit) for rank in self.ranks for suit in suits]
        for card in self.remove or ():
            if card not in pack:
                raise RuleError(
                    f"{card} is not in the deck. Take it off the list.", "deck", "remove"
                )
            pack.remove(card)
        copies = self.copies({"players": players}, "deck", "copies")
        if not 1 <= copies <= MAX_COPIES:
            raise RuleError(
                f"The limit is 1 to {MAX_COPIES} copies, not {copies}.", "deck", "copies"
            )
        cards = [card for card in pack for _ in range(copies)]
        size = self.size({"players": players}, "deck", "size") if self.size else len(cards)
        if not 1 <= size <= len(cards):
            raise DoesNotFit(
                f"{players} players would need {size} cards, but the deck has {len(cards)}. Change "
                "'size' or 'players'.",
                *("deck", "size"),
            )
        if size > MAX_CARDS:
            message = (
                f"{size:,} suited cards are past the limit of {MAX_CARDS:,}. Use fewer suits, "
                "ranks or copies."
            )
            raise RuleError(message, "deck")
        return cards[:size]

    @hookimpl
    def cardcore_ranking(self, cards: Sequence[Card]) -> Mapping[Card, Ranking]:
        # Standard cards get heights that count down from the ace's 14, whichever ranks are in use.
        standard = all(is_standard(Card.of(r, suit)) for r in self.ranks for suit in self.suits)
        heights = range(14, 0, -1) if standard else sorted(self.ranks, reverse=True)
        order = dict(zip(self.ranks, heights, strict=False))
        if all(rank == height for rank, height in order.items()):
            # The ranks are in their natural order, so cards of other ranks that a plugin adds can
            # be ranked too.
            order = {card.rank: card.rank for card in cards}
        return {c: Ranking(c.suit, order[c.rank]) for c in cards if c.suit and c.rank in order}

    @hookimpl
    def cardcore_trump_rankings(self, ranking: Rankings) -> ByTrumps | None:
        if not self.trump_ranks:
            return None
        return {suit: reordered(ranking, suit, self.trump_ranks) for suit in suits_of(ranking)}

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        if self.trump_ranks and not may_have_trump(rules):
            yield "trump_ranks", "No deal has a trump."

    def describe(self, rules: Rules) -> Iterable[str]:
        deck = rules.deck
        # Another plugin may have changed the ranking. A rank whose cards are all jokers is listed
        # last.
        heights = {c.rank: r.rank for c, r in deck.ranking.items() if c.suit and r.suit == c.suit}
        held = {card.rank for card in deck.ranking if card.suit}
        listed = dict.fromkeys([*(rank for rank in self.ranks if rank in held), *sorted(held)])
        ranks = sorted(listed, key=lambda rank: -heights.get(rank, -1))
        shown = " ".join(map(deck.rank_text, ranks))
        yield f"The deck has {counted(len(deck.cards), 'card')}, ranking {shown}."
        if self.trump_ranks:
            order = (rank for rank in dict.fromkeys([*self.trump_ranks, *ranks]) if rank in held)
            yield f"The trump suit ranks {' '.join(map(deck.rank_text, order))}."
        added = (suit for suit in deck.suits if suit not in [*Suit])
        if {*(suits := dict.fromkeys([*self.suits, *added]))} != {*Suit}:
            verb = "suits are" if len(suits) > 1 else "only suit is"
            yield f"The {verb} {listing(map(suit_name, suits))}."
        if (copies := self.copies({"players": rules.players})) > 1:
            yield f"{copies} decks are shuffled together."
        pack = (Card.of(rank, suit) for rank in ranks if rank in self.ranks for suit in self.suits)
        if missing := [card_name(card, deck) for card in pack if card not in deck.ranking]:
            yield f"It lacks {listing(missing)}."
