"""`bidding`: in turn, sealed or not at all; the hook; blind and forehead deals."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from cardcore import (
    Deal,
    DealRules,
    DoesNotFit,
    Phase,
    RuleError,
    Rules,
    Section,
    Table,
    hookimpl,
)
from cardcore.rulekit import CardPoints, Maybe, counted, truth
from cardcore_rules.common.answers import LegalBids
from cardcore_rules.common.formula import Formula
from cardcore_rules.common.formula_words import condition, quantity
from cardcore_rules.common.values import (
    NEVER,
    DealCondition,
    condition_of,
    formula_of,
    sizes_where,
    when,
)
from cardcore_rules.contracts.bid_limits import BY_AUCTION, BY_STATE, VaryingRange
from cardcore_rules.contracts.bids import (
    BidRange,
    Bids,
    BidsInTurn,
    CappedRange,
    HideHands,
    SealedBids,
    ShowForeheads,
    bids_of,
)
from cardcore_rules.contracts.declarer import has_auction, require_auction
from cardcore_rules.dealing.passing import PassCards

BidLimit = Annotated[Formula, formula_of("cards", "players", *BY_STATE)]


def _is_replaced(rules: Rules) -> bool:
    """Return whether the game has bids, and a plugin's phase takes all of them."""
    found = [bids_of(deal.phases) for deal in rules.deals]
    return any(found) and not any(isinstance(phase, Bids) for phase in found)


class Bidding(Section):
    """`bidding` sets the rules for ordinary bids, in which each player predicts their tricks."""

    key = "bidding"
    shorthand = "mode"
    per_deal = True
    synonyms: ClassVar = {"sealed": "simultaneous", "secret": "simultaneous"}

    mode: Literal["in-turn", "simultaneous", "none"] = Field(
        "in-turn",
        description="Whether the players bid one after another, bid in secret and reveal their "
        "bids together, or do not bid.",
    )
    first: Literal["eldest", "dealer", "declarer"] = Field("eldest", description="Who bids first.")
    min: Maybe[BidLimit] = Field(
        None, description="A formula for the lowest bid allowed. The default is 0."
    )
    max: Maybe[BidLimit] = Field(
        None, description="A formula for the highest bid allowed. The default is `cards`."
    )
    cap_sides: bool = Field(
        False, description="If true, partners' bids may not add up to more than the hand size."
    )
    hook: Annotated[Formula, condition_of("cards", "players", *BY_STATE)] = Field(
        NEVER,
        description="If true, the last bidder may not make the bids add up to the hand size. You "
        "may also write a condition, such as `cards > 3`.",
    )
    blind: DealCondition = Field(
        NEVER,
        description="If true, the players bid before seeing any cards. You may also write a "
        "condition.",
    )
    forehead: DealCondition = Field(
        NEVER,
        description="If true, each player bids while seeing every hand but their own. You may "
        "also write a condition.",
    )
    announce: bool = Field(
        True,
        description="If true, the dealer announces whether the bids total more than, less than or "
        "exactly the hand size.",
    )

    @classmethod
    def merge(cls, inherited: Any, stated: Any) -> Any:
        # With no bids, the inherited details of bidding have nothing to apply to.
        if truth(cls.expand(stated).get("mode", "")) is False:
            return stated
        return super().merge(inherited, stated)

    @model_validator(mode="after")
    def _every_key_counts(self) -> Self:
        for key in ("min", "max", "hook", "blind", "forehead"):
            formula = getattr(self, key)
            if self.mode == "none" and formula and (formula.used or formula({})):
                raise RuleError(
                    "There are no bids, because 'mode' is none. Remove this key, or set 'mode'.",
                    key,
                )
        if self.cap_sides and (self.mode != "in-turn" or self.hook.used or self.hook({})):
            raise RuleError(
                "This needs bids in turn and no hook, because the hook might forbid the only bid "
                "left. Change 'mode' or 'hook', or set 'cap_sides: false'.",
                "cap_sides",
            )
        if self.mode == "simultaneous" and (self.hook.used or self.hook({})):
            raise RuleError(
                "The hook needs a last bidder who has heard the others, but these bids are sealed "
                "(simultaneous). Set 'hook: false' or 'mode: in-turn'.",
                "hook",
            )
        return self

    def _using(self, variables: Iterable[str]) -> list[str]:
        """Return the keys whose formulas use any of these variables."""
        formulas = {"min": self.min, "max": self.max, "hook": self.hook}
        return [key for key, it in formulas.items() if it and it.used.keys() & variables]

    @property
    def _follows_auction(self) -> list[str]:
        return self._using(BY_AUCTION) + ["first"] * (self.first == "declarer")

    @property
    def _varying(self) -> VaryingRange:
        return VaryingRange(
            CappedRange if self.cap_sides else BidRange, self.min, self.max, self.hook
        )

    def _range(self, cards: int, players: int) -> range:
        values = {"cards": cards, "players": players}
        lowest = self.min(values, "bidding", "min") if self.min else 0
        highest = self.max(values, "bidding", "max") if self.max else cards
        return range(max(lowest, 0), min(highest, cards) + 1)

    @hookimpl
    def cardcore_legal_bids(self, table: Table, deal: Deal) -> LegalBids | None:
        if self.mode == "none":
            return None
        if self._using(BY_STATE):
            return self._varying
        cards, players = deal.hand_size, table.players
        bids = self._range(cards, players)
        hook = bool(self.hook({"cards": cards, "players": players}, "bidding", "hook"))
        if not bids:
            raise DoesNotFit(
                f"With hands of {counted(cards, 'card')} no bid is allowed: the lowest would be "
                f"{bids.start} and the highest {bids.stop - 1}. Handle those deals separately, "
                "with 'if' and 'else'.",
                *("bidding", "min" if bids.start else "max"),
            )
        if hook and len(bids) == 1 and bids.start * players == cards:
            raise DoesNotFit(
                f"With hands of {counted(cards, 'card')} all {players} players must bid "
                f"{bids.start}, but the hook forbids the last player to. Widen 'min' or 'max'.",
                *("bidding", "min"),
            )
        return (CappedRange if self.cap_sides else BidRange)(tuple(bids), hook)

    @hookimpl
    def cardcore_phases(self, table: Table, deal: Deal) -> Iterable[Phase]:
        if self.mode == "none":
            return []
        values = {"cards": deal.hand_size, "players": table.players}
        blind = self.blind(values, "bidding", "blind")
        forehead = self.forehead(values, "bidding", "forehead")
        if blind and forehead:
            raise RuleError(
                "A deal cannot be both blind and forehead. Keep one.", "bidding", "blind"
            )
        choices = tuple(range(deal.hand_size + 1))
        first = {"eldest": 1, "dealer": 0, "declarer": None}[self.first]
        kind = BidsInTurn if self.mode == "in-turn" else SealedBids
        phases: list[Phase] = [kind(choices, first, self.announce)]
        if blind or forehead:
            phases.append(HideHands())
        if forehead:
            phases.append(ShowForeheads())
        return phases

    def check_deal(self, table: Table, deal: DealRules) -> None:
        if self._using(BY_STATE):
            self._varying.check(table.players, deal)

    def check(self, rules: Rules) -> None:
        for key in self._follows_auction * (self.mode != "none"):
            require_auction(rules, "bidding", key)
        for deal in rules.deals:
            if HideHands() in deal.phases and not isinstance(bids_of(deal.phases), Bids):
                raise RuleError(
                    "A plugin takes the bids in its own way, so the hands would stay hidden. "
                    "Remove this key.",
                    *("bidding", "forehead" if ShowForeheads() in deal.phases else "blind"),
                )
            if {HideHands, PassCards} <= set(map(type, deal.phases)):
                raise RuleError(
                    "Passing would show players the cards that they must bid without seeing. "
                    "Write 'passing: none' for the blind and forehead deals.",
                    "passing",
                )

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        varying = self._using(BY_STATE)
        for key in ("hook", "blind", "forehead"):
            if (
                key not in varying
                and getattr(self, key).used
                and not sizes_where(getattr(self, key), rules)
            ):
                yield key, "Its condition is not true in any deal."
        ranges = {}
        for cards in {
            deal.hand_size for deal in rules.deals if bids_of(deal.phases) and not varying
        }:
            # A limit that fails here was never compiled: that segment has limits of its own.
            with suppress(RuleError):
                ranges[cards] = self._range(cards, rules.players)
        if not self.announce and (self.mode == "none" or _is_replaced(rules)):
            yield "announce", "Nothing is announced anyway."
        if self.cap_sides and len(rules.sides) == rules.players:
            yield "cap_sides", "There are no partners."
        if self._follows_auction and not has_auction(rules):
            yield from ((key, "There is no auction.") for key in self._follows_auction)
        is_fixed = not varying
        if is_fixed and self.min and self.min.used and all(0 in bids for bids in ranges.values()):
            yield "min", "It is not above 0 in any deal."
        is_loose = is_fixed and all(cards in bids for cards, bids in ranges.items())
        if self.max and self.max.text != "cards" and is_loose:
            yield "max", "No hand has more cards than that."
        if _is_replaced(rules):
            for key in ("first", "mode")[: 1 + (self.mode != "none")]:
                yield key, "A plugin takes the bids in its own way."
            return
        if self.first == "dealer" and self.mode != "in-turn":
            parts = [p for d in rules.deals for p in (*d.phases, d.play and d.play.first_lead)]
            if self.mode == "none" or not any(getattr(p, "uses_bid_order", 0) for p in parts):
                yield "first", "The players do not bid in turn."
        if self.mode != "none" and all(isinstance(d.scoring, CardPoints) for d in rules.deals):
            yield "mode", "Nothing scores the bids. Add a 'scoring' section."

    def _limits(self, rules: Rules, no_hook: str = "") -> Iterable[str]:
        if self.min:
            yield f"The lowest bid allowed is {quantity(self.min.tree)}."
        if self.max:
            yield f"The highest bid allowed is {quantity(self.max.tree)}."
        if self.cap_sides:
            yield "Partners' bids may not add up to more than the number of cards."
            return
        hook = "The last bidder may not make the bids add up to the number of cards (the hook)."
        if "hook" in self._using(BY_STATE):
            yield f"If, for that player, {condition(self.hook.tree)}, t{hook[1:]}"
        else:
            yield from when(self.hook, rules, hook, no_hook)

    def describe(self, rules: Rules) -> Iterable[str]:
        if _is_replaced(rules):
            yield from self._limits(rules)
            return
        if self.mode == "none":
            if not has_auction(rules):
                yield "There are no bids."
            return
        if self.mode == "in-turn":
            first = "eldest" if self.first == "eldest" else f"the {self.first}"
            yield f"Each player in turn, from {first}, bids how many tricks they will take."
        else:
            yield "All bid at once how many tricks they will take, not knowing the other bids."
        yield from self._limits(rules, "The bids may add up to any number.")
        yield from when(self.blind, rules, "Bids are made before the cards are seen.")
        yield from when(self.forehead, rules, "You bid seeing every hand but your own.")
        if self.announce:
            yield (
                "The dealer then announces whether the bids are over, under or even with the cards."
            )
