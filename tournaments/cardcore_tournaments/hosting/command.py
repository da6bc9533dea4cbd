"""Bots in any language, which speak JSON lines on their standard streams. See docs/protocol.md."""

from __future__ import annotations

import json
import os
import secrets
import subprocess
import sys
from collections.abc import MutableSequence
from contextlib import suppress
from typing import Any

from cardcore import Card, DealResult, Rules, ScoreTable, Trick, View
from cardcore.faults import Failure
from cardcore_tournaments.entrants import Entrant, split_command
from cardcore_tournaments.hosting.board import Board
from cardcore_tournaments.hosting.guest import Guest
from cardcore_tournaments.hosting.launch import kill_group
from cardcore_tournaments.hosting.reaper import MARK, sweep
from cardcore_tournaments.hosting.watch import Limits, Watch

PROTOCOL = 1
_VIEW = (
    *("seat", "players", "dealer", "hand_size", "hand", "legal", "turned", "trump", "bids", "won"),
    *("totals", "leader", "trick", "tricks", "calls", "announcement", "shown", "notes"),
)


def _plain(value: Any) -> Any:
    if isinstance(value, Trick | DealResult):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return value if value is None or type(value) in (int, bool) else str(value)


class CommandBot(Guest):
    def __init__(self, pulse: MutableSequence[int], board: Board, limits: Limits) -> None:
        super().__init__(pulse)
        self._board, self._limits = board, limits
        self._mark = f"{os.environ.get(MARK, '')}{secrets.token_hex(8)}"
        self._id = self._seat = 0

    def start(self, entrant: Entrant, rules: Rules, seed: int, seat: int) -> None:
        log = self._board.open("log") if self._board.path else None
        group: dict[str, Any] = {} if sys.platform == "win32" else {"process_group": 0}
        try:
            self._process = subprocess.Popen(
                split_command(entrant.target),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=entrant.folder,
                env={**os.environ, MARK: self._mark},
                **group,
            )
        finally:
            if log is not None:
                os.close(log)
        self.watch = Watch(self._process.pid, self._board, self._limits, self._kill)
        self.watch.traces = False
        self._pulse[0] = self._seat = seat
        greeting = {
            "type": "start",
            "protocol": PROTOCOL,
            "game": rules.name,
            "players": rules.players,
            "seat": seat,
            "seed": seed % 2**31,
            "deck": rules.deck.cards,
            "sides": rules.sides,
            "lowest_wins": rules.lowest_wins,
        }
        spoken = self.exchange(self._ask, greeting, "protocol")
        if spoken != PROTOCOL:
            raise Failure("error", f"speaks protocol {spoken!r}, and cardcore speaks {PROTOCOL}")

    def choose(self, view: View) -> Any:
        fields = {name: getattr(view, name) for name in _VIEW}
        if isinstance(scoring := view.deal.scoring, ScoreTable) and view.question == "bid":
            fields["score_table"] = scoring.points
        message = {"type": "ask", "question": view.question, "view": fields}
        move = self.exchange(self._ask, message, "move")
        if isinstance(move, str):
            with suppress(ValueError):
                move = str(Card(move))
            return next((option for option in view.legal if _plain(option) == move), move)
        return int(move) if isinstance(move, float) and move.is_integer() else move

    bid = play = choose

    def deal_ended(self, result: DealResult) -> None:
        self.exchange(self._send, {"type": "deal_ended", "result": result})

    def _send(self, message: dict[str, Any]) -> None:
        assert self._process.stdin
        try:
            self._process.stdin.write(json.dumps(_plain(message)).encode() + b"\n")
            self._process.stdin.flush()
        except OSError as error:
            raise EOFError from error

    def _ask(self, message: dict[str, Any], key: str) -> Any:
        assert self._process.stdout
        self._id += 1
        self._send({"id": self._id, **message})
        while line := self._process.stdout.readline(1 << 16):
            # Anything but the answer to this very question is the bot's own chatter. An echo of
            # the question has a type.
            with suppress(ValueError, RecursionError):
                reply = json.loads(line[max(line.rfind(b'{"id"'), 0) :])
                if isinstance(reply, dict) and reply.get("id") == self._id and "type" not in reply:
                    return reply.get(key)
            self._board.print(self._seat, line)
        raise EOFError

    def _kill(self) -> None:
        kill_group(self._process.pid)
        # One that left the group may still hold the pipe open.
        sweep(self._mark)

    def close(self, wait: bool = False) -> int | None:
        if not hasattr(self, "watch"):
            return None
        self.watch.stop()
        process = self._process
        assert process.stdin and process.stdout
        if process.returncode is None:
            kill_group(process.pid)
        for stream in (process.stdin, process.stdout):
            with suppress(OSError):
                stream.close()
        return process.wait()
