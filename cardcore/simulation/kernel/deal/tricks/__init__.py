"""Plays the tricks of a deal."""

from cardcore.simulation.kernel.deal.tricks.duties import legal_cards
from cardcore.simulation.kernel.deal.tricks.first_lead import first_leader, start_play
from cardcore.simulation.kernel.deal.tricks.plays import (
    beaters_of,
    calls_for,
    face_of,
    is_among,
    is_high,
    named_suit,
    split,
    takes_lead,
)
from cardcore.simulation.kernel.deal.tricks.taking import play
from cardcore.simulation.kernel.deal.tricks.winners import (
    captured_points,
    is_unwon_after,
    winner_after,
)

__all__ = [
    "beaters_of", "calls_for", "captured_points", "face_of", "first_leader", "is_among",
    "is_high",
    "is_unwon_after", "legal_cards", "named_suit", "play", "split", "start_play", "takes_lead",
    "winner_after",
]  # fmt: skip
