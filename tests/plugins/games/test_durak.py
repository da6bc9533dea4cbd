"""Durak: worked bouts, its options, and what it refuses."""

import random

import pytest

from cardcore import Card, InputError, Pile, RuleError, load_game, play_game
from cardcore.model.piles import audiences
from cardcore.rl import GymEnv
from cardcore.testing import position
from cardcore_bots.heuristic import Heuristic
from cardcore_bots.random_bot import Random
from rule_helpers import cards, dealt, finish, game_of, make, stack, stacked

HANDS = ("6H 7C 7D 8C 9C AS", "7H 8D 9D TC JC QC", "7S 8S 9S TS JS 6C")


def durak(text, *hands, stock=""):
    return stacked(game_of(text, "durak").rules(len(hands)), *hands, stock=stock)


def bare(*hands, keys="", more=""):
    """A deal of just these cards, with no stock. Any hearts are trump, and seat 0 attacks."""
    held = " ".join(hands).split()
    others = [str(card) for card in load_game("durak").rules().deck.cards if str(card) not in held]
    text = f"deck: {{remove: [{', '.join(others)}]}}, deals: {len(held) // len(hands)} x 2"
    bouts = f"bouts: {{first_attacker: eldest, {keys}}}"
    trump = "hearts" if "H" in "".join(held) else "none"
    return durak(f"{{{text}, trump: {trump}, {bouts}, {more}}}", *hands)


def asked(state):
    return state.actor, state.question, " ".join(map(str, state.legal))


def test_the_lowest_trump_is_shown_and_attacks():
    state = durak("", *HANDS, stock="KS")
    assert (state.trump, state.pile("under stock")) == ("S", cards("KS"))
    assert asked(state)[:2] == (2, "attack")
    assert state.view(0).shown[2] == cards("7S")
    assert state.view(0).notes == {"attackers": (2, 1), "defender": 0}


def test_eldest_attacks_if_nobody_has_a_trump_or_if_the_rules_say_so():
    assert durak("", "6C 7C 8C 9C TC JC", "6D 7D 8D 9D TD JD", stock="6S").actor == 0
    assert durak("bouts: {first_attacker: eldest}", *HANDS, stock="KS").actor == 0
    state = durak("bouts: {first_attacker: lowest-trump-then-eldest}", *HANDS, stock="KS")
    assert state.actor == 2
    assert stack(finish(state), *HANDS, stock="KS").actor == 1


def test_six_players_have_no_stock_and_the_dealers_last_card_is_trump(preset):
    state = dealt(preset("durak").rules(6))
    assert (state.turned, state.stock) == (state.dealt[state.dealer][-1], ())
    assert Card(f"6{state.trump}") in state.pile(state.actor)


def test_a_defender_who_beats_all_attacks_next_and_draws_last():
    state = make(durak("", *HANDS, stock="AH KC KD KH KS AC AD"), "8C")
    assert asked(state) == (1, "defend", "7H TC JC QC take")
    assert state.to_beat == (0, Card("8C"))
    assert asked(make(state, "TC")) == (0, "throw in", "pass")
    assert asked(make(state, "pass")) == (2, "throw in", "8S TS pass")
    assert asked(make(state, "8S")) == (1, "defend", "7H take")
    assert asked(make(state, "7H")) == (0, "throw in", "7C 7D pass")
    make(state, "pass", "pass")
    assert {*state.pile("beaten")} == {*cards("8C TC 8S 7H")}
    drawn = [{*state.pile(seat)} - {*cards(HANDS[seat])} for seat in range(3)]
    assert drawn == [{*cards("KC")}, {*cards("KH KS")}, {*cards("KD")}]
    assert asked(state)[:2] == (1, "attack")


def test_a_defender_who_takes_gets_more_cards_and_is_passed_over():
    state = make(durak("", *HANDS, stock="AH"), "7C", "take")
    assert asked(state) == (0, "throw in", "7D pass")
    make(state, "7D", "pass", "7S", "pass")
    assert {*state.view(2).shown[1]} == {*cards("7C 7D 7S")}
    assert (state.view(0).held, asked(state)[:2]) == ((6, 9, 6), (2, "attack"))


def test_only_a_higher_trump_beats_a_trump():
    assert asked(make(bare("8H 6C", "7H 9H", "AS AC"), "8H"))[2] == "9H take"


@pytest.mark.parametrize(
    ("keys", "most"), [("", 4), ("limit: 3", 3), ("first_limit: 2", 2), ("limit: none", 4)]
)
def test_an_attack_has_a_limit(keys, most):
    state = make(bare("6C 6D 6S 6H", "7C 7D 7S 7H", keys=keys), "6C", "take")
    while state.question == "throw in":
        state.apply(state.legal[0])
    assert len(state.pile(1)) == 4 + most


def test_the_first_limit_ends_when_an_attack_is_beaten_off():
    state = make(bare("6C 9C 9D", "7C 8C 8D", keys="first_limit: 1"), "6C", "7C", "8C", "take")
    assert asked(state) == (1, "throw in", "8D pass")


def test_an_attack_has_no_more_cards_than_the_defender_held():
    state = make(bare("6C 6D", "7C 7D", "6S 7S"), "6C", "7C", "6D", "take")
    assert (state.view(0).held, asked(state)[:2]) == ((0, 4, 2), (2, "attack"))


@pytest.mark.parametrize(
    ("keys", "more", "attackers"),
    [
        ("", "", (0, 2, 3)),
        ("throw_in: neighbours", "", (0, 2)),
        ("throw_in: attacker", "", (0,)),
        ("", "seating: {sides: 2}", (0, 2)),
    ],
)
def test_who_may_throw_in(keys, more, attackers):
    state = bare("6C 6D", "7C 7D", "8C 8D", "9C 9D", keys=keys, more=more)
    make(state, "6C", "7C")
    for seat in attackers:
        assert asked(state)[:2] == (seat, "throw in")
        make(state, "pass")
    assert state.question == "attack"


def test_the_last_to_hold_cards_loses_a_point_and_may_deal_next():
    state = bare("7C", "6C", more="seating: {next_dealer: last-place}")
    result = make(state, "7C", "take").history[0]
    assert (result.scores, result.details) == ((0, -1), {"losers": (1,)})
    state.next_deal()
    assert state.dealer == 1


def test_last_cards_that_are_played_together_draw_the_deal():
    state = bare("6C", "7C", more="seating: {next_dealer: last-place}")
    result = make(state, "6C", "7C").history[0]
    assert (result.scores, result.details) == ((0, 0), {"losers": ()})
    state.next_deal()
    assert state.dealer == 0


def test_a_partner_attacks_for_one_who_is_out_and_the_side_loses_together():
    state = make(bare("6C", "7C", "AS", "9D", more="seating: {sides: 2}"), "6C", "7C")
    assert asked(state) == (3, "attack", "9D")
    assert make(state, "9D", "take").history[0].scores == (-1, 0, -1, 0)


def test_a_deal_in_which_every_attack_is_taken_is_drawn():
    state, bouts = bare("6C 7C", "8D 9D", "TS JS"), 0
    while state.legal:
        bouts += state.question == "attack"
        state.apply(state.legal[-1])
    assert (bouts, state.history[0].scores) == (6, (0, 0, 0))
    assert all(state.hands)


def test_an_attack_is_passed_on_to_a_player_who_holds_enough_cards():
    state = make(bare("6C 9C", "6H 7C", "6D 8C", keys="transfer: true"), "6C")
    assert asked(state) == (1, "defend", "6H 7C transfer take")
    assert asked(make(state, "transfer")) == (1, "transfer", "6H")
    # Seat 0 has one card, too few for an attack of three.
    assert asked(make(state, "6H")) == (2, "defend", "8C take")
    assert state.view(0).notes == {"attackers": (1, 0), "defender": 2}
    assert asked(make(state, "8C")) == (2, "defend", "take")


def test_an_attack_is_not_passed_on_once_a_card_is_beaten():
    state = bare("6C 6D 9C", "7C 6S 7D", "8C 8D 8S", keys="transfer: true")
    assert asked(make(state, "6C", "7C", "6D"))[2] == "7D take"


@pytest.mark.parametrize(
    ("keys", "beaters"),
    [
        ("trump: hearts, bowers: true", "JD"),
        ("trump: hearts, top_trumps: [QC]", "QC"),
        ("trump: hearts, deck: {trump_ranks: 9 A K Q J T 8 7 6}", "9H"),
        ("trump: grand, other_trumps: {grand: {top_trumps: [JD]}}", "JD"),
    ],
)
def test_cards_rank_as_they_do_under_the_trump(keys, beaters):
    text = f"{{deals: 3, bouts: {{first_attacker: eldest}}, {keys}}}"
    assert asked(make(durak(text, "AH 6H 7H", "JD QC 9H"), "AH"))[2] == f"{beaters} take"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("bidding: {hook: true}", "'bidding' does not apply in a game with 'bouts'"),
        ("drawing: true", "'drawing' does not apply"),
        ("kitty: 2", "'kitty' does not apply"),
        ("special_cards: {pirate: {count: 1}}", "'special_cards' does not apply"),
        ("nil: true", "'nil' does not apply"),
        ("deck: {wizards: 1}", "deck.wizards: A wizard has no suit"),
        ("bouts: {first_limit: 7}", "bouts.first_limit: This is above the 'limit' of 6"),
        ("bouts: {limit: 0}", "bouts.limit"),
        ("seating: {next_dealer: first-place}", "Bouts have a loser, but no tricks or winner"),
        ("end: {target: 5}", "end.target: The game cannot end"),
        ("trump: highest-bidder-chooses", "trump: .*bid"),
    ],
)
def test_what_cannot_be_played_is_refused_with_its_line(write, line, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        load_game(write("game.yaml", f"extends: durak\n{line}\n"))


def test_the_options_are_described():
    game = game_of("bouts: {transfer: true, first_limit: 5, throw_in: neighbours}", "durak")
    text = " ".join(game.describe(4))
    assert "the defender may instead add one of the same rank" in text
    assert "Until an attack has been beaten off, the limit is 5." in text
    assert "the attacker, and then the next opponent after the defender, may throw in" in text


@pytest.mark.parametrize(
    "piles",
    [
        [Pile("top", "all", covers="absent")],
        [Pile("top", "all", covers="top")],
        [Pile("low"), Pile("top", "all", covers="low")],
        [Pile("low", "all"), Pile("a", "all", covers="low"), Pile("top", "all", covers="low")],
    ],
)
def test_a_pile_covers_only_another_open_pile_and_only_once(piles):
    with pytest.raises(RuleError, match="The pile 'top' cannot cover"):
        audiences(tuple(piles), 2)


@pytest.mark.parametrize(
    ("hand", "choices", "advice"),
    [
        ("6S 7C 8D 8H KC AC", [], "8D"),
        ("7S 9C KC 7D 8D AH", ["8C"], "9C"),
        ("6C 7C 7D 8D 9D AH", ["8C"], "take"),
        ("8S 9D KC 7D AH", ["8C", "9C"], "9D"),
        ("8S 6D KC 7D AH", ["8C", "9C"], "pass"),
    ],
)
def test_the_rule_of_thumb(hand, choices, advice):
    view = position(hand, game="durak", players=2, turned="AS", choices=choices, opener=1)
    assert (view.seat, str(view.rule_of_thumb())) == (1 - len(choices) % 2, advice)


def test_a_position_refuses_an_opener_without_the_lowest_trump():
    with pytest.raises(InputError, match="cannot arise"):
        position("6S 9C KC 7D 8D AH", game="durak", turned="AS", choices=["8C"], opener=1)


def test_heuristic_seldom_loses_to_random(preset):
    rules = preset("durak").rules(2)
    assert sum(play_game(rules, [Heuristic, Random], seed).totals[0] for seed in range(20)) >= -3


@pytest.mark.slow
def test_an_episode_of_the_gym_environment_ends():
    env, rng, ended = GymEnv("durak", 2), random.Random(0), False
    env.reset(seed=1)
    rewards = []
    while not ended:
        _, reward, ended, _, _ = env.step(rng.choice(env.action_masks().nonzero()[0]))
        rewards.append(reward)
    assert len(rewards) > 12
    assert any(rewards)
