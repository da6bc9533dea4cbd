"""`play`: the first lead, and the duties to trump and to beat."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from cardcore import Card, Deal, Position, RuleError, Rules, Section, State, Table, hookimpl
from cardcore.errors import DoesNotFit, suggest
from cardcore.options import read_by, scalar
from cardcore.play import FirstLead
from cardcore.registry import fold
from cardcore.tables import Tables
from cardcore.tricks import Follow, LegalPlays, Strongest, TrickWinner
from cardcore_rules.bidding import first_bidder, has_bids, highest_bidder, require_bids
from cardcore_rules.trump import may_have_trump
from cardcore_rules.values import is_card, read_card

_LEADERS: dict[str, tuple[FirstLead, str]] = {
    "eldest": (lambda state: (state.dealer + 1) % state.rules.players, "Eldest"),
    "dealer": (lambda state: state.dealer, "The dealer"),
    "first-bidder": (first_bidder, "The first bidder"),
    "highest-bidder": (highest_bidder, "The highest bidder, the earliest of equals,"),
}


@dataclass(frozen=True)
class Leader:
    """A player named in `_LEADERS`, or the holder of a card."""

    who: str | Card

    def __call__(self, state: State) -> int:
        if isinstance(self.who, str):
            return _LEADERS[self.who][0](state)
        return next(seat for seat, hand in enumerate(state.hands) if self.who in hand)

    def tabulate(self, tables: Tables) -> bool:
        tables.first_lead = self.who if isinstance(self.who, str) else "holder"
        return True


@dataclass(frozen=True)
class WithOpening:
    follow: Follow
    opening: Card

    def __call__(self, hand: Sequence[Card], position: Position) -> Sequence[Card]:
        if not (position.trick or position.tricks) and self.opening in hand:
            return [self.opening]
        return self.follow(hand, position)

    def tabulate(self, tables: Tables) -> bool:
        tables.opening = self.opening
        return tables.add(self.follow)


def _read_leader(value: object) -> str | Card:
    text = scalar(value)
    if is_card(text):
        return read_card(text)
    for leader in _LEADERS:
        if fold(leader) == fold(text):
            return leader
    raise ValueError(f"'{text}' is neither a card nor a player. {suggest(text, _LEADERS)}")


class Play(Section):
    """The rules of a trick. Following suit is always a duty."""

    key = "play"
    per_deal = True
    synonyms: ClassVar = {"later": "last", "second": "last", "earlier": "first"}

    first_lead: Annotated[str | Card, read_by(_read_leader, "string")] = Field(
        "eldest",
        description="`eldest`, `dealer`, `first-bidder`, `highest-bidder`, or a card that its "
        "holder must lead.",
    )
    must_trump: bool = Field(False, description="A player who cannot follow must trump if able.")
    must_undertrump: bool = Field(
        True, description="With `must_trump`: even when no trump in hand beats the trick."
    )
    must_beat: bool = Field(
        False, description="Of the cards allowed, one that beats the trick must be played."
    )
    equal_cards: Literal["first", "last"] = Field(
        "first", description="Which of two identical cards wins."
    )

    @model_validator(mode="after")
    def _every_key_counts(self) -> Self:
        if "must_undertrump" in self.model_fields_set and self.must_undertrump > self.must_trump:
            raise RuleError("This needs 'must_trump: true' as well.", "must_undertrump")
        return self

    @hookimpl
    def cardcore_first_lead(self, table: Table, deal: Deal) -> FirstLead:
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
        follow = Follow(
            table.deck,
            self.must_trump,
            self.must_undertrump or not self.must_trump,
            self.must_beat,
            self.equal_cards == "last",
        )
        opening = self.first_lead
        return follow if isinstance(opening, str) else WithOpening(follow, opening)

    @hookimpl
    def cardcore_trick_winner(self, table: Table) -> TrickWinner:
        return Strongest(table.deck, self.equal_cards == "last")

    def check(self, rules: Rules) -> None:
        if self.first_lead in ("first-bidder", "highest-bidder"):
            require_bids(rules, "play", "first_lead")

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        if self.must_trump and not may_have_trump(rules):
            yield "must_trump", "No deal has a trump."
        if not (self.must_undertrump or self.must_trump):
            yield "must_undertrump", "Without 'must_trump' nobody has to trump at all."
        if self.equal_cards == "last" and len(rules.deck.ranking) == len(rules.deck.cards):
            yield "equal_cards", "No two cards of the deck are equal."
        if self.first_lead in ("first-bidder", "highest-bidder") and not has_bids(rules):
            yield "first_lead", "There are no bids, so eldest leads."

    def describe(self, rules: Rules) -> Iterable[str]:
        if not any(deal.play for deal in rules.deals):
            return
        if isinstance(self.first_lead, str):
            yield f"{_LEADERS[self.first_lead][1]} leads to the first trick."
        else:
            yield f"The holder of {self.first_lead} leads it to the first trick."
        otherwise = "you must play a trump if you have one" if self.must_trump else "play any card"
        yield f"Follow suit if you can; otherwise {otherwise}."
        if self.must_trump and not self.must_undertrump:
            yield "You need not play a trump when none of yours would beat the trick."
        if self.must_beat:
            yield "Within those duties, you must beat the best card in the trick if you can."
        if may_have_trump(rules):
            yield "The highest trump wins the trick, or else the highest card of the suit led."
        else:
            yield "The highest card of the suit led wins the trick."
        yield "The winner leads next."
        if len(rules.deck.ranking) < len(rules.deck.cards) and any(
            rules.deck.cards.count(card) > 1 and str(card) != "JOKER" for card in rules.deck.ranking
        ):
            yield f"Of equal cards, the {self.equal_cards} played wins."
