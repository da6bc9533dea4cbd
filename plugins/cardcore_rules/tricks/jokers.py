"""`jokers`: cards that may always be played, and are called high or low."""

import re
from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from pydantic import ConfigDict, Field, field_validator

from cardcore import (
    Card,
    Deck,
    DoesNotFit,
    Position,
    Ranking,
    Rules,
    Section,
    Suit,
    Table,
    hookimpl,
)
from cardcore.rulekit import CALLS, Tables, counted, listing
from cardcore_rules.common.answers import LegalPlays, TrickWinner
from cardcore_rules.common.values import Cards, card_name

MAX_JOKERS = 32
JOKER = Card.special("joker")


def _named(position: Position) -> tuple[Suit, bool] | None:
    """The suit that a led joker named, and whether it was called high."""
    call = CALLS.get(dict(position.calls).get(0, ""))
    return (call.suit, call.high) if call and call.suit else None


def _lowest(deck: Deck, suit: Suit) -> Card:
    return min(deck.suited(suit), key=lambda card: deck.ranking[card].rank)


@dataclass(frozen=True)
class JokerPlays:
    """Gives the cards that may follow a led joker which has named a suit."""

    deck: Deck
    usual: LegalPlays

    def __call__(self, hand: Sequence[Card], position: Position) -> Sequence[Card]:
        deck, usual, named = self.deck, self.usual, _named(position)
        if named is None:
            return usual(hand, position)
        suit, high = named
        if high and (followers := [card for card in hand if card in deck.suited(suit)]):
            top = max(followers, key=lambda card: deck.ranking[card].rank)
            return [card for card in hand if card is top or card in deck.suited(None)]
        return usual(hand, position._replace(trick=(_lowest(deck, suit), *position.trick[1:])))

    def tabulate(self, tables: Tables) -> bool:
        # With a duty to beat or overtrump, what a joker counts as depends on more than tables say.
        return tables.add(self.usual) and tables.must_undertrump and not tables.must_beat


@dataclass(frozen=True)
class JokerCalls:
    """Gives the calls that may go with a card."""

    deck: Deck
    jokers: frozenset[Card]
    names_suit: bool

    def __call__(self, card: Card, position: Position) -> Sequence[str]:
        if card not in self.jokers:
            return ()
        if position.trick or not self.names_suit:
            return "high", "low"
        return tuple(f"{height} {suit}" for height in ("high", "low") for suit in self.deck.suits)

    def tabulate(self, tables: Tables) -> bool:
        tables.called, tables.names_suit = self.jokers, self.names_suit
        return self.deck.suited(None) == self.jokers


@dataclass(frozen=True)
class JokerWinner:
    """Gives the place of the winning card, in a trick that may hold jokers."""

    deck: Deck
    usual: TrickWinner

    def __call__(self, position: Position) -> int | None:
        high = [place for place, text in position.calls if text in CALLS and CALLS[text].high]
        named = _named(position)
        if high and (high[-1] > 0 or named is None):
            return high[-1]
        if named is None:
            return self.usual(position)
        suit, led_high = named
        beating = {position.trump} - {suit} if led_high else {position.trump, suit}
        rest = [
            (place, card)
            for place, card in enumerate(position.trick)
            if (ranks := self.deck.ranking[card]).suit in beating - {None}
            or (not led_high and ranks.suit is None and ranks.rank > 0)
        ]
        if not rest:
            return 0
        # The first of these can stand as the lead: each is a trump, a wizard or of the suit named.
        best = self.usual(Position(position.trump, tuple(card for _, card in rest)))
        return None if best is None else rest[best][0]

    def tabulate(self, tables: Tables) -> bool:
        return tables.add(self.usual)


class Jokers(Section):
    """Adds cards that may always be played, and are called high or low: `jokers: 2`."""

    model_config = ConfigDict(json_schema_extra={"anyOf": [{"type": "integer", "minimum": 1}]})
    key = "jokers"
    synonyms: ClassVar = {"names-a-suit": "names-suit"}

    cards: Cards = Field(
        (JOKER, JOKER), description="`joker` adds one to the deck; a card such as `7S` becomes one."
    )
    led: Literal["names-suit", "next-card-leads"] = Field(
        "names-suit", description="A led joker names a suit, or the next card sets it."
    )

    @classmethod
    def expand(cls, value: Any) -> Any:
        if re.fullmatch(r"[1-9]\d?", str(value)):
            return {"cards": ["joker"] * int(value)}
        return super().expand(value)

    @field_validator("cards")
    @classmethod
    def _are_cards(cls, cards: tuple[Card, ...]) -> tuple[Card, ...]:
        acting = [card for card in cards if card is not JOKER]
        if not cards or len(set(acting)) < len(acting) or not all(card.suit for card in acting):
            raise ValueError("Write 'joker' for each one added, or cards such as 7S, each once.")
        if len(cards) > MAX_JOKERS:
            raise ValueError(f"That is past the limit of {MAX_JOKERS} jokers. Use fewer.")
        return cards

    @hookimpl(wrapper=True)
    def cardcore_cards(self, players: int) -> Generator[None, Sequence[Card], Sequence[Card]]:
        cards = yield
        for card in self.cards:
            if card is not JOKER and card not in cards:
                message = f"The deck for {players} players has no {card}. Name a card that it has."
                raise DoesNotFit(message, "jokers", "cards")
        return [*cards, *(card for card in self.cards if card is JOKER)]

    @hookimpl(wrapper=True)
    def cardcore_ranking(self) -> Generator[None, Mapping[Card, Ranking], Mapping[Card, Ranking]]:
        # A low joker is just a card with no suit that loses. The calls add the rest.
        return {**(yield), **dict.fromkeys(self.cards, Ranking(None, 0))}

    @hookimpl
    def cardcore_calls(self, table: Table) -> JokerCalls:
        names_suit = self.led == "names-suit" and bool(table.deck.suits)
        return JokerCalls(table.deck, frozenset(self.cards), names_suit)

    @hookimpl(wrapper=True)
    def cardcore_legal_plays(self, table: Table) -> Generator[None, LegalPlays, LegalPlays]:
        return JokerPlays(table.deck, (yield))

    @hookimpl(wrapper=True)
    def cardcore_trick_winner(self, table: Table) -> Generator[None, TrickWinner, TrickWinner]:
        return JokerWinner(table.deck, (yield))

    def describe(self, rules: Rules) -> Iterable[str]:
        if added := self.cards.count(JOKER):
            yield f"The deck includes {counted(added, 'joker')}."
        if acting := [card for card in self.cards if card is not JOKER]:
            verb = "acts as a joker" if len(acting) == 1 else "act as jokers"
            yield f"{listing(card_name(card, rules.deck) for card in acting).capitalize()} {verb}."
        yield "A joker may always be played, and is called high or low."
        yield "A high joker wins unless a later high one falls, and a low one loses."
        if self.led == "next-card-leads":
            yield "After a led joker the next card sets the suit."
            return
        yield (
            "A led joker names a suit. Led high, it makes everyone play their highest card of that "
            "suit, and also loses to a trump if the suit named is not trump. Led low, it wins only "
            "if nobody plays that suit, a trump or a high joker."
        )
