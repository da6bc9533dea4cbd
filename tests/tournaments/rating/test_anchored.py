"""The league's fit, on made-up scores whose truth is known."""

import random
from statistics import fmean

import numpy as np
import pytest

from cardcore_tournaments.rating import least_squares
from cardcore_tournaments.rating.anchored import Strength, average
from synthetic import Term, improving_class


def last_week(seed, *shape):
    *_, term = improving_class(random.Random(seed), *shape)
    return term


def test_it_is_the_least_squares_fit_whatever_the_order_of_the_games():
    term = last_week(1, 6, 3, 5)
    bots = np.eye(len(term.points))[np.ravel(term.groups)]
    blocks = np.eye(len(term.groups)).repeat(4, 0)
    points = np.linalg.lstsq(np.hstack([bots, blocks]), np.ravel(term.scores), rcond=None)[0]
    expected = 100 * (points[: len(term.points)] - points[0]) / (points[1] - points[0])
    found = [*term.fit().strengths.values()]
    assert [own.value for own in found] == pytest.approx(expected)
    order = np.random.default_rng(1).permutation(len(term.groups))
    term.groups, term.scores = (np.array(rows)[order, ::-1] for rows in (term.groups, term.scores))
    assert np.allclose([*term.fit().strengths.values()], found)


@pytest.mark.slow
@pytest.mark.parametrize(("size", "blocks", "sides"), [(1, 6, 4), (10, 8, 4), (6, 12, 2)])
def test_the_intervals_cover_while_the_class_improves(size, blocks, sides):
    rng, covered, drift = random.Random(size), [], []
    for _ in range(1200 // (size + 5)):
        fits = [(t, t.fit().strengths) for t in improving_class(rng, size, 3, blocks, sides)]
        (_, first), _, (term, last) = fits
        if first:
            covered += term.covered(last, range(2, len(term.points)))
            drift.append(last[2].value - first[2].value)
    assert 0.93 <= fmean(covered) <= 0.985
    assert abs(fmean(drift)) < 2


def test_a_large_field_gets_nearly_the_exact_intervals(monkeypatch):
    term = last_week(2, 150, 3, 10)
    exact = np.array([*term.fit().strengths.values()])[2:]
    monkeypatch.setattr(least_squares, "MOST_INVERTED", 10)
    quick = np.array([*term.fit().strengths.values()])[2:]
    ratios = (quick[:, 2] - quick[:, 1]) / (exact[:, 2] - exact[:, 1])
    assert 0 < abs(ratios - 1).mean() < 0.04


@pytest.mark.parametrize("sides", [2, 3, 4, 7])
def test_one_block_each_connects_everybody(sides):
    term = Term(random.Random(1), sides)
    for size in (9, 1, 30):
        term.play([term.enter(50) for _ in range(size)], 1)
    assert term.design().connected_to(0).sum() == 42


def test_bots_that_never_met_the_anchors_have_no_strength():
    term = Term(random.Random(1))
    term.play([term.enter(50)], 10)
    term.play([], 10, anchors=(term.enter(0), term.enter(100)))
    assert sorted(term.fit().strengths) == [0, 1, 2]


def test_independent_errors_add_in_quadrature():
    assert average([Strength(10, 4, 22), Strength(30, 22, 46)], [2, 2]) == (20, 15, 30)
