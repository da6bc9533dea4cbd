"""The names of a bout's questions, piles and notes, and a snapshot of a bout built from them."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Self

from cardcore import Card

ATTACK, DEFEND, THROW_IN, TRANSFER = "attack", "defend", "throw in", "transfer"
"""The names of the questions. `attack` is also a pile, and `transfer` an answer to `defend`."""
TAKE, PASS = "take", "pass"
DEFENCE, BEATEN = "defence", "beaten"
ATTACKERS, DEFENDER, IDLE = "attackers", "defender", "idle_bouts"


class Bout(NamedTuple):
    """Holds the public facts of the bout in progress. Cards are in the order of play."""

    attackers: tuple[int, ...]
    defender: int
    idle: int
    attack: tuple[Card, ...]
    defence: tuple[Card, ...]

    @classmethod
    def read(cls, notes: Mapping[str, Any], pile: Callable[[str], Any]) -> Self:
        piles = pile(ATTACK)[::-1], pile(DEFENCE)[::-1]
        return cls(notes[ATTACKERS], notes[DEFENDER], notes.get(IDLE, 0), *piles)

    @property
    def unbeaten(self) -> tuple[Card, ...]:
        """The attacking cards that have not been beaten.

        If there are any when a seat is asked to throw in, the defender has chosen to take.
        """
        return self.attack[len(self.defence) :]

    @property
    def ranks(self) -> set[int]:
        return {card.rank for card in self.attack + self.defence}
