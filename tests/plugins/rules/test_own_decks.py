"""Decks with suits and ranks of their own, in every key that names a card, a rank or a suit."""

import random

import pytest

from cardcore import Card, InputError, load_game, play_game
from cardcore.simulation.tables import tables_of
from cardcore.testing import check_rules, position
from cardcore_bots.heuristic import Heuristic
from own_decks import DECKS, own_game
from random_rules import random_config, with_own_deck
from rule_helpers import REGISTRY, cards, finish, game_of, make, rules_of, stacked
from twins import play_game_in_both

SIX = "deck: {suits: [red, orange, yellow, green, blue, purple], ranks: 15..0}\n"
TINY = "deck: {suits: red blue, ranks: 3..0}\nplayers: 4\ndeals: 2\n"


def test_a_numbered_deck_ranks_as_it_is_printed():
    deck = own_game("six").rules().deck
    assert len({*deck.cards}) == 96
    assert [*map(str, deck.suits)] == DECKS["six"]["suits"]
    assert all(ranking == (card.suit, card.rank) for card, ranking in deck.ranking.items())
    assert [deck.heights[card] for card in cards("red-15 red-13 red-0")] == [14, 13, 2]


def test_ranks_may_come_in_any_order():
    rules = rules_of("{deck: {suits: cups coins, ranks: 1 3 12..10 0, copies: 2}, deals: 1}")
    ranking = rules.deck.ranking
    ordered = sorted(rules.deck.suited(Card("cups-1").suit), key=lambda card: -ranking[card].rank)
    assert [card.rank for card in ordered] == [1, 3, 12, 11, 10, 0]
    assert len(rules.deck.cards) == 24


def test_the_zero_of_trumps_is_an_ordinary_card():
    rules = rules_of(f"{SIX}deals: 1\ntrump: Red\nbidding: none\nscoring: {{no_bid: tricks}}")
    state = finish(stacked(rules, "blue-15", "red-0", "blue-0", "green-15"))
    assert state.history[-1].won == (0, 1, 0, 0)


def test_points_go_to_suits_cards_and_ranks_but_not_to_special_cards():
    text = """
        deck: {suits: red blue, ranks: 3..0, jesters: 1}
        players: 4
        deals: 1
        trump: none
        penalties: {cards: {Blue: 1, red-3: 10}}
        card_points: {0: 100}
    """
    state = stacked(rules_of(text, extends=""), "red-3", "red-0", "blue-2", "jester")
    assert finish(state).history[-1].scores == (111, 0, 0, 0)


def test_a_led_joker_names_a_suit_of_the_deck():
    rules = rules_of(f"{TINY}jokers: 1\ntrump: none")
    hands = "joker red-0", "blue-1 blue-3", "red-1 red-2", "red-3 blue-0"
    state = make(finish(stacked(rules, *hands), "play"), "JOKER")
    assert state.legal == ("high red", "high blue", "low red", "low blue")
    assert make(state, "high blue").legal == cards("blue-3")


def test_a_turned_rank_and_an_opening_card():
    rules = rules_of(f"{SIX}deals: 1\ntrump: {{if_turned: {{0: purple}}}}")
    assert stacked(rules, "red-1", "red-2", "red-3", "red-4", stock="blue-0").trump == "purple"
    rules = rules_of(f"{TINY}play: {{first_lead: blue-0}}")
    state = stacked(rules, "red-0 red-1", "red-2 red-3", "blue-0 blue-1", "blue-2 blue-3")
    assert (finish(state, "play").actor, state.legal) == (2, cards("blue-0"))


def test_the_right_bower_of_an_own_suit():
    deck = rules_of("{deck: {suits: S H stars}, bowers: {left: false}}").deck
    stars = Card("stars-J").suit
    assert max(deck.cards, key=deck.strength(stars, None).get) is Card("stars-J")


def test_the_makers_may_name_any_suit_of_the_deck():
    rules = rules_of(
        "{deck: {suits: red blue S, ranks: 12..0}, bowers: {left: false}}", extends="euchre"
    )
    state = make(stacked(rules), *["pass"] * 4)
    assert {*state.legal} < {"pass", "red", "blue", "S"}
    assert {*state.deal.phases[state.phase].questions["trump"]} == {"pass", "red", "blue", "S"}


def test_a_position_is_written_with_own_cards():
    view = position(
        "red-7 Blue-0", game=own_game("six", deals=2), turned="green-3", bids=[0, 0, 0, 0],
        played="blue-15",
    )  # fmt: skip
    assert (view.trump, view.legal) == ("green", cards("blue-0"))


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        (SIX, "The deck has 96 cards, ranking 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0."),
        (SIX, "The suits are red, orange, yellow, green, blue and purple."),
        (f"{SIX}trump: red", "The trump suit is red."),
        (f"{SIX}trump: [red, none]", "Trump changes with each deal: red and no trump, then"),
        (f"{SIX}card_points: {{14: 3}}", "each 14 counts 3"),
        (f"{SIX}penalties: {{cards: {{red: 1}}}}", "each card of red counts 1"),
        ("deck: {suits: S stars, remove: stars-Q}", "It lacks the queen of stars."),
        ("deck: {ranks: 15..0, remove: QH}", "It lacks the 12 of hearts."),
    ],
)
def test_they_are_read_back_in_english(text, sentence):
    assert sentence in " ".join(game_of(text).describe(4))


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("deck: {suits: [spdes, H]}", "Did you mean 'spades'"),
        ("deck: {suits: SHDC}", "Put commas between suits"),
        *(
            (f"deck: {{suits: [red, {word}]}}", "another meaning")
            for word in ("none", "Pass", "high", "joker", "off", "ten")
        ),
        ("deck: {suits: [red, dark blue]}", "Use one word"),
        ("deck: {suits: [red, Red]}", "each only once"),
        ("deck: {ranks: 100..1}", "'100' is not a rank"),
        ("deck: {suits: red blue, ranks: 99..0, copies: 8}", "past the limit of 1,000"),
        (f"{SIX}trump: gren", "Did you mean 'green'"),
        (f"{SIX}trump: spades", "The deck has no spades"),
        (f"{SIX}trump: [red, pink]", "'pink' is not a way to set trump"),
        (f"{SIX}trump: {{if_turned: {{16: none}}}}", "The deck has no 16"),
        (f"{SIX}penalties: {{cards: {{gren: 1}}}}", "Did you mean 'green'"),
        (f"{SIX}penalties: {{cards: {{red-16: 1}}}}", "The deck has no red-16"),
        (f"{SIX}jokers: {{cards: [pink-1]}}", "has no pink-1"),
        (f"{SIX}bowers: true", "it has no left bower"),
        ("deck: {wizards: 1}\ncard_points: {0: 1}", "The deck has no 0"),
    ],
)
def test_mistakes_are_refused_with_line_and_cause(write, text, why):
    with pytest.raises(InputError, match=rf"a\.yaml, line {2 + text.count(chr(10))}: .*{why}"):
        load_game(write("a.yaml", f"extends: oh-hell\n{text}"), REGISTRY)


@pytest.mark.parametrize("deck", ["{suits: S H stars}", "{ranks: 2 A..3 1}"])
def test_a_climbing_game_refuses_them(write, deck):
    with pytest.raises(InputError, match=r"line 2: .*only the four standard suits"):
        load_game(write("a.yaml", f"extends: zheng-shangyou\ndeck: {deck}"), REGISTRY)


@pytest.mark.kernel
@pytest.mark.parametrize("deck", [*DECKS, "named"])
def test_they_conform_and_the_kernel_plays_those_that_fit(deck):
    rules = own_game(deck, deals=3).rules()
    check_rules(rules, games=1, moves=8)
    if len(rules.deck.ranking) > 63:
        assert "too large" in tables_of(rules, rules.deals[0])
    else:
        assert play_game_in_both(rules, 1, most_deals=3)


@pytest.mark.slow
def test_renaming_the_cards_of_random_rules_leaves_them_playable():
    played = 0
    for seed in range(80):
        config = random_config(rng := random.Random(seed))
        try:
            load_game(config, REGISTRY)
        except InputError:
            continue
        try:
            rules = load_game(with_own_deck(config, rng), REGISTRY).rules()
        except InputError as error:
            # More suits may not share out evenly.
            assert "exactly one hand" in str(error), seed
            continue
        assert not play_game(rules, [Heuristic] * rules.players, seed).faults, seed
        played += 1
    assert played >= 40
