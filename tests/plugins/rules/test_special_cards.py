"""Special cards, top trumps, the order within trumps, and cards that cancel."""

from itertools import permutations

import pytest

from cardcore import Card, InputError, Suit, load_game
from cardcore.simulation.tables import tables_of
from rule_helpers import REGISTRY, allowed, game_of, make, position, rules_of, stacked, winner

FAIRY_TALE = """
    deals: 1..5
    deck: {wizards: 2, jesters: 2}
    special_cards:
      dragon: {beats: wizard}
      fairy: {loses_to: all, catches: dragon}
      bomb: {destroys_trick: true}
      changeling: {played_as: [wizard, jester]}
      rainbow: {count: 2, wild: true, beats: suits}
"""


@pytest.mark.parametrize(
    ("trick", "place"),
    [
        ("WIZARD DRAGON AS", 1),
        ("FAIRY JESTER", 1),
        ("DRAGON WIZARD FAIRY", 2),
        ("FAIRY WIZARD", 1),
        ("AS BOMB", None),
        ("AS CHANGELING:wizard WIZARD", 1),
        ("2H CHANGELING:jester", 0),
        ("CHANGELING:jester 2H 3D", 1),
        ("AH RAINBOW:rainbow_H", 1),
        ("AH RAINBOW:rainbow_D", 0),
        ("AH RAINBOW:rainbow_H 2S", 2),
        ("AS RAINBOW:rainbow_S RAINBOW:rainbow_S", 1),
        ("RAINBOW:rainbow_S WIZARD", 1),
    ],
)
def test_who_wins(trick, place):
    assert winner(rules_of(FAIRY_TALE), trick, "S") == place


@pytest.mark.parametrize(
    ("trick", "legal"),
    [
        ("CHANGELING:wizard 3H", "2H 2S DRAGON"),
        ("CHANGELING:jester 3H", "2H DRAGON"),
        ("RAINBOW:rainbow_S 3H", "2S DRAGON"),
        ("JESTER RAINBOW:rainbow_H", "2H DRAGON"),
    ],
)
def test_what_may_follow(trick, legal):
    assert allowed(rules_of(FAIRY_TALE), "2H 2S DRAGON", trick, "D") == legal


def test_whoever_would_have_won_a_destroyed_trick_leads():
    rules = rules_of(FAIRY_TALE.replace("1..5", "2"), 3)
    state = make(
        stacked(rules, "2H 3H", "BOMB 4H", "AH 5H", stock="2C"), 0, 0, 0, "2H", "BOMB", "AH"
    )
    assert (state.tricks[0].winner, state.won, state.actor) == (None, (0, 0, 0), 2)


def test_a_card_that_is_only_for_the_void():
    rules = rules_of("{deals: 2, special_cards: {dud: {playable: when-void}}}")
    assert allowed(rules, "2H DUD", "3H") == "2H"
    assert allowed(rules, "2H DUD", "3S") == allowed(rules, "2H DUD", "") == "2H DUD"


@pytest.mark.parametrize(
    ("keys", "moves", "during", "after"),
    [
        ("sets_trump: turn-up", [], "D", "D"),
        ("sets_trump: no-trump", [], None, None),
        ("sets_trump: chosen", ["storm H"], "H", "H"),
        ("sets_trump: no-trump, then_trump: turn-up", [], None, "C"),
    ],
)
def test_a_card_changes_trump(keys, moves, during, after):
    rules = rules_of(f"{{deals: 2, special_cards: {{storm: {{{keys}}}}}}}", 3)
    state = stacked(rules, "STORM 3H", "2H 4H", "AH 5H", stock="2C 3C 4D")
    assert make(state, 0, 0, 0, "STORM", *moves).trump == during
    assert make(state, "2H", "AH").trump == after


def test_the_short_spellings_are_the_same_rules_as_the_long():
    long = """
        deck: {ranks: A..9}
        deals: 3
        special_cards:
          joker: {count: 2, played_as: [high, low]}
          high: {count: 0, beats: all, equal_cards: last, led: names-suit, demands_highest: true}
          low: {count: 0, led: names-suit}
    """
    short = "{deck: {ranks: A..9}, deals: 3, jokers: 2}"
    assert game_of(long).describe() == game_of(short).describe()
    rules = rules_of(long)
    tables, usual = (tables_of(own, own.deals[0]) for own in (rules, rules_of(short)))
    assert tables.is_basic
    assert tables.faces.keys() == usual.faces.keys() == {(Card.special("joker"), n) for n in (0, 1)}
    assert tables.calls == usual.calls
    bowers, top = (game_of(text) for text in ("bowers: true", "top_trumps: trump-J colour-J"))
    assert bowers.describe() == top.describe()


def test_top_trumps_stand_above_the_bowers_and_follow_as_trumps():
    rules = rules_of("{special_cards: {benny: 1}, top_trumps: benny}", extends="euchre")
    for trick in permutations(["BENNY", "JH", "JD", "AH"], 2):
        best = min(trick, key=["BENNY", "JH", "JD", "AH"].index)
        assert trick[winner(rules, " ".join(trick), "H")] == best
    assert allowed(rules, "BENNY 9S", "9H", "H") == "BENNY"
    assert allowed(rules, "BENNY 9S", "AS", "H") == "9S"


def test_the_left_bower_is_a_trump_beside_jokers_too():
    rules = rules_of("{deals: 3, jokers: 1, bowers: true}")
    assert winner(rules, "JOKER:high_S JD", "H") == 1
    assert allowed(rules, "JD 2D", "JOKER:high_D", "H") == "2D"


def test_the_trump_suit_has_its_own_order():
    rules = rules_of("{deals: 3, deck: {ranks: A 10 K Q J 9 8 7, trump_ranks: J 9}}")
    ranking = rules.deck.under(Suit.HEARTS).ranking
    for suit, order in ("H", "J9ATKQ87"), ("S", "ATKQJ987"):
        cards = sorted(rules.deck.suited(Suit(suit)), key=lambda card: -ranking[card].rank)
        assert "".join(str(card)[0] for card in cards) == order


def test_a_trump_that_is_no_suit():
    rules = rules_of("""
        deals: 3
        other_trumps: {grand: {top_trumps: JC JS}, downtown: {suit: S, ranks: A 2 3 4}}
        trump: {rule: eldest-chooses, choices: [H, grand, downtown]}
    """)
    assert [*map(str, stacked(rules, "2H 3H 4H").legal)] == ["H", "grand", "downtown"]
    play, grand, downtown = rules.deals[0].play, *map(Suit.special, ("grand", "downtown"))
    assert play.winner(position("AH JS JC JH")._replace(trump=grand)) == 2
    assert play.winner(position("KH 2H 5H")._replace(trump=downtown)) == 1
    assert play.winner(position("AH KS 3S")._replace(trump=downtown)) == 2


CANCEL = "{deals: 2, trump: spades, deck: {copies: 2, wizards: 2}, play: {equal_cards: cancel}}"


@pytest.mark.parametrize(
    ("trick", "place"),
    [
        ("AH AH KH 2H", 2),
        ("AH AH KH KH", None),
        ("AH AH KD 2C", None),
        ("AH 2S 2S 3H", 0),
        ("AH AH 2S KD", 2),
        ("WIZARD 2H WIZARD AD", 1),
    ],
)
def test_identical_cards_cancel(trick, place):
    assert winner(rules_of(CANCEL), trick, "S") == place


def test_after_a_trick_that_nobody_wins_its_leader_leads_again():
    state = stacked(rules_of(CANCEL), "AH 2C", "AH 3C", "KH 4C", "KH 5C")
    make(state, 0, 0, 0, 0, "AH", "AH", "KH", "KH")
    assert (state.tricks[0].winner, state.actor, sum(state.won)) == (None, 0, 0)


@pytest.mark.parametrize(("carry_over", "score"), [(False, 0), (True, 4)])
def test_the_cards_of_that_trick_may_go_to_the_next_winner(carry_over, score):
    penalties = f"penalties: {{cards: {{H: 1}}, carry_over: {carry_over}}}"
    state = stacked(rules_of(f"{CANCEL[:-1]}, {penalties}}}"), "AH 2C", "AH 3C", "KH 4C", "KH 5C")
    make(state, 2, 2, 2, 2, "AH", "AH", "KH", "KH", "2C", "3C", "4C", "5C")
    assert state.totals == (0, 0, 0, score)


def test_a_duty_to_beat_ignores_cancelled_cards():
    rules = rules_of(CANCEL.replace("cancel}", "cancel, must_beat: true}"))
    assert allowed(rules, "2H 9H 5H", "AH AH 5H", "S") == "9H"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("special_cards:\n  cat: {beats: dog}\n  dog: {beats: cat}", r"line [34]: .*make a circle"),
        ("special_cards:\n  cat: {beats: dgo}\n  dog: 1", r"line 3: .*Did you mean 'dog'"),
        ("special_cards:\n  cat: {loses_to: dog}\n  dog: {beats: suits}", "line 3: .*suited cards"),
        ("special_cards:\n  hearts: 1", "line 3: .*is a suit"),
        ("special_cards:\n  x: 1", "line 3: .*cannot name a card"),
        ("special_cards:\n  7S: {count: 2}", "line 3: .*takes no 'count'"),
        ("special_cards:\n  cat: 99", "line 3: .*past the limit"),
        ("special_cards:\n  dog: 1\n  cat: {played_as: dog, wild: true}", "line 4: .*played as"),
        ("top_trumps: [joker]", "line 2: .*Add it under special_cards"),
        ("deck:\n  trump_ranks: J 15", "line 3: .*only ranks that are in"),
        ("other_trumps:\n  spades: {}", "line 3: .*is a suit"),
    ],
)
def test_a_mistake_is_refused_with_its_line_and_cause(write, text, message):
    with pytest.raises(InputError, match=message):
        load_game(write("a.yaml", f"extends: oh-hell\n{text}"), REGISTRY)


def test_an_inherited_card_is_changed_key_by_key():
    rules = rules_of("special_cards: {pirate: 3, Sea Serpent: {beats: captain}}", extends="pirates")
    assert rules.deck.cards.count(Card.special("pirate")) == 3
    assert winner(rules, "MERMAID PIRATE") == winner(rules, "CAPTAIN SEASERPENT MERMAID") == 1


def test_names_as_people_list_them():
    cards = "{Big Joker: 1, Little Joker: 1, spy: {played_as: big joker or little joker}}"
    rules = rules_of(f"special_cards: {cards}\ntop_trumps: Big Joker, Little Joker, 2S")
    assert winner(rules, "2S LITTLEJOKER BIGJOKER", "H") == 2


def test_a_misspelt_key_of_the_only_card_gets_one_error():
    with pytest.raises(InputError) as error:
        game_of("special_cards: {bomb: {destroy_trick: true}}")
    assert str(error.value).splitlines() == [
        "the rules, line 1: Unknown key 'destroy_trick'. Did you mean 'destroys_trick'?"
    ]


def test_low_cards_win_under_a_rising_range_and_an_idle_trump_is_reported():
    game = game_of("other_trumps: {lowball: {ranks: 2..A}}")
    trick = position("AH 2H 5H")._replace(trump=Suit.special("lowball"))
    assert game.rules().deals[0].play.winner(trick) == 1
    assert "offers lowball" in game.warnings()[0]


def test_the_duties_of_jass():
    rules = rules_of("play: {may_trump: true, may_undertrump: false, exempt: trump-J}")
    assert allowed(rules, "2H 3S KS 4D", "AH QS", "S") == "2H KS"
    assert allowed(rules, "3S 4S", "AH QS", "S") == "3S 4S"
    assert allowed(rules, "JS 4D", "AS", "S") == "JS 4D"
    assert allowed(rules, "JS 2S 4D", "AS", "S") == "JS 2S"
