"""The standard pieces of an observation. Trained policies depend on their order, so it is fixed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from numbers import Integral
from typing import Any

from cardcore.model.cards import Card, Suit
from cardcore.model.moves import CALLS, Move, action_name, calls_in, cards_of
from cardcore.rl.writers import (
    Sight,
    Writer,
    counts,
    counts_by_seat,
    flag_by_seat,
    for_each_seat,
    number,
    number_by_seat,
    one_hot,
    one_hot_by_seat,
    played_by_seat,
    squashed,
)

QUESTIONS = ("bid", "play", "trump", "call", "pass")
TOTAL_SCALE = 100
"""The total that layout 2 encodes as 0.75."""


@dataclass(frozen=True)
class Room:
    """Says what an observation has room for."""

    seats: int
    most: int
    """The most tricks that a deal can have."""
    cards: Sequence[Card]
    actions: Sequence[Move]
    declared: Sequence[tuple[str, Sequence[Move]]]
    """The questions that the phases declare, each with its answers."""

    @property
    def own_questions(self) -> list[str]:
        return [*dict.fromkeys(q for q, _ in self.declared if q not in QUESTIONS)]


def planes(room: Room) -> list[Writer]:
    return [
        counts("hand", room.cards, lambda s: s.view.hand),
        counts("aside", room.cards, lambda s: s.view.aside),
        counts("passed", room.cards, _passed),
        *for_each_seat(
            room.seats,
            one_hot_by_seat("trick", room.cards, _trick),
            played_by_seat("played", room.cards),
            counts_by_seat("shown", room.cards, lambda s: enumerate(s.view.shown)),
        ),
    ]


def _passed(sight: Sight) -> Sequence[Card]:
    # A plugin may keep anything under this name, such as the seats that have passed in an auction.
    if not isinstance(passed := sight.view.notes.get("passed"), (tuple, frozenset)):
        return ()
    return [card for card in passed if isinstance(card, Card)]


def _trick(sight: Sight) -> Iterable[tuple[int, Card]]:
    view = sight.view
    return zip(view.trick_order, view.trick, strict=False) if view.trick else ()


def numbers(room: Room, layout: int) -> list[Writer]:
    tricks = range(room.most + 1)
    block = [
        flag_by_seat("dealt", lambda s: (s.view.dealer,)),
        flag_by_seat("leads", lambda s: (s.view.leader,)),
        number_by_seat("standing", lambda s: _standings(s.view.totals)),
        one_hot_by_seat("bid", tricks, lambda s: enumerate(s.view.bids)),
        one_hot_by_seat("won", tricks, lambda s: enumerate(s.view.won)),
        counts_by_seat("voids", Suit, _voids),
        one_hot_by_seat("call", CALLS, calls_by_seat),
    ]
    if layout == 2:
        block += [
            flag_by_seat("present", lambda s: range(s.view.players)),
            flag_by_seat("partner", lambda s: s.view.partners),
            flag_by_seat("takes passes", _taker_of_passes),
            number_by_seat("total", _totals),
        ]
    return [
        one_hot("question", QUESTIONS, lambda s: s.view.question),
        one_hot("trump", Suit, lambda s: s.view.trump),
        number("hand size", lambda s: s.view.hand_size / room.most),
        number("tricks", lambda s: len(s.view.tricks) / room.most),
        number("deal", _place_in_schedule),
        *for_each_seat(room.seats, *block),
    ]


@lru_cache(maxsize=4096)
def _standings(totals: tuple[Any, ...]) -> tuple[Any, ...]:
    spread = max(map(abs, totals)) or 1
    return tuple((seat, (total / spread + 1) / 2) for seat, total in enumerate(totals))


def _totals(sight: Sight) -> list[tuple[int, Any]]:
    totals: Sequence[Any] = sight.view.totals
    return [(seat, squashed(total, TOTAL_SCALE)) for seat, total in enumerate(totals)]


def _voids(sight: Sight) -> Iterable[tuple[int, frozenset[Suit]]]:
    view = sight.view
    return enumerate(view.voids) if view.tricks or view.trick else ()


def calls_by_seat(sight: Sight) -> Iterable[tuple[int, str]]:
    """Return the seats that have made a call in this trick, each with its call."""
    view = sight.view
    return {view.trick_order[place]: call for place, call in view.calls}.items()


def _taker_of_passes(sight: Sight) -> tuple[int, ...]:
    step, view = sight.view.notes.get("pass_step"), sight.view
    return ((view.seat + int(step)) % view.players,) if isinstance(step, Integral) else ()


def _place_in_schedule(sight: Sight) -> float:
    deals = len(sight.view.rules.deals)
    return len(sight.view.history) % deals / deals


def planes_beyond_tricks(room: Room) -> list[Writer]:
    return [
        counts("discarded", room.cards, lambda s: s.view.discarded),
        counts("under stock", room.cards, lambda s: s.view.under_stock),
        counts("cards to beat", room.cards, lambda s: cards_of(_move_to_beat(s))),
    ]


def numbers_beyond_tricks(room: Room) -> list[Writer]:
    # A word such as `pass` shows in no plane. The names of combinations hold digits or spaces.
    words = [m for _, moves in room.declared for m in moves if isinstance(m, str) and m.isalpha()]
    return [
        one_hot("own question", room.own_questions, lambda s: s.view.question),
        number("stock", lambda s: s.view.stock_size / s.deck_size),
        *for_each_seat(
            room.seats,
            number_by_seat("held", lambda s: enumerate([n / s.deck_size for n in s.view.held])),
            flag_by_seat("on my side", lambda s: s.view.partners),
            flag_by_seat("sits out", lambda s: s.view.sitting_out),
            flag_by_seat("to be beaten", _seat_to_beat),
            flag_by_seat("played for", lambda s: (s.view.acting_for,)),
            one_hot_by_seat("word", dict.fromkeys(words), lambda s: s.tally.words.items()),
        ),
        one_hot("action to beat", room.actions, lambda s: action_name(_move_to_beat(s))),
    ]


def _move_to_beat(sight: Sight) -> Any:
    return (play := sight.view.to_beat) and play.move


def _seat_to_beat(sight: Sight) -> tuple[Any, ...]:
    return (play.seat,) if (play := sight.view.to_beat) else ()


def for_own_suits(room: Room, suits: Sequence[Suit]) -> list[Writer]:
    return [
        one_hot("own trump", suits, lambda s: s.view.trump),
        *for_each_seat(
            room.seats,
            counts_by_seat("own voids", suits, _voids),
            one_hot_by_seat("own call", calls_in(suits), calls_by_seat),
        ),
    ]


def for_special_cards(room: Room, trumps: Sequence[Suit]) -> list[Writer]:
    """Return the writers for trumps that are not suits, and for calls that are not a joker's."""
    answers = [move for question, moves in room.declared if question == "call" for move in moves]
    calls = [call for call in dict.fromkeys(answers) if call not in CALLS]
    writers = [
        one_hot("special trump", trumps, lambda s: s.view.trump),
        *for_each_seat(
            room.seats,
            counts_by_seat("special voids", trumps, _voids),
            one_hot_by_seat("special call", calls, calls_by_seat),
        ),
    ]
    return [writer for writer in writers if writer.labels]
