"""A minimal replacement for IPython's shell, which translated magics and shell lines call."""

import os
import re
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any, NoReturn

from cardcore_tournaments.entries.code import magics
from cardcore_tournaments.hosting.runtime.working_copy import write_file

_TIMEIT_OPTIONS = re.compile(r"^(\s*-([nrp]\s*\d+|[tcqo]\b))*\s*")


class Shell:
    """Carries out the magics that can change a notebook's bot. All others do nothing."""

    def __init__(
        self, namespace: dict[str, Any], folder: Path, run: Callable[[PurePosixPath], None]
    ) -> None:
        """Set up the shell. `run` carries out `%run` for a file in the notebook's `folder`."""
        self.user_ns, self._folder, self._run = namespace, folder, run
        self.written: set[str] = set()
        """The full paths of the modules that the notebook has written."""

    def builtins(self) -> dict[str, Any]:
        """Return the built-in names that Jupyter adds or replaces."""
        names = {"get_ipython": lambda: self, "display": _nothing, "input": _no_input}
        return names | {"exit": _leave, "quit": _leave}

    def system(self, command: str) -> None:
        """Do nothing for a shell line."""

    def getoutput(self, command: str) -> list[str]:
        return []

    def run_line_magic(self, name: str, arguments: str) -> None:
        if name == "run":
            self._run(magics.run_file(arguments))
        elif name == "timeit":
            # The timed code may change the bot, so it must run, but once is enough.
            exec(_TIMEIT_OPTIONS.sub("", arguments), {**self.user_ns})
        elif name == "cd":
            here = Path.cwd().relative_to(self._folder.resolve())
            os.chdir(self._folder / magics.own_path(str(here / arguments.strip("'\" "))))
        elif name in ("env", "set_env") and (found := re.match(r"(\w+)[ =]+(.+)", arguments)):
            os.environ[found[1]] = found[2].strip()
        elif name == "reset":
            for key in [key for key in self.user_ns if not key.startswith("__")]:
                del self.user_ns[key]

    def run_cell_magic(self, name: str, arguments: str, body: str) -> None:
        if name == "timeit":
            self.run_line_magic(name, f"{arguments}\n{body}")
        elif name in magics.WRITING:
            path, appends = magics.written_file(arguments)
            if path.suffix == ".py":
                # The module was already written when the hand-in was read, to look for a bot.
                self.written.add(str(self._folder / path))
            else:
                here = Path.cwd().relative_to(self._folder.resolve()).as_posix()
                write_file(self._folder, here / path, body.encode(errors="replace"), appends)


def _nothing(*shown: object, **options: object) -> None:
    """Display nothing."""


def _no_input(prompt: object = "") -> NoReturn:
    raise EOFError("nobody is there to answer input()")


def _leave(status: object = None) -> NoReturn:
    raise SystemExit(status)
