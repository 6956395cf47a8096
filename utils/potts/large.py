"""The route that the fits take when a problem is as large as a protein.

The objective is the same. What makes it fast is a change of variables. Write the scores as

    z_i(a) = b_i(a) + sum_j sum_c J_ij(a, c) (x_j(c) - f_j(c)),      so that h = b - J f,

where f holds the frequencies of the colours. Moving J now leaves the mean score alone, so fields
and couplings stop undoing each other's work, and the Hessian is nearly diagonal. The penalty is
still on h. L-BFGS then needs ten or twenty iterations in place of a hundred.

Until the fit is over, J is held as `tables`: one for each pair i < j, shape (pairs, q, q).
"""

from functools import partial

import numpy as np

from utils.cores import Map, thread_map
from utils.validation import Array, IntArray

from .descent import Descent, Progress, descend
from .memory_limit import require_memory
from .model import PottsModel, mirror
from .optimise import Fit, Penalty, ending
from .samples import frequencies
from .sparse_loss import SparseLoss

LARGEST_SMALL = 400  # T q. Up to here a fit runs in float64, until its gradient vanishes.
TOLERANCE = 5e-4


def is_large(sites: int, q: int) -> bool:
    """Say whether a fit takes this route."""
    return sites * q > LARGEST_SMALL


def require_room(count: int, sites: int, q: int, *, sparse: bool) -> None:
    """Refuse a fit that memory cannot hold. The constants are measured peaks, with a margin."""
    per_sample = 48 * sites if sparse else 32 * sites * q
    require_memory(60 * (sites * q) ** 2 + per_sample * count, count, sites, q)


class CentredProblem:
    """A fit's objective in the variables (b, J), with a start and an estimate of the curvature."""

    def __init__(self, samples: IntArray, q: int, weights: Array, penalty: Penalty) -> None:
        self.sites, self.q = samples.shape[1], q
        # Plain floats, since a NumPy float64 would turn every array that it meets into float64.
        self.penalty = Penalty(float(penalty.l2_couplings), float(penalty.l2_fields))
        self.f: np.ndarray = frequencies(samples, q, weights).astype(np.float32)
        self.loss = SparseLoss(samples, weights, self.f)
        self.pairs = np.triu_indices(self.sites, k=1)
        place = np.zeros((self.sites, self.sites), int)
        place[self.pairs] = range(len(self.pairs[0]))
        # For each site, where its tables with the earlier sites are, and those with the later.
        self._earlier = [place[:i, i] for i in range(self.sites)]
        ends = np.cumsum([0, *range(self.sites - 1, -1, -1)])
        self._later = list(map(slice, ends[:-1], ends[1:]))

        # Start from independent sites. There the Hessian's diagonal is known: it holds the
        # variances of the one-hot colours. An unseen colour counts as a tenth of a sample.
        smoothed = (self.f + 0.1 / len(samples)) / (1 + 0.1 * q / len(samples))
        self.start = np.log(smoothed) - np.log(smoothed).mean(axis=1, keepdims=True)
        self.variance = smoothed * (1 - smoothed)
        # A site varies about half as much as that, once the others help to predict it.
        self.field_curvature = 0.6 * self.variance / self.sites + 2 * self.penalty.l2_fields

    def table_curvature(self) -> Array:
        """Return the Hessian's diagonal for the tables."""
        i, j = self.pairs
        both = (2 / self.sites * self.variance)[i, :, None] * self.variance[j, None, :]
        both += 2 * self.penalty.l2_couplings
        return both

    def fields(self, b: Array, tables: Array) -> Array:
        """Return h = b - J f."""
        (i, j), h = self.pairs, b.copy()
        np.subtract.at(h, i, (tables @ self.f[j, :, None])[:, :, 0])
        np.subtract.at(h, j, (self.f[i, None, :] @ tables)[:, 0, :])
        return h

    def unpack(self, vector: Array) -> tuple[Array, Array]:
        """Return views of b and of the tables in a vector of both."""
        b, tables = np.split(vector, [self.sites * self.q])
        return b.reshape(self.sites, self.q), tables.reshape(-1, self.q, self.q)

    def objective(self, vector: Array, each: Map = map) -> tuple[float, Array]:
        """Return loss + penalty, and its gradient, for a float32 vector of b and the tables."""
        (b, tables), f = self.unpack(vector), self.f.ravel()
        l2_couplings, l2_fields = self.penalty.l2_couplings, self.penalty.l2_fields
        # A table serves two sites. Each writes its part of the gradient in a place of its own, so
        # that no two threads write to one number.
        gradient = np.empty_like(vector)
        (d_b, d_tables), from_second = self.unpack(gradient), np.empty_like(tables)

        def of_block(block: range) -> float:
            pull: np.ndarray = np.empty((self.sites, self.q, len(block), self.q), np.float32)
            for k, i in enumerate(block):
                pull[:i, :, k] = tables[self._earlier[i]]
                pull[i, :, k] = 0
                pull[i + 1 :, :, k] = tables[self._later[i]].transpose(0, 2, 1)
            h = b[block].ravel() - f @ pull.reshape(len(f), -1)
            value, d_h, d_pull = self.loss.of_block(block, h, pull.reshape(*self.f.shape, -1))
            d_h += 2 * l2_fields * h
            d_b[block] = d_h.reshape(-1, self.q)
            d_pull -= np.multiply(self.f[..., None], d_h, out=pull.reshape(d_pull.shape))
            d_pull = d_pull.reshape(pull.shape)
            for k, i in enumerate(block):
                from_second[self._earlier[i]] = d_pull[:i, :, k]
                d_tables[self._later[i]] = d_pull[i + 1 :, :, k].transpose(0, 2, 1)
            return value + l2_fields * float(h @ h)

        def finish(block: range) -> float:
            own = slice(self._later[block[0]].start, self._later[block[-1]].stop)
            d_tables[own] += from_second[own]
            d_tables[own] += np.multiply(tables[own], 2 * l2_couplings, out=from_second[own])
            return l2_couplings * float(np.vdot(tables[own], tables[own]))

        value = sum(each(of_block, self.loss.blocks))
        return value + sum(each(finish, self.loss.blocks)), gradient

    def solve(
        self, tolerance: float, max_iterations: int, progress: Progress | None = None
    ) -> tuple[Array, Array, Descent]:
        """Minimise over b and one free table for each pair. Return both, and how it ended."""
        curvature = np.append(self.field_curvature, self.table_curvature())
        start = np.zeros_like(curvature)
        start[: self.start.size] = self.start.ravel()
        with thread_map() as each:
            objective = partial(self.objective, each=each)
            end = descend(objective, start, curvature, tolerance, max_iterations, each, progress)
        return *self.unpack(end.vector), end

    def as_fit(self, b: Array, tables: Array, end: Descent, max_iterations: int) -> Fit:
        """Return to the variables (h, J), and report."""
        couplings = np.zeros((self.sites, self.sites, self.q, self.q), tables.dtype)
        couplings[self.pairs] = mirror(couplings)[self.pairs] = tables
        model = PottsModel(self.fields(b, tables), couplings)
        penalty = self.penalty.l2_couplings * np.sum(tables**2, dtype=float)
        loss = float(end.value - penalty - self.penalty.l2_fields * np.sum(model.fields**2))
        message = ending(end.converged, end.iterations, max_iterations)
        return Fit(model, loss, end.value, end.converged, end.iterations, message)
