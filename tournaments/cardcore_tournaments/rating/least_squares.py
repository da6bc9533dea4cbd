"""Fits the model `score = the mean strength of the side + the block's luck + noise`.

Subtracting each block's mean from its scores removes the luck. The normal equations that remain
are sparse, with an entry for each pair of bots that met.
"""

from array import array

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import cg

from cardcore.model.seeds import derive

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
MOST_INVERTED, _PROBES = 1000, 32


class Design:
    """Holds the regression for some `Meetings`, with a row for each bot in each logged block."""

    def __init__(self, log: "array[float]", sums: "array[float]", players: int, bots: int) -> None:
        self._log, self._sums = np.array(log).reshape(-1, players, 3), np.array(sums).reshape(-1, 3)
        tables, sides = self._log[..., 0].astype(np.intp), self._log[..., 1]
        self._blocks, places = (taken := tables >= 0).nonzero()
        self.size, self.bots, self.margins = bots, tables[taken], self._log[taken, 2]
        present = taken[self._blocks]
        on_side = sides[self._blocks] == sides[self._blocks, places, None]
        self.side_sizes, table_sizes = on_side.sum(1), present.sum(1)
        self.scales = 1 - self.side_sizes / table_sizes
        """For each row, the factor that turns a margin into a lead over the block's mean."""
        weights = on_side / self.side_sizes[:, None] - 1 / table_sizes[:, None]
        cells = weights[present], tables[self._blocks][present], np.r_[0, table_sizes.cumsum()]
        self.rows = sparse.csr_array(cells, (len(self.bots), bots))
        equations = self._normal_equations(np.ones(len(self.bots), np.bool_))
        self.matrix, self.totals = equations[:, :-1], equations[:, [-1]].toarray().ravel()
        self.degrees: Floats = self.matrix.diagonal()
        """For each bot, the number of comparisons that its blocks are worth."""

    def _normal_equations(self, chosen: Mask) -> sparse.csr_array:
        """Return the sums plus the `chosen` rows. The last column is the right-hand side."""
        rows, scores = self.rows[chosen], (self.scales * self.margins)[chosen, None]
        added = rows.T @ sparse.hstack([rows, sparse.csr_array(scores)], "csr")
        places = self._sums[:, :2].T.astype(np.intp)
        return sparse.csr_array((self._sums[:, 2], tuple(places)), added.shape) + added

    def latest(self, count: int) -> Mask:
        """Return a mask of each bot's last `count` rows."""
        order, ages = self.bots.argsort(kind="stable"), np.empty_like(self.bots)
        ages[order] = np.bincount(self.bots).cumsum()[self.bots[order]] - np.arange(len(order))
        return ages <= count

    def compacted(self, count: int) -> tuple["array[float]", "array[float]"]:
        """Return a log of each bot's last `count` blocks, and the sums of all the others."""
        kept = np.bincount(self._blocks, self.latest(count)) > 0
        sums = self._normal_equations(~kept[self._blocks]).tocoo()
        triples = np.column_stack([sums.row, sums.col, sums.data])
        return array("d", self._log[kept].tobytes()), array("d", triples.tobytes())

    def by_bot(self, values: Floats | Mask) -> Floats:
        """Sum the values of the rows for each bot."""
        return np.bincount(self.bots, values, self.size).astype(np.float64)

    def residuals(self, strengths: Floats) -> Floats:
        return np.asarray(self.scales * self.margins - self.rows @ strengths)

    def connected_to(self, bot: int) -> Mask:
        _, groups = connected_components(sparse.csr_matrix(self.matrix), directed=False)
        return np.asarray(groups == groups[bot])

    def solver(self, free: Mask) -> "Solver":
        return Solver(self, free)


class Solver:
    """Solves a design's normal equations for the `free` bots, with the others held at 0."""

    def __init__(self, design: Design, free: Mask) -> None:
        self._free, self._scales = free, design.degrees[free] ** -0.5
        # A diagonal of ones makes conjugate gradients converge quickly, however uneven the games.
        self._matrix = (design.matrix[free][:, free] * self._scales * self._scales[:, None]).tocsr()

    def solve(self, totals: Floats, tolerance: float = 1e-11) -> Floats:
        """Solve for a right-hand side. If many solutions fit, return the one nearest to 0."""
        solution = np.zeros(len(totals))
        scaled, _ = cg(self._matrix, totals[self._free] * self._scales, rtol=tolerance, atol=1e-10)
        solution[self._free] = scaled * self._scales
        return solution

    def variances(self) -> Floats:
        """Return the variance of each free bot's strength, for noise of variance 1."""
        bots, variances = self._free.nonzero()[0], np.zeros(len(self._free))
        if len(bots) <= MOST_INVERTED:
            variances[bots] = np.linalg.inv(self._matrix.toarray()).diagonal() * self._scales**2
            return variances
        # One solution serves many bots at once. With random signs, their effects on each other
        # cancel, to a few percent.
        for group in (bots[start::_PROBES] for start in range(_PROBES)):
            signs = np.zeros(len(variances))
            signs[group] = [1 - 2 * (derive("sign", int(bot)) % 2) for bot in group]
            variances += signs * self.solve(signs, 3e-3)
        variances[bots] = np.maximum(variances[bots], self._scales**2)
        return variances
