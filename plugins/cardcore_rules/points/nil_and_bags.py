"""`nil` and `bags`: a bid of no tricks that scores by itself, and a penalty for overtricks."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from cardcore import (
    DealResult,
    Phase,
    RuleError,
    Rules,
    ScoreTable,
    Section,
    State,
    Table,
    View,
    hookimpl,
)
from cardcore.rulekit import Maybe, Tables, counted
from cardcore_rules.common.answers import Adjustment, LegalBids, Scoring
from cardcore_rules.common.bounds import SeatBonus
from cardcore_rules.common.values import Whole, worth
from cardcore_rules.contracts.bids import require_bids

BAGS, BLIND_NIL, LOOK = "bags", "blind nil", "look"


@dataclass(frozen=True)
class NilAndBags(ScoreTable):
    """Scores from a table, and keeps count of each side's bags in the deal's details."""

    nil: tuple[int, int] = (0, 0)
    per_bag: float = 0
    nil_tricks_count: bool = True
    blind_nil: bool = False
    bag_limit: int = 0

    def __call__(self, state: State) -> Sequence[int]:
        scores, bags = [*super().__call__(state)], [*_bags_after(state.history, len(state.won))]
        blind = state.details.get(BLIND_NIL, ())
        tricks = self.scored_tricks(state.bids, state.won)
        for side in self.sides:
            over = sum(tricks[seat] - (state.bids[seat] or 0) for seat in side)
            extra = sum(self.nil[state.won[seat] > 0] for seat in side if seat in blind)
            for seat in side:
                scores[seat] += extra
                bags[seat] += max(over, 0) * (None not in state.bids)
        if self.bag_limit:
            state.keep(BAGS, bags)
        return scores

    def tabulate(self, tables: Tables) -> bool:
        return not self.blind_nil and super().tabulate(tables)


def _bags_after(results: Sequence[DealResult], players: int) -> Sequence[int]:
    """Return, for each seat, the number of bags that its side has taken in the game."""
    none = (0,) * players
    return results[-1].details.get(BAGS, none) if results else none


def _extended(usual: Scoring | None, key: str) -> NilAndBags:
    if isinstance(usual, NilAndBags):
        return usual
    if type(usual) is not ScoreTable:
        message = (
            "This needs a 'scoring' whose formulas depend only on a side's own bid and tricks."
        )
        raise RuleError(message, key)
    return NilAndBags(usual.points, usual.sides)


@dataclass(frozen=True)
class OfferBlindNil(Phase):
    """Hides the hands, and asks each seat whose side is far enough behind if it bids nil unseen."""

    behind: int
    order = 12
    questions = {BLIND_NIL: (LOOK, BLIND_NIL)}  # noqa: RUF012

    def start(self, state: State) -> None:
        state.visible = ((),) * state.rules.players
        self._ask_from(state, 0)

    def apply(self, state: State, move: str) -> None:
        if move == BLIND_NIL:
            state.keep(BLIND_NIL, (*state.details.get(BLIND_NIL, ()), state.actor))
        self._ask_from(state, (state.actor - state.dealer - 1) % state.rules.players + 1)

    def _ask_from(self, state: State, turn: int) -> None:
        players = state.rules.players
        for seat in ((state.dealer + 1 + later) % players for later in range(turn, players)):
            if max(state.totals) - state.totals[seat] >= self.behind:
                return state.ask(seat, BLIND_NIL, self.questions[BLIND_NIL])
        state.visible = None
        state.end_phase()


class Nil(Section):
    """`nil` turns a bid of zero into that player's own promise to take no trick, as in Spades.

    It is scored in addition to the side's bid.
    """

    key = "nil"
    needs = ("scoring",)

    made: Whole = Field(100, description="The points added if the nil bidder takes no trick.")
    failed: Whole = Field(-100, description="The points added if the nil bidder takes a trick.")
    tricks_count: bool = Field(
        True, description="If true, the tricks of a failed nil count towards the side's bid."
    )
    blind: Maybe[Annotated[int, Field(ge=0)]] = Field(
        None,
        description="A player who is this many points behind the leader may bid nil before "
        "looking at the cards, for twice the points.",
    )

    @hookimpl(wrapper=True)
    def cardcore_scoring(self) -> Generator[None, Scoring | None, Scoring]:
        return replace(
            _extended((yield), self.key),
            nil=(self.made, self.failed),
            nil_tricks_count=self.tricks_count,
            blind_nil=self.blind is not None,
        )

    @hookimpl
    def cardcore_phases(self) -> list[Phase]:
        return [] if self.blind is None else [OfferBlindNil(self.blind)]

    @hookimpl(wrapper=True)
    def cardcore_legal_bids(self) -> Generator[None, LegalBids | None, LegalBids | None]:
        usual = yield
        if self.blind is None or usual is None:
            return usual
        return lambda s: (0,) if s.actor in s.details.get(BLIND_NIL, ()) else usual(s)

    @hookimpl
    def cardcore_rule_of_thumb(self) -> Callable[[View], str | None] | None:
        return None if self.blind is None else _look_first

    def check(self, rules: Rules) -> None:
        require_bids(rules, self.key)

    def describe(self, rules: Rules) -> Iterable[str]:
        yield (
            f"A bid of zero is nil: taking no trick then {worth(self.made)}, and taking any "
            f"{worth(self.failed)}."
        )
        if len(rules.sides) < rules.players:
            help_ = "count for" if self.tricks_count else "do not help to make"
            yield f"The tricks of a failed nil {help_} the side's bid."
        if self.blind is not None:
            yield (
                f"A player who is {counted(self.blind, 'point')} or more behind the lead may bid "
                "nil before looking at their cards, for twice as much."
            )


def _look_first(view: View) -> str | None:
    """Always look at the cards, because a blind nil fails more often than not."""
    return LOOK if view.question == BLIND_NIL else None


class Bags(Section):
    """`bags` counts the tricks that a side takes over its bids, and charges a penalty as they
    mount.
    """

    key = "bags"
    needs = ("scoring",)

    limit: int = Field(10, ge=1, le=1000, description="The number of bags that incurs the penalty.")
    penalty: Whole = Field(
        -100,
        description="The points added in each deal in which a side's bags reach a multiple of "
        "`limit`.",
    )

    @hookimpl(wrapper=True)
    def cardcore_scoring(self) -> Generator[None, Scoring | None, Scoring]:
        usual = _extended((yield), self.key)
        return replace(usual, bag_limit=self.limit, per_bag=self.penalty / self.limit)

    @hookimpl
    def cardcore_adjustment(self, table: Table) -> Adjustment:
        def penalty(results: Sequence[DealResult], seat: int) -> int:
            players = len(results[-1].totals)
            before, now = (_bags_after(some, players)[seat] for some in (results[:-1], results))
            return self.penalty * (now // self.limit - before // self.limit)

        form = {"bags": (self.limit, self.penalty)}
        return SeatBonus(penalty, lambda _: self.penalty * table.largest_hand, form, "bags")

    def check(self, rules: Rules) -> None:
        require_bids(rules, self.key)

    def describe(self, rules: Rules) -> Iterable[str]:
        yield (
            "Each trick over the bid is a bag. Bags are counted through the game, and every "
            f"{counted(self.limit, 'bag')} {worth(self.penalty)}."
        )
