"""`penalties`: cards that count against whoever takes them."""

from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from pydantic import Field, model_validator

from cardcore import (
    Card,
    InputError,
    Position,
    RuleError,
    Rules,
    Section,
    State,
    Suit,
    Table,
    hookimpl,
)
from cardcore.rulekit import CardPoints, Tables, fold, listing, suggest
from cardcore_rules.common.answers import LegalPlays, Scoring
from cardcore_rules.common.bounds import Sum
from cardcore_rules.common.values import (
    CARRIED_OVER,
    CarryOver,
    Whole,
    card_name,
    read_card,
    read_suit,
    suit_name,
)


@dataclass(frozen=True)
class PenaltyPlays:
    """Keeps penalty cards off the first trick, and stops suits being led before they are broken."""

    usual: LegalPlays
    counting: frozenset[Card]
    first_trick: bool
    held_back: frozenset[Card]
    """Cards that may not be led until one of them, or a penalty card, has been played."""

    @cached_property
    def breakers(self) -> frozenset[Card]:
        return self.counting | self.held_back

    def __call__(self, hand: Sequence[Card], position: Position) -> Sequence[Card]:
        legal = self.usual(hand, position)
        barred: frozenset[Card] = frozenset()
        if not position.tricks and not self.first_trick:
            barred = self.counting
        if not position.trick and all(self.breakers.isdisjoint(t.cards) for t in position.tricks):
            barred |= self.held_back
        return [card for card in legal if card not in barred] or legal

    def tabulate(self, tables: Tables) -> bool:
        tables.breakers, tables.held_back = self.breakers, self.held_back
        tables.first_trick_bars = frozenset() if self.first_trick else self.counting
        return tables.add(self.usual)


class ShootTheMoon(CardPoints):
    """Scores card points, but a side that takes every penalty hands them to each of the others."""

    def __call__(self, state: State) -> Sequence[int]:
        scores = super().__call__(state)
        pairs = zip(state.tricks, self.takers(state.tricks), strict=True)
        takers = {seat for t, seat in pairs if any(self.points.get(c, 0) > 0 for c in t.cards)}
        shooters = next((side for side in self.sides if takers and takers <= set(side)), None)
        if shooters is None:
            return scores
        lot = sum(max(self.points.get(card, 0), 0) for t in state.tricks for card in t.cards)
        return [score + (-lot if seat in shooters else lot) for seat, score in enumerate(scores)]

    def tabulate(self, tables: Tables) -> bool:
        tables.card_points, tables.sweep = self.points, (-1, 1)
        tables.carry_over = self.carry_over
        return True


def _meaning(name: str) -> Card | Suit | None:
    with suppress(InputError):
        return read_card(name)
    with suppress(InputError):
        return read_suit(name)
    return None


class Penalties(Section):
    """`penalties` scores penalty cards in the tricks that a player takes, as in Hearts.

    The points are added to any other `scoring`.
    """

    key = "penalties"
    per_deal = True

    cards: dict[str, Whole] = Field(
        min_length=1,
        description="The points for each card of a suit, or for particular cards, such as "
        "`{H: 1, QS: 13}`.",
    )
    first_trick: bool = Field(
        True,
        description="If false, a player who has any other legal card may not play a penalty card "
        "to the first trick.",
    )
    must_break: bool = Field(
        False,
        description="If true, a suit named in `cards` may not be led until a card of that suit, "
        "or any penalty card, has been played.",
    )
    moon: bool = Field(
        False,
        description="If true, a player who takes every penalty card scores nothing for them, and "
        "each opponent scores them all.",
    )
    carry_over: CarryOver = False

    @classmethod
    def merge(cls, inherited: Any, stated: Any) -> Any:
        # `H` replaces an inherited `hearts`.
        old, new = (
            part.get("cards") if isinstance(part, dict) else None for part in (inherited, stated)
        )
        if isinstance(old, dict) and isinstance(new, dict):
            restated = {_meaning(name) for name in new}
            kept = {name: points for name, points in old.items() if _meaning(name) not in restated}
            inherited = {**inherited, "cards": kept}
        return super().merge(inherited, stated)

    @model_validator(mode="after")
    def _every_key_counts(self) -> Self:
        seen = set()
        for name in self.cards:
            if (meaning := _meaning(name)) is None:
                message = f"'{name}' is neither a suit nor a card. Write H or QS, for example."
                raise RuleError(message, "cards", name)
            if meaning in seen:
                raise RuleError(f"{meaning} is repeated. Keep one.", "cards", name)
            seen.add(meaning)
        if self.must_break and not self._suits():
            raise RuleError(
                "No suit is named in 'cards'. Name one, or remove 'must_break'.", "must_break"
            )
        return self

    def _suits(self) -> dict[Suit, int]:
        return {s: n for name, n in self.cards.items() if isinstance(s := _meaning(name), Suit)}

    def _singles(self) -> dict[Card, int]:
        return {c: n for name, n in self.cards.items() if isinstance(c := _meaning(name), Card)}

    def _points(self, table: Table) -> Mapping[Card, int]:
        deck = table.deck
        for name in self.cards:
            meaning, path = _meaning(name), ("penalties", "cards", name)
            if isinstance(meaning, Card) and meaning not in deck.ranking:
                raise RuleError(f"The deck has no {meaning}. Take it off the list.", *path)
            if isinstance(meaning, Suit) and fold(name) in (
                fold(str(c)) for c in deck.suited(None)
            ):
                raise RuleError("Give a special card its points under 'card_points.cards'.", *path)
            if isinstance(meaning, Suit) and meaning not in (*Suit, *deck.suits):
                hint = suggest(name, map(suit_name, deck.suits))
                message = f"'{name}' is neither a suit nor a card of this deck. {hint}"
                raise RuleError(message, *path)
        by_suit = {card: n for suit, n in self._suits().items() for card in deck.suited(suit)}
        return by_suit | self._singles()

    @hookimpl(wrapper=True)
    def cardcore_legal_plays(self, table: Table) -> Generator[None, LegalPlays, LegalPlays]:
        usual = yield
        if self.first_trick and not self.must_break:
            return usual
        suits = self._suits() if self.must_break else {}
        held_back = frozenset(card for suit in suits for card in table.deck.suited(suit))
        counting = frozenset(card for card, value in self._points(table).items() if value > 0)
        return PenaltyPlays(usual, counting, self.first_trick, held_back)

    @hookimpl(wrapper=True)
    def cardcore_scoring(self, table: Table) -> Generator[None, Scoring | None, Scoring]:
        other = yield
        own = (ShootTheMoon if self.moon else CardPoints)(
            self._points(table), table.sides, carry_over=self.carry_over
        )
        return own if other is None else Sum((own, other))

    def describe(self, rules: Rules) -> Iterable[str]:
        worth = [
            f"each {suit_name(suit)[:-1] if suit in [*Suit] else f'card of {suit}'} counts {n}"
            for suit, n in self._suits().items()
        ]
        worth += [f"{card_name(c, rules.deck)} counts {n}" for c, n in self._singles().items()]
        yield f"In the tricks that you take, {listing(worth)}."
        if self.carry_over:
            yield CARRIED_OVER
        if not self.first_trick:
            yield "No counting card may be played to the first trick, unless you have no choice."
        if self.must_break:
            suits = listing(map(suit_name, self._suits())).capitalize()
            card = (
                "a counting card" if min(self._suits().values()) > 0 else "one, or a counting card,"
            )
            yield (f"{suits} may not be led until {card} has fallen, unless you hold nothing else.")
        if self.moon:
            yield (
                "A player who takes every counting card scores nothing for them, "
                "and each of the others scores them all."
            )
