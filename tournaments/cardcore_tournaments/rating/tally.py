"""Keeps running totals for each entrant."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cardcore_tournaments.planning.run_spec import RunSpec
from cardcore_tournaments.rating.meetings import Meetings
from cardcore_tournaments.rating.outcomes import BlockOutcome, Counts, Share, Summary, outcome
from cardcore_tournaments.rating.ratings import Ratings
from cardcore_tournaments.rating.stats import Moments

_CURVE_POINTS = 64


@dataclass(slots=True)
class Totals(Counts):
    """Sums one entrant's figures over the run."""

    games: int = 0
    games_with_benched: int = 0
    """The number of games with a benched bot at the table."""
    wins_with_benched: float = 0.0
    influence: float = 0.0
    """The sum of its shares of its side, over the blocks with a margin. Alone, a share is 1."""
    margins: Moments = field(default_factory=Moments)
    """The margins of whole blocks, since the games of one block are not independent."""
    first_games: Moments = field(default_factory=Moments)
    """The margins of its first block's games, which give an interval until there is a second."""
    pairs: Moments = field(default_factory=Moments)
    """In a paired schedule, the mean margins of the pairs in which it played both blocks."""
    latest: Sequence[float] = ()
    """In a paired schedule, the number of its latest block's pair, and its margin in that block."""

    @property
    def independent(self) -> Moments:
        """The margins that share no cards with each other, from which intervals are computed."""
        return self.pairs if self.pairs.count else self.margins


class CurvePoint(NamedTuple):
    """Records each bot's mu after a number of blocks."""

    blocks: int
    mu: list[float]


class Tally:
    """Counts and rates blocks, one after another."""

    def __init__(self, spec: RunSpec, sample: int | None) -> None:
        """Start a tally that logs each bot's latest `sample` blocks, or all blocks for None."""
        self.spec = spec
        self.blocks = 0
        self.totals: list[Totals] = []
        self.ratings = Ratings(0)
        self.meetings = Meetings(spec.players, sample)
        self.curve: list[CurvePoint] = []
        """The ratings at evenly spaced numbers of blocks."""
        self.make_room(len(spec.bots))

    def make_room(self, bots: int) -> None:
        """Add totals and ratings for new bots, which join a league's event as it goes."""
        self.ratings.make_room(bots)
        for bot in range(len(self.totals), bots):
            self.totals.append(Totals())
            for point in self.curve:
                point.mu.append(round(self.ratings.of(bot)[0], 2))

    def add(self, result: BlockOutcome) -> None:
        self.make_room(max(result.shares) + 1)
        for entrant, share in result.shares.items():
            self._count(entrant, share)
        self._judge(result)

    def add_summary(self, summary: Summary, benched: Collection[int]) -> None:
        """Add a block. A benched bot keeps its own results, but others are judged without it."""
        spec = self.spec
        whole = outcome(summary, spec.sides, spec.lowest_wins)
        if not any(entrant in benched for entrant in summary.table):
            self.add(whole)
            return
        rest = outcome(summary, spec.sides, spec.lowest_wins, benched)
        for entrant, share in whole.shares.items():
            self._count(entrant, share)
            if entrant not in benched:
                self.totals[entrant].games_with_benched += spec.players
                self.totals[entrant].wins_with_benched += share.wins
            elif share.margins:
                self._add_margin(entrant, share)
        self.ratings.rate(whole.ranking, only=benched)
        self._judge(rest)

    def _count(self, entrant: int, share: Share) -> None:
        totals = self.totals[entrant]
        totals.games += self.spec.players
        totals.score += share.score
        totals.wins += share.wins
        totals.faults += share.faults
        totals.faulty_games += share.faulty_games
        totals.bids += share.bids
        totals.made += share.made
        totals.moves += share.moves
        totals.microseconds += share.microseconds

    def _add_margin(self, entrant: int, share: Share) -> float:
        totals, margin = self.totals[entrant], sum(share.margins) / len(share.margins)
        for game in () if totals.margins.count else share.margins:
            totals.first_games.add(game)
        totals.margins.add(margin)
        if self.spec.schedule == "paired":
            pair = self.blocks // self.spec.blocks_per_seed
            if totals.latest and totals.latest[0] == pair:
                totals.pairs.add((totals.latest[1] + margin) / 2)
            totals.latest = pair, margin
        return margin

    def _judge(self, result: BlockOutcome) -> None:
        """Count a block's margins, and rate it."""
        shares, margins = result.shares, {}
        sides = [side for _, _, side in result.ranking if shares[side[0]].margins]
        for side in sides:
            for entrant in side:
                margins[entrant] = self._add_margin(entrant, shares[entrant])
                self.totals[entrant].influence += 1 / len(side)
        if len(sides) > 1:
            self.meetings.add(sides, margins)
            self.meetings.compact(len(self.totals))
        self.ratings.rate(result.ranking)
        self.blocks += 1
        if self.blocks % (self.curve[0].blocks if self.curve else 1) == 0:
            ratings = map(self.ratings.of, range(len(self.totals)))
            self.curve.append(CurvePoint(self.blocks, [round(mu, 2) for mu, _ in ratings]))
            if len(self.curve) == _CURVE_POINTS:
                del self.curve[::2]
