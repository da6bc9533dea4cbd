"""Races settings on the same cards, and confirms the winner on fresh cards.

This module holds only the statistics; a callback plays the games. A setting is dropped when a
confidence sequence for its paired difference from the leader lies below zero. Each sequence errs
with probability ALPHA / (settings − 1) over all looks together, so the chance of ever dropping the
true best is at most ALPHA.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cardcore.engine.faults import keeps_failing
from cardcore_tournaments.rating.stats import Moments

ALPHA = 0.05
LEAST_BLOCKS = 10
"""The minimum number of blocks for an interval, which assumes a roughly normal mean margin."""
_FRESH_SHARE, _ENOUGH_FRESH_BLOCKS = 0.25, 50


class Heat(NamedTuple):
    """Requests one block for one setting. Equal block numbers mean the same cards and opponents."""

    setting: int
    block: int
    fresh: bool


class Score(NamedTuple):
    """Holds a setting's result in one block."""

    margin: float
    faulty_games: int = 0


PlayHeats = Callable[[list[Heat]], Iterable[Score]]
"""A function that plays some heats and returns their scores."""


@dataclass
class ScoreSeries:
    """Holds one setting's scores on one series of cards."""

    margins: list[float] = field(default_factory=list)
    faulty_games: int = 0

    def moments(self) -> Moments:
        return _moments(self.margins)

    def lead_over(self, other: "ScoreSeries") -> Moments:
        """Return the moments of the paired differences, over the blocks that both have played."""
        return _moments(a - b for a, b in zip(self.margins, other.margins, strict=False))


def _moments(values: Iterable[float]) -> Moments:
    moments = Moments()
    for value in values:
        moments.add(value)
    return moments


def least_blocks(settings: int, has_baseline: bool) -> int:
    """Return the smallest budget, in blocks, for a race and its confirmation."""
    return LEAST_BLOCKS * (settings + min(settings, 2) + has_baseline)


class Race:
    """Spends a budget of blocks on finding the best of some settings."""

    def __init__(
        self,
        settings: Sequence[int],
        baseline: int | None,
        budget: int,
        players: int,
        play: PlayHeats,
    ) -> None:
        """Set up a race with a `budget` of at least `least_blocks`.

        The `baseline` plays only in the confirmation.
        """
        self._baseline, self._budget, self._players, self._play = baseline, budget, players, play
        self.alpha = ALPHA / max(len(settings) - 1, 1)
        self.records = {setting: ScoreSeries() for setting in settings}
        self.fresh: dict[int, ScoreSeries] = {}
        self.benched: set[int] = set()
        self.dropped_by: dict[int, int] = {}
        self.spent = 0

    @property
    def racing(self) -> list[int]:
        return [s for s in self.records if s not in self.benched and s not in self.dropped_by]

    def games(self, record: ScoreSeries) -> int:
        return len(record.margins) * self._players

    def fails(self, record: ScoreSeries) -> bool:
        return keeps_failing(record.faulty_games, self.games(record))

    def run(self) -> list[int]:
        """Run the race and the confirmation. Return the settings not benched, best first."""
        count, extra = len(self.records), self._baseline is not None
        share = max(int(self._budget * _FRESH_SHARE), LEAST_BLOCKS * (min(count, 2) + extra))
        self._race(max(self._budget - share, LEAST_BLOCKS * count))
        if ranking := self._ranking():
            finalists = ranking[:2] + ([] if self._baseline is None else [self._baseline])
            # The length is fixed before any fresh card is seen, so ordinary intervals are valid.
            wanted = max(_ENOUGH_FRESH_BLOCKS, len(self.records[ranking[0]].margins))
            self.fresh = {setting: ScoreSeries() for setting in finalists}
            affordable = (self._budget - self.spent) // len(finalists)
            self._extend(self.fresh, min(wanted, affordable), fresh=True)
        return ranking

    def _race(self, limit: int) -> None:
        while racing := {setting: self.records[setting] for setting in self.racing}:
            lengths = [len(record.margins) for record in racing.values()]
            shortest = min(lengths)
            if len(racing) == 1 and shortest >= LEAST_BLOCKS:
                return
            # Rounds grow longer, so that the tests cost little and the workers seldom wait.
            target = shortest + max(2, shortest // 8)
            while sum(max(target - length, 0) for length in lengths) > limit - self.spent:
                target -= 1
            if target == shortest:
                return
            self._extend(racing, target, fresh=False)
            self.benched.update(s for s, record in racing.items() if self.fails(record))
            if target < LEAST_BLOCKS:
                # No test has run yet, so a broken setting can be left out of the correction.
                self.alpha = ALPHA / max(len(self.racing) - 1, 1)
            # A setting that was dropped for trailing a benched setting rejoins the race.
            self.dropped_by = {s: by for s, by in self.dropped_by.items() if by not in self.benched}
            self._drop_losers()

    def _extend(self, records: dict[int, ScoreSeries], blocks: int, fresh: bool) -> None:
        heats = [
            Heat(setting, block, fresh)
            for setting, record in records.items()
            for block in range(len(record.margins), blocks)
        ]
        for heat, score in zip(heats, self._play(heats), strict=True):
            records[heat.setting].margins.append(score.margin)
            records[heat.setting].faulty_games += score.faulty_games
        self.spent += len(heats)

    def _leaders(self) -> list[int]:
        """Return the settings still racing, best first on the cards that all have played."""
        margins = {setting: self.records[setting].margins for setting in self.racing}
        shared = min(map(len, margins.values()), default=0)
        return sorted(margins, key=lambda setting: -sum(margins[setting][:shared]))

    def _drop_losers(self) -> None:
        leaders = self._leaders()
        for setting in leaders[1:]:
            lead = self.records[leaders[0]].lead_over(self.records[setting])
            if lead.count >= LEAST_BLOCKS and lead.mean > lead.sequential_radius(self.alpha) + 1e-9:
                self.dropped_by[setting] = leaders[0]

    def _ranking(self) -> list[int]:
        if not (leaders := self._leaders()):
            return []
        best = self.records[leaders[0]]
        return leaders + sorted(self.dropped_by, key=lambda s: best.lead_over(self.records[s]).mean)
