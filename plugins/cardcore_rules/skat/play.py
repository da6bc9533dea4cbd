"""The card play of Skat, and the valuation that follows it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from cardcore import State, TrickPlay, View
from cardcore.rulekit import Follow, Strongest, Tables
from cardcore_rules.contracts.auction.kitty import kitty_cards
from cardcore_rules.contracts.declarer import DECLARER
from cardcore_rules.points.cards.counting import Counting
from cardcore_rules.skat.declaring import declaration
from cardcore_rules.skat.play_out import play_tricks, possible_cards
from cardcore_rules.skat.strength import judges_of
from cardcore_rules.skat.valuation import (
    ANNOUNCEMENTS,
    BASE_VALUES,
    NULL,
    NULL_VALUES,
    OUVERT,
    Declaration,
    GameValueScores,
    Valuation,
    count_matadors,
    value_of,
)


class NullIsLost:
    """Says whether the declarer of a null game has taken a trick."""

    def __call__(self, state: State) -> bool:
        return state.trump is NULL and state.won[state.details[DECLARER]] > 0

    def tabulate(self, tables: Tables) -> bool:
        tables.until = "null_value and declarer_tricks"
        return True


null_is_lost = NullIsLost()


def _valuation(state: State, points: tuple[int, int], tricks: tuple[int, int]) -> Valuation:
    details, matadors = state.details, 0
    if (game := state.trump) is not NULL:
        # The skat counts with the declarer's cards, so those are all that the defenders lack.
        seat, trumps = details[DECLARER], judges_of(state)[game].bits.trump_order
        matadors = -count_matadors(trumps, state.dealt[seat - 1] + state.dealt[seat - 2])
    return value_of(declaration(details, game), matadors, points, tricks)


class Reckon:
    """Stores a game's value and its factors in the deal's details, after the last trick."""

    def __call__(self, state: State) -> None:
        if state.pile(0) and not null_is_lost(state):
            return
        seat, counter = state.details[DECLARER], state.deal.card_points
        assert counter
        taken, won = counter.at_end(state), state.won
        points, tricks = (taken[seat], sum(taken) - taken[seat]), (won[seat], sum(won) - won[seat])
        if state.trump is not NULL:
            state.keep("points", taken[seat])
        for key, value in _valuation(state, points, tricks)._asdict().items():
            state.keep(key, value)

    def tabulate(self, tables: Tables) -> bool:
        """Supply the extra variables with which the kernel's scoring formula values the game."""
        tables.given = GIVEN
        return True


def _declared(view: View) -> Declaration:
    return declaration(view.details, view.trump)


def _null_value(view: View) -> int:
    _, game, hand, announced = _declared(view)
    return NULL_VALUES[hand, announced] if game == NULL else 0


GIVEN: Mapping[str, Callable[[View], int]] = {
    "base": lambda view: BASE_VALUES.get(_declared(view).game, 1),
    "aim": lambda view: ANNOUNCEMENTS.index(_declared(view).announced),
    "null_value": _null_value,
}
reckon = Reckon()


@dataclass(frozen=True)
class SkatTricks(TrickPlay):
    """Plays the tricks as usual, and can play them out quickly for search."""

    @cached_property
    def _is_usual(self) -> bool:
        usual = Follow(self.table.deck), Strongest(self.table.deck), None
        return (self.legal_plays, self.winner, self.calls) == usual

    def tabulate(self, tables: Tables) -> bool:
        return True

    def play_out(self, state: State) -> bool:
        deal, counter = state.deal, state.deal.card_points
        # This shortcut supports only the usual rules of play, and counts only the points in the
        # tricks.
        if not (
            self._is_usual
            and type(deal.scoring) is GameValueScores
            and deal.phases[-1] is self
            and (deal.after_card, deal.after_trick) == ((), (reckon,))
            and type(counter) is Counting
            and not (counter.last_trick or counter.captures)
        ):
            return False
        seat, declared = state.details[DECLARER], declaration(state.details, state.trump)
        bits, seats = judges_of(state)[state.trump].bits, (seat, seat - 2, seat - 1)
        hands, skat = [bits.of(state.pile(s % 3)) for s in seats], bits.of(kitty_cards(state))
        by_seat = possible_cards(bits, state)
        possible = [by_seat[s] for s in seats]
        if declared.announced == OUVERT:
            possible = [hands[0], possible[1] & ~hands[0], possible[2] & ~hands[0]]
        trick, role = [bits.bit[card] for card in state.trick], (state.actor - seat) % 3
        points, won, lost = play_tricks(bits, hands, possible, skat, declared.hand, role, trick)
        taken = (card for past in state.tricks if past.winner == seat for card in past.cards)
        points += bits.points_in(bits.of(taken) | skat)
        tricks = won + state.won[seat], lost + len(state.tricks) - state.won[seat]
        valuation = _valuation(state, (points, sum(bits.points.values()) - points), tricks)
        state.kept += (("value", valuation.value), ("made", valuation.made))
        state.end_phase()
        return True
