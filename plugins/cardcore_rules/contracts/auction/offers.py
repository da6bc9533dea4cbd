"""The bids that an auction allows, and the state of an auction in progress."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cardcore import Play, Suit
from cardcore_rules.contracts.declarer import PASS

DOUBLE, REDOUBLE = "double", "redouble"


@dataclass(frozen=True)
class AuctionBid:
    """Describes one bid that an auction allows."""

    move: int | str
    """The move that makes this bid: a level, or text such as `7 hearts` or `misere`."""
    height: tuple[int, int, int]
    """The sort key, which each bid must exceed: level, denomination, and step for a special bid."""
    level: int
    denomination: str = ""
    """The last word of the move, or an empty string if the move is a number."""
    names_trump: bool = False
    trump: Suit | None = None
    value: int | None = None
    alone: bool = False
    open: bool = False
    after: "AuctionBid | None" = None
    """The bid that the auction must have reached before this one may be made."""


@dataclass
class AuctionState:
    """Holds the state of an auction after some moves."""

    bid: AuctionBid | None = None
    holder: int | None = None
    """The seat that made the highest bid so far."""
    stake: int = 1
    last_to_act: int | None = None
    """The last seat that did anything but pass."""
    passed: set[int] = field(default_factory=set)
    turns: list[int] = field(default_factory=list)
    """The seat that made each move, in order."""

    @staticmethod
    def after(plays: Sequence[Play], bids: dict[int | str, AuctionBid]) -> "AuctionState":
        state = AuctionState()
        for seat, move in plays:
            state.turns.append(seat)
            if move == PASS:
                state.passed.add(seat)
                continue
            state.last_to_act = seat
            if move in (DOUBLE, REDOUBLE):
                state.stake *= 2
            else:
                state.bid, state.holder, state.stake = bids[move], seat, 1
        return state
