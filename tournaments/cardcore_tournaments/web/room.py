"""Runs the games of one table, and answers the people at it."""

import json
import time
import unicodedata
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

from cardcore import InputError, View
from cardcore.engine.record import Fault
from cardcore.model.errors import explained
from cardcore_tournaments.output.text import printable
from cardcore_tournaments.output.words import Words
from cardcore_tournaments.playing.prompts import hint_sentences, prompt_text, result_text
from cardcore_tournaments.playing.session import Session
from cardcore_tournaments.report.table.captions import seat_signs
from cardcore_tournaments.web import messages, scenes
from cardcore_tournaments.web.guest import Guest

LONGEST_NAME = 24
# Every seat knows who is asked these. Who is asked any other private question may be a secret.
_ROUTINE = ("bid", "pass", "discard", "tribute", "return")
_CLOSED = "The host has closed the table."
_STALE = "That was meant for an earlier moment of the game, so nothing was changed."


class GameRoom:
    """Plays sessions in the thread that calls `play`, which alone touches the game.

    Other threads hand it work through `submit` and `refresh`. It carries that out whenever it
    waits, and then posts each person their own picture of the table.
    """

    session: Session

    def __init__(self, seats: Iterable[int], pace: float, say: Callable[[str], None]) -> None:
        """`pace` is the pause before a bot's move. `say` prints a line for the host."""
        self.guests = {seat: Guest(seat) for seat in seats}
        self._pace, self._say = pace, say
        self._inbox = SimpleQueue[Callable[[], None]]()
        self._faults: list[Fault] = []
        """The faults that the people have been told of."""
        self._deals: dict[int, dict[str, Any]] = {}
        """By seat, what its person has seen of the deal."""
        self._last_news, self._is_closed = 0.0, False

    def submit(self, guest: Guest, request: messages.Request) -> Future[str]:
        """From any thread: queue a request. The result says why it was refused, or is empty."""
        reply = Future[str]()

        def answer() -> None:
            if reply.set_running_or_notify_cancel():
                reply.set_result(_CLOSED if self._is_closed else self._handle(guest, request))

        self._inbox.put(answer)
        if self._is_closed:
            self.close()
        return reply

    def close(self) -> None:
        """Refuse the requests that are queued, and all later ones, once play has stopped."""
        self._is_closed = True
        with suppress(Empty):
            while True:
                self._inbox.get_nowait()()

    def refresh(self) -> None:
        """From any thread: post the table again, as when somebody comes or goes."""
        self._inbox.put(lambda: None)

    def play(self, session: Session) -> None:
        """Play a session's game to its end."""
        self.session, state, self._faults = session, session.state, []
        for guest in self.guests.values():
            guest.sheet, guest.review = [], None
        while not state.over:
            is_open = self._turn_is_open()
            faults = session.step(self._ask)
            for fault in faults:
                self._say(f"{session.names[fault.seat]} failed ({fault.kind}): {fault.message}")
            # A fault at a secret question would show who was asked, so it waits for the deal's end.
            self._faults += faults if is_open else []
            self._look()
            if not state.legal:
                self._faults = [*session.referee.faults]
                for seat, guest in self.guests.items():
                    guest.sheet.append(scenes.score_row(state.view(seat), state.history[-1]))
                if not state.over:
                    self.wait_for_everybody()
            elif not session.awaits_person:
                # A finished trick stays on the table for longer.
                pause = self._pace * (2 if state.tricks and not state.trick else 1)
                self._wait(lambda: False, self._last_news + pause)

    def wait_for_everybody(self) -> None:
        """Show the end of a deal or game, until each person has agreed to go on."""
        for guest in self.guests.values():
            guest.turn, guest.must_confirm = guest.turn + 1, True
        self._wait(lambda: not any(guest.must_confirm for guest in self.guests.values()))

    def _ask(self, view: View) -> Any:
        guest = self.guests[view.seat]
        guest.turn, guest.asked = guest.turn + 1, view
        self._wait(lambda: guest.asked is None)
        return guest.move

    def _wait(self, is_done: Callable[[], bool], until: float | None = None) -> None:
        """Carry out requests until `is_done`, or until that time on the monotonic clock."""
        while not is_done():
            for guest in self.guests.values():
                guest.mailbox.post(json.dumps(self._picture(guest), separators=(",", ":")))
            # Windows delivers Ctrl-C only between waits.
            left = 1.0 if until is None else until - time.monotonic()
            with suppress(Empty):
                self._inbox.get(timeout=max(left, 0))()
            if left <= 0:
                return

    def _look(self) -> None:
        deals = {seat: scenes.deal_so_far(self.session.state.view(seat)) for seat in self.guests}
        # Moves that nobody sees, such as the bots' choices of cards to pass, need no pause.
        if deals != self._deals:
            self._deals, self._last_news = deals, time.monotonic()

    def _turn_is_open(self) -> bool:
        state = self.session.state
        return bool(state.legal) and (state.asks_openly or state.question in _ROUTINE)

    def _picture(self, guest: Guest) -> dict[str, Any]:
        """Return all that a person's page shows."""
        state, view, guests = self.session.state, guest.asked, self.guests.values()
        words = Words(seat_signs(state.rules.players))
        return {
            "names": [*map(printable, self.session.names)],
            "deal": self._deals[guest.seat],
            "lastTrick": scenes.last_trick(state.view(guest.seat)),
            "sheet": guest.sheet,
            "ended": not state.legal,
            "result": state.over and result_text(state.rules, state.totals, words),
            "next": {"seat": state.actor, "question": state.question}
            if view or self._turn_is_open()
            else None,
            "turn": guest.turn,
            "prompt": view and prompt_text(view, words.names),
            "choices": [scenes.choice(view, move) for move in view.legal] if view else [],
            "hint": guest.hint,
            "review": guest.review,
            "unconfirmed": [other.seat for other in guests if other.must_confirm],
            "absent": [o.seat for o in guests if o is not guest and not o.mailbox.listeners],
            # A fault's message may list the bot's cards, so only the host is told it.
            "faults": [
                {"seat": f.seat, "deal": f.deal, "kind": f.kind, "fatal": f.fatal}
                for f in self._faults
            ],
        }

    def _handle(self, guest: Guest, request: messages.Request) -> str:
        """Carry out a request, or else change nothing and return the reason."""
        view, is_over = guest.asked, self.session.state.over
        match request:
            case messages.NameRequest(name=name):
                return self._rename(guest, name)
            case messages.MoveRequest(turn=guest.turn, move=text) if view:
                if text not in (legal := {str(move): move for move in view.legal}):
                    return "That move is not legal."
                guest.move, guest.asked, guest.hint = legal[text], None, None
            case messages.HintRequest(turn=guest.turn) if view:
                self._advise(guest, "hint", partial(self._hint, view))
            case messages.ReadyRequest(turn=guest.turn) if guest.must_confirm:
                guest.must_confirm = False
            case messages.ReviewRequest() if is_over:
                self._advise(guest, "review", partial(self._review, guest.seat))
            case _:
                return _STALE
        return ""

    def _rename(self, guest: Guest, typed: str) -> str:
        name, names = " ".join(unicodedata.normalize("NFC", typed).split()), self.session.names
        if not 0 < len(name) <= LONGEST_NAME:
            return f"A name must have from 1 to {LONGEST_NAME} characters."
        # Captions use private-use characters for the seats.
        if printable(name) != name or "Co" in map(unicodedata.category, name):
            return "A name cannot contain control or private-use characters."
        if name in names[: guest.seat] + names[guest.seat + 1 :]:
            return "Another seat has that name already."
        names[guest.seat] = name
        return ""

    def _advise(self, guest: Guest, kind: str, work: Callable[[], dict[str, Any]]) -> None:
        """Fill in the guest's `hint` or `review` from another thread, so that play can go on."""
        if getattr(guest, kind) is not None:
            return
        setattr(guest, kind, pending := {"pending": True})

        def deliver(advice: dict[str, Any]) -> None:
            # Otherwise the game has moved on.
            if getattr(guest, kind) is pending:
                setattr(guest, kind, advice)

        def run() -> None:
            try:
                advice = work()
            except InputError as error:
                advice = {"text": printable(str(error))}
            except Exception as error:
                self._say(f"The search bot failed: {explained(error)}")
                advice = {"text": "The search bot failed. The host's terminal says why."}
            self._inbox.put(partial(deliver, advice))

        Thread(target=run, name=f"cardcore-{kind}", daemon=True).start()

    def _hint(self, view: View) -> dict[str, Any]:
        worth = self.session.adviser.hint(view)
        text = "\n".join(map(printable, hint_sentences(worth, Words(()).move)))
        return {"text": text, "move": str(next(iter(worth)))}

    def _review(self, seat: int) -> dict[str, Any]:
        session = self.session
        moves = [
            {
                "number": len(view.history),
                "tricks": len(view.tricks),
                "deal": scenes.deal_so_far(view),
                "question": view.question,
                "played": scenes.choice(view, played),
                "better": scenes.choice(view, better),
                "cost": round(cost, 1),
            }
            for view, played, better, cost in session.adviser.costliest(session.decisions[seat])
        ]
        return {"moves": moves}
