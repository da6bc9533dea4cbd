"""The text and the numbering of moves, for records, the protocol, the terminal, RL and the kernel.

A move's text is `str(move)`, so the legal moves of one question must all have different text.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from cardcore.model.cards import Card, Suit, card_named, suit_named
from cardcore.model.errors import InputError

Move = Hashable
"""A card, combination, bid, suit or word. Any immutable value with a distinct `str()` will do."""

NO_TRUMP = "none"
"""The answer to `trump` that names no suit."""


@dataclass(frozen=True, slots=True)
class Combination:
    """Represents a move of any number of cards. It prints as `7H 7S`, or `7H JOKER as 7 7`."""

    cards: tuple[Card, ...]
    kind: str = field(default="", compare=False)
    """The kind of combination, such as `pair` or `run`."""
    rank: int = field(default=0, compare=False)
    """Its rank among combinations of the same kind and size."""
    stands_for: str = ""
    """What the cards count as, if some of them are wild."""
    action: str = field(default="", compare=False)
    """Its name in the phase's `questions`, which defaults to its text.

    Moves that differ only in their suits may share a name.
    """

    def __str__(self) -> str:
        cards = " ".join(map(str, self.cards))
        return f"{cards} as {self.stands_for}" if self.stands_for else cards

    __repr__ = __str__


class Play(NamedTuple):
    """Records a public move made outside trick play, and the seat that made it."""

    seat: int
    move: Any


def cards_of(move: object) -> tuple[Card, ...]:
    """Return the cards that a move consists of, if any."""
    if isinstance(move, Combination):
        return move.cards
    return (move,) if isinstance(move, Card) else ()


def action_name(move: Move) -> Move:
    """Return the key under which a move is numbered as an action."""
    return move.action or str(move) if isinstance(move, Combination) else move


class Call(NamedTuple):
    """Describes a joker's call: high or low, and the suit named. The move is `str(call)`."""

    high: bool
    suit: Suit | None = None

    def __str__(self) -> str:
        return f"{'high' if self.high else 'low'} {self.suit or ''}".strip()


def calls_in(suits: Sequence[Suit]) -> list[str]:
    """Return the calls that name these suits, high calls first."""
    return [str(Call(high, suit)) for high in (True, False) for suit in suits]


@lru_cache(maxsize=1024)
def _read_call(text: object) -> Call | None:
    height, _, suit = str(text).partition(" ")
    with suppress(InputError):
        if height in ("high", "low"):
            call = Call(height == "high", suit_named(suit) if suit else None)
            return call if str(call) == text else None
    return None


class _Calls(Mapping[str, Call]):
    """Maps a call's text, such as `high red`, to a `Call`. It iterates over standard suits only."""

    _listed = ("high", "low", *calls_in([*Suit]))

    def __getitem__(self, text: str) -> Call:
        if call := _read_call(text):
            return call
        raise KeyError(text)

    def __iter__(self) -> Iterator[str]:
        return iter(self._listed)

    def __len__(self) -> int:
        return len(self._listed)


CALLS = _Calls()
"""Maps the text of a call to its `Call`. Iteration follows the order of the calls' actions."""


def find_move(text: str, legal: Iterable[Move]) -> Move | None:
    """Return the legal move that `text` names, or None if there is no unique match.

    The text may match exactly, ignoring case, or by its cards alone.
    """
    spelt = {str(move): move for move in legal}
    if text in spelt:
        return spelt[text]
    alike = [move for word, move in spelt.items() if word.lower() == text.lower()]
    if not alike and (cards := sorted(read_cards(text))):
        alike = [move for move in spelt.values() if sorted(cards_of(move)) == cards]
    return alike[0] if len(alike) == 1 else None


def read_cards(text: str) -> list[Card]:
    """Parse the cards in a move's text. Return an empty list if the text is not cards."""
    try:
        return [card_named(word) for word in text.partition(" as ")[0].replace(",", " ").split()]
    except InputError:
        return []


def number_moves(
    cards: Iterable[Card], largest_bid: int, declared: Iterable[Move], own_suits: Sequence[Suit]
) -> dict[Move, int]:
    """Number a game's moves. Trained policies depend on this order, so it must not change."""
    moves: list[Move] = [*cards, *range(largest_bid + 1), *Suit, NO_TRUMP, *CALLS, *declared]
    moves += [*own_suits, *calls_in(own_suits)]
    return {move: number for number, move in enumerate(dict.fromkeys(moves))}
