"""Writes files and folders atomically."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def drafting(path: Path, draft: Path | None = None) -> Iterator[Path]:
    """Yield a hidden path for a new file or folder, and rename that to `path` on success."""
    draft = draft or path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        yield draft
        draft.replace(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes, draft: Path | None = None) -> None:
    """Write a file atomically: a reader sees either the old contents or all the new contents.

    The temporary file `draft` has a fixed name, so the next write cleans up after a killed process.
    """
    draft = draft or path.with_name(f".{path.name}.draft")
    with drafting(path, draft), draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
