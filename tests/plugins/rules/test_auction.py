"""Auctions, the kitty, and the bids that may follow."""

import pytest

from cardcore import InputError, load_game
from rule_helpers import REGISTRY, dealt, finish, game_of, make

BASE = {
    "players": 4,
    "deals": 5,
    "trump": "none",
    "bidding": "none",
    "scoring": {"declarer": "contract if made else -contract", "defenders": 0},
}
SIDES = {"seating": {"sides": 2, "first_dealer": "last-seat"}}


def start(auction, **keys):
    config = BASE | {"seating": {"first_dealer": "last-seat"}, "auction": auction} | keys
    return dealt(load_game(config, REGISTRY).rules())


def asked(state):
    return state.actor, state.question, " ".join(map(str, state.legal))


def test_the_last_bidder_declares_and_a_pass_is_for_good():
    state = make(start("2..5"), 2, "pass", 3, "pass")
    assert asked(state) == (0, "auction", "pass 4 5")
    assert asked(make(state, 4)) == (2, "auction", "pass 5")
    assert make(state, "pass").details == {"declarer": 0, "contract": 4}


def test_the_highest_bid_ends_the_auction():
    assert make(start("2..5"), 5).question == "play"


def test_a_player_may_come_back_in():
    state = make(start({"bids": "2..5", "pass_is_final": False}), "pass", 2, "pass", "pass", 3)
    assert make(state, "pass", "pass", "pass").details["declarer"] == 0


def test_one_round_in_which_the_dealer_may_match():
    state = make(start({"bids": "2..5", "rounds": 1, "dealer_may_match": True}), 2, 3, "pass")
    assert asked(state) == (3, "auction", "pass 3 4 5")
    assert make(state, 3).details == {"declarer": 3, "contract": 3}


@pytest.mark.parametrize(
    "written", ["2-4", "2 to 4", "4..2", [2, 3, 4], "2, 3..4", "2 3 4", "2..cards-1"]
)
def test_levels_as_people_write_them(written):
    assert start({"bids": written}).legal == ("pass", 2, 3, 4)


def test_denominations_rank_and_name_the_trump():
    auction = {"bids": "4..5", "denominations": "S H NT"}
    state = make(start(auction, trump="turn-up"), "4 hearts")
    assert state.legal == ("pass", "4 no-trump", "5 spades", "5 hearts", "5 no-trump")
    make(state, "pass", "pass", "pass")
    assert (state.trump, state.turned, state.details["denomination"]) == ("H", None, "hearts")
    assert make(start(auction | {"raise_level": True}), "4 spades").legal[1] == "5 spades"


def test_a_bid_may_leave_the_suit_open():
    auction = {"bids": 5, "denominations": "suit no-trump"}
    for bids, question in (["5 suit", *["pass"] * 3], "trump"), (["5 no-trump"], "play"):
        assert make(start(auction, trump="declarer-chooses"), *bids).question == question


def test_a_misere_has_its_place_and_is_played_alone_and_open():
    misere = {"above": 3, "after": 3, "alone": True, "open": True}
    state = start({"bids": "2..5", "special_bids": {"misere": misere}}, **SIDES)
    assert "misere" not in make(state, 2).legal
    assert make(state, 3).legal == ("pass", "misere", 4, 5)
    make(state, "misere", "pass", "pass", "pass")
    assert (state.sitting_out, state.details["contract"]) == ((0,), 0)
    assert not any(state.view(1).pile(2))
    for _ in range(3):
        state.apply(state.legal[0])
    assert state.view(1).pile(2) == state.pile(2)


def test_doubling():
    auction = {"bids": "2..5", "doubling": "final", "pass_is_final": False}
    state = make(start(auction, **SIDES, scoring={"no_bid": "stake"}), 2, "double")
    assert asked(state) == (2, "auction", "pass redouble")
    assert finish(make(state, "redouble")).totals == (4, 4, 4, 4)
    state = make(start(auction | {"doubling": "open"}, **SIDES), 2, "double", 3, *["pass"] * 3)
    assert "stake" not in state.details


def test_when_all_pass():
    passes = ["pass"] * 4
    (void,) = make(start("2..5", scoring={"no_bid": 7}), *passes).history
    assert (void.scores, void.tricks) == ((0, 0, 0, 0), ())
    assert void.details == {"declarer": None, "contract": None}
    forced = start({"bids": "2..3", "all_pass": "forced"})
    assert asked(make(forced, *passes[1:])) == (3, "auction", "2 3")
    played = start({"bids": "2..5", "all_pass": "play"}, scoring={"no_bid": "-tricks"})
    assert sum(finish(make(played, *passes)).totals) == -5


def test_a_redeal_gives_new_cards_until_the_retries_run_out():
    state = start({"bids": "2..5", "all_pass": "redeal", "retries": 1}, kitty=2)
    before = [state.pile(pile) for pile in (0, "kitty")]
    make(state, *["pass"] * 4)
    for pile, old in zip((0, "kitty"), before, strict=True):
        assert len(state.pile(pile)) == len(old) and state.pile(pile) != old
    assert make(state, *["pass"] * 4).history[0].tricks == ()


def test_cards_are_passed_and_the_lowest_bid_rises():
    keys = {"all_pass": "pass-cards", "cards_passed": 1, "retry_raises": True}
    state = start({"bids": "2..4"} | keys)
    for lowest in (3, 4, 4):
        card = make(state, *["pass"] * 4).legal[0]
        assert card in finish(state, "auction").pile(1)
        assert state.legal[1] == lowest


@pytest.mark.parametrize(("when", "first"), [("before-trump", "discard"), ("after-trump", "trump")])
def test_the_declarer_takes_the_kitty_unseen_and_discards(when, first):
    state = start("2..5", kitty={"cards": 2, "when": when}, trump="declarer-chooses")
    kitty = state.pile("kitty")
    assert make(state, "pass", 5).question == first
    assert {*kitty} < {*finish(state, "discard").pile(1)}
    finish(state, "play")
    assert (len(state.pile(1)), len(state.discards[1])) == (5, 2)
    assert {*kitty} <= {*state.view(0).unseen}


@pytest.mark.parametrize("whom", ["declarer", "defenders", "last-trick", "nobody"])
def test_the_points_in_the_kitty(whom):
    keys = {"deck": {"ranks": "A..9"}, "card_points": dict.fromkeys("AKQJT9", 1)}
    kitty, scoring = {"counts_for": whom, "optional": True}, {"no_bid": "points - 4 * tricks"}
    state = finish(make(start("2..5", kitty=kitty, scoring=scoring, **keys, **SIDES), 5, "leave"))
    owner = {"declarer": 0, "defenders": 1, "last-trick": state.history[0].tricks[-1].winner % 2}
    assert state.totals[:2] == tuple(4 * (side == owner.get(whom)) for side in (0, 1))


def test_a_called_partner_is_secret():
    state = make(start({"bids": 5, "partner": "called"}, deals=13, trump="called-card"), 5)
    card = state.pile(2)[0]
    assert make(state, card).trump == card.suit
    assert (state.sides[0], state.view(2).partners, state.view(0).partners) == ((0, 2), (0,), ())


def test_the_rest_of_the_cards_come_after_the_auction():
    state = start({"bids": 5, "after_cards": 2})
    assert (state.view(0).held, make(state, 5).view(0).held) == ((2,) * 4, (5,) * 4)


def test_ordinary_bids_follow_within_the_contract():
    bidding = {"first": "declarer", "min": "contract * declarer", "max": "contract", "hook": True}
    keys = {"bidding": bidding, "scoring": {"exact": "opted_out", "miss": "last_bidder"}}
    state = make(start({"bids": "2..5", "opt_out": 1}, **keys), "opt out", "pass", 2, "pass")
    assert asked(state) == (2, "bid", "2")
    assert asked(make(state, 2)) == (3, "bid", "0 1 2")
    assert asked(make(state, 1)) == (1, "bid", "0 1")
    assert make(state, 1).bids == (0, 1, 2, 1)


def test_without_its_own_formulas_the_declarers_bid_is_the_contract():
    scoring = {"exact": "bid", "over": "bid", "under": "-bid"}
    state = finish(make(start("1..5", scoring=scoring), 5))
    assert state.history[0].won[0] < 5 and state.totals == (-5, 0, 0, 0)


def test_exact_and_miss_replace_them_too():
    rules = game_of("scoring: {exact: 100, miss: -100}", "tarneeb").rules()
    assert finish(make(dealt(rules), 13)).totals == (-100,) * 4


def test_a_level_that_no_hand_could_make_is_reported():
    assert "above 13" in game_of("auction: {bids: 7..14}", "tarneeb").warnings()[0]


def test_no_bid_replaces_the_inherited_formulas_for_the_declarer_and_defenders():
    rules = game_of("scoring: {no_bid: 100 * declarer + contract}", "tarneeb").rules()
    assert sorted(finish(make(dealt(rules), 13)).totals) == [13, 13, 113, 113]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("auction:\n  bids: 20..30", "line 3: .*no 'card_points' to bid on"),
        ("auction:\n  bids: 0..7", "line 3: .*lowest level is 1"),
        ("auction:\n  bids: 1..99999", "line 3: .*past the limit"),
        ("auction:\n  denominations: S harts", "line 3: .*Did you mean 'hearts'"),
        ("auction:\n  denominations: S H\n  values: 1", "line 4: .*one value for each"),
        ("auction:\n  partner: called", "line 3: .*fixed partners"),
        ("auction:\n  opt_out: 1", "line 3: .*no ordinary bids follow"),
        ("auction:\n  special_bids:\n    nul: {above: nul}", "line 4: .*each above the other"),
        ("auction:\n  special_bids:\n    nul: {above: 7, after: 8}", "line 4: .*not lower"),
        ("kitty: 3", "line 2: .*too few for the kitty"),
        (
            "deals: 12\nkitty: 4\nbidding: in-turn\n"
            "trump: {rule: dealer-last-card, when: after-bids}",
            "line 3: .*may have passed or discarded",
        ),
        ("bidding: in-turn", "nothing scores them"),
        ("scoring: {exact: 1, under: 0, defenders: 1}", "line 2: .*Nothing scores the declarer's"),
        ("makers: true", "line 1: .*Both 'auction' and 'makers'"),
        ("auction: none\nscoring: {no_bid: 1}", "needs a declarer"),
        ("scoring:\n  declarer: points", "line 3: .*no deal has 'card_points'"),
        ("scoring:\n  declarer: 60 / contract", "line 3: .*gives the fraction"),
        ("scoring:\n  declarer: -contract\n  defenders: 0", "The game cannot end"),
    ],
)
def test_a_mistake_is_refused_with_its_line_and_cause(write, text, message):
    with pytest.raises(InputError, match=message):
        load_game(write("a.yaml", f"extends: tarneeb\n{text}"), REGISTRY)
