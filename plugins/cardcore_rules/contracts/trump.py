"""`trump`: turned, fixed, cycled or chosen."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from cardcore import (
    Card,
    Deal,
    DealRules,
    Deck,
    InputError,
    Phase,
    RuleError,
    Rules,
    Section,
    State,
    Suit,
    Table,
    TrickPlay,
    hookimpl,
)
from cardcore.rulekit import counted, fold, listing, read_by, read_rank, scalar, suggest, truth
from cardcore_rules.beating.bouts import BoutPlay
from cardcore_rules.common.card_names import trump_named
from cardcore_rules.common.values import card_name, rank_name, read_suit, suit_name, words_of
from cardcore_rules.contracts.auction.keys import read_denomination
from cardcore_rules.contracts.auction.kitty import LayKitty, TakeKitty
from cardcore_rules.contracts.auction.offers import AuctionBid
from cardcore_rules.contracts.auction.phases import FindPartner, RaiseOrPass
from cardcore_rules.contracts.bids import (
    Bids,
    HideHands,
    ShowForeheads,
    has_bids,
    require_bids,
)
from cardcore_rules.contracts.declarer import AT_NAMING, AT_PARTNER, has_auction, require_auction
from cardcore_rules.contracts.trump_phases import (
    AFTER_BIDS,
    BEFORE_BIDS,
    CALLED_CARD,
    DECLARER_CHOOSES,
    FIRST_LEAD,
    CycleTrump,
    SettleTrump,
    TrumpFromLead,
)
from cardcore_rules.dealing.passing import PassCards

NONE = "none"
_WORDING = {
    "turn-up": "the next card is turned for trump",
    "dealer-last-card": "the dealer's last card is shown for trump, and stays in the dealer's hand",
    "dealer-chooses": "the dealer chooses trump",
    "eldest-chooses": "eldest chooses trump",
    "highest-bidder-chooses": "the highest bidder, the earliest of equals, chooses trump",
    DECLARER_CHOOSES: "the declarer chooses trump",
    CALLED_CARD: "the suit of the card that is called is trump",
    FIRST_LEAD: "the suit of the first card that is led is trump",
    NONE: "there is no trump",
}
_SPELLINGS = {fold(rule): rule for rule in _WORDING} | {
    **dict.fromkeys(["nt", "notrump", "notrumps"], NONE),
    **dict.fromkeys(["turned", "turnedup"], "turn-up"),
    "dealerslastcard": "dealer-last-card",
    "declarer": DECLARER_CHOOSES,
}


def _wording(rule: str) -> str:
    if not isinstance(rule, Suit):
        return _WORDING[rule]
    return f"{suit_name(rule)} are trump" if rule in [*Suit] else f"the trump suit is {rule}"


def _unknown(text: str, suits: Iterable[Suit]) -> str:
    hint = suggest(text, [*_WORDING, *map(suit_name, suits)])
    return f"'{text}' is not a way to set trump. {hint}"


def _read_rule(value: object) -> str:
    text = scalar(value)
    if truth(text) is False:
        return NONE
    try:
        return _SPELLINGS.get(fold(text)) or read_suit(text)
    except InputError:
        raise ValueError(_unknown(text, Suit)) from None


def _read_suit_or_none(text: str) -> str:
    if not isinstance(rule := _read_rule(text), Suit) and rule != NONE:
        raise ValueError(f"A cycle may contain only suits and 'none', not '{text}'.")
    return rule


def _is_rank(name: str) -> bool:
    try:
        return read_rank(name) >= 0
    except InputError:
        return False


def _named(deck: Deck, name: str) -> set[Card]:
    """Return the suited cards of the rank `name`, or the special card of that name."""
    if _is_rank(name):
        return {card for card in deck.cards if card.rank == read_rank(name)} - deck.suited(None)
    return {card for card in deck.suited(None) if fold(str(card)) == fold(name)}


Rule = Annotated[str, read_by(_read_rule, "string", "boolean", "null")]


def may_have_trump(rules: Rules) -> bool:
    """Return False only if the built-in rules are certain that no deal has a trump."""

    def silent(phase: Phase) -> bool:
        if isinstance(phase, SettleTrump):
            return phase.rule == NONE
        return isinstance(
            phase, TrickPlay | BoutPlay | Bids | HideHands | ShowForeheads | PassCards
        )

    return not all(
        all(map(silent, deal.phases)) and not (deal.after_card or deal.after_trick)
        for deal in rules.deals
    )


def _auction_bids(deals: Iterable[DealRules]) -> Iterable[AuctionBid]:
    return (b for d in {*deals} for p in d.phases if isinstance(p, RaiseOrPass) for b in p.bids)


def _is_named_by_bids(deal: DealRules) -> bool:
    """Return whether every bid of the deal's auction names the trump."""
    return {bid.names_trump for bid in _auction_bids([deal])} == {True}


def _is_in_use(rules: Rules) -> bool:
    return any(
        not _is_named_by_bids(deal)
        and any(isinstance(phase, SettleTrump | CycleTrump) for phase in deal.phases)
        for deal in rules.deals
    )


def _left_over(rules: Rules, deal: DealRules) -> int:
    """Return how many cards are in the stock when trump is turned."""
    kitty = sum(phase.size for phase in deal.phases if isinstance(phase, LayKitty))
    return len(rules.deck.cards) - (sum(deal.hand_sizes) or deal.hand_size * rules.players) - kitty


def _uses_whole_deck(rules: Rules) -> set[bool]:
    return {_left_over(rules, deal) == 0 for deal in rules.deals}


def _shows_a_passed_card(deal: DealRules) -> bool:
    return any(
        (isinstance(earlier, TakeKitty) or (isinstance(earlier, PassCards) and any(earlier.steps)))
        and isinstance(later, SettleTrump)
        and "dealer-last-card" in (later.rule, later.fallback)
        for earlier, later in combinations(deal.phases, 2)
    )


class Trump(Section):
    """`trump` says how trump is decided: `turn-up`, `none`, `spades` or `{cycle: [S, H, none]}`."""

    key = "trump"
    shorthand = "rule"
    per_deal = True

    rule: Annotated[str, read_by(_read_rule, "string", "boolean", "null", "array")] = Field(
        "turn-up",
        description="How trump is decided: `turn-up` (the next card is turned), "
        "`dealer-last-card`, `dealer-chooses`, `eldest-chooses`, `highest-bidder-chooses`, "
        "`declarer-chooses`, `first-lead` (the suit of the first card led), `called-card` (the "
        "suit of the card called for a partner), a fixed suit, or `none`.",
    )
    when: Literal["before-bids", "after-bids"] = Field(
        "before-bids", description="When trump is turned or chosen."
    )
    cycle: Annotated[tuple[str, ...], words_of(_read_suit_or_none)] = Field(
        (),
        description="A list of suits, which may include `none`. Each deal uses the next one as "
        "trump. Use this instead of `rule`.",
    )
    fallback: Rule = Field(NONE, description="The rule to use when no card is left to turn up.")
    if_turned: dict[str, Rule] = Field(
        {},
        description="The rule to use when a certain special card or rank is turned, such as "
        "`{wizard: dealer-chooses, K: none}`. `turn-up` turns the next card.",
    )
    after_cards: int | None = Field(
        None, ge=1, description="The number of cards that the chooser sees before choosing trump."
    )
    allow_none: bool = Field(False, description="If true, the chooser may choose to have no trump.")
    choices: Annotated[tuple[str, ...], words_of(str)] = Field(
        (),
        description="The trumps that may be chosen, which may include names from `other_trumps`. "
        "By default any suit may be chosen.",
    )

    @classmethod
    def expand(cls, value: Any) -> Any:
        several = isinstance(value, list) or (isinstance(value, str) and "," in value)
        return {"cycle": value} if several else super().expand(value)

    @classmethod
    def merge(cls, inherited: Any, stated: Any) -> Any:
        return stated

    @model_validator(mode="after")
    def _every_key_counts(self) -> Self:
        stated = self.model_fields_set
        if "cycle" in stated and (not self.cycle or len(stated) > 1):
            raise RuleError(
                "A cycle needs at least one suit, and 'trump' may have no other key beside it.",
                "cycle",
            )
        if "fallback" in stated and "turn-up" not in (self.rule, *self.if_turned.values()):
            raise RuleError("Only 'turn-up' can need a fallback. Remove 'fallback'.", "fallback")
        too_early = [DECLARER_CHOOSES, FIRST_LEAD, CALLED_CARD]
        too_early += [] if self._after_bids else ["highest-bidder-chooses"]
        if self.fallback in ("turn-up", *too_early):
            raise RuleError(f"'{self.fallback}' cannot be a fallback. Try 'none'.", "fallback")
        if self.if_turned and self.rule not in ("turn-up", "dealer-last-card"):
            raise RuleError("No card is turned under this rule. Remove 'if_turned'.", "if_turned")
        if {"dealer-last-card", *too_early} & {*self.if_turned.values()}:
            raise RuleError(
                "Use a suit, 'none', 'turn-up', 'dealer-chooses' or 'eldest-chooses'.", "if_turned"
            )
        if self.fallback == "dealer-last-card" and "turn-up" in self.if_turned.values():
            message = (
                "If the dealer's last card called for another to be turned, no card would be "
                "left. Try 'fallback: none'."
            )
            raise RuleError(message, "fallback")
        if self.when == "after-bids" and (self.rule == NONE or isinstance(self.rule, Suit)):
            raise RuleError("A fixed trump is known before the bids. Remove 'when'.", "when")
        if "when" in stated and self.when == "before-bids" and self._after_bids:
            raise RuleError(
                "The highest bidder is known only after the bids. Remove 'when'.", "when"
            )
        if self.when == "after-bids" and self.rule == FIRST_LEAD:
            raise RuleError("The first lead comes after the bids anyway. Remove 'when'.", "when")
        if self.after_cards and self.rule == DECLARER_CHOOSES:
            raise RuleError(
                "The auction comes before the declarer chooses trump. Move 'after_cards' under "
                "'auction'.",
                "after_cards",
            )
        for key in sorted({"after_cards", "allow_none", "choices"} & stated):
            if not any(rule.endswith("-chooses") for rule, _ in self._rules()):
                raise RuleError(
                    "Nobody chooses trump. Remove this key, or set a rule such as "
                    "'dealer-chooses'.",
                    key,
                )
        if self.after_cards and self._after_bids:
            raise RuleError(
                "The bidders have seen their whole hands before trump is chosen. Remove "
                "'after_cards'.",
                "after_cards",
            )
        return self

    @property
    def _after_bids(self) -> bool:
        return self.when == "after-bids" or self.rule == "highest-bidder-chooses"

    def _rules(self) -> list[tuple[str, tuple[str, ...]]]:
        """Return each rule, with the path of the key that states it."""
        return [
            (self.rule, ("rule",)),
            (self.fallback, ("fallback",)),
            *((rule, ("cycle",)) for rule in self.cycle),
            *((rule, ("if_turned", name)) for name, rule in self.if_turned.items()),
        ]

    def _by_card(self, deck: Deck) -> dict[Card, str]:
        """Return the rule of `if_turned` for each card that it covers."""
        return {card: rule for name, rule in self.if_turned.items() for card in _named(deck, name)}

    def _check_names(self, deck: Deck) -> None:
        seen: set[Card] = set()
        for name in self.if_turned:
            cards, path = _named(deck, name), ("trump", "if_turned", name)
            if not cards and _is_rank(name):
                raise RuleError(f"The deck has no {name.upper()}. Remove it.", *path)
            if not cards:
                suitless = [str(card).lower() for card in deck.suited(None)]
                hint = suggest(name, suitless) or "Name a rank, or remove it."
                raise RuleError(f"The deck has no special card '{name}'. {hint}", *path)
            if cards & seen:
                raise RuleError("This rank is repeated. Keep one.", *path)
            seen |= cards

    @hookimpl
    def cardcore_trump(self, table: Table, deal: Deal) -> Phase:
        deck = table.deck
        for suit, keys in self._rules():
            if isinstance(suit, Suit) and suit not in deck.suits and not trump_named(suit, deck):
                lacking = f"The deck has no {suit_name(suit)}. Name another suit."
                message = lacking if suit in [*Suit] else _unknown(suit, deck.suits)
                raise RuleError(message, "trump", *keys)
        if self.cycle:
            own = "trump" in deal.segment.overrides
            return CycleTrump(self.cycle, deal.numbers.start if own else None)
        self._check_names(deck)
        choices, by_card = self._choices(deck), self._by_card(deck)
        order = {DECLARER_CHOOSES: AT_NAMING, CALLED_CARD: AT_PARTNER + 1}.get(
            self.rule, BEFORE_BIDS
        )
        order = AFTER_BIDS if self._after_bids else order
        others = bool({*choices} - {*deck.suits, NONE})
        return SettleTrump(
            self.rule, self.fallback, by_card, choices, self.after_cards, order, others
        )

    def _choices(self, deck: Deck) -> tuple[str, ...]:
        named = [read_denomination(text, deck, "trump", "choices") or NONE for text in self.choices]
        choices = named or [*deck.suits]
        return tuple(dict.fromkeys(choices + [NONE] * (self.allow_none or not choices)))

    @hookimpl
    def cardcore_after_card(self) -> Callable[[State], None] | None:
        return TrumpFromLead() if self.rule == FIRST_LEAD else None

    def check(self, rules: Rules) -> None:
        phases = (phase for deal in rules.deals for phase in deal.phases)
        if self.rule == CALLED_CARD and not any(
            isinstance(p, FindPartner) and p.is_called for p in phases
        ):
            raise RuleError("No card is called. Write 'auction: {partner: called}'.", "trump")
        if self.rule == DECLARER_CHOOSES:
            require_auction(rules, "trump")
        if self.rule == "highest-bidder-chooses" and not has_auction(rules):
            require_bids(rules, "trump")
        elif self.when == "after-bids":
            require_bids(rules, "trump", "when")
        if deal := next(filter(_shows_a_passed_card, rules.deals), None):
            key = "kitty" if TakeKitty in map(type, deal.phases) else "passing"
            raise RuleError(
                "By the time of the bids the dealer may have passed or discarded the last card "
                f"dealt, so it cannot be shown after them. Write '{key}: none', or change 'trump'.",
                key,
            )

    def _may_run_out(self, rules: Rules) -> bool:
        """Return whether some deal may have no card left to turn."""
        again = [*map(self._by_card(rules.deck).get, rules.deck.cards)].count("turn-up")
        return min(_left_over(rules, deal) for deal in rules.deals) <= again

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        if self.rule != NONE and has_auction(rules) and not _is_in_use(rules):
            for key in ("rule", "cycle"):
                yield key, "The auction's denominations name the trump."
        if self.rule == DECLARER_CHOOSES and not has_auction(rules):
            yield "rule", "There is no auction, so there is no trump."
        if self.fallback != NONE and not self._may_run_out(rules):
            yield "fallback", "Every deal leaves a card to turn up."
        if self.after_cards and all(self.after_cards >= deal.hand_size for deal in rules.deals):
            yield "after_cards", "No hand has more cards than that."
        if self.rule == "highest-bidder-chooses" and not (has_bids(rules) or has_auction(rules)):
            yield "rule", "There are no bids, so eldest chooses."
        if self.when == "after-bids" and not has_bids(rules):
            yield "when", "There are no bids."

    def describe(self, rules: Rules) -> Iterable[str]:
        if has_auction(rules) and not _is_in_use(rules):
            return
        if self.cycle:
            names = [suit_name(s) if isinstance(s, Suit) else "no trump" for s in self.cycle]
            yield f"Trump changes with each deal: {listing(names)}, then round again."
            return
        whole = _uses_whole_deck(rules)
        if self.when == "after-bids" and has_bids(rules):
            yield "The bids are made before trump is settled."
        if self.rule == "turn-up" and whole == {True}:
            yield f"No card is left to turn up, so {_wording(self.fallback)}."
        elif any(bid.names_trump for bid in _auction_bids(rules.deals)):
            yield f"If the bid names no trump, {_wording(self.rule)}."
        else:
            yield f"{_wording(self.rule).capitalize()}."
        if self.rule == "dealer-last-card" or (self.rule == "turn-up" and False in whole):
            by_card, by_rule = self._by_card(rules.deck), dict[str, list[str]]()
            for card in sorted(rules.deck.suited(None)):
                by_rule.setdefault(by_card.get(card, NONE), []).append(card_name(card, rules.deck))
            for rule, cards in by_rule.items():
                yield f"If it is {listing(cards, 'or')}, {_wording(rule)}."
            for rule in dict.fromkeys(self.if_turned.values()):
                keys = (name for name, its in self.if_turned.items() if its == rule)
                if ranks := [
                    rank_name(read_rank(key), rules.deck) for key in keys if _is_rank(key)
                ]:
                    yield f"If its rank is {listing(ranks, 'or')}, {_wording(rule)}."
        turns = False in whole if self.rule == "turn-up" else "turn-up" in self.if_turned.values()
        if turns and self._may_run_out(rules):
            yield f"With no card left, {_wording(self.fallback)}."
        if self.after_cards:
            yield f"The choice is made on the first {counted(self.after_cards, 'card')} dealt."
        if self.choices:
            choices = self._choices(rules.deck)
            names = [suit_name(c) if isinstance(c, Suit) else "no trump" for c in choices]
            yield f"The choice is of {listing(names, 'or')}."
        elif self.allow_none:
            yield "The choice may be to have no trump."
