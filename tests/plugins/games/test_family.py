"""The other presets, rule by rule."""

from collections import Counter

import pytest

from cardcore import Card, Suit, Trick, play_game
from rule_helpers import (
    Anything,
    allowed,
    cards,
    dealt,
    finish,
    make,
    position,
    rules_of,
    score,
    scripted,
    sizes,
    stacked,
    winner,
)


def run(first, last):
    return [*range(first, last + 1)] if first <= last else [*range(first, last - 1, -1)]


def results(rules, seed=0):
    return [deal.result for deal in play_game(rules, [Anything] * rules.players, seed).deals]


# Table sizes, the hook with five cards, the duty to trump, and the deals for N players and max M.
FAMILY = {
    "oh-hell-hook": (
        3,
        7,
        True,
        False,
        lambda n, m: run({6: 8, 7: 7}.get(n, 10), 2) + run(1, {6: 8, 7: 7}.get(n, 10)),
    ),
    "romanian-whist": (
        3,
        6,
        True,
        True,
        lambda n, m: [1] * n + run(2, 7) + [8] * n + run(7, 2) + [1] * n,
    ),
    "podrida": (3, 7, False, True, lambda n, m: run(m, 2) + [1] * n + run(2, m)),
    "pocha": (
        3,
        5,
        True,
        True,
        lambda n, m: [1] * n + run(2, m - 1) + [m] * n + run(m - 1, 2) + [1] * n,
    ),
    "nomination-whist": (3, 6, True, False, lambda n, m: run(min(m, 10), 2) + run(1, min(m, 10))),
    "kachufool": (3, 7, True, False, lambda n, m: run(1, m)),
    "plump": (2, 5, True, False, lambda n, m: run(10, 2) + [1] * n + run(2, 10)),
    "boerenbridge": (3, 7, True, False, lambda n, m: run(1, m) + run(m - 1, 1)),
    "rikiki": (3, 10, True, False, lambda n, m: run(1, 10) + run(9, 1)),
    "jesters": (3, 6, False, False, lambda n, m: run(1, 60 // n)),
    "joker": (4, 4, True, True, lambda n, m: run(1, 8) + [9] * 4 + run(8, 1) + [9] * 4),
    "odessa-poker": (
        2,
        6,
        True,
        True,
        lambda n, m: run(1, m - 1) + [m] * n + run(m - 1, 1) + [m] * 4 * n,
    ),
    "alenkin": (3, 3, False, False, lambda n, m: run(1, 11) + run(11, 1)),
}


@pytest.mark.parametrize("name", FAMILY)
def test_table_sizes_and_deals(preset, name):
    fewest, most, _, _, deals = FAMILY[name]
    assert preset(name).table_sizes == tuple(run(fewest, most))
    for players in run(fewest, most):
        rules = preset(name).rules(players)
        assert sizes(rules) == deals(players, len(rules.deck.cards) // players)


@pytest.mark.parametrize("name", FAMILY)
def test_the_hook_and_the_duty_to_trump(preset, name):
    _, _, hook, must_trump, _ = FAMILY[name]
    rules = preset(name).rules()
    state = finish(dealt(rules, number=sizes(rules).index(5)), "bid")
    assert (5 not in make(state, *[0] * (rules.players - 1)).legal) == hook
    assert allowed(rules, "KD KC", "AH", "D") == ("KD" if must_trump else "KD KC")


def test_worked_numbers_of_deals(preset):
    romanian = "1 1 1 1 2 3 4 5 6 7 8 8 8 8 7 6 5 4 3 2 1 1 1 1"
    assert sizes(preset("romanian-whist").rules(4)) == [*map(int, romanian.split())]
    assert [len(preset("podrida").rules(n).deals) for n in run(3, 7)] == [35, 28, 23, 20, 19]
    assert len(preset("pocha").rules(4).deals) == 28
    assert len(preset("odessa-poker").rules(4).deals) == 36
    assert len(preset("up-and-down").rules(4).deals) == 25


# Cards, bid, tricks and points.
SCORES = {
    "oh-hell-hook": [(5, 3, 3, 13), (5, 3, 2, 2), (5, 0, 0, 10)],
    "romanian-whist": [(5, 3, 3, 8), (5, 3, 1, -2), (5, 0, 2, -2)],
    "podrida": [(5, 2, 2, 16), (5, 2, 4, -6)],
    "pocha": [(5, 3, 3, 25), (5, 3, 1, -10)],
    "nomination-whist": [(5, 3, 3, 13), (5, 1, 4, 4)],
    "kachufool": [(5, 3, 3, 13), (5, 3, 4, 0)],
    "plump": [(10, 5, 5, 15), (10, 0, 0, 5), (10, 10, 10, 110), (10, 10, 9, 0)],
    "boerenbridge": [(7, 7, 2, -5), (7, 2, 2, 7)],
    "rikiki": [(5, 3, 3, 16), (5, 3, 0, -6)],
    "jesters": [(5, 2, 2, 40), (5, 0, 0, 20), (5, 2, 5, -30)],
    "joker": [(5, 3, 3, 200), (5, 3, 2, 20), (9, 0, 0, 50), (9, 0, 2, 20), (9, 9, 9, 900)],
    "odessa-poker": [(5, 3, 3, 30), (5, 0, 0, 5), (5, 1, 3, 3), (5, 3, 1, -20)],
    "alenkin": [(5, 3, 3, 13), (5, 3, 2, 0)],
}


@pytest.mark.parametrize("name", SCORES)
def test_worked_scores(preset, name):
    rules = preset(name).rules()
    assert [(*case, score(rules, *case)) for *case, _ in SCORES[name]] == SCORES[name]


@pytest.mark.parametrize(
    ("name", "cycle"),
    [
        ("nomination-whist", [*"SHCD", None]),
        ("kachufool", [*"SDCH"]),
        ("plump", [None]),
        ("alenkin", ["D"]),
    ],
)
def test_trump_is_cycled_or_fixed(preset, name, cycle):
    played = results(preset(name).rules())
    assert [result.trump for result in played] == (cycle * 30)[: len(played)]
    assert {result.turned for result in played} == {None}


@pytest.mark.parametrize(("players", "lowest"), [(3, 9), (4, 7), (5, 5), (6, 3)])
def test_romanian_whist_uses_the_top_cards_and_has_no_trump_at_eight(preset, players, lowest):
    rules = preset("romanian-whist").rules(players)
    assert Counter(card.rank for card in rules.deck.cards) == dict.fromkeys(run(lowest, 14), 4)
    assert all((result.trump is None) == (result.hand_size == 8) for result in results(rules))


def test_streaks_skip_one_card_deals_and_then_start_again():
    text = "{deals: [2 x 4, 1, 2 x 6], streaks: {when: cards > 1}}"
    rules = rules_of(text, 3, extends="romanian-whist")
    usual, single = ((2, 1, 0), (2, 0, 0)), ((0, 0, 0), (1, 0, 0))
    broken = ((2, 1, 1), (2, 0, 0))
    history = scripted(rules, [usual] * 2 + [broken, usual, single] + [usual] * 6).history
    paid = {result.number: result.adjustments for result in history if any(result.adjustments)}
    assert paid == {5: (10, -10, 0), 8: (0, 0, 10), 10: (10, -10, 0)}


def test_pocha_has_forty_cards_and_no_twos_for_three(preset):
    ranks = [{card.rank for card in preset("pocha").rules(n).deck.cards} for n in (3, 4, 5)]
    assert ranks[1] == ranks[2] == {14, 3, 13, 12, 11, 7, 6, 5, 4, 2} == ranks[0] | {2}
    assert [len(preset("pocha").rules(n).deck.cards) for n in (3, 4, 5)] == [36, 40, 40]
    assert not preset("pocha").rules(4).clockwise


def test_pocha_ranks_the_three_below_the_ace(preset):
    assert winner(preset("pocha").rules(4), "KH 3H QH 7H") == 1
    assert winner(preset("pocha").rules(4), "KH 3H AH 7H") == 2


@pytest.mark.parametrize(
    ("hand", "trick", "legal"),
    [
        pytest.param("3H 4H 2S", "KH", "3H", id="beat if able"),
        pytest.param("5H 4H 2S", "KH", "5H 4H", id="or else follow"),
        pytest.param("3H 4H", "KH 2S", "3H 4H", id="any of the suit once trumped"),
        pytest.param("2S 4D", "KH", "2S", id="trump"),
        pytest.param("2S AS 4D", "KH KS", "AS", id="overtrump"),
        pytest.param("2S 4D", "KH KS", "2S 4D", id="no need to undertrump"),
    ],
)
def test_pocha_duties(preset, hand, trick, legal):
    assert allowed(preset("pocha").rules(4), hand, trick, "S") == legal


def test_a_plain_duty_to_trump_includes_undertrumping(preset):
    assert allowed(preset("podrida").rules(4), "2S 4D", "KH KS", "S") == "2S"


def test_pocha_shows_the_dealers_last_card_when_all_are_dealt(preset):
    for deal in play_game(preset("pocha").rules(4), [Anything] * 4).deals:
        result = deal.result
        assert (result.turned == deal.dealt[result.dealer][-1]) == (result.hand_size == 10)


@pytest.mark.parametrize(
    ("bids", "step"), [((1, 3, 3, 0), 2), ((0, 0, 0, 0), 1), ((1, 1, 1, 2), 4)]
)
def test_in_plump_the_earliest_highest_bidder_leads(preset, bids, step):
    state = make(dealt(preset("plump").rules(4)), *bids)
    assert state.actor == (state.dealer + step) % 4


@pytest.mark.parametrize(("size", "hook"), [(2, False), (3, False), (4, True)])
def test_boerenbridge_has_the_hook_only_above_three_cards(preset, size, hook):
    state = make(dealt(preset("boerenbridge").rules(3), number=size - 1), 0, 0)
    assert (size not in state.legal) == hook


def test_a_forehead_deal_shows_every_card_but_your_own(preset):
    state = stacked(preset("boerenbridge").rules(3), "AS", "7H", "2S", stock="9D")
    view = state.view(0)
    assert (view.hand, view.shown) == ((), ((), cards("7H"), cards("2S")))
    assert Card("AS") in view.unseen
    assert finish(state, "play").view(0).hand == cards("AS")
    finish(state).next_deal()
    assert (len(state.view(0).hand), state.view(0).shown) == (2, ((), (), ()))


def test_rikiki_has_two_decks_from_six_and_the_first_equal_card_wins(preset):
    assert [len(preset("rikiki").rules(n).deck.cards) for n in (5, 6, 10)] == [52, 104, 104]
    assert winner(preset("rikiki").rules(6), "2H AH AH") == 1
    assert winner(rules_of("play: {equal_cards: last}", 6, extends="rikiki"), "2H AH AH") == 2


@pytest.mark.parametrize(
    ("trick", "legal"),
    [
        ("KH", "2H WIZARD JESTER"),
        ("KH WIZARD", "2H WIZARD JESTER"),
        ("WIZARD KH", "2H 3C WIZARD JESTER"),
        ("JESTER", "2H 3C WIZARD JESTER"),
        ("JESTER JESTER KC", "3C WIZARD JESTER"),
        ("JESTER WIZARD KC", "2H 3C WIZARD JESTER"),
    ],
)
def test_wizards_and_jesters_may_always_be_played(preset, trick, legal):
    assert allowed(preset("jesters").rules(4), "2H 3C WIZARD JESTER", trick, "S") == legal


@pytest.mark.parametrize(
    ("trick", "place"),
    [
        ("AS WIZARD WIZARD", 1),
        ("JESTER 2H AC", 1),
        ("JESTER JESTER JESTER", 0),
        ("2H JESTER 2S", 2),
    ],
)
def test_the_first_wizard_wins_and_jesters_lose(preset, trick, place):
    assert winner(preset("jesters").rules(3), trick, "S") == place


def test_a_turned_jester_means_no_trump_and_a_wizard_lets_the_dealer_choose(preset):
    rules = preset("jesters").rules(3)
    state = stacked(rules, "AS", "7H", "2S", stock="JESTER")
    assert (state.trump, state.question) == (None, "bid")
    state = stacked(rules, "AS", "7H", "2S", stock="WIZARD")
    assert (state.actor, state.question, set(state.legal)) == (2, "trump", set(Suit))
    assert (make(state, "H").trump, state.question) == ("H", "bid")


def test_two_jokers_stand_in_for_the_black_sixes(preset):
    deck = Counter(map(str, preset("joker").rules().deck.cards))
    assert (deck.total(), deck["JOKER"], deck["6S"], deck["6C"], deck["6H"]) == (36, 2, 0, 0, 1)


@pytest.mark.parametrize(
    ("trick", "place"),
    [
        pytest.param("AH JOKER:high AS 7H", 1, id="following high wins"),
        pytest.param("AH JOKER:high JOKER:high AS", 2, id="a later high one wins"),
        pytest.param("AH JOKER:high JOKER:low AS", 1, id="a later low one does not"),
        pytest.param("7H JOKER:low AC AD", 0, id="following low loses"),
        pytest.param("JOKER:high_H AH KH AD", 0, id="led high beats the suit"),
        pytest.param("JOKER:high_H AH 7S 8S", 3, id="led high loses to a trump"),
        pytest.param("JOKER:high_S AS KS AH", 0, id="unless it names trump"),
        pytest.param("JOKER:high_S AS JOKER:high AH", 2, id="led high loses to a high joker"),
        pytest.param("JOKER:low_H AD AC JOKER:low", 0, id="led low wins if nobody follows"),
        pytest.param("JOKER:low_H AD 6H 7H", 3, id="led low loses to the suit"),
        pytest.param("JOKER:low_H AH 7S KH", 2, id="led low loses to a trump"),
        pytest.param("JOKER:low_H 7S AH KH", 1, id="also when the trump comes first"),
        pytest.param("JOKER:low_H AD JOKER:high 7S", 2, id="led low loses to a high joker"),
    ],
)
def test_who_wins_a_trick_with_a_joker(preset, trick, place):
    assert winner(preset("joker").rules(), trick, "S") == place


@pytest.mark.parametrize(
    ("hand", "trick", "legal"),
    [
        ("7H KH 8S JOKER", "AH", "7H KH JOKER"),
        ("7H KH 8S JOKER", "JOKER:high_H", "KH JOKER"),
        ("7H KH 8S", "JOKER:low_H", "7H KH"),
        ("7D 8S 9S", "JOKER:low_H", "8S 9S"),
        ("7D 8S 9S", "JOKER:high_H 7D", "8S 9S"),
        ("7D 8C", "JOKER:high_H", "7D 8C"),
    ],
)
def test_what_may_follow_a_joker(preset, hand, trick, legal):
    assert allowed(preset("joker").rules(), hand, trick, "S") == legal


def test_a_led_joker_names_a_suit_and_a_following_one_does_not(preset):
    state = stacked(preset("joker").rules(), "JOKER", "JOKER", "AH", "7H", stock="7S")
    make(finish(state, "play"), "JOKER")
    assert (state.actor, state.question) == (0, "call")
    assert set(state.legal) == {f"{height} {suit}" for height in ("high", "low") for suit in Suit}
    assert make(state, "low H", "JOKER").legal == ("high", "low")
    make(state, "high", "AH", "7H")
    assert (state.tricks[0].winner, state.tricks[0].calls) == (1, ((0, "low H"), (1, "high")))


def test_a_wizard_beats_a_joker_led_low():
    rules = rules_of("{jokers: true, deck: {wizards: 1}}")
    assert winner(rules, "JOKER:low_H AH WIZARD 2S", "S") == 2


@pytest.mark.parametrize(("name", "joker"), [("joker", "JOKER"), ("odessa-poker", "7S")])
def test_a_turned_joker_means_no_trump(preset, name, joker):
    state = stacked(preset(name).rules(4), "AS", "AH", "AD", "AC", stock=joker)
    assert (str(state.turned), state.trump, state.question) == (joker, None, "bid")


def test_with_nine_cards_eldest_chooses_trump_after_three(preset):
    state = dealt(preset("joker").rules(), number=8)
    eldest = (state.dealer + 1) % 4
    assert (state.actor, state.question, set(state.legal)) == (eldest, "trump", {*Suit, "none"})
    assert state.view(eldest).hand == tuple(sorted(state.dealt[eldest][:3]))
    assert (make(state, "none").trump, len(state.view(eldest).hand)) == (None, 9)


def test_a_clean_set_adds_the_players_best_deal_again():
    rules = rules_of("deals: [9 x 4, 9 x 4, 9 x 4, 9 x 4]", extends="joker")
    assert scripted(rules, [((2, 2, 2, 0), (2, 2, 2, 3))] * 16).totals == (3000, 3000, 3000, 480)
    deals = [((5, 4, 0, 0), (5, 4, 0, 0)), ((1, 1, 7, 1), (1, 1, 7, 0))] * 2
    assert scripted(rules, deals).history[-1].adjustments == (300, 250, 400, 0)


def test_joker_may_fine_a_bidder_who_takes_nothing():
    text = "scoring: {bonuses: [{when: bid > 0 and tricks == 0, add: -200}]}"
    rules = rules_of(text, extends="joker")
    assert [score(rules, 5, *case) for case in ((2, 0), (2, 1), (0, 0))] == [-200, 10, 50]


def test_in_odessa_poker_the_seven_of_spades_is_a_joker_and_no_spade(preset):
    rules = preset("odessa-poker").rules(4)
    assert allowed(rules, "7S 8H", "AS") == "7S 8H"
    assert winner(rules, "AS 7S:high KS") == 1
    assert winner(rules, "6S 7S:low 6H") == 0


def test_odessa_poker_ends_with_four_kinds_of_special_deal(preset):
    rules = preset("odessa-poker").rules(5)
    blind, no_trump, golden, misere = (rules.deals[start] for start in range(-20, 0, 5))
    for deal in (blind, no_trump):
        assert [deal.scoring.points[b][t] for b, t in ((3, 3), (0, 0), (3, 1))] == [60, 10, -40]
    assert (golden.scoring.points[0][3], misere.scoring.points[0][3]) == (60, -60)
    played = results(rules)
    assert {(result.turned, result.trump) for result in played[-15:-10]} == {(None, None)}
    assert all(result.turned and result.bids == (None,) * 5 for result in played[-10:])


def test_blind_bids_are_made_before_the_cards_are_seen(preset):
    state = dealt(preset("odessa-poker").rules(4), number=20)
    while state.question == "bid":
        assert state.view(state.actor).hand == ()
        state.apply(state.legal[0])
    assert len(state.view(state.actor).hand) == 9


def test_in_alenkin_the_last_trick_wins_the_deal_and_the_first_bidder_leads(preset):
    rules = preset("alenkin").rules()
    assert (len(rules.deck.cards), rules.clockwise) == (34, False)
    played = results(rules)
    assert [r.dealer for r in played[1:]] == [r.tricks[-1].winner for r in played[:-1]]
    assert all(result.tricks[0].leader == (result.dealer + 1) % 3 for result in played)


def test_alenkins_sixes_are_called_and_leave_the_suit_to_the_next_card(preset):
    rules = preset("alenkin").rules()
    assert rules.deals[0].play.calls(Card("6S"), position("")) == ("high", "low")
    assert allowed(rules, "6C 7H 7S", "6S:high AH", "D") == "6C 7H"
    assert winner(rules, "6S:high AD 6C:high", "D") == 2
    assert winner(rules, "6S:high AD KD", "D") == 0
    assert winner(rules, "6S:low 7H AC", "D") == 1


@pytest.mark.parametrize(("number", "step"), [(0, 1), (1, 3), (2, 2)])
def test_hearts_passes_left_right_and_across(number, step):
    state = dealt(rules_of("end: {target: 1000}", extends="hearts"), number=number)
    given = [set(hand[:3]) for hand in state.hands]
    finish(state, "play")
    assert all(given[seat] <= set(state.hands[(seat + step) % 4]) for seat in range(4))
    assert set(state.view(0).shown[step]) == given[0]
    assert not any(state.view(0).shown[seat] for seat in range(4) if seat != step)


def test_the_fourth_deal_of_hearts_has_no_pass_and_the_two_of_clubs_leads(preset):
    state = dealt(preset("hearts").rules(), number=3)
    assert (state.question, state.legal) == ("play", cards("2C"))


def test_no_penalty_falls_on_the_first_trick_unless_nothing_else_is_held(preset):
    rules = preset("hearts").rules()
    assert allowed(rules, "2H QS 3D", "2C") == "3D"
    assert allowed(rules, "2H QS", "2C") == "2H QS"


@pytest.mark.parametrize(
    ("before", "hand", "legal"),
    [
        ("AC", "2H QS", "QS"),
        ("AC", "2H 3H", "2H 3H"),
        ("AH", "2H 3D", "2H 3D"),
        ("QS", "2H 3D", "2H 3D"),
    ],
)
def test_hearts_are_not_led_until_broken(preset, before, hand, legal):
    tricks = (Trick(0, cards(f"2C 3C 4C {before}"), 0),)
    assert allowed(preset("hearts").rules(), hand, "", tricks=tricks) == legal


def test_taking_all_26_gives_them_to_the_others():
    suits = [" ".join(rank + suit for rank in "23456789TJQKA") for suit in "CDHS"]
    state = stacked(rules_of("passing: none", extends="hearts"), *suits)
    assert finish(state).totals == (0, 26, 26, 26)


def test_hearts_ends_at_100_and_the_lowest_total_wins(preset):
    played = results(preset("hearts").rules())
    assert preset("hearts").rules().lowest_wins
    assert max(played[-2].totals) < 100 <= max(played[-1].totals)
    assert {sum(result.scores) for result in played} <= {26, 78}


def test_whist_partners_score_their_tricks_above_six_up_to_five(preset):
    rules, none = preset("whist").rules(), (None,) * 4
    assert rules.sides == ((0, 2), (1, 3))
    state = scripted(rules, [(none, (5, 1, 5, 2)), (none, (3, 4, 3, 3))])
    assert (state.totals, state.over) == ((4, 1, 4, 1), False)
    assert scripted(rules, [(none, (6, 1, 5, 1))]).over
    state = dealt(rules)
    assert (state.question, state.turned) == ("play", state.dealt[state.dealer][-1])
