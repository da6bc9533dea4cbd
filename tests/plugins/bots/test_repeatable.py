"""A seed gives the same games on every version of Python."""

import builtins
from hashlib import sha256

import pytest

from cardcore import play_game
from cardcore_bots.greedy import Greedy
from cardcore_bots.heuristic import Heuristic
from cardcore_bots.search import Search

CASES = [
    (Heuristic, "oh-well", 10, "ff88ecd8e004cf62"),
    (Heuristic, "joker", 1, "63e3b9d1fe16b298"),
    (Heuristic, "hearts", 1, "7a92c3cb5797951e"),
    (Greedy, "oh-well", 2, "f91be97e31e368cb"),
    (Search, "oh-well", 1, "2b53a30c731228a4"),
]


def digest(bot, rules, games):
    results = []
    for seed in range(1, games + 1):
        bots = [Search(samples=2) if bot is Search else bot for _ in range(rules.players)]
        record = play_game(rules, bots, seed)
        assert not record.faults
        for deal in record.deals:
            results += [
                *deal.result.bids,
                *(c for trick in deal.result.tricks for c in trick.cards),
            ]
    return sha256(" ".join(map(str, results)).encode()).hexdigest()[:16]


@pytest.mark.kernel
@pytest.mark.parametrize(("bot", "game", "games", "expected"), CASES)
def test_games_are_pinned_and_add_no_floats_with_sum(
    preset, monkeypatch, bot, game, games, expected
):
    """`sum` rounds floats differently from Python 3.12 on, which one version alone cannot show."""
    rules, usual, float_sums = preset(game).rules(4), sum, []
    bot.prepare(rules)

    def watched(*arguments, **options):
        if isinstance(total := usual(*arguments, **options), float):
            float_sums.append(total)
        return total

    with monkeypatch.context() as patch:
        patch.setattr(builtins, "sum", watched)
        found = digest(bot, rules, games)
    assert (found, float_sums) == (expected, [])
