"""`auction`: the players raise or pass, and the last bidder is the declarer."""

import re
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from cardcore import (
    Card,
    Deal,
    DealRules,
    DoesNotFit,
    Phase,
    RuleError,
    Rules,
    Section,
    State,
    Table,
    View,
    hookimpl,
)
from cardcore.rulekit import Maybe, fold, read_by, truth, ungrouped
from cardcore_rules.common.answers import LegalBids
from cardcore_rules.common.card_names import MAX_NAME_LETTERS, require_card
from cardcore_rules.common.formula import MAX_NUMBER
from cardcore_rules.common.values import words_of
from cardcore_rules.contracts.auction import checks, words
from cardcore_rules.contracts.auction.advice import advise
from cardcore_rules.contracts.auction.keys import (
    LevelRun,
    SpecialBid,
    read_levels,
    read_partner,
)
from cardcore_rules.contracts.auction.ladder import ladder_of
from cardcore_rules.contracts.auction.offers import DOUBLE, REDOUBLE
from cardcore_rules.contracts.auction.phases import (
    DealAgain,
    FindPartner,
    OfferToOptOut,
    OpenDeclarersHand,
    PassAgain,
    RaiseOrPass,
)
from cardcore_rules.contracts.declarer import AT_NAMING, PASS, FillHands, first_hands
from cardcore_rules.contracts.trump_phases import is_declarers_choice

MAX_SPECIAL_BIDS = 50
_RETRYING = ("redeal", "pass-cards")


def _read_value(text: str) -> int:
    if not re.fullmatch(r"-?\d+", number := ungrouped(text)) or abs(int(number)) > MAX_NUMBER:
        raise ValueError(f"'{text}' is not a whole number of at most {MAX_NUMBER:,}.")
    return int(number)


class Auction(Section):
    """`auction` adds an auction, in which the players raise or pass in turn.

    The last bidder becomes the declarer, and the winning bid is the contract.
    """

    key = "auction"
    per_deal = True
    synonyms: ClassVar = {
        "throw-in": "void",
        **dict.fromkeys(["dealer-must-bid", "stick-the-dealer"], "forced"),
        **dict.fromkeys(["yes", "true"], "open"),
    }

    bids: Annotated[tuple[LevelRun, ...], read_by(read_levels, "string", "integer", "array")] = (
        Field(
            description="The numbers that may be bid, called levels: `7..13`, `1..cards`, "
            "`80..160 by 10`, or a list of such ranges. Each end of a range may be a formula of "
            "`cards` and `players`."
        )
    )
    of: Literal["tricks", "points"] | None = Field(
        None,
        description="Whether players bid for `tricks` or for card `points`. The default is "
        "tricks, unless even the lowest level is more than the segment's largest hand.",
    )
    book: int = Field(
        0,
        ge=0,
        le=100,
        description="The number of tricks that do not count towards a bid. With `book: 6`, a bid "
        "of 1 needs seven tricks. If your game counts the kitty as a trick for the declarer, "
        "lower `book` by one.",
    )
    denominations: Annotated[tuple[str, ...], words_of(str)] = Field(
        (),
        description="The trumps that a bid may name, from lowest to highest: suits, `no-trump`, "
        "and names from `other_trumps`. The winning bid then sets trump, instead of the `trump` "
        "section. The denomination `suit` lets the declarer choose later, and needs "
        "`trump: declarer-chooses`.",
    )
    values: Annotated[tuple[int, ...], words_of(_read_value)] = Field(
        (),
        description="The value of each denomination, in the same order. Scoring formulas read it "
        "as `value`.",
    )
    raise_level: bool = Field(
        False,
        description="If true, each bid must have a higher level than the last. A higher "
        "denomination is not enough.",
    )
    special_bids: dict[str, SpecialBid] = Field(
        {},
        max_length=MAX_SPECIAL_BIDS,
        description="Bids that have a name instead of a number, such as a misère. Each key is the "
        "name of a bid.",
    )
    first: Literal["eldest", "dealer"] = Field(
        "eldest", description="Who has the first turn in the auction."
    )
    pass_is_final: bool = Field(
        True, description="If false, a player who has passed may bid on a later turn."
    )
    rounds: Maybe[Annotated[int, Field(ge=1, le=100)]] = Field(
        None, description="The number of turns that each player gets. By default there is no limit."
    )
    dealer_may_match: bool = Field(
        False, description="If true, the dealer may take over the last bid by equalling it."
    )
    doubling: Literal["none", "open", "final"] = Field(
        "none",
        description="Whether an opponent may `double` a bid, after which the bidder's side may "
        "`redouble`. Scoring formulas read the result as `stake`. With `open`, a higher bid may "
        "follow and cancels the double. With `final`, no bid may follow.",
    )
    opt_out: int = Field(
        0,
        ge=0,
        description="The number of players who may bid zero tricks before the auction, and take "
        "no part in it.",
    )
    after_cards: Maybe[Annotated[int, Field(ge=1)]] = Field(
        None,
        description="The number of cards that each player gets before the auction. The rest are "
        "dealt after it.",
    )
    all_pass: Literal["void", "forced", "play", "redeal", "pass-cards"] = Field(
        "void",
        description="What happens if everybody passes. With `void`, the deal scores nothing. With "
        "`forced`, the last player must bid. With `play`, the deal is played without a declarer. "
        "With `redeal` or `pass-cards`, the auction is held again after a new deal, or after "
        "passing cards to the left.",
    )
    retries: int = Field(
        3,
        ge=1,
        le=10,
        description="With `redeal` or `pass-cards`, how many times the auction is held again "
        "before the deal is void.",
    )
    retry_raises: bool = Field(
        False,
        description="If true, the lowest bid rises by one level each time that the auction is "
        "held again.",
    )
    cards_passed: int = Field(
        3, ge=1, description="With `pass-cards`, the number of cards that each player passes."
    )
    partner: Annotated[str | Card, read_by(read_partner, "string", "boolean")] = Field(
        "side",
        description="Who plays with the declarer. `side` keeps the partnerships of `seating`. "
        "With `none`, the declarer plays alone. With a card, such as `JD`, the holder of that card "
        "is a secret partner. With `called`, the declarer names the card. In the last three "
        "cases, the other players form one side.",
    )

    @classmethod
    def expand(cls, value: Any) -> Any:
        is_bare = not isinstance(value, dict | Auction) and truth(value) is None
        return {"bids": value} if is_bare else super().expand(value)

    @model_validator(mode="after")
    def _every_key_counts(self) -> Self:
        if self.values and len(self.values) != len(self.denominations):
            raise RuleError("Give one value for each of the 'denominations'.", "values")
        if self.book and self.of == "points":
            raise RuleError(
                "A book counts tricks, but these bids are of points. Remove 'book'.", "book"
            )
        for name in self.special_bids:
            if not re.fullmatch(r"[^\W\d_]\w*", name) or len(name) > MAX_NAME_LETTERS:
                message = (
                    f"A bid's name begins with a letter, and has at most {MAX_NAME_LETTERS} "
                    "characters."
                )
                raise RuleError(message, "special_bids", name)
            if fold(name) in (PASS, DOUBLE, REDOUBLE):
                raise RuleError(
                    "This word has another meaning in an auction. Rename the bid.",
                    "special_bids",
                    name,
                )
        return self

    def _levels(self, table: Table, deal: Deal) -> tuple[list[int], str]:
        """Return the levels that can be bid in this deal, and what they count."""

        def levels(cards: int) -> list[int]:
            values = {"cards": cards, "players": table.players}
            return sorted({level for run in self.bids for level in run.levels(values)})

        largest = max(deal.segment.hand_sizes)
        beyond = min(levels(largest), default=0) > largest and not self.book
        of = self.of or ("points" if beyond else "tricks")
        found = [
            n for n in levels(deal.hand_size) if of == "points" or n + self.book <= deal.hand_size
        ]
        if not found:
            raise DoesNotFit(
                f"With hands of {deal.hand_size} no bid could be made. Lower the bids, as in "
                "1..cards, or write 'auction: none' for those deals.",
                *("auction", "bids"),
            )
        return found, of

    @hookimpl
    def cardcore_hand_sizes(self, table: Table, deal: Deal) -> Sequence[int] | None:
        return first_hands(self.after_cards, table.players, deal)

    @hookimpl(wrapper=True)
    def cardcore_trump(self) -> Generator[None, Phase | None, Phase | None]:
        usual = yield
        return None if self.denominations and not is_declarers_choice(usual) else usual

    @hookimpl
    def cardcore_phases(self, table: Table, deal: Deal) -> Iterable[Phase]:
        return [*self._phases(table, deal)]

    def _phases(self, table: Table, deal: Deal) -> Iterator[Phase]:
        levels, of = self._levels(table, deal)
        ladder, first = ladder_of(self, levels, table.deck), int(self.first == "eldest")
        options = self.rounds, self.pass_is_final, self.dealer_may_match, self.doubling
        auction = RaiseOrPass(tuple(ladder), of, self.book, first, *options, self.all_pass)
        retries = self.retries if self.all_pass in _RETRYING else 0
        for attempt in range(retries + 1):
            if attempt:
                yield self._before_retry(table, deal)
            if self.opt_out:
                yield OfferToOptOut(self.opt_out, first)
            if retries:
                lowest = levels[min(attempt * self.retry_raises, len(levels) - 1)]
                bids = tuple(b for b in ladder if b.height[2] or b.level >= lowest)
                auction = replace(
                    auction, bids=bids, all_pass="again" if attempt < retries else "void"
                )
            yield auction
        if self.cardcore_hand_sizes(table, deal):
            yield FillHands(AT_NAMING)
        if self.partner != "side":
            card = self.partner if isinstance(self.partner, Card) else None
            if len(table.sides) < table.players:
                message = (
                    "The table has fixed partners, so the declarer cannot have others. Write "
                    "'partner: side', or 'seating: {sides: none}'."
                )
                raise RuleError(message, "auction", "partner")
            if card:
                require_card(card, table.deck.ranking, "auction", "partner")
            yield FindPartner(card, self.partner == "called")

    def _before_retry(self, table: Table, deal: Deal) -> Phase:
        if self.all_pass == "redeal":
            return DealAgain()
        if self.cards_passed > (held := min(self.after_cards or deal.hand_size, deal.hand_size)):
            message = (
                f"A hand of {held} cannot pass {self.cards_passed} cards. Pass fewer, or deal more."
            )
            raise DoesNotFit(message, "auction", "cards_passed")
        return PassAgain(self.cards_passed, (1 if table.clockwise else -1,))

    @hookimpl(wrapper=True)
    def cardcore_legal_bids(self) -> Generator[None, LegalBids | None, LegalBids | None]:
        usual = yield
        # The kernel assumes that every seat bids in turn, which opting out breaks. Wrapping the
        # rule hides its `tabulate`, and so keeps the game off the kernel.
        return (lambda state: usual(state)) if usual and self.opt_out else usual  # noqa: PLW0108

    @hookimpl
    def cardcore_after_trick(self) -> Callable[[State], None] | None:
        return OpenDeclarersHand() if any(b.open for b in self.special_bids.values()) else None

    @hookimpl
    def cardcore_rule_of_thumb(self) -> Callable[[View], Any]:
        return advise

    def check_deal(self, table: Table, deal: DealRules) -> None:
        checks.check_deal(deal)

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        auctions = (p for deal in rules.deals for p in deal.phases if isinstance(p, RaiseOrPass))
        top = max((b.level for p in auctions for b in p.bids if not b.height[2]), default=0)
        fixed = (run for run in self.bids if not (run.low.used or run.high.used))
        if top and any(max(run.levels({})) > top for run in fixed):
            reason = f"This is true only of the bids above {top}, since no hand takes more tricks."
            yield "bids", f"{reason} See 'of' and 'book'."
        if self.all_pass not in _RETRYING:
            for key in ("retries", "retry_raises"):
                yield key, "Nobody bids again when all pass."
        if self.all_pass != "pass-cards":
            yield "cards_passed", "No cards are passed when all pass."
        if self.raise_level and not self.denominations:
            yield "raise_level", "There are no denominations."
        if self.rounds == 1 and not self.pass_is_final:
            yield "pass_is_final", "Each player speaks only once."
        if self.after_cards and all(self.after_cards >= deal.hand_size for deal in rules.deals):
            yield "after_cards", "No hand has more cards than that."

    def describe(self, rules: Rules) -> Iterable[str]:
        return words.describe_auction(rules)
