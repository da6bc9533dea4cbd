"""`card_points`: what the cards in the tricks are worth, by rank."""

from collections.abc import Callable, Generator, Iterable, Mapping
from functools import partial
from typing import Any

from pydantic import ConfigDict, Field, field_validator

from cardcore import Card, RuleError, Rules, Section, Table, View, hookimpl
from cardcore.rulekit import CardPoints, listing, read_rank
from cardcore_rules.common.answers import Scoring
from cardcore_rules.common.bounds import Sum
from cardcore_rules.common.values import Whole, rank_name


def _chance_to_hold(view: View, card: Card, points: int) -> float:
    """Roughly, that this card, now the best of a trick with so many points, stays the best."""
    if view.deck.ranking[card].suit == view.trump:
        return 0.85
    return 0.25 if points >= 10 else 0.55


def take_points(points: Mapping[Card, int], view: View) -> Card | None:
    """Weigh what the trick is likely to bring against what each card is worth if it is kept."""
    play, partners = view.deal.play, view.partners
    if view.question != "play" or not play or view.rules.lowest_wins or any(view.bids):
        return None
    order, ranking = view.trick_order, view.deck.ranking
    later = [seat in partners for seat in order[len(view.trick) + 1 :]]
    best = play.winner(view.position) if view.trick else None
    on_table = sum(points.get(card, 0) for card in view.trick)

    def value(card: Card) -> float:
        own, suit, rank = points.get(card, 0), ranking[card].suit, view.deck.heights[card]
        if best is None or view.would_win(card):
            chance = 1.0 if all(later) else _chance_to_hold(view, card, on_table + own)
        elif order[best] in partners:
            chance = 1.0 if all(later) else _chance_to_hold(view, view.trick[best], on_table + own)
        else:
            chance = 0.35 * any(later)
        kept = 3 + own + rank / 3 if suit == view.trump else rank / 20
        return (2 * chance - 1) * (on_table + own) - kept

    return max(view.legal, key=value)  # type: ignore[no-any-return]


class RankPoints(Section):
    """Scores the cards in the tricks that a side takes, by rank: `card_points: {A: 11, K: 4}`."""

    model_config = ConfigDict(
        json_schema_extra={"anyOf": [{"additionalProperties": {"type": "integer"}}]}
    )
    key = "card_points"
    per_deal = True

    ranks: dict[str, Whole] = Field(min_length=1, description="Points for each card of a rank.")

    @classmethod
    def expand(cls, value: Any) -> Any:
        return {"ranks": value} if isinstance(value, dict) and "ranks" not in value else value

    @classmethod
    def merge(cls, inherited: Any, stated: Any) -> Any:
        return stated

    @field_validator("ranks")
    @classmethod
    def _are_ranks(cls, ranks: dict[str, int]) -> dict[str, int]:
        if len({*map(read_rank, ranks)}) < len(ranks):
            raise ValueError("A rank is repeated. Keep one.")
        return ranks

    def _points(self, table: Table) -> dict[Card, int]:
        by_rank = {read_rank(name): points for name, points in self.ranks.items()}
        suited = [card for card in table.deck.ranking if card.suit]
        if missing := by_rank.keys() - {card.rank for card in suited}:
            message = f"The deck has no {table.deck.rank_text(min(missing))}. Take it off the list."
            raise RuleError(message, "card_points")
        return {card: by_rank[card.rank] for card in suited if card.rank in by_rank}

    @hookimpl(wrapper=True)
    def cardcore_scoring(self, table: Table) -> Generator[None, Scoring | None, Scoring]:
        other, own = (yield), CardPoints(self._points(table), table.sides)
        return own if other is None else Sum((own, other))

    @hookimpl
    def cardcore_rule_of_thumb(self, table: Table) -> Callable[[View], Card | None]:
        return partial(take_points, self._points(table))

    def describe(self, rules: Rules) -> Iterable[str]:
        names = (rank_name(read_rank(name), rules.deck) for name in self.ranks)
        worth = map("each {} counts {}".format, names, self.ranks.values())
        who = "your side takes" if len(rules.sides) < rules.players else "you take"
        yield f"In the tricks that {who}, {listing(worth)}."
