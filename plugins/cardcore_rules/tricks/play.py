"""`play`: the first lead, and the duties to follow, to trump and to beat."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from cardcore import (
    Card,
    Deal,
    DealRules,
    DoesNotFit,
    InputError,
    Phase,
    RuleError,
    Rules,
    Section,
    State,
    Table,
    TrickPlay,
    hookimpl,
)
from cardcore.rulekit import (
    Follow,
    Maybe,
    Strongest,
    Tables,
    counted,
    fold,
    listing,
    read_by,
    scalar,
    suggest,
)
from cardcore_rules.cards.roles import SpecialWinner
from cardcore_rules.common.answers import LegalPlays, TrickWinner
from cardcore_rules.common.card_names import CardNames, check_name, in_words
from cardcore_rules.common.values import card_name, read_card
from cardcore_rules.contracts.auction.phases import FindPartner, RaiseOrPass
from cardcore_rules.contracts.bids import first_bidder, has_bids, highest_bidder, require_bids
from cardcore_rules.contracts.declarer import (
    declarer_in,
    declarer_or_eldest,
    has_auction,
    require_auction,
)
from cardcore_rules.contracts.makers.auction import MakeTrump, has_declarer
from cardcore_rules.contracts.trump import may_have_trump
from cardcore_rules.tricks.duties import (
    Exempt,
    MayTrump,
    NoUndertrump,
    PartnerExcuses,
    TrumpMustBreak,
    WithOpening,
)


def _after_declarer(state: State) -> int:
    seat = declarer_in(state.details)
    return ((state.dealer if seat is None else seat) + 1) % state.rules.players


_LEADERS: dict[str, tuple[Callable[[State], int], str]] = {
    "eldest": (lambda state: (state.dealer + 1) % state.rules.players, "Eldest"),
    "dealer": (lambda state: state.dealer, "The dealer"),
    "first-bidder": (first_bidder, "The first bidder"),
    "highest-bidder": (highest_bidder, "The highest bidder, the earliest of equals,"),
    "declarer": (declarer_or_eldest, "The declarer"),
    "after-declarer": (_after_declarer, "The player after the declarer"),
}


@dataclass(frozen=True)
class Leader:
    """Chooses the first leader: a player named in `_LEADERS`, or the holder of a card."""

    who: str | Card

    @property
    def uses_bid_order(self) -> bool:
        return self.who in ("first-bidder", "highest-bidder")

    @property
    def uses_declarer(self) -> bool:
        return self.who in ("declarer", "after-declarer")

    def __call__(self, state: State) -> int:
        if isinstance(self.who, str):
            return _LEADERS[self.who][0](state)
        holders = (seat for seat in range(state.rules.players) if self.who in state.pile(seat))
        # In a void deal the hands may not have been filled.
        return next(holders, state.leader)

    def tabulate(self, tables: Tables) -> bool:
        tables.first_lead = self.who if isinstance(self.who, str) else "holder"
        return True


@dataclass(frozen=True)
class SideHasTricks:
    """Tests whether any side has taken this many tricks."""

    tricks: int

    def __call__(self, state: State) -> bool:
        return any(sum(state.won[s] for s in side) == self.tricks for side in state.sides)

    def tabulate(self, tables: Tables) -> bool:
        tables.until = f"tricks == {self.tricks}"
        return True


def _changes_seats(phase: Phase) -> bool:
    """Return whether the phase may make a seat sit out of the play."""
    if isinstance(phase, RaiseOrPass):
        return any(bid.alone for bid in phase.bids)
    return isinstance(phase, MakeTrump) and phase.may_go_alone


def _read_leader(value: object) -> str | Card:
    text = scalar(value)
    with suppress(InputError):
        return read_card(text)
    for leader in _LEADERS:
        if fold(leader) == fold(text):
            return leader
    raise ValueError(f"'{text}' is neither a card nor a player. {suggest(text, _LEADERS)}")


class PlaySection(Section):
    """`play` sets who leads, which cards may be played to a trick, and how ties are decided."""

    key = "play"
    per_deal = True
    synonyms: ClassVar = {"later": "last", "second": "last", "earlier": "first"}

    first_lead: Annotated[str | Card, read_by(_read_leader, "string")] = Field(
        "eldest",
        description="Who leads to the first trick: `eldest`, `dealer`, `first-bidder`, "
        "`highest-bidder`, `declarer` or `after-declarer`. If you name a card, such as `2C`, its "
        "holder must lead it.",
    )
    must_follow: bool = Field(True, description="If false, players need not follow suit.")
    must_trump: bool = Field(
        False, description="If true, a player who cannot follow suit must play a trump if possible."
    )
    may_trump: bool = Field(
        False, description="If true, a player who could follow suit may play a trump instead."
    )
    must_undertrump: bool = Field(
        True,
        description="If false, `must_trump` does not apply to a player whose trumps cannot beat "
        "the trick.",
    )
    may_undertrump: bool = Field(
        True,
        description="If false, a player who has any other card may not play a lower trump on a "
        "trick that has been trumped.",
    )
    exempt: CardNames = Field(
        (),
        description="Cards that a player may hold back when required to follow suit or to trump, "
        "such as `trump-J`.",
    )
    must_beat: bool = Field(
        False,
        description="If true, a player must beat the best card in the trick, if any legal card "
        "does.",
    )
    must_overtrump: bool = Field(
        False,
        description="If true, a player who plays a trump must choose one that beats the trick, if "
        "possible.",
    )
    partner_excuses: bool = Field(
        False,
        description="If true, a player who cannot follow suit may play any card while a partner "
        "is winning the trick.",
    )
    must_break_trump: bool = Field(
        False,
        description="If true, a trump may not be led until one has been played, unless the leader "
        "has nothing else.",
    )
    equal_cards: Literal["first", "last", "cancel"] = Field(
        "first",
        description="Which of two identical cards in a trick wins. With `cancel`, neither counts. "
        "If that leaves no card that could win, nobody wins the trick, and the same player leads "
        "again.",
    )
    ends_at: Maybe[Annotated[int, Field(ge=1)]] = Field(
        None, description="The deal ends as soon as a side has taken this many tricks."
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
            self.must_overtrump,
            self.equal_cards == "cancel",
        )
        if self.may_trump:
            legal = MayTrump(legal, table.deck)
        if self.partner_excuses:
            legal = PartnerExcuses(legal, self.cardcore_trick_winner(table), table)
        if not self.may_undertrump:
            legal = NoUndertrump(legal, table.deck)
        for name in self.exempt:
            check_name(name, table.deck.ranking, "play", "exempt")
        if self.exempt:
            legal = Exempt(legal, self.exempt)
        if self.must_break_trump:
            legal = TrumpMustBreak(legal, table.deck)
        opening = self.first_lead
        return legal if isinstance(opening, str) else WithOpening(legal, opening)

    @hookimpl
    def cardcore_trick_winner(self, table: Table) -> TrickWinner:
        return Strongest(table.deck, self.equal_cards == "last", self.equal_cards == "cancel")

    @hookimpl
    def cardcore_play(self, tricks: TrickPlay) -> Sequence[Phase] | None:
        return [replace(tricks, until=SideHasTricks(self.ends_at))] if self.ends_at else None

    def check(self, rules: Rules) -> None:
        leader = Leader(self.first_lead)
        if leader.uses_bid_order and not has_auction(rules):
            require_bids(rules, "play", "first_lead")
        if leader.uses_declarer and not any(has_declarer(d.phases) for d in rules.deals):
            require_auction(rules, "play", "first_lead")

    def check_deal(self, table: Table, deal: DealRules) -> None:
        if self.ends_at and any(isinstance(p, FindPartner) and p.is_secret for p in deal.phases):
            message = (
                "Ending the deal early would give a secret partner away. Remove 'ends_at', or "
                "change 'auction.partner'."
            )
            raise RuleError(message, "play", "ends_at")
        if self.partner_excuses and any(map(_changes_seats, deal.phases)):
            message = (
                "This needs both partners to play, but a player may go alone. Remove "
                "'partner_excuses', or set 'alone: false'."
            )
            raise RuleError(message, "play", "partner_excuses")
        if self.partner_excuses and deal.play and isinstance(deal.play.winner, SpecialWinner):
            message = (
                "This cannot be combined with special cards that do more than rank above or below "
                "the suits. Remove 'partner_excuses', or simplify those cards."
            )
            raise RuleError(message, "play", "partner_excuses")

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        for key in ("must_trump", "may_trump"):
            if getattr(self, key) and not may_have_trump(rules):
                yield key, "No deal has a trump."
        if not (self.may_undertrump or may_have_trump(rules)):
            yield "may_undertrump", "No deal has a trump."
        if self.may_trump and not self.must_follow:
            yield "may_trump", "Any card may be played anyway."
        if self.ends_at and all(
            self.ends_at >= d.hand_size and not d.after_trick for d in rules.deals
        ):
            yield "ends_at", "No deal has more tricks than that."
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
        if self.must_overtrump and (self.must_beat or not may_have_trump(rules)):
            yield (
                "must_overtrump",
                "'must_beat' already requires it." if self.must_beat else "No deal has a trump.",
            )
        if self.partner_excuses and len(rules.sides) == rules.players:
            yield "partner_excuses", "There are no fixed partners."
        elif self.partner_excuses and not (
            self.must_trump or self.must_beat or self.must_overtrump
        ):
            yield "partner_excuses", "A player who cannot follow suit may play any card anyway."
        if Leader(self.first_lead).uses_declarer and not any(
            has_declarer(d.phases) for d in rules.deals
        ):
            yield "first_lead", "There is no declarer, so eldest leads."
        if self.equal_cards != "first" and len(rules.deck.ranking) == len(rules.deck.cards):
            yield "equal_cards", "No two cards of the deck are equal."
        if Leader(self.first_lead).uses_bid_order and not (has_bids(rules) or has_auction(rules)):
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
        if self.may_trump and self.must_follow:
            yield "You may also play a trump when you could follow suit."
        if self.must_trump and not self.must_undertrump:
            yield "You need not play a trump when none of yours would beat the trick."
        if self.must_beat:
            yield "Within those duties, you must beat the best card in the trick if you can."
        elif self.must_overtrump:
            yield "If you play a trump and hold one that beats the trick, you must beat it."
        if not self.may_undertrump:
            yield "You may not undertrump, unless you hold nothing else."
        if exempt := [in_words(name, rules.deck) for name in self.exempt]:
            yield f"You may keep {listing(exempt, 'or')} back, even to follow suit."
        if self.partner_excuses:
            yield "If you cannot follow suit and a partner is winning the trick, play any card."
        if self.must_break_trump and may_have_trump(rules):
            yield "You may not lead a trump until one has been played, unless you have no choice."
        if may_have_trump(rules):
            yield "The highest trump wins the trick, or else the highest card of the suit led."
        else:
            yield "The highest card of the suit led wins the trick."
        yield "The winner leads next."
        if self.ends_at:
            yield f"The deal ends as soon as a side has {counted(self.ends_at, 'trick')}."
        if len(rules.deck.ranking) == len(rules.deck.cards):
            return
        if self.equal_cards == "cancel":
            yield "Identical cards in a trick cancel, though the first still sets the suit."
            yield "If no card that could win is left, nobody wins, and the leader leads again."
        elif any(rules.deck.cards.count(c) > 1 and str(c) != "JOKER" for c in rules.deck.ranking):
            yield f"Of equal cards, the {self.equal_cards} played wins."
