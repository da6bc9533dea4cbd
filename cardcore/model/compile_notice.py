"""Tells the user, once, why there is a wait while the kernel is compiled."""

import sys
from collections.abc import Callable
from functools import cache

_NOTICE = "Compiling cardcore's kernel. This can take up to a minute, and the result is cached."
_outlets: list[Callable[[], None]] = [lambda: print(_NOTICE, file=sys.stderr, flush=True)]


def relay_compile_notice(outlet: Callable[[], None]) -> None:
    """Call `outlet` instead of printing, in a process whose output the user does not see."""
    _outlets.append(outlet)


@cache
def give_compile_notice() -> None:
    """Announce that the kernel is being compiled, at most once in each process."""
    _outlets[-1]()
