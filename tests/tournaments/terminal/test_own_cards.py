"""Typing and showing cards of a game's own suits and ranks."""

import pytest

from cardcore import Card, Combination, InputError
from cardcore_tournaments.output.phrases import cards_named, hand_words
from cardcore_tournaments.terminal.card_style import CardStyle
from cardcore_tournaments.terminal.move_input import help_line, read_move
from own_decks import own_game
from rule_helpers import cards, finish, rules_of, stacked

MIXED = rules_of("{deck: {suits: S H stars blue black grün, ranks: 22..0}, deals: 9}")
HAND = "blue-7 black-7 blue-0 stars-14 AS hearts-15 grün-10 black-22 7S"


def typed(text, rules=MIXED, hand=HAND, legal=None):
    state = finish(stacked(rules, hand), "play")
    if legal:
        state.ask(0, "other", legal)
    return str(read_move(text, state.view(0), state.legal))


def styles(deck, shown):
    style = CardStyle(deck, True)
    text = style.painted(" ".join(map(style.card, shown)))
    assert [text.plain[span.start : span.end] for span in text.spans] == text.plain.split()
    return [span.style for span in text.spans]


@pytest.mark.parametrize(
    ("ways", "card"),
    [
        ("blue-7,Blue 7,blue7,7 blue,blu 7,seven of blue", "blue-7"),
        ("blue 0,b0,0b,zero of blue", "blue-0"),
        ("stars-a,stars 14,st 14,ace of stars", "stars-14"),
        ("as,14s,spades-14,14♠", "AS"),
        ("15h,h 15,hearts-15", "hearts-15"),
        ("grün 10,GRUN-10,g10", "grün-10"),
    ],
)
def test_a_card_is_typed_in_many_ways(ways, card):
    assert {typed(text) for text in ways.split(",")} == {card}


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("bl 7", "That could be blue-7 or black-7"),
        ("blue 8", "You do not hold blue-8"),
        *((text, "Cannot read") for text in ("pink 7", "blue 23", "black", "heart")),
    ],
)
def test_other_text_is_explained(text, why):
    with pytest.raises(InputError, match=why):
        typed(text)


def test_suits_calls_and_combinations_are_typed():
    assert typed("gr", legal=MIXED.deck.suits) == "grün"
    assert typed("high bla", legal=["high blue", "high black"]) == "high black"
    moves = [Combination(cards(text)) for text in ("blue-7 black-7", "black-22 blue-0")]
    assert typed("black 7 blue 7", legal=moves) == "blue-7 black-7"
    assert typed("22 0", legal=moves) == "black-22 blue-0"
    assert cards_named(moves[0], MIXED.deck.cards) == [*moves[0].cards]


def test_a_special_card_in_a_suit_is_typed_and_coloured_as_one_of_it():
    rules = own_game("named", deals=1).rules()
    assert typed("red 7", rules, "redseven") == "REDSEVEN"
    assert styles(rules.deck, [Card.special("redseven")]) == ["bold red"]


def test_a_hand_is_sorted_by_suit_and_each_suit_has_its_colour():
    held = "AS 7S hearts-15 stars-14 blue-7 blue-0 black-22 black-7 grün-10"
    assert hand_words(cards(HAND), MIXED.deck) == held
    shown = map(CardStyle(MIXED.deck, True).card, cards("AS hearts-15 stars-14"))
    assert [*shown] == ["14♠", "15♥", "stars-14"]
    for name in ("five", "six"):
        deck = own_game(name).rules().deck
        assert len({*styles(deck, deck.cards)} - {"bold magenta"}) == len(deck.suits)


@pytest.mark.parametrize(
    ("deck", "card", "pair"),
    [
        ("{}", "(as, 10h, queen of spades)", "(7h 7s) or their ranks (7 7)"),
        ("{ranks: A..9}", "(as, 10h, queen of spades)", "(9c 9d) or their ranks (9 9)"),
        ("{suits: red, ranks: 15..0}", "(red-0, red-15)", "(red-0 red-1) or their ranks (0 1)"),
    ],
)
def test_the_help_suggests_cards_of_the_deck(deck, card, pair):
    deck = rules_of(f"{{deck: {deck}, deals: 2}}").deck
    assert card in help_line(deck, combinations=False)
    assert pair in help_line(deck, combinations=True)
