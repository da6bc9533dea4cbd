"""Formats the deal details that the shipped rules record, with names in place of seats.

A plugin may use the same key for a value of another shape. Such a value is left unchanged.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from cardcore.engine.record import DealRecord
from cardcore.model.events import Changed

AUCTION = "auction"
CONTRACT_KEYS = ("contract", "denomination", "stake", "value")
_SEATS = ("declarer", "maker", "places", "blind", "blind nil", "opted out")
_BY_SEAT = ("points", "honours", "bags")
_STAKES = {2: "doubled", 4: "redoubled"}


def seats_in(value: Any, players: int) -> tuple[int, ...]:
    """Return the seats that a value lists, or an empty tuple if it is anything else."""
    seats = value if isinstance(value, tuple) else (value,)
    return seats if all(type(seat) is int and 0 <= seat < players for seat in seats) else ()


def contract_text(details: Mapping[str, Any], said: Collection[Any]) -> str:
    """Return the contract, such as `8 hearts, doubled`, or "". `said` has the auction's moves."""
    level, word, stake, value = map(details.get, CONTRACT_KEYS)
    if type(level) is not int:
        return ""
    # A special bid, such as a misère, goes by its name alone.
    parts = [str(level if word is None else word if word in said else f"{level} {word}")]
    if stake not in (None, 1):
        parts.append(_STAKES.get(stake, f"at a stake of {stake}"))
    return ", ".join(parts + [f"worth {value}"] * (value is not None))


def with_names(
    details: Mapping[str, Any], names: Sequence[str], said: Collection[Any] = ()
) -> dict[str, Any]:
    """Return the details with names in place of seats, and the contract's keys merged into one."""
    named = dict(details)
    for key, value in details.items():
        if key in _SEATS and (seats := seats_in(value, len(names))):
            named[key] = ", ".join(names[seat] for seat in seats)
        elif key in _BY_SEAT and isinstance(value, tuple) and len(value) == len(names):
            named[key] = ", ".join(map("{} {}".format, names, value))
    if contract := contract_text(details, said):
        named["contract"] = contract
        return {key: value for key, value in named.items() if key not in CONTRACT_KEYS[1:]}
    if details.get("declarer", 0) is None:
        named.pop("contract", None)
    return named


def may_number_seats(details: Mapping[str, Any], players: int) -> bool:
    """Return whether `with_names` leaves any detail with a number that could be a seat."""

    def has_seat(value: Any) -> bool:
        is_many = isinstance(value, tuple)
        return any(map(has_seat, value)) if is_many else bool(seats_in(value, players))

    left = with_names(details, [""] * players)
    return any(has_seat(value) for key, value in left.items() if key != "carried")


def all_sit_out(sitting_out: Iterable[int], players: int) -> bool:
    """Return whether every seat sits out, which is how the rules void a deal."""
    return len({*sitting_out}) == players


def is_void(deal: DealRecord) -> bool:
    """Return whether the deal was thrown in before any trick."""
    changes = (e for e in deal.events if isinstance(e, Changed) and e.field == "sitting_out")
    return not deal.result.tricks and any(all_sit_out(e.value, len(deal.dealt)) for e in changes)
