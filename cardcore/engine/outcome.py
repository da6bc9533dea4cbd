"""Scoring as a function of a deal's outcome, which bots can call with hypothetical outcomes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from cardcore.engine.rules import Sides

if TYPE_CHECKING:
    from cardcore.engine.state import State
    from cardcore.engine.view import View


class Outcome(NamedTuple):
    """Holds everything that a deal's scores may depend on. The sequences are indexed by seat."""

    sides: Sides
    bids: Sequence[int | None]
    won: Sequence[int]
    points: Sequence[int]
    """The card points that each seat has taken."""
    details: Mapping[str, Any]
    """The deal's public details, such as the `declarer` and the `contract`."""
    previous: Mapping[str, Any]
    """The details of the previous deal."""
    totals: Sequence[int]
    """Each seat's total before this deal."""
    behind: Sequence[int]
    """The distance from each seat's total to the best total."""
    number: int
    """The number of the deal, counted from 1."""
    dealer: int
    sitting_out: Sequence[int]

    @staticmethod
    def so_far(table: State | View) -> Outcome:
        """Return the outcome if the deal ended now, counting the points in finished tricks."""
        counter, totals, history = table.deal.card_points, table.totals, table.history
        lead = min(totals) if table.rules.lowest_wins else max(totals)
        return Outcome(
            table.sides,
            table.bids,
            table.won,
            counter.taken(table.tricks, table.trump) if counter else [0] * len(totals),
            table.details,
            history[-1].details if history else {},
            totals,
            [abs(lead - total) for total in totals],
            len(history) + 1,
            table.dealer,
            table.sitting_out,
        )

    def side_of(self, seat: int) -> tuple[int, ...]:
        """Return the seats of the side that `seat` belongs to."""
        return next(side for side in self.sides if seat in side)

    def with_bid(self, seat: int, bid: int | None) -> Outcome:
        """Return a copy in which `seat` has made this bid."""
        return self._replace(bids=tuple(bid if s == seat else b for s, b in enumerate(self.bids)))


@dataclass(frozen=True)
class OutcomeScores:
    """Scores a deal by a function of its `Outcome`. Bots may call it with hypothetical outcomes."""

    scores: Callable[[Outcome], Sequence[int]]

    def outcome(self, state: State) -> Outcome:
        """Return the outcome of a finished deal."""
        outcome, counter = Outcome.so_far(state), state.deal.card_points
        return outcome._replace(points=counter.at_end(state)) if counter else outcome

    def pays(self, view: View, bid: int | None, tricks: int) -> int | None:
        """Return the score of the viewer's side for this bid and number of tricks.

        Return None if the score depends on anything else. In a game with bids, card points are a
        bonus, and count at their current value.
        """
        now, phases, seat = Outcome.so_far(view), view.deal.phases, view.seat
        if any("bid" not in phase.questions for phase in phases[view.phase : -1][:1]):
            return None
        side, rest = now.side_of(seat), view.hand_size - tricks
        has_bids = any("bid" in phase.questions for phase in phases)
        counter, seats, found = view.deal.card_points, range(view.players), set()
        most = counter.limits(view.deck)[1] if counter and not has_bids else 0
        for other in (s for s in seats if s not in side):
            won = [{seat: tricks, other: rest}.get(s, 0) for s in seats]
            for guess, taker in (0, other), (rest, seat), (rest + 1, seat):
                heard = [guess * (s == other) if b is None else b for s, b in enumerate(now.bids)]
                bids = [(bid or 0) * (s == seat) if s in side else heard[s] for s in seats]
                points = [most * (s == taker) for s in seats] if most else now.points
                outcome = now._replace(bids=bids if has_bids else now.bids, won=won, points=points)
                found.add(self.scores(outcome)[seat])
        return found.pop() if len(found) == 1 else None

    def __call__(self, state: State) -> Sequence[int]:
        return self.scores(self.outcome(state))
