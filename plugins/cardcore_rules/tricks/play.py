"""`play`: the first lead, and the duties to follow, to trump and to beat."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from cardcore import (
    Card,
    Deal,
    Deck,
    DoesNotFit,
    InputError,
    Position,
    RuleError,
    Rules,
    Section,
    State,
    Table,
    hookimpl,
)
from cardcore.rulekit import Follow, Strongest, Tables, fold, read_by, scalar, suggest
from cardcore_rules.common.answers import LegalPlays, TrickWinner
from cardcore_rules.common.values import card_name, read_card
from cardcore_rules.contracts.bids import first_bidder, has_bids, highest_bidder, require_bids
from cardcore_rules.contracts.trump import may_have_trump

_LEADERS: dict[str, tuple[Callable[[State], int], str]] = {
    "eldest": (lambda state: (state.dealer + 1) % state.rules.players, "Eldest"),
    "dealer": (lambda state: state.dealer, "The dealer"),
    "first-bidder": (first_bidder, "The first bidder"),
    "highest-bidder": (highest_bidder, "The highest bidder, the earliest of equals,"),
}


@dataclass(frozen=True)
class Leader:
    """Gives the seat that leads first: one named in `_LEADERS`, or the holder of a card."""

    who: str | Card

    @property
    def uses_bid_order(self) -> bool:
        return self.who in ("first-bidder", "highest-bidder")

    def __call__(self, state: State) -> int:
        if isinstance(self.who, str):
            return _LEADERS[self.who][0](state)
        return next(seat for seat in range(state.rules.players) if self.who in state.pile(seat))

    def tabulate(self, tables: Tables) -> bool:
        tables.first_lead = self.who if isinstance(self.who, str) else "holder"
        return True


@dataclass(frozen=True)
class WithOpening:
    """Makes the holder of a card lead it to the first trick."""

    usual: LegalPlays
    opening: Card

    def __call__(self, hand: Sequence[Card], position: Position) -> Sequence[Card]:
        if not (position.trick or position.tricks) and self.opening in hand:
            return [self.opening]
        return self.usual(hand, position)

    def tabulate(self, tables: Tables) -> bool:
        tables.opening = self.opening
        return tables.add(self.usual)


@dataclass(frozen=True)
class TrumpMustBreak:
    """Bars a trump lead until a trump has been played, unless the hand holds nothing else."""

    usual: LegalPlays
    deck: Deck

    def __call__(self, hand: Sequence[Card], position: Position) -> Sequence[Card]:
        legal, trump = self.usual(hand, position), position.trump
        if position.trick or trump is None:
            return legal
        trumps = self.deck.under(trump).suited(trump)
        if all(trumps.isdisjoint(trick.cards) for trick in position.tricks):
            return [card for card in legal if card not in trumps] or legal
        return legal

    def tabulate(self, tables: Tables) -> bool:
        tables.must_break_trump = True
        return tables.add(self.usual)


def _read_leader(value: object) -> str | Card:
    text = scalar(value)
    with suppress(InputError):
        return read_card(text)
    for leader in _LEADERS:
        if fold(leader) == fold(text):
            return leader
    raise ValueError(f"'{text}' is neither a card nor a player. {suggest(text, _LEADERS)}")


class PlaySection(Section):
    """Sets the rules of a trick."""

    key = "play"
    per_deal = True
    synonyms: ClassVar = {"later": "last", "second": "last", "earlier": "first"}

    first_lead: Annotated[str | Card, read_by(_read_leader, "string")] = Field(
        "eldest",
        description="`eldest`, `dealer`, `first-bidder`, `highest-bidder`, or a card that its "
        "holder must lead.",
    )
    must_follow: bool = Field(True, description="If false, there is no duty to follow suit.")
    must_trump: bool = Field(False, description="A player who cannot follow must trump if able.")
    must_undertrump: bool = Field(
        True, description="With `must_trump`: even when no trump in hand beats the trick."
    )
    must_beat: bool = Field(
        False, description="Of the cards allowed, one that beats the trick must be played."
    )
    must_break_trump: bool = Field(
        False,
        description="No trump lead until one has been played, unless the hand holds nothing else.",
    )
    equal_cards: Literal["first", "last"] = Field(
        "first", description="Which of two identical cards wins."
    )

    @model_validator(mode="after")
    def _every_key_counts(self) -> Self:
        if "must_undertrump" in self.model_fields_set and self.must_undertrump > self.must_trump:
            raise RuleError("This needs 'must_trump: true' as well.", "must_undertrump")
        if self.must_trump and not self.must_follow:
            raise RuleError(
                "With 'must_follow: false' any card may be played, but 'must_trump' binds a "
                "player who cannot follow. Set 'must_trump: false', or 'must_follow: true'.",
                "must_follow",
            )
        return self

    @hookimpl
    def cardcore_first_lead(self, table: Table, deal: Deal) -> Leader:
        opening = self.first_lead
        if isinstance(opening, str):
            return Leader(opening)
        if table.deck.cards.count(opening) != 1 or deal.hand_size * table.players < len(
            table.deck.cards
        ):
            raise DoesNotFit(
                f"With {table.players} players and hands of {deal.hand_size}, {opening} is not "
                "sure to be in exactly one hand. Deal the whole deck, or name a player.",
                *("play", "first_lead"),
            )
        return Leader(opening)

    @hookimpl
    def cardcore_legal_plays(self, table: Table) -> LegalPlays:
        legal: LegalPlays = Follow(
            table.deck,
            self.must_trump,
            self.must_undertrump or not self.must_trump,
            self.must_beat,
            self.equal_cards == "last",
            self.must_follow,
        )
        if self.must_break_trump:
            legal = TrumpMustBreak(legal, table.deck)
        opening = self.first_lead
        return legal if isinstance(opening, str) else WithOpening(legal, opening)

    @hookimpl
    def cardcore_trick_winner(self, table: Table) -> TrickWinner:
        return Strongest(table.deck, self.equal_cards == "last")

    def check(self, rules: Rules) -> None:
        if Leader(self.first_lead).uses_bid_order:
            require_bids(rules, "play", "first_lead")

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        if self.must_trump and not may_have_trump(rules):
            yield "must_trump", "No deal has a trump."
        if self.must_break_trump and not may_have_trump(rules):
            yield "must_break_trump", "No deal has a trump."
        elif self.must_break_trump and all(deal.hand_size == 1 for deal in rules.deals):
            yield "must_break_trump", "A hand of one card leaves no choice."
        if not (self.must_undertrump or self.must_trump):
            yield "must_undertrump", "Without 'must_trump' nobody has to trump at all."
        if not self.must_follow and len(rules.deck.suits) < 2:
            yield "must_follow", "The deck has only one suit."
        elif not self.must_follow and all(deal.hand_size == 1 for deal in rules.deals):
            yield "must_follow", "A hand of one card leaves no choice."
        if self.equal_cards == "last" and len(rules.deck.ranking) == len(rules.deck.cards):
            yield "equal_cards", "No two cards of the deck are equal."
        if Leader(self.first_lead).uses_bid_order and not has_bids(rules):
            yield "first_lead", "There are no bids, so eldest leads."

    def describe(self, rules: Rules) -> Iterable[str]:
        if not any(deal.play for deal in rules.deals):
            return
        if isinstance(self.first_lead, str):
            yield f"{_LEADERS[self.first_lead][1]} leads to the first trick."
        else:
            card = card_name(self.first_lead, rules.deck)
            yield f"The holder of {card} leads it to the first trick."
        otherwise = "you must play a trump if you have one" if self.must_trump else "play any card"
        if self.must_follow:
            yield f"Follow suit if you can; otherwise {otherwise}."
        else:
            yield "You need not follow suit" + ("." if self.must_beat else ": play any card.")
        if self.must_trump and not self.must_undertrump:
            yield "You need not play a trump when none of yours would beat the trick."
        if self.must_beat:
            yield "Within those duties, you must beat the best card in the trick if you can."
        if self.must_break_trump and may_have_trump(rules):
            yield "You may not lead a trump until one has been played, unless you have no choice."
        if may_have_trump(rules):
            yield "The highest trump wins the trick, or else the highest card of the suit led."
        else:
            yield "The highest card of the suit led wins the trick."
        yield "The winner leads next."
        if len(rules.deck.ranking) < len(rules.deck.cards) and any(
            rules.deck.cards.count(card) > 1 and str(card) != "JOKER" for card in rules.deck.ranking
        ):
            yield f"Of equal cards, the {self.equal_cards} played wins."
