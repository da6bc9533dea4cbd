"""Prevents two processes from writing to one results file or league at the same time."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from cardcore import InputError


@contextmanager
def runner_lock(path: Path, busy: str = "") -> Iterator[None]:
    """Lock an empty file beside `path`. The system releases the lock even if this process dies.

    Raises InputError if the lock is taken. `busy` replaces the default message, which is about a
    run's results file.
    """
    file = Path(f"{os.path.realpath(path)}.lock")
    lock = FileLock(file, timeout=0)
    try:
        if file.exists() and file.stat().st_size:
            raise InputError(f"Cannot lock {path}: {file} is in the way. Move or rename that file.")
        file.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        advice = "Wait for that run to end, or choose another --out."
        raise InputError(busy or f"{path} is in use by another run. {advice}") from None
    except OSError as error:
        advice = "" if busy else " Choose another --out."
        raise InputError(f"Cannot write to {path}: {error}.{advice}") from None
    try:
        yield
    finally:
        with suppress(OSError):
            file.unlink()
        lock.release()
