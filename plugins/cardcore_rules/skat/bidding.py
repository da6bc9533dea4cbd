"""Skat's auction, in which one player bids and another holds or passes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cardcore import Phase, State, View
from cardcore_rules.contracts.declarer import (
    AT_AUCTION,
    AUCTION,
    CONTRACT,
    DECLARER,
    PASS,
    throw_in,
)

HOLD = "hold"


def highest_bid(table: State | View) -> int:
    """Return the last bid of the auction so far, or 0."""
    return next((move for _, move in reversed(table.plays) if type(move) is int), 0)


@dataclass(frozen=True)
class BidOrHold(Phase):
    """Has middlehand bid to forehand, and then rearhand to whichever of them has not passed."""

    bids: tuple[int, ...]
    """The allowed bids, from lowest to highest."""
    order = AT_AUCTION
    finds_declarer = True

    @property
    def questions(self) -> Mapping[str, Sequence[int | str]]:  # type: ignore[override]
        return {AUCTION: (PASS, HOLD, *self.bids)}

    def start(self, state: State) -> None:
        passed, bid = {seat for seat, move in state.plays if move == PASS}, highest_bid(state)
        seats = ((state.dealer + turn) % 3 for turn in (1, 2, 3))
        left = [seat for seat in seats if seat not in passed]
        if len(left) > 1 and state.plays and state.plays[-1].move == bid:
            state.ask(left[0], AUCTION, (PASS, HOLD), openly=True)
        elif len(left) > 1:
            state.ask(
                left[1],
                AUCTION,
                (PASS, *(higher for higher in self.bids if higher > bid)),
                openly=True,
            )
        elif left and not bid:
            state.ask(left[0], AUCTION, (PASS, self.bids[0]), openly=True)
        else:
            state.keep(DECLARER, left[0] if left else None)
            state.keep(CONTRACT, bid or None)
            return state.end_phase() if left else throw_in(state)

    def apply(self, state: State, move: int | str) -> None:
        state.play(state.actor, move)
        self.start(state)
