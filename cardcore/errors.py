"""Errors that a user can mend, and the wording that they share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the cause and is meant to be shown as it is."""


class RuleError(InputError):
    """Rules that cannot be played. `path` is the YAML keys that lead to the cause."""

    def __init__(self, message: str, *path: str | int) -> None:
        super().__init__(message)
        self.path = path


class DoesNotFit(RuleError):
    """Rules that cannot be played at this table size, though they may be at another."""


class Several(RuleError):
    """Errors that were found together; none, if the cause has been reported already."""

    def __init__(self, errors: Sequence[RuleError]) -> None:
        super().__init__(" ".join(map(str, errors)))
        self.errors = errors


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else lists them."""
    by_lower = {name.lower(): name for name in known}
    if close := get_close_matches(word.lower()[:100], by_lower, n=1):
        return f"Did you mean '{by_lower[close[0]]}'?"
    return f"Choose from: {', '.join(by_lower.values())}." if by_lower else ""


def listing(words: Iterable[object], last: str = "and") -> str:
    *most, final = [str(word) for word in words] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def span(numbers: Iterable[int]) -> str:
    """`3 to 7`, or `2, 4 or 6` where there are gaps."""
    ordered = sorted(numbers)
    if len(ordered) > 2 and ordered[-1] - ordered[0] == len(ordered) - 1:
        return f"{ordered[0]} to {ordered[-1]}"
    return listing(ordered, "or")


def summary(error: BaseException) -> str:
    """An exception on one line, even if its own `__str__` is broken."""
    try:
        text = " ".join(str(error).split())[:500]
    except Exception:
        text = ""
    return f"{type(error).__name__}: {text}" if text else type(error).__name__
