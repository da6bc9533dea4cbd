"""`deals`: the hand sizes of a game, in segments that may have rules of their own."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ConfigDict, Field, field_validator, model_validator

from cardcore import DealRules, DoesNotFit, RuleError, Rules, Section, Segment, Table, hookimpl
from cardcore.rulekit import MAX_DEALS, Options, counted, listing, read_by, scalar
from cardcore_rules.common.formula import Formula, Values
from cardcore_rules.common.values import ALWAYS, formula_of, scheduled

MAX_LETTERS = 5000
_VARIABLES = ("max", "players")
_TOO_MANY = f"The schedule is past the limit of {MAX_DEALS:,} deals. Make it shorter."


@dataclass(frozen=True)
class Run:
    """Holds hand sizes that step by one through each of `stops`, repeated `times` times."""

    stops: tuple[Formula, ...]
    times: Formula

    @staticmethod
    def read(text: str) -> Run:
        sizes, *times = re.split(r"\s+x\s+|(?<=[\d ])x(?=[\dp])|×", text.lower(), maxsplit=1)
        # `1-7` can only mean a range, but `max-1` is a subtraction.
        dashes = re.fullmatch(r"(\d+|max\s*[-–—]\s*\d+)(\s*[-–—]\s*(\d+|max))+", sizes.strip())
        stops = re.split(r"[-–—]" if dashes else r"\.{2,3}|…|\bto\b", sizes)
        if not all(part.strip() for part in (*stops, *times)) or re.search(r"\d +\d", text):
            raise ValueError(f"Cannot read '{text}'. Write 5, 1..max, 1..7..1, 8 x 4 or 1, 3, 5.")
        repeat = Formula(times[0], _VARIABLES) if times else ALWAYS
        return Run(tuple(Formula(stop, _VARIABLES) for stop in stops), repeat)

    def sizes(self, values: Values, *path: str | int) -> list[int]:
        stops = [stop(values, *path) for stop in self.stops]
        if sum(map(abs, map(int.__sub__, stops, stops[1:]))) > MAX_DEALS:
            raise RuleError(_TOO_MANY, *path)
        if min(stops) < 1:
            raise DoesNotFit(
                f"With {values['players']} players a hand would have {min(stops)} cards, which "
                "does not fit: a hand has at least 1. Change the deals or 'players'.",
                *path,
            )
        sizes = stops[:1]
        for stop in stops[1:]:
            step = 1 if stop > sizes[-1] else -1
            sizes += range(sizes[-1] + step, stop + step, step)
        return _repeat(sizes, self.times(values, *path), *path)


def _repeat(sizes: list[int], times: int, *path: str | int) -> list[int]:
    if times < 1:
        raise RuleError(f"Deals cannot be played {times} times. Write 1 or more.", *path)
    if len(sizes) * times > MAX_DEALS:
        raise RuleError(_TOO_MANY, *path)
    return sizes * times


def _read_runs(value: object) -> tuple[Run, ...]:
    # Commas inside brackets belong to a function.
    items = value if isinstance(value, list) else re.split(r",(?![^()]*\))", scalar(value))
    if not items:
        raise ValueError("The list is empty. Name at least one hand size.")
    return tuple(Run.read(scalar(item)) for item in items)


class SegmentOptions(Options):
    """Defines a segment of deals. Any other key is a section that overrides the game's in them."""

    model_config = ConfigDict(extra="allow")
    shorthand = "cards"

    cards: Annotated[tuple[Run, ...], read_by(_read_runs, "string", "integer", "array")] = Field(
        description=(
            "The hand sizes, such as `5`, `1..max`, `1..7..1` or `8 x players`. Each "
            "number may be a formula of `max` and `players`."
        )
    )
    times: Annotated[Formula, formula_of(*_VARIABLES)] = Field(
        ALWAYS, description="How many times the segment's deals are played."
    )
    name: str = Field("", description="The segment's name, which is shown to the players.")

    @model_validator(mode="wrap")
    @classmethod
    def _keep_lines(cls, data: Any, handler: Callable[[Any], Self]) -> Self:
        """Restore the original keys, which carry line numbers that pydantic's copies lose."""
        segment = handler(data)
        if extra := segment.model_extra:
            extra.update({key: extra.pop(key) for key in data if key in extra})
        return segment


def _hands(deal: DealRules) -> str:
    return "/".join(map(str, sorted({*deal.hand_sizes} or {deal.hand_size})))


class Deals(Section):
    """`deals` sets the hand size of each deal.

    Write `5` for one deal, a range such as `1..max`, or a list of segments. A segment has the keys
    below, and may also contain sections that override the game's rules in its deals.
    """

    key = "deals"
    shorthand = "segments"
    needs = ("deck", "seating", "trump", "play", "end")

    segments: Annotated[
        list[SegmentOptions],
        BeforeValidator(
            lambda value: value if isinstance(value, list) else [value],
            json_schema_input_type=list[SegmentOptions] | SegmentOptions,
        ),
    ] = Field(min_length=1, description="The segments, in the order in which they are played.")

    @classmethod
    def expand(cls, value: Any) -> Any:
        return value if isinstance(value, dict) and "segments" in value else {"segments": value}

    @field_validator("segments", mode="before")
    @classmethod
    def _clear_and_short(cls, value: Any) -> Any:
        """Reject an ambiguous or overlong schedule before the slow work of parsing its formulas."""
        items = value if isinstance(value, list) else [value]
        if isinstance(value, str) and (found := re.fullmatch(r"(?i)max ?[-–—] ?(\d+)", value)):
            raise ValueError(
                f"'{value}' could be a range or a subtraction. Write max..{found[1]} for the "
                f"range, or [max - {found[1]}] for one deal."
            )
        if len(items) > MAX_DEALS:
            raise ValueError(_TOO_MANY)
        sizes = [item.get("cards", "") if isinstance(item, dict) else item for item in items]
        if sum(len(str(size)) for size in sizes) > MAX_LETTERS:
            raise ValueError(
                f"The hand sizes are past the limit of {MAX_LETTERS:,} characters. Use ranges."
            )
        return value

    @classmethod
    def merge(cls, inherited: Any, stated: Any) -> Any:
        return stated

    @hookimpl
    def cardcore_schedule(self, table: Table) -> Sequence[Segment]:
        values = {"max": table.largest_hand, "players": table.players}
        schedule, total = [], 0
        for place, segment in enumerate(self.segments):
            path = ("deals", place)
            sizes = [size for run in segment.cards for size in run.sizes(values, *path)]
            sizes = _repeat(sizes, segment.times(values, *path), *path)
            if (total := total + len(sizes)) > MAX_DEALS:
                raise RuleError(_TOO_MANY, *path)
            schedule.append(Segment(tuple(sizes), segment.name, segment.model_extra or {}))
        return schedule

    def describe(self, rules: Rules) -> Iterable[str]:
        schedule = scheduled(rules.deals)
        if len(schedule) == 1 and len({*(sizes := schedule[0].hand_sizes)}) > 1:
            yield f"The cards are shuffled, and dealt from the dealer on: {listing(sizes)} cards."
            return
        if len(schedule) == 1:
            cards = counted(schedule[0].hand_size, "card")
            yield f"The cards are shuffled, and each player is dealt {cards}."
            return
        parts = []
        for name, deals in groupby(schedule, lambda deal: deal.segment.name):
            hands = " ".join(map(_hands, deals))
            parts.append(f"{hands} ({name})" if name else hands)
        yield (
            f"There are {len(schedule):,} deals, with a fresh shuffle for each. "
            f"Cards in each hand: {', '.join(parts)}."
        )
