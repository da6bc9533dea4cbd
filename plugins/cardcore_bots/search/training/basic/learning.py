"""Fits the networks to examples, with PyTorch. Playing never imports this."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from cardcore.simulation.kernel.primitives import Records
from cardcore_bots.search.networks import network
from cardcore_bots.search.networks.basic.scorer import BIDDING, NIL_BIDDING
from cardcore_bots.search.networks.basic.shortlist import BID_TEMPERATURE, LONGEST, PLAY_TEMPERATURE

# How far behind the best a move may be, in units of the scale, and still be worth rating well.
_CLOSE = 0.08


class Minibatch(NamedTuple):
    """Holds decisions for one network.

    Each has `LONGEST` move slots, of which some are `listed`.
    """

    situations: Tensor
    moves: Tensor
    """The features of the moves, with one row for each listed slot."""
    listed: Tensor
    values: Tensor
    margins: Tensor

    @staticmethod
    def of(examples: Records, rows: Any) -> "Minibatch":
        shortlists = examples["shortlist"]
        listed = np.arange(LONGEST) < shortlists["size"][rows, None]
        decisions, places = listed.nonzero()
        moves = shortlists["inputs"][rows[decisions], places]
        arrays = shortlists["situation"][rows], moves, listed, shortlists["values"][rows]
        return Minibatch(*map(torch.from_numpy, (*arrays, examples["margins"][rows])))


class Learner:
    """Trains one network, small or large, and writes its weights back to its record."""

    def __init__(self, record: Any, rate: float, seed: int) -> None:
        self._record = record
        if not record["first"].any():
            rng = np.random.default_rng(seed)
            for layer in (record["first"], record["second"]):
                layer[:] = rng.normal(0, len(layer) ** -0.5, layer.shape)
        self._layers = {
            name: torch.tensor(record[name], requires_grad=True) for name in record.dtype.names
        }
        matrices, vectors = ([t for t in self._layers.values() if t.ndim == n] for n in (2, 1))
        # From the same examples, Muon learned a quarter more than Adam did.
        self._optimizers = [
            (torch.optim.Muon(matrices, weight_decay=0.05), rate),
            (torch.optim.Adam(vectors), rate / 5),
        ]

    def outputs(self, situations: Tensor, moves: Tensor, listed: Tensor) -> Tensor:
        """Return the network's outputs by decision and slot, with 0 for unlisted slots."""
        own, width = self._layers, situations.shape[1]
        shared = torch.addmm(own["first_bias"], situations, own["first"][:width])
        first = torch.addmm(
            shared.index_select(0, listed.nonzero()[:, 0]), moves, own["first"][width:]
        )
        second = torch.addmm(own["second_bias"], first.relu_(), own["second"])
        return torch.zeros(listed.shape).masked_scatter(listed, second.relu_() @ own["output"])

    def step(self, loss: Tensor, pace: float) -> None:
        """Take one optimizer step. `pace` scales the learning rate."""
        loss.backward()
        for optimizer, rate in self._optimizers:
            optimizer.param_groups[0]["lr"] = rate * pace
            optimizer.step()
            optimizer.zero_grad()

    def save(self) -> None:
        for name, layer in self._layers.items():
            self._record[name] = layer.detach().numpy()


def small_loss(learner: Learner, batch: Minibatch, kind: int, softness: float) -> Tensor:
    """Return the negated sum of the expected margin and an entropy bonus scaled by `softness`."""
    inputs = batch.situations[:, : network.SITUATION], batch.moves[:, : network.MOVE]
    logs = learner.outputs(*inputs, batch.listed).masked_fill(~batch.listed, -1e4).log_softmax(1)
    temperature = BID_TEMPERATURE if kind in (BIDDING, NIL_BIDDING) else PLAY_TEMPERATURE
    return -(logs.exp() * (batch.margins - softness * temperature * logs)).sum(1).mean()


def large_loss(learner: Learner, batch: Minibatch) -> Tensor:
    """Return the squared error of the differences between moves, weighting close moves most."""
    values = batch.values + learner.outputs(batch.situations, batch.moves, batch.listed)
    ranked = values.detach().masked_fill(~batch.listed, -1e4)
    weights, errors = (ranked / _CLOSE).softmax(1), values - batch.margins
    errors = errors - (weights * errors).sum(1, keepdim=True)
    return (weights * errors**2).sum(1).mean()
