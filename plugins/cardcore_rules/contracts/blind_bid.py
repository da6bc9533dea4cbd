"""`blind_bid`: a player who is behind may bid before looking, for higher stakes."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass

from pydantic import Field

from cardcore import (
    DealResult,
    Phase,
    RuleError,
    Rules,
    Section,
    State,
    Table,
    View,
    hookimpl,
)
from cardcore.rulekit import Outcome, counted
from cardcore_rules.common.answers import Adjustment, LegalBids
from cardcore_rules.common.bounds import SeatBonus
from cardcore_rules.common.values import Whole
from cardcore_rules.contracts.bids import Bids, HideHands, bids_of, require_bids
from cardcore_rules.contracts.declarer import auction_of

BLIND, LOOK = "blind", "look"
"""`BLIND` names the question, the answer that accepts, and the details key of seats that did."""


@dataclass(frozen=True)
class OfferBlindBid(Phase):
    """Hides the hands, and lets each seat that is far enough behind make its bid at once."""

    behind: int
    order = 12
    questions = {BLIND: (LOOK, BLIND)}  # noqa: RUF012

    def start(self, state: State) -> None:
        phases = state.deal.phases
        if HideHands() in phases or not isinstance(bids_of(phases), Bids):
            return state.end_phase()
        self._offer_from(state, 0)

    def apply(self, state: State, move: int | str) -> None:
        seat, legal = state.actor, state.deal.legal_bids
        if move == BLIND and legal:
            state.keep(BLIND, (*state.details.get(BLIND, ()), seat))
            return state.ask(seat, "bid", legal(state), openly=True)
        if move != LOOK:
            state.bids = [move if other == seat else bid for other, bid in enumerate(state.bids)]
        self._offer_from(state, (seat - state.dealer - 1) % state.rules.players + 1)

    def _offer_from(self, state: State, turn: int) -> None:
        players, behind = state.rules.players, Outcome.so_far(state).behind
        for seat in ((state.dealer + 1 + later) % players for later in range(turn, players)):
            if behind[seat] >= self.behind:
                state.visible = ((),) * players
                return state.ask(seat, BLIND, (LOOK, BLIND), openly=True)
        state.visible = None
        state.end_phase()


def _look_first(view: View) -> str | None:
    """Always look at the cards, because a blind bid fails more often than not."""
    return LOOK if view.question == BLIND else None


class BlindBid(Section):
    """`blind_bid` lets a player who is behind bid before looking at the cards, for higher stakes.

    The other players hear the bid.
    """

    key = "blind_bid"
    needs = ("bidding",)

    behind: int = Field(
        0, ge=0, description="How many points behind the leader a player must be to bid blind."
    )
    min: int = Field(
        0,
        ge=0,
        description="The lowest blind bid. If no bid that high is legal, the player makes the "
        "highest legal bid.",
    )
    gain: int = Field(
        2,
        ge=0,
        le=100,
        description="The factor by which a positive score is multiplied after a blind bid.",
    )
    loss: int = Field(
        2,
        ge=0,
        le=100,
        description="The factor by which a negative score is multiplied after a blind bid.",
    )
    bonus: Whole = Field(
        0, description="The points added to a positive score after it has been multiplied."
    )

    @hookimpl
    def cardcore_phases(self) -> Iterable[Phase]:
        return [OfferBlindBid(self.behind)]

    @hookimpl(wrapper=True)
    def cardcore_legal_bids(self) -> Generator[None, LegalBids | None, LegalBids | None]:
        if (usual := (yield)) is None:
            return None

        def legal(state: State) -> Sequence[int]:
            bids, is_blind = usual(state), state.actor in state.details.get(BLIND, ())
            return ([bid for bid in bids if bid >= self.min] or bids[-1:]) if is_blind else bids

        return legal

    @hookimpl
    def cardcore_adjustment(self, table: Table) -> Adjustment:
        def extra(results: Sequence[DealResult], seat: int) -> int:
            last, side = results[-1], next(side for side in table.sides if seat in side)
            if {*side}.isdisjoint(last.details.get(BLIND, ())):
                return 0
            score = last.scores[seat] - last.adjustments[seat]
            return score * (self.gain - 1) + self.bonus if score > 0 else score * (self.loss - 1)

        def most(best: int) -> int:
            return max(best, 0) * max(self.gain, self.loss) + abs(self.bonus)

        return SeatBonus(extra, most, {}, "a blind bid")

    @hookimpl
    def cardcore_rule_of_thumb(self) -> Callable[[View], str | None]:
        return _look_first

    def check(self, rules: Rules) -> None:
        require_bids(rules, self.key)
        if rules.lowest_wins:
            raise RuleError("This needs the highest total to win. Change 'end'.", self.key)
        for deal in rules.deals:
            if auction_of(deal.phases):
                raise RuleError(
                    "The auction comes before the bids, so the players have seen their cards. "
                    "Remove 'auction' or 'blind_bid'.",
                    self.key,
                )
            if any("blind nil" in phase.questions for phase in deal.phases):
                raise RuleError(
                    "'nil' has a blind bid of its own. Remove 'nil.blind' or 'blind_bid'.", self.key
                )

    def describe(self, rules: Rules) -> Iterable[str]:
        who = f"A player who is {counted(self.behind, 'point')} or more behind the lead"
        least = f" {self.min} or more" * bool(self.min)
        yield f"{who if self.behind else 'Any player'} may bid{least} before looking at the cards."
        bonus = f", and then has {self.bonus} added" * bool(self.bonus)
        yield f"A gain in that deal is multiplied by {self.gain}{bonus}."
        yield f"A loss is multiplied by {self.loss}."
