"""A climbing game that reads the hands as lists. Running this file checks it."""

import sys

from cardcore import Phase, Registry, Section, hookimpl, load_game
from cardcore.testing import check_game


class Climb(Phase):
    questions = {"climb": ["pass"]}  # noqa: RUF012

    def start(self, state):
        self.ask(state, state.leader)

    def ask(self, state, seat):
        if state.to_beat and state.to_beat.seat == seat:
            state.to_beat = None  # All the others have passed.
        hand, last = state.hands[seat], state.to_beat
        higher = [card for card in hand if last and card.rank > last.move.rank]
        state.ask(seat, "climb", [*higher, "pass"] if last else hand)

    def apply(self, state, move):
        seat, play = state.actor, state.play(state.actor, move)
        if move != "pass":
            state.to_beat = play
        if state.hands[seat]:
            self.ask(state, (seat + 1) % state.rules.players)
        else:
            state.keep("first_out", seat)
            state.end_phase()


class Ladder(Section):
    key = "ladder"

    @hookimpl
    def cardcore_play(self):
        return [Climb()]

    @hookimpl
    def cardcore_scoring(self):
        return lambda state: [-len(hand) for hand in state.hands]

    @hookimpl
    def cardcore_rule_of_thumb(self):
        return lambda view: view.legal[0]  # The lowest card that will do.

    def describe(self, rules):
        yield "Beat the last card or pass. Each card left when somebody is out costs a point."


@hookimpl
def cardcore_sections():
    return [Ladder]


if __name__ == "__main__":
    rules = {"players": "3..5", "deals": "7 x 4", "trump": "none", "ladder": True}
    check_game(load_game(rules, Registry({"ladder": sys.modules[__name__]})))
