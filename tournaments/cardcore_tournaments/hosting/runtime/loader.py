"""Imports a bot. Each file bot gets a package of its own, so that helpers' names cannot clash."""

import builtins
import importlib
import importlib.abc
import linecache
import os
import sys
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, chdir, nullcontext, suppress
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from cardcore import Bot, Registry
from cardcore.loading.bot_settings import pick_class
from cardcore.loading.registry import require_offer
from cardcore_tournaments.entries.code import cells
from cardcore_tournaments.entries.code.sources import is_installed
from cardcore_tournaments.entries.entrants import Entrant, check_options
from cardcore_tournaments.hosting.runtime.notebook_run import (
    Compiled,
    NotebookRun,
    check_not_nested,
)
from cardcore_tournaments.hosting.runtime.statements import compile_notebook
from cardcore_tournaments.hosting.runtime.working_copy import (
    InFolder,
    WorkingCopy,
    remove_abandoned,
)


@cache
def registry() -> Registry:
    return Registry()


def _main_module(entrant: Entrant) -> str:
    # A file's name need not be one that Python can import.
    return Path(entrant.target).name[:-3].replace(".", "_")


def _files(entrant: Entrant) -> dict[str, str]:
    files = {key[:-3].removesuffix("/__init__").replace("/", "."): key for key in entrant.code}
    return files | {_main_module(entrant): Path(entrant.target).name}


def own_modules(entrant: Entrant) -> set[str]:
    """Return the top-level names that refer to the bot's own modules when it imports them."""
    main, tops = _main_module(entrant), {name.partition(".")[0] for name in _files(entrant)}
    return tops - {main} if is_installed(main) else tops


class _Package(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Imports one bot's modules from the code that was read when the run began.

    Pickles and child processes know a module by its plain name. So if the bot is `alone` in its
    process, each module that shadows no installed module is registered under that name too.
    """

    def __init__(self, entrant: Entrant, alone: bool) -> None:
        self.entrant, self.alone = entrant, alone
        # The name must be the same in every run, because caches such as numba's store it.
        self.name = f"_bot{zlib.crc32(os.fsencode(entrant.target)):08x}"
        self.main = f"{self.name}.{_main_module(entrant)}"
        self.files, self.own = _files(entrant), own_modules(entrant)
        self.plain = {name for name in self.own if not is_installed(name)}
        self._compiled: dict[str, Compiled] = {}
        has_copy = entrant.is_notebook and entrant.isolation != "sandbox"
        self.copy = WorkingCopy(entrant) if has_copy else None
        self.folder = str(self.copy.folder) if self.copy else entrant.folder
        self.notebooks: dict[str, NotebookRun] = {}
        """The notebooks that have been run, by file name."""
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
        if top in self.entrant.classmates and not level:
            self._refuse_classmate(top)
        # Only C code, such as pickle's, passes a list. It then looks for the name in sys.modules.
        if level or top not in self.own or fromlist == []:
            module = builtins.__import__(name, globals, locals, fromlist, level)
            if name == "importlib" and not level:
                return SimpleNamespace(**{**vars(module), "import_module": self._import_module})
            return module
        module = builtins.__import__(f"{self.name}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{self.name}.{top}"]

    def _import_module(self, name: str, package: str | None = None) -> ModuleType:
        self._refuse_classmate(top := name.partition(".")[0])
        own = top in self.own
        return importlib.import_module(f"{self.name}.{name}" if own else name, package)

    def _refuse_classmate(self, name: str) -> None:
        """Raise ImportError if a module name can only refer to another bot in the same folder."""
        folder = Path(self.entrant.folder)
        own = name in self.own or (name, "bot.py") == (folder.name, Path(self.entrant.target).name)
        if name in self.entrant.classmates and not (own or name in sys.stdlib_module_names):
            elsewhere = [p for p in sys.path if Path(p).absolute() not in (folder, folder.parent)]
            if not PathFinder.find_spec(name, elsewhere):
                message = f"'{name}' is another entrant's bot, which a hand-in may not import"
                raise ImportError(message, name=name)

    def find_spec(self, fullname: str, path: object, target: object = None) -> ModuleSpec | None:
        top, _, inner = fullname.partition(".")
        if self.alone and top in self.entrant.classmates:
            self._refuse_classmate(top)
        if self.alone and top in self.plain:
            inner = fullname
        elif top != self.name:
            return None
        is_package = not inner or any(module.startswith(f"{inner}.") for module in self.files)
        if not is_package and inner not in self.files:
            return None
        is_package |= self.files.get(inner, "").endswith("__init__.py")
        return ModuleSpec(fullname, self, is_package=is_package)

    def exec_module(self, module: ModuleType) -> None:
        top, _, inner = module.__name__.partition(".")
        if top != self.name:
            sys.modules[module.__name__] = importlib.import_module(f"{self.name}.{module.__name__}")
            return
        if self.alone and inner.partition(".")[0] in self.plain:
            module.__name__, sys.modules[inner] = inner, module
        if file := self.files.get(inner):
            module.__file__ = os.path.join(self.folder, file)
            vars(module)["__builtins__"] = self.builtins
            if isinstance(code := self.compiled(file), list):
                self.notebooks[file] = NotebookRun(module, cells.notebook_name(file), self.compiled)
                self.notebooks[file].run(code)
            else:
                exec(code, vars(module))

    def compiled(self, file: str) -> Compiled:
        if file not in self._compiled:
            if (data := self.entrant.code.get(file)) is None:
                raise FileNotFoundError(f"{file} is not among the bot's own files")
            # Tracebacks name the file as its author knows it, even on another machine.
            shown = os.path.join(os.path.dirname(self.entrant.target), file)
            if cells.is_notebook(data):
                shown = cells.notebook_name(shown)
                self._compiled[file] = compile_notebook(cells.loads(data), shown)
            else:
                source = decode_source(data)
                linecache.cache[shown] = len(source), None, source.splitlines(keepends=True), shown
                self._compiled[file] = compile(source, shown, "exec", dont_inherit=True)
        return self._compiled[file]

    def bot_class(self) -> type[Bot]:
        entrant, file = self.entrant, os.path.basename(self.entrant.target)
        module = importlib.import_module(self.main)
        if entrant.is_notebook:
            if not (written := cells.loads(entrant.code[file]).bot_file):
                return self.notebooks[file].bot_class(entrant.class_name)
            if self.alone and (folder := os.path.dirname(written)):
                sys.path.append(os.path.join(self.folder, folder))
            file, inner = written, written[:-3].replace("/", ".")
            module = importlib.import_module(f"{self.name}.{inner}")
        return pick_class(module, file, entrant.class_name, {self.name, *self.plain})


class _SeatedModule(ModuleType):
    """Forwards a plain module name to the module of that name in whichever bot is running."""

    def __init__(self, name: str, package_now: Callable[[], _Package | None]) -> None:
        super().__init__(name)
        self._package_now = package_now

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        top = package.name if (package := self._package_now()) else "_bot"
        return getattr(importlib.import_module(f"{top}.{self.__name__}"), name)


class Loader:
    """Loads the classes of the bots in one process."""

    def __init__(self, seat_now: Callable[[], int], alone: bool) -> None:
        self._seat_now, self._alone = seat_now, alone
        self._packages: dict[str, _Package] = {}
        self._seated: dict[int, str] = {}
        self._stand_ins: list[str] = []
        self._main = vars(sys.modules["__main__"])

    def seat(self, entrant: Entrant) -> None:
        """Record which bot holds the current seat."""
        self._seated[self._seat_now()] = entrant.name

    def _package_now(self) -> _Package | None:
        return self._packages.get(self._seated.get(self._seat_now(), ""))

    def _as_if_main(self, name: str) -> Any:
        """Look up an attribute of `__main__` in the running bot's modules, its main module first.

        A pickle that was saved by a script refers to the script's classes as part of `__main__`.
        """
        if package := self._package_now():
            modules = [package.main, *(f"{package.name}.{inner}" for inner in package.files)]
            for module in filter(None, map(sys.modules.get, modules)):
                if name in vars(module) and not name.startswith("__"):
                    return vars(module)[name]
        raise AttributeError(f"module '__main__' has no attribute '{name}'")

    def compile(self, entrant: Entrant) -> None:
        """Compile a bot's files ahead of time, without running any of its code."""
        package = self._package(entrant)
        for file in entrant.code:
            # Any error is reported later, when the file is imported.
            with suppress(Exception):
                package.compiled(file)

    def _package(self, entrant: Entrant) -> _Package:
        if entrant.name in self._packages:
            return self._packages[entrant.name]
        if entrant.is_notebook:
            check_not_nested()
        package = self._packages[entrant.name] = _Package(entrant, self._alone)
        # Each entrant gets modules of its own, even from a file that was loaded before.
        for name in [name for name in sys.modules if name.partition(".")[0] == package.name]:
            del sys.modules[name]
        sys.meta_path.insert(0, package)
        self._main.setdefault("__getattr__", self._as_if_main)
        if self._alone:
            importlib.import_module(package.name)
            # The bot may also import whatever a script in its folder could.
            sys.path.append(package.folder)
            if package.copy:
                os.chdir(package.folder)
            if entrant.home:
                above = Path(entrant.folder).parents
                sys.path += [str(path) for path in above if path.is_relative_to(entrant.home)]
            elif Path(entrant.target).name == "bot.py":
                sys.path.append(os.path.dirname(entrant.folder))
        else:
            self._add_stand_ins(package)
        return package

    def load_class(self, entrant: Entrant) -> type[Bot]:
        if entrant.kind == "plugin":
            bot: type[Bot] = require_offer(registry(), "bot", entrant.target).value
            return bot
        bot = self._package(entrant).bot_class()
        if entrant.options:
            check_options(bot, entrant)
        return bot

    def in_folder(self, entrant: Entrant) -> AbstractContextManager[object]:
        """Return a context that enters a notebook's working folder, if the process is shared."""
        is_guest = entrant.is_notebook and not self._alone
        return chdir(self._package(entrant).folder) if is_guest else nullcontext()

    def kept_in_folder(self, bot: Bot, entrant: Entrant) -> Bot:
        """Wrap a notebook's bot to enter its working folder for each call, in a shared process."""
        return bot if self._alone else InFolder(bot, self._package(entrant).folder)

    def skipped(self, entrant: Entrant) -> tuple[str, ...]:
        """Return a line for each statement that was skipped in a bot's notebooks."""
        if not (package := self._packages.get(entrant.name)):
            return ()
        return tuple(line for run in package.notebooks.values() for line in run.skipped)

    def _add_stand_ins(self, package: _Package) -> None:
        for name in {*package.files, *package.plain} - sys.modules.keys():
            if name.partition(".")[0] in package.plain:
                sys.modules[name] = _SeatedModule(name, self._package_now)
                self._stand_ins.append(name)

    def close(self) -> None:
        if self._main.get("__getattr__") == self._as_if_main:
            del self._main["__getattr__"]
        while self._stand_ins:
            sys.modules.pop(self._stand_ins.pop(), None)
        for package in self._packages.values():
            if package.copy:
                package.copy.remove()
        remove_abandoned()
