"""Crazy Eights: match the last card's suit or rank, or play an eight and name a suit."""

from cardcore import Card, Phase, Pile, Section, Suit, hookimpl


class Shed(Phase):
    questions = {"shed": ["draw"], "suit": [*Suit]}

    def start(self, state):
        (card,) = state.move("stock", "discard", 1)
        state.note("suit", card.suit)
        self.ask(state, state.leader)

    def ask(self, state, seat):
        rank, suit = state.pile("discard")[0].rank, state.notes(seat)["suit"]
        fitting = [c for c in state.pile(seat) if c.rank in (8, rank) or c.suit == suit]
        state.ask(seat, "shed", fitting or ["draw"], openly=True)

    def apply(self, state, move):
        seat = state.actor
        if isinstance(move, Card):
            state.play(seat, move, "discard")
            if not state.pile(seat):
                return state.end_phase()
            if move.rank == 8:
                return state.ask(seat, "suit", Suit, openly=True)
        if move != "draw":
            state.note("suit", move.suit if isinstance(move, Card) else move)
        elif not state.draw(seat):
            state.move("discard", "stock", state.pile("discard")[1:])
            state.shuffle("stock")
            state.draw(seat)
        self.ask(state, (seat + 1) % state.rules.players)


class CrazyEights(Section):
    key = "crazy_eights"

    @hookimpl
    def cardcore_piles(self):
        return [Pile("discard", seen_by="all")]

    @hookimpl
    def cardcore_play(self):
        return [Shed()]

    @hookimpl
    def cardcore_scoring(self):
        return lambda state: [-len(hand) for hand in state.hands]

    def describe(self, rules):
        yield "Match the last card's suit or rank, or play an eight and name a suit; or else draw."
        yield "Each card that is left when somebody is out costs a point."


@hookimpl
def cardcore_sections():
    return [CrazyEights]
