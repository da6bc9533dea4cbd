"""Validates the values in a deal's tables, because compiled code checks none of them."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import fields
from numbers import Integral, Real
from typing import Any

from cardcore.engine.rules import DealRules, Rules
from cardcore.model.cards import Suit
from cardcore.model.moves import NO_TRUMP
from cardcore.model.tables import KITTY_OWNERS, LEADERS, STEPS, TRUMP_RULES, CardFace, Tables

_LARGEST = 2**53
_WHOLE = range(-_LARGEST, _LARGEST)
_SHORT = range(2**15)
_TYPES: dict[type, type] = {bool: Integral, int: Real, str: str, frozenset: Collection}
_Check = tuple[str, Iterable[object], Collection[object]]
"""A field's name, the values to check, and the values that are allowed."""


def _given(*values: Any) -> list[Any]:
    return [value for value in values if value is not None]


def _play(tables: Tables, rules: Rules, suits: Collection[Suit]) -> Iterator[_Check]:
    yield "first_lead", [tables.first_lead], LEADERS
    yield "first_to_draw", _given(tables.first_to_draw), (0, 1)
    yield "opening", _given(tables.opening), rules.deck.ranking
    yield "exempt", [len({*cards}) for cards in tables.exempt.values()], _WHOLE
    by_call: dict[str, CardFace] = {}
    for faces in tables.faces.values():
        for call, face in faces.items():
            yield "faces", _given(face.suit), suits
            yield "faces", [face.rank, len(face.catches)], range(-999, 1000)
            yield "faces", _given(face.sets_trump, face.then_trump), [*suits, NO_TRUMP, "turn-up"]
            # A call means the same with whichever card it is made.
            yield "faces", [face], [by_call.setdefault(call, face) if call else face]


def _bids(tables: Tables, rules: Rules, deal: DealRules) -> Iterator[_Check]:
    most = deal.hand_size if tables.max_bid is None else tables.max_bid
    yield "first_bidder", _given(tables.first_bidder), _SHORT
    yield "max_bid", [most], range(deal.hand_size + 1)
    yield "min_bid", [tables.min_bid], range(most + 1)
    yield "bid_limits", [len([*filter(None, own)]) for own in _given(tables.bid_limits)], [3]
    if tables.hook and tables.min_bid == most and most * rules.players == deal.hand_size:
        yield "hook", [True], ()


def _trump(tables: Tables, suits: Collection[Suit]) -> Iterator[_Check]:
    trumps, after_a_card = [*suits, NO_TRUMP], [*tables.if_turned.values()]
    ways = {*trumps, *TRUMP_RULES}
    yield "trump", [tables.trump], ways
    # The trump rules must not refer to each other in a cycle.
    yield "if_turned", after_a_card, ways - {"dealer-last-card"}
    yield "fallback", [tables.fallback], ways - {"turn-up"}
    if "turn-up" in after_a_card:
        yield "fallback", [tables.fallback], ways - {"dealer-last-card"}
    is_chosen = any(
        way.endswith("chooses") for way in [tables.trump, tables.fallback, *after_a_card]
    )
    yield "trump_choices", tables.trump_choices or [()] * is_chosen, trumps
    yield "after_cards", [tables.after_cards], _SHORT
    yield "cycle", tables.cycle or [()] * ("cycle" in tables.steps), trumps
    yield "cycle_start", _given(tables.cycle_start), _SHORT


def _steps(tables: Tables, rules: Rules, deal: DealRules) -> Iterator[_Check]:
    steps, dealt = tables.steps, (*deal.hand_sizes, deal.hand_size)[0]
    for place, step in enumerate(steps):
        yield "steps", [step], {*STEPS} - {*steps[:place]}
    # A kitty is laid before any card is turned or drawn, and before it is taken.
    if {"lay kitty", "take kitty"} & {*steps}:
        first = next(step for step in steps if step in ("trump", "fill") or "kitty" in step)
        yield "steps", [first], ["lay kitty"]
    spare = len(rules.deck.cards) - rules.players * deal.hand_size
    yield "kitty_size", [tables.kitty_size], range("lay kitty" in steps, max(spare, 0) + 1)
    yield "pass_count", [tables.pass_count], range("pass" in steps, deal.hand_size + 1)
    if "pass" in steps and "fill" in steps[steps.index("pass") :]:
        yield "pass_count", [tables.pass_count], range(dealt + 1)
    yield "pass_steps", tables.pass_steps or [()] * ("pass" in steps), _WHOLE
    yield "partner_card", _given(tables.partner_card), rules.deck.ranking


def _auction(tables: Tables, suits: Collection[Suit]) -> Iterator[_Check]:
    yield "first_caller", [tables.first_caller], _WHOLE
    yield "rounds", _given(tables.rounds), _SHORT
    yield "doubling", [tables.doubling], ("none", "open", "final")
    yield "all_pass", [tables.all_pass], ("void", "play", "forced")
    for contract in tables.contracts:
        yield "contracts", _given(contract.height, contract.after), _SHORT
        yield "contracts", (contract.level, contract.value), _WHOLE
        yield "contracts", _given(contract.trump), suits


def _score(tables: Tables, rules: Rules, deal: DealRules) -> Iterator[_Check]:
    for row in tables.scores:
        yield "scores", [*row, *[()] * (len(row) <= deal.hand_size)], _WHOLE
    for name in "nil", "sweep":
        one, other = getattr(tables, name)
        yield name, (one, other), _WHOLE
    for points in tables.card_points, *tables.points_by_trump.values():
        yield "card_points", points.values(), _WHOLE
    for honour in (honour for own in tables.honours.values() for honour in own):
        yield "honours", [honour.points], _WHOLE
        yield "honours", honour.cards, rules.deck.ranking
    yield "last_trick", [tables.last_trick], _WHOLE
    yield "captures", [points for (_, _), points in tables.captures.items()], _WHOLE
    yield "kitty_for", [tables.kitty_for], KITTY_OWNERS


def _is_among(value: object, allowed: Collection[object]) -> bool:
    if isinstance(allowed, range):
        # `in` searches a range linearly for anything that is not an int.
        return isinstance(value, int | Integral) and int(value) in allowed
    return value in allowed


def faults_in(
    tables: Tables, rules: Rules, deal: DealRules, suits: Collection[Suit]
) -> Iterator[str]:
    """Yield a description of each invalid value. A value of the wrong type may raise instead."""
    for field in fields(Tables):
        value = getattr(tables, field.name)
        if not isinstance(value, _TYPES.get(type(field.default), object)):
            yield f"a rule has written {value!r} in the tables' '{field.name}'"
    for checks in (
        *(_play(tables, rules, suits), _bids(tables, rules, deal), _trump(tables, suits)),
        *(_steps(tables, rules, deal), _auction(tables, suits), _score(tables, rules, deal)),
    ):
        for name, values, allowed in checks:
            for value in values:
                if not _is_among(value, allowed):
                    what = "too little" if value == () else repr(value)
                    yield f"a rule has written {what} in the tables' '{name}'"
