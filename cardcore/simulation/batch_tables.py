"""Decides whether a batch can run a game on the kernel, and collects the rules between deals."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from cardcore.engine.rules import DealRules, Rules
from cardcore.model.moves import CALLS
from cardcore.model.tables import NEXT_DEALERS, GameTables, Tables
from cardcore.simulation.tables import DealTables, tables_of

# A batch must know what each rule reveals to a seat, and what it carries to the next deal. A step
# or field that is not listed here is unsupported, and keeps a batch off the kernel.
_STEPS = {
    *("hide", "lay kitty", "trump", "cycle", "auction", "take kitty", "fill", "partner"),
    *("pass", "forehead", "bids", "makers", "under stock"),
}
_FIELDS = {
    *("steps", "must_follow", "must_trump", "must_undertrump", "must_beat", "must_overtrump"),
    *("must_break_trump", "later_wins", "faces", "always_playable", "only_when_void", "called"),
    *("names_suit", "opening", "first_trick_bars", "held_back", "breakers", "first_lead"),
    *("first_to_draw", "until", "first_bidder", "declarer_bids_first", "min_bid", "max_bid"),
    *("cap_sides", "hook", "sealed", "blind", "trump", "fallback", "if_turned", "trump_choices"),
    *("after_cards", "cycle", "cycle_start", "pass_count", "pass_steps", "stick_the_dealer"),
    *("discard_turned", "may_go_alone", "turned_to_maker", "contracts", "first_caller", "rounds"),
    *("pass_is_final", "dealer_may_match", "doubling", "all_pass", "kitty_size", "kitty_shown"),
    *("kitty_optional", "partner_card", "partner_is_called", "scores", "nil", "nil_tricks_count"),
    *("per_bag", "card_points", "sweep", "points_by_trump", "last_trick", "captures", "kitty_for"),
    *("formula", "needs_bids", "made", "decks", "may_trump", "may_undertrump", "partner_excuses"),
    *("exempt", "equals_cancel", "bid_limits", "carry_over", "honours", "carry"),
}
_PARTS = {
    *("name", "rank", "suit", "opens", "later_wins", "demands_highest", "catches"),
    *("move", "height", "level", "after", "names_trump", "trump", "value", "alone"),
}
"""The supported fields of `CardFace` and of `Contract`."""


def _unknown_rules(tables: DealTables) -> Iterator[str]:
    yield from (step for step in tables.steps if step not in _STEPS)
    plain = Tables()
    for name in (field.name for field in fields(plain) if field.name not in _FIELDS):
        if getattr(tables, name) != getattr(plain, name):
            yield name
    parts: list[Any] = [face for own in tables.faces.values() for face in own.values()]
    for part in *parts, *tables.contracts:
        yield from (name for name, value in part._asdict().items() if value and name not in _PARTS)


def _undeclared(tables: DealTables, deal: DealRules) -> Iterator[str]:
    """Yield the questions whose answers no phase declares, and which therefore have no actions."""
    declared = {q: {*moves} for phase in deal.phases for q, moves in phase.questions.items()}
    asked = {
        "auction": "auction" in tables.steps,
        "discard": "take kitty" in tables.steps or "makers" in tables.steps,
        "order": "makers" in tables.steps,
        "alone": tables.may_go_alone,
        "kitty": tables.kitty_optional,
        "partner": tables.partner_is_called,
    }
    yield from (question for question in asked if asked[question] and question not in declared)
    if any(contract.move not in declared.get("auction", ()) for contract in tables.contracts):
        yield "auction"
    if any(call not in CALLS and call not in declared.get("call", ()) for call in tables.calls):
        yield "call"


def batch_limits(rules: Rules) -> Iterator[str]:
    """Yield the reasons why a batch cannot run this game on the kernel."""
    for deal in dict.fromkeys(rules.deals):
        if isinstance(tables := tables_of(rules, deal), str):
            yield tables
        elif tables.settled_at:
            yield "a plugin adds a phase that no table describes"
        elif "pass" in tables.steps and {"hide", "forehead"} & {*tables.steps}:
            yield "cards are passed in a deal whose hands are hidden or shown"
        else:
            yield from (f"batches do not support the rule '{n}'" for n in _unknown_rules(tables))
            yield from (f"no phase lists the answers to '{q}'" for q in _undeclared(tables, deal))


def game_tables(rules: Rules) -> GameTables | None:
    """Return the tables of the rules between deals, or None if one is untabulated or invalid."""
    tables = Tables()
    between = rules.first_dealer, rules.next_dealer, rules.game_over, *rules.adjustments
    if not all(map(tables.add, between)):
        return None
    game = tables.game
    has_dealers = game.first_dealer in range(rules.players) and game.next_dealer in NEXT_DEALERS
    return game if has_dealers and min(game.most_cuts, game.streak[0], game.bags[0]) >= 0 else None
