"""The inside of a process that runs bots: it loads them, and keeps what they do to themselves."""

from __future__ import annotations

import _thread
import builtins
import faulthandler
import io
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from cardcore import Bot, Rules
from cardcore.bot import new_bot
from cardcore.referee import IDLE, SEATS
from cardcore_tournaments.entrants import Entrant
from cardcore_tournaments.hosting.board import COMPILING, GRACE, IMPORTING, PULSE, Board
from cardcore_tournaments.hosting.loader import load_class
from cardcore_tournaments.hosting.streams import Streams

HOST = os.path.dirname(os.path.dirname(__file__))
"""This package's folder, whose frames a bot's traceback leaves out."""
_PROCESS_WIDE = {"os.chdir", "os.fork", "os.kill", "os.killpg", "os.exec", "resource.setrlimit"}
_CHILDREN = {"subprocess.Popen", "os.system", "os.posix_spawn"}
_COMMON = (Warning, RuntimeWarning, UserWarning, DeprecationWarning, FutureWarning)
# Threads and timers go off in other bots' turns, and not every Python raises an event for them.
_UNAUDITED = [
    (threading.Thread, "start"),
    (_thread, "start_new_thread"),
    (signal, "alarm"),
    (signal, "setitimer"),
]


class _Printed(io.BufferedIOBase):
    def __init__(self, house: House) -> None:
        self.house = house

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.house.board.print(self.house.seat_now(), bytes(data))
        return len(data)

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """One bot may not close it for the rest."""


class House:
    """Keeps the bots' classes, and seats them with their own random numbers."""

    def __init__(self, rules: Rules, board: Board) -> None:
        self.rules, self.board = rules, board
        self.streams = Streams(self.seat_now)
        self._classes: dict[str, type[Bot]] = {}
        self._numba_noticed = False

    def seat_now(self) -> int:
        return self.board.numbers[PULSE] % SEATS

    def has_loaded(self, entrant: Entrant) -> bool:
        return entrant.name in self._classes

    def load(self, entrant: Entrant) -> type[Bot]:
        if entrant.name not in self._classes:
            # What a module draws as it is imported must not depend on which game came first.
            self.streams.seed(self.seat_now(), 0)
            with self.grace(IMPORTING):
                bot = load_class(entrant)
            with self.grace(COMPILING):
                bot.prepare(self.rules)
            self._classes[entrant.name] = bot
        return self._classes[entrant.name]

    def seat(self, entrant: Entrant, seed: int) -> Bot:
        bot = self.load(entrant)
        self.streams.seed(self.seat_now(), seed)
        return new_bot(bot, seed, entrant.options)

    @contextmanager
    def grace(self, kind: int) -> Iterator[None]:
        before = self.board.numbers[GRACE]
        self.board.numbers[GRACE] = max(before, kind)
        try:
            yield
        finally:
            self.board.numbers[GRACE] = before

    def watch_imports(self) -> Callable[[], None]:
        """Take imports and numba's compiling off the clock. Returns a function that stops this."""
        usual, depth = builtins.__import__, 0

        def timed(name: str, *args: Any, **keywords: Any) -> Any:
            nonlocal depth
            if depth or name in sys.modules or name.startswith("_bot"):
                return usual(name, *args, **keywords)
            depth += 1
            try:
                with self.grace(IMPORTING):
                    module = usual(name, *args, **keywords)
                    self.streams.notice_numpy()
                    self._notice_numba()
            finally:
                depth -= 1
            return module

        builtins.__import__ = timed
        return lambda: setattr(builtins, "__import__", usual)

    def _notice_numba(self) -> None:
        event = sys.modules.get("numba.core.event")
        if event is None or self._numba_noticed:
            return
        self._numba_noticed = True
        open_graces = []

        def on_start(_: object, __: object) -> None:
            open_graces.append(self.grace(COMPILING))
            open_graces[-1].__enter__()

        def on_end(_: object, __: object) -> None:
            open_graces.pop().__exit__(None, None, None)

        listener = type("Clock", (event.Listener,), {"on_start": on_start, "on_end": on_end})
        event.register("numba:compiler_lock", listener())

    def use_board(self, board: Board) -> None:
        """Send all output, and the stack on a crash or on request, to `board`."""
        self.board = board
        log, trace = board.open("log"), board.open("trace")
        os.dup2(log, 1)
        os.dup2(log, 2)
        os.close(log)
        faulthandler.enable(trace, all_threads=False)
        if sys.platform != "win32":
            faulthandler.register(signal.SIGUSR1, trace, all_threads=False)
        self.reset_streams()

    def reset_streams(self) -> None:
        sys.stdout = sys.stderr = io.TextIOWrapper(
            _Printed(self),
            encoding="utf-8",
            errors="replace",
            write_through=True,
        )
        sys.stdin = io.StringIO()

    def on_side_effect(self, react: Callable[[], None]) -> None:
        """Call `react` just before a bot does something that would touch others in its process."""
        watched = {*_PROCESS_WIDE, *_CHILDREN, "unaudited"}

        def audit(event: str, args: object = ()) -> None:
            if event in watched:
                numbers = self.board.numbers
                # Libraries run small programs as they load, and wait for them.
                if numbers[PULSE] != IDLE and not (event in _CHILDREN and numbers[GRACE]):
                    react()

        def announced(function: Callable[..., Any]) -> Callable[..., Any]:
            def call(*args: Any, **keywords: Any) -> Any:
                audit("unaudited")
                return function(*args, **keywords)

            return call

        sys.addaudithook(audit)
        for owner, name in _UNAUDITED:
            if hasattr(owner, name):
                setattr(owner, name, announced(getattr(owner, name)))


def shared_settings() -> tuple[object, ...]:
    """What an ordinary bot may well change, and what would then change how the others run."""
    numpy = sys.modules.get("numpy")
    raising = (
        [kind for kind, action in numpy.geterr().items() if action == "raise"] if numpy else []
    )
    errors = [entry for entry in warnings.filters if entry[0] == "error" and entry[2] in _COMMON]
    return [*sys.path], raising, errors, min(sys.getrecursionlimit(), 1000)


def cap_memory(megabytes: int) -> None:
    """A backstop for growth too sudden for the watch, which measures what is really in use."""
    if sys.platform != "win32":
        import resource

        # Libraries reserve far more than they touch.
        limit = (2 * megabytes + 2048) << 20
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
