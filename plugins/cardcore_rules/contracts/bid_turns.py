"""The turn-taking of ordinary bids.

These functions are separate from the phases so that mypyc can compile them, while plugins can still
subclass the phases.
"""

from collections.abc import Sequence
from typing import Any

from cardcore import State


def without_hook(bids: tuple[int, ...], state: State) -> tuple[int, ...]:
    """Remove the bid that the hook forbids from a range of bids, if the actor bids last."""
    made = [bid for bid in state.bids if bid is not None]
    if len(made) + len(state.sitting_out) + 1 != len(state.bids):
        return bids
    place = state.deal.hand_size - sum([int(bid) for bid in made]) - bids[0]
    return bids[:place] + bids[place + 1 :] if place >= 0 else bids


def take_bid(phase: Any, state: State, bid: Any) -> None:
    """Record the actor's bid and ask the next seat.

    The bid goes in `state.sealed` unless the phase bids `openly`.
    """
    bids = [*(state.bids if phase.openly else state.sealed or state.bids)]
    bids[state.actor] = bid
    if phase.openly:
        state.bids = tuple(bids)
    else:
        state.sealed = tuple(bids)
    ask_next(phase, state, state.actor + 1, bids)


def ask_next(phase: Any, state: State, first: int, bids: Sequence[Any]) -> None:
    """Ask the next seat that has still to bid, from `first` on, or else end the bidding."""
    players, legal = len(bids), state.deal.legal_bids
    for turn in range(first, first + players):
        if bids[seat := turn % players] is None and seat not in state.sitting_out:
            state.actor = seat
            return state.ask(seat, "bid", legal(state) if legal else phase.choices, phase.openly)
    state.sealed, state.bids = (), tuple(bids)
    if phase.announced and len(state.sitting_out) < players:
        total, cards = sum([bid or 0 for bid in bids]), state.deal.hand_size
        state.announcement = "over" if total > cards else "under" if total < cards else "even"
    state.visible = None
    state.end_phase()
