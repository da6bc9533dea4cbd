"""The standings of a comparison, in which a field plays the same cards against two bots."""

import json
import random
from dataclasses import replace
from itertools import islice
from statistics import fmean

import pytest

from cardcore_tournaments.planning.schedule import tables
from cardcore_tournaments.rating.run_state import RunState
from cardcore_tournaments.rating.standings import standings
from cardcore_tournaments.storage.checkpoint import checkpoint_of, restore
from synthetic import spec, summary


def paired(bots, players, rng):
    terms = spec(bots, players, "paired", rng.getrandbits(32))
    return RunState(replace(terms, featured=(0, 1)), list)


def blocks_of(state, count, gap, rng):
    """Yield blocks in which the new bot is `gap` above the field, and the old one as far below."""
    bots, luck = len(state.spec.bots), {}
    strengths = [gap, -gap] + [0] * bots
    for block, table in enumerate(islice(tables(state.spec, state.period, 0), count)):
        cards = luck.setdefault(block // 2, [rng.gauss(0, 20) for _ in table])
        means = [own + strengths[bot] for own, bot in zip(cards, table, strict=True)]
        yield summary(table, [[round(rng.gauss(mean, 5)) for mean in means] for _ in table])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bots", "players", "blocks", "gap"),
    [(5, 4, 40, 0), (5, 4, 40, 40), (3, 2, 20, 40), (9, 4, 60, 10)],
)
def test_the_field_s_intervals_hold_the_truth_95_times_in_100(bots, players, blocks, gap):
    rng, field = random.Random(1), []
    while len(field) < 2000:
        state = paired(bots, players, rng)
        for block in blocks_of(state, blocks, gap, rng):
            state.add_summary(block)
        field += (row for row in standings(state) if int(row.name) > 1)
    assert 0.935 < fmean(row.margin_low <= 0 <= row.margin_high for row in field) < 0.965
    assert 0.935 < fmean(row.adjusted_low <= 0 <= row.adjusted_high for row in field) < 0.965


def test_a_checkpoint_between_the_blocks_of_a_pair_changes_nothing():
    rng = random.Random(1)
    whole = paired(5, 4, rng)
    resumed, blocks = RunState(whole.spec, list), [*blocks_of(whole, 12, 10, rng)]
    for block in blocks[:7]:
        whole.add_summary(block)
    restore(resumed, json.loads(json.dumps(checkpoint_of(whole))))
    for block in blocks[7:]:
        whole.add_summary(block)
        resumed.add_summary(block)
    assert standings(resumed) == standings(whole)
