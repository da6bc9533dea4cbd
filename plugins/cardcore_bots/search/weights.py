"""Reads and writes the policy's weights, in a file that says which network they are for."""

import io
import json
import os
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from cardcore import InputError
from cardcore.model.atomic import write_atomically
from cardcore.simulation.kernel.primitives import Records
from cardcore_bots.search.large_network import LargeNetwork
from cardcore_bots.search.network import Network
from cardcore_bots.search.policy import NETWORKS
from cardcore_bots.search.slots import SLOTS

WeightsFile = str | os.PathLike[str] | None
SHIPPED = Path(__file__).with_name("weights.npz")
VERSION = 2
"""Raise it when a feature changes its meaning. Names and shapes are checked by themselves."""


class Weights(NamedTuple):
    """Holds a small network and a large one for each kind of decision."""

    small: Records
    large: Records

    @staticmethod
    def zeros() -> "Weights":
        return Weights(Network.zeros(NETWORKS), LargeNetwork.zeros(NETWORKS))

    def layers(self) -> dict[str, Any]:
        """The arrays themselves, by their names in the file."""
        sizes = self._asdict().items()
        return {f"{size}_{layer}": own[layer] for size, own in sizes for layer in own.dtype.names}


def _header(weights: Weights) -> dict[str, Any]:
    shapes = {name: layer.shape for name, layer in weights.layers().items()}
    return {"version": VERSION, "shapes": shapes, "features": SLOTS}


def save_weights(weights: Weights, path: Path) -> None:
    """Save the weights atomically."""
    arrays = {name: layer.astype(np.float16) for name, layer in weights.layers().items()}
    np.savez_compressed(packed := io.BytesIO(), header=json.dumps(_header(weights)), **arrays)
    write_atomically(path, packed.getvalue())


def load_weights(file: WeightsFile = None) -> Weights:
    """The shipped ones, unless a file is given. The caller must not change them."""
    if file is None:
        return _read(SHIPPED, None)
    path = Path(os.path.abspath(os.path.expanduser(str(file))))
    try:
        return _read(path, path.stat().st_mtime_ns)
    except FileNotFoundError:
        raise InputError(f"There is no file of weights {file}.") from None


@lru_cache(maxsize=16)
def _read(path: Path, _modified: int | None) -> Weights:
    weights = Weights.zeros()
    ours = _header(weights)
    try:
        with np.load(path) as file:
            header = json.loads(str(file["header"]))
            differing = [key for key in ours if json.dumps(header[key]) != json.dumps(ours[key])]
            for name, layer in () if differing else weights.layers().items():
                layer[:] = file[name].reshape(layer.shape)
    except (OSError, EOFError, BadZipFile, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} cannot be read as a file of weights: {error}") from None
    if differing:
        raise InputError(
            f"The weights in {path} (version {header['version']}) differ from this policy "
            f"(version {VERSION}) in their {' and '.join(differing)}. Train them again."
        )
    return weights
