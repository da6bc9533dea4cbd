"""Errors that a user can fix, and how any error is put to the user."""

import sys
import traceback

TRACEBACK = "\nTraceback"
_OURS = ("cardcore", "cardcore_rules", "cardcore_tournaments")
_NOT_PLUGINS = {*_OURS, "pluggy", *sys.stdlib_module_names}


class InputError(ValueError):
    """Reports bad input. The message names the cause and is meant to be shown as it is."""


class RuleError(InputError):
    """Reports rules that cannot be played. `path` is the YAML keys that lead to the cause."""

    def __init__(self, message: str, *path: str | int) -> None:
        super().__init__(message)
        self.path = path


class DoesNotFit(RuleError):
    """Reports rules that cannot be played at this table size, though they may be at another."""


def summary(error: BaseException) -> str:
    """An exception on one line, even if its own `__str__` is broken."""
    try:
        text = " ".join(str(error).split())[:500]
    except Exception:
        text = ""
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def explained(error: BaseException) -> str:
    """An error's summary, and its traceback from the first call of an outside plugin's code.

    A `RuleError`, and a refusal or a failed check of cardcore's own, is just its message.
    """
    own = error.__traceback__
    while own and own.tb_frame.f_globals.get("__name__", "").partition(".")[0] in _NOT_PLUGINS:
        own = own.tb_next
    if isinstance(error, RuleError) or (not own and isinstance(error, AssertionError | InputError)):
        return str(error)
    report = traceback.TracebackException(type(error), error, own or error.__traceback__)
    return f"{summary(error)}\n{''.join(report.format(chain=False))}".rstrip()
