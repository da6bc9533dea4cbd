"""`other_trumps`: what may be named as trump besides the suits, such as Skat's grand and null."""

from collections.abc import Generator, Iterable, Iterator
from functools import partial
from typing import Annotated, Any

from pydantic import ConfigDict, Field, field_validator

from cardcore import Phase, Ranking, RuleError, Rules, Section, Suit, hookimpl
from cardcore.rulekit import Maybe, Options, fold, listing, read_by, scalar
from cardcore_rules.cards.deck import MAX_SUITS, read_ranks
from cardcore_rules.cards.top_trumps import MAX_TOP_TRUMPS
from cardcore_rules.cards.trump_order import ByTrumps, Rankings, raised, reordered, suits_of
from cardcore_rules.common.card_names import CardNames, check_name, in_words
from cardcore_rules.common.values import read_suit, suit_name
from cardcore_rules.contracts.auction.phases import RaiseOrPass
from cardcore_rules.contracts.trump_phases import CycleTrump, SettleTrump


def _read_name(name: str) -> Suit:
    # `read_suit` rejects `null`, which YAML reads as no value, but Skat needs that name.
    word = fold(name) if name.isascii() else name
    return Suit.special(word) if word == "null" else read_suit(word)


def _offered(phase: Phase) -> Iterable[str | None]:
    if isinstance(phase, SettleTrump):
        return phase.rule, phase.fallback, *phase.if_turned.values(), *phase.choices
    if isinstance(phase, RaiseOrPass):
        return (bid.trump for bid in phase.bids)
    return phase.cycle if isinstance(phase, CycleTrump) else ()


class OtherTrump(Options):
    """Defines how the cards rank under one named trump. With no keys, no card is a trump."""

    suit: Maybe[Annotated[Suit, read_by(lambda value: read_suit(scalar(value)), "string")]] = Field(
        None, description="The suit whose cards are trumps."
    )
    ranks: Annotated[
        tuple[int, ...], read_by(partial(read_ranks, as_written=True), "array", "string")
    ] = Field(
        (),
        description="The order of the ranks in every suit, from highest to lowest, such as "
        "`A..7`. Write `2..A` if low cards win.",
    )
    top_trumps: CardNames = Field(
        (),
        max_length=MAX_TOP_TRUMPS,
        description="The highest trumps, written as in the `top_trumps` section.",
    )


class OtherTrumps(Section):
    """`other_trumps` defines trumps that are not simply a suit, such as Skat's grand and null.

    Each has a name, which you can use in `trump` and `auction`.
    """

    model_config = ConfigDict(json_schema_extra={"anyOf": [{"type": "object"}]})
    key = "other_trumps"

    trumps: dict[str, OtherTrump] = Field(
        min_length=1,
        max_length=MAX_SUITS,
        description="The trumps, by name. You may omit this key, and write them directly in the "
        "section.",
    )

    @classmethod
    def expand(cls, value: Any) -> Any:
        is_short = isinstance(value, dict) and value and "trumps" not in value
        return {"trumps": value} if is_short else value

    @field_validator("trumps")
    @classmethod
    def _are_names(cls, trumps: dict[str, OtherTrump]) -> dict[str, OtherTrump]:
        if len({*map(_read_name, trumps)}) < len(trumps):
            raise ValueError("A name is repeated. Keep one.")
        return trumps

    @hookimpl(wrapper=True)
    def cardcore_trump_rankings(
        self, ranking: Rankings
    ) -> Generator[None, ByTrumps | None, ByTrumps]:
        usual = yield
        return {**(usual or {}), **dict(self._rankings(ranking))}

    def _rankings(self, ranking: Rankings) -> Iterator[tuple[Suit, Rankings]]:
        suits = suits_of(ranking)
        for name, own in self.trumps.items():
            trump, path = _read_name(name), ("other_trumps", name)
            if trump in [*Suit, *suits]:
                raise RuleError(f"'{name}' is a suit. Choose another name.", *path)
            if own.suit and own.suit not in suits:
                raise RuleError(f"The deck has no {suit_name(own.suit)}.", *path, "suit")
            if missing := {*own.ranks} - {card.rank for card in ranking if card.suit}:
                raise RuleError(f"The deck has no rank {min(missing)}.", *path, "ranks")
            for card_name in own.top_trumps:
                check_name(card_name, ranking, *path, "top_trumps")
            changes = {**ranking}
            for suit in suits:
                for card, (_, rank) in reordered(ranking, suit, own.ranks).items():
                    changes[card] = Ranking(trump if suit == own.suit else suit, rank)
            yield trump, changes | raised(changes, trump, own.top_trumps, own.suit)

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        offered = {trump for deal in {*rules.deals} for p in deal.phases for trump in _offered(p)}
        # A plugin's phase may set any trump.
        modules = {type(phase).__module__ for deal in rules.deals for phase in deal.phases}
        is_known = all(name.startswith(("cardcore.", "cardcore_rules.")) for name in modules)
        if is_known and (idle := sorted({*map(_read_name, self.trumps)} - offered)):
            yield "trumps", f"Neither 'trump' nor 'auction' offers {listing(idle, 'or')}."

    def describe(self, rules: Rules) -> Iterable[str]:
        deck = rules.deck
        for name, own in sorted(self.trumps.items()):
            trumps = [in_words(card, deck) for card in own.top_trumps]
            trumps += [f"the {suit_name(own.suit)}"] if own.suit else []
            what = (
                f"the trumps are, from the top, {listing(trumps)}"
                if trumps
                else "there are no trumps"
            )
            order = " ".join(map(deck.rank_text, own.ranks))
            ranks = f", and each suit ranks {order}" if order else ""
            yield f"In a game of {_read_name(name)}, {what}{ranks}."
