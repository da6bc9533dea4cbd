"""What counts as a bot's fault, and who plays for a bot that cannot."""

from __future__ import annotations

import os
import re
import reprlib
import traceback
from dataclasses import replace
from numbers import Integral
from typing import Any

from cardcore.bot import Bot
from cardcore.cards import Card
from cardcore.errors import listing, summary
from cardcore.record import Fault
from cardcore.rules import Move
from cardcore.view import View

_TRACEBACK_LIMIT = 4000
_BRIEF = reprlib.Repr()
_BRIEF.maxother = 120


class Failure(Exception):
    """A fault that is already understood. After a `fatal` one the bot is not asked again."""

    def __init__(
        self, kind: str, message: str, trace: str = "", output: str = "", fatal: bool = False
    ) -> None:
        super().__init__(message)
        # A lone surrogate could be neither stored nor printed.
        texts = (
            t.encode(errors="replace").decode()
            for t in (message, trace[-_TRACEBACK_LIMIT:], output)
        )
        self.fault = Fault(0, 0, 0, kind, *texts)
        self.fatal = fatal

    @staticmethod
    def of(error: BaseException, output: str = "", host: str = "") -> Failure:
        """`host` is the folder of the code that called the bot, if that is not the core."""
        if isinstance(error, Failure):
            error.fault = replace(error.fault, output=error.fault.output or output)
            return error
        report = traceback.TracebackException.from_exception(error)
        # The reader wants the bot's frames, not those of whatever called it.
        while report.stack and _is_caller(report.stack[0].filename, host):
            del report.stack[0]
        kind = "memory" if isinstance(error, MemoryError) else "error"
        return Failure(kind, summary(error), "".join(report.format()), output, kind == "memory")


def _is_caller(filename: str, host: str) -> bool:
    core = os.path.dirname(filename) == os.path.dirname(__file__)
    return core or bool(host and filename.startswith(host + os.sep)) or "importlib" in filename


def legal_move(move: object, view: View) -> Move:
    """The rules' own object for a bot's answer. Equal is not enough: `True` is no bid."""
    plain = isinstance(move, Integral | str | tuple) and not isinstance(move, bool)
    legal: tuple[Move, ...] = view.legal
    for option in legal:
        if isinstance(option, Card) != isinstance(move, Card):
            continue
        if (plain or type(move) is type(option)) and option == move:
            return option
    shown = re.sub(r" at 0x\w+", "", _BRIEF.repr(move))
    if not any(type(move) is type(option) for option in view.legal):
        shown += f" (of type {type(move).__name__})"
    raise Failure(
        "illegal",
        f"answered {shown} when asked to {view.question}; legal: {listing(view.legal, 'or')}",
    )


class _StandIn(Bot):
    """Finishes the game for a bot that cannot."""

    def choose(self, view: View) -> Any:
        return view.legal[0]

    bid = play = choose


STAND_IN: Bot = _StandIn()
