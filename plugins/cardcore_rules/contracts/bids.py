"""The phases that take the bids, and what other sections need to know of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from cardcore import (
    DealResult,
    Phase,
    RuleError,
    Rules,
    State,
    Table,
)
from cardcore.rulekit import Tables
from cardcore_rules.contracts.bid_turns import ask_next, take_bid, without_hook
from cardcore_rules.contracts.declarer import auction_of, declarer_or_eldest


@dataclass(frozen=True)
class HideHands(Phase):
    """Hides each hand from its owner until the bids are made."""

    order = 10
    standard_observations = True

    def start(self, state: State) -> None:
        state.visible = ((),) * state.rules.players
        state.end_phase()

    def tabulate(self, tables: Tables) -> bool:
        return tables.add_step("hide", blind=True)


@dataclass(frozen=True)
class ShowForeheads(Phase):
    """Shows each hand to everybody but its owner."""

    order = 39
    standard_observations = True

    def start(self, state: State) -> None:
        for owner in range(state.rules.players):
            state.expose(owner)
        state.end_phase()

    def tabulate(self, tables: Tables) -> bool:
        return tables.add_step("forehead")


@dataclass(frozen=True)
class BidRange:
    """Allows a range of bids.

    With the hook, the last bid may not bring the total to the hand size.
    """

    bids: tuple[int, ...]
    hook: bool

    def __call__(self, state: State) -> Sequence[int]:
        return without_hook(self.bids, state) if self.hook else self.bids

    def tabulate(self, tables: Tables) -> bool:
        tables.min_bid, tables.max_bid, tables.hook = self.bids[0], self.bids[-1], self.hook
        return True


@dataclass(frozen=True)
class CappedRange(BidRange):
    """Limits a side's combined bid to the hand size, but always allows the lowest bid."""

    def __call__(self, state: State) -> Sequence[int]:
        side = next(side for side in state.rules.sides if state.actor in side)
        spare = state.deal.hand_size - sum(state.bids[seat] or 0 for seat in side)
        return [bid for bid in self.bids if bid <= spare] or self.bids[:1]

    def tabulate(self, tables: Tables) -> bool:
        tables.cap_sides = True
        return super().tabulate(tables)


@dataclass(frozen=True)
class Bids(Phase):
    """Asks each seat that plays for one of the deal's `legal_bids`, and announces the total."""

    choices: tuple[int, ...]
    """Every number of tricks, whether or not it may be bid."""
    first: int | None
    """How many seats after the dealer the first bidder sits, or None for the declarer."""
    announced: bool = True
    order = 40
    replaceable = True
    openly: ClassVar[bool] = True

    @property
    def questions(self) -> Mapping[str, Sequence[int]]:  # type: ignore[override]
        return {"bid": self.choices}

    def start(self, state: State) -> None:
        first = first_bidder(state) if self.first is None else state.dealer + self.first
        ask_next(self, state, first, state.bids)

    def apply(self, state: State, move: int) -> None:
        take_bid(self, state, move)

    def _add_to(self, tables: Tables) -> bool:
        return tables.add_step(
            "bids",
            first_bidder=self.first or 0,
            declarer_bids_first=self.first is None,
            sealed=not self.openly,
        )


@dataclass(frozen=True)
class BidsInTurn(Bids):
    """Takes the bids aloud, one after another."""

    standard_observations = True

    def tabulate(self, tables: Tables) -> bool:
        return self._add_to(tables)


@dataclass(frozen=True)
class SealedBids(Bids):
    """Keeps the bids in `state.sealed`, which no view shows, until all are made."""

    openly: ClassVar[bool] = False
    standard_observations = True

    def tabulate(self, tables: Tables) -> bool:
        return self._add_to(tables)


def bids_of(phases: Iterable[Phase]) -> Phase | None:
    """Return the phase that takes the bids, whether built in or from a plugin, or None."""
    return next((phase for phase in phases if "bid" in phase.questions), None)


def has_bids(rules: Rules) -> bool:
    return any(bids_of(deal.phases) for deal in rules.deals)


def require_bids(rules: Rules, *path: str) -> None:
    if not has_bids(rules):
        raise RuleError(
            "This depends on the bids, but no deal has any. Remove it, or turn 'bidding' on.", *path
        )


def made(table: Table, result: DealResult, seat: int) -> bool:
    side = next(side for side in table.sides if seat in side)
    return sum((result.bids[partner] or 0) - result.won[partner] for partner in side) == 0


def first_bidder(state: State) -> int:
    """Return the seat that bids first, or eldest if the deal has no built-in bids."""
    bids = bids_of(state.deal.phases)
    first = bids.first if isinstance(bids, Bids) else 1
    return declarer_or_eldest(state) if first is None else (state.dealer + first) % len(state.won)


def highest_bidder(state: State) -> int:
    """Return the first seat with the highest bid, or the declarer if only an auction was held."""
    if all(bid is None for bid in state.bids) and auction_of(state.deal.phases):
        return declarer_or_eldest(state)
    first, players = first_bidder(state), state.rules.players
    in_order = [seat % players for seat in range(first, first + players)]
    return max(in_order, key=lambda seat: (seat not in state.sitting_out, state.bids[seat] or 0))
