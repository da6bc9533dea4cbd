"""Exceptions for errors that a user can fix, and helpers that format any exception."""

import sys
import traceback

TRACEBACK = "\nTraceback"
_OURS = ("cardcore", "cardcore_rules", "cardcore_tournaments")
_NOT_PLUGINS = {*_OURS, "pluggy", *sys.stdlib_module_names}


class InputError(ValueError):
    """Raised for bad input.

    The message names the cause, and is suitable for showing to the user.
    """


class RuleError(InputError):
    """Raised for rules that cannot be played.

    `path` is the sequence of YAML keys that leads to the cause, so that the error can name the
    line.
    """

    def __init__(self, message: str, *path: str | int) -> None:
        super().__init__(message)
        self.path = path


class DoesNotFit(RuleError):
    """Raised for rules that cannot be played at this table size, but may work at another."""


def summary(error: BaseException) -> str:
    """Return a one-line description of an exception, even if its `__str__` fails."""
    try:
        text = " ".join(str(error).split())[:500]
    except Exception:
        text = ""
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def explained(error: BaseException) -> str:
    """Return an error's summary, and its traceback from the first frame of third-party code.

    For a `RuleError`, or for an `InputError` or failed check from cardcore itself, return only the
    message.
    """
    own = error.__traceback__
    while own and own.tb_frame.f_globals.get("__name__", "").partition(".")[0] in _NOT_PLUGINS:
        own = own.tb_next
    if isinstance(error, RuleError) or (not own and isinstance(error, AssertionError | InputError)):
        return str(error)
    report = traceback.TracebackException(type(error), error, own or error.__traceback__)
    return f"{summary(error)}\n{''.join(report.format(chain=False))}".rstrip()
