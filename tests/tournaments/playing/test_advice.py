"""The review of a person's costliest moves."""

import random

import pytest

from cardcore import Card, InputError
from cardcore.testing import position
from cardcore_tournaments.playing.advice import Adviser


def judging_by(evaluate):
    adviser = Adviser(1)
    adviser._evaluate = evaluate
    return adviser


def test_a_cost_that_was_only_noise_is_seldom_shown_and_a_real_one_is_not_inflated():
    rng = random.Random(1)
    real, level = position("TH AS", turned="2S"), position("TH KS", turned="2S")

    def evaluate(view):
        return {bid: rng.gauss(-3 * (view is real and bid == 0), 1) for bid in view.legal}

    reviews = [judging_by(evaluate).costliest([(real, 0)] + [(level, 0)] * 3) for _ in range(300)]
    costs = [move.cost for review in reviews for move in review if move.view is real]
    assert len(costs) > 250
    assert sum(costs) / len(costs) == pytest.approx(3, abs=0.15)
    assert sum(move.view is level for review in reviews for move in review) < 0.07 * 900


def test_a_game_that_cannot_be_searched_has_no_review():
    with pytest.raises(InputError, match="cannot look ahead"):
        judging_by(lambda view: {}).costliest([(position("TH AS", turned="2S"), 0)])


@pytest.mark.slow
def test_giving_up_a_trick_that_was_bid_is_found():
    view = position("AH 2H", turned="2S", bids=[0, 0, 1, 1], played="9H TH JH")
    assert Adviser(1).costliest([(view, Card("AH"))]) == []
    (costly,) = Adviser(1).costliest([(view, Card("2H"))])
    assert (costly.better, costly.cost > 1) == (Card("AH"), True)
