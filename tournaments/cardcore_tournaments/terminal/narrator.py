"""Tells the person what happens, from the events that their seat saw."""

from collections.abc import Iterator
from typing import Any

from rich.text import Text

from cardcore import View
from cardcore.model import events as ev
from cardcore.model.moves import cards_of
from cardcore.model.piles import (
    DISCARDS,
    HAND,
    PASSING,
    STOCK,
    TURNED,
    UNDER_STOCK,
    holder_of,
    owner_of,
)
from cardcore.model.wording import counted, listing
from cardcore_tournaments.output.phrases import cards_named, sides_text
from cardcore_tournaments.terminal.words import PASSING_NOTES, YOU, Words, kind_of, line

_MOST_NAMED = 13
_VERBS = {"bid": "bid", "call": "call", "play": "play", "trump": "name", "discard": "discard"}


def _is_spoken(event: ev.Event) -> bool:
    """Whether it is a move with no cards, or the bids that such a move has changed."""
    if isinstance(event, ev.Changed):
        return event.field in ("bids", "announcement")
    return isinstance(event, ev.Answered | ev.Played) and not cards_of(event.move)


class Narrator:
    """Puts each event of one deal into words, once."""

    def __init__(self, words: Words) -> None:
        self._words = words
        self._told = self._tricks = 0
        # What has been said already, so that a second event for one fact does not repeat it.
        self._bids: list[Any] = [None] * len(words.names)
        self._notes: dict[str, Any] = {}
        self._turned: tuple[Any, ...] = ()
        self._shown: object = None

    def news(self, view: View) -> Iterator[Text]:
        """A line for each thing that this seat has seen since the last call."""
        events, self._told = [*view.events[self._told :]], len(view.events)
        # The new bids are recorded only after the next phase has begun, and perhaps turned a card.
        events.sort(key=_is_spoken, reverse=True)
        while events:
            event, following = events.pop(0), next(iter(events), None)
            match event, following:
                case ev.Answered(seat=seat, move=move), ev.Played() as made if (
                    made.seat,
                    made.move,
                ) == (seat, move):
                    continue
                case ev.Exposed(pile=pile), ev.Shown() as shown if shown.pile == pile:
                    continue
                case ev.Played(move=move), ev.Moved() if cards_of(move):
                    events.pop(0)
            yield from self._lines(event, view)

    def _lines(self, event: ev.Event, view: View) -> Iterator[Text]:
        words = self._words
        match event:
            case ev.CardPlayed():
                pass  # It is shown on the table, and with its trick.
            case ev.Answered(seen_by=None, seat=seat, question=question, move=move):
                verb = "say" if move == "pass" else _VERBS.get(question)
                asked = "" if verb else f" ({question})"
                yield line(f"  {words.does(seat, verb or 'choose')} ", words.move(move), asked)
                if question == "bid":
                    self._bids[seat] = move
            case ev.Played(seat=seat, move=move):
                # A bid such as 2C is text, though it is spelt like a card.
                has_cards = not isinstance(move, str) and cards_named(move, view.deck.ranking)
                verb = "play" if has_cards else "say"
                yield line(f"  {words.does(seat, verb)} ", words.move(move))
                if has_cards and not view.held[seat]:
                    yield line(f"  {words.names[seat]} {'is' if seat else 'are'} out of cards.")
            case ev.TrickEnded(winner=winner):
                trick, self._tricks = view.tricks[self._tricks], self._tricks + 1
                cards = words.trick(trick.seats, trick.cards, trick.calls)
                taken = "Nobody takes" if winner is None else words.does(winner, "take")
                yield line(f"Trick {self._tricks}: ", cards, f". {taken} it.")
            case ev.Moved() if kind_of(event.target) != PASSING:
                yield line("  ", *self._moved(event, view), ".")
            case ev.Shown(pile=pile, cards=cards) if self._shown != (pile, cards, self._told):
                known, self._shown = words.cards(filter(None, cards)), (pile, cards, self._told)
                if (holder := holder_of(pile)) is None:
                    yield line("  You see ", known, f" in {words.pile(pile)}.")
                else:
                    yield line(f"  {words.does(holder, 'show')} ", known, ".")
            case ev.Exposed(pile=pile, audience=seats):
                who = "Everybody" if seats is None else listing(words.names[s] for s in seats)
                yield line(f"  {who or 'Nobody'} can now see {words.pile(pile)}.")
            case ev.Shuffled(pile=pile):
                name = words.pile(pile)
                yield line(f"  {name[0].upper()}{name[1:]} is shuffled.")
            case ev.Noted(key=key, value=value) if key not in PASSING_NOTES:
                if value not in (self._notes.get(key), (), None):
                    yield line("  ", words.fact(key, value), style="dim")
                self._notes[key] = value
            case ev.Kept(key=key, value=value):
                yield line("  ", words.fact(key, value))
            case ev.Changed(field=field, value=value):
                yield from self._changed(field, value, view)
            case ev.Adjusted(name=name, points=points):
                added = words.by_name(f"{extra:+}" if extra else None for extra in points)
                yield line(f"Points for {name.replace('_', ' ') or 'other rules'}: {added}.")

    def _moved(self, event: ev.Moved, view: View) -> list[str | Text]:
        words, source, target = self._words, event.source, event.target
        giver = owner_of(source) if kind_of(source) in (HAND, PASSING) else None
        taker = holder_of(target)
        is_named = event.cards and (event.count <= _MOST_NAMED or taker == YOU)
        cards = words.cards(event.cards) if is_named else counted(event.count, "card")
        if giver is not None and taker is not None:
            return [f"{words.does(giver, 'pass')} ", cards, f" to {words.whom(taker)}"]
        if taker is not None:
            verb = {"": "receive", STOCK: "draw", UNDER_STOCK: "draw", TURNED: "take"}.get(source)
            origin = "" if verb else f" from {words.pile(source)}"
            return [f"{words.does(taker, verb or 'take')} ", cards, origin]
        if giver is not None and target == f"{DISCARDS} {giver}":
            return [f"{words.does(giver, 'discard')} ", cards]
        if (source, target) == (STOCK, TURNED):
            self._turned = event.cards
            return [f"{words.does(view.dealer, 'turn')} ", cards]
        place = "under the stock" if target == UNDER_STOCK else f"to {words.pile(target)}"
        if giver is not None:
            return [f"{words.does(giver, 'move')} ", cards, f" {place}"]
        origin = f" from {words.pile(source)}" if source and target != UNDER_STOCK else ""
        return [cards, f" {'goes' if event.count == 1 else 'go'}{origin} {place}"]

    def _changed(self, field: str, value: Any, view: View) -> Iterator[Text]:
        words = self._words
        if field == "trump":
            yield line("Trump is ", words.suit(value), ".") if value else line("There is no trump.")
        elif field == "turned" and value and value not in self._turned:
            yield line("The turned card is ", words.move(value), ".")
        elif field == "bids":
            untold = [s for s, bid in enumerate(value) if bid not in (None, self._bids[s])]
            self._bids = [*value]
            if len(untold) == 1:
                yield line(f"  {words.does(untold, 'bid')} ", words.move(value[untold[0]]))
            if len(untold) > 1 or None not in value:
                yield line(f"Bids: {words.by_name(value)}.")
        elif field == "announcement" and value in ("over", "under", "even"):
            total = sum(bid for bid in view.bids if type(bid) is int)
            yield line(f"That is {total} for {view.hand_size}: {value}.")
        elif field == "announcement" and value:
            yield line(f"Announced: {value}.")
        elif field == "sides" and value:
            yield line(f"Sides: {sides_text(value, words.names)}.")
        elif field == "called" and value:
            seats, cards = value
            yield line(f"{words.does(seats, 'play')} with whoever holds ", words.cards(cards), ".")
        elif field == "sitting_out" and value:
            yield line(f"{words.does(value, 'sit')} out.")
        elif field == "choosers":
            for owner, chooser in enumerate(value):
                if owner != chooser:
                    cards = "your cards" if owner == YOU else f"the cards of {words.names[owner]}"
                    yield line(f"{words.does(chooser, 'choose')} {cards}.")
