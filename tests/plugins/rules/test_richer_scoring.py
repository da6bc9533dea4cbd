"""The variables that read a deal's outcome, card points, blind bids, and targets out of reach."""

import pytest

from cardcore import InputError, State
from cardcore.rulekit import Outcome
from rule_helpers import cards, dealt, finish, game_of, make, rules_of, scripted, stack, stacked

FIRST = (2, 1, 0, 3), (2, 1, 1, 1)


def scores_by(formula, *deals):
    scoring = f'scoring: {{exact: "{formula}", miss: "{formula}"}}'
    state = scripted(rules_of(f"{{deals: 5 x 3, {scoring}}}"), deals)
    return [result.scores for result in state.history]


@pytest.mark.parametrize(
    ("formula", "scores"),
    [
        ("highest_bid", (3, 3, 3, 3)),
        ("exact_count", (2, 2, 2, 2)),
        ("their_tricks", (3, 4, 4, 4)),
        ("partners", (0, 0, 0, 0)),
    ],
)
def test_a_variable(formula, scores):
    assert scores_by(formula, FIRST) == [scores]


def test_behind_and_total_are_from_before_the_deal():
    assert scores_by("bid + 10 * behind", FIRST, FIRST) == [(2, 1, 0, 3), (12, 21, 30, 3)]
    assert scores_by("bid + 10 * total", FIRST, FIRST)[1] == (22, 11, 0, 33)


def test_partners_make_their_bid_together():
    rules = rules_of(
        "{deals: 5, seating: {sides: 2}, scoring: {exact: 10 * exact_count + highest_bid}}"
    )
    assert scripted(rules, [((2, 1, 0, 3), (1, 1, 1, 2))]).totals == (14, 0, 14, 0)


def test_a_formula_is_tried_only_where_it_applies():
    rules = rules_of("{players: 4, deals: 5, scoring: {exact: 60 / exact_count}}")
    assert scripted(rules, [FIRST]).totals == (30, 30, 0, 0)
    with pytest.raises(InputError, match=r"divides by zero when .*exact_count = 0"):
        game_of("{players: 4, deals: 5, scoring: {miss: 6 // exact_count}}")
    with pytest.raises(InputError, match=r"divides by zero when .*behind = 0"):
        game_of("{players: 4, deals: 5, scoring: {miss: 6 // behind}}")


def test_what_is_carried_lasts_one_deal():
    rules = rules_of("{deals: 5 x 3, scoring: {exact: carried, miss: carried, carry: off}}")
    exact = FIRST[1], FIRST[1]
    assert [r.scores[0] for r in scripted(rules, [FIRST, exact, exact]).history] == [0, 2, 0]


POINTS = """
    players: 2
    deals: 2
    trump: hearts
    bidding: none
    card_points: {ranks: {A: 11, J: 2}, trump: {J: 20}, cards: {2C: -1}, last_trick: 10%s}
    scoring: {no_bid: %s}
"""


def two_tricks(more, formula, hands=("JH AS", "JS 2C")):
    state = stacked(game_of(POINTS % (more, formula), None).rules(), *hands)
    return finish(state).totals


def test_card_points_are_added_unless_a_formula_counts_them():
    assert two_tricks("", "100 * tricks") == (242, 0)
    assert two_tricks("", "2 * points") == (84, 0)
    assert two_tricks("", "their_points + most_points") == (1, 42)


@pytest.mark.parametrize(
    ("honour", "totals"),
    [
        ("held: trump-J AS", (5, 0)),
        ("held: JS", (0, 5)),
        ("taken: JS", (5, 0)),
        ("held: J", (5, 5)),
        ("held: J A", (0, 0)),
        ("taken: J A", (5, 0)),
        ("held: lowest-trump", (5, 0)),
    ],
)
def test_honours(honour, totals):
    more = f", honours: {{{honour}, points: 5}}"
    assert two_tricks(more, "0 * points") == two_tricks(more, "honours + 0 * points") == totals


def test_a_bot_can_try_out_an_outcome():
    state = make(dealt(game_of("{}", "tarneeb").rules()), 13)
    view = state.view(state.actor)
    won = [13 * (seat == view.seat) for seat in range(4)]
    assert view.deal.scoring.scores(Outcome.so_far(view)._replace(won=won))[view.seat] == 26


def test_a_player_who_is_behind_may_bid_blind_for_more():
    rules = rules_of("{deals: 1 x 2, trump: none, blind_bid: {behind: 10, min: 1, bonus: 3}}", 3)
    state = State(rules)
    state.dealer = 2
    finish(make(stack(state, "AH", "2H", "3H"), 1, 1, 0))
    assert state.totals == (11, 0, 10)
    view = stack(state, "2H", "AH", "3H").view(1)
    assert (view.question, view.hand) == ("blind", ())
    assert (make(state, "blind").legal, state.view(1).hand) == ((1,), ())
    assert len(make(state, 1).view(1).hand) == 1
    assert finish(state).history[1].scores == (10, 25, 10)


@pytest.mark.parametrize("more", ["", " + dealer * 0", " + exact_count * 0"])
def test_a_target_is_refused_if_no_bid_that_is_allowed_could_be_made(more):
    text = """
        players: 4
        deals: 13
        seating: {sides: 2}
        bidding: {min: %d}
        scoring: {exact: tricks%s, over: tricks, under: -bid}
        end: {target: 31}
    """
    assert game_of(text % (6, more), None).rules()
    with pytest.raises(InputError, match="nobody could have more than 0"):
        game_of(text % (7, more), None)


def test_the_bids_may_depend_on_the_totals():
    rules = rules_of("{deals: 3 x 2, bidding: {min: 2 if behind > 0 else 0, hook: total > 0}}", 3)
    state = scripted(rules, [((1, 0, 2), (1, 1, 1))])
    state.next_deal()
    seen = {}
    while state.question == "bid":
        seen[state.actor] = state.legal[0]
        state.apply(state.legal[-1])
    assert seen == {0: 0, 1: 2, 2: 2}
    with pytest.raises(InputError, match="gives the fraction"):
        game_of("bidding: {min: total / 10}")


def test_bare_cards_and_whole_suits_have_points():
    mixed = "{QS: 13, cards: {S: 1}, A: 2, ranks: {K: 4}}", "{S: 1, QS: 13, A: 2}"
    for keys in ("{QS: 13, A: 2}", *mixed, "{cards: {S: 1, QS: 13}, A: 2}"):
        points = rules_of(f"card_points: {keys}").deals[0].card_points.points
        assert [points.get(card) for card in cards("QS AH 2H")] == [13, 2, None]
    assert points[cards("2S")[0]] == 1
