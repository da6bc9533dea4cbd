"""Fits a network so that differences between its move values match those between margins."""

from typing import Any

import numpy as np

from cardcore.simulation.kernel.primitives import Floats, Records
from cardcore_bots.search.networks.general.records import SITUATION
from cardcore_bots.search.training.general.examples import TRIED

_MOMENTUM, _DECAY, _VECTOR_PACE = 0.9, 0.03, 0.1
# The weight that every tried move gets in addition to its probability.
_LEAST_WEIGHT = 0.03
_MOST_DIFFERENCE = 6


def _orthogonal(matrix: Floats) -> Floats:
    """Approximate the nearest orthogonal matrix by Newton–Schulz iteration, for the Muon
    optimizer.
    """
    result: Floats = matrix / (np.linalg.norm(matrix) + np.float32(1e-12))
    for _ in range(5):
        gram = result.T @ result
        result = 3.4445 * result + result @ (2.0315 * gram @ gram - 4.775 * gram)
    return result


class Fitter:
    """Trains one network in place."""

    def __init__(self, network: Any, rng: np.random.Generator) -> None:
        self._layers: dict[str, Floats] = {name: network[name] for name in network.dtype.names}
        if not network["first"].any():
            for name, spread in ("first", 0.12), ("second", 0.12), ("output", 0.02):
                network[name][:] = rng.normal(0, spread, network[name].shape)
        self._momenta = {name: np.zeros_like(layer) for name, layer in self._layers.items()}
        self._sizes = dict.fromkeys(self._layers, 0.0)

    def gradients(self, batch: Records, scale: float, temperature: float) -> dict[str, Floats]:
        """Return the gradients of a squared error, weighted by each move's probability."""
        layers, tried = self._layers, np.arange(TRIED) < batch["size"][:, None]
        situations, moves, owners = batch["situation"], batch["moves"][tried], tried.nonzero()[0]
        shared = situations @ layers["first"][:SITUATION] + layers["first_bias"]
        first = moves @ layers["first"][SITUATION:]
        first += shared[owners]
        np.maximum(first, 0, out=first)
        second = np.maximum(first @ layers["second"] + layers["second_bias"], 0)
        values = np.zeros(tried.shape, np.float32)
        values[tried] = second @ layers["output"]

        ratings = np.where(tried, values, -np.inf)
        weights = np.exp((ratings - ratings.max(1, keepdims=True)) / np.float32(temperature))
        weights = weights / weights.sum(1, keepdims=True) + np.float32(_LEAST_WEIGHT) * tried
        margins = (batch["margins"] - batch["margins"][:, :1]) / np.float32(scale)
        errors = values - np.clip(margins, -_MOST_DIFFERENCE, _MOST_DIFFERENCE)
        errors -= (weights * errors).sum(1, keepdims=True) / weights.sum(1, keepdims=True)

        of_values = (weights * errors)[tried]
        of_second = np.outer(of_values, layers["output"]) * (second > 0)
        of_first = of_second @ layers["second"].T
        of_first *= first > 0
        of_shared = np.add.reduceat(of_first, np.cumsum(batch["size"]) - batch["size"])
        return {
            "first": np.concatenate([situations.T @ of_shared, moves.T @ of_first]),
            "first_bias": of_shared.sum(0),
            "second": first.T @ of_second,
            "second_bias": of_second.sum(0),
            "output": of_values @ second,
        }

    def step(self, gradients: dict[str, Floats], rate: float) -> None:
        for name, gradient in gradients.items():
            layer, momentum = self._layers[name], self._momenta[name]
            momentum += (1 - _MOMENTUM) * (gradient - momentum)
            if layer.ndim == 2:
                layer *= 1 - rate * _DECAY
                layer -= rate * _orthogonal(momentum + (1 - _MOMENTUM) * (gradient - momentum))
            else:
                size = float(np.mean(gradient**2))
                self._sizes[name] = size = 0.95 * (self._sizes[name] or size) + 0.05 * size
                layer -= rate * _VECTOR_PACE / (size**0.5 + 1e-12) * momentum
