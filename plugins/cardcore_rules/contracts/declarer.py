"""The interface to an auction, whether it is the built-in one or a plugin's.

A phase is an auction if its `finds_declarer` is true. It must list the question `auction`, and
store `declarer` and `contract` in the deal's details. Both are None if all pass.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from cardcore import Deal, Phase, RuleError, Rules, State
from cardcore.rulekit import Tables

AUCTION, PASS = "auction", "pass"
DECLARER, CONTRACT, DENOMINATION, VALUE, STAKE = (
    "declarer",
    "contract",
    "denomination",
    "value",
    "stake",
)
OPTED_OUT = "opted out"
"""The key, in a deal's details, of the seats that bid zero before the auction."""

# The order of the phases that an auction brings. Trump is turned at 20, and cards are passed at 30.
AT_AUCTION, BEFORE_NAMING, AT_NAMING, AFTER_NAMING, AT_PARTNER = 22, 24, 26, 27, 28


def auction_of(phases: Iterable[Phase]) -> Phase | None:
    return next((phase for phase in phases if getattr(phase, "finds_declarer", False)), None)


def has_auction(rules: Rules) -> bool:
    return any(auction_of(deal.phases) for deal in rules.deals)


def require_auction(rules: Rules, *path: str) -> None:
    if not has_auction(rules):
        raise RuleError("This needs a declarer, but no deal has an 'auction'. Add one.", *path)


def declarer_in(details: Mapping[str, Any]) -> int | None:
    """Return the seat that won the auction, or that made trump under `makers`."""
    seat: int | None = details.get(DECLARER, details.get("maker"))
    return seat


def declarer_or_eldest(state: State) -> int:
    seat = declarer_in(state.details)
    return (state.dealer + 1) % state.rules.players if seat is None else seat


def throw_in(state: State) -> None:
    """End the deal at once, with nothing played."""
    state.sitting_out = tuple(range(state.rules.players))
    state.phase = len(state.deal.phases) - 1
    state.end_phase()


def first_hands(after_cards: int | None, players: int, deal: Deal) -> list[int] | None:
    """Return the hand sizes before `FillHands`, or None if the hands are dealt all at once."""
    return [after_cards] * players if after_cards and after_cards < deal.hand_size else None


@dataclass(frozen=True)
class FillHands(Phase):
    """Deals the rest of each hand, from eldest, after trump is decided on the first few cards."""

    order: int
    standard_observations = True

    def start(self, state: State) -> None:
        players = state.rules.players
        for turn in range(players * (len(state.sitting_out) < players)):
            seat = (state.dealer + 1 + turn) % players
            if (lacking := state.deal.hand_size - len(state.pile(seat))) > 0:
                state.move("stock", seat, lacking)
                # A card that was turned is dealt only if there is no other.
                state.draw(seat, state.deal.hand_size - len(state.pile(seat)))
        state.end_phase()

    def tabulate(self, tables: Tables) -> bool:
        return tables.add_step("fill")
