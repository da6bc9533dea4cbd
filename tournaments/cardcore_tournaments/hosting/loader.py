"""Imports a bot. Each file bot gets a package of its own, so that helpers' names cannot clash."""

from __future__ import annotations

import builtins
import importlib
import linecache
import os
import sys
import zlib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import cardcore
from cardcore import Bot, InputError
from cardcore.errors import listing, suggest
from cardcore_tournaments.entrants import Entrant, check_options
from cardcore_tournaments.sources import is_installed


class _Package(MetaPathFinder, Loader):
    """Serves one bot's modules from the code that was read when the run began."""

    def __init__(self, entrant: Entrant) -> None:
        self.entrant = entrant
        # The same in every run, because caches such as numba's remember it.
        self.name = f"_bot{zlib.crc32(os.fsencode(entrant.target)):08x}"
        # A file's name need not be one that Python can import.
        self.main = Path(entrant.target).name[:-3].replace(".", "_")
        self.files = {
            key[:-3].removesuffix("/__init__").replace("/", "."): key for key in entrant.code
        } | {self.main: Path(entrant.target).name}
        self.own = {module.partition(".")[0] for module in self.files}
        if is_installed(self.main):
            self.own.discard(self.main)
        self.builtins = {**vars(builtins), "__import__": self._import}

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> Any:
        top = name.partition(".")[0]
        if level or top not in self.own:
            module = builtins.__import__(name, globals, locals, fromlist, level)
            if name == "importlib" and not level:
                return SimpleNamespace(**{**vars(module), "import_module": self._import_module})
            return module
        module = builtins.__import__(f"{self.name}.{name}", globals, locals, fromlist)
        if fromlist == [] and getattr(sys.modules.get(name), "__name__", "_bot").startswith("_bot"):
            # Only C code, such as pickle's, imports like this. It then looks in sys.modules.
            sys.modules[name] = sys.modules[f"{self.name}.{name}"]
        return module if fromlist else sys.modules[f"{self.name}.{top}"]

    def _import_module(self, name: str, package: str | None = None) -> ModuleType:
        own = name.partition(".")[0] in self.own
        return importlib.import_module(f"{self.name}.{name}" if own else name, package)

    def find_spec(self, fullname: str, path: object, target: object = None) -> ModuleSpec | None:
        top, _, inner = fullname.partition(".")
        if top != self.name:
            return None
        is_package = not inner or any(module.startswith(f"{inner}.") for module in self.files)
        if not is_package and inner not in self.files:
            return None
        is_package |= self.files.get(inner, "").endswith("__init__.py")
        return ModuleSpec(fullname, self, is_package=is_package)

    def exec_module(self, module: ModuleType) -> None:
        if file := self.files.get(module.__name__.partition(".")[2]):
            # Tracebacks name the file as its author knows it, even on another machine.
            shown = os.path.join(os.path.dirname(self.entrant.target), file)
            source = decode_source(self.entrant.code[file])
            linecache.cache[shown] = len(source), None, source.splitlines(keepends=True), shown
            module.__file__ = os.path.join(self.entrant.folder, file)
            vars(module)["__builtins__"] = self.builtins
            exec(compile(source, shown, "exec", dont_inherit=True), vars(module))


@cache
def registry() -> cardcore.Registry:
    return cardcore.Registry()


def open_paths(entrant: Entrant) -> None:
    """In a process of its own, a bot may also import whatever a script in its place could."""
    if entrant.kind == "file":
        sys.path.append(entrant.folder)
        if Path(entrant.target).name == "bot.py":
            sys.path.append(os.path.dirname(entrant.folder))


def load_class(entrant: Entrant) -> type[Bot]:
    if entrant.kind == "plugin":
        found = registry()._find("bot", entrant.target)
        if found is None:
            raise InputError(registry()._unknown("bot", entrant.target))
        bot: type[Bot] = found[1]
        return bot
    package = _Package(entrant)
    # Each entrant gets modules of its own, even from a file that was loaded before.
    for name in [name for name in sys.modules if name.partition(".")[0] == package.name]:
        del sys.modules[name]
    sys.meta_path.insert(0, package)
    bot = _pick(importlib.import_module(f"{package.name}.{package.main}"), entrant, package.name)
    check_options(bot, entrant)
    return bot


def _pick(module: ModuleType, entrant: Entrant, package: str) -> type[Bot]:
    file = Path(entrant.target).name
    bots = {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Bot) and value is not Bot
    }
    if entrant.class_name:
        if entrant.class_name not in bots:
            hint = suggest(entrant.class_name, bots)
            raise InputError(f"{file} has no Bot class named '{entrant.class_name}'. {hint}")
        return bots[entrant.class_name]
    candidates = (
        {bot for bot in bots.values() if bot.__module__ == module.__name__}
        or {bot for bot in bots.values() if bot.__module__.startswith(f"{package}.")}
        or set(bots.values())
    )
    leaves = [
        bot for bot in candidates if not any(bot in other.__mro__[1:] for other in candidates)
    ]
    if not leaves:
        raise InputError(f"{file} defines no bot. Write a class that extends cardcore.Bot.")
    if len(leaves) > 1:
        names = sorted(bot.__name__ for bot in leaves)
        raise InputError(f"{file} defines {listing(names)}. Name one, as in {file}:{names[0]}.")
    return leaves[0]
