"""Tells the events of a stored deal that its table of bids and tricks leaves out."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from cardcore import Card, Suit
from cardcore.engine.record import DealRecord
from cardcore.model.events import (
    Answered,
    Audience,
    CardPlayed,
    Changed,
    Event,
    Moved,
    Noted,
    Played,
    Shown,
    Shuffled,
    TrickEnded,
)
from cardcore.model.moves import cards_of, read_cards
from cardcore.model.piles import DISCARDS, PASSING, PLAYED, WHOLE_STOCK, holder_of, owner_of
from cardcore.model.wording import listing
from cardcore_tournaments.output.phrases import detail_lines


def trump_text(trump: Suit | None) -> str:
    if trump is None:
        return "no trump"
    return f"{trump.name.lower()} are trump" if trump in [*Suit] else f"trump is {trump}"


def _words(cards: Iterable[Card | None]) -> str:
    return " ".join(str(card) for card in cards if card is not None)


class DealLines:
    """Holds a line for each such event, with every card face up."""

    def __init__(self, deal: DealRecord, names: list[str]) -> None:
        self.before: list[str] = []
        """What happened before the first trick."""
        self.later: list[str] = []
        self.draws: dict[tuple[int, int], list[Card]] = {}
        """By the number of tricks and the seat, the cards that were drawn as a trick ended."""
        self.trump: Suit | None = None
        """The trump of the first trick or, without tricks, the first that was made."""
        self._result, self._names = deal.result, names
        self._bids = Counter(answer.seat for answer in deal.answers if answer.question == "bid")
        self._tricks, self._in_trick, self._just_ended = 0, False, False
        self._answer: Answered | None = None
        self._notes: dict[tuple[str, Audience], Any] = {}
        # The start of the last line, while more cards may be added to it.
        self._open = ""
        for event in deal.events:
            self._read(event)

    def _add(self, start: str, cards: str = "") -> None:
        when = "In trick" if self._in_trick else "After trick" if self._tricks else ""
        lines = self.later if when else self.before
        start = f"  {when} {self._tricks + self._in_trick}: {start}" if when else f"  {start}"
        if cards and start == self._open:
            lines[-1] += f" {cards}"
        else:
            lines.append(f"{start} {cards}".rstrip())
        self._open = start

    def _read(self, event: Event) -> None:
        match event:
            case Answered():
                self._answered(event)
            case TrickEnded():
                self._tricks, self._in_trick, self._just_ended = self._tricks + 1, False, True
            case Played(seat=seat, move=move) if not self._is_answer(seat, move):
                self._add(f"{self._names[seat]} plays {move}")
            case Moved():
                self._moved(event)
            case Shown(pile=pile, cards=cards) if not self._is_told(pile, cards):
                self._add(
                    f"Shown to {self._seats(event.seen_by)} in {self._pile(pile)}:", _words(cards)
                )
            case Shuffled(pile=pile):
                self._add(f"Shuffled: {self._pile(pile)}.")
            case Noted():
                self._noted(event)
            case Changed(field=field, value=value):
                self._changed(field, value)

    def _answered(self, answer: Answered) -> None:
        result, seat, question = self._result, answer.seat, answer.question
        self._answer, self._just_ended = answer, False
        if isinstance(answer, CardPlayed):
            self._in_trick, in_table = True, self._tricks < len(result.tricks)
        elif question == "bid":
            is_kept = self._bids[seat] == 1 and str(result.bids[seat]) == str(answer.move)
            in_table = is_kept and bool(result.tricks)
        else:
            in_table = question == "call" and self._in_trick
        if not in_table:
            # Several cards that a seat picks in a row, as for a pass, share a line.
            self._open *= isinstance(answer.move, Card)
            self._add(f"{self._names[seat]}, {question}:", str(answer.move))

    def _is_answer(self, seat: int | None, move: object) -> bool:
        return self._answer is not None and (self._answer.seat, self._answer.move) == (seat, move)

    def _is_told(self, pile: str, cards: tuple[Card | None, ...]) -> bool:
        """Whether the cards are just the turned one, or the one that their holder has named."""
        is_one = len(cards) == 1
        return is_one and (
            cards[0] == self._result.turned or self._is_answer(holder_of(pile), *cards)
        )

    def _moved(self, event: Moved) -> None:
        source, target, cards = event.source, event.target, event.cards
        answer, taker, kind = self._answer, holder_of(target), target.rpartition(" ")[0] or target
        if taker is not None and source in WHOLE_STOCK:
            if self._just_ended:
                self.draws.setdefault((self._tricks, taker), []).extend(cards)
            else:
                self._add(f"{self._names[taker]} draws", _words(cards))
        elif taker is not None and holder_of(source.replace(PASSING, "hand")) is not None:
            giver = self._names[owner_of(source) or 0]
            self._add(f"{self._names[taker]} receives from {giver}:", _words(cards))
        elif answer and self._is_laid(answer, event) and kind != PASSING:
            if kind not in (PLAYED, DISCARDS):
                (self.later or self.before)[-1] += f" (to {self._pile(target)})"
            self._open = ""
        elif kind != PASSING and not (target in WHOLE_STOCK and self._is_told("", cards)):
            start = f"From {self._pile(source)} to" if source else "To"
            self._add(f"{start} {self._pile(target)}:", _words(cards))

    def _is_laid(self, answer: Answered, event: Moved) -> bool:
        """Whether the cards are those that the last line names as a seat's move."""
        named = cards_of(answer.move) or tuple(read_cards(str(answer.move)))
        is_last = self._open.endswith(f", {answer.question}:")
        return is_last and holder_of(event.source) == answer.seat and event.cards == named

    def _noted(self, note: Noted) -> None:
        """A note is left out if it changes nothing, or only keeps the latest move."""
        earlier = self._notes.get((note.key, note.seen_by), ())
        self._notes[note.key, note.seen_by] = value = note.value
        latest = value[-1] if value and isinstance(value, tuple) else value
        if value not in (earlier, ()) and not (self._answer and latest == self._answer.move):
            whose = "" if note.seen_by is None else f" for {self._seats(note.seen_by)}"
            self._add(f"Noted{whose}: {detail_lines({note.key: value})[0].replace(':', ' =', 1)}")

    def _changed(self, field: str, value: Any) -> None:
        names = self._names
        if field == "trump":
            if self._in_trick or self._tricks or (self.trump and not self._result.tricks):
                self._add(f"Now {trump_text(value)}." if value else "Now there is no trump.")
            else:
                self.trump = value
        elif field == "called" and value:
            self._add(f"Whoever holds {_words(value[1])} plays with {self._seats(value[0])}.")
        elif field == "sitting_out" and len(value) < len(names):
            for seat in value:
                self._add(f"{names[seat]} sits out.")
        elif field == "choosers":
            for owner, chooser in enumerate(value):
                if owner != chooser:
                    self._add(f"{names[chooser]} chooses the cards of {names[owner]}.")

    def _seats(self, seats: Audience) -> str:
        return "all" if seats is None else listing([self._names[s] for s in seats] or ["nobody"])

    def _pile(self, pile: str) -> str:
        if (owner := owner_of(pile)) is not None:
            return f"{self._names[owner]}'s {pile.rpartition(' ')[0]}"
        return pile
