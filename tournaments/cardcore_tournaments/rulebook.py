"""A game's rules for people to read: in English, as YAML, and as a schema."""

import re
from collections.abc import Iterator
from textwrap import fill
from typing import Any

import yaml
from pydantic import create_model
from pydantic.json_schema import GenerateJsonSchema

from cardcore import Game, InputError, Registry, Rules, ScoreTable
from cardcore.errors import counted, listing, span
from cardcore.game import Heading
from cardcore.tables import search_path

_USUAL_TABLE = 7


def in_english(game: Game, players: int | None, cards: int | None) -> str:
    rules = game.rules(players)
    sizes = span(game.table_sizes)
    title = f"{game.name}, for {sizes} players"
    if len(game.table_sizes) > 1:
        title += f" (shown for {rules.players}; see --players)"
    paragraphs = [title, *filter(None, [game.description]), *game.describe(rules.players)]
    wrapped = [fill(paragraph, 88, break_on_hyphens=False) for paragraph in paragraphs]
    return "\n\n".join([*wrapped, *_score_tables(rules, cards), fill(search_path(rules), 88)])


def _score_tables(rules: Rules, cards: int | None) -> Iterator[str]:
    """One for each way of scoring, at a hand size that is small enough to read."""
    sizes = {deal.hand_size for deal in rules.deals}
    if cards is not None and cards not in sizes:
        raise InputError(f"No deal has {cards} cards. Choose from {span(sizes)}.")
    by_scoring: dict[str, list[Any]] = {}
    for deal in rules.deals:
        if isinstance(deal.scoring, ScoreTable) and cards in (None, deal.hand_size):
            overrides, label = deal.segment.overrides, ""
            if "scoring" in overrides or (overrides and len(deal.scoring.points) == 1):
                label = deal.segment.name or f"from deal {deal.numbers[0] + 1}"
            by_scoring.setdefault(label, []).append(deal)
    labels: dict[ScoreTable, list[str]] = {}
    for label, deals in by_scoring.items():
        deal = min(deals, key=lambda deal: abs(deal.hand_size - _USUAL_TABLE))
        labels.setdefault(deal.scoring, []).append(label)
    for table, names in labels.items():
        points, size = table.points, len(table.points[0]) - 1
        rows = [("tricks", *range(size + 1))]
        rows += [
            (f"bid {bid}" if len(points) > 1 else "score", *row) for bid, row in enumerate(points)
        ]
        width = max(len(str(value)) for row in rows for value in row[1:]) + 2
        lines = [f"{row[0]:<7}" + "".join(f"{value:>{width}}" for value in row[1:]) for row in rows]
        which = f" ({listing(names)})" if all(names) else ""
        yield "\n".join([f"Scores with {counted(size, 'card')}{which}:", *lines])


def _typed(node: Any) -> Any:
    """Numbers and truth values without quotes, as a person would write them."""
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
    """A plugin's value that JSON cannot describe is left open, and a formula has no default."""

    ignored_warning_kinds = {"skipped-choice", "non-serializable-default"}  # noqa: RUF012

    def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> dict[str, Any]:
        return {}


def rules_schema(registry: Registry) -> dict[str, Any]:
    sections: dict[str, Any] = {
        key: (kind, None) for key, kind in registry.offered("section").items()
    }
    model: type[Heading] = create_model("Rules", __base__=Heading, **sections)
    schema = model.model_json_schema(schema_generator=_Lenient)
    schema.update(schema.pop("anyOf")[0], description="A cardcore rule file.")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
