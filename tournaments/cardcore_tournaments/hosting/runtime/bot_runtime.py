"""Loads and instantiates bots in a process, without counting their loading as move time."""

import builtins
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Literal

from cardcore import Bot, Rules
from cardcore.engine.bot import new_bot
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.hosting.runtime.loader import Loader
from cardcore_tournaments.hosting.runtime.random_streams import RandomStreams

HOST = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
"""This package's folder, whose frames a bot's traceback leaves out."""
Stage = Literal[0, 1, 2]
RUNNING: Stage = 0
IMPORTING: Stage = 1
COMPILING: Stage = 2


class BotRuntime:
    """Caches the bots' classes, and seats each bot with its own random number streams."""

    def __init__(
        self,
        rules: Rules,
        seat_now: Callable[[], int],
        report: Callable[[Stage], None],
        alone: bool,
    ) -> None:
        """Set up the runtime. Pass `alone` if the process will hold only one bot.

        `report` is called with the new stage whenever loading begins or ends.
        """
        self.rules, self._seat_now, self._report = rules, seat_now, report
        self.streams = RandomStreams(seat_now)
        self.loader = Loader(seat_now, alone)
        self._classes: dict[str, type[Bot]] = {}
        self._stage = RUNNING
        self._numba_noticed = False

    def load(self, entrant: Entrant) -> type[Bot]:
        self.loader.seat(entrant)
        if entrant.name not in self._classes:
            # Random numbers drawn during an import must not depend on which game came first.
            self.streams.seed(self._seat_now(), 0)
            with self._loading(IMPORTING), self.loader.in_folder(entrant):
                bot = self.loader.load_class(entrant)
            if getattr(bot.prepare, "__func__", None) is not vars(Bot)["prepare"].__func__:
                with self._loading(COMPILING), self.loader.in_folder(entrant):
                    bot.prepare(self.rules)
            self._classes[entrant.name] = bot
        return self._classes[entrant.name]

    def seat(self, entrant: Entrant, seed: int) -> Bot:
        bot = self.load(entrant)
        self.streams.seed(self._seat_now(), seed)
        if not entrant.is_notebook:
            return new_bot(bot, seed, entrant.options)
        with self.loader.in_folder(entrant):
            return self.loader.kept_in_folder(new_bot(bot, seed, entrant.options), entrant)

    @contextmanager
    def _loading(self, stage: Stage) -> Iterator[None]:
        if (before := self._stage) >= stage:
            yield
            return
        self._stage = stage
        self._report(stage)
        try:
            yield
        finally:
            self._stage = before
            self._report(before)

    def watch_imports(self) -> Callable[[], None]:
        """Exclude imports and numba's compiling from move time. Return a function to undo it."""
        usual = builtins.__import__

        def timed(name: str, *args: Any, **keywords: Any) -> Any:
            if name in sys.modules or name.startswith("_bot"):
                return usual(name, *args, **keywords)
            with self._loading(IMPORTING):
                module = usual(name, *args, **keywords)
                self.notice_libraries()
            return module

        builtins.__import__ = timed
        return lambda: setattr(builtins, "__import__", usual)

    def notice_libraries(self) -> None:
        self.streams.notice_numpy()
        event = sys.modules.get("numba.core.event")
        if self._numba_noticed or not hasattr(event, "install_recorder"):
            return
        assert event
        self._numba_noticed = True
        compiling = []

        def on_start(_: object, __: object) -> None:
            compiling.append(self._loading(COMPILING))
            compiling[-1].__enter__()

        def on_end(_: object, __: object) -> None:
            # numba may be noticed through an import that it makes while it is compiling.
            if compiling:
                compiling.pop().__exit__(None, None, None)

        listener = type("Clock", (event.Listener,), {"on_start": on_start, "on_end": on_end})
        event.register("numba:compiler_lock", listener())


def cap_memory(megabytes: int) -> None:
    """Set a hard memory limit, as a backstop for growth that is too fast for the watchdog."""
    if sys.platform != "win32" and megabytes:
        import resource

        # The limit is generous, because libraries reserve far more memory than they touch.
        limits = (2 * megabytes + 2048) << 20, resource.getrlimit(resource.RLIMIT_DATA)[1]
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, limits)
