"""Finds weights files, and reads from their headers which games they cover, without numba."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

from cardcore import InputError
from cardcore_bots.search.networks.traits import Traits

WeightsFile = str | os.PathLike[str] | None
SHIPPED_BASIC, SHIPPED_GENERAL = (
    Path(__file__).with_name(family) / "weights.npz" for family in ("basic", "general")
)


class Repertoire(NamedTuple):
    """Describes the deals that one game's general networks were trained on."""

    name: str
    scale: float
    """The typical margin of a deal, which is the unit of their values."""
    deals: list[Traits]


@dataclass(frozen=True, eq=False)
class WeightsIndex:
    """Lists the contents of one version of a weights file."""

    path: Path
    header: Mapping[str, Any]
    games: tuple[Repertoire, ...]

    @property
    def has_basic(self) -> bool:
        return "shapes" in self.header


@contextmanager
def opened(path: Path) -> Iterator[Mapping[str, Any]]:
    """Open the file's arrays by name. Any error in reading them is reported as a bad file."""
    import numpy as np

    try:
        with np.load(path) as file:
            yield file
    except (OSError, EOFError, BadZipFile, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} cannot be read as a weights file: {error}") from None


@lru_cache(maxsize=16)
def _read(path: Path, _modified: int | None) -> WeightsIndex:
    with opened(path) as file:
        header = json.loads(str(file["header"]))
        games = [Repertoire(**game) for game in dict(header).get("games", ())]
        games = [Repertoire(str(n), float(s), [*map(dict, deals)]) for n, s, deals in games]
    return WeightsIndex(path, header, (*games,))


def index_of(file: str | os.PathLike[str]) -> WeightsIndex:
    if file in (SHIPPED_BASIC, SHIPPED_GENERAL):
        return _read(file, None)
    path = Path(os.path.abspath(os.path.expanduser(str(file))))
    try:
        return _read(path, path.stat().st_mtime_ns)
    except FileNotFoundError:
        raise InputError(f"There is no weights file {file}.") from None
