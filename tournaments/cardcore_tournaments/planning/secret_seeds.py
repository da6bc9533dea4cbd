"""Draws the seeds that nobody has chosen, and tells them from chosen ones."""

import secrets

# Too many to try them all, and small enough to be exact in any JSON reader.
_DRAWN = range(10**11, 2**53)


def draw_seed() -> int:
    return _DRAWN.start + secrets.randbelow(_DRAWN.stop - _DRAWN.start)


def is_drawn(seed: int) -> bool:
    """Tell whether `draw_seed` can give this seed. The seeds that people type are smaller."""
    return seed in _DRAWN
