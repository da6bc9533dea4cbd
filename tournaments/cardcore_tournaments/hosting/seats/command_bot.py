"""Runs bots in any language, over JSON lines on their standard streams. See docs/protocol.md."""

import json
import re
from contextlib import suppress
from itertools import islice
from typing import Any

from cardcore import DealResult, View
from cardcore.engine.faults import Failure
from cardcore_tournaments.hosting.processes import tree
from cardcore_tournaments.hosting.seats.fork_server import can_fork
from cardcore_tournaments.hosting.seats.protocol import (
    PROTOCOL,
    greeting,
    read_move,
    result_json,
    view_json,
)
from cardcore_tournaments.hosting.seats.remote_bot import RemoteBot

_LONGEST_LINE, _LONGEST_CHATTER, _MOST_TRIES = 1 << 20, 400, 20
_OPENING, _DECODER = re.compile(r'\{\s*"'), json.JSONDecoder()
_ENCODE = json.JSONEncoder(default=str, check_circular=False).encode


def find_answer(line: str, number: int) -> dict[str, Any] | None:
    """Return the answer with the id `number` from a line that may hold other output, or None."""
    end = 0
    for opening in islice(_OPENING.finditer(line), _MOST_TRIES):
        # An object nested inside another is not an answer.
        if opening.start() >= end:
            with suppress(ValueError, RecursionError):
                found, end = _DECODER.raw_decode(line, opening.start())
                # An echo of the question has a `type`, which an answer lacks.
                if found.get("id") == number and "type" not in found:
                    return found  # type: ignore[no-any-return]
    return None


class CommandBot(RemoteBot):
    """Puts the referee's questions to a `cmd:` bot."""

    _id = _deal = _events_sent = 0

    def start(self, seed: int, seat: int) -> None:
        host = self.host
        try:
            if can_fork() and not host.lasting:
                if not host.is_ready:
                    self.load(now=False)
                host.fork_player(seed)
        except EOFError:
            raise self.death() from None
        host.log.clear()
        self.calls += 1
        answer = self._ask(greeting(self.hosts.rules, seed, seat))
        if (spoken := answer.get("protocol")) != PROTOCOL:
            self.is_over = True
            raise Failure("error", f"speaks protocol {spoken!r}, and cardcore speaks {PROTOCOL}")
        lasts = answer.get("many_games") is True
        if lasts and not host.lasting and self.entrant.name not in self.hosts.slow_to_exit:
            host.lasting, host.could_remember = tree.family(host.process.pid), True
            if host.layers:
                host.layers.remember()
        self.allowance = self.move_allowance

    def choose(self, view: View) -> Any:
        since = self._events_sent if len(view.history) == self._deal else 0
        self._deal, self._events_sent = len(view.history), len(view.events)
        message = {"type": "ask", "question": view.question, "view": view_json(view, since)}
        return read_move(self._ask(message).get("move"), view.legal)

    bid = play = choose

    def deal_ended(self, result: DealResult) -> None:
        self._ask({"type": "deal_ended", "result": result_json(result)}, answered=False)

    def finish(self) -> bool:
        if not self.host.lasting:
            return super().finish()
        self.begin_exit()
        try:
            self._exchange({"type": "game_ended"}, answered=True)
        except EOFError:
            return False
        return True

    def _ask(self, message: dict[str, Any], answered: bool = True) -> dict[str, Any]:
        self.calls += 1
        try:
            return self._exchange(message, answered)
        except EOFError:
            raise self.death() from None
        finally:
            self.calls += 1

    def _exchange(self, message: dict[str, Any], answered: bool) -> dict[str, Any]:
        link = self.host.link
        self._id += answered
        link.write(_ENCODE({"id": self._id, **message} if answered else message).encode() + b"\n")
        while answered:
            line = link.read_line(_LONGEST_LINE)
            if (answer := find_answer(line.decode(errors="replace"), self._id)) is not None:
                return answer
            # A long line, such as an echo, would push the bot's error out of the log's tail.
            is_short = len(line) <= _LONGEST_CHATTER
            self.host.log.write(line if is_short else line[:_LONGEST_CHATTER] + "…\n".encode())
        return {}
