"""Builds the state behind a view, given where the hidden cards lie."""

from collections.abc import Mapping, Sequence

from cardcore.engine.facts import Facts
from cardcore.engine.layout import Layout
from cardcore.engine.log import EventLog, Memory
from cardcore.engine.state import State
from cardcore.engine.view import View
from cardcore.model.cards import Card
from cardcore.model.events import Shown
from cardcore.model.piles import TRICK, audiences, hand_of, holder_of


class StateBuilder:
    """Builds states in which every seat remembers what the viewer knows it to have seen."""

    def __init__(self, view: View) -> None:
        self.view, context, events = view, view._memory.context, view.events
        self.audiences = audiences(view.deal.piles, view.players) | view.knowledge.exposed
        memories = []
        for seat in range(view.players):
            seen = [known for event in events if (known := event.as_seen_by(seat))]
            memories.append(memory := Memory(context, seen))
            # Worked out once here, for all the states.
            memory.knowledge(len(seen))
        self.log, self.played = EventLog([*events], memories), view.played

    def build(self, piles: Mapping[str, Sequence[Card]], seed: int) -> State:
        """`piles` has every card, with those that the viewer sees of its own hand first."""
        view, state = self.view, State.__new__(State)
        hands = [piles[hand_of(seat)] for seat in range(view.players)]
        others = {p: (*cards,) for p, cards in piles.items() if holder_of(p) is None and p != TRICK}
        layout = Layout([*map(sorted, hands)], others, self.audiences, self.log.copy())
        if (seen := len(view.hand)) < len(hands[view.seat]):
            layout.visible = tuple(tuple(sorted(hand[:seen])) for hand in hands)
        for pile, cards in piles.items():
            # What everybody can see is in the events already.
            for seat in (cards and layout.onlookers(pile, pile)) or ():
                if seat not in (view.seat, holder_of(pile)):
                    layout.log.memories[seat].events.append(Shown((seat,), pile, (*cards,)))
        Facts.__init__(state, view._facts)
        state.rules, state.deal, state.dealer = view.rules, view.deal, view.dealer
        state.totals, state.history = view.totals, view.history
        state.seed, state.over, state.sealed = seed, False, ()
        state.actor, state.question, state.legal = view.seat, view.question, view.legal
        state.dealt = tuple((*hand, *gone) for hand, gone in zip(hands, self.played, strict=True))
        state.trick, state._layout, state._draft = view.trick, layout, None
        state._snapshot, state._shuffles, state._answerer, state._answer = view._facts, 0, -1, None
        state._openly, state._order = view._openly, view.trick_order
        state._is_published, state._handler = False, None
        state._has_hooks = bool(view.deal.after_card or view.deal.after_trick)
        return state
