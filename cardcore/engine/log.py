"""The events of a deal so far, and each seat's memory of them."""

from __future__ import annotations

from typing import Final

from mypy_extensions import mypyc_attr

from cardcore.engine.facts import Context
from cardcore.engine.knowledge import Knowledge
from cardcore.model.events import Event
from cardcore.model.picklable import Picklable

# Each copy of a state computes its own knowledge. This limits how many events a copy must process.
_MOST_BEHIND: Final = 64


@mypyc_attr(serializable=True)
class Memory(Picklable):
    """Holds the events as one seat saw them. The list is append-only, so views can share it."""

    def __init__(self, context: Context, events: list[Event]) -> None:
        self.context = context
        self.events = events
        # The most recently computed knowledge, with the number of events that it covers.
        self._own: tuple[int, Knowledge] | None = None
        self._public: tuple[int, Knowledge] | None = None
        # The number of leading events that are known to be public.
        self._open = 0

    def branch(self, events: list[Event]) -> Memory:
        """Return a memory for `events`, which must begin with this memory's events."""
        if len(self.events) > _MOST_BEHIND + (self._own[0] if self._own else 0):
            self.knowledge(len(self.events))
        twin = Memory(self.context, events)
        twin._own, twin._public = self._own, self._public
        return twin

    def knowledge(self, count: int) -> Knowledge:
        """Return what the seat knows after the first `count` events."""
        start, known = self._resume(self._own, count)
        if start < count:
            known = known.after(self.events[start:count])
        self._own = count, known
        return known

    def public_knowledge(self, count: int) -> Knowledge:
        """Return what every seat knows after the first `count` events."""
        while self._open < count and self.events[self._open].seen_by is None:
            self._open += 1
        if self._open >= count:
            return self.knowledge(count)
        start, known = self._resume(self._public, count)
        if start < count:
            known = known.after([event.as_seen_by(None) for event in self.events[start:count]])
        self._public = count, known
        return known

    def _resume(self, latest: tuple[int, Knowledge] | None, count: int) -> tuple[int, Knowledge]:
        if latest is not None and latest[0] <= count:
            return latest
        return 0, Knowledge.at_the_deal(self.context.rules.deck.cards, self.context.hand_sizes)


@mypyc_attr(serializable=True)
class EventLog(Picklable):
    """Records events, and adds to each seat's memory the events that the seat saw.

    As long as every event is public, all seats share one memory, which uses the log's own list.
    """

    def __init__(self, events: list[Event], memories: list[Memory]) -> None:
        self.events = events
        self.memories = memories
        self._is_shared = memories[0].events is events
        self.lists = [events] if self._is_shared else [events, *[m.events for m in memories]]
        """The lists to which a public event is appended."""

    @staticmethod
    def empty(context: Context) -> EventLog:
        memory = Memory(context, [])
        return EventLog(memory.events, [memory] * len(context.hand_sizes))

    def copy(self) -> EventLog:
        events = self.events.copy()
        if self._is_shared:
            return EventLog(events, [self.memories[0].branch(events)] * len(self.memories))
        return EventLog(events, [memory.branch(memory.events.copy()) for memory in self.memories])

    def record(self, event: Event) -> None:
        if event.seen_by is None:
            for events in self.lists:
                events.append(event)
            return
        if self._is_shared:
            # Earlier views keep the list that was shared, so nothing secret may be added to it.
            self.memories = [memory.branch(self.events.copy()) for memory in self.memories]
            self.events, self._is_shared = self.events.copy(), False
            self.lists = [self.events, *[memory.events for memory in self.memories]]
        self.events.append(event)
        for seat, memory in enumerate(self.memories):
            if (seen := event.as_seen_by(seat)) is not None:
                memory.events.append(seen)
