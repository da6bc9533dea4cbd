"""How a mistake is named, screened, confirmed and priced."""

import random
from statistics import fmean
from types import SimpleNamespace

import pytest

from cardcore import Card
from cardcore.testing import position
from cardcore_tournaments.league.site import confirming
from cardcore_tournaments.league.site.mistake_kinds import kind_of
from cardcore_tournaments.league.site.mistakes import LocatedDecision, Review


def holding(played=""):
    """Spades are trump."""
    return position("AH 3H 2C 4D 5S", turned="2S", bids=[1, 1, 1, 1], played=played)


@pytest.mark.parametrize(
    ("played", "made", "better", "kind"),
    [
        ("", "AH", "3H", "Leading too high in a suit"),
        ("", "3H", "AH", "Leading too low in a suit"),
        ("", "5S", "AH", "Leading a trump"),
        ("", "AH", "5S", "Not leading a trump"),
        ("", "2C", "4D", "Leading the wrong suit"),
        ("KH", "AH", "3H", "Going for a trick that was better lost"),
        ("KH", "3H", "AH", "Letting a trick go"),
        ("KH 9S", "AH", "3H", "Playing a high card where a lower one was better"),
        ("KH 9S", "3H", "AH", "Keeping a high card that was better played"),
    ],
)
def test_a_card_s_mistake_is_named(played, made, better, kind):
    assert kind_of(holding(played), Card(made), Card(better)) == kind


def judge(**values):
    return SimpleNamespace(evaluate=lambda view: {Card(card): v for card, v in values.items()})


def test_a_second_look_prices_the_first_one_s_choice_and_only_costly_moves_are_summed():
    review, decision = Review("search", 0.5, 1), LocatedDecision(0, 0, 0, 4, holding(), Card("AH"))
    first = judge(**{"AH": 0, "3H": 9, "2C": 1})
    review.add(decision, [first, judge(**{"AH": 1, "3H": 3, "2C": 50})])
    review.add(decision, [first, judge(**{"AH": 0, "3H": 4})])
    review.add(decision, [first, judge(**{"AH": 0, "3H": 0.5})])
    review.add(decision, [judge(**{"AH": 0, "3H": 0.1}), None])
    review.add(decision, [judge()])
    ((kind, habit),) = review.suspects.items()
    assert (review.asked, review.priced, kind) == (5, 4, "Leading too high in a suit")
    assert (habit.count, habit.cost, habit.costliest[0][1:]) == (2, 6, (Card("3H"), 4))


@pytest.fixture
def habits_of(monkeypatch):
    """Confirm suspects that were screened at 9 points, against a search whose truth is given."""

    view = holding()

    def confirm(truths, noise, first_game=0):
        def cost(mistake, _, purpose, size=1):
            truth = truths[mistake.decision.game - first_game]
            return random.Random(repr((mistake.seed, purpose))).gauss(truth, noise / size**0.5)

        monkeypatch.setattr(confirming, "_cost", cost)
        review = Review("policy", 1, 10)
        for game in range(first_game, first_game + len(truths)):
            decision = LocatedDecision(game, 0, 0, 4, view, Card("AH"))
            review.add(decision, [judge(**{"AH": 0, "3H": 9})])
        return confirming.confirmed_habits({"event": review})

    return confirm


def test_only_confirmed_mistakes_are_counted_and_at_their_fresh_cost(habits_of):
    assert habits_of([0, 0.9, -3], 0) == habits_of([0] * 20, 0) == []
    (few,) = habits_of([0, 4, 2], 0)
    assert (few.number, few.mean, few.example.cost, few.example.decision.game) == (2, 3, 4, 1)
    (many,) = habits_of([0, *[2] * 19], 0)
    assert (many.number, many.mean, many.example.cost) == (19, 2, 2)


def test_noise_is_not_confirmed_and_the_costs_that_are_shown_are_unbiased(habits_of):
    worthless = [habit for game in range(1000) for habit in habits_of([0], 2, game)]
    assert len(worthless) <= 5
    # Only the luckier of these pass the test, so the test's own samples would overstate the cost.
    shown = [habit.example.cost for game in range(1000) for habit in habits_of([3], 2, game)]
    assert len(shown) > 500
    assert fmean(shown) == pytest.approx(3, abs=0.12)
