"""`players`: the table sizes."""

import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from cardcore import Rules, Section, hookimpl
from cardcore.rulekit import MAX_PLAYERS, read_by, scalar


def _read_sizes(value: object) -> tuple[int, ...]:
    sizes: set[int] = set()
    for item in value if isinstance(value, list) else re.split(r",|\bor\b", scalar(value)):
        found = re.fullmatch(
            r"(\d{1,9})(?:\s*(?:\.{2,3}|…|[-–—]|to)\s*(\d{1,9}))?", scalar(item).lower()
        )
        if not found:
            raise ValueError(
                f"Cannot read '{item}'. Write a number, a range such as 3..6, or a list."
            )
        low, high = sorted(int(number or found[1]) for number in found.groups())
        if low < 2 or high > MAX_PLAYERS:
            raise ValueError(f"'{item}' is past the limit: a table seats 2 to {MAX_PLAYERS}.")
        sizes.update(range(low, high + 1))
    if not sizes:
        raise ValueError("The list is empty. Name at least one table size.")
    return tuple(sorted(sizes))


class Players(Section):
    """`players` sets the number of players: `4`, `3..6` or `[4, 6]`."""

    key = "players"
    shorthand = "sizes"

    sizes: Annotated[tuple[int, ...], read_by(_read_sizes, "integer", "string", "array")] = Field(
        description="The numbers of players allowed. An inherited range is narrowed to the sizes "
        "at which the rules work."
    )

    @hookimpl
    def cardcore_table_sizes(self) -> Iterable[int]:
        return self.sizes

    def describe(self, rules: Rules) -> Iterable[str]:
        return []
