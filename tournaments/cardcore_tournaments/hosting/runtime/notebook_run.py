"""Runs a notebook's statements in order, and skips those that raise an error."""

import bdb
import inspect
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from types import CodeType, FrameType, ModuleType

from cardcore import Bot, InputError
from cardcore.loading.bot_settings import pick_class
from cardcore.model.errors import summary
from cardcore_tournaments.hosting.runtime.notebook_shell import Shell
from cardcore_tournaments.hosting.runtime.statements import SKIP_ADVICE, Statement

MOST_SKIPPED, _LONGEST_SOURCE, _LONGEST_LINE = 20, 80, 300
_RUNNING = "CARDCORE_IN_NOTEBOOK"
_COMPREHENSIONS = ("<listcomp>", "<dictcomp>", "<setcomp>", "<genexpr>")
_FOLDERS = re.compile(r"""(?<![\w.:/\\])(?:[A-Za-z]:)?[/\\](?:[^\s'"/\\]+[/\\])+""")

Compiled = CodeType | list[Statement]


def capped(lines: Iterable[str]) -> tuple[str, ...]:
    """Shorten a list of skipped statements, and cut each to one printable line."""
    short = ["".join(c if c.isprintable() else " " for c in line[:_LONGEST_LINE]) for line in lines]
    if len(short) > MOST_SKIPPED:
        short[MOST_SKIPPED - 1 :] = [f"{len(short) - MOST_SKIPPED + 1} more statements"]
    return tuple(short)


def check_not_nested() -> None:
    """Raise InputError if a notebook is being loaded, since one that enters itself never ends."""
    if _RUNNING in os.environ:
        raise InputError("A notebook cannot be entered while a notebook is being loaded.")


class NotebookRun:
    """Runs one notebook in a module, as Jupyter's "Run All" would if no error stopped it."""

    def __init__(self, module: ModuleType, name: str, compiled: Callable[[str], Compiled]) -> None:
        """Set up the run. `compiled` returns a file's code, given its path from the notebook."""
        self._name, self._compiled = name, compiled
        self._names, self._folder = vars(module), Path(module.__file__ or "").parent
        self._shell = Shell(self._names, self._folder, self._run_file)
        self._names["__builtins__"] = self._names["__builtins__"] | self._shell.builtins()
        self._names["__name__"] = "__main__"
        self._skipped: list[tuple[Statement, str]] = []
        self._refusal: InputError | None = None

    @property
    def skipped(self) -> tuple[str, ...]:
        return capped(line for _, line in self._skipped)

    def run(self, statements: list[Statement]) -> None:
        # With this backend, matplotlib opens no window, and so plt.show() does not wait.
        with _environment(MPLBACKEND="agg", **{_RUNNING: "1"}):
            self._run_all(statements)

    def _run_all(self, statements: list[Statement]) -> None:
        for statement in statements:
            try:
                self._execute(statement.code)
            except (KeyboardInterrupt, MemoryError, bdb.BdbQuit):
                raise
            except BaseException as error:
                self._skip(statement, error)
            # Outside IPython, its `get_ipython` returns None, which would break every later magic.
            if getattr(self._names.get("get_ipython"), "__module__", "").startswith("IPython"):
                del self._names["get_ipython"]

    def _execute(self, code: CodeType | Exception) -> None:
        if isinstance(code, Exception):
            raise code
        result = eval(code, self._names)
        if code.co_flags & inspect.CO_COROUTINE:
            import asyncio

            asyncio.run(result)

    def _run_file(self, path: PurePosixPath) -> None:
        code = self._compiled(str(path))
        if isinstance(code, list):
            return self._run_all(code)
        own = {"__name__": "__main__", "__file__": str(self._folder / path)}
        exec(code, names := self._names | own)
        self._names.update({key: value for key, value in names.items() if key not in own})

    def _skip(self, statement: Statement, error: BaseException) -> None:
        """Record a failed statement as skipped, or refuse the bot if it may be left incomplete."""
        if error is self._refusal:
            raise error
        cause = summary(error)
        if isinstance(error, SyntaxError) and error is statement.code:
            cause = f"{type(error).__name__}: {error.msg}"
        source, cause = statement.source[:_LONGEST_SOURCE], self._without_paths(cause, statement)
        frames = [f for f in traceback.walk_tb(error.__traceback__) if self._is_own(*f, statement)]
        if not frames:
            self._skipped.append((statement, f"{statement.place}: `{source}` raised {cause}"))
            return
        code, line = frames[-1][0].f_code, frames[-1][1]
        file = os.path.basename(code.co_filename).rpartition(".ipynb, ")[2]
        self._refusal = InputError(
            f"In {self._name}, {statement.place}, `{source}` failed inside the notebook's own "
            f"function {code.co_name} ({file}, line {line}): {cause[:150]}. {SKIP_ADVICE}."
            + self._likely_cause(getattr(error, "name", None) or "")
        )
        raise self._refusal.with_traceback(error.__traceback__) from None

    def _is_own(self, frame: FrameType, line: int, statement: Statement) -> bool:
        """Return whether a frame belongs to a function that the notebook has defined."""
        code, names = frame.f_code, frame.f_globals
        if not code.co_flags & inspect.CO_OPTIMIZED or code.co_name in _COMPREHENSIONS:
            return False
        is_inline = code.co_filename.endswith(f" {statement.cell}") and line in statement.lines
        if code.co_name == "<lambda>" and is_inline:
            return False
        return names is self._names or names.get("__file__") in self._shell.written

    def _without_paths(self, text: str, statement: Statement) -> str:
        """Remove this machine's folders from a text, except those that the statement names."""
        text = text.replace(f"{self._folder}{os.sep}", "").replace(str(self._folder), os.curdir)
        for folder in (sys.prefix, sys.base_prefix):
            # These folders may contain spaces, at which the regex would stop.
            text = text.replace(f"{folder}{os.sep}", f"{os.sep}python{os.sep}")
        return _FOLDERS.sub(lambda found: found[0] * (found[0] in statement.source), text)

    def _likely_cause(self, word: str) -> str:
        """Quote the last skipped statement that contains `word`, or else the last syntax error."""
        named = [line for own, line in self._skipped if word in re.findall(r"\w+", own.source)]
        broken = [line for own, line in self._skipped if isinstance(own.code, Exception)]
        return f" Skipped: {lines[-1]}" if (lines := named or broken) else ""

    def _is_written(self, bot: type[Bot]) -> bool:
        return getattr(sys.modules.get(bot.__module__), "__file__", "") in self._shell.written

    def bot_class(self, class_name: str) -> type[Bot]:
        """Return the bot class that the notebook has defined by its end."""
        bots = {n: v for n, v in self._names.items() if isinstance(v, type) and issubclass(v, Bot)}
        if not class_name:
            # An imported bot must not play in place of a bot whose cell has failed.
            own = {name: bot for name, bot in bots.items() if bot.__module__ == "__main__"}
            written = {name: bot for name, bot in bots.items() if self._is_written(bot)}
            bots = own or ({} if self._likely_cause("class") else written)
        if not bots:
            cause = self._likely_cause("class") or "".join(
                f" Skipped: {s}" for s in self.skipped[:1]
            )
            advice = cause or " Write a class that extends cardcore.Bot."
            raise InputError(f"{self._name} defines no bot.{advice}")
        # A variable may still hold a class that a later cell has redefined.
        current = {n: b for n, b in bots.items() if class_name or bots.get(b.__name__, b) is b}
        vars(ending := ModuleType("__main__")).update(current)
        return pick_class(ending, self._name, class_name)


@contextmanager
def _environment(**values: str) -> Iterator[None]:
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            os.environ.pop(name, None)
        os.environ.update(before)
