"""Shared memory and scratch files, through which a process is watched even when it is stuck."""

from __future__ import annotations

import mmap
import os
import re
from contextlib import suppress
from pathlib import Path

from cardcore.referee import IDLE, SEATS

# The numbers on a board. PULSE comes first, because that is where the referee writes.
PULSE, BLOCK, ROTATION, GRACE, ALONE = range(5)
# Values of GRACE: the bot is running, but this time is not its move time.
IMPORTING, COMPILING = 1, 2
# Values of ALONE: the bot that was running needs a process of its own, or all at the table do.
THIS_BOT, EVERY_BOT = 1, 2

TAIL = 1000
_HEAD = 64
_SIZE = _HEAD + SEATS * TAIL
_LOG_LIMIT = 1 << 20


class Board:
    """With no path, it is private to this process."""

    def __init__(self, path: str | None = None, create: bool = False) -> None:
        self.path = path
        if path is None:
            self._memory = mmap.mmap(-1, _SIZE)
        else:
            with open(path, "w+b" if create else "r+b", buffering=0) as file:
                if create:
                    file.write(bytes(_SIZE))
                self._memory = mmap.mmap(file.fileno(), _SIZE)
        self.numbers = memoryview(self._memory)[:_HEAD].cast("q")
        if create or path is None:
            self.reset()

    def file(self, kind: str) -> str:
        """`log` takes what is written to descriptors 1 and 2, and `trace` the stack on a crash."""
        assert self.path is not None
        return f"{self.path}.{kind}"

    def open(self, kind: str) -> int:
        return os.open(self.file(kind), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)

    def reset(self) -> None:
        self._memory[:] = bytes(_SIZE)
        self.numbers[PULSE] = IDLE
        for kind in ("log", "trace") if self.path else ():
            with suppress(FileNotFoundError):
                if os.path.getsize(self.file(kind)):
                    os.truncate(self.file(kind), 0)

    def clear_output(self) -> None:
        self._memory[_HEAD:] = bytes(_SIZE - _HEAD)

    def print(self, seat: int, data: bytes) -> None:
        start, data = _HEAD + seat * TAIL, data[-TAIL:]
        self._memory[start : start + TAIL] = self._memory[start + len(data) : start + TAIL] + data

    def output(self, seat: int) -> str:
        start = _HEAD + seat * TAIL
        printed = self._memory[start : start + TAIL].lstrip(b"\0")
        return (printed + self._tail("log", TAIL)).decode(errors="replace")

    def trace(self) -> str:
        """The stack that faulthandler wrote, down to where the bot was called."""
        text = self._tail("trace", 20 * TAIL).decode(errors="replace")
        lines = []
        for line in re.sub(r"Current thread 0x\w+", "Stack", text).splitlines():
            if re.search(r"cardcore[/\\](referee|bot)\.py|hosting[/\\](seat|worker)\.py", line):
                break
            lines.append(line + "\n")
        return "".join(lines)

    def trim_log(self) -> None:
        """Keep a flood of output from filling the disk."""
        try:
            if os.path.getsize(self.file("log")) > _LOG_LIMIT:
                Path(self.file("log")).write_bytes(self._tail("log", TAIL))
        except OSError:
            return

    def _tail(self, kind: str, size: int) -> bytes:
        if self.path is None:
            return b""
        try:
            with open(self.file(kind), "rb") as file:
                file.seek(max(file.seek(0, os.SEEK_END) - size, 0))
                return file.read(size)
        except OSError:
            return b""
