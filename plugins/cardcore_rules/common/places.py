"""The finishing order of climbing games and the losers of bouts, for other sections to read."""

from collections.abc import Mapping, Sequence
from typing import Any

from cardcore import Rules

CLIMB = "climb"
"""The question that asks for a combination or a pass."""
PLACES = "places"
"""The key of the finishing order in a deal's details."""
LOSERS = "losers"
"""The key in a deal's details of the seats that were left with cards, in a game of bouts."""
PLACE_NUMBERS = {"first-place": 0, "third-place": 2, "last-place": -1}


def places_in(details: Mapping[str, Any]) -> tuple[int, ...]:
    """Return the seats that have gone out, in finishing order."""
    return tuple(details.get(PLACES, ()))


def side_numbers(sides: Sequence[Sequence[int]]) -> list[int]:
    """Return the index of each seat's side."""
    numbers = [0] * sum(map(len, sides))
    for number, side in enumerate(sides):
        for seat in side:
            numbers[seat] = number
    return numbers


def has_bouts(rules: Rules) -> bool:
    return all(any("throw in" in phase.questions for phase in deal.phases) for deal in rules.deals)


def has_places(rules: Rules) -> bool:
    return all(any(CLIMB in phase.questions for phase in deal.phases) for deal in rules.deals)
