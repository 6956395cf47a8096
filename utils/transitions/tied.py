"""The tied rank-one attention model of Cui, Behrens, Krzakala and Zdeborová (arXiv:2402.03902).

A sentence is two tokens x_1, x_2 in d dimensions, and softmax acts on rows.

    teacher   y = [(1 - omega) softmax(g g^T) + omega B] x      g = x Q* / sqrt(d)
    student   f = softmax(h h^T) (x + p)                        h = (x + p) Q / sqrt(d)
    loss      sum over sentences of |y - f|^2 / (2 d)  +  PENALTY |Q|^2 / 2

The positional encodings are p_1 = -p_2 = (1, ..., 1) / sqrt(d).
"""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize

from utils.validation import Array, Seed, generator, real_array, real_number, whole_number

TOKEN_SCALE = 0.5
PENALTY = 0.01
B = np.array([[0.6, 0.4], [0.4, 0.6]])
SIGNS = np.array([[1.0], [-1.0]])  # p_l is SIGNS[l] * p_1
MAX_NUMBERS = 50_000_000  # in one set of sentences, which then takes 400 MB
L_BFGS = {"gtol": 1e-5, "ftol": 0, "maxcor": 5}  # stop on the gradient, and remember five steps


@dataclass(frozen=True, eq=False, repr=False)
class Sentences:
    """M sentences, and the teacher that labels them. `draw_sentences` makes them.

    tokens: x, shape (M, 2, d).  teacher: Q*, shape (d,).  omega: the teacher's positional share.
    """

    tokens: Array
    teacher: Array
    omega: float

    def __repr__(self) -> str:
        return "Sentences({0} of them, {2} dimensions)".format(*self.tokens.shape)

    def teacher_attention(self) -> Array:
        """Return the teacher's attention matrices, shape (M, 2, 2)."""
        return _matrices(self._constants[:2])

    def student_attention(self, Q: ArrayLike) -> Array:
        """Return the attention matrices of the student with weights Q, shape (M, 2, 2)."""
        return _matrices(_first_column(self._h(self._checked(Q))))

    def overlaps(self, Q: ArrayLike) -> tuple[float, float]:
        """Return m = |(1, ..., 1) . Q| / d and theta = |Q* . Q| / d."""
        Q = self._checked(Q)
        return float(abs(Q.mean())), float(abs(self.teacher @ Q) / len(Q))

    def error(self, Q: ArrayLike) -> float:
        """Return the mean of |y - f|^2 / d. On fresh sentences this is the test error."""
        a = _first_column(self._h(self._checked(Q)))
        return float(_misfit(a, self._constants).sum() / (len(self.teacher) * len(self.tokens)))

    def table_error(self, table: ArrayLike) -> float:
        """Return the mean of |y - table x|^2 / d, for one fixed (2, 2) table in place of attention.

        That is the authors' linear baseline. The best table is the teacher's mean matrix.
        """
        table = real_array("table", table)
        if table.shape != (2, 2):
            raise ValueError(f"table has shape {table.shape}. Give (2, 2).")
        miss = self.teacher_attention() - table
        products = np.vecdot(self.tokens[:, :, None], self.tokens[:, None])
        return float(np.sum(miss @ products * miss) / (len(self.teacher) * len(self.tokens)))

    def loss(self, Q: ArrayLike) -> tuple[float, Array]:
        """Return the training loss, penalty included, and its gradient in Q."""
        return self._loss(self._checked(Q), self._rows)

    def plane_loss(self, m: ArrayLike, theta: ArrayLike) -> Array:
        """Return the loss at Q = m (1, ..., 1) + theta Q*, for m and theta that broadcast.

        A last axis is added. Its entry k is the loss on the first k + 1 sentences.
        """
        m, theta = real_array("m", m)[..., None], real_array("theta", theta)[..., None]
        ones, star = np.ones_like(self.teacher), self.teacher
        h = m[..., None] * self._h(ones) + theta[..., None] * self._h(star)
        length = m**2 * len(ones) + 2 * m * theta * star.sum() + theta**2 * (star @ star)
        misfit = _misfit(_first_column(h), self._constants).sum(axis=-2)
        return misfit.cumsum(axis=-1) / (2 * len(ones)) + PENALTY * length / 2

    def train(self, start: ArrayLike, *, max_iterations: int = 2000) -> Array:
        """Return the local minimum that L-BFGS reaches from `start`. Warn if it reaches none."""
        Q, left = self._checked(start, "start"), whole_number("max_iterations", max_iterations)
        # The time goes on reading the tokens, so a float32 copy of them serves until near the end.
        for rows in (self._rows.astype(np.float32), self._rows):
            options = L_BFGS | {"maxiter": left}
            end = minimize(
                self._loss, Q, args=(rows,), jac=True, method="L-BFGS-B", options=options
            )
            Q, left = end.x, left - end.nit
            if left <= 0:
                break
        if not end.success:
            why = "try another start" if left > 0 else "raise max_iterations"
            warnings.warn(f"Training did not converge: {why}.", stacklevel=2)
        return Q

    def _loss(self, Q: Array, rows: np.ndarray) -> tuple[float, Array]:
        """Return the loss and its gradient. `rows` holds the tokens, shape (2 M, d)."""
        d = len(Q)
        along_Q = rows @ (Q / d**0.5).astype(rows.dtype)
        h = np.ascontiguousarray(along_Q.reshape(-1, 2).T) + SIGNS * (Q.sum() / d)
        a = _first_column(h)
        misfit = _misfit(a, self._constants).sum() / (2 * d)

        # The chain rule: from the misfit to a, to the logit h_l (h_1 - h_2), to h, and to Q.
        targets, uu, up = self._constants[:2], self._constants[2], self._constants[3]
        d_a = (a - targets) * (uu + 2 * up) + (2 * a - 1) * (up + 2)
        d_logit = d_a * a * (1 - a)
        d_h = d_logit * (h[0] - h[1]) + SIGNS * (d_logit * h).sum(axis=0)
        through_x = d_h.T.ravel().astype(rows.dtype) @ rows / d**0.5
        through_p = (d_h[0] - d_h[1]).sum() / d
        return float(misfit + PENALTY * (Q @ Q) / 2), (through_x + through_p) / d + PENALTY * Q

    def _h(self, Q: Array) -> Array:
        return self._project(Q) + SIGNS * Q.mean()

    def _project(self, Q: Array) -> Array:
        """Return x Q / sqrt(d), shape (2, M)."""
        return np.ascontiguousarray((self._rows @ Q).reshape(-1, 2).T) / np.sqrt(len(Q))

    @cached_property
    def _rows(self) -> Array:
        return self.tokens.reshape(-1, len(self.teacher))

    @cached_property
    def _constants(self) -> Array:
        """Return t_1, t_2, u . u and u . p_1 of `_misfit` for each sentence, shape (4, M)."""
        content = _first_column(self._project(self.teacher))
        u = self.tokens[:, 0] - self.tokens[:, 1]
        targets = (1 - self.omega) * content + self.omega * B[:, :1]
        return np.vstack([targets, np.vecdot(u, u), u.sum(axis=1) / np.sqrt(u.shape[1])])

    def _checked(self, Q: ArrayLike, name: str = "Q") -> Array:
        Q = real_array(name, Q)
        if Q.shape != self.teacher.shape:
            raise ValueError(f"{name} has shape {Q.shape}. Give (d,) = {self.teacher.shape}.")
        return Q


def draw_sentences(
    dimension: int, count: int, *, seed: Seed, omega: float = 0.3, teacher: ArrayLike | None = None
) -> Sentences:
    """Draw `count` sentences, and a standard normal teacher unless one is given.

    >>> data = draw_sentences(100, 200, seed=0)
    >>> m, theta = data.overlaps(data.train(data.teacher))
    >>> theta > 10 * m
    True
    """
    dimension, count = check_size(dimension, count)
    if not 0 <= real_number("omega", omega) <= 1:
        raise ValueError(f"omega is {omega}. It is a share, so give a number from 0 to 1.")
    rng = generator(seed)
    star = rng.standard_normal(dimension) if teacher is None else real_array("teacher", teacher)
    if star.shape != (dimension,):
        raise ValueError(f"teacher has shape {star.shape}. Give (d,) = ({dimension},).")
    tokens = rng.standard_normal((count, 2, dimension))
    tokens *= TOKEN_SCALE
    tokens.flags.writeable = star.flags.writeable = False  # what is cached must stay true
    return Sentences(tokens, star, float(omega))


def check_size(dimension: int, count: int) -> tuple[int, int]:
    """Return the two sizes, if they are whole numbers and the sentences fit in memory."""
    dimension, count = whole_number("dimension", dimension, least=2), whole_number("count", count)
    if 2 * dimension * count > MAX_NUMBERS:
        raise ValueError(
            f"{count:,} sentences in dimension {dimension:,} hold {2 * dimension * count:,} "
            f"numbers, and the limit is {MAX_NUMBERS:,}. Lower the dimension or the count."
        )
    return dimension, count


def _misfit(a: Array, constants: Array) -> Array:
    """Return |y_l - f_l|^2, shape (..., 2, M), without forming a vector of length d.

    Row l gives token 1 the weight a_l in the student and t_l in the teacher. So with
    u = x_1 - x_2, the residual is f_l - y_l = (a_l - t_l) u + (2 a_l - 1) p_1.
    """
    targets, uu, up = constants[:2], constants[2], constants[3]
    miss, tilt = a - targets, 2 * a - 1
    return miss * (miss * uu + tilt * (2 * up)) + tilt**2


def _first_column(h: Array) -> Array:
    """Return the weight that each row of softmax(h h^T) gives token 1. h is (..., 2, M)."""
    logits = h * (h[..., :1, :] - h[..., 1:, :])
    return 1 / (1 + np.exp(np.minimum(-logits, 700)))  # several times faster than SciPy's expit


def _matrices(first_column: Array) -> Array:
    return np.stack([first_column.T, 1 - first_column.T], axis=-1)
