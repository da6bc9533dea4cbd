"""The piles in which cards lie, and their names."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Final, Literal

from cardcore.model.errors import RuleError
from cardcore.model.events import Audience
from cardcore.model.limits import MAX_PLAYERS
from cardcore.model.wording import suggest

HAND: Final = "hand"
DISCARDS: Final = "discards"
PASSING: Final = "passing"
TURNED: Final = "turned"
STOCK: Final = "stock"
UNDER_STOCK: Final = "under stock"
TRICK: Final = "trick"
TAKEN: Final = "taken"
PLAYED: Final = "played"
ASIDE: Final = "aside"
REMOVED: Final = "removed"
WHOLE_STOCK: Final = (TURNED, STOCK, UNDER_STOCK)
"""The piles from which `State.draw` takes cards, in that order."""
_HANDS: Final = [f"{HAND} {seat}" for seat in range(MAX_PLAYERS)]
_HOLDERS: Final = {name: seat for seat, name in enumerate(_HANDS)}


@dataclass(frozen=True)
class Pile:
    """Declares a plugin's own pile of cards, which is empty when a deal begins."""

    name: str
    seen_by: Literal["all", "owner", "nobody"] = "nobody"
    per_seat: bool = False
    """If true, each seat has its own pile, with a name such as `melds 2`."""
    covers: str = ""
    """The name of another pile. The two piles are shown in pairs of cards, from the bottom."""

    def __post_init__(self) -> None:
        if not self.name or owner_of(self.name) is not None:
            raise RuleError(
                f"'{self.name}' cannot name a pile. For one at each seat, set per_seat=True."
            )
        if self.seen_by not in ("all", "nobody", "owner" if self.per_seat else "all"):
            raise RuleError(
                f"The pile '{self.name}' cannot be seen by {self.seen_by!r}. "
                "Write 'all' or 'nobody', or 'owner' with per_seat=True."
            )

    def names(self, players: int) -> list[str]:
        """Return the pile's name in a list, or one name for each seat if it is `per_seat`."""
        return [f"{self.name} {seat}" for seat in range(players)] if self.per_seat else [self.name]


@cache
def owner_of(pile: str) -> int | None:
    """Return the seat that owns this pile, or None."""
    last = pile.rpartition(" ")[2]
    return int(last) if last.isdecimal() else None


def hand_of(seat: int) -> str:
    """Return the name of a seat's hand."""
    return _HANDS[seat]


def holder_of(pile: str) -> int | None:
    """Return the seat whose hand this is, or None for any other pile."""
    return _HOLDERS.get(pile)


BUILT_IN_PILES: Final = (
    *(Pile(name, "owner", per_seat=True) for name in (HAND, DISCARDS, PASSING)),
    *(Pile(name, "all") for name in (TURNED, UNDER_STOCK, TRICK, TAKEN, PLAYED, ASIDE)),
    *(Pile(name) for name in (STOCK, REMOVED)),
)


@cache
def audiences(declared: tuple[Pile, ...], players: int) -> dict[str, Audience]:
    """Return a dict from each pile's name to the seats that can see it when a deal begins."""
    found: dict[str, Audience] = {}
    for pile in (*BUILT_IN_PILES, *declared):
        for seat, name in enumerate(pile.names(players)):
            if name in found:
                raise RuleError(f"There is a pile named '{name}' already. Choose another name.")
            found[name] = {"all": None, "owner": (seat,), "nobody": ()}[pile.seen_by]
    shared = [pile.name for pile in declared if pile.seen_by == "all" and not pile.per_seat]
    free = [pile.name for pile in declared if pile.name in shared and not pile.covers]
    for pile in declared:
        if pile.covers and not (pile.name in shared and pile.covers in free):
            raise RuleError(
                f"The pile '{pile.name}' cannot cover '{pile.covers}'. Declare both as seen by "
                "all and not per seat, and cover a pile only once."
            )
        free = [name for name in free if name != pile.covers]
    return found


def pile_named(pile: str | int, names: Collection[str]) -> str:
    """Return the validated name of a pile. A seat number means that seat's hand."""
    name = pile if isinstance(pile, str) else f"{HAND} {pile}"
    if name not in names:
        raise ValueError(
            f"There is no pile '{name}'; a plugin declares its own in cardcore_piles. "
            + suggest(name, names)
        )
    return name


def audience_of(seats: Iterable[int] | None, players: int) -> Audience:
    """Return these seats sorted, or None if they are all the seats."""
    if seats is None:
        return None
    if isinstance(seats, str) or not isinstance(seats, Iterable):
        raise ValueError(f"Give a list of seats, such as [0] or range(players), not {seats!r}.")
    chosen = tuple(sorted({seat % players for seat in seats}))
    return None if len(chosen) == players else chosen
