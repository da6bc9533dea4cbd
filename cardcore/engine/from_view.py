"""Builds a full state from a view and a placement of the hidden cards."""

from collections.abc import Mapping, Sequence
from typing import Any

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
        self.view, self.played, events = view, view.played, view.events
        memories = []
        for seat in range(view.players):
            seen = [known for event in events if (known := event.as_seen_by(seat)) is not None]
            memories.append(memory := Memory(view._memory.context, seen))
            # Compute the knowledge once here, so that all the states share it.
            memory.knowledge(len(seen))
        seen_by = audiences(view.deal.piles, view.players) | view.knowledge.exposed
        self.without_cards = state = State(view.rules)
        Facts.__init__(state, view._facts)
        state.deal, state.dealer, state.trick = view.deal, view.dealer, view.trick
        state.totals, state.history = view.totals, view.history
        state.actor, state.question, state.legal = view.seat, view.question, view.legal
        state._snapshot, state._openly, state._order = view._facts, view._openly, view.trick_order
        state._layout = Layout([], {}, seen_by, EventLog([*events], memories))

    def build(self, piles: Mapping[str, Sequence[Card]], seed: Any) -> State:
        """Return a state with the given piles.

        `piles` must contain every card. In the viewer's hand, the cards that it can see come first.
        """
        view, state = self.view, self.without_cards.copy()
        hands, layout = [piles[hand_of(seat)] for seat in range(view.players)], state._layout
        layout.hands = [sorted(hand) for hand in hands]
        if (seen := len(view.hand)) < len(hands[view.seat]):
            layout.visible = tuple([tuple(sorted(hand[:seen])) for hand in hands])
        for pile, cards in piles.items():
            if holder_of(pile) is None and pile != TRICK:
                layout.piles[pile] = tuple(cards)
            onlookers = layout.onlookers(pile, pile) if cards else ()
            if onlookers is None:
                # The viewer's events already show every public pile, except its own hand when that
                # is held on its forehead.
                onlookers = tuple(range(view.players)) if holder_of(pile) == view.seat else ()
            for seat in onlookers:
                if seat not in (view.seat, holder_of(pile)):
                    layout.log.memories[seat].events.append(Shown((seat,), pile, tuple(cards)))
        state.dealt = tuple([(*hand, *self.played[seat]) for seat, hand in enumerate(hands)])
        state.seed = seed
        return state
