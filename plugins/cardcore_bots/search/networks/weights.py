"""Reads and writes weights files, whose header identifies the networks that they are for.

Version 2 holds the basic networks. Version 3 adds general networks, and may omit the basic ones.
"""

import io
import json
import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cardcore import InputError
from cardcore.model.atomic import write_atomically
from cardcore.simulation.kernel.primitives import Records
from cardcore_bots.search.networks.basic import scorer, slots
from cardcore_bots.search.networks.basic.large_network import LargeNetwork
from cardcore_bots.search.networks.general import records
from cardcore_bots.search.networks.index import Repertoire, WeightsIndex, index_of, opened
from cardcore_bots.search.networks.network import Network

BASIC_VERSION, VERSION = 2, 3
"""Increase these when a feature changes its meaning. Names and shapes are checked automatically."""


def _layers(prefix: str, networks: Records) -> dict[str, Any]:
    return {f"{prefix}_{layer}": networks[layer] for layer in networks.dtype.names or ()}


class BasicWeights(NamedTuple):
    """Holds a small network and a large one for each kind of decision."""

    small: Records
    large: Records

    @staticmethod
    def zeros() -> "BasicWeights":
        return BasicWeights(Network.zeros(scorer.NETWORKS), LargeNetwork.zeros(scorer.NETWORKS))

    def layers(self) -> dict[str, Any]:
        return _layers("small", self.small) | _layers("large", self.large)


class GameWeights(NamedTuple):
    """Holds the general networks of one game."""

    repertoire: Repertoire
    networks: Records


def new_networks() -> Records:
    return records.GeneralNetwork.zeros(records.NETWORKS)


class Weights(NamedTuple):
    """Holds the contents of a weights file."""

    basic: BasicWeights | None
    games: list[GameWeights]

    def layers(self) -> dict[str, Any]:
        """Return the arrays, without copying, keyed by their names in the file."""
        layers = self.basic.layers() if self.basic else {}
        for number, game in enumerate(self.games):
            layers |= _layers(f"game{number}", game.networks)
        return layers


def _shapes(layers: Mapping[str, Any]) -> dict[str, tuple[int, ...]]:
    return {name: layer.shape for name, layer in layers.items()}


def _layout(weights: Weights) -> dict[str, Any]:
    """Return the part of the header that must match between a file and its reader."""
    layout: dict[str, Any] = {"version": VERSION if weights.games else BASIC_VERSION}
    if weights.basic:
        layout |= {"shapes": _shapes(weights.basic.layers()), "features": slots.SLOTS}
    if weights.games:
        layout["general shapes"] = _shapes(_layers("game", weights.games[0].networks))
        layout["general features"] = records.SLOTS
    return layout


def save_weights(weights: Weights, path: Path) -> None:
    """Save the weights atomically."""
    header = _layout(weights)
    if weights.games:
        header["games"] = [game.repertoire._asdict() for game in weights.games]
    arrays = {name: layer.astype(np.float16) for name, layer in weights.layers().items()}
    np.savez_compressed(packed := io.BytesIO(), header=json.dumps(header), **arrays)
    write_atomically(path, packed.getvalue())


def load_weights(file: str | os.PathLike[str]) -> Weights:
    """Load a weights file. The result is cached, so the caller must not modify it."""
    return weights_in(index_of(file))


@lru_cache(maxsize=16)
def weights_in(index: WeightsIndex) -> Weights:
    header, path = index.header, index.path
    basic = BasicWeights.zeros() if index.has_basic or not index.games else None
    weights = Weights(basic, [GameWeights(game, new_networks()) for game in index.games])
    ours = _layout(weights)
    if differing := [key for key in ours if json.dumps(header.get(key)) != json.dumps(ours[key])]:
        raise InputError(
            f"The weights in {path} (version {header.get('version')}) differ from this policy "
            f"(version {ours['version']}) in their {' and '.join(differing)}. Train them again."
        )
    with opened(path) as file:
        for name, layer in weights.layers().items():
            layer[:] = file[name].reshape(layer.shape)
    return weights
