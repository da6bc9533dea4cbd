"""The types of the callbacks that hook implementations return."""

from collections.abc import Callable, Iterator, Sequence

from cardcore import Card, DealResult, Position, State

Adjustment = Callable[[Sequence[DealResult]], Sequence[int]]
FirstDealer = Callable[[Iterator[Sequence[Card]]], int]
LegalBids = Callable[[State], Sequence[int]]
LegalPlays = Callable[[Sequence[Card], Position], Sequence[Card]]
Scoring = Callable[[State], Sequence[int]]
TrickWinner = Callable[[Position], int | None]
