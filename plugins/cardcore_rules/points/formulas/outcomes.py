"""Scores whose formulas read how the deal went for the other sides, or for the declarer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cardcore import Phase, Rules, State
from cardcore.rulekit import CardPoints, Outcome, OutcomeScores, Tables
from cardcore_rules.common.formula import Formula, Values
from cardcore_rules.common.values import capped
from cardcore_rules.contracts.auction.kitty import KITTY_LEFT
from cardcore_rules.contracts.auction.phases import RaiseOrPass
from cardcore_rules.contracts.bids import Bids, bids_of
from cardcore_rules.contracts.blind_bid import BLIND
from cardcore_rules.contracts.declarer import (
    CONTRACT,
    OPTED_OUT,
    STAKE,
    VALUE,
    auction_of,
    declarer_in,
)
from cardcore_rules.points.cards.counting import Counting, by_side
from cardcore_rules.points.formulas.situations import DEFENDING, OF_CARDS, Situations

OF_OUTCOME = (
    *(*OF_CARDS, "most_points", "their_tricks", "partners"),
    *("declarer", "bidder", "contract", "value", "stake", "made", "declarer_tricks", "kitty_left"),
    *("highest_bid", "exact_count", "last_bidder", "opted_out", "blind"),
    *("behind", "total", "carried"),
)
"""The variables that need an `Outcome`."""
POINTS, HONOURS, CARRIED = "points", "honours", "carried"
"""Keys in a deal's details."""


@dataclass(frozen=True)
class Variables:
    """Computes each seat's values of the formula variables, for one kind of deal."""

    cards: int
    has_bids: bool
    first_bidder: int | None
    """The first bidder's offset from the dealer, or None for the declarer, as in `Bids.first`."""
    is_made: Callable[[Values], int]
    """Decides whether the contract is made, from the declarer's other variables."""

    def __call__(self, outcome: Outcome) -> list[dict[str, int]]:
        details, players = outcome.details, len(outcome.won)
        declarer, contract = declarer_in(details), details.get(CONTRACT) or 0
        honours = details.get(HONOURS) or (0,) * players
        bids = [bid or 0 for bid in outcome.bids] if self.has_bids else [0] * players
        bidders = {seat for seat in range(players) if outcome.bids[seat] is not None}
        if not self.has_bids:
            bidders = set() if declarer is None else {declarer}
            bids = [contract * (seat == declarer) for seat in range(players)]
        sides = [
            (side, sum(bids[s] for s in side), sum(outcome.won[s] for s in side))
            for side in outcome.sides
        ]
        shared = {
            "cards": self.cards,
            "players": players,
            "round": outcome.number,
            "total_bid": sum(bids),
            "highest_bid": max(bid for _, bid, _ in sides),
            "exact_count": sum(bid == won and bool(bidders & {*side}) for side, bid, won in sides),
            "contract": contract,
            "value": details.get(VALUE, 0),
            "stake": details.get(STAKE, 1),
            "kitty_left": int(details.get(KITTY_LEFT, 0)),
            "declarer_tricks": sum(won for side, _, won in sides if declarer in side),
            "carried": outcome.previous.get(CARRIED, 0),
            "made": 0,
        }
        early = {*details.get(BLIND, ()), *details.get(OPTED_OUT, ())}
        first = outcome.dealer + (self.first_bidder or 0)
        if self.first_bidder is None:
            first = outcome.dealer + 1 if declarer is None else declarer
        order = [
            s % players for s in range(first, first + players) if s % players in bidders - early
        ]
        by_sides = [sum(outcome.points[s] for s in side) for side in outcome.sides]
        found: dict[int, dict[str, int]] = {}
        for side, bid, won in sides:
            points, own_honours = (sum(some[s] for s in side) for some in (outcome.points, honours))
            values = shared | {
                "bid": bid,
                "tricks": won,
                "off": abs(bid - won),
                "points": points,
                "their_points": sum(outcome.points) - points,
                "their_tricks": sum(outcome.won) - won,
                "most_points": int(points == max(by_sides) and by_sides.count(points) == 1),
                "honours": own_honours,
                "their_honours": sum(honours) - own_honours,
                "dealer": int(outcome.dealer in side),
                "declarer": int(declarer in side),
                DEFENDING: int(declarer is not None and declarer not in side),
                "last_bidder": int(self.has_bids and bool(order) and order[-1] in side),
                "opted_out": sum(seat in side for seat in details.get(OPTED_OUT, ())),
                "blind": sum(seat in side for seat in details.get(BLIND, ())),
                "partners": len(side) - 1,
            }
            for seat in side:
                total, behind = capped(outcome.totals[seat]), capped(outcome.behind[seat])
                found[seat] = values | {
                    "total": total,
                    "behind": behind,
                    "bidder": int(seat == declarer),
                }
        made = int(declarer is not None and bool(self.is_made(found[declarer])))
        return [found[seat] | {"made": made} for seat in range(players)]


def usual_made(phases: Sequence[Phase], card_points: CardPoints | None) -> Formula:
    """Return the default formula for `made`, which applies when there is no `made_when`."""
    auction = auction_of(phases)
    if auction is None:
        text = "points > their_points" if card_points else "2 * tricks > cards"
    else:
        of, book = (auction.of, auction.book) if isinstance(auction, RaiseOrPass) else ("tricks", 0)
        text = f"{of} >= contract + {book} if contract else not tricks"
    return Formula(text, ("tricks", "cards", *OF_OUTCOME))


def counts_points(phases: Sequence[Phase]) -> bool:
    """Return whether card points, if there are any, decide whether a contract is made."""
    auction = auction_of(phases)
    return auction is None or (isinstance(auction, RaiseOrPass) and auction.of == "points")


def made_in_words(rules: Rules) -> str:
    """Describe the condition of `usual_made` in English."""
    auction = auction_of(phase for deal in rules.deals for phase in deal.phases)
    if auction is None:
        has_points = any(deal.card_points for deal in rules.deals)
        return f"more than half of the {'card points' if has_points else 'tricks'} are taken"
    if not isinstance(auction, RaiseOrPass):
        return "the tricks taken reach the contract"
    what = "card points" if auction.of == "points" else "tricks"
    book = f" beyond the first {auction.book}" * bool(auction.book)
    none = ", or with a contract of 0 there are none" * any(not b.level for b in auction.bids)
    return f"the {what} taken{book} reach the contract{none}"


def first_bidder_in(phases: Sequence[Phase]) -> int | None:
    bids = bids_of(phases)
    return bids.first if isinstance(bids, Bids) else 1


@dataclass(frozen=True)
class OutcomeFormulas(OutcomeScores):
    """Scores each seat by the formulas of a `scoring`, and stores the counts in the details."""

    used: frozenset[str]
    """The variables of its formulas."""
    variables: Variables
    points: Callable[[Values], int]
    carry: Callable[[Values], int] | None
    situations: Situations
    texts: tuple[str, str, str]
    """The formulas for the score, `made` and `carry`, in the syntax of `Tables`."""

    def outcome(self, state: State) -> Outcome:
        outcome, counter = super().outcome(state), state.deal.card_points
        if isinstance(counter, Counting) and any(honours := counter.honours_at_end(state)):
            state.keep(HONOURS, honours)
        if counter and state.tricks:
            state.keep(POINTS, by_side(state, outcome.points))
        return outcome._replace(details=state.details)

    def __call__(self, state: State) -> Sequence[int]:
        outcome = self.outcome(state)
        if self.carry:
            carried = outcome.previous.get(CARRIED, 0)
            if not is_void(outcome):
                carried = capped(max(0, *map(self.carry, self.variables(outcome))))
            if carried:
                state.keep(CARRIED, carried)
        return self.scores(outcome)

    def tabulate(self, tables: Tables) -> bool:
        tables.formula, made, tables.carry = self.texts
        tables.made = made if "made" in self.used else tables.made
        tables.needs_bids = self.variables.has_bids
        return True


def is_void(outcome: Outcome) -> bool:
    return len(outcome.sitting_out) == len(outcome.won)


def scores_of(variables: Variables, points: Callable[[Values], int], outcome: Outcome) -> list[int]:
    """Return each seat's score. A void deal scores nothing, nor does a side that sat out."""
    out = {s for side in outcome.sides if {*side} <= {*outcome.sitting_out} for s in side}
    if is_void(outcome):
        return [0] * len(outcome.won)
    return [0 if seat in out else points(own) for seat, own in enumerate(variables(outcome))]
