"""The shipped bots against each other, on fixed cards. The benchmarks have the real figures."""

from pathlib import Path
from statistics import fmean

import pytest

from cardcore import load_game, play_game
from cardcore_bots.heuristic import Heuristic
from cardcore_bots.policy import Policy
from cardcore_bots.random_bot import Random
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


@pytest.mark.parametrize(
    ("name", "deals", "bot", "other", "pairs", "least"),
    [
        ("pirates", 10, Heuristic, Random, 5, 25),
        ("sueca", 1, Heuristic, Random, 40, 0.4),
        ("tarneeb", 1, Heuristic, Random, 20, 10),
        ("pirates", 8, Search, Heuristic, 8, 1),
        ("sueca", 1, Search, Heuristic, 50, 0.05),
        ("tarneeb", 1, Search, Heuristic, 100, 1),
    ],
)
def test_each_bot_beats_the_one_below_where_the_score_reads_the_outcome(
    name, deals, bot, other, pairs, least
):
    rules, margins = load_game({"extends": name, "end": {"max_deals": deals}}).rules(4), []
    for seed in range(pairs):
        for first in (0, 1):
            game = play_game(rules, [bot if s % 2 == first else other for s in range(4)], seed)
            assert not game.faults
            margins.append(fmean(game.totals[first::2]) - fmean(game.totals[1 - first :: 2]))
    assert fmean(margins) / deals > least


@pytest.mark.parametrize("name", ["tarneeb", "five-hundred", "rook", "belote"])
def test_games_to_a_target_end_soon_and_declarers_mostly_gain(name):
    file = Path(__file__).parents[3] / f"docs/examples/rules/{name}.yaml"
    rules = load_game(file if file.exists() else name).rules()
    results = [d.result for n in range(6) for d in play_game(rules, [Heuristic] * 4, n).deals]
    played = [(r, r.details.get("declarer", r.details.get("maker"))) for r in results if r.tricks]
    assert len(results) < 6 * 15 and len(played) > 0.75 * len(results)
    assert fmean(r.scores[seat] > r.scores[seat - 1] for r, seat in played) > 0.6
