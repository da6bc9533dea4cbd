"""`card_points`: what the cards in the tricks are worth."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any

from pydantic import ConfigDict, Field, field_validator

from cardcore import (
    Card,
    Deck,
    InputError,
    Phase,
    RuleError,
    Rules,
    Section,
    Suit,
    Table,
    View,
    hookimpl,
)
from cardcore.rulekit import CardPoints, Options, listing, read_by, read_rank, scalar
from cardcore_rules.cards.declared import name_of
from cardcore_rules.common.answers import Scoring
from cardcore_rules.common.bounds import Sum, parts_of
from cardcore_rules.common.card_names import read_any_card, require_card
from cardcore_rules.common.values import (
    CARRIED_OVER,
    CarryOver,
    Whole,
    card_name,
    list_of,
    rank_name,
    read_suit,
    suit_name,
)
from cardcore_rules.contracts.auction.kitty import LayKitty
from cardcore_rules.contracts.declarer import auction_of
from cardcore_rules.contracts.trump import may_have_trump
from cardcore_rules.points.cards.advice import take_points
from cardcore_rules.points.cards.counting import Counting, HonourScores
from cardcore_rules.points.cards.honours import Honour
from cardcore_rules.points.formulas.outcomes import OutcomeFormulas

Name = Annotated[str, read_by(lambda value: name_of(scalar(value)), "string")]


class Capture(Options):
    """Adds points when one card wins a trick that holds another."""

    card: Name = Field(
        description="The card that is captured. This may be a name from `played_as`."
    )
    by: Name = Field(
        description="The card that wins the trick. This may be a name from `played_as`."
    )
    points: Whole = Field(description="The points for each card that is captured.")


def _uses(scoring: Scoring | None, *names: str) -> bool:
    """Return whether a scoring's formulas use any of these variables.

    Such points are not added to the score a second time.
    """
    formulas = (
        (part for part in parts_of(scoring) if isinstance(part, OutcomeFormulas)) if scoring else ()
    )
    return any(not part.used.isdisjoint(names) for part in formulas)


class RankPoints(Section):
    """`card_points` scores the cards in the tricks that a side takes.

    You may write ranks and suited cards directly in the section, as in
    `card_points: {A: 11, QS: 13}`. So may the suits `S`, `H`, `D` and `C`. Other suits and
    special cards must go under `cards`.
    """

    model_config = ConfigDict(
        json_schema_extra={"anyOf": [{"additionalProperties": {"type": "integer"}}]}
    )
    key = "card_points"
    per_deal = True

    ranks: dict[str, Whole] = Field(
        {}, description="The points for each card of a rank, such as `{A: 11, K: 4}`."
    )
    trump: dict[str, Whole] = Field(
        {}, description="The points for a trump of a rank. These override `ranks`."
    )
    cards: dict[str, Whole] = Field(
        {},
        description="The points for each card of a suit, or for particular cards, such as "
        "`{H: 1, QS: 13, joker: 20}`. These override `ranks` and `trump`.",
    )
    last_trick: Whole = Field(0, description="The points for winning the last trick.")
    carry_over: CarryOver = False
    captures: Annotated[list[Capture], list_of(Capture)] = Field(
        [], max_length=50, description="A list of bonuses for capturing one card with another."
    )
    honours: Annotated[list[Honour], list_of(Honour)] = Field(
        [],
        max_length=50,
        description="A list of bonuses for holding or taking certain cards. Formulas read their "
        "sum as `honours`, separately from `points`.",
    )

    @classmethod
    def expand(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        # Bare ranks and cards may stand beside the other keys.
        found = {key: item for key, item in value.items() if not _group_of(str(key))}
        for key in (key for key in value if key not in found):
            listed = found.get(group := _group_of(str(key)), {})
            if isinstance(listed, dict) and key not in listed:
                found[group] = listed | {key: value[key]}
            else:
                # It is then refused as an unknown key.
                found[key] = value[key]
        return value if found.keys() == value.keys() else found

    @classmethod
    def merge(cls, inherited: Any, stated: Any) -> Any:
        # Each key is replaced whole, so that a rank can be dropped.
        old, new = cls.expand(inherited), cls.expand(stated)
        if not (isinstance(old, dict) and isinstance(new, dict)):
            return stated
        kept = {key: value for key, value in old.items() if key not in new}
        return stated if not kept else kept | new

    @field_validator("ranks", "trump")
    @classmethod
    def _are_ranks(cls, ranks: dict[str, int]) -> dict[str, int]:
        if len({*map(read_rank, ranks)}) < len(ranks):
            raise ValueError("A rank is repeated. Keep one.")
        return ranks

    def _by_rank(self, key: str, cards: Iterable[Card], deck: Deck) -> dict[Card, int]:
        by_rank = {read_rank(name): points for name, points in getattr(self, key).items()}
        if missing := by_rank.keys() - {card.rank for card in deck.ranking if card.suit}:
            message = f"The deck has no {deck.rank_text(min(missing))}. Take it off the list."
            raise RuleError(message, "card_points", *[key] * (key != "ranks"))
        return {card: by_rank[card.rank] for card in cards if card.suit and card.rank in by_rank}

    def _points(self, deck: Deck, trump: Suit | None = None) -> dict[Card, int]:
        trumps = deck.under(trump).suited(trump) if trump else ()
        usual = self._by_rank("ranks", deck.ranking, deck)
        return usual | self._by_rank("trump", sorted(trumps), deck) | self._by_name(deck)

    def _by_name(self, deck: Deck) -> dict[Card, int]:
        by_suit: dict[Card, int] = {}
        singles: dict[Card, int] = {}
        for name, points in self.cards.items():
            path = "card_points", "cards", name
            if suit := _suit_in(deck, name):
                found, cards = by_suit, sorted(deck.suited(suit))
            else:
                found, cards = singles, [_card_in(deck, name, *path)]
            if cards[0] in found:
                raise RuleError("This card or suit is repeated. Keep one.", *path)
            found.update(dict.fromkeys(cards, points))
        return by_suit | singles

    def _captures(self, deck: Deck, phases: Sequence[Phase]) -> Mapping[tuple[str, str], int]:
        calls = (call for phase in phases for call in phase.questions.get("call", ()))
        roles = {"high", "low", *(str(call).partition(" ")[0] for call in calls)}
        found: dict[tuple[str, str], int] = {}
        for place, capture in enumerate(self.captures):
            path = "card_points", "captures", place
            for key, name in ("card", capture.card), ("by", capture.by):
                if name not in roles:
                    require_card(read_any_card(name), deck.ranking, *path, key)
            if (capture.by, capture.card) in found:
                raise RuleError("This capture is repeated. Keep one.", *path)
            found[capture.by, capture.card] = capture.points
        return found

    @hookimpl
    def cardcore_card_points(self, table: Table, phases: Sequence[Phase]) -> CardPoints:
        deck = table.deck
        if not any(value for key, value in self if key != "carry_over"):
            message = "Give some cards points, as in {A: 11, K: 4}, or write 'none'."
            raise RuleError(message, "card_points")
        points = self._points(deck)
        if not (
            self.trump or self.last_trick or self.captures or self.honours or auction_of(phases)
        ):
            return CardPoints(points, table.sides, carry_over=self.carry_over)
        for place, honour in enumerate(self.honours):
            honour.check(deck, "card_points", "honours", place)
        trumps = {*deck.suits, *deck.other_trumps} if self.trump else ()
        by_trump: dict[Suit | None, dict[Card, int]] = {t: self._points(deck, t) for t in trumps}
        kitty_for = next((p.counts_for for p in phases if isinstance(p, LayKitty)), "nobody")
        rest = self.last_trick, self._captures(deck, phases), kitty_for, tuple(self.honours)
        return Counting(points, table.sides, by_trump, *rest, carry_over=self.carry_over)

    @hookimpl(wrapper=True)
    def cardcore_scoring(
        self, card_points: CardPoints
    ) -> Generator[None, Scoring | None, Scoring | None]:
        other = yield
        parts: list[Scoring] = (
            [] if _uses(other, "points", "their_points", "most_points") else [card_points]
        )
        has_honours = isinstance(card_points, Counting) and card_points.honours
        if has_honours and not _uses(other, "honours", "their_honours"):
            assert isinstance(card_points, Counting)
            parts.append(HonourScores(card_points))
        parts += [other] if other else []
        return parts[0] if len(parts) == 1 else Sum(tuple(parts))

    @hookimpl
    def cardcore_rule_of_thumb(self) -> Callable[[View], Any]:
        return take_points

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        if self.trump and not may_have_trump(rules):
            yield "trump", "No deal has a trump."

    def describe(self, rules: Rules) -> Iterable[str]:
        deck = rules.deck

        def by_rank(points: Mapping[str, int]) -> list[str]:
            return [f"each {rank_name(read_rank(r), deck)} counts {n}" for r, n in points.items()]

        def named(name: str) -> str:
            suit = _suit_in(deck, name)
            return (
                f"each card of {suit_name(suit)}" if suit else card_name(read_any_card(name), deck)
            )

        who = "your side takes" if len(rules.sides) < rules.players else "you take"
        worth = by_rank(self.ranks) + [f"{named(c)} counts {n}" for c, n in self.cards.items()]
        if worth:
            yield f"In the tricks that {who}, {listing(worth)}."
        if self.trump:
            yield f"Among the trumps, {listing(by_rank(self.trump))}."
        if self.last_trick:
            yield f"The last trick counts {self.last_trick}."
        if self.carry_over:
            yield CARRIED_OVER
        for capture in self.captures:
            yield f"Taking {named(capture.card)} with {named(capture.by)} counts {capture.points}."
        if self.honours:
            yield f"Honours count {'; '.join(honour.in_words(deck) for honour in self.honours)}."


def _group_of(key: str) -> str:
    """Return `ranks` or `cards` if the key looks like a rank or a card, and otherwise ""."""
    with suppress(InputError):
        Card(key.replace("_", "-"))
        return "cards"
    with suppress(InputError):
        read_rank(key)
        return "ranks"
    if key.upper() in ("S", "H", "D", "C"):
        return "cards"
    return "ranks" if len(key) < 3 else ""


def _suit_in(deck: Deck, name: str) -> Suit | None:
    with suppress(InputError):
        return suit if (suit := read_suit(name)) in deck.suits else None
    return None


def _card_in(deck: Deck, name: str, *path: str) -> Card:
    try:
        card = read_any_card(name)
    except InputError as error:
        raise RuleError(str(error), *path) from None
    return require_card(card, deck.ranking, *path)
