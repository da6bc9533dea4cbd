"""How the terminal puts seats, moves and piles into words."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from rich.text import Text

from cardcore import Card, Combination, Suit
from cardcore.model.piles import STOCK, owner_of
from cardcore.model.wording import listing
from cardcore_tournaments.output.phrases import detail_lines
from cardcore_tournaments.output.text import printable
from cardcore_tournaments.terminal.card_style import CardStyle
from cardcore_tournaments.terminal.move_input import spoken

YOU = 0
PASSING_NOTES = ("pass_step", "pass_count", "passed")
"""The notes that the prompt for a card to pass puts in its own words."""


def line(*parts: str | Text, style: str = "") -> Text:
    """Join the parts. A plain one may hold a plugin's text."""
    return Text.assemble(*(printable(p) if isinstance(p, str) else p for p in parts), style=style)


def kind_of(pile: str) -> str:
    """The name of a pile without its seat."""
    return pile if owner_of(pile) is None else pile.rpartition(" ")[0]


class Words:
    """Writes the parts of a line, for the person in seat 0."""

    def __init__(self, names: Sequence[str], style: CardStyle) -> None:
        self.names, self.style = [printable(name) for name in names], style

    def move(self, move: Any) -> Text:
        if isinstance(move, Combination):
            meaning = re.sub(r"\bT\b", "10", move.stands_for)
            return line(self.cards(move.cards), meaning and f" as {meaning}")
        if isinstance(move, tuple) and move and all(isinstance(card, Card) for card in move):
            return self.cards(move)
        return self.style.card(move) if isinstance(move, Card) else line(spoken(move), style="bold")

    def cards(self, cards: Iterable[Card | None]) -> Text:
        return Text(" ").join(Text("?") if card is None else self.move(card) for card in cards)

    def suit(self, suit: Suit) -> Text:
        return line(self.style.suit(suit), style=self.style.colour(suit))

    def trick(
        self, seats: Sequence[int], cards: Sequence[Card], calls: Sequence[tuple[int, str]]
    ) -> Text:
        said = {place: f" ({spoken(call)})" for place, call in calls}
        return Text(", ").join(
            line(f"{self.names[seats[n]]} ", self.move(card), said.get(n, ""))
            for n, card in enumerate(cards)
        )

    def fact(self, key: str, value: Any) -> Text:
        """A note or a detail, as `key: value`."""
        parts = value if isinstance(value, tuple) else (value,)
        if parts and all(isinstance(part, Card | Suit | Combination) for part in parts):
            return line(f"{key.replace('_', ' ')}: ", Text(" ").join(map(self.move, parts)))
        return line(*detail_lines({key: value}))

    def by_name(self, values: Iterable[object]) -> str:
        named = zip(self.names, values, strict=True)
        return ", ".join(f"{name} {value}" for name, value in named if value is not None)

    def does(self, seats: int | Sequence[int], verb: str) -> str:
        """`You pass`, `Ann passes`, or `Ann and Ben pass`."""
        seats = [seats] if isinstance(seats, int) else seats
        ending = "" if len(seats) > 1 or YOU in seats else "es" if verb.endswith("s") else "s"
        return f"{listing(self.names[seat] for seat in seats)} {verb}{ending}"

    def whom(self, seat: int) -> str:
        return "you" if seat == YOU else self.names[seat]

    def pile(self, pile: str) -> str:
        """`the stock`, `the discard pile`, `your melds` or `Ann's hand`."""
        if (owner := owner_of(pile)) is not None:
            whose = "your" if owner == YOU else f"{self.names[owner]}'s"
            return f"{whose} {kind_of(pile)}"
        return f"the {pile}" if pile == STOCK or pile.endswith("pile") else f"the {pile} pile"
