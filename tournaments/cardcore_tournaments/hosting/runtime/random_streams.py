"""Makes the global random numbers of Python and numpy repeatable, with a stream for each seat."""

import random
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from cardcore.model.seeds import derive


class RandomStreams:
    """Replaces `random.choice` and the like with functions that use the current seat's stream."""

    def __init__(self, seat_now: Callable[[], int]) -> None:
        self._seat_now = seat_now
        self._seeds: dict[int, int] = {}
        self._streams: dict[tuple[str, int], Any] = {}
        self._originals: dict[ModuleType, dict[str, Any]] = {}
        self._has_numpy = False
        self._take_over(random, random.Random, random.Random)
        self.notice_numpy()

    def seed(self, seat: int, seed: int) -> None:
        self._seeds[seat] = seed
        for module in self._originals:
            self._streams.pop((module.__name__, seat), None)

    def notice_numpy(self) -> None:
        """Patch numpy's global generator once numpy is loaded. Call this after each import."""
        numpy = sys.modules.get("numpy")
        if self._has_numpy or numpy is None or getattr(numpy.__spec__, "_initializing", False):
            return
        self._has_numpy = True
        module, kind = numpy.random, numpy.random.RandomState
        functions = self._take_over(module, kind, lambda seed: kind(seed % 2**32))
        # scipy and scikit-learn use the generator behind those functions, not the functions.
        methods = {name: staticmethod(function) for name, function in functions.items()}
        self._replace(module.mtrand, {"_rand": type("RandomState", (kind,), methods)(0)})

    def _take_over(
        self, module: ModuleType, kind: type, make: Callable[[int], Any]
    ) -> dict[str, Any]:
        def forward(name: str) -> Callable[..., Any]:
            def function(*args: Any, **keywords: Any) -> Any:
                key = module.__name__, (seat := self._seat_now())
                if key not in self._streams:
                    self._streams[key] = make(derive(self._seeds.get(seat, 0), "global"))
                return getattr(self._streams[key], name)(*args, **keywords)

            function.__name__ = function.__qualname__ = name
            function.__module__ = module.__name__
            return function

        functions = {name: forward(name) for name in module.__all__ if hasattr(kind, name)}
        self._replace(module, functions)
        return functions

    def _replace(self, module: ModuleType, values: dict[str, Any]) -> None:
        self._originals[module] = {name: getattr(module, name) for name in values}
        vars(module).update(values)

    def restore(self) -> None:
        for module, functions in self._originals.items():
            vars(module).update(functions)
