"""Records which files the bots of a worker open, so that a resumed run can check their data."""

import builtins
import io
import os
from collections.abc import Callable
from typing import Any

from cardcore_tournaments.storage.blocks import FileUse

_MOST_USES = 2000


class FileLog:
    """Wraps Python's `open`, since an audit hook would slow down `id` and so `deepcopy`."""

    def __init__(self, bot_now: Callable[[], str | None]) -> None:
        """Set up the log. `bot_now` returns the name of the running file bot, or None."""
        self._bot_now, self._open = bot_now, builtins.open
        self._seen: set[FileUse] = set()
        self._new: list[FileUse] = []

    def install(self) -> None:
        vars(builtins)["open"] = vars(io)["open"] = self

    def remove(self) -> None:
        vars(builtins)["open"] = vars(io)["open"] = self._open

    def __call__(self, file: Any, mode: str = "r", *args: Any, **keywords: Any) -> Any:
        opened = self._open(file, mode, *args, **keywords)
        if not isinstance(file, int) and len(self._seen) < _MOST_USES and (bot := self._bot_now()):
            use = FileUse(bot, os.path.abspath(os.fsdecode(file)), bool({*mode} & {*"wax+"}))
            if use not in self._seen:
                self._seen.add(use)
                self._new.append(use)
        return opened

    def take_news(self) -> tuple[FileUse, ...]:
        """Return the file uses recorded since the last call."""
        news, self._new = self._new, []
        return tuple(news)
