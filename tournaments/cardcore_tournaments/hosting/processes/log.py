"""Keeps what a process prints, for the reports of its faults."""

import ctypes
import os
import re
import sys
import tempfile
from contextlib import suppress
from typing import IO

_HEAD, _TAIL, _TRACE = 200, 800, 20_000
_LIMIT = 1 << 20
_STACK = r"Fatal Python error: |Stack \(most recent call first\)"
# Where the stack passes from the bot to the code that called it.
_CALLER = r".*(engine[/\\]bot|hosting[/\\]seats[/\\]\w+)\.py"
# Many builds of Python, such as conda-forge's, lack `os.memfd_create`, though the C library has it.
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_MFD_CLOEXEC = 1


def _nameless_file() -> IO[bytes]:
    """Make it in memory where possible, so that a full disk cannot make a bot's `print` fail."""
    create = getattr(_LIBC, "memfd_create", None)
    if create and (descriptor := create(b"log", _MFD_CLOEXEC)) >= 0:
        return open(descriptor, "r+b", buffering=0)
    folder = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    return tempfile.TemporaryFile("a+b", buffering=0, dir=folder)


def _new_file() -> IO[bytes]:
    file = _nameless_file()
    if sys.platform != "win32":
        import fcntl

        # Otherwise a writer would go on at its old position after the file is trimmed.
        fcntl.fcntl(file, fcntl.F_SETFL, os.O_APPEND)
    return file


class Log:
    """Is a nameless file for a process's output. If it is not `kept`, that goes to our own."""

    def __init__(self, kept: bool = True) -> None:
        self.is_kept, self._file = kept, _new_file() if kept else None
        self.descriptor = self._file.fileno() if self._file else 2

    def write(self, data: bytes) -> None:
        with suppress(OSError):
            os.write(self.descriptor, data)

    def read(self) -> tuple[str, str]:
        """The output, with its middle left out, and any stack that faulthandler wrote after it."""
        text = self._ends(_TRACE).decode(errors="replace")
        output, *stack = re.split(f"(?={_STACK})", text, maxsplit=1)
        if len(output) > _HEAD + _TAIL:
            output = f"{output[:_HEAD]}\n…\n{output[-_TAIL:]}"
        trace = re.split(_CALLER, "".join(stack), maxsplit=1)[0]
        return output, re.sub(r"Current thread 0x\w+", "Stack", trace)

    def trim(self) -> None:
        """Keep a flood of output from filling the memory."""
        with suppress(OSError, ValueError):
            if self._file and os.fstat(self._file.fileno()).st_size > _LIMIT:
                tail = self._ends(_TAIL)[_HEAD:]
                self._file.truncate(_HEAD)
                self.write(tail)

    def clear(self) -> None:
        if self._file:
            with suppress(OSError):
                self._file.truncate(0)
                self._file.seek(0)

    def _ends(self, tail: int) -> bytes:
        if not self._file:
            return b""
        with suppress(OSError, ValueError):
            size = os.fstat(self._file.fileno()).st_size
            return self._part(0, _HEAD) + self._part(max(size - tail, _HEAD), tail)
        return b""

    def _part(self, start: int, size: int) -> bytes:
        assert self._file
        if sys.platform != "win32":
            # The writer shares our position in the file, and may still be moving it.
            return os.pread(self._file.fileno(), size, start)
        self._file.seek(start)
        return self._file.read(size)

    def close(self) -> None:
        self.clear()
        if self._file:
            self._file.close()
            self._file = None
