"""Whether one bot is better than another, by a test that may look after every block."""

from __future__ import annotations

import math
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from cardcore import InputError
from cardcore_tournaments.blocks import Outcome, Played, outcome
from cardcore_tournaments.opening import opened
from cardcore_tournaments.runner import Listener
from cardcore_tournaments.settings import Tournament
from cardcore_tournaments.stats import Moments

MAX_GAMES, TOLERANCE = 20_000, 1.0
# The test assumes normal margins, which a few blocks need not resemble. Bots that seldom differ
# look identical at first, so equality waits longer.
_LEAST_FOR_A_WINNER, _LEAST_FOR_EQUAL = 10, 50


@dataclass(frozen=True)
class Comparison:
    verdict: str
    """`better`, `worse`, `equal` or `undecided`: what the new bot is, next to the old."""
    games: int
    margin: float
    margin_low: float | None
    margin_high: float | None
    tolerance: float
    new: str
    old: str
    game: str
    players: int
    seed: int
    faults: dict[str, int]
    benched: list[str]

    @property
    def broke(self) -> bool:
        """Whether the new bot had faults and the old one none, which no margin makes up for."""
        return self.faults[self.new] > 0 == self.faults[self.old]


def verdict(margins: Moments, tolerance: float) -> str:
    radius = margins.sequential_radius()
    if margins.count >= _LEAST_FOR_A_WINNER and abs(margins.mean) > radius + 1e-9:
        return "better" if margins.mean > 0 else "worse"
    if margins.count >= _LEAST_FOR_EQUAL and abs(margins.mean) + radius <= tolerance + 1e-9:
        return "equal"
    return "undecided"


class _Test:
    def __init__(self, new: int, old: int, paired: bool, tolerance: float) -> None:
        self.new, self.old, self.paired, self.tolerance = new, old, paired, tolerance
        self.margins, self.verdict = Moments(), "undecided"
        self._first_half = 0.0

    def add(self, result: Outcome) -> None:
        if self.new not in result.shares:
            self.margins.add(self._first_half - fmean(result.shares[self.old].margins))
        elif self.paired:
            self._first_half = fmean(result.shares[self.new].margins)
        else:
            self.margins.add(fmean(result.shares[self.new].margins))
        self.verdict = verdict(self.margins, self.tolerance)


@contextmanager
def _with_a_file(tournament: Tournament) -> Iterator[Tournament]:
    with tempfile.TemporaryDirectory(prefix="cardcore-") as folder:
        out = tournament.settings.out or str(Path(folder, "comparison.db"))
        yield replace(tournament, settings=tournament.settings.model_copy(update={"out": out}))


def run_comparison(tournament: Tournament, tolerance: float, listener: Listener) -> Comparison:
    """The first two entrants are the new bot and the old one, and any others are the field."""
    if not 0 <= tolerance < math.inf:
        raise InputError(f"The tolerance is a number of points, 0 or more, not {tolerance}.")
    featured = [replace(entrant, optional=False) for entrant in tournament.entrants[:2]]
    field = tournament.entrants[2:]
    tournament = replace(tournament, entrants=[*featured, *field])
    kept = tournament.settings.out is not None
    with (
        _with_a_file(tournament) as filed,
        opened(filed, "paired" if field else "balanced", featured, listener, kept) as runner,
    ):
        terms, course = runner.terms, runner.course
        new, old = terms.featured
        if field and sum(not bot.error for bot in terms.bots) == 2:
            raise InputError("No bot of the field can be loaded.")
        test = _Test(new, old, bool(field), tolerance)
        for summary in runner.store.summaries():
            if len({new, old} & {*summary.table}) == (1 if field else 2):
                test.add(outcome(summary, terms.sides, terms.lowest_wins))

        def enough(played: Played) -> bool:
            test.add(played.outcome)
            return test.verdict != "undecided" or bool(course.benched)

        if test.verdict == "undecided" and not course.benched:
            step = terms.players * (2 if field else 1)
            runner.play(-(-(tournament.settings.games or MAX_GAMES) // step) * step, enough)
    result = test.verdict
    if course.benched:
        result = "worse" if new in course.benched else "better"
    if len(course.benched) == 2:
        result = "undecided"
    mean, radius = test.margins.mean, test.margins.sequential_radius()
    return Comparison(
        verdict=result,
        games=course.blocks * terms.players,
        margin=mean,
        margin_low=mean - radius if math.isfinite(radius) else None,
        margin_high=mean + radius if math.isfinite(radius) else None,
        tolerance=tolerance,
        new=terms.bots[new].name,
        old=terms.bots[old].name,
        game=terms.game,
        players=terms.players,
        seed=terms.seed,
        faults={bot.name: t.faults for bot, t in zip(terms.bots, course.tally.totals, strict=True)},
        benched=[terms.bots[bot].name for bot in course.benched],
    )
