from collections import defaultdict
from statistics import fmean

import pytest

from cardcore import Card, State, load_game, play_game
from cardcore_bots.greedy import Greedy
from cardcore_bots.heuristic import Heuristic


def dealt(config, hands, turned, bids=()):
    """The view of the next to act, in a deal by the last seat."""
    size = len(hands[0].split())
    base = {"extends": "oh-hell", "deals": size, "seating": {"first_dealer": "last-seat"}}
    state = State(load_game(base | config).rules(len(hands)))
    state.next_deal([Card(text) for text in " ".join([*hands, turned]).split()])
    for move in bids:
        state.apply(move)
    return state.view(state.actor)


@pytest.mark.slow
def test_it_makes_its_share_of_bids_in_self_play():
    config = {"extends": "oh-hell", "deals": ["1 x 12", "2..10"], "bidding": {"hook": True}}
    rules, made = load_game(config).rules(4), defaultdict(list)
    for seed in range(60):
        for deal in play_game(rules, [Heuristic] * 4, seed).deals:
            result = deal.result
            made[(result.hand_size > 1) + (result.hand_size > 4)] += map(
                int.__eq__, result.bids, result.won
            )
    assert fmean(made[0]) >= 0.72
    assert fmean(made[1]) >= 0.60
    assert fmean(made[2]) >= 0.52


def test_barred_from_one_with_the_ace_of_trumps_it_bids_two():
    view = dealt({"bidding": {"hook": True}}, ["KH 3C", "4H 5C", "6H 7C", "AS 2D"], "9S", [1, 0, 0])
    assert view.legal == (0, 2)
    assert Heuristic().bid(view) == 2


def test_its_bid_follows_the_variants_own_scoring():
    hands = ["9S 9H 5D", "2C 3C 4C", "5C 6C 7C", "8C 9C TC"]
    assert Heuristic().bid(dealt({"scoring": {"zero": 200}}, hands, "2S")) == 0
    assert Heuristic().bid(dealt({"scoring": {"exact": "100^bid"}}, hands, "2S")) == 3


def test_it_takes_a_trick_it_needs_and_ducks_one_it_does_not():
    hands = ["9H 2D", "2H 3D", "AH 3H"]
    for bid, card in ((1, "AH"), (0, "3H")):
        view = dealt({}, hands, "2S", [1, 0, bid, Card("9H"), Card("2H")])
        assert Heuristic().play(view) == Card(card)


def test_it_beats_greedy(preset):
    rules = preset("oh-hell-hook").rules(4)
    games = [play_game(rules, [Heuristic, Greedy] * 2, seed).totals for seed in range(15)]
    assert fmean(a - b + c - d for a, b, c, d in games) / 2 > 10
