"""Draws random seeds, and distinguishes them from the seeds that users choose."""

import secrets

# This range is too large to search, but its numbers are exact in any JSON reader.
_DRAWN = range(10**11, 2**53)


def draw_seed() -> int:
    return _DRAWN.start + secrets.randbelow(_DRAWN.stop - _DRAWN.start)


def is_drawn(seed: int) -> bool:
    """Return whether `draw_seed` can return this seed. Seeds that people type are smaller."""
    return seed in _DRAWN
