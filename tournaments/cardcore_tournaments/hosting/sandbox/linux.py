"""Wraps the Linux system calls that Python's `os` lacks."""

import ctypes
import os
from functools import cache

NO_SUID, NO_DEVICES, NO_ATIME = (1 << bit for bit in (1, 2, 10))
AT_CWD, AT_RECURSIVE = -100, 0x8000
_DETACH = 2


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def call(name: str, *arguments: int | str | bytes | None) -> int:
    """Call a function of the C library, and raise OSError if it fails."""
    converted = (
        os.fsencode(value) if isinstance(value, str | bytes) else ctypes.c_long(value or 0)
        for value in arguments
    )
    result: int = getattr(_libc(), name)(*converted)
    if result < 0:
        number = ctypes.get_errno()
        paths = "".join(f" {value}" for value in arguments if isinstance(value, str))
        raise OSError(number, f"{name}{paths}: {os.strerror(number)}")
    return result


def mount_memory(folder: str, options: str) -> None:
    # Access times are off, because a bot could use them to pass information to its next game.
    call("mount", "tmpfs", folder, "tmpfs", NO_SUID | NO_DEVICES | NO_ATIME, options)


def unmount(folder: str) -> None:
    """Detach the topmost mount of a folder, with all that is mounted inside it."""
    call("umount2", folder, _DETACH)


def prctl(option: int, first: int, second: int = 0) -> None:
    call("prctl", option, first, second, 0, 0)
