"""The fit of a run, against a dense regression on the scores themselves."""

import json
import random
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

import synthetic
from cardcore_tournaments.planning.schedule import Period, tables
from cardcore_tournaments.rating.adjusted import AdjustedMargins
from cardcore_tournaments.rating.run_state import RunState
from cardcore_tournaments.rating.standings import standings
from cardcore_tournaments.rating.tally import Tally
from cardcore_tournaments.storage.checkpoint import checkpoint_of, restore

PAIRS, TRIPLE = ((0, 2), (1, 3)), ((0, 3), (1, 4), (2, 5))
SPECS = {
    "alone": synthetic.spec(9),
    "gauntlet": synthetic.spec(9, schedule="gauntlet"),
    "copies at the table": synthetic.spec(3),
    "mixed partners": synthetic.spec(7, sides=PAIRS),
    "partners and copies": synthetic.spec(5, players=6, sides=TRIPLE),
}


def blocks(spec, count):
    """Each bot is as strong as its number, and partners score together."""
    rng, players = random.Random(1), spec.players
    for table in islice(tables(spec, Period(0, range(len(spec.bots))), 0), count):
        totals = [[0] * players for _ in table]
        for rotation, game in enumerate(totals):
            for side in spec.sides:
                places = [(seat + rotation) % players for seat in side]
                score = round(rng.gauss(sum(table[p] for p in places) / len(side), 3))
                for place in places:
                    game[place] = score
        yield synthetic.summary(table, totals)


def tallied(spec, count, sample=None, benched=()):
    tally = Tally(spec, sample)
    for summary in blocks(spec, count):
        tally.add_summary(summary, benched)
    return tally


@pytest.mark.parametrize("sample", [None, 2])
@pytest.mark.parametrize(
    ("name", "benched"), [*((name, ()) for name in SPECS), ("alone", (3,)), ("gauntlet", (1, 2))]
)
def test_it_is_the_regression_on_sides_and_blocks(name, benched, sample):
    spec, count, rows, scores = SPECS[name], 40, [], []
    bots = len(spec.bots)
    for number, (table, totals, *_) in enumerate(blocks(spec, count)):
        for bot in {*table} - {*benched}:
            own = [place for place, other in enumerate(table) if other == bot]
            side = [table[place] for place in next(s for s in spec.sides if own[0] in s)]
            rows.append([*np.eye(bots)[side].mean(0), *np.eye(count)[number]])
            scores.append(np.array(totals)[:, own].mean())
    design = tallied(spec, count, sample, benched).meetings.design(bots)
    field = design.degrees > 0
    expected = np.linalg.lstsq(rows, scores, rcond=None)[0][:bots][field]
    found = design.solver(field).solve(design.totals)[field]
    assert len(found) == bots - len(benched)
    assert found - found[0] == pytest.approx(expected - expected[0])


def test_the_log_of_a_run_stays_short_and_gives_the_intervals_of_a_whole_one():
    short, whole = (tallied(SPECS["gauntlet"], 300, sample) for sample in (5, None))
    assert len([*short.meetings.groups()]) < 5 * 9
    assert len(short.meetings.sums) <= 3 * 9 * 10
    whole.meetings.sample = 5
    assert AdjustedMargins(short).radii() == pytest.approx(AdjustedMargins(whole).radii())


def test_a_checkpoint_keeps_the_sums_of_the_blocks_that_left_the_log():
    first, second = (RunState(SPECS["mixed partners"], list) for _ in range(2))
    first.tally = tallied(first.spec, 60, 5)
    second.tally.meetings.sample = 5
    restore(second, json.loads(json.dumps(checkpoint_of(first))))
    assert first.tally.meetings.sums
    assert standings(second) == standings(first)


def test_bots_that_cannot_be_told_from_their_partners_share_the_margin_evenly():
    state = RunState(synthetic.spec(4, sides=PAIRS), list)
    for lead in range(20):
        state.add_summary(synthetic.summary((0, 1, 2, 3), [[lead, 0] * 2] * 4))
    rows = {int(row.name): (row.adjusted_margin, row.adjusted_low) for row in standings(state)}
    assert rows == {bot: (pytest.approx((-1) ** bot * 9.5 / 3), None) for bot in range(4)}


@pytest.mark.parametrize("partners", ["mixed", "copies"])
def test_partners_that_change_within_a_block_are_fitted_alone(partners):
    spec = replace(synthetic.spec(4, sides=((0, 1), (2, 3))), partners=partners)
    state = RunState(spec, list)
    state.tally = tallied(spec, 240)
    rows = sorted(standings(state), key=lambda row: row.adjusted_margin)
    assert [int(row.name) for row in rows] == [0, 1, 2, 3]
    assert all(row.adjusted_low < row.margin < row.adjusted_high for row in rows)
