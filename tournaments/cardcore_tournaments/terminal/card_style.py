"""How the terminal writes and colours the cards and the suits of a deck."""

from itertools import cycle

from rich.text import Text

from cardcore import Card, Deck, Suit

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
    """Writes cards and suits in colour. A suit that is named after a colour has that colour."""

    def __init__(self, deck: Deck, unicode: bool) -> None:
        self._deck, self._signs = deck, _SIGNS if unicode else {suit: suit for suit in Suit}
        known: dict[str, str] = {**_NAMED, **{str(s): colour for s, colour in _STANDARD.items()}}
        taken = {known.get(suit) for suit in deck.suits}
        spare = cycle(sorted(_COLOURS.values(), key=taken.__contains__))
        self._colours = {suit: known.get(suit) or next(spare) for suit in deck.suits}

    def colour(self, suit: Suit | None) -> str:
        return (suit and self._colours.get(suit)) or "magenta"

    def suit(self, suit: Suit) -> str:
        """`♥ hearts`, or `red`."""
        return f"{self._signs.get(suit, '')} {suit.name.lower()}".strip()

    def card(self, card: Card) -> Text:
        """`10♥`, `red-7` or `Joker`."""
        rank, suit = self._deck.rank_text(card.rank), card.suit
        if suit is None:
            ranking = self._deck.ranking.get(card)
            text, suit = str(card).title(), ranking.suit if ranking else None
        else:
            text = rank + self._signs[suit] if suit in self._signs else f"{suit}-{rank}"
        return Text(text, f"bold {self.colour(suit)}")
