"""The standings of a run claim no more than its games show."""

import csv
import io
import random
from itertools import islice
from statistics import fmean

import pytest

from cardcore_tournaments.planning.schedule import tables
from cardcore_tournaments.rating.outcomes import outcome
from cardcore_tournaments.rating.run_state import RunState
from cardcore_tournaments.rating.standings import standings
from runs import bot, flags, rows
from synthetic import spec, summary, tournament

pytestmark = pytest.mark.slow


def test_the_challenger_of_a_gauntlet_gains_nothing_by_playing_most():
    rng, ranks = random.Random(1), []
    for seed in range(60):
        table = standings(tournament([0] * 12, 22, rng, schedule="gauntlet", seed=seed))
        ranks += (row.rank for row in table if row.name == "0000")
    assert fmean(ranks) == pytest.approx(6.5, abs=0.7)


@pytest.mark.parametrize(("bots", "blocks"), [(4, 2), (4, 6), (4, 30), (8, 10), (8, 30)])
def test_with_partners_few_blocks_give_wide_intervals_or_none(bots, blocks):
    rng, found = random.Random(1), []
    for seed in range(800 // bots):
        state = RunState(spec(bots, sides=((0, 2), (1, 3)), seed=seed), list)
        for table in islice(tables(state.spec, state.period, 0), blocks):
            state.add_summary(summary(table, [[rng.randrange(99), 49] * 2 for _ in table]))
        found += (row for row in standings(state) if row.adjusted_low is not None)
    if blocks < 4:
        assert found == []
    else:
        assert len(found) > 400
        assert 0.93 < fmean(row.adjusted_low < 0 < row.adjusted_high for row in found) < 0.99


def test_equal_margins_in_two_blocks_give_no_interval():
    state = RunState(spec(2, players=2), list)
    for _ in range(2):
        state.add_summary(summary((0, 1), [[3, 1], [3, 1]]))
    assert {(row.margin_low, row.adjusted_low) for row in standings(state)} == {(None, None)}


def test_separated_says_whether_the_intervals_overlap():
    state, rng = RunState(spec(2, players=2), list), random.Random(1)
    for block in range(200):
        # The first wins most blocks by a little, and loses the rest by much.
        lead = -40 if block % 4 == 0 else rng.randint(1, 2)
        state.add_summary(summary((0, 1), [[lead, 0]] * 2))
    first, second = standings(state)
    assert first.adjusted_high < second.adjusted_low
    assert first.separated


def test_copies_do_not_add_up_their_wins():
    rng, wins = random.Random(1), []
    for _ in range(500):
        totals = [[rng.randrange(30) for _ in range(4)] for _ in range(4)]
        shares = outcome(summary((0, 1, 1, 1), totals), spec(2).sides, False).shares
        assert shares[0].wins + shares[1].wins == pytest.approx(4)
        wins.append(shares[1].wins / 4)
    assert fmean(wins) == pytest.approx(0.5, abs=0.03)


def test_a_figure_with_no_games_behind_it_is_blank(cli, write):
    write("class/José.py", bot())
    write("class/failing.py", bot(play="1 / 0"))
    write("class/unloaded.py", "import nothing")
    found = rows(cli(*flags("class/", games=16)))
    assert [found["José"][key] for key in ("margin", "margin_low", "win_rate")] == [None] * 3
    plain = cli("standings", "run.db", "--csv").stdout_bytes
    last = [*csv.DictReader(io.StringIO(plain.decode()))][-1]
    assert (last["name"], last["mu"], last["sigma"]) == ("unloaded", "", "")
    assert cli("standings", "run.db", "--csv", "--bom").stdout_bytes == b"\xef\xbb\xbf" + plain
    assert "25.0" not in cli("standings", "run.db").stdout.splitlines()[6]
