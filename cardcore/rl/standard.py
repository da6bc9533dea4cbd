"""The standard pieces of an observation. Users have trained on their order, so it never changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from cardcore.model.cards import Card, Suit
from cardcore.model.moves import CALLS, Move, action_name, calls_in, cards_of
from cardcore.rl.pieces import Sight, Writer, counts, for_each_seat, number, one_hot, squashed

QUESTIONS = ("bid", "play", "trump", "call", "pass")
TOTAL_SCALE = 100
"""In layout 2, the total that reads as 0.75."""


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
        counts("hand", room.cards, lambda s, _: s.view.hand),
        counts("aside", room.cards, lambda s, _: s.view.aside),
        counts("passed", room.cards, _passed),
        *for_each_seat(
            room.seats,
            one_hot("trick", room.cards, lambda s, seat: s.trick.get(seat)),
            counts("played", room.cards, lambda s, seat: s.played[seat]),
            counts("shown", room.cards, lambda s, seat: s.shown[seat]),
        ),
    ]


def _passed(sight: Sight, _: int) -> list[Card]:
    # A plugin may keep anything under this name, such as the seats that have passed in an auction.
    passed = sight.notes.get("passed")
    cards = passed if isinstance(passed, tuple | frozenset) else ()
    return [card for card in cards if isinstance(card, Card)]


def numbers(room: Room, layout: int) -> list[Writer]:
    tricks = range(room.most + 1)
    block = [
        number("dealt", lambda s, seat: seat == s.view.dealer),
        number("leads", lambda s, seat: seat == s.view.leader),
        number("standing", lambda s, seat: (s.totals[seat] / s.spread + 1) / 2),
        one_hot("bid", tricks, lambda s, seat: s.bids[seat]),
        one_hot("won", tricks, lambda s, seat: s.won[seat]),
        counts("voids", Suit, lambda s, seat: s.voids[seat]),
        one_hot("call", CALLS, lambda s, seat: s.calls.get(seat)),
    ]
    if layout == 2:
        block += [
            number("present", lambda s, seat: 1),
            number("partner", lambda s, seat: seat in s.once(_partners)),
            number("takes passes", lambda s, seat: seat == s.once(_taker_of_passes)),
            number("total", lambda s, seat: squashed(s.totals[seat], TOTAL_SCALE)),
        ]
    return [
        one_hot("question", QUESTIONS, lambda s, _: s.view.question),
        one_hot("trump", Suit, lambda s, _: s.view.trump),
        number("hand size", lambda s, _: s.view.hand_size / room.most),
        number("tricks", lambda s, _: len(s.view.tricks) / room.most),
        number("deal", _place_in_schedule),
        *for_each_seat(room.seats, *block),
    ]


def _partners(sight: Sight) -> tuple[int, ...]:
    return sight.view.partners


def _taker_of_passes(sight: Sight) -> int | None:
    step, view = sight.notes.get("pass_step"), sight.view
    return (view.seat + int(step)) % view.players if isinstance(step, Integral) else None


def _place_in_schedule(sight: Sight, _: int) -> float:
    deals = len(sight.view.rules.deals)
    return len(sight.view.history) % deals / deals


def planes_beyond_tricks(room: Room) -> list[Writer]:
    return [
        counts("discarded", room.cards, lambda s, _: s.view.discarded),
        counts("under stock", room.cards, lambda s, _: s.view.under_stock),
        counts("cards to beat", room.cards, lambda s, _: cards_of(_move_to_beat(s))),
    ]


def numbers_beyond_tricks(room: Room) -> list[Writer]:
    # A word such as `pass` shows in no plane. The names of combinations hold digits or spaces.
    words = [m for _, moves in room.declared for m in moves if isinstance(m, str) and m.isalpha()]
    return [
        one_hot("own question", room.own_questions, lambda s, _: s.view.question),
        number("stock", lambda s, _: s.view.stock_size / len(s.view.rules.deck.cards)),
        *for_each_seat(
            room.seats,
            number("held", lambda s, seat: s.once(_held)[seat] / len(s.view.rules.deck.cards)),
            number("on my side", lambda s, seat: seat in s.once(_partners)),
            number("sits out", lambda s, seat: seat in s.view.sitting_out),
            number("to be beaten", _is_to_be_beaten),
            number("played for", lambda s, seat: seat == s.view.acting_for),
            one_hot("word", dict.fromkeys(words), lambda s, seat: s.once(_latest).get(seat)),
        ),
        one_hot("action to beat", room.actions, lambda s, _: action_name(_move_to_beat(s))),
    ]


def _move_to_beat(sight: Sight) -> Any:
    return sight.view.to_beat and sight.view.to_beat.move


def _is_to_be_beaten(sight: Sight, seat: int) -> bool:
    return bool(sight.view.to_beat and sight.view.to_beat.seat == seat)


def _held(sight: Sight) -> tuple[int, ...]:
    return sight.view.held


def _latest(sight: Sight) -> dict[int, Move]:
    return dict(sight.view.plays)


def for_own_suits(room: Room, suits: Sequence[Suit]) -> list[Writer]:
    return [
        one_hot("own trump", suits, lambda s, _: s.view.trump),
        *for_each_seat(
            room.seats,
            counts("own voids", suits, lambda s, seat: s.voids[seat]),
            one_hot("own call", calls_in(suits), lambda s, seat: s.calls.get(seat)),
        ),
    ]
