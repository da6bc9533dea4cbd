"""Holds what belongs to one person at the table."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from cardcore import View

MESSAGES_A_SECOND, BURST = 10, 40


@dataclass
class RateLimit:
    """Is a token bucket, which allows a burst of messages and then a steady rate."""

    tokens: float = BURST
    updated: float = field(default_factory=time.monotonic)

    def allows(self) -> bool:
        """Take a token, if there is one."""
        now = time.monotonic()
        self.tokens = min(self.tokens + (now - self.updated) * MESSAGES_A_SECOND, BURST)
        self.updated = now
        if self.tokens < 1:
            return False
        self.tokens -= 1
        return True

    def refund(self) -> None:
        self.tokens += 1


@dataclass
class Mailbox:
    """Passes a seat's latest picture of the table from the game's thread to the server's."""

    secret: str = field(default_factory=lambda: secrets.token_urlsafe(18))
    limit: RateLimit = field(default_factory=RateLimit)
    latest: str = ""
    """The picture as JSON. It is complete, so a page that reconnects needs nothing else."""
    listeners: list[Callable[[], object]] = field(default_factory=list)
    """A function for each open connection, which wakes it."""

    def post(self, text: str) -> None:
        # A move that this seat does not see changes nothing, so the seat cannot even count them.
        if text != self.latest:
            self.latest = text
            for wake in [*self.listeners]:
                wake()


@dataclass
class Guest:
    """Records where one person stands in the game. Only the game's thread changes it."""

    seat: int
    mailbox: Mailbox = field(default_factory=Mailbox)
    turn: int = 0
    """The number of this person's latest question or pause. An answer must name it."""
    asked: View | None = None
    """The view in which the person is being asked for a move, if they are."""
    move: Any = None
    must_confirm: bool = False
    """Whether the next deal or game waits for this person."""
    hint: dict[str, Any] | None = None
    review: dict[str, Any] | None = None
    sheet: list[dict[str, Any]] = field(default_factory=list)
    """The score sheet's row for each finished deal."""
