"""Records which files a bot reads as it loads."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

_recorders: list[set[str]] = []


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if _recorders and event == "open":
        path, _, flags = arguments
        if isinstance(path, str | bytes | os.PathLike) and not flags & (os.O_WRONLY | os.O_RDWR):
            _recorders[-1].add(os.path.abspath(os.fsdecode(path)))


@cache
def _listen() -> None:
    # An audit hook cannot be removed, so one serves for the life of the process.
    sys.addaudithook(_note)


@contextmanager
def files_read(wanted: bool) -> Iterator[set[str]]:
    """Give a set that gains the full path of each file that Python opens for reading alone."""
    if wanted:
        _listen()
    _recorders.append(paths := set[str]())
    try:
        yield paths
    finally:
        _recorders.pop()
