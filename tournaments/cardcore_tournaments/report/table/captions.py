"""Writes the caption of each step of a deal, for each seat and for a reader with all hands open."""

from collections import defaultdict
from textwrap import shorten
from typing import Any

from cardcore.model import events as ev
from cardcore_tournaments.output.teller import Step, Teller, is_remembered
from cardcore_tournaments.output.text import printable
from cardcore_tournaments.output.words import Words
from cardcore_tournaments.report.table.sights import ALL_OPEN

# Captions hold a private-use character for each seat, which the page replaces with a name.
_FIRST_SEAT = 0xE000
_MOST_NAMED, _LONGEST = 8, 150
_TITLES = ("bags", "places", "maker", "alone", "blind nil")


def seat_signs(players: int) -> list[str]:
    """Return the character that stands for each seat in a caption."""
    return [chr(_FIRST_SEAT + seat) for seat in range(players)]


class Captions:
    """Writes a deal's captions, each from only the events that its watcher saw."""

    def __init__(self, players: int, nil: bool) -> None:
        words = Words(seat_signs(players))
        self._tellers = {w: Teller(words, _MOST_NAMED, nil) for w in (ALL_OPEN, *range(players))}

    def of(self, step: Step) -> list[Any]:
        """Return the `said` entries of a step: each distinct caption, with its watchers."""
        # The page writes the captions of trick play itself, which saves time and space.
        if all(isinstance(event, ev.CardPlayed | ev.TrickEnded) for event in step):
            return []
        # Most other steps have the same caption for every watcher, so it is written once.
        if all(event.seen_by is None and not is_remembered(event) for event in step):
            return [("said", None, self._caption(ALL_OPEN, step))]
        watchers = defaultdict(list)
        for watcher in self._tellers:
            watchers[self._caption(watcher, step)].append(watcher)
        is_shared = len(watchers) == 1
        return [("said", None if is_shared else w, text) for text, w in watchers.items() if text]

    def for_seat(self, seat: int, step: Step) -> list[Any]:
        """Return the `said` entry of a step for one seat, if it has a caption."""
        return [("said", None, text)] if (text := self._caption(seat, step)) else []

    def _caption(self, watcher: int, step: Step) -> str:
        seen = step if watcher == ALL_OPEN else [event.as_seen_by(watcher) for event in step]
        told = self._tellers[watcher].tell([e for e in seen if e and not _is_title(e)])
        texts = (printable(text) for _, text in told if text)
        return " ".join(shorten(t, _LONGEST) if len(t) > _LONGEST else t for t in texts)


def _is_title(event: ev.Event) -> bool:
    """Return whether an event is a detail that the table shows at a seat."""
    return isinstance(event, ev.Kept) and event.key in _TITLES
