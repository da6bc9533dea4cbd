"""How the terminal writes and colours the cards and the suits of a deck."""

import re
from itertools import cycle

from rich.text import Text

from cardcore import Card, Deck, Suit
from cardcore_tournaments.output.text import printable

_SIGNS = dict(zip(Suit, "♣♦♥♠", strict=True))
_STANDARD = dict(zip(Suit, ("green", "cyan", "red", "default"), strict=True))
# These can be read on a light background and on a dark one.
_COLOURS = {
    "yellow": "gold3",
    "blue": "dodger_blue2",
    "orange": "dark_orange",
    "purple": "medium_purple",
    "pink": "hot_pink",
    "brown": "orange4",
    "teal": "dark_cyan",
    "grey": "grey50",
    "lime": "chartreuse3",
    "red": "red",
    "green": "green",
    "cyan": "cyan",
    "black": "default",
}
_NAMED = _COLOURS | {"gray": "grey50", "gold": "gold3", "violet": "purple", "white": "default"}


class CardStyle:
    """Writes cards and suits, and colours them. A suit named after a colour has that colour."""

    def __init__(self, deck: Deck, unicode: bool) -> None:
        self._deck, self._signs = deck, _SIGNS if unicode else {suit: suit for suit in Suit}
        known: dict[str, str] = {**_NAMED, **{str(s): colour for s, colour in _STANDARD.items()}}
        taken = {known.get(suit) for suit in deck.suits}
        spare = cycle(sorted(_COLOURS.values(), key=taken.__contains__))
        colours = {suit: known.get(suit) or next(spare) for suit in deck.suits}
        self._styles = {self.suit(suit): colour for suit, colour in colours.items()}
        for card, ranking in deck.ranking.items():
            suit = card.suit or ranking.suit
            self._styles[self.card(card)] = f"bold {(suit and colours.get(suit)) or 'magenta'}"
        self._pattern = rf"(?<![\w-])({'|'.join(map(re.escape, self._styles))})(?![\w-])"

    def suit(self, suit: Suit) -> str:
        """`♥ hearts`, or `red`."""
        return f"{self._signs.get(suit, '')} {suit.name.lower()}".strip()

    def card(self, card: Card) -> str:
        """`10♥`, `red-7` or `Joker`."""
        rank, suit = self._deck.rank_text(card.rank), card.suit
        if suit is None:
            return str(card).title()
        return rank + self._signs[suit] if suit in self._signs else f"{suit}-{rank}"

    def painted(self, line: str) -> Text:
        """Colour each card and suit of a line, and spell out its control characters."""
        text = Text(printable(line))
        text.highlight_regex(self._pattern, self._styles.get)
        return text
