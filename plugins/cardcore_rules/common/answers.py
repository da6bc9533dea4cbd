"""The types of the functions with which hooks answer."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from cardcore import Card, DealResult, Position, State

Adjustment = Callable[[Sequence[DealResult]], Sequence[int]]
BatchForm = Mapping[str, object]
"""A rule as data, with which batches of games play it in compiled code."""
FirstDealer = Callable[[Iterator[Sequence[Card]]], int]
LegalBids = Callable[[State], Sequence[int]]
LegalPlays = Callable[[Sequence[Card], Position], Sequence[Card]]
Scoring = Callable[[State], Sequence[int]]
TrickWinner = Callable[[Position], int | None]
