"""Presents a game's rules in English, as YAML, and as a JSON Schema."""

import random
import re
from collections.abc import Iterator
from contextlib import suppress
from textwrap import fill
from typing import Any, TypeGuard

import yaml
from pydantic import create_model
from pydantic.json_schema import GenerateJsonSchema

from cardcore import DealRules, Game, InputError, Registry, Rules, ScoreTable, State
from cardcore.loading.game import Heading
from cardcore.model.tables import Tables
from cardcore.model.wording import counted, listing, span
from cardcore.simulation.tables import search_path, tables_of

_USUAL_TABLE = 7
_MOVES_TRIED = 40


def in_english(game: Game, players: int | None, cards: int | None) -> str:
    rules = game.rules(players)
    sizes = span(game.table_sizes)
    title = f"{game.name}, for {sizes} players"
    if len(game.table_sizes) > 1:
        title += f" (shown for {rules.players}; see --players)"
    paragraphs = [title, *filter(None, [game.description]), *game.describe(rules.players)]
    wrapped = [fill(paragraph, 88, break_on_hyphens=False) for paragraph in paragraphs]
    return "\n\n".join([*wrapped, *_score_tables(rules, cards), fill(_search(rules), 88)])


def _search(rules: Rules) -> str:
    if any(isinstance(tables_of(rules, deal), str) for deal in rules.deals) and not _samples(rules):
        return "Search cannot look ahead, as the hidden cards of this game cannot be sampled."
    if not any(deal.play for deal in rules.deals):
        return "Search takes the slower path through the ordinary state, as there are no tricks."
    return search_path(rules)


def _samples(rules: Rules) -> bool:
    """Return whether the views of a game's first moves can be sampled."""
    rng = random.Random(0)
    # Rules that fail in play can still be shown. `rules check` reports the failure.
    with suppress(Exception):
        state = State(rules)
        state.next_deal()
        for _ in range(_MOVES_TRIED):
            if not state.legal:
                break
            try:
                state.view(state.actor).sample(rng)
            except InputError:
                return False
            state.apply(rng.choice(state.legal))
    return True


def _is_whole_table(scoring: object) -> TypeGuard[ScoreTable]:
    """Return whether a scoring's `points` describe it fully, which a subclass's may not."""
    return isinstance(scoring, ScoreTable) and type(scoring).__call__ is ScoreTable.__call__


def _reachable_rows(rules: Rules, deal: DealRules) -> tuple[tuple[int, ...], ...]:
    """Return a deal's score table, up to the highest bid that a side can make."""
    assert isinstance(deal.scoring, ScoreTable)
    points, limits = deal.scoring.points, Tables()
    if not limits.add(deal.legal_bids) or limits.max_bid is None:
        return points
    partners = max(map(len, rules.sides)) - 1
    highest = limits.max_bid * (partners + 1)
    if limits.cap_sides:
        highest = min(highest, deal.hand_size + limits.min_bid * partners)
    return points[: highest + 1]


def _score_tables(rules: Rules, cards: int | None) -> Iterator[str]:
    """Yield a score table for each way of scoring, at a hand size that is small enough to read."""
    sizes = {deal.hand_size for deal in rules.deals}
    if cards is not None and cards not in sizes:
        raise InputError(f"No deal has {cards} cards. Choose from {span(sizes)}.")
    by_scoring: dict[str, list[Any]] = {}
    for deal in rules.deals:
        if deal.play and _is_whole_table(deal.scoring) and cards in (None, deal.hand_size):
            overrides, label = deal.segment.overrides, ""
            if "scoring" in overrides or (overrides and len(deal.scoring.points) == 1):
                label = deal.segment.name or f"from deal {deal.numbers[0] + 1}"
            by_scoring.setdefault(label, []).append(deal)
    labels: dict[tuple[tuple[int, ...], ...], list[str]] = {}
    for label, deals in by_scoring.items():
        deal = min(deals, key=lambda deal: abs(deal.hand_size - _USUAL_TABLE))
        differ = any(d.hand_size == deal.hand_size and d.scoring != deal.scoring for d in deals)
        number = next(n for n, each in enumerate(rules.deals, 1) if each is deal)
        own = f"in deal {number}; others differ" if differ else label
        labels.setdefault(_reachable_rows(rules, deal), []).append(own)
    for points, names in labels.items():
        size = len(points[0]) - 1
        rows = [("tricks", *range(size + 1))]
        rows += [
            (f"bid {bid}" if len(points) > 1 else "score", *row) for bid, row in enumerate(points)
        ]
        width = max(len(str(value)) for row in rows for value in row[1:]) + 2
        lines = [f"{row[0]:<7}" + "".join(f"{value:>{width}}" for value in row[1:]) for row in rows]
        which = f" ({listing(names)})" if all(names) else ""
        yield "\n".join([f"Scores with {counted(size, 'card')}{which}:", *lines])


def _typed(node: Any) -> Any:
    """Convert the strings that spell integers and booleans, so that YAML shows them unquoted."""
    if isinstance(node, dict):
        return {key: _typed(value) for key, value in node.items()}
    if isinstance(node, list):
        return [_typed(item) for item in node]
    if re.fullmatch(r"0|-?[1-9][0-9]{0,15}", node):
        return int(node)
    return {"true": True, "false": False}.get(node, node)


def as_yaml(game: Game) -> str:
    config = _typed(game.config) | {"name": game.name}
    return yaml.safe_dump(
        config, sort_keys=False, allow_unicode=True, default_flow_style=None, width=100
    )


class _Lenient(GenerateJsonSchema):
    """Leaves out of the schema the plugin types and formula defaults that JSON cannot describe."""

    ignored_warning_kinds = {"skipped-choice", "non-serializable-default"}  # noqa: RUF012

    def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> dict[str, Any]:
        return {}


def rules_schema(registry: Registry) -> dict[str, Any]:
    sections: dict[str, Any] = {k: (kind, None) for k, kind in registry.offered("section").items()}
    model: type[Heading] = create_model("Rules", __base__=Heading, **sections)
    schema = model.model_json_schema(schema_generator=_Lenient)
    schema.update(schema.pop("anyOf")[0], description="A cardcore rule file.")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
