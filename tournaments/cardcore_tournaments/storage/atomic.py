"""Replaces a file atomically."""

import os
from pathlib import Path


def write_atomically(path: Path, data: bytes, draft: Path | None = None) -> None:
    """Write a file so that a reader sees either its earlier contents or all of the new ones.

    The `draft` has a fixed name, so the next write removes one that a killed process has left.
    """
    draft = draft or path.with_name(f".{path.name}.draft")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
