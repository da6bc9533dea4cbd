"""What a worker is told: the job once, and then blocks to play."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from cardcore.seeds import derive
from cardcore_tournaments.entrants import Entrant
from cardcore_tournaments.hosting.watch import Limits


@dataclass(frozen=True)
class Job:
    config: dict[str, Any]
    """Compiled rules do not pickle, so each process compiles its own."""
    players: int
    entrants: tuple[Entrant, ...]
    limits: Limits
    isolation: str


class Block(NamedTuple):
    number: int
    table: tuple[int, ...]
    """The entrant in each seat for the first game."""
    seed: int


def seated(table: tuple[int, ...], rotation: int) -> tuple[int, ...]:
    return table[rotation:] + table[:rotation]


def bot_seed(block_seed: int, rotation: int, seat: int) -> int:
    return derive(block_seed, "bot", rotation, seat)
