"""The order of attack and defence in bouts, and the limits on an attack."""

from collections.abc import Sequence
from dataclasses import dataclass

Hands = Sequence[object]
"""One value for each seat, which is truthy while that seat holds cards."""


@dataclass(frozen=True)
class Turns:
    """Holds the rules of a bout that do not depend on the suits or ranks of cards."""

    side_of: tuple[int, ...]
    hand_size: int
    throw_in: str
    limit: int
    first_limit: int
    transfer: bool
    most_idle: int
    """The number of consecutive bouts without progress after which the deal is a draw."""

    def _from(self, seat: int) -> range:
        """Return every seat in turn, starting with `seat`, as indices that may be negative."""
        players = len(self.side_of)
        return range(seat % players - players, seat % players)

    def attacker(self, hands: Hands, seat: int) -> int:
        """Return the seat that attacks when it is the turn of `seat`.

        If that seat has no cards, a partner attacks, or failing that the next side.
        """
        side_of = self.side_of
        return next(
            other % len(hands)
            for due in self._from(seat)
            for other in self._from(due)
            if hands[other] and side_of[other] == side_of[due]
        )

    def opponents(self, hands: Hands, seat: int) -> list[int]:
        """Return the opponents of `seat` that hold cards, in turn order. It attacks the first."""
        side_of, side, players = self.side_of, self.side_of[seat], len(hands)
        return [s % players for s in self._from(seat) if hands[s] and side_of[s] != side]

    def attackers(self, hands: Hands, attacker: int, defender: int) -> tuple[int, ...]:
        """Return the seats that may throw in, in the order in which they are asked and draw."""
        others = [seat for seat in self.opponents(hands, defender) if seat != attacker]
        return attacker, *others[: {"all": None, "neighbours": 1, "attacker": 0}[self.throw_in]]

    def drawers(self, attacker: int, defender: int) -> list[int]:
        seats = (seat % len(self.side_of) for seat in self._from(attacker))
        return [*(seat for seat in seats if seat != defender), defender]

    def is_over(self, hands: Hands) -> bool:
        return len({side for side, hand in zip(self.side_of, hands, strict=True) if hand}) < 2
