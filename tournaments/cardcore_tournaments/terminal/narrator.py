"""Tells the person what happens, from the events that their seat saw."""

from collections.abc import Iterator

from cardcore import View
from cardcore.model import events as ev
from cardcore_tournaments.output.teller import Teller, laid_by
from cardcore_tournaments.output.words import Words


class Narrator:
    """Adds the tricks and the rest of what a view shows to the teller's sentences, for one deal."""

    def __init__(self, words: Words) -> None:
        self._words, self._teller = words, Teller(words)
        self._told = self._tricks = 0

    def news(self, view: View) -> Iterator[str]:
        """A line for each thing that this seat has seen of the latest move, or of the dealing."""
        words, step = self._words, view.events[self._told :]
        self._told += len(step)
        for event, sentence in self._teller.tell(step):
            if sentence:
                yield sentence if isinstance(event, ev.Changed) else f"  {sentence}"
            match event:
                case ev.Played(seat=seat) if not view.held[seat] and laid_by(event, step):
                    yield f"  {words.names[seat]} {'is' if seat else 'are'} out of cards."
                case ev.TrickEnded(winner=winner):
                    trick, self._tricks = view.tricks[self._tricks], self._tricks + 1
                    cards = words.trick(trick.seats, trick.cards, trick.calls)
                    taken = words.does(() if winner is None else winner, "take")
                    yield f"Trick {self._tricks}: {cards}. {taken} it."
                case ev.Changed(field="announcement", value="over" | "under" | "even" as said):
                    total = sum(bid for bid in view.bids if type(bid) is int)
                    yield f"That is {total} for {view.hand_size}: {said}."
                case ev.Changed(field="announcement", value=said) if said:
                    yield f"Announced: {said}."
                case ev.Adjusted(name=name, points=points):
                    added = words.by_name(f"{extra:+}" if extra else None for extra in points)
                    yield f"Points for {name.replace('_', ' ') or 'other rules'}: {added}."
