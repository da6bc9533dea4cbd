"""The interface between the runner and the pools that play its blocks."""

import os
from typing import Any, Protocol


class Pending(Protocol):
    """The future result of a request to a pool."""

    def result(self) -> Any: ...
    def cancel(self) -> Any: ...


class Pool(Protocol):
    """Takes requests to check bots and to play blocks."""

    task_seconds: float
    """The target duration of a request: long enough to repay its overhead, but no longer."""

    @property
    def size(self) -> int:
        """The number of requests that the pool can work on at once."""

    def submit(self, request: str, argument: Any) -> Pending:
        """Submit a request: `check` with an entrant's number, or `play` with a list of blocks."""

    def close(self) -> None: ...


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
