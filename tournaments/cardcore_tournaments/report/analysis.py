"""Finds each bot's bidding habits and worst deals, in one pass over the stored games."""

from itertools import groupby

from cardcore import Rules
from cardcore_tournaments.report.bidding import BiddingHabits
from cardcore_tournaments.report.block_outline import BlockOutline
from cardcore_tournaments.report.worst_deals import WorstDeals
from cardcore_tournaments.storage.stored_run import StoredRun


def analyse(run: StoredRun, rules: Rules | None) -> tuple[BiddingHabits, WorstDeals]:
    """Read every block of a run. The `rules` only add words, such as "nil", to the worst deals."""
    habits, worst = BiddingHabits(run.spec), WorstDeals(run.spec, rules)
    for seed, stored in groupby(run.blocks(), lambda block: run.spec.block_seed(block.number)):
        blocks = [BlockOutline(run, block) for block in stored]
        habits.add(blocks)
        for block in blocks:
            worst.add(block, seed)
    return habits, worst
