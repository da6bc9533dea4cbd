"""The phase that plays the combinations of a climbing game."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from cardcore import Card, Combination, Phase, State
from cardcore_rules.climbing.combinations import Combinations
from cardcore_rules.climbing.hands import shape_of
from cardcore_rules.climbing.play_out import finishing_order
from cardcore_rules.climbing.points import PlacePoints
from cardcore_rules.climbing.strategy import Strategy
from cardcore_rules.common.places import CLIMB, PLACE_NUMBERS, PLACES, places_in, side_numbers

PASS = "pass"
_BARRED = "barred"


@dataclass(frozen=True)
class Rounds(Phase):
    """Has each seat in turn beat the last combination or pass, until only one holds cards."""

    combinations: Combinations
    strategy: Strategy
    largest_hand: int
    leader: str
    opening_card: Card | None
    pass_bars: bool

    @property
    def standard_observations(self) -> bool:
        # The standard observation has each seat's latest move, which does not show whether a pass
        # was made in this round or an earlier one.
        return not self.pass_bars

    @cached_property
    def questions(self) -> Mapping[str, Sequence[str]]:  # type: ignore[override]
        moves = self.combinations.every()
        return {CLIMB: (PASS, *(m.action for m in moves if len(m.cards) <= self.largest_hand))}

    def start(self, state: State) -> None:
        self._lead(state, self._first_leader(state))

    def _first_leader(self, state: State) -> int:
        places = places_in(state.history[-1].details) if state.history else ()
        if self.opening_card and not state.history:
            return next(s for s, hand in enumerate(state.hands) if self.opening_card in hand)
        if places and self.leader in PLACE_NUMBERS:
            return places[PLACE_NUMBERS[self.leader]]
        return (state.dealer + (self.leader == "eldest")) % state.rules.players

    def _lead(self, state: State, seat: int) -> None:
        while not (hand := state.pile(seat)):
            seat = (seat + 1) % state.rules.players
        state.to_beat, state.leader = None, seat
        if self._barred(state):
            state.note(_BARRED, ())
        state.ask(seat, CLIMB, self._plays(state, hand), openly=True)

    def _plays(self, state: State, cards: Iterable[Card]) -> list[Combination]:
        hand, target = self.combinations.bits.hand(cards), state.to_beat
        if target is None:
            return self.combinations.leads(hand)
        return self.combinations.beating(hand, target.move)

    def _barred(self, state: State) -> tuple[int, ...]:
        return tuple(state.notes(0).get(_BARRED, ())) if self.pass_bars else ()

    def apply(self, state: State, move: Combination | str) -> None:
        # Once `state.hands` is read, each later step checks it for edits, so `pile` is quicker.
        seat, players = state.actor, state.rules.players
        play = state.play(seat, move)
        if isinstance(move, Combination):
            state.to_beat = play
            if not state.pile(seat):
                still_in = [other for other in range(players) if state.pile(other)]
                if len(still_in) == 1:
                    return self._end(state, [seat, *still_in])
                state.keep(PLACES, (*places_in(state.details), seat))
        elif self.pass_bars:
            state.note(_BARRED, (*self._barred(state), seat))
        assert state.to_beat
        barred = self._barred(state)
        while (seat := (seat + 1) % players) != state.to_beat.seat:
            if seat not in barred and (hand := state.pile(seat)):
                return state.ask(seat, CLIMB, [*self._plays(state, hand), PASS], openly=True)
        return self._lead(state, seat)

    def _end(self, state: State, last: Sequence[int]) -> None:
        state.keep(PLACES, (*places_in(state.details), *last))
        state.to_beat = None
        state.end_phase()

    def moves_with(self, state: State, cards: Sequence[Card]) -> Iterable[Combination]:
        return [move for move in self._plays(state, {*cards}) if len(move.cards) == len(cards)]

    def play_out(self, state: State) -> bool:
        deal, target = state.deal, state.to_beat
        # This shortcut computes only the places, which may not be enough for another plugin.
        if not (
            type(deal.scoring) is PlacePoints
            and deal.phases[-1] is self
            and len(deal.rules_of_thumb) == 1
        ):
            return False
        order = finishing_order(
            self.strategy,
            [*map(self.combinations.bits.hand, state.hands)],
            side_numbers(state.sides),
            state.actor,
            (target.seat, shape_of(target.move), target.move.rank) if target else None,
            {*self._barred(state)} if self.pass_bars else None,
        )
        self._end(state, order)
        return True
