"""The limits that a user may set for bots, as a file or a flag gives them."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

Isolation = Literal["worker", "process", "sandbox"]
"""Bots run inside the workers, each seat in its own process, or that in a sandbox."""
MOVE_TIME = 2.0
MEMORY = 2048
DURATION = r"(\d+(?:\.\d+|,\d\d?)?) ?([mM]?[sS]|)"


def _seconds(value: Any) -> Any:
    if isinstance(value, str) and (found := re.fullmatch(DURATION, value.strip())):
        return float(found[1].replace(",", ".")) / (1000 if found[2].lower() == "ms" else 1)
    return value


Seconds = Annotated[float, Field(allow_inf_nan=False, ge=0, le=10**6), BeforeValidator(_seconds)]
Megabytes = Annotated[int, Field(ge=100, le=10**7)]
