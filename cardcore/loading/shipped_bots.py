"""Names the shipped bots, and stops a process from importing those that a league withholds.

An environment variable lists the allowed bots, so that subprocesses inherit the restriction.
"""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import NoReturn

from cardcore.model.wording import listing

PACKAGE = "cardcore_bots"
_VARIABLE = "CARDCORE_SHIPPED_BOTS"
_MODULES = {
    "random": "random_bot",
    "greedy": "greedy",
    "heuristic": "heuristic",
    "policy": "policy",
    "search": "search",
}
_BUILT_ON = {
    "heuristic": ("greedy",),
    "policy": ("greedy", "heuristic"),
    "search": ("greedy", "heuristic"),
}
# The subpackage of `search` that `policy` uses. Nothing in it samples or looks ahead.
_NETWORKS = "networks"


class WithheldImportError(ImportError):
    """Raised on importing a shipped bot that a league withholds.

    Installing something would not help.
    """


def shipped_bot_names() -> tuple[str, ...]:
    """Return the names of the bots that come with cardcore, weakest first."""
    return tuple(_MODULES)


class AllowedBots(tuple[str, ...]):
    """Lists the shipped bots that may be imported: the named bots and their dependencies."""

    __slots__ = ()

    def __new__(cls, names: Iterable[str] | None) -> "AllowedBots":
        """Allow the named bots, or all of them if `names` is None."""
        named = {*(_MODULES if names is None else names)}
        named |= {base for name in named for base in _BUILT_ON.get(name, ())}
        return super().__new__(cls, (name for name in _MODULES if name in named))

    @property
    def withheld(self) -> tuple[str, ...]:
        return tuple(name for name in _MODULES if name not in self)

    def environment(self) -> dict[str, str]:
        """Return environment variables that restrict a process and its children to these bots."""
        # Windows drops a variable whose value is empty.
        return {_VARIABLE: ",".join(self) or "none"} if self.withheld else {}

    def withheld_owner(self, module: str) -> str | None:
        """Return the withheld bot that owns a module such as `search.train`, or None."""
        top, _, inner = module.partition(".")
        if top == "search" and inner.partition(".")[0] == _NETWORKS and "policy" in self:
            return None
        return next((name for name in self.withheld if _MODULES[name] == top), None)

    def refuse(self, name: str) -> NoReturn:
        others = f"only {listing(self)}" if self else "none of the shipped bots"
        raise WithheldImportError(
            f"The league withholds the shipped bot '{name}'. A hand-in may import {others}."
        )


class _Gate(MetaPathFinder, Loader):
    """Refuses to import the modules of withheld bots."""

    def __init__(self, allowed: AllowedBots) -> None:
        self._allowed = allowed

    def find_spec(
        self, fullname: str, path: Iterable[str] | None, target: object = None
    ) -> ModuleSpec | None:
        top, _, inner = fullname.partition(".")
        if top != PACKAGE or not (owner := self._allowed.withheld_owner(inner)):
            return None
        if inner != "search" or "policy" not in self._allowed:
            self._allowed.refuse(owner)
        spec = ModuleSpec(fullname, self)
        spec.submodule_search_locations = [os.path.join(folder, inner) for folder in path or ()]
        return spec

    def exec_module(self, module: ModuleType) -> None:
        """Make `search` a package that holds the networks of `policy`, and no bot."""

        def missing(name: str) -> NoReturn:
            if name == "Search":
                self._allowed.refuse("search")
            raise AttributeError(f"module '{module.__name__}' has no attribute '{name}'")

        vars(module)["__getattr__"] = missing


def obey_environment() -> None:
    """Apply the restriction in the environment. `cardcore_bots` calls this when it is imported."""
    if names := os.environ.get(_VARIABLE):
        sys.meta_path.insert(0, _Gate(AllowedBots(names.split(","))))


@contextmanager
def withholding(allowed: AllowedBots) -> Iterator[None]:
    """Temporarily block imports of withheld bots, even if they have been imported already."""

    def unload() -> dict[str, ModuleType]:
        names = [name for name in sys.modules if name.partition(".")[0] == PACKAGE]
        return {name: sys.modules.pop(name) for name in names}

    loaded = unload()
    sys.meta_path.insert(0, gate := _Gate(allowed))
    try:
        yield
    finally:
        sys.meta_path.remove(gate)
        unload()
        sys.modules.update(loaded)
