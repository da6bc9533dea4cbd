"""`bidding`: in turn, sealed or not at all; the hook; blind and forehead deals."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from cardcore import Deal, DealResult, Phase, RuleError, Rules, Section, State, Table, hookimpl
from cardcore.options import NOTHING, says
from cardcore.rules import CardPoints
from cardcore.tables import Tables
from cardcore_rules.passing import PassCards
from cardcore_rules.values import NEVER, DealCondition, sizes_where, when


@dataclass(frozen=True)
class HideHands(Phase):
    order = 10

    def start(self, state: State) -> None:
        state.visible = ((),) * state.rules.players
        state.end_phase()

    def tabulate(self, tables: Tables) -> bool:
        tables.blind = True
        return True


@dataclass(frozen=True)
class ShowForeheads(Phase):
    order = 39

    def start(self, state: State) -> None:
        seats = range(state.rules.players)
        for owner in seats:
            state.show(owner, state.hands[owner], to=[seat for seat in seats if seat != owner])
        state.end_phase()


@dataclass(frozen=True)
class Bids(Phase):
    choices: tuple[int, ...]
    first: int
    """How many seats after the dealer the first bidder sits."""
    order = 40

    def first_bidder(self, state: State) -> int:
        return (state.dealer + self.first) % state.rules.players

    def start(self, state: State) -> None:
        state.ask(self.first_bidder(state), "bid", self.choices)

    def announce(self, state: State, total: int) -> None:
        cards = state.deal.hand_size
        state.announcement = "over" if total > cards else "under" if total < cards else "even"
        state.visible = None
        state.end_phase()


@dataclass(frozen=True)
class BidsInTurn(Bids):
    hook: bool

    def apply(self, state: State, move: int) -> None:
        bids = [*state.bids]
        bids[state.actor] = move
        state.bids = tuple(bids)
        players = len(bids)
        seat = (state.actor + 1) % players
        if bids[seat] is not None:
            self.announce(state, sum(filter(None, bids)))
        elif self.hook and bids[(seat + 1) % players] is not None:
            barred, choices = state.deal.hand_size - sum(filter(None, bids)), self.choices
            state.ask(
                seat, "bid", choices[:barred] + choices[barred + 1 :] if barred >= 0 else choices
            )
        else:
            # The same question, to the next seat.
            state.actor = seat

    def tabulate(self, tables: Tables) -> bool:
        tables.first_bidder, tables.hook = self.first, self.hook
        return True


@dataclass(frozen=True)
class SealedBids(Bids):
    """The bids wait in `state.sealed`, which no view shows."""

    def apply(self, state: State, move: int) -> None:
        players = len(state.bids)
        bids = [*state.sealed] or [None] * players
        bids[state.actor] = move
        seat = (state.actor + 1) % players
        if bids[seat] is None:
            state.sealed, state.actor = tuple(bids), seat
        else:
            state.sealed, state.bids = (), tuple(bids)
            self.announce(state, sum(filter(None, bids)))

    def tabulate(self, tables: Tables) -> bool:
        tables.first_bidder, tables.sealed = self.first, True
        return True


def bids_of(phases: Iterable[Phase]) -> Bids | None:
    return next((phase for phase in phases if isinstance(phase, Bids)), None)


def has_bids(rules: Rules) -> bool:
    return any(bids_of(deal.phases) for deal in rules.deals)


def require_bids(rules: Rules, *path: str) -> None:
    if not has_bids(rules):
        raise RuleError(
            "This depends on the bids, but no deal has any. Change one or the other.", *path
        )


def made(table: Table, result: DealResult, seat: int) -> bool:
    side = next(side for side in table.sides if seat in side)
    return sum((result.bids[partner] or 0) - result.won[partner] for partner in side) == 0


def first_bidder(state: State) -> int:
    """Eldest, in a deal with no bids."""
    bids = bids_of(state.deal.phases)
    return bids.first_bidder(state) if bids else (state.dealer + 1) % state.rules.players


def highest_bidder(state: State) -> int:
    first, players = first_bidder(state), state.rules.players
    in_order = [seat % players for seat in range(first, first + players)]
    return max(in_order, key=lambda seat: state.bids[seat] or 0)


class Bidding(Section):
    """How the players say how many tricks they will take."""

    key = "bidding"
    shorthand = "mode"
    per_deal = True
    synonyms: ClassVar = {"sealed": "simultaneous"} | dict.fromkeys(NOTHING - {"~"}, "none")

    mode: Literal["in-turn", "simultaneous", "none"] = Field(
        "in-turn", description="One after another, sealed and shown together, or no bids."
    )
    first: Literal["eldest", "dealer"] = Field("eldest", description="Who bids first.")
    hook: DealCondition = Field(
        NEVER, description="The last bidder may not make the bids add up to the cards."
    )
    blind: DealCondition = Field(NEVER, description="Bids are made before any hand is seen.")
    forehead: DealCondition = Field(
        NEVER, description="While bidding, each player sees every hand but their own."
    )

    @classmethod
    def merge(cls, inherited: Any, stated: Any) -> Any:
        # With no bids, the inherited details of bidding have nothing to apply to.
        if says(cls.expand(stated).get("mode", ""), NOTHING):
            return stated
        return super().merge(inherited, stated)

    @model_validator(mode="after")
    def _every_key_counts(self) -> Self:
        for key in ("hook", "blind", "forehead"):
            condition = getattr(self, key)
            if self.mode == "none" and (condition.used or condition({})):
                raise RuleError(
                    "There are no bids, as 'mode' is none. Remove it, or set 'mode'.", key
                )
        if self.mode == "simultaneous" and (self.hook.used or self.hook({})):
            raise RuleError(
                "The hook needs a last bidder who has heard the others, but these bids are sealed "
                "(simultaneous). Set 'hook: false' or 'mode: in-turn'.",
                "hook",
            )
        return self

    @hookimpl
    def cardcore_phases(self, table: Table, deal: Deal) -> Iterable[Phase]:
        if self.mode == "none":
            return []
        values = {"cards": deal.hand_size, "players": table.players}
        hook, blind, forehead = (
            bool(getattr(self, key)(values, "bidding", key))
            for key in ("hook", "blind", "forehead")
        )
        if blind and forehead:
            raise RuleError(
                "A deal cannot be both blind and forehead. Keep one.", "bidding", "blind"
            )
        choices, first = tuple(range(deal.hand_size + 1)), int(self.first == "eldest")
        in_turn = self.mode == "in-turn"
        phases: list[Phase] = [
            BidsInTurn(choices, first, hook) if in_turn else SealedBids(choices, first)
        ]
        if blind or forehead:
            phases.append(HideHands())
        if forehead:
            phases.append(ShowForeheads())
        return phases

    def check(self, rules: Rules) -> None:
        for deal in rules.deals:
            if {HideHands, PassCards} <= set(map(type, deal.phases)):
                raise RuleError(
                    "Passing would show players the cards that they must bid without seeing. "
                    "Write 'passing: none' for the blind and forehead deals.",
                    "passing",
                )

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        for key in ("hook", "blind", "forehead"):
            if getattr(self, key).used and not sizes_where(getattr(self, key), rules):
                yield key, "Its condition holds in no deal."
        if self.first == "dealer" and self.mode != "in-turn":
            leads = {deal.play.first_lead for deal in rules.deals if deal.play}
            if self.mode == "none" or not leads & {first_bidder, highest_bidder}:
                yield "first", "The players do not bid in turn."
        if self.mode != "none" and all(isinstance(d.scoring, CardPoints) for d in rules.deals):
            yield "mode", "Nothing scores the bids. Add a 'scoring' section."

    def describe(self, rules: Rules) -> Iterable[str]:
        if self.mode == "none":
            yield "There are no bids."
            return
        if self.mode == "in-turn":
            first = "eldest" if self.first == "eldest" else "the dealer"
            yield f"Each player in turn, from {first}, bids how many tricks they will take."
        else:
            yield "All bid at once how many tricks they will take, not knowing the other bids."
        yield from when(
            self.hook,
            rules,
            "The last bidder may not make the bids add up to the number of cards (the hook).",
            "The bids may add up to any number.",
        )
        yield from when(self.blind, rules, "Bids are made before the cards are seen.")
        yield from when(self.forehead, rules, "You bid seeing every hand but your own.")
        yield "The dealer then announces whether the bids are over, under or even with the cards."
