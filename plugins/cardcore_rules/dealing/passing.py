"""`passing`: cards change hands before play."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from cardcore import (
    Card,
    Deal,
    DoesNotFit,
    Phase,
    RuleError,
    Rules,
    Section,
    State,
    Table,
    hookimpl,
)
from cardcore.rulekit import Tables, counted, suggest, truth
from cardcore_rules.common.values import words_of

_WAYS = {"left": "to the left", "right": "to the right", "across": "across", "none": "not at all"}


def _read_way(text: str) -> str:
    way = "none" if truth(text) is False or text.lower() in ("hold", "keep") else text.lower()
    if way not in _WAYS:
        raise ValueError(f"'{text}' is not a way to pass. {suggest(text, _WAYS)}")
    return way


@dataclass(frozen=True)
class PassCards(Phase):
    """Has each seat pick its cards one at a time, and moves them when everybody has picked."""

    count: int
    steps: tuple[int, ...]
    order = 30
    standard_observations = True

    def _step(self, state: State) -> int:
        return self.steps[len(state.history) % len(self.steps)]

    def start(self, state: State) -> None:
        if self._step(state):
            for seat in range(state.rules.players):
                if state.notes(seat).get("passed"):
                    # Cards were passed earlier in this deal.
                    state.note("passed", (), to=[seat])
            state.note("pass_step", self._step(state))
            state.note("pass_count", self.count)
            self._continue(state, (state.dealer + 1) % state.rules.players)
        else:
            state.end_phase()

    def apply(self, state: State, move: Card) -> None:
        seat = state.actor
        state.note("passed", (*state.notes(seat).get("passed", ()), move), to=[seat])
        self._continue(state, seat)

    def _continue(self, state: State, first: int) -> None:
        players = state.rules.players
        picked = [state.notes(seat).get("passed", ()) for seat in range(players)]
        for seat in (place % players for place in range(first, first + players)):
            if len(picked[seat]) < self.count:
                state.ask(seat, "pass", Counter(state.pile(seat)) - Counter(picked[seat]))
                return
        state.give((s, (s + self._step(state)) % players, picked[s]) for s in range(players))
        state.end_phase()

    def tabulate(self, tables: Tables) -> bool:
        return tables.add_step("pass", pass_count=self.count, pass_steps=self.steps)


class Passing(Section):
    """`passing` makes players pass cards face down, after trump is set and before any bids."""

    key = "passing"
    per_deal = True

    cards: int = Field(3, ge=1, description="How many cards each player passes.")
    to: Annotated[tuple[str, ...], words_of(_read_way)] = Field(
        ("left",),
        description="The direction of the pass: `left`, `right`, `across` or `none`. With a list, "
        "each deal uses the next direction.",
    )

    @hookimpl
    def cardcore_phases(self, table: Table, deal: Deal) -> Iterable[Phase]:
        if not self.to:
            raise RuleError("The list is empty. Name a direction.", "passing", "to")
        if self.cards > deal.hand_size:
            message = (
                f"A hand of {deal.hand_size} cannot pass {self.cards} cards. Pass fewer, or deal "
                "more."
            )
            raise DoesNotFit(message, "passing", "cards")
        if "across" in self.to and table.players % 2:
            message = f"Nobody sits across at a table of {table.players}. Change 'to' or 'players'."
            raise DoesNotFit(message, "passing", "to")
        left = 1 if table.clockwise else -1
        steps = {"left": left, "right": -left, "across": table.players // 2, "none": 0}
        return [PassCards(self.cards, tuple(steps[way] for way in self.to))]

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        if set(self.to) == {"none"}:
            yield "to", "No card is ever passed. Write 'passing: none'."

    def describe(self, rules: Rules) -> Iterable[str]:
        ways = ", then ".join(_WAYS[way] for way in self.to)
        turn = ", changing with each deal:" if len(self.to) > 1 else ""
        yield f"Each player passes {counted(self.cards, 'card')} face down{turn} {ways}."
