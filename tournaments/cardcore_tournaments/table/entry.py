"""Reads what a person types as a move, and says what is wrong with it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from cardcore import Card, InputError, Suit, View
from cardcore.errors import listing
from cardcore.registry import fold

_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def spoken(move: Any) -> str:
    """A move that is not a card, in words."""
    if isinstance(move, Suit):
        return move.name.lower()
    return re.sub(
        r"(?<=^high )[CDHS]$|(?<=^low )[CDHS]$", lambda s: Suit(s[0]).name.lower(), str(move)
    )


def _card(text: str, view: View) -> Card | None:
    for card in view.rules.deck.ranking:
        if card.suit is None and len(text) >= 3 and str(card).lower().startswith(text):
            return card
    text = re.sub(r"\b(of|the)\b|[\s\ufe0e\ufe0f]", "", text)
    for cut in range(1, len(text)):
        for rank, suit in ((text[:cut], text[cut:]), (text[cut:], text[:cut])):
            with suppress(InputError):
                return Card(f"{_NUMBERS.index(rank) if rank in _NUMBERS else rank}{Suit(suit)}")
    return None


def read_move(typed: str, view: View, options: Sequence[Any]) -> Any:
    """`options` are the legal moves as they are numbered on the screen."""
    text = typed.lower()
    if view.question == "bid" and all(type(move) is int for move in options):
        return _bid(text, view)
    if not text and len(options) == 1:
        return options[0]
    if re.fullmatch(r"[0-9]{1,4}", text):
        if not 1 <= int(text) <= len(options):
            raise InputError(
                f"There is no number {text}: the choices run from 1 to {len(options)}."
            )
        return options[int(text) - 1]
    if any(isinstance(move, Card) for move in options) and (card := _card(text, view)):
        if card in options:
            return card
        raise InputError(_why_not(card, view))
    with suppress(InputError):
        height, _, suit = text.rpartition(" ")
        text = f"{height} {Suit(suit)}"
    for move in options:
        if text and fold(text) in (fold(str(move)), fold(spoken(move))):
            return move
    if fold(text) in ("notrump", "nt") and "none" in options:
        return "none"
    example = "a card such as 10h" if isinstance(options[0], Card) else "one of the choices"
    raise InputError(
        f"{f'Cannot read {typed[:40]!r}. ' if typed else ''}Type {example}, or its number."
    )


def _bid(text: str, view: View) -> int:
    if text in _NUMBERS:
        text = str(_NUMBERS.index(text))
    if not re.fullmatch(r"-?[0-9]{1,4}", text):
        raise InputError(f"A bid is a number of tricks: {listing(view.legal, 'or')}.")
    if (bid := int(text)) in view.legal:
        return bid
    if bid + sum(filter(None, view.bids)) == view.hand_size and bid >= 0:
        raise InputError(f"You may not bid {bid}: the bids would add up to the number of cards.")
    raise InputError(f"You may not bid {bid}. Bid {listing(view.legal, 'or')}.")


def _why_not(card: Card, view: View) -> str:
    if card not in view.hand:
        return f"You do not hold {card}."
    if view.question != "play":
        return (
            f"You have already chosen {card}."
            if view.question == "pass"
            else f"{card} is not a choice."
        )
    ranking = view.rules.deck.ranking
    suits = {ranking[legal].suit for legal in view.legal} - {None}
    suit, led = suits.pop() if len(suits) == 1 else None, view.rules.deck.led(view.trick)
    if suit and view.trick and suit != ranking[card].suit:
        duty = "trump with" if suit == view.trump != led and led else "follow suit with"
        return f"You must {duty} {suit.name.lower()}."
    return f"The rules do not allow {card} now, only {listing(view.legal, 'or')}."
