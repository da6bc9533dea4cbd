"""`special_cards`: cards with no suit, which rank and act as their keys say."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

from pydantic import ConfigDict, Field, model_validator

from cardcore import (
    Card,
    Deck,
    InputError,
    Ranking,
    RuleError,
    Rules,
    Section,
    State,
    Suit,
    Table,
    hookimpl,
)
from cardcore.rulekit import fold, truth
from cardcore_rules.cards.declared import ALL, SUITS, SpecialCard, name_of, ranks_of
from cardcore_rules.cards.roles import (
    AfterSpecialCard,
    AfterSpecialTrick,
    Role,
    SpecialCalls,
    SpecialPlays,
    Specials,
    SpecialWinner,
    plain_role,
)
from cardcore_rules.cards.special_words import describe_specials
from cardcore_rules.common.answers import LegalPlays, TrickWinner
from cardcore_rules.common.card_names import MAX_NAME_LETTERS, read_any_card, require_card
from cardcore_rules.common.values import suit_name

MAX_KINDS = 40
# These mean something else where a card may be written or typed.
_RESERVED = {SUITS, ALL, "pass", "trump", "rightbower", "leftbower"}


class SpecialCards(Section):
    """`special_cards` defines cards that belong to no suit.

    Each key is the name of a card. If the name is a card of the deck, such as `7S`, that card loses
    its suit.
    """

    model_config = ConfigDict(json_schema_extra={"anyOf": [{"type": "object"}]})
    key = "special_cards"

    cards: dict[str, SpecialCard] = Field(
        min_length=1,
        max_length=MAX_KINDS,
        description="The special cards, by name. You may omit this key, and write them directly "
        "in the section.",
    )

    @classmethod
    def expand(cls, value: Any) -> Any:
        if not (isinstance(value, dict) and value):
            return value
        cards = value["cards"] if [*value] == ["cards"] else value
        if isinstance(cards, dict):
            # Expanding here lets `pirate: 3` keep the other keys of an inherited pirate.
            cards = {name: SpecialCard.expand(keys) for name, keys in cards.items()}
        return {"cards": cards}

    @model_validator(mode="after")
    def _are_names(self) -> Self:
        seen = set()
        for key, declared in self.cards.items():
            try:
                card = read_any_card(key)
            except InputError:
                message = (
                    f"'{key}' cannot name a card. Use a name of three letters or more, or a card "
                    "of the deck such as 7S."
                )
                raise RuleError(message, "cards", key) from None
            if fold(key) in _RESERVED or truth(key) is not None:
                problem = f"'{key}' has another meaning. Choose another name."
            elif len(str(card)) > MAX_NAME_LETTERS and not card.suit:
                problem = f"The name is past the limit of {MAX_NAME_LETTERS} letters."
            elif card in seen:
                problem = f"{card} is repeated. Keep one."
            elif card.suit and "count" in declared.model_fields_set:
                problem = f"{card} is one of the deck's own cards, so it takes no 'count'."
            else:
                seen.add(card)
                continue
            raise RuleError(problem, "cards", key)
        return self

    @cached_property
    def _declared(self) -> dict[str, SpecialCard]:
        return dict(sorted((name_of(key), card) for key, card in self.cards.items()))

    @cached_property
    def _paths(self) -> dict[str, tuple[str, ...]]:
        return {name_of(key): (self.key, key) for key in self.cards}

    @cached_property
    def _roles(self) -> dict[Card, tuple[Role, ...]]:
        """The roles that each card may be played as."""
        roles = {}
        for name, rank in ranks_of(self._declared, self._paths).items():
            card = self._declared[name]
            plain = plain_role(name, rank)
            keys: dict[str, Any] = {
                key: value for key, value in card if key in vars(plain) and value
            }
            keys["catches"] = frozenset(card.catches)
            roles[name] = replace(plain, **keys)
        return {
            read_any_card(name): tuple(roles[role] for role in card.played_as or [name])
            for name, card in self._declared.items()
            if card.count
        }

    def _specials(self, deck: Deck) -> Specials:
        roles = {card: own for card, own in self._roles.items() if card in deck.ranking}
        playable = {card: self._declared[str(card).lower()].playable for card in roles}
        return Specials(deck, roles, {card: when for card, when in playable.items() if when})

    def _any_role(self, *keys: str) -> bool:
        roles = (role for own in self._roles.values() for role in own)
        return any(getattr(role, key) for role in roles for key in keys)

    @hookimpl(wrapper=True)
    def cardcore_cards(self) -> Generator[None, Sequence[Card], Sequence[Card]]:
        cards = [*(yield)]
        suits = {suit_name(suit) for suit in (*Suit, *(card.suit for card in cards)) if suit}
        for name, declared in self._declared.items():
            if name in suits:
                raise RuleError(f"'{name}' is a suit. Choose another name.", *self._paths[name])
            if (card := read_any_card(name)).suit:
                require_card(card, cards, *self._paths[name])
            else:
                cards += [card] * declared.count
        return cards

    @hookimpl(wrapper=True)
    def cardcore_ranking(self) -> Generator[None, Mapping[Card, Ranking], Mapping[Card, Ranking]]:
        lowest = {card: min(role.rank for role in own) for card, own in self._roles.items()}
        return {**(yield), **{card: Ranking(None, rank) for card, rank in lowest.items()}}

    @hookimpl
    def cardcore_calls(self, table: Table) -> SpecialCalls | None:
        calls = SpecialCalls(self._specials(table.deck))
        return calls if calls.answers else None

    @hookimpl(wrapper=True)
    def cardcore_legal_plays(self, table: Table) -> Generator[None, LegalPlays, LegalPlays]:
        usual, specials = (yield), self._specials(table.deck)
        return usual if specials.is_plain else SpecialPlays(specials, usual)

    @hookimpl(wrapper=True)
    def cardcore_trick_winner(self, table: Table) -> Generator[None, TrickWinner, TrickWinner]:
        usual, specials = (yield), self._specials(table.deck)
        return usual if specials.is_plain else SpecialWinner(specials, usual)

    @hookimpl
    def cardcore_after_card(self, table: Table) -> Callable[[State], None] | None:
        act = AfterSpecialCard(self._specials(table.deck))
        return act if self._any_role("sets_trump") else None

    @hookimpl
    def cardcore_after_trick(self, table: Table) -> Callable[[State], None] | None:
        act = AfterSpecialTrick(self._specials(table.deck))
        return act if self._any_role("destroys_trick", "then_trump") else None

    def describe(self, rules: Rules) -> Iterable[str]:
        return describe_specials(self._specials(rules.deck))
