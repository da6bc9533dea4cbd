"""The standard pieces of an auction in which the seats raise, double or pass."""

from collections import Counter
from collections.abc import Iterable

from cardcore.model.events import Answered, CardPlayed
from cardcore.model.moves import Move
from cardcore.rl.standard import Room
from cardcore.rl.writers import (
    Sight,
    Writer,
    counts,
    flag_by_seat,
    for_each_seat,
    number,
    number_by_seat,
    one_hot,
    one_hot_by_seat,
)

_AUCTION, _PASS, _DOUBLES = "auction", "pass", ("double", "redouble")


class HeardAuction:
    """Summarizes the answers to `auction` that a seat has seen in this deal."""

    def __init__(self, sight: Sight) -> None:
        self.highest: dict[int, Move] = {}
        """Each seat's latest bid."""
        self.holder: int | None = None
        self.stake, self.passed, self.turns = 1, set[int](), Counter[int]()
        for event in sight.view.events:
            if isinstance(event, CardPlayed):
                break
            if isinstance(event, Answered) and event.question == _AUCTION:
                self._hear(event.seat, event.move)

    def _hear(self, seat: int, move: Move) -> None:
        self.turns[seat] += 1
        if move == _PASS:
            self.passed.add(seat)
        elif move in _DOUBLES:
            self.stake *= 2
        else:
            self.holder, self.highest[seat], self.stake = seat, move, 1


def _contract(sight: Sight) -> Move:
    heard: HeardAuction = sight.once(HeardAuction)
    return None if heard.holder is None else heard.highest[heard.holder]


def _turns(sight: Sight) -> Iterable[tuple[int, float]]:
    return [(seat, turns / (turns + 1)) for seat, turns in sight.once(HeardAuction).turns.items()]


def for_auctions(room: Room) -> list[Writer]:
    """Return the writers of the auction's pieces, or an empty list if no phase asks `auction`."""
    if _AUCTION not in room.own_questions:
        return []
    answers = (move for question, moves in room.declared if question == _AUCTION for move in moves)
    bids = [move for move in dict.fromkeys(answers) if move not in (_PASS, *_DOUBLES)]
    kitty_left = number("kitty left", lambda s: "kitty left" in s.view.details)
    called_card = counts("called card", room.cards, lambda s: s.view.called)
    return [
        one_hot("contract", bids, _contract),
        one_hot("stake", (2, 4), lambda s: s.once(HeardAuction).stake),
        *[kitty_left] * ("kitty" in room.own_questions),
        *[called_card] * ("partner" in room.own_questions),
        *for_each_seat(
            room.seats,
            flag_by_seat("declarer", lambda s: (s.once(HeardAuction).holder,)),
            one_hot_by_seat("highest bid", bids, lambda s: s.once(HeardAuction).highest.items()),
            flag_by_seat("has passed", lambda s: s.once(HeardAuction).passed),
            number_by_seat("turns", _turns),
        ),
    ]
