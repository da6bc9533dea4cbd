"""Reads what a person types as a move, and says what is wrong with it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from cardcore import Card, Combination, InputError, Suit, View
from cardcore.model.moves import CALLS, NO_TRUMP, Call, find_move
from cardcore.model.wording import fold, listing
from cardcore_tournaments.terminal.card_input import (
    NUMBERS,
    read_card,
    read_cards_as_move,
    read_suit,
)


def spoken(move: Any) -> str:
    """A move that is not a card, in words."""
    if isinstance(move, Suit):
        return move.name.lower()
    call = CALLS.get(str(move))
    return f"{Call(call.high)} {spoken(call.suit)}" if call and call.suit else str(move)


def asks_for_number(view: View) -> bool:
    """Whether the move is a bid, which is typed as it is and not picked from a list."""
    return view.question == "bid" and any(type(move) is int for move in view.legal)


def bids_tricks(view: View) -> bool:
    """Whether each legal bid is a number of tricks that the deal has."""
    return bool(view.deal.play) and {*view.legal} <= {*range(view.hand_size + 1)}


def takes_combinations(view: View) -> bool:
    """Whether several cards, or bare ranks, may be typed."""
    several = any(isinstance(move, Combination | tuple) for move in view.legal)
    return several or view.deal.play is None


def read_move(typed: str, view: View, options: Sequence[Any]) -> Any:
    """`options` are the legal moves as they are numbered on the screen."""
    text = typed.lower()
    if asks_for_number(view):
        return _bid(text, view)
    if not text and len(options) == 1:
        return options[0]
    if re.fullmatch(r"[0-9]{1,4}", text):
        if not 1 <= int(text) <= len(options):
            advice = " Put spaces between ranks." * (takes_combinations(view) and len(text) > 1)
            raise InputError(
                f"There is no number {text}: the choices run from 1 to {len(options)}.{advice}"
            )
        return options[int(text) - 1]
    if named := [move for move in options if str(move).lower() == text]:
        return find_move(typed, named) if typed in map(str, named) else named[0]
    if takes_combinations(view):
        if (move := read_cards_as_move(text, view, options)) is not None:
            return move
    elif any(isinstance(move, Card) for move in options) and (card := read_card(text, view)):
        if card in options:
            return card
        raise InputError(_why_not(card, view))
    with suppress(InputError):
        # A suit may be typed in any of its forms, alone or as a move's last word.
        *words, last = text.split(" ")
        text = " ".join([*words, read_suit(last, view)])
    spellings = {fold(way(move)): str(move) for move in options for way in (spoken, str)}
    spellings = dict.fromkeys(("notrump", "nt"), NO_TRUMP) | spellings
    for spelling in (typed, spellings.get(fold(text), "")) if text else ():
        if (move := find_move(spelling, options)) is not None:
            return move
    if text == "pass":
        raise InputError("You may not pass now.")
    card_example = "10h" if Card("TH") in view.deck.ranking else options[0]
    is_card = isinstance(options[0], Card)
    example = f"one card, such as {card_example}" if is_card else "one of the choices"
    if any(isinstance(move, Combination) for move in options):
        example = "the cards of a move, such as 7h 7s"
    unread = f"Cannot read {typed[:40]!r}. " if typed else ""
    raise InputError(f"{unread}Type {example}, or its number.")


def _bid(text: str, view: View) -> Any:
    if text in NUMBERS:
        text = str(NUMBERS.index(text))
    elif text == "nil" and text not in view.legal:
        text = "0"
    if (move := find_move(text, view.legal)) is not None:
        return move
    if not re.fullmatch(r"-?[0-9]{1,4}", text):
        what = "A bid is a number of tricks:" if bids_tricks(view) else "Bid"
        raise InputError(f"{what} {listing(view.legal, 'or')}.")
    if (bid := int(text)) in view.legal:
        return bid
    alone_barred = {*range(view.hand_size + 1)} - {*view.legal} == {bid}
    last = view.bids.count(None) == 1
    if alone_barred and last and bid + sum(filter(None, view.bids)) == view.hand_size:
        raise InputError(f"You may not bid {bid}: the bids would add up to the number of cards.")
    raise InputError(f"You may not bid {bid}. Bid {listing(view.legal, 'or')}.")


def _why_not(card: Card, view: View) -> str:
    if view.acting_for != view.seat:
        if card not in view.shown[view.acting_for]:
            return f"{card} is not in the hand that you are playing from."
    elif card not in view.hand:
        return f"You do not hold {card}."
    if view.question == "pass":
        return f"You have already chosen {card}."
    if view.question != "play":
        return f"{card} is not a choice."
    ranking = view.deck.ranking
    suits = {ranking[legal].suit for legal in view.legal} - {None}
    suit, led = suits.pop() if len(suits) == 1 else None, view.deck.led(view.trick)
    if suit and view.trick and suit != ranking[card].suit:
        duty = "trump with" if suit == view.trump != led and led else "follow suit with"
        counts = ranking[card].suit
        aside = f" {card} counts among the {spoken(counts)}." * bool(counts and counts != card.suit)
        return f"You must {duty} {spoken(suit)}.{aside}"
    return f"The rules do not allow {card} now, only {listing(view.legal, 'or')}."
