"""The phases of an auction: opting out, bidding, retrying, and finding the declarer's partner."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cardcore import Card, Phase, State, View
from cardcore.rulekit import Contract, Tables
from cardcore_rules.contracts.auction.offers import DOUBLE, REDOUBLE, AuctionBid, AuctionState
from cardcore_rules.contracts.declarer import (
    AT_AUCTION,
    AT_PARTNER,
    AUCTION,
    CONTRACT,
    DECLARER,
    DENOMINATION,
    OPTED_OUT,
    PASS,
    STAKE,
    VALUE,
    auction_of,
    throw_in,
)
from cardcore_rules.dealing.passing import PassCards

OPT_OUT, STAY, PARTNER = "opt out", "stay", "partner"
_START = "auction_start"
"""The note that says how many of the deal's `plays` came before this auction."""


def _is_settled(state: State) -> bool:
    return DECLARER in state.details


@dataclass(frozen=True)
class RaiseOrPass(Phase):
    """Asks the seats in turn for a higher bid. The last bidder becomes the declarer."""

    bids: tuple[AuctionBid, ...]
    """The allowed bids, from lowest to highest."""
    of: str
    """What a level counts: `tricks` or `points`."""
    book: int
    first: int
    """How many seats after the dealer the first bidder sits."""
    rounds: int | None
    pass_is_final: bool
    dealer_may_match: bool
    doubling: str
    all_pass: str
    """What happens if all pass: `void`, `play`, `forced`, or `again` if another auction follows."""
    order = AT_AUCTION
    replaceable = True
    finds_declarer = True
    standard_observations = True

    @cached_property
    def questions(self) -> Mapping[str, Sequence[int | str]]:  # type: ignore[override]
        doubles = (DOUBLE, REDOUBLE) if self.doubling != "none" else ()
        return {AUCTION: (PASS, *self.by_move, *doubles)}

    @cached_property
    def by_move(self) -> dict[int | str, AuctionBid]:
        return {bid.move: bid for bid in self.bids}

    def standing(self, table: State | View) -> AuctionState:
        """Return the current state of this auction."""
        notes = table.notes if isinstance(table, View) else table.notes(0)
        return AuctionState.after(table.plays[notes.get(_START, 0) :], self.by_move)

    def start(self, state: State) -> None:
        if _is_settled(state):
            return state.end_phase()
        if state.plays:
            state.note(_START, len(state.plays))
        self._ask_from(state, state.dealer + self.first)

    def apply(self, state: State, move: int | str) -> None:
        state.play(state.actor, move)
        self._ask_from(state, state.actor + 1)

    def _ask_from(self, state: State, first: int) -> None:
        now, players = self.standing(state), state.rules.players
        out = {*state.sitting_out, *state.details.get(OPTED_OUT, ())}
        if self.pass_is_final or now.bid is None:
            out |= now.passed
        out |= {seat for seat in now.turns if now.turns.count(seat) == self.rounds}
        for seat in (turn % players for turn in range(first, first + players)):
            if seat == now.last_to_act:
                break
            if seat not in out and (moves := self._moves(state, now, seat)):
                is_forced = self.all_pass == "forced" and not now.bid and len(out) == players - 1
                return state.ask(seat, AUCTION, moves if is_forced else [PASS, *moves], openly=True)
        self._close(state, now)

    def _moves(self, state: State, now: AuctionState, seat: int) -> list[int | str]:
        """Return the legal moves of a seat, other than passing."""
        if now.bid is None:
            return [bid.move for bid in self.bids if bid.after is None]
        height = now.bid.height
        may_match = self.dealer_may_match and seat == state.dealer != now.holder
        moves = [
            bid.move
            for bid in self.bids
            if bid.height > height or (may_match and bid.height == height)
            if bid.after is None or height >= bid.after.height
        ]
        if self.doubling == "final" and now.stake > 1:
            moves = []
        is_holding = any({seat, now.holder} <= {*side} for side in state.rules.sides)
        if self.doubling != "none" and now.stake == (2 if is_holding else 1):
            moves.append(REDOUBLE if is_holding else DOUBLE)
        return moves

    def _close(self, state: State, now: AuctionState) -> None:
        bid = now.bid
        if bid is None and self.all_pass == "again":
            return state.end_phase()
        state.keep(DECLARER, now.holder)
        state.keep(CONTRACT, bid and bid.level)
        if bid is None:
            return state.end_phase() if self.all_pass == "play" else throw_in(state)
        if bid.denomination:
            state.keep(DENOMINATION, bid.denomination)
        if bid.value is not None:
            state.keep(VALUE, bid.value)
        if now.stake > 1:
            state.keep(STAKE, now.stake)
        if bid.names_trump:
            state.trump = bid.trump
        if bid.alone:
            side = next(side for side in state.sides if now.holder in side)
            state.sitting_out = (*state.sitting_out, *(s for s in side if s != now.holder))
        state.end_phase()

    def tabulate(self, tables: Tables) -> bool:
        heights = sorted({b.height for bid in self.bids for b in (bid, bid.after or bid)})
        contracts = [
            Contract(
                bid.move,
                heights.index(bid.height),
                bid.level,
                heights.index(bid.after.height) if bid.after else None,
                bid.names_trump,
                bid.trump,
                bid.value or 0,
                bid.alone,
                bid.open,
            )
            for bid in self.bids
        ]
        return self.all_pass != "again" and tables.add_step(
            "auction",
            contracts=contracts,
            first_caller=self.first,
            rounds=self.rounds,
            pass_is_final=self.pass_is_final,
            dealer_may_match=self.dealer_may_match,
            doubling=self.doubling,
            all_pass=self.all_pass,
        )


def winning_bid(table: State | View) -> AuctionBid | None:
    """Return the bid that won the built-in auction, once it is over."""
    details = table.details
    won = details.get(CONTRACT), details.get(DENOMINATION, "")
    bids = (bid for p in table.deal.phases if isinstance(p, RaiseOrPass) for bid in p.bids)
    return next((bid for bid in bids if (bid.level, bid.denomination) == won), None)


def contracts_of(phases: Sequence[Phase]) -> list[int]:
    """Return the contracts in which a deal's auction can end.

    For a plugin's auction, these are its integer moves.
    """
    auction = auction_of(phases)
    if isinstance(auction, RaiseOrPass):
        return sorted({bid.level for bid in auction.bids})
    moves = auction.questions.get(AUCTION, ()) if auction else ()
    return sorted(move for move in moves if type(move) is int) or [0]


@dataclass(frozen=True)
class OpenDeclarersHand:
    """Lays the declarer's hand face up, after the first trick of an open bid."""

    is_opening = True
    """This moves no card, so fast rollouts may skip it."""

    def __call__(self, state: State) -> None:
        if len(state.tricks) == 1 and (bid := winning_bid(state)) and bid.open:
            state.expose(state.details[DECLARER])

    def tabulate(self, tables: Tables) -> bool:
        """Add nothing, because the auction's step already marks the open contracts."""
        return True


@dataclass(frozen=True)
class OfferToOptOut(Phase):
    """Lets up to `most` seats bid zero before the auction, and take no part in it."""

    most: int
    first: int
    order = AT_AUCTION
    questions = {OPT_OUT: (STAY, OPT_OUT)}  # noqa: RUF012

    def start(self, state: State) -> None:
        if _is_settled(state):
            return state.end_phase()
        if state.details.get(OPTED_OUT):
            # The cards have changed since the last auction.
            state.keep(OPTED_OUT, ())
            state.bids = (None,) * state.rules.players
        self._ask(state, state.dealer + self.first)

    def apply(self, state: State, move: str) -> None:
        seat, players = state.actor, state.rules.players
        if move == OPT_OUT:
            state.keep(OPTED_OUT, (*state.details.get(OPTED_OUT, ()), seat))
            state.bids = [0 if other == seat else bid for other, bid in enumerate(state.bids)]
        is_full = len(state.details.get(OPTED_OUT, ())) >= min(self.most, players - 1)
        if is_full or (seat + 1 - state.dealer - self.first) % players == 0:
            return state.end_phase()
        self._ask(state, seat + 1)

    def _ask(self, state: State, seat: int) -> None:
        state.ask(seat % state.rules.players, OPT_OUT, (STAY, OPT_OUT), openly=True)


@dataclass(frozen=True)
class DealAgain(Phase):
    """Shuffles the hands, the stock and any kitty together, and deals again, if all have passed."""

    order = AT_AUCTION

    def start(self, state: State) -> None:
        if not _is_settled(state):
            kitty = [pile.name for pile in state.deal.piles if pile.name == "kitty"]
            piles: list[str | int] = [*range(state.rules.players), *kitty]
            sizes = [len(state.move(pile, "stock")) for pile in piles]
            state.shuffle("stock")
            for pile, size in zip(piles, sizes, strict=True):
                state.move("stock", pile, size)
        state.end_phase()


@dataclass(frozen=True)
class PassAgain(PassCards):
    """Has the seats pass cards, if all have passed in the auction."""

    order = AT_AUCTION

    def start(self, state: State) -> None:
        return state.end_phase() if _is_settled(state) else super().start(state)


@dataclass(frozen=True)
class FindPartner(Phase):
    """Sets the declarer against the rest, alone or with the holder of a card."""

    card: Card | None
    is_called: bool
    order = AT_PARTNER
    standard_observations = True

    @property
    def is_secret(self) -> bool:
        return self.is_called or self.card is not None

    @property
    def questions(self) -> Mapping[str, Sequence[Any]]:  # type: ignore[override]
        return {PARTNER: ()} if self.is_called else {}

    def start(self, state: State) -> None:
        if (declarer := state.details.get(DECLARER)) is None:
            return state.end_phase()
        bid, own = winning_bid(state), {*state.pile(declarer), *state.discards[declarer]}
        others = [card for card in state.rules.deck.ranking if card not in own]
        if (bid and bid.alone) or not (self.card or (self.is_called and others)):
            rest = tuple(seat for seat in range(state.rules.players) if seat != declarer)
            state.sides = (declarer,), rest
        elif self.card:
            state.call_partners([declarer], [self.card])
        else:
            return state.ask(declarer, PARTNER, others, openly=True)
        state.end_phase()

    def apply(self, state: State, move: Card) -> None:
        state.call_partners([state.actor], [move])
        state.end_phase()

    def tabulate(self, tables: Tables) -> bool:
        return tables.add_step("partner", partner_card=self.card, partner_is_called=self.is_called)
