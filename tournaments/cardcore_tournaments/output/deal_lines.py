"""Describes the events of a stored deal that its table of bids and tricks does not show."""

from collections import Counter
from math import inf

from cardcore import Card, Suit
from cardcore.engine.record import DealRecord
from cardcore.model.events import Answered, CardPlayed, Changed, Event, Kept, Moved, TrickEnded
from cardcore.model.piles import WHOLE_STOCK, holder_of
from cardcore_tournaments.output.teller import Step, Teller, is_of_auction, laid_by, steps_of
from cardcore_tournaments.output.words import Words


class DealLines:
    """Holds a line of text for each event that a deal's table omits, with every card face up."""

    def __init__(self, deal: DealRecord, names: list[str]) -> None:
        self.before: list[str] = []
        """The lines for what happened before the first trick."""
        self.later: list[str] = []
        self.draws: dict[tuple[int, int], list[Card]] = {}
        """The cards drawn after each trick, by the number of finished tricks and the seat."""
        self.trump: Suit | None = None
        """The trump of the first trick or, in a deal without tricks, the first trump made."""
        self._result, self._names = deal.result, names
        self._teller = Teller(Words(names), most_named=inf)
        self._bids = Counter(answer.seat for answer in deal.answers if answer.question == "bid")
        self._tricks, self._in_trick, self._just_ended = 0, False, False
        # The seat and the question of the last line, while more cards may be added to it.
        self._picking = ""
        for step in steps_of(deal.events):
            for event, sentence in self._teller.tell(step):
                if isinstance(event, Answered) and not is_of_auction(event):
                    self._answered(event, step)
                elif not self._is_shown_elsewhere(event) and sentence:
                    self._add(sentence)

    def _add(self, line: str) -> None:
        self._picking = ""
        if self._in_trick:
            self.later.append(f"  In trick {self._tricks + 1}: {line}")
        elif self._tricks:
            self.later.append(f"  After trick {self._tricks}: {line}")
        else:
            self.before.append(f"  {line}")

    def _answered(self, answer: Answered, step: Step) -> None:
        result, seat, question = self._result, answer.seat, answer.question
        self._just_ended = False
        if isinstance(answer, CardPlayed):
            self._in_trick, self._picking = True, ""
            in_table = self._tricks < len(result.tricks)
        elif question == "bid":
            is_kept = self._bids[seat] == 1 and str(result.bids[seat]) == str(answer.move)
            in_table = is_kept and bool(result.tricks)
        else:
            in_table = question == "call" and self._in_trick
        if in_table:
            return
        start, laid = f"{self._names[seat]}, {question}:", laid_by(answer, step)
        # Several cards that a seat picks in a row, as for a pass, share a line.
        if start == self._picking and isinstance(answer.move, Card):
            (self.later or self.before)[-1] += f" {answer.move}{self._teller.destination(laid)}"
        else:
            self._add(f"{start} {answer.move}{self._teller.destination(laid)}")
        self._picking = "" if laid and question != "discard" else start

    def _is_shown_elsewhere(self, event: Event) -> bool:
        """Return whether the deal's heading, table or details show an event.

        If they do, record what they need from the event.
        """
        match event:
            case TrickEnded():
                self._tricks, self._in_trick, self._just_ended = self._tricks + 1, False, True
            case Moved(source=source, target=target, cards=cards) if source in WHOLE_STOCK:
                if self._just_ended and (taker := holder_of(target)) is not None:
                    self.draws.setdefault((self._tricks, taker), []).extend(cards)
                    return True
                return target in WHOLE_STOCK and cards == (self._result.turned,)
            case Changed(field="trump", value=trump):
                if self._in_trick or self._tricks or (self.trump and not self._result.tricks):
                    return False
                self.trump = trump
            case Changed(field=field):
                return field in ("turned", "bids", "sides")
            case Kept(key=key, value=value):
                # The end of an auction gets its own line, at the point where it happens.
                return key != "declarer" or not (
                    value is None or "contract" in self._result.details
                )
            case _:
                return False
        return True
