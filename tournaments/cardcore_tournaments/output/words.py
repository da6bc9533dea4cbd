"""Puts seats, moves and piles into words."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from cardcore import Card, Combination, Suit
from cardcore.model.piles import STOCK, TRICK, UNDER_STOCK, owner_of
from cardcore.model.wording import listing
from cardcore_tournaments.output.details import seats_in
from cardcore_tournaments.output.phrases import detail_lines

KITTY = "kitty"


def spoken(move: Any) -> str:
    """Return a move that is not a card, in words."""
    if isinstance(move, Suit):
        return move.name.lower()
    if type(move) is tuple:
        return " ".join(map(spoken, move)) or "nothing"
    call = re.fullmatch(r"([a-z][\w-]*) ([SHDC])", str(move))
    return f"{call[1]} {spoken(Suit(call[2]))}" if call else str(move)


def call_text(card: Card, call: str) -> str:
    """Return a call as it is shown beside its card, without repeating the card's name."""
    return spoken(call).removeprefix(f"{str(card).lower()} ")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def kind_of(pile: str) -> str:
    """Return the name of a pile without its seat."""
    return pile if owner_of(pile) is None else pile.rpartition(" ")[0]


@dataclass(frozen=True)
class Words:
    """Formats the parts of a sentence. They may hold a plugin's text, so apply `printable`."""

    names: Sequence[str]
    you: int | None = None
    """The seat that is addressed as "you", if any."""
    card: Callable[[Card], str] = str
    suit: Callable[[Suit], str] = spoken

    def move(self, move: Any) -> str:
        if isinstance(move, Combination):
            meaning = re.sub(r"\bT\b", "10", move.stands_for)
            return self.cards(move.cards) + (meaning and f" as {meaning}")
        if isinstance(move, tuple) and move and all(isinstance(card, Card) for card in move):
            return self.cards(move)
        return self.card(move) if isinstance(move, Card) else spoken(move)

    def cards(self, cards: Iterable[Card | None]) -> str:
        return " ".join("?" if card is None else self.card(card) for card in cards)

    def trick(
        self, seats: Sequence[int], cards: Sequence[Card], calls: Sequence[tuple[int, str]]
    ) -> str:
        said = {place: f" ({call_text(cards[place], call)})" for place, call in calls}
        return ", ".join(
            f"{self.names[seats[n]]} {self.card(card)}{said.get(n, '')}"
            for n, card in enumerate(cards)
        )

    def fact(self, key: str, value: Any) -> str:
        """Format a note or a detail as `key: value`."""
        parts = value if isinstance(value, tuple) else (value,)
        if parts and all(isinstance(part, Card | Suit | Combination) for part in parts):
            value = " ".join(map(self.move, parts))
        elif key in ("attackers", "defender", "losers") and (
            seats := seats_in(value, len(self.names))
        ):
            return f"{key}: {listing(self.names[seat] for seat in seats)}"
        return detail_lines({key: value})[0]

    def by_name(self, values: Iterable[object]) -> str:
        named = zip(self.names, values, strict=True)
        return ", ".join(f"{name} {value}" for name, value in named if value is not None)

    def who(self, seats: Iterable[int] | None) -> str:
        """Name the seats, as in `You and Ann` or `Nobody`. None gives `Everybody`."""
        return "Everybody" if seats is None else listing(self.names[s] for s in seats) or "Nobody"

    def whom(self, *seats: int) -> str:
        return listing("you" if s == self.you else self.names[s] for s in seats) or "nobody"

    def does(self, seats: int | Sequence[int] | None, verb: str) -> str:
        """Join seats and a verb, as in `You go alone` or `Ann goes alone`."""
        seats = [seats] if isinstance(seats, int) else seats
        if not seats or (len(seats) == 1 and self.you not in seats):
            first, space, rest = verb.partition(" ")
            verb = first + ("es" if first.endswith(("s", "o")) else "s") + space + rest
        return f"{self.who(seats)} {verb}"

    def pile(self, pile: str) -> str:
        """Name a pile, as in `the stock`, `the discard pile`, `your melds` or `Ann's hand`."""
        if (owner := owner_of(pile)) is not None:
            whose = "your" if owner == self.you else f"{self.names[owner]}'s"
            return f"{whose} {kind_of(pile)}"
        if pile == UNDER_STOCK:
            return "the bottom of the stock"
        is_whole = pile in (STOCK, TRICK, KITTY) or pile.endswith("pile")
        return f"the {pile}" if is_whole else f"the {pile} pile"
