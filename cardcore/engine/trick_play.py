"""The phase in which tricks are played."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cardcore.engine.plain_tricks import LONGEST_SUIT, plain_tricks
from cardcore.engine.rules import Phase, Table
from cardcore.engine.state import State, integer_from
from cardcore.engine.trick_taking import TrickTaking
from cardcore.model.moves import CALLS
from cardcore.model.tricks import Calls, Follow, LegalPlays, Strongest, TrickWinner

FirstLead = Callable[[State], int]


@dataclass(frozen=True)
class TrickPlay(Phase):
    """Plays tricks until the hands are empty, or until `until(state)` is true between tricks."""

    table: Table
    legal_plays: LegalPlays
    winner: TrickWinner
    first_lead: FirstLead
    calls: Calls | None = None
    until: Callable[[State], bool] | None = None

    @property
    def questions(self) -> Mapping[str, Sequence[str]]:  # type: ignore[override]
        """The question `call` with the `answers` of `calls`.

        It is omitted if all the answers are a joker's calls, which have actions in every game.
        """
        answers = getattr(self.calls, "answers", ())
        return {} if all(answer in CALLS for answer in answers) else {"call": answers}

    @cached_property
    def _plain(self) -> bool:
        """Whether all cards are distinct and the only duty is to follow suit."""
        deck = self.table.deck
        return (
            (self.legal_plays, self.winner) == (Follow(deck), Strongest(deck))
            and deck.ranks_alike
            and all(len(deck.suited(suit)) <= LONGEST_SUIT for suit in deck.suits)
            and not deck.suited(None)
            and len(deck.ranking) == len(deck.cards)
        )

    @cached_property
    def _taking(self) -> TrickTaking:
        plain = plain_tricks(self.table.deck, self.table.players) if self._plain else None
        rules = self.legal_plays, self.winner, self.calls, self.until
        return TrickTaking(*rules, plain, is_whole_phase=type(self) is TrickPlay)

    def start(self, state: State) -> None:
        if not state.tricks:
            state.leader = integer_from(self.first_lead, state)
        self._taking.start(state)

    def apply(self, state: State, move: Any) -> None:
        self._taking.apply(state, move)
