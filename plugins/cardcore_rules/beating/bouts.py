"""The phase that plays the bouts of a deal, and the scoring of that deal."""

from collections.abc import Sequence
from dataclasses import dataclass
from types import MappingProxyType

from cardcore import Card, Phase, State
from cardcore_rules.beating.bout import (
    ATTACK,
    ATTACKERS,
    BEATEN,
    DEFENCE,
    DEFEND,
    DEFENDER,
    IDLE,
    PASS,
    TAKE,
    THROW_IN,
    TRANSFER,
    Bout,
)
from cardcore_rules.beating.play_out import last_holders
from cardcore_rules.beating.strategy import beating
from cardcore_rules.beating.turns import Turns
from cardcore_rules.common.bounds import BoundedScoring
from cardcore_rules.common.places import LOSERS


class LoserPays(BoundedScoring):
    """Takes a point from the side that is left with cards."""

    lowest, highest = -1, 0

    def __call__(self, state: State) -> Sequence[int]:
        losers = state.details[LOSERS]
        losing = {seat for side in state.sides if {*side} & {*losers} for seat in side}
        return [-(seat in losing) for seat in range(state.rules.players)]


def _held(state: State) -> list[int]:
    return [len(state.pile(seat)) for seat in range(state.rules.players)]


def _bout(state: State) -> Bout:
    return Bout.read(state.notes(0), state.pile)


@dataclass(frozen=True)
class BoutPlay(Phase):
    """Plays bout after bout, until only one side holds cards."""

    turns: Turns
    first_attacker: str
    questions = MappingProxyType(
        {ATTACK: (), DEFEND: (TAKE, TRANSFER), THROW_IN: (PASS,), TRANSFER: ()}
    )

    def start(self, state: State) -> None:
        state.move("turned", "under stock", bottom=True)
        players, deck = state.rules.players, state.rules.deck.under(state.trump)
        seats = [(state.dealer + 1 + step) % players for step in range(players)]
        trumps = [(s, c) for s in seats for c in state.pile(s) if c in deck.suited(state.trump)]
        later = self.first_attacker == "lowest-trump-then-eldest" and state.history
        if trumps and self.first_attacker != "eldest" and not later:
            seats[0], card = min(trumps, key=lambda held: deck.ranking[held[1]].rank)
            state.show(seats[0], [card])
        self._open(state, seats[0])

    def _open(self, state: State, seat: int) -> None:
        self._turn_on_next(state, seat)
        state.ask(seat, ATTACK, dict.fromkeys(state.pile(seat)), openly=True)

    def _turn_on_next(self, state: State, seat: int) -> None:
        """Make this seat the attacker, and its next opponent the defender."""
        held, state.leader = _held(state), seat
        defender = self.turns.opponents(held, seat)[0]
        state.note(ATTACKERS, self.turns.attackers(held, seat, defender))
        state.note(DEFENDER, defender)

    def apply(self, state: State, move: Card | str) -> None:
        seat, question = state.actor, state.question
        state.play(seat, move, DEFENCE if question == DEFEND else ATTACK)
        if question == TRANSFER:
            self._turn_on_next(state, seat)
        bout = _bout(state)
        if move == TRANSFER:
            return state.ask(seat, TRANSFER, self._matching(state, bout, seat), openly=True)
        # A card that is thrown in while another lies unbeaten goes to a defender who is taking.
        taking = move == TAKE or (question == THROW_IN and len(bout.unbeaten) > 1)
        if bout.unbeaten and not (taking or move == PASS):
            return self._ask_defender(state, bout)
        state.to_beat = None
        place = bout.attackers.index(seat) + (move == PASS) if question == THROW_IN else 0
        return self._ask_attackers(state, bout, bout.attackers[place:])

    def _matching(self, state: State, bout: Bout, seat: int) -> list[Card]:
        ranks = bout.ranks
        return [card for card in dict.fromkeys(state.pile(seat)) if card.rank in ranks]

    def _has_room(self, state: State, bout: Bout, defender: int) -> bool:
        """Return whether the defender may be attacked with one more card."""
        limit = self.turns.limit if state.pile(BEATEN) else self.turns.first_limit
        return len(bout.attack) < limit and len(bout.unbeaten) < len(state.pile(defender))

    def _ask_defender(self, state: State, bout: Bout) -> None:
        seat, card = bout.defender, bout.unbeaten[0]
        state.to_beat = next(play for play in reversed(state.plays) if play.move == card)
        hand = dict.fromkeys(state.pile(seat))
        moves: list[Card | str] = [*beating(state.rules.deck, state.trump, card, hand)]
        if self.turns.transfer and not bout.defence and self._matching(state, bout, seat):
            others = self.turns.opponents(_held(state), seat)
            moves += [TRANSFER] * bool(others and self._has_room(state, bout, others[0]))
        state.ask(seat, DEFEND, [*moves, TAKE], openly=True)

    def _ask_attackers(self, state: State, bout: Bout, seats: Sequence[int]) -> None:
        # A seat with nothing to throw in is asked too, or its turn would give its hand away.
        for seat in seats if self._has_room(state, bout, bout.defender) else ():
            if state.pile(seat):
                moves = [*self._matching(state, bout, seat), PASS]
                return state.ask(seat, THROW_IN, moves, openly=True)
        return self._close(state, bout)

    def _close(self, state: State, bout: Bout) -> None:
        turns, taken, stock = self.turns, bool(bout.unbeaten), len(state.stock)
        for pile in (ATTACK, DEFENCE):
            state.move(pile, bout.defender if taken else BEATEN)
        for seat in turns.drawers(bout.attackers[0], bout.defender):
            state.draw(seat, turns.hand_size - len(state.pile(seat)))
        if turns.is_over(held := _held(state)):
            return self._end(state, [seat for seat, count in enumerate(held) if count])
        idle = bout.idle + 1 if taken and len(state.stock) == stock else 0
        if idle != bout.idle:
            state.note(IDLE, idle)
        if idle >= turns.most_idle:
            return self._end(state, [])
        return self._open(state, turns.attacker(held, bout.defender + taken))

    def _end(self, state: State, losers: Sequence[int]) -> None:
        state.keep(LOSERS, tuple(losers))
        state.end_phase()

    def play_out(self, state: State) -> bool:
        deal = state.deal
        # This shortcut computes only the losers, which may not be enough for another plugin.
        if not (
            type(deal.scoring) is LoserPays
            and deal.phases[-1] is self
            and len(deal.rules_of_thumb) == 1
        ):
            return False
        if state.question == TRANSFER:
            state.apply(state.view(state.actor).rule_of_thumb())
        self._end(state, last_holders(self.turns, state, _bout(state)))
        return True
