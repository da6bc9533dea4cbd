"""How moves are spelt and numbered: in records, the protocol, the terminal, RL and the kernel.

A move is spelt by `str`, so the legal moves of one question must differ as text.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from cardcore.model.cards import Card, Suit, card_named, suit_named
from cardcore.model.errors import InputError

Move = Hashable
"""A card, a combination, a bid, a suit or a word: anything immutable that has a text of its own."""

NO_TRUMP = "none"
"""The answer to `trump` that names no suit."""


@dataclass(frozen=True, slots=True)
class Combination:
    """Holds a move of any number of cards. It reads `7H 7S`, or `7H JOKER as 7 7`."""

    cards: tuple[Card, ...]
    kind: str = field(default="", compare=False)
    """Such as `pair` or `run`."""
    rank: int = field(default=0, compare=False)
    """How high it is among those of its kind and size."""
    stands_for: str = ""
    """What its cards count as, where they are wild."""
    action: str = field(default="", compare=False)
    """Its name among a phase's `questions`, which moves that are alike but for their suits may
    share. By default it is its text."""

    def __str__(self) -> str:
        cards = " ".join(map(str, self.cards))
        return f"{cards} as {self.stands_for}" if self.stands_for else cards

    __repr__ = __str__


class Play(NamedTuple):
    """Records a move that was made openly, outside tricks."""

    seat: int
    move: Any


def cards_of(move: object) -> tuple[Card, ...]:
    if isinstance(move, Combination):
        return move.cards
    return (move,) if isinstance(move, Card) else ()


def action_name(move: Move) -> Move:
    """What stands for a move where moves are numbered."""
    return move.action or str(move) if isinstance(move, Combination) else move


class Call(NamedTuple):
    """Says whether a joker is played high, and which suit it names. The move is its `str()`."""

    high: bool
    suit: Suit | None = None

    def __str__(self) -> str:
        return f"{'high' if self.high else 'low'} {self.suit or ''}".strip()


def calls_in(suits: Sequence[Suit]) -> list[str]:
    """The calls that name these suits, the high ones first."""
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
    """Reads a call in any suit, such as `high red`, and lists those of the standard suits."""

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
"""By spelling. The listed ones are in the order in which they are numbered."""


def find_move(text: str, legal: Iterable[Move]) -> Move | None:
    """The one legal move that `text` spells: exactly, in another case, or by its cards alone."""
    spelt = {str(move): move for move in legal}
    if text in spelt:
        return spelt[text]
    alike = [move for word, move in spelt.items() if word.lower() == text.lower()]
    if not alike and (cards := sorted(read_cards(text))):
        alike = [move for move in spelt.values() if sorted(cards_of(move)) == cards]
    return alike[0] if len(alike) == 1 else None


def read_cards(text: str) -> list[Card]:
    """The cards of a move's text, as they may be typed; none if it is anything else."""
    try:
        return [card_named(word) for word in text.partition(" as ")[0].replace(",", " ").split()]
    except InputError:
        return []


def number_moves(
    cards: Iterable[Card], largest_bid: int, declared: Iterable[Move], own_suits: Sequence[Suit]
) -> dict[Move, int]:
    """Number a game's moves, in the order on which trained policies depend."""
    moves: list[Move] = [*cards, *range(largest_bid + 1), *Suit, NO_TRUMP, *CALLS, *declared]
    moves += [*own_suits, *calls_in(own_suits)]
    return {move: number for number, move in enumerate(dict.fromkeys(moves))}
