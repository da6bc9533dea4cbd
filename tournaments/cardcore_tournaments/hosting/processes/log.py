"""Captures what a process prints, for its fault reports."""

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
# Matches the frame at which a stack passes from the bot to the code that called it.
_CALLER = r".*(engine[/\\]bot|hosting[/\\]seats[/\\]\w+)\.py"
# Many builds of Python, such as conda-forge's, lack `os.memfd_create`, though the C library has it.
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_MFD_CLOEXEC = 1


def _nameless_file() -> IO[bytes]:
    """Create a temporary file, in memory if possible, so that a full disk cannot break `print`."""
    create = getattr(_LIBC, "memfd_create", None)
    if create and (descriptor := create(b"log", _MFD_CLOEXEC)) >= 0:
        return open(descriptor, "r+b", buffering=0)
    folder = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    return tempfile.TemporaryFile("a+b", buffering=0, dir=folder)


def _new_file() -> IO[bytes]:
    file = _nameless_file()
    if sys.platform != "win32":
        import fcntl

        # Without this flag, a writer would continue at its old position after a trim.
        fcntl.fcntl(file, fcntl.F_SETFL, os.O_APPEND)
    return file


class Log:
    """An anonymous file for a process's output.

    Unless `kept`, output goes to our standard error.
    """

    def __init__(self, kept: bool = True) -> None:
        self.is_kept, self._file = kept, _new_file() if kept else None
        self.descriptor = self._file.fileno() if self._file else 2

    def write(self, data: bytes) -> None:
        with suppress(OSError):
            os.write(self.descriptor, data)

    def read(self) -> tuple[str, str]:
        """Return the output, shortened in the middle, and any stack that faulthandler wrote."""
        text = self._ends(_TRACE).decode(errors="replace")
        output, *stack = re.split(f"(?={_STACK})", text, maxsplit=1)
        if len(output) > _HEAD + _TAIL:
            output = f"{output[:_HEAD]}\n…\n{output[-_TAIL:]}"
        trace = re.split(_CALLER, "".join(stack), maxsplit=1)[0]
        return output, re.sub(r"Current thread 0x\w+", "Stack", trace)

    def trim(self) -> None:
        """Cut the middle out of a large log, so that a flood of output cannot fill the memory."""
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
            # The writer shares our file position and may still be moving it, so do not seek.
            return os.pread(self._file.fileno(), size, start)
        self._file.seek(start)
        return self._file.read(size)

    def close(self) -> None:
        self.clear()
        if self._file:
            self._file.close()
            self._file = None
