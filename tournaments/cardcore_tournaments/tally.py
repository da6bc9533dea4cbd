"""Running totals for each entrant."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import astuple, dataclass, field
from typing import Any

from cardcore_tournaments.blocks import Outcome, Share, Summary, outcome
from cardcore_tournaments.ratings import Ratings
from cardcore_tournaments.stats import Moments
from cardcore_tournaments.strengths import Meetings
from cardcore_tournaments.terms import Terms

_CURVE_POINTS = 64


@dataclass(slots=True)
class Totals:
    games: int = 0
    score: float = 0.0
    wins: float = 0.0
    faults: int = 0
    faulty_games: int = 0
    bids: int = 0
    made: int = 0
    moves: int = 0
    microseconds: int = 0
    eased_games: int = 0
    """Games with a benched bot at the table, and the wins in them."""
    eased_wins: float = 0.0
    margins: Moments = field(default_factory=Moments)
    """Over blocks, since the games of one block are not independent."""
    first_games: Moments = field(default_factory=Moments)
    """The margins of its first block's games, which give an interval until there is a second."""


class Tally:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.blocks = 0
        self.totals = [Totals() for _ in terms.bots]
        self.ratings = Ratings(len(terms.bots))
        self.meetings = Meetings(len(terms.bots))
        self.curve: list[tuple[int, list[tuple[float, float]]]] = []
        """Each bot's mu and sigma after so many blocks, at even steps."""

    def add(self, result: Outcome) -> None:
        for entrant, share in result.shares.items():
            self._count(entrant, share)
            self._compare(entrant, share)
        self.ratings.rate(result.ranking)
        self._advance()

    def add_summary(self, summary: Summary, benched: Collection[int]) -> None:
        """A benched bot keeps its own results, but its table-mates are judged without it."""
        terms = self.terms
        whole = outcome(summary, terms.sides, terms.lowest_wins)
        if not any(entrant in benched for entrant in summary.table):
            self.add(whole)
            return
        rest = outcome(summary, terms.sides, terms.lowest_wins, benched)
        for entrant, share in whole.shares.items():
            self._count(entrant, share)
            if entrant in benched:
                self._compare(entrant, share, meet=False)
            else:
                self.totals[entrant].eased_games += terms.players
                self.totals[entrant].eased_wins += share.wins
                self._compare(entrant, rest.shares[entrant])
        self.ratings.rate(whole.ranking, only=benched)
        self.ratings.rate(rest.ranking)
        self._advance()

    def _count(self, entrant: int, share: Share) -> None:
        totals = self.totals[entrant]
        totals.games += self.terms.players
        totals.score += share.score
        totals.wins += share.wins
        totals.faults += share.faults
        totals.faulty_games += share.faulty_games
        totals.bids += share.bids
        totals.made += share.made
        totals.moves += share.moves
        totals.microseconds += share.microseconds

    def _compare(self, entrant: int, share: Share, meet: bool = True) -> None:
        if not share.margins:
            return
        totals, margin = self.totals[entrant], sum(share.margins) / len(share.margins)
        for game in () if totals.margins.count else share.margins:
            totals.first_games.add(game)
        totals.margins.add(margin)
        if meet:
            self.meetings.add(entrant, margin, share.side, share.opponents)

    def _advance(self) -> None:
        self.blocks += 1
        if self.blocks % (self.curve[0][0] if self.curve else 1) == 0:
            ratings = map(self.ratings.of, range(len(self.totals)))
            self.curve.append((self.blocks, [(round(mu, 2), round(s, 2)) for mu, s in ratings]))
            if len(self.curve) == _CURVE_POINTS:
                del self.curve[::2]

    def save(self) -> dict[str, Any]:
        return {
            "blocks": self.blocks,
            "totals": [astuple(totals) for totals in self.totals],
            "ratings": self.ratings.save(),
            "meetings": self.meetings.save(),
            "curve": self.curve,
        }

    def restore(self, saved: dict[str, Any]) -> None:
        self.blocks, self.curve = saved["blocks"], saved["curve"]
        self.totals = [Totals(*row[:-2]) for row in saved["totals"]]
        for totals, row in zip(self.totals, saved["totals"], strict=True):
            totals.margins, totals.first_games = Moments(*row[-2]), Moments(*row[-1])
        self.ratings = Ratings(len(self.totals), saved["ratings"])
        self.meetings.restore(saved["meetings"])
