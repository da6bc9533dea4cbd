"""Defines the limits that a user can set for bots, in a file or on the command line."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

Isolation = Literal["worker", "process", "sandbox"]
"""Where a bot runs: inside a worker, in a process for each seat, or in a sandboxed process."""
MOVE_TIME = 2.0
MEMORY = 2048
DURATION = r"(\d+(?:\.\d+|,\d\d?)?) ?([mM]?[sS]|)"


def _seconds(value: Any) -> Any:
    if isinstance(value, str) and (found := re.fullmatch(DURATION, value.strip())):
        return float(found[1].replace(",", ".")) / (1000 if found[2].lower() == "ms" else 1)
    return value


Seconds = Annotated[float, Field(allow_inf_nan=False, ge=0, le=10**6), BeforeValidator(_seconds)]
Megabytes = Annotated[int, Field(ge=100, le=10**7)]
