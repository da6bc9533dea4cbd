"""Converts strengths to grades."""

import re
from collections.abc import Callable

import numpy as np

from cardcore import InputError

# `1,000` could be one or a thousand.
_NUMBER = r"[-+]?(?:\d{1,9}(?:\.\d*|,(?!\d{3}\b)\d+)?|\.\d+)"


def parse_scale(text: str) -> Callable[[float], float]:
    """Parse a scale such as `0=50,100=90`, or with decimal commas `0=4,0; 100=1,0`.

    Returns a function that interpolates linearly between the points, and is constant beyond them.
    """
    tidy = "=".join(side.strip() for side in text.replace("−", "-").split("=")).strip(" ,;")
    points: dict[float, float] = {}
    for part in re.split(r",?[\s;][\s;,]*", tidy):
        for point in part.split(",") if part.count("=") > 1 else [part]:
            if not (found := re.fullmatch(f"({_NUMBER})=({_NUMBER})", point)):
                raise InputError(
                    f"In the scale '{text}', '{point}' is not STRENGTH=GRADE in plain numbers. "
                    "Write it like 0=50,100=90, and use a point for decimals."
                )
            strength, mark = (float(number.replace(",", ".")) for number in found.groups())
            if points.setdefault(strength, mark) != mark:
                raise InputError(f"The scale '{text}' gives the strength {strength:g} two grades.")
    if len(points) < 2:
        raise InputError(f"The scale '{text}' needs at least two points, such as 0=50,100=90.")
    strengths, marks = zip(*sorted(points.items()), strict=True)
    return lambda strength: float(np.interp(strength, strengths, marks))
