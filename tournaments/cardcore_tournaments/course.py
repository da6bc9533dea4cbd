"""The course of a run: its tally, and the decisions that follow from results.

Decisions are taken at fixed blocks and in schedule order, so one seed gives one course.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import asdict
from itertools import islice
from typing import Any

from cardcore_tournaments.blocks import Outcome, Summary
from cardcore_tournaments.schedule import Season
from cardcore_tournaments.tally import Tally
from cardcore_tournaments.terms import Terms

BENCH_GAMES, BENCH_SHARE = 8, 0.25
# An adaptive schedule starts with this many blocks for each bot, and never starves one.
_WARM_UP, _LEAST_WEIGHT, _NEIGHBOURS = 12, 0.1, 8


class Course:
    def __init__(self, terms: Terms, summaries: Callable[[], Iterable[Summary]]) -> None:
        """`summaries` reads the blocks from the first on, for when the tally must be made anew."""
        self.terms, self._summaries = terms, summaries
        self.tally = Tally(terms)
        self.benched: list[int] = []
        # In a round, each bot plays about one block.
        self._round = -(-len(terms.bots) // terms.players)
        self.season = self._new_season()

    @property
    def blocks(self) -> int:
        return self.tally.blocks

    def add(self, outcome: Outcome) -> None:
        self.tally.add(outcome)
        self._decide()

    def add_summary(self, summary: Summary) -> None:
        self.tally.add_summary(summary, self.benched)
        self._decide()

    def _decide(self) -> None:
        failing = [] if self.blocks % self._round else list(filter(self._fails, self.season.field))
        if failing:
            self.benched += failing
            blocks, self.tally = self.blocks, Tally(self.terms)
            for summary in islice(self._summaries(), blocks):
                self.tally.add_summary(summary, self.benched)
        if failing or self.blocks == self.season.stop:
            self.season = self._new_season()

    def _fails(self, bot: int) -> bool:
        # A comparison's field meets both bots alike, so its faults favour neither.
        if self.terms.schedule == "paired" and bot not in self.terms.featured:
            return False
        totals = self.tally.totals[bot]
        return totals.faulty_games >= max(BENCH_GAMES, BENCH_SHARE * totals.games)

    def _new_season(self) -> Season:
        terms = self.terms
        field = [n for n, bot in enumerate(terms.bots) if not bot.error and n not in self.benched]
        if terms.schedule != "adaptive" or len(field) <= terms.players:
            return Season(self.blocks, field)
        warm = _WARM_UP * self._round
        if self.blocks < warm:
            return Season(self.blocks, field, warm)
        length = max(2 * self._round, self.blocks // 8)
        return Season(self.blocks, field, self.blocks + length, self._doubts(field))

    def _doubts(self, field: list[int]) -> list[float]:
        """How much one more block of each bot would cut the expected number of misordered pairs."""
        margins = [totals.margins for totals in self.tally.totals]
        known = self.tally.meetings.estimates(margins)
        ranked = sorted(
            (b for b in known if math.isfinite(known[b].error)), key=lambda b: known[b].margin
        )
        gains = dict.fromkeys(ranked, 0.0)
        for place, bot in enumerate(ranked):
            for other in ranked[place + 1 : place + 1 + _NEIGHBOURS]:
                if error := math.hypot(known[bot].error, known[other].error):
                    # Wider than the normal curve, since the gap is itself only an estimate.
                    doubt = math.exp(
                        -(((known[other].margin - known[bot].margin) / error) ** 2) / 8
                    )
                    for one in (bot, other):
                        gains[one] += doubt * (known[one].error / error) ** 2 / margins[one].count
        most = max(gains.values(), default=0.0) or 1.0
        # Rounded, so that the last digit of a library's exp() cannot change a schedule.
        return [round(max(gains.get(bot, most) / most, _LEAST_WEIGHT), 3) for bot in field]

    def save(self) -> dict[str, Any]:
        return {"tally": self.tally.save(), "benched": self.benched, "season": asdict(self.season)}

    def restore(self, saved: dict[str, Any]) -> None:
        self.tally.restore(saved["tally"])
        self.benched, self.season = saved["benched"], Season(**saved["season"])
