"""Works out what each side should play for, by scoring hypothetical outcomes under the rules."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import fsum
from typing import Any

from cardcore.engine.outcome import Outcome, OutcomeScores
from cardcore.engine.rules import CardPoints, DealRules, ScoreTable, VaryingScores, scoring_parts
from cardcore.engine.state import State
from cardcore.engine.view import View
from cardcore.model.cards import Suit


def reads_outcome(deal: DealRules) -> bool:
    """Return whether the scoring includes an `OutcomeScores`, or adds card points to a table."""
    parts = _known_parts(deal)
    return len(parts) > 1 or any(isinstance(part, OutcomeScores) for part in parts)


def _known_parts(deal: DealRules) -> list[Any]:
    """Return the parts of the scoring that can score an `Outcome`."""
    kinds, parts = OutcomeScores | ScoreTable | VaryingScores, scoring_parts(deal.scoring)
    return [part for part in parts if isinstance(part, kinds) or part is deal.card_points]


def _scores(part: Any, outcome: Outcome) -> Sequence[int]:
    if isinstance(part, OutcomeScores):
        return part.scores(outcome)
    scores, bids = [0] * len(outcome.won), [bid or 0 for bid in outcome.bids]
    for side in outcome.sides:
        bid, won = sum(bids[s] for s in side), sum(outcome.won[s] for s in side)
        if isinstance(part, CardPoints):
            score = sum(outcome.points[s] for s in side)
        else:
            if isinstance(part, ScoreTable):
                row: Sequence[int] = part.points[min(bid, len(part.points) - 1)]
            else:
                row = part.row(bid, sum(bids), outcome.number, outcome.dealer in side)
            score = row[min(won, len(row) - 1)]
            if isinstance(part, ScoreTable):
                score += sum(part.nil[outcome.won[s] > 0] for s in side if outcome.bids[s] == 0)
        for seat in side:
            scores[seat] = score
    return scores


class Aims:
    """Estimates what tricks and card points are worth to each side, given the bids and contract.

    Parts of the scoring that need more than an `Outcome` are ignored. If that leaves nothing, each
    trick scores a point.
    """

    def __init__(
        self, deal: DealRules, outcome: Outcome, trump: Suit | None, lowest_wins: bool
    ) -> None:
        self.deal, self.outcome, self.trump, self.lowest_wins = deal, outcome, trump, lowest_wins
        self._parts, parts = _known_parts(deal), scoring_parts(deal.scoring)
        counter, players = deal.card_points, len(outcome.won)
        self.is_exact = self._parts == parts and (not counter or counter.is_by_trick)
        """Whether the tricks, and the points in them, fully determine the scores."""
        self.tricks, self.points = deal.hand_size, 0
        """The number of tricks, and of card points, in the deal."""
        if counter and deal.play:
            cards, worth = deal.play.table.deck.cards, counter.under(trump)
            self.points = sum(worth.get(card, 0) for card in cards)
            if len(cards) > 1.25 * players * self.tricks and not deal.after_trick:
                self.points = self.points * players * self.tricks // len(cards)
        self._rows: dict[tuple[int, int | None], list[float]] = {}
        self._beyond: dict[tuple[int, int], bool] = {}
        self._weights: dict[int, tuple[float, float]] = {}

    def scores(self, outcome: Outcome) -> Sequence[int]:
        """Return each seat's score for this outcome."""
        if not self._parts:
            return [
                sum(outcome.won[s] for s in outcome.side_of(n)) for n in range(len(outcome.won))
            ]
        by_part = [_scores(part, outcome) for part in self._parts]
        return by_part[0] if len(by_part) == 1 else [*map(sum, zip(*by_part, strict=True))]

    def worth(self, outcome: Outcome, seat: int) -> float:
        """Return a seat's lead over the mean of its opponents, or its own score if it has bid."""
        scores, side = self.scores(outcome), outcome.side_of(seat)
        worth = float(scores[seat])
        if outcome.bids[seat] is None:
            others = [score for other, score in enumerate(scores) if other not in side]
            worth -= fsum(others) / len(others)
        return -worth if self.lowest_wins else worth

    def suppose(self, outcome: Outcome, seat: int, tricks: int, points: int) -> Outcome:
        """Return the outcome if a seat's side takes these tricks and points, and others share the
        rest.
        """
        side, seats = outcome.side_of(seat), range(len(outcome.won))
        others = [s for s in seats if s not in side and s not in outcome.sitting_out]
        won, taken, rest = [0] * len(seats), [0] * len(seats), self.tricks - tricks
        for _ in range(rest if others else 0):
            won[min(others, key=lambda s: won[s] - (outcome.bids[s] or 0))] += 1
        for other in others:
            taken[other] = (self.points - points) // len(others)
        for other in others[:1]:
            taken[other] += (self.points - points) % len(others)
        won[seat], taken[seat] = tricks, points
        return outcome._replace(won=won, points=taken)

    def row(self, seat: int, bid: int | None) -> list[float]:
        """Return the worth of each number of tricks for this bid, with card points in
        proportion.
        """
        if (seat, bid) not in self._rows:
            outcome, most = self.outcome, max(self.tricks, 1)
            if bid is not None:
                # Assume that each seat still to bid will claim an even share.
                share = self.tricks // len(outcome.won)
                bids = [share if other is None else other for other in outcome.bids]
                outcome = outcome._replace(bids=bids).with_bid(seat, bid)
            self._rows[seat, bid] = [
                self.worth(self.suppose(outcome, seat, won, self.points * won // most), seat)
                for won in range(most + 1)
            ]
        return self._rows[seat, bid]

    def wants_trick(self, seat: int, won: int) -> bool:
        """Return whether `seat`'s side, having `won` tricks, should try to take another."""
        if self.outcome.bids[seat] is not None:
            bid = sum(self.outcome.bids[s] or 0 for s in self.outcome.side_of(seat))
            return won < bid or self.pays_beyond(min(bid, 1), min(won - bid, 1))
        row = self.row(seat, None)
        won = min(won, len(row) - 2)
        return max(row[won + 1 :]) > row[won] or (row[-1] > row[0] and row[won + 1] >= row[won])

    def pays_beyond(self, bid: int, over: int) -> bool:
        """Return whether another trick costs nothing to a side with this bid and these
        overtricks.
        """
        if (bid, over) not in self._beyond:
            seat = next(s for s, own in enumerate(self.outcome.bids) if own is not None)
            side, won = self.outcome.side_of(seat), min(bid + over, self.tricks - 1)
            bids = [bid * (s == seat) if s in side else b for s, b in enumerate(self.outcome.bids)]
            outcome = self.outcome._replace(bids=bids)
            now, then = (self.worth(self.suppose(outcome, seat, won + n, 0), seat) for n in (0, 1))
            self._beyond[bid, over] = then >= now
        return self._beyond[bid, over]

    def weights(self, seat: int) -> tuple[float, float]:
        """Return the average worth of a trick and of a card point, in a game without trick bids."""
        if seat not in self._weights:

            def worth(tricks: int, points: int) -> float:
                return self.worth(self.suppose(self.outcome, seat, tricks, points), seat)

            tricks, points = self.tricks, self.points
            per_point = points and (worth(tricks // 2, points) - worth(tricks // 2, 0)) / points
            # When points count, a bonus for all the tricks or for none says little about one trick.
            low = int(bool(per_point) and tricks > 2)
            rise = worth(tricks - low, points // 2) - worth(low, points // 2)
            self._weights[seat] = rise / max(tricks - 2 * low, 1), per_point
        return self._weights[seat]


def aims_at(table: State | View) -> Aims:
    """Return the `Aims` for the current bids, contract and trump of a view or a state."""
    rules, history, totals = table.rules, table.history, table.totals
    lead, none = min(totals) if rules.lowest_wins else max(totals), (0,) * len(totals)
    # The details are passed as items, so that the tuple is hashable.
    facts = (
        *(table.sides, tuple(table.bids), none, none, tuple(table.details.items())),
        *(history[-1].kept if history else (), totals, tuple(abs(lead - n) for n in totals)),
        *(len(history) + 1, table.dealer, tuple(table.sitting_out)),
    )
    return _aims(table.deal, facts, table.trump, rules.lowest_wins)


@lru_cache(maxsize=64)
def _aims(deal: DealRules, facts: tuple[Any, ...], trump: Suit | None, lowest_wins: bool) -> Aims:
    outcome = Outcome(*facts)
    outcome = outcome._replace(details=dict(outcome.details), previous=dict(outcome.previous))
    return Aims(deal, outcome, trump, lowest_wins)
