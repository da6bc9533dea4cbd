"""Holds the state of a run: its tally, and the decisions that follow from its results.

Decisions are taken at fixed blocks and in schedule order, so a seed determines the whole run.
"""

import math
from collections.abc import Callable, Iterable
from itertools import islice

from cardcore.engine.faults import keeps_failing
from cardcore_tournaments.planning.run_spec import RunSpec
from cardcore_tournaments.planning.schedule import Period
from cardcore_tournaments.rating.outcomes import BlockOutcome, Summary, outcome
from cardcore_tournaments.rating.tally import Tally

# An adaptive schedule starts with this many blocks for each bot, and gives each a least weight.
_WARM_UP, _LEAST_WEIGHT, _NEIGHBOURS = 12, 0.1, 8


class RunState:
    """Tallies a run's blocks, benches bots that keep failing, and weights the schedule."""

    def __init__(self, spec: RunSpec, summaries: Callable[[], Iterable[Summary]]) -> None:
        """Start with no blocks. `summaries` reads them all again when a bot is benched."""
        self.spec, self._summaries = spec, summaries
        self.tally = self._new_tally()
        self.benched: list[int] = []
        # In a round, each bot plays about one block.
        self._round = -(-len(spec.bots) // spec.bots_per_table)
        self.period = self._new_period()

    @property
    def blocks(self) -> int:
        return self.tally.blocks

    def _new_tally(self) -> Tally:
        return Tally(self.spec, max(40, 4000 // len(self.spec.bots)))

    def add(self, result: BlockOutcome) -> None:
        self.tally.add(result)
        self._bench_and_reschedule()

    def add_summary(self, summary: Summary) -> None:
        self.tally.add_summary(summary, self.benched)
        self._bench_and_reschedule()

    def _bench_and_reschedule(self) -> None:
        failing = (
            [] if self.blocks % self._round else list(filter(self._should_bench, self.period.field))
        )
        if failing:
            self.benched += failing
            blocks, self.tally = self.blocks, self._new_tally()
            for summary in islice(self._summaries(), blocks):
                self.tally.add_summary(summary, self.benched)
        if failing or self.blocks == self.period.stop:
            self.period = self._new_period()

    def _should_bench(self, bot: int) -> bool:
        # A comparison's field meets both bots alike, so its faults favour neither.
        if self.spec.schedule == "paired" and bot not in self.spec.featured:
            return False
        totals = self.tally.totals[bot]
        return keeps_failing(totals.faulty_games, totals.games)

    def _new_period(self) -> Period:
        spec = self.spec
        field = [n for n, bot in enumerate(spec.bots) if not bot.error and n not in self.benched]
        if spec.schedule != "adaptive" or len(field) <= spec.bots_per_table:
            return Period(self.blocks, field)
        warm = _WARM_UP * self._round
        if self.blocks < warm:
            return Period(self.blocks, field, warm)
        length = max(2 * self._round, self.blocks // 8)
        return Period(self.blocks, field, self.blocks + length, self._adaptive_weights(field))

    def _adaptive_weights(self, field: list[int]) -> list[float]:
        """Weight each bot by how much one more block would reduce the misordered pairs."""
        from cardcore_tournaments.rating.adjusted import AdjustedMargins, Estimate

        margins = [totals.margins for totals in self.tally.totals]
        # Rounded, so that the last digits of a machine's arithmetic cannot change a schedule.
        known = {
            bot: Estimate(round(own.margin, 5), round(own.error, 5))
            for bot, own in AdjustedMargins(self.tally).estimates.items()
        }
        finite = (bot for bot in known if math.isfinite(known[bot].error))
        ranked = sorted(finite, key=lambda bot: known[bot].margin)
        gains = dict.fromkeys(ranked, 0.0)
        for place, bot in enumerate(ranked):
            for other in ranked[place + 1 : place + 1 + _NEIGHBOURS]:
                if error := math.hypot(known[bot].error, known[other].error):
                    # This is wider than the normal curve, as the gap is itself only an estimate.
                    gap = (known[other].margin - known[bot].margin) / error
                    doubt = math.exp(-(gap**2) / 8)
                    for one in (bot, other):
                        gains[one] += doubt * (known[one].error / error) ** 2 / margins[one].count
        most = max(gains.values(), default=0.0) or 1.0
        return [round(max(gains.get(bot, most) / most, _LEAST_WEIGHT), 3) for bot in field]


class EventState(RunState):
    """Tallies a league's event, whose schedule needs every block and whose bots come and go.

    A bot is benched as soon as it keeps failing, and its blocks still count for its table-mates.
    """

    def _new_tally(self) -> Tally:
        return Tally(self.spec, None)

    def add(self, result: BlockOutcome) -> None:
        self.tally.add(result)
        if failing := [*filter(self._should_bench, sorted(result.shares))]:
            self.benched += failing
            self.period = self._new_period()

    def add_summary(self, summary: Summary) -> None:
        self.add(outcome(summary, self.spec.sides, self.spec.lowest_wins))
