"""The phases that settle trump."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cardcore import Card, Phase, State, Suit
from cardcore.rulekit import Tables
from cardcore_rules.contracts.auction.phases import winning_bid
from cardcore_rules.contracts.bids import highest_bidder
from cardcore_rules.contracts.declarer import DECLARER

BEFORE_BIDS, AFTER_BIDS = 20, 60
DECLARER_CHOOSES, FIRST_LEAD, CALLED_CARD = "declarer-chooses", "first-lead", "called-card"


@dataclass(frozen=True)
class SettleTrump(Phase):
    """Turns a card for trump, asks a seat for it, or sets a fixed one."""

    rule: str
    fallback: str
    if_turned: Mapping[Card, str]
    """Maps a turned card to the rule that applies instead of making its suit trump."""
    choices: tuple[str, ...]
    after_cards: int | None
    order: int
    has_other_trumps: bool = False
    standard_observations = True

    @property
    def questions(self) -> Mapping[str, Sequence[str]]:  # type: ignore[override]
        # The suits and `none` are actions in every game, so only other trumps need listing.
        return {"trump": self.choices} if self.has_other_trumps else {}

    @property
    def uses_bid_order(self) -> bool:
        return "highest-bidder-chooses" in (self.rule, self.fallback, *self.if_turned.values())

    def start(self, state: State) -> None:
        self._follow(state, self.rule)

    def _follow(self, state: State, rule: str) -> None:
        if rule == "turn-up" and not state.pile("stock"):
            self._follow(state, self.fallback)
        elif rule in ("turn-up", "dealer-last-card"):
            if rule == "turn-up":
                (card,) = state.move("stock", "turned", 1, bottom=True)
            else:
                state.show(state.dealer, [card := state.dealt[state.dealer][-1]])
            state.turned = card
            if card in self.if_turned:
                self._follow(state, self.if_turned[card])
            else:
                state.trump = state.rules.deck.ranking[card].suit
                state.end_phase()
        elif rule == DECLARER_CHOOSES:
            declarer, bid = state.details.get(DECLARER), winning_bid(state)
            if declarer is None or (bid and bid.names_trump):
                return state.end_phase()
            state.ask(declarer, "trump", self.choices, openly=True)
        elif rule == CALLED_CARD:
            for card in state.view(state.dealer).called:
                state.trump = state.rules.deck.ranking[card].suit
            state.end_phase()
        elif rule.endswith("chooses"):
            if self.after_cards and state.visible is None:
                state.visible = tuple(tuple(sorted(h[: self.after_cards])) for h in state.dealt)
            eldest = (state.dealer + 1) % state.rules.players
            seat = {"dealer-chooses": state.dealer, "eldest-chooses": eldest}.get(rule)
            seat = highest_bidder(state) if seat is None else seat
            state.ask(seat, "trump", self.choices, openly=True)
        else:
            # The rule `none` keeps any trump that a plugin has already set.
            state.trump = rule if isinstance(rule, Suit) else state.trump
            state.end_phase()

    def apply(self, state: State, move: str) -> None:
        # Hands hidden for a blind bid stay hidden.
        if state.visible and any(state.visible):
            state.visible = None
        self._follow(state, move)

    def tabulate(self, tables: Tables) -> bool:
        return tables.add_step(
            "trump",
            trump="none" if self.rule == FIRST_LEAD else self.rule,
            fallback=self.fallback,
            if_turned=self.if_turned,
            trump_choices=self.choices,
            after_cards=self.after_cards or 0,
        )


def is_declarers_choice(phase: Phase | None) -> bool:
    return isinstance(phase, SettleTrump) and phase.rule == DECLARER_CHOOSES


@dataclass(frozen=True)
class TrumpFromLead:
    """Makes the suit of the deal's first card trump."""

    is_opening = True
    """Only the first card matters, so fast rollouts may skip this afterwards."""

    def __call__(self, state: State) -> None:
        if not state.tricks and len(state.trick) == 1:
            bid = winning_bid(state)
            if not (bid and bid.names_trump):
                state.trump = state.rules.deck.ranking[state.trick[0]].suit

    def tabulate(self, tables: Tables) -> bool:
        tables.lead_sets_trump = True
        return True


@dataclass(frozen=True)
class CycleTrump(Phase):
    """Takes trump from a list, deal by deal."""

    cycle: tuple[str, ...]
    segment_start: int | None
    """The deal at which a segment's own cycle starts.

    It is None for the game's cycle, which continues when the schedule repeats.
    """
    order = BEFORE_BIDS
    standard_observations = True

    def start(self, state: State) -> None:
        number = len(state.history)
        if self.segment_start is not None:
            number = number % len(state.rules.deals) - self.segment_start
        suit = self.cycle[number % len(self.cycle)]
        state.trump = suit if isinstance(suit, Suit) else None
        state.end_phase()

    def tabulate(self, tables: Tables) -> bool:
        return tables.add_step("cycle", cycle=self.cycle, cycle_start=self.segment_start)
