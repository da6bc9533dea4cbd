"""Student's t as the releases up to d19218e approximated it: too low by up to 0.12%."""

import math
from statistics import NormalDist

import pytest
import scipy.special

from cardcore_tournaments.rating.stats import t95


def cornish_fisher(freedom, probability):
    z = NormalDist().inv_cdf(probability)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    exact = {1: math.tan(0.475 * math.pi), 2: 0.95 * math.sqrt(2 / (1 - 0.95**2))}
    return exact.get(freedom) or sum(term / freedom**power for power, term in enumerate(terms))


@pytest.fixture(autouse=True)
def released_quantiles(monkeypatch):
    """With these, stored intervals can be compared digit for digit."""
    monkeypatch.setattr(scipy.special, "stdtrit", cornish_fisher)
    t95.cache_clear()
    yield
    t95.cache_clear()
