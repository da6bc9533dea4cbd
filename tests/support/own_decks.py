"""Games whose decks have suits or ranks of their own."""

from cardcore import Card, Ranking, Section, Suit, hookimpl, load_game
from rule_helpers import REGISTRY, registry_with

COLOURS = ["red", "orange", "yellow", "green", "blue", "purple"]
DECKS = {
    "six": {"suits": COLOURS, "ranks": "15..0"},
    "five": {"suits": "S H D C stars"},
    "numbered": {"ranks": "15..1"},
    "sixteen": {"suits": [f"{letter}ish" for letter in "abcdefghijklmnop"], "ranks": "15..0"},
}
_WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


class NamedCards(Section):
    """Makes a deck of special cards, each of which it ranks in a suit."""

    key = "named_cards"

    @hookimpl(wrapper=True)
    def cardcore_cards(self):
        yield
        return [Card.special(colour + word) for colour in COLOURS for word in _WORDS]

    @hookimpl(wrapper=True)
    def cardcore_ranking(self):
        return (yield) | {
            Card.special(colour + word): Ranking(Suit.special(colour), rank)
            for colour in COLOURS
            for rank, word in enumerate(_WORDS)
        }


def own_game(deck, **keys):
    """Oh Hell with one of `DECKS`, or with the `named` cards of a plugin."""
    config = {"extends": "oh-hell", "players": 4, "deals": [10, 7, 4, 1]} | keys
    if deck == "named":
        return load_game(config | {"named_cards": True}, registry_with(NamedCards))
    return load_game({"deck": DECKS[deck]} | config, REGISTRY)
