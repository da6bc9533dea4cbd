"""`deck`: which cards are used, and how they rank."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated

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
from cardcore_rules.common.values import (
    ALWAYS,
    ByPlayers,
    Cards,
    card_name,
    read_suit,
    suit_name,
    words_of,
)

MAX_COPIES = 8
MAX_SUITS = 32
MAX_CARDS = 1000
WIZARD, JESTER = Card.special("wizard"), Card.special("jester")


def _read_ranks(value: object) -> tuple[int, ...]:
    text = "" if isinstance(value, list) else re.sub(r" ?(\.\.|[-–]|\bto\b) ?", "..", scalar(value))
    words = value if isinstance(value, list) else text.replace(",", " ").split()
    ranks: list[int] = []
    for word in words:
        ends = [read_rank(end) for end in scalar(word).replace("-", "..").split("..", 1)]
        ranks += range(max(ends), min(ends) - 1, -1)
    return tuple(ranks)


class DeckOptions(Section):
    """Sets the cards. By default 52, ace high."""

    key = "deck"

    ranks: Annotated[tuple[int, ...], read_by(_read_ranks, "array", "string", "integer")] = Field(
        tuple(range(14, 1, -1)),
        description=(
            "The ranks, highest first: `A 3 K Q J 7`. They run from 0 to 99, where `J` to `A` are "
            "11 to 14. In a range, such as `A..7` or `0..15`, the largest is highest."
        ),
    )
    suits: Annotated[tuple[Suit, ...], words_of(read_suit)] = Field(
        tuple(Suit),
        max_length=MAX_SUITS,
        description="Any of the standard four, and names of your own: `[S, H, stars]`.",
    )
    remove: Maybe[Cards] = Field(None, description="Cards taken out of each copy: `[6S, 6C]`.")
    copies: ByPlayers = Field(
        ALWAYS, description="Decks shuffled together; a formula of `players`."
    )
    size: Maybe[ByPlayers] = Field(
        None, description="Keep only this many of the highest suited cards; a formula of `players`."
    )
    wizards: int = Field(0, ge=0, le=32, description="Cards that may always be played, and win.")
    jesters: int = Field(0, ge=0, le=32, description="Cards that may always be played, and lose.")

    @model_validator(mode="before")
    @classmethod
    def _no_jokers(cls, data: object) -> object:
        if isinstance(data, dict) and "jokers" in data:
            message = "Jokers have a section of their own. Write 'jokers: 2' with no indent."
            raise RuleError(message, "jokers")
        return data

    @field_validator("ranks", "suits")
    @classmethod
    def _each_once(cls, values: tuple[object, ...]) -> tuple[object, ...]:
        if not values or len(set(values)) < len(values):
            raise ValueError("Name at least one, and each only once. For two decks, set 'copies'.")
        return values

    @hookimpl
    def cardcore_cards(self, players: int) -> Sequence[Card]:
        # `size` cuts from the end.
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
                f"{players} players would need {size} cards of {len(cards)}. "
                "Change 'size' or 'players'.",
                *("deck", "size"),
            )
        if size > MAX_CARDS:
            message = f"{size:,} suited cards are past the limit of {MAX_CARDS:,}. Use fewer."
            raise RuleError(message, "deck")
        return cards[:size] + [WIZARD] * self.wizards + [JESTER] * self.jesters

    @hookimpl
    def cardcore_ranking(self, cards: Sequence[Card]) -> Mapping[Card, Ranking]:
        # The standard cards count down from the ace, whichever of them are used.
        standard = all(is_standard(Card.of(r, suit)) for r in self.ranks for suit in self.suits)
        heights = range(14, 0, -1) if standard else sorted(self.ranks, reverse=True)
        order = dict(zip(self.ranks, heights, strict=False))
        if all(rank == height for rank, height in order.items()):
            # Cards that a plugin adds, of other ranks, have an obvious place.
            order = {card.rank: card.rank for card in cards}
        suited = {c: Ranking(c.suit, order[c.rank]) for c in cards if c.suit and c.rank in order}
        return suited | {WIZARD: Ranking(None, 1), JESTER: Ranking(None, 0)}

    def describe(self, rules: Rules) -> Iterable[str]:
        deck = rules.deck
        # Another plugin may have ranked the cards anew. A rank that is all jokers comes last.
        heights = {c.rank: r.rank for c, r in deck.ranking.items() if c.suit and r.suit == c.suit}
        held = {card.rank for card in deck.ranking if card.suit}
        listed = dict.fromkeys([*(rank for rank in self.ranks if rank in held), *sorted(held)])
        ranks = sorted(listed, key=lambda rank: -heights.get(rank, -1))
        shown = " ".join(map(deck.rank_text, ranks))
        yield f"The deck has {counted(len(deck.cards), 'card')}, ranking {shown}."
        added = (suit for suit in deck.suits if suit not in [*Suit])
        if {*(suits := dict.fromkeys([*self.suits, *added]))} != {*Suit}:
            verb = "suits are" if len(suits) > 1 else "only suit is"
            yield f"The {verb} {listing(map(suit_name, suits))}."
        if (copies := self.copies({"players": rules.players})) > 1:
            yield f"{copies} decks are shuffled together."
        pack = (Card.of(rank, suit) for rank in ranks if rank in self.ranks for suit in self.suits)
        if missing := [card_name(card, deck) for card in pack if card not in deck.ranking]:
            yield f"It lacks {listing(missing)}."
        if self.wizards:
            yield (
                f"It includes {counted(self.wizards, 'wizard')}. A wizard may always be played and "
                "beats every other kind of card; after a led wizard any card may follow."
            )
        if self.jesters:
            yield (
                f"It includes {counted(self.jesters, 'jester')}. A jester may always be played and "
                "loses to every other kind of card; after a led jester the next card acts as the "
                "lead."
            )
