"""Formats hands, sides and a deal's details for replays, reports and the terminal."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from cardcore import Card, DealRules, Deck
from cardcore.engine.rules import CardPoints, scoring_parts
from cardcore.model.wording import counted, listing, span
from cardcore_tournaments.output.text import printable


def as_held(cards: Iterable[Card], deck: Deck | None = None, tricks: bool = True) -> list[Card]:
    """Sort a hand for display.

    In a trick game the suits alternate in colour, with the highest card first. Otherwise the cards
    are in rising order of rank.
    """
    suits = [None, *"SHCD", *(deck.suits if deck else ())]

    def place(card: Card) -> tuple[Any, ...]:
        suit, rank = deck.ranking[card] if deck else (card.suit, card.rank)
        if tricks:
            return suits.index(suit) if suit in suits else len(suits), suit or "", -rank, card
        return suit is None and rank >= 0, rank, card

    return sorted(cards, key=place)


def hand_words(cards: Iterable[Card], deck: Deck | None = None, tricks: bool = True) -> str:
    return " ".join(map(str, as_held(cards, deck, tricks)))


def cards_named(move: object, among: Iterable[Card]) -> list[Card]:
    """Return the cards in `among` that a move's text names, whatever the type of the move."""
    by_name = {str(card): card for card in among}
    # The accents and vowel marks of many scripts are not word characters.
    words = re.findall(r"[\w\u0300-\u1fff]+(?:-[0-9]+\b)?", str(move).partition(" as ")[0])
    return [by_name[word] for word in words if word in by_name]


def card_faces(deck: Deck) -> dict[str, Any]:
    """Return what a page needs to draw a deck: its suits, card faces and special cards."""
    printed = {card: (card.suit, card.rank) if card.suit else r for card, r in deck.ranking.items()}
    faces = {str(c): (suit, deck.rank_text(rank)) for c, (suit, rank) in printed.items() if suit}
    specials = [str(card) for card in deck.ranking if str(card) not in faces]
    return {"suits": deck.suits, "faces": faces, "specials": specials}


def hand_sizes_text(sizes: Iterable[int], in_all: int) -> str:
    """Describe hand sizes, as in `13 cards`, `13 or 14 cards` or `8 cards (5 at first)`."""
    found = set(sizes)
    if max(found) < in_all:
        return f"{counted(in_all, 'card')} ({span(found)} at first)"
    return counted(min(found), "card") if len(found) == 1 else f"{span(found)} cards"


def point_counters(deal: DealRules) -> list[CardPoints]:
    """Return the counters of a deal's card points, or else of its penalty cards."""
    parts = [deal.card_points] if deal.card_points else scoring_parts(deal.scoring)
    return [part for part in parts if isinstance(part, CardPoints)]


def sides_text(sides: Iterable[Iterable[int]], names: Sequence[str]) -> str:
    return " against ".join(listing(names[seat] for seat in side) for side in sides)


def seat_numbers_text(names: Sequence[str]) -> str:
    """Return a key of seat numbers and names, for details that show a seat as a number."""
    return f"Seats by number: {', '.join(f'{seat} {name}' for seat, name in enumerate(names))}."


def detail_lines(details: Mapping[str, Any]) -> list[str]:
    """Return a `key: value` line for each detail."""

    def text(value: Any, nested: bool = True) -> str:
        if isinstance(value, tuple):
            # A mapping is stored as its pairs.
            named = all(type(v) is tuple and len(v) == 2 and type(v[0]) is str for v in value)
            items = ", ".join(f"{v[0]} {text(v[1])}" if named else text(v) for v in value)
            return f"({items})" if nested else items or "none"
        if value is None or isinstance(value, bool):
            return {None: "none", True: "yes", False: "no"}[value]
        return str(value)

    return [printable(f"{str(k).replace('_', ' ')}: {text(v, False)}") for k, v in details.items()]
