"""What bots in other processes have in common, as the referee sees them."""

from __future__ import annotations

from collections.abc import Callable, MutableSequence
from typing import Any, TypeVar

from cardcore import Bot
from cardcore.referee import IDLE
from cardcore_tournaments.hosting.board import PULSE
from cardcore_tournaments.hosting.watch import Watch

T = TypeVar("T")


class Guest(Bot):
    """Stands at the table for a bot that runs elsewhere, under a watch of its own."""

    watch: Watch

    def __init__(self, pulse: MutableSequence[int]) -> None:
        self._pulse = pulse

    def exchange(self, talk: Callable[..., T], *arguments: Any) -> T:
        """Run `talk` on this bot's clock, and not on the worker's."""
        numbers, beat = self.watch.board.numbers, self._pulse[0]
        numbers[PULSE], self._pulse[0] = beat, IDLE
        try:
            reply = talk(*arguments)
        except EOFError:
            self.watch.stop()
            raise self.watch.failure(self.close(wait=True)) from None
        finally:
            numbers[PULSE] = IDLE
        return reply

    def close(self, wait: bool = False) -> int | None:
        """End the process. With `wait`, give its exit status."""
        raise NotImplementedError
