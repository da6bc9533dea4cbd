"""The names by which rule files refer to cards, some of which depend on trump."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from cardcore import Card, Deck, DoesNotFit, InputError, Suit
from cardcore.rulekit import card_named, fold, read_by, read_rank, scalar, suggest, truth
from cardcore_rules.common.values import card_name, rank_name

T = TypeVar("T")
MAX_NAME_LETTERS = 20
TWO_WORDS = "Write a name of two words in brackets: [Big Joker]."
_WORDS = r"[^\W\d]{3,}( [^\W\d]{3,})+"
_SAME_COLOUR = dict(zip(Suit, reversed(Suit), strict=True))
_BOWERS = {"rightbower": "trump-J", "leftbower": "colour-J"}


def read_any_card(text: str) -> Card:
    """Parse a suited card, or a special card of any name. `Big Joker` is the card BIGJOKER."""
    words = re.split(r"[-_ ]+", text.strip())
    if len(text) > 2 * MAX_NAME_LETTERS:
        raise InputError(f"A card's name is past the limit of {MAX_NAME_LETTERS} letters.")
    is_suited = len(words) == 2 and re.fullmatch(r"(?i)\d+|[TJQKA]", words[1])
    return card_named(("-" if is_suited else "").join(words))


def require_card(card: Card, cards: Collection[Card], *path: str | int) -> Card:
    """Return `card`, or raise `DoesNotFit` if it is not among `cards`."""
    if card in cards:
        return card
    if card.suit:
        raise DoesNotFit(f"The deck has no {card}. Name a card that it has.", *path)
    hint = suggest(str(card), sorted({str(other).lower() for other in cards if not other.suit}))
    message = f"The deck has no '{str(card).lower()}'. {hint or 'Add it under special_cards.'}"
    raise DoesNotFit(message, *path)


@dataclass(frozen=True)
class ByTrump:
    """Names a rank in the trump suit, or in the other suit of its colour."""

    suit: Literal["trump", "colour"]
    rank: int

    def __str__(self) -> str:
        return f"{self.suit}-{self.rank}"

    def card(self, trump: Suit | None) -> Card | None:
        suit = trump if self.suit == "trump" or trump is None else _SAME_COLOUR.get(trump)
        return Card.of(self.rank, suit) if suit else None

    def check(self, cards: Collection[Card], *path: str | int) -> None:
        if not any(card.suit and card.rank == self.rank for card in cards):
            rank = {11: "jacks"}.get(self.rank, f"cards of rank {self.rank}")
            raise DoesNotFit(f"The deck has no {rank}. Remove this, or change the deck.", *path)
        own = [card.suit for card in cards if card.suit not in [*Suit, None]]
        if own and self.suit == "colour":
            message = f"No other suit has the colour of {own[0]}, so it has no left bower."
            raise DoesNotFit(f"{message} Leave that card out.", *path)


CardName = Card | ByTrump


def read_card_name(text: str) -> CardName:
    """Parse a card, or `trump-J`, `colour-J`, `right-bower` or `left-bower`."""
    text = _BOWERS.get(fold(text), text)
    if found := re.fullmatch(r"(?i)(trump|colou?r)[-_ ](\w+)", text):
        return ByTrump("trump" if fold(found[1]) == "trump" else "colour", read_rank(found[2]))
    return read_any_card(text)


def names_of(read: Callable[[str], T]) -> Any:
    """Return a validator for a list of card names.

    A name of two words must be in a YAML list, or set off by commas.
    """

    def read_all(value: object) -> tuple[T, ...]:
        if isinstance(value, list):
            return tuple(read(scalar(item)) for item in value)
        if truth(value) is False:
            return ()
        parts = [part.strip() for part in re.split(r"[,;]|\b(?:or|and)\b", scalar(value))]
        is_name = [len(parts) > 1 and re.fullmatch(_WORDS, part) for part in parts]
        words = ([p] if whole else p.split() for p, whole in zip(parts, is_name, strict=True))
        return tuple(read(word) for some in words for word in some)

    return read_by(read_all, "array", "string", "integer", "boolean")


CardNames = Annotated[tuple[CardName, ...], names_of(read_card_name)]


def check_name(name: CardName, cards: Collection[Card], *path: str | int) -> None:
    if isinstance(name, Card):
        require_card(name, cards, *path)
    else:
        name.check(cards, *path)


def card_under(name: CardName, trump: Suit | None) -> Card | None:
    """Return the card that `name` refers to under this trump."""
    return name if isinstance(name, Card) else name.card(trump)


def in_words(name: CardName, deck: Deck) -> str:
    if isinstance(name, Card):
        return card_name(name, deck)
    rank = rank_name(name.rank, deck)
    return f"the {rank} of trumps" if name.suit == "trump" else f"the other {rank} of that colour"


def trump_named(text: str, deck: Deck) -> Suit | None:
    """Return the trump of this name from `other_trumps`, such as `grand`, or None."""
    return next((trump for trump in deck.other_trumps if fold(trump) == fold(text)), None)
