"""Fitting a full Potts model: one free table for every pair of sites."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from utils.validation import Array, non_negative, whole_number

from .descent import Progress
from .large import TOLERANCE, CentredProblem, is_large, require_room
from .loss import Loss, pseudolikelihood
from .model import PottsModel, mirror
from .optimise import Fit, Penalty, minimise, reported
from .samples import training_set


def fit_pseudolikelihood(
    samples: ArrayLike,
    q: int,
    *,
    l2_couplings: float = 0.0,
    l2_fields: float = 0.0,
    weights: ArrayLike | None = None,
    max_iterations: int = 2000,
    tolerance: float = TOLERANCE,
    progress: Progress | None = None,
) -> Fit:
    """Minimise the mean -log conditional + l2_couplings sum_{i<j} |J_ij|^2 + l2_fields |h|^2.

    The problem is convex. To fit an exact distribution, pass every configuration as `samples`
    and the probabilities as `weights`. With no penalty and few samples the minimum can lie at
    infinity, and the fit then reports that it did not converge.

    Up to T q = 400 the fit runs in float64 until its gradient vanishes. A larger problem takes the
    faster route of large.py, in float32. Only that route reads `tolerance`: it stops once three
    iterations together lower the objective by less than this fraction of it. It also takes a
    `progress` bar, such as tqdm.

    >>> agree_3_times_in_4 = [[0, 0]] * 3 + [[1, 1]] * 3 + [[0, 1], [1, 0]]
    >>> fit_pseudolikelihood(agree_3_times_in_4, 2).model.conditionals([[0, 0]])[0, 0].round(3)
    array([0.75, 0.25])
    """
    rows, shares = training_set(samples, q, weights)
    penalty = Penalty(l2_couplings, l2_fields)
    cap = whole_number("max_iterations", max_iterations)
    tolerance = non_negative("tolerance", tolerance)
    count, sites = rows.shape
    require_room(count, sites, q, sparse=is_large(sites, q))
    if is_large(sites, q):
        problem = CentredProblem(rows, q, shares, penalty)
        fit = problem.as_fit(*problem.solve(tolerance, cap, progress), cap)
    else:
        fit = fit_tables(pseudolikelihood(rows, q, shares), sites, q, penalty, cap)
    return reported(fit, rows, penalty)


def fit_tables(loss: Loss, sites: int, q: int, penalty: Penalty, max_iterations: int) -> Fit:
    """Minimise loss + penalty over the fields and the tables with i < j, starting from zero."""
    family = FreeTables(sites, q)
    objective = partial(family.objective, penalty.added_to(loss))
    fit, _ = minimise(objective, np.zeros(family.size), family.model, penalty, max_iterations)
    return fit


@dataclass(frozen=True)
class FreeTables:
    """The full model as one vector of free numbers: the fields, then the tables with i < j."""

    sites: int
    q: int

    @property
    def size(self) -> int:
        return self.sites * self.q + len(self._pairs[0]) * self.q**2

    def unpack(self, vector: Array) -> tuple[Array, Array]:
        sites, q = self.sites, self.q
        upper = np.zeros((sites, sites, q, q))
        upper[self._pairs] = vector[sites * q :].reshape(-1, q, q)
        return vector[: sites * q].reshape(sites, q), upper + mirror(upper)

    def model(self, vector: Array) -> PottsModel:
        return PottsModel(*self.unpack(vector))

    def objective(self, loss: Loss, vector: Array) -> tuple[float, Array]:
        """One table serves as both J_ij and J_ji, so its gradient is the sum of theirs."""
        value, d_fields, d_couplings = loss(*self.unpack(vector))
        d_tables = (d_couplings + mirror(d_couplings))[self._pairs]
        return value, np.concatenate([d_fields.ravel(), d_tables.ravel()])

    @cached_property
    def _pairs(self) -> tuple[np.ndarray, ...]:
        return np.triu_indices(self.sites, k=1)
