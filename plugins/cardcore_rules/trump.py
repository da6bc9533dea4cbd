"""`trump`: turned, fixed, cycled or chosen."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from cardcore import (
    Deal,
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
from cardcore.errors import counted, listing, suggest
from cardcore.options import NOTHING, read_by, says, scalar
from cardcore.registry import fold
from cardcore_rules.bidding import (
    Bids,
    HideHands,
    ShowForeheads,
    has_bids,
    highest_bidder,
    require_bids,
)
from cardcore_rules.passing import PassCards
from cardcore_rules.values import SUIT_NAMES, words_of

NONE = "none"
_WORDING = {
    "turn-up": "the next card is turned for trump",
    "dealer-last-card": "the dealer's last card is shown for trump, and stays in the dealer's hand",
    "dealer-chooses": "the dealer chooses trump",
    "eldest-chooses": "eldest chooses trump",
    "highest-bidder-chooses": "the highest bidder, the earliest of equals, chooses trump",
    NONE: "there is no trump",
} | {suit.value: f"{name} are trump" for suit, name in SUIT_NAMES.items()}
_SPELLINGS = {fold(rule): rule for rule in _WORDING if len(rule) > 1} | {
    **dict.fromkeys(["nt", "notrump", "notrumps"], NONE),
    **dict.fromkeys(["turned", "turnedup"], "turn-up"),
    "dealerslastcard": "dealer-last-card",
}


def _read_rule(value: object) -> str:
    text = scalar(value)
    if says(text, NOTHING):
        return NONE
    try:
        return _SPELLINGS.get(fold(text)) or Suit(text)
    except InputError:
        known = [*(rule for rule in _WORDING if len(rule) > 1), *SUIT_NAMES.values()]
        raise ValueError(f"'{text}' is not a way to set trump. {suggest(text, known)}") from None


def _read_suit_or_none(text: str) -> str:
    if not isinstance(rule := _read_rule(text), Suit) and rule != NONE:
        raise ValueError(f"A cycle holds suits and 'none', not '{text}'.")
    return rule


Rule = Annotated[str, read_by(_read_rule, "string", "boolean", "null")]


@dataclass(frozen=True)
class SettleTrump(Phase):
    rule: str
    fallback: str
    if_turned: Mapping[str, str]
    choices: tuple[str, ...]
    after_cards: int | None
    order: int

    def start(self, state: State) -> None:
        self._follow(state, self.rule)

    def _follow(self, state: State, rule: str) -> None:
        if rule == "turn-up" and not state.stock:
            self._follow(state, self.fallback)
        elif rule in ("turn-up", "dealer-last-card"):
            if rule == "turn-up":
                state.aside += (card := state.stock[0],)
            else:
                state.show(state.dealer, [card := state.dealt[state.dealer][-1]])
            state.turned = card
            state.trump = state.rules.deck.ranking[card].suit
            if state.trump:
                state.end_phase()
            else:
                self._follow(state, self.if_turned.get(str(card).lower(), NONE))
        elif rule.endswith("chooses"):
            if self.after_cards and state.visible is None:
                state.visible = tuple(tuple(sorted(h[: self.after_cards])) for h in state.dealt)
            eldest = (state.dealer + 1) % state.rules.players
            seat = {"dealer-chooses": state.dealer, "eldest-chooses": eldest}.get(rule)
            state.ask(highest_bidder(state) if seat is None else seat, "trump", self.choices)
        else:
            state.trump = rule if isinstance(rule, Suit) else None
            state.end_phase()

    def apply(self, state: State, move: str) -> None:
        # Hands hidden for a blind bid stay hidden.
        if state.visible and any(state.visible):
            state.visible = None
        self._follow(state, move)


@dataclass(frozen=True)
class CycleTrump(Phase):
    cycle: tuple[str, ...]
    segment_start: int | None
    """Where a segment's own cycle starts. The game's cycle runs on when the schedule repeats."""
    order = 20

    def start(self, state: State) -> None:
        number = len(state.history)
        if self.segment_start is not None:
            number = number % len(state.rules.deals) - self.segment_start
        suit = self.cycle[number % len(self.cycle)]
        state.trump = suit if isinstance(suit, Suit) else None
        state.end_phase()


def may_have_trump(rules: Rules) -> bool:
    """False only where the built-in rules are sure of it."""

    def silent(phase: Phase) -> bool:
        if isinstance(phase, SettleTrump):
            return phase.rule == NONE
        return isinstance(phase, TrickPlay | Bids | HideHands | ShowForeheads | PassCards)

    return not all(silent(phase) for deal in rules.deals for phase in deal.phases)


def _uses_whole_deck(rules: Rules) -> set[bool]:
    return {deal.hand_size * rules.players == len(rules.deck.cards) for deal in rules.deals}


class Trump(Section):
    """How trump is settled: `turn-up`, `none`, `spades`, `{cycle: [S, H, none]}` and so on."""

    key = "trump"
    shorthand = "rule"
    per_deal = True

    rule: Annotated[str, read_by(_read_rule, "string", "boolean", "null", "array")] = Field(
        "turn-up",
        description="`turn-up`, `dealer-last-card`, `dealer-chooses`, `eldest-chooses`, "
        "`highest-bidder-chooses`, a suit, or `none`.",
    )
    cycle: Annotated[tuple[str, ...], words_of(_read_suit_or_none)] = Field(
        (), description="Suits and `none`, taken in turn; instead of `rule`."
    )
    fallback: Rule = Field(NONE, description="The rule when no card is left to turn up.")
    if_turned: dict[str, Rule] = Field(
        {}, description="The rule when a card with no suit is shown: `{wizard: dealer-chooses}`."
    )
    after_cards: int | None = Field(
        None, ge=1, description="Trump is chosen from the first so many cards of the hand."
    )
    allow_none: bool = Field(False, description="Whether the chooser may choose no trump.")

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
            raise RuleError("A cycle needs at least one suit, and no other key beside it.", "cycle")
        if "fallback" in stated and self.rule != "turn-up":
            raise RuleError("Only 'turn-up' can need a fallback. Remove it.", "fallback")
        if self.fallback in ("turn-up", "highest-bidder-chooses"):
            raise RuleError(f"'{self.fallback}' cannot be a fallback. Try 'none'.", "fallback")
        if self.if_turned and self.rule not in ("turn-up", "dealer-last-card"):
            raise RuleError("No card is turned under this rule. Remove it.", "if_turned")
        if {"turn-up", "dealer-last-card", "highest-bidder-chooses"} & {*self.if_turned.values()}:
            raise RuleError(
                "Use a suit, 'none', 'dealer-chooses' or 'eldest-chooses'.", "if_turned"
            )
        for key in sorted({"after_cards", "allow_none"} & stated):
            if not any(rule.endswith("chooses") for rule in self._rules()):
                raise RuleError("Nobody chooses trump. Remove it, or set a chooser.", key)
        if self.after_cards and self.rule == "highest-bidder-chooses":
            raise RuleError("The bidders have seen their whole hands. Remove it.", "after_cards")
        return self

    def _rules(self) -> list[str]:
        return [self.rule, self.fallback, *self.cycle, *self.if_turned.values()]

    @hookimpl
    def cardcore_trump(self, table: Table, deal: Deal) -> Phase:
        deck = table.deck
        for suit in self._rules():
            if isinstance(suit, Suit) and suit not in deck.suits:
                raise RuleError(f"The deck has no {SUIT_NAMES[suit]}. Name another suit.", "trump")
        if self.cycle:
            own = "trump" in deal.segment.overrides
            return CycleTrump(self.cycle, deal.numbers.start if own else None)
        suitless = [str(card).lower() for card in deck.suited(None)]
        for name in self.if_turned:
            if name not in suitless:
                hint = suggest(name, suitless) or "Remove it."
                message = f"The deck has no '{name}' without a suit. {hint}"
                raise RuleError(message, "trump", "if_turned", name)
        choices = (*deck.suits, *[NONE] * (self.allow_none or not deck.suits))
        order = 60 if self.rule == "highest-bidder-chooses" else 20
        return SettleTrump(
            self.rule, self.fallback, self.if_turned, choices, self.after_cards, order
        )

    def check(self, rules: Rules) -> None:
        if self.rule == "highest-bidder-chooses":
            require_bids(rules, "trump")

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        if self.fallback != NONE and True not in _uses_whole_deck(rules):
            yield "fallback", "Every deal leaves a card to turn up."
        if self.after_cards and all(self.after_cards >= deal.hand_size for deal in rules.deals):
            yield "after_cards", "No hand has more cards than that."
        if self.rule == "highest-bidder-chooses" and not has_bids(rules):
            yield "rule", "There are no bids, so eldest chooses."

    def describe(self, rules: Rules) -> Iterable[str]:
        if self.cycle:
            names = [SUIT_NAMES[s] if isinstance(s, Suit) else "no trump" for s in self.cycle]
            yield f"Trump changes with each deal: {listing(names)}, then round again."
            return
        whole = _uses_whole_deck(rules)
        if self.rule == "turn-up" and whole == {True}:
            yield f"No card is left to turn up, so {_WORDING[self.fallback]}."
        else:
            yield f"{_WORDING[self.rule].capitalize()}."
        if self.rule == "dealer-last-card" or (self.rule == "turn-up" and False in whole):
            for card in sorted(rules.deck.suited(None)):
                name = str(card) if card.suit else f"a {str(card).lower()}"
                yield f"If it is {name}, {_WORDING[self.if_turned.get(str(card).lower(), NONE)]}."
        if self.rule == "turn-up" and len(whole) > 1:
            yield f"With no card left, {_WORDING[self.fallback]}."
        if self.after_cards:
            yield f"The choice is made on the first {counted(self.after_cards, 'card')} dealt."
        if self.allow_none:
            yield "The choice may be to have no trump."
