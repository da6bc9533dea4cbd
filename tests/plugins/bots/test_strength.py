"""The learned bots against `heuristic`, on fixed cards. The benchmarks have the real figures."""

from statistics import fmean

import pytest

from cardcore import load_game, play_game
from cardcore_bots.heuristic import Heuristic
from cardcore_bots.policy import Policy
from cardcore_bots.search import Search

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("bot", [Policy, lambda: Search(samples=8)], ids=["policy", "search"])
def test_it_beats_heuristic(bot):
    rules = load_game({"extends": "oh-hell", "deals": "1..10", "bidding": {"hook": True}}).rules(4)
    margins = []
    for seed in range(40):
        for first in (0, 1):
            bots = [bot() if seat % 2 == first else Heuristic() for seat in range(4)]
            totals = play_game(rules, bots, seed).totals
            margins.append((fmean(totals[first::2]) - fmean(totals[1 - first :: 2])) / 10)
    assert fmean(margins) > 0.5
