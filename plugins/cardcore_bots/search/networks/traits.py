"""Describes a deal's rules as named traits, which record what a network was trained on."""

import zlib
from collections.abc import Mapping, Set
from dataclasses import fields
from typing import Any

from cardcore import DealRules, Rules
from cardcore.model.tables import Tables
from cardcore.simulation.tables import DealTables, suits_of

Traits = dict[str, str]
# Fields that are not traits. The first few affect only which moves are legal at rare moments, and
# the rest are not rules of a deal.
_IGNORED = (
    *("stick_the_dealer", "discard_turned", "may_go_alone"),
    *("given", "decks", "needs_bids", "game"),
)
_LONGEST = 24
# How much a trait counts in finding the most similar game, if not 1.
_WEIGHTS = {"deck": 3, "steps": 3, "players": 2, "must_follow": 2, "lowest_wins": 4}


def _spelt(value: Any) -> str:
    """Return text for a value that is the same in every process, whatever a mapping's or set's
    order.
    """
    if isinstance(value, Mapping):
        value = {(_spelt(key), _spelt(item)) for key, item in value.items()}
    if isinstance(value, Set):
        return f"{{{','.join(sorted(map(_spelt, value)))}}}"
    return f"({','.join(map(_spelt, value))})" if isinstance(value, tuple | list) else str(value)


def traits_of(rules: Rules, deal: DealRules, tables: DealTables) -> Traits:
    """Return the traits that differ from the tables' defaults, so a new field changes nothing."""
    usual, deck = Tables(), rules.deck
    own = {field.name: getattr(tables, field.name) for field in fields(usual)}
    own = {k: v for k, v in own.items() if k not in _IGNORED and v != getattr(usual, k)}
    rankings = [deck.under(trump).ranking for trump in (None, *suits_of(deck))]
    own |= {"players": rules.players, "sides": rules.sides, "hand_size": deal.hand_size}
    own |= {"deck": (deck.cards, rankings), "lowest_wins": rules.lowest_wins}
    own["outside"] = [type(phase).__name__ for phase in deal.phases[: tables.settled_at]]
    texts = {name: _spelt(value) for name, value in own.items()}
    return {
        name: text if len(text) <= _LONGEST else f"{zlib.crc32(text.encode()):08x}"
        for name, text in texts.items()
    }


def distance(one: Traits, other: Traits) -> int:
    return sum(_WEIGHTS.get(name, 1) for name in one | other if one.get(name) != other.get(name))
