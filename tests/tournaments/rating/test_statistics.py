"""Schedules, ratings and intervals, on made-up scores."""

import json
import random
from collections import Counter
from itertools import combinations, islice, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import synthetic
from cardcore_tournaments.planning.schedule import Period, tables
from cardcore_tournaments.rating.comparison import verdict
from cardcore_tournaments.rating.outcomes import Placing, outcome
from cardcore_tournaments.rating.ratings import Ratings
from cardcore_tournaments.rating.run_state import RunState
from cardcore_tournaments.rating.standings import standings
from cardcore_tournaments.rating.stats import Moments, t95
from cardcore_tournaments.storage.checkpoint import checkpoint_of, restore


def schedule(bots, blocks, first=0, **options):
    return list(
        islice(tables(synthetic.spec(bots, **options), Period(0, range(bots)), first), blocks)
    )


@pytest.mark.parametrize(("bots", "players"), [(5, 4), (7, 3), (8, 4), (13, 5), (30, 7), (100, 4)])
def test_the_balanced_schedule_evens_out_games_and_opponents(bots, players):
    seated = schedule(bots, 25 * bots, players=players)
    games = Counter()
    for table in seated:
        assert len(set(table)) == players
        games.update(table)
        assert max(games.values()) - min(games[bot] for bot in range(bots)) <= 1
    met = Counter(pair for table in seated for pair in combinations(sorted(table), 2))
    meetings = [met[pair] for pair in combinations(range(bots), 2)]
    assert max(meetings) - min(meetings) <= 5


@pytest.mark.parametrize("bots", [3, 9])
def test_a_schedule_can_be_taken_up_at_any_block(bots):
    assert schedule(bots, 30, first=1995) == schedule(bots, 2025)[1995:]


def test_in_a_gauntlet_the_challenger_meets_everybody_equally():
    games = Counter(bot for table in schedule(10, 30, schedule="gauntlet") for bot in table)
    assert games == {0: 30} | dict.fromkeys(range(1, 10), 10)


def test_the_adaptive_schedule_spends_its_games_on_the_close_bots():
    strengths = [0, 30, 60, 90, 120, 150, 150.2, 150.4, 150.6, 200]
    state = synthetic.tournament(strengths, 500, random.Random(1), schedule="adaptive")
    games = [totals.games for totals in state.tally.totals]
    assert min(games[5:9]) > 2 * max(games[:5] + games[9:])


@pytest.mark.slow
@given(
    st.lists(st.lists(st.integers(-3, 3), min_size=4, max_size=4), min_size=4, max_size=4),
    st.booleans(),
)
def test_the_short_way_to_an_outcome_agrees_with_the_general_one(totals, lowest_wins):
    block, sides = synthetic.summary((7, 2, 5, 3), totals), synthetic.spec(4).sides
    assert outcome(block, sides, lowest_wins) == outcome(block, sides, lowest_wins, absent=[99])


def test_a_fault_places_a_bot_last_whatever_its_total():
    block = synthetic.summary((0, 1, 2), [[99, 2, 1]] * 3)._replace(faults=[[1, 0, 0]] * 3)
    result = outcome(block, ((0,), (1,), (2,)), False)
    assert [placing.side for placing in result.ranking] == [(1,), (2,), (0,)]
    assert [result.shares[bot].wins for bot in range(3)] == [0, 3, 0]


def test_tied_bots_get_the_same_rating_in_any_order():
    seen = set()
    for order in permutations(range(4)):
        ratings = Ratings(4)
        ratings.rate([Placing(bot == 3, 0, (bot,)) for bot in order])
        seen |= {ratings.of(bot) for bot in range(3)}
    ((mu, sigma),) = seen
    assert mu > 25
    assert sigma < 25 / 3


def test_an_upset_too_unlikely_to_compute_does_not_abort_a_run():
    ratings = Ratings(2, [{"pi": 1.0, "tau": 0.0}, {"pi": 1.0, "tau": 5000.0}])
    ratings.rate([Placing(0, 0, (0,)), Placing(1, 0, (1,))])
    assert ratings.of(1)[0] <= 5000


@pytest.mark.slow
def test_sigma_keeps_falling_and_close_bots_end_in_order():
    rows = standings(synthetic.tournament(range(8), 1500, random.Random(2)))
    assert [int(row.name) for row in rows] == [7, 6, 5, 4, 3, 2, 1, 0]
    assert max(row.sigma for row in rows) < 0.3


def test_the_adjusted_margin_allows_for_the_opponents_met():
    strengths = [100, 0, 2, 4, 6, 8, 10, 12, 14]
    state = synthetic.tournament(strengths, 400, random.Random(3), noise=2, schedule="gauntlet")
    for row in standings(state):
        own = strengths[int(row.name)]
        truth = own - (sum(strengths) - own) / 8
        assert row.adjusted_margin == pytest.approx(truth, abs=0.4)
        assert own == 100 or row.margin < truth - 10


def test_groups_that_never_met_are_each_fitted_and_a_bot_with_no_games_has_no_figure():
    state = RunState(synthetic.spec(5, players=2), list)
    for table, lead in [((0, 1), 6), ((2, 3), 2)] * 3:
        state.add_summary(synthetic.summary(table, [[lead, 0]] * 2))
    margins = {int(row.name): row.adjusted_margin for row in standings(state)}
    assert margins[0] - margins[1] == pytest.approx(6 * 4 / 3)
    assert margins[2] - margins[3] == pytest.approx(2 * 4 / 3)
    assert (type(margins[0]), margins[4]) == (float, None)


@pytest.mark.slow
def test_intervals_and_ranges_of_ranks_cover_the_truth():
    rng, covered, ranked = random.Random(4), [], []
    for seed in range(12):
        strengths = [rng.gauss(0, 5) for _ in range(25)]
        for row in standings(synthetic.tournament(strengths, 100, rng, seed=seed)):
            own = strengths[int(row.name)]
            covered.append(
                row.adjusted_low <= own - (sum(strengths) - own) / 24 <= row.adjusted_high
            )
            ranked.append(
                row.rank_best <= 1 + sum(other > own for other in strengths) <= row.rank_worst
            )
    assert 0.93 <= sum(covered) / len(covered) < 0.99
    assert sum(ranked) / len(ranked) >= 0.95


def test_a_checkpoint_restores_the_state_exactly():
    def score(rng):
        return lambda bot: rng.randrange(20 + bot)

    first = synthetic.play(
        RunState(synthetic.spec(9, schedule="adaptive"), list), 70, score(random.Random(1))
    )
    second = RunState(first.spec, list)
    restore(second, json.loads(json.dumps(checkpoint_of(first))))
    for state in (first, second):
        synthetic.play(state, 140, score(random.Random(2)))
    assert standings(first) == standings(second)


def test_looking_after_every_block_keeps_false_verdicts_under_five_percent():
    rng, false, naive = random.Random(5), 0, 0
    for _ in range(300):
        margins, verdicts, fooled = Moments(), set(), False
        for _ in range(300):
            margins.add(rng.gauss(0, 5))
            verdicts.add(verdict(margins, tolerance=0))
            fooled |= margins.count >= 10 and abs(margins.mean) > margins.radius
        false += verdicts != {"undecided"}
        naive += fooled
    assert false / 300 <= 0.05 < 0.2 < naive / 300


@pytest.mark.parametrize(
    ("freedom", "value"), [(1, 12.706), (2, 4.303), (3, 3.182), (10, 2.228), (1000, 1.962)]
)
def test_students_t(freedom, value):
    assert t95(freedom) == pytest.approx(value, abs=0.0005)
