"""Checks bots' moves, turns errors into faults, and provides a stand-in for a failed bot."""

from __future__ import annotations

import os
import re
import reprlib
import traceback
from dataclasses import replace
from numbers import Integral
from typing import Any

from cardcore.engine.bot import Bot
from cardcore.engine.record import Fault
from cardcore.engine.view import View
from cardcore.model.cards import Card
from cardcore.model.errors import summary
from cardcore.model.moves import Combination, Move, find_move
from cardcore.model.wording import listing

_CORE = os.path.dirname(os.path.dirname(__file__))
_TRACEBACK_LIMIT = 4000
# Formatting every frame of a runaway recursion is so slow that the bot's error would become a
# timeout.
_LAST_FRAMES = 40
_BENCH_GAMES, _BENCH_SHARE = 8, 0.25
_BRIEF = reprlib.Repr()
_BRIEF.maxother = 120


class Failure(Exception):
    """Carries a `Fault` of a known kind. After a `fatal` failure, the bot is not asked again."""

    def __init__(
        self, kind: str, message: str, trace: str = "", output: str = "", fatal: bool = False
    ) -> None:
        super().__init__(message)
        # A lone surrogate could be neither stored nor printed.
        message, trace, output = (
            t.encode(errors="replace").decode()
            for t in (message, trace[-_TRACEBACK_LIMIT:], output)
        )
        self.fault = Fault(0, 0, 0, kind, message, trace, output, fatal)

    @staticmethod
    def of(error: BaseException, output: str = "", host: str = "") -> Failure:
        """Convert an exception to a `Failure` whose traceback shows only the bot's frames.

        `host` is the folder of the code that called the bot, if that code is outside the core.
        """
        if isinstance(error, Failure):
            error.fault = replace(error.fault, output=error.fault.output or output)
            return error
        report = traceback.TracebackException.from_exception(error, limit=-_LAST_FRAMES)
        # Drop the leading frames, which belong to the bot's caller.
        while report.stack and _is_caller(report.stack[0].filename, host):
            del report.stack[0]
        # Drop the frames of the host's import hooks too.
        report.stack[:] = [f for f in report.stack if not (host and f.filename.startswith(host))]
        kind = "memory" if isinstance(error, MemoryError) else "error"
        return Failure(kind, summary(error), "".join(report.format()), output, kind == "memory")


def keeps_failing(faulty_games: int, games: int) -> bool:
    """Return whether a bot has had faults in enough of its games to be benched."""
    return faulty_games >= max(_BENCH_GAMES, _BENCH_SHARE * games)


def _is_caller(filename: str, host: str) -> bool:
    # Frames of compiled code give paths relative to the folder that holds the packages.
    filename = os.path.join(os.path.dirname(_CORE), filename)
    return (
        filename.startswith((_CORE + os.sep, (host or _CORE) + os.sep)) or "importlib" in filename
    )


def legal_move(move: object, view: View) -> Move:
    """Return the legal move that matches a bot's answer, or raise `Failure`.

    Equality is not enough: `True` equals 1, but is not a bid.
    """
    plain = isinstance(move, Integral | str | tuple) and not isinstance(move, bool)
    legal: tuple[Move, ...] = view.legal
    # numpy converts a card to its number, which is too large to be mistaken for another move.
    for option in legal:
        if (plain or type(move) is type(option)) and option == move:
            return option
    # A combination may be answered as its cards.
    cards = [*move] if isinstance(move, tuple | list) else [move]
    if all(isinstance(card, Card) for card in cards):
        combinations = (option for option in legal if isinstance(option, Combination))
        if found := find_move(" ".join(map(str, cards)), combinations):
            return found
    shown = re.sub(r" at 0x\w+", "", _BRIEF.repr(move))
    if not any(type(move) is type(option) for option in view.legal):
        shown += f" (of type {type(move).__name__})"
    raise Failure(
        "illegal",
        f"answered {shown} when asked to {view.question}; legal: {listing(view.legal, 'or')}",
    )


class _StandIn(Bot):
    """Finishes the game after a bot's fatal fault, by always making the first legal move."""

    def choose(self, view: View) -> Any:
        return view.legal[0]

    bid = play = choose


STAND_IN: Bot = _StandIn()
