"""Training the tied model from its two informed starts, and finding where the two losses cross."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from utils.validation import Array, Seed, generator, real_array, real_number, whole_number

from .data_sets import Progress, study_each
from .tied import Sentences, check_size, draw_sentences

TEST_SENTENCES = 200  # fresh ones for each data set
RANDOM_START = 0.1  # the standard deviation of each entry, as the authors have it
RESAMPLES = 1000
SAME_WELL = 1e-7  # two runs that end in one minimum still differ, by less than this


@dataclass(frozen=True, eq=False, repr=False)
class Branch:
    """Where one start ended. Each array is (alphas, repeats); loss is the training loss over d."""

    loss: Array
    m: Array
    theta: Array
    test_error: Array


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Both branches, and their crossing with its standard error.

    If the runs establish no crossing, both numbers are None, and `message` says why.
    linear_error is the test error of one fixed table in place of attention, (alphas, repeats).
    """

    dimension: int
    omega: float
    alphas: Array
    positional: Branch
    semantic: Branch
    crossing: float | None
    crossing_error: float | None
    message: str
    linear_error: Array | None = None

    def __repr__(self) -> str:
        return f"d = {self.dimension}: {self.message}"

    @property
    def gap(self) -> Array:
        """Training loss over d, positional minus semantic, shape (alphas, repeats)."""
        return self.positional.loss - self.semantic.loss

    @property
    def semantic_share(self) -> Array:
        """The share of data sets on which the semantic start ended strictly lower: (alphas,)."""
        return np.mean(self.gap > SAME_WELL, axis=1)


def compare_branches(
    dimension: int,
    alphas: ArrayLike,
    *,
    omega: float = 0.3,
    repeats: int = 32,
    seed: Seed,
    progress: Progress = iter,
) -> Comparison:
    """Train from Q = (1, ..., 1) / sqrt(d) and from Q = Q*, on the same M = alpha d sentences.

    Every repeat at every alpha has a teacher and sentences of its own, so all are independent.
    The result's alphas are sorted, and rounded so that M is whole. `progress` wraps the list of
    jobs, as tqdm does. The work is shared among the cores, with the same result for any number.

    >>> compare_branches(100, [0.5, 2], repeats=16, seed=0).semantic_share.round()
    array([0., 1.])
    """
    counts, repeats = _counts(dimension, alphas), whole_number("repeats", repeats, least=2)
    rng = generator(seed)

    def draw(count: int) -> tuple[Sentences, Sentences]:
        data = draw_sentences(dimension, count, omega=omega, seed=rng)
        return data, draw_sentences(
            dimension, TEST_SENTENCES, omega=omega, seed=rng, teacher=data.teacher
        )

    rows = study_each(counts * repeats, dimension, draw, _both_branches, progress)
    ends = rows.reshape(repeats, len(counts), -1).T
    positional, semantic, used = Branch(*ends[:4]), Branch(*ends[4:8]), np.divide(counts, dimension)
    crossing = find_crossing(used, positional.loss - semantic.loss, rng)
    return Comparison(dimension, omega, used, positional, semantic, *crossing, ends[8])


def random_starts(
    dimension: int,
    alpha: float,
    *,
    omega: float = 0.3,
    repeats: int = 50,
    seed: Seed,
    progress: Progress = iter,
) -> tuple[Array, Array, Array]:
    """Train from a small random Q, and from Q = Q*, on each of `repeats` new data sets.

    Return the m and the theta at which each random start ended, and how far its loss over d lies
    above that of the semantic start. Each has shape (repeats,).
    """
    counts = _counts(dimension, [real_number("alpha", alpha)]) * whole_number("repeats", repeats)
    rng = generator(seed)

    def draw(count: int) -> tuple[Sentences, Array]:
        data = draw_sentences(dimension, count, omega=omega, seed=rng)
        return data, RANDOM_START * rng.normal(size=dimension)

    def study(drawn: tuple[Sentences, Array]) -> list[float]:
        data, start = drawn
        blind, informed = data.train(start), data.train(data.teacher)
        return [*data.overlaps(blind), (data.loss(blind)[0] - data.loss(informed)[0]) / dimension]

    m, theta, above = study_each(counts, dimension, draw, study, progress).T
    return m, theta, above


def _both_branches(drawn: tuple[Sentences, Sentences]) -> list[float]:
    """Return two Branches' numbers for a training set and its test set, then the baseline's."""
    data, test = drawn
    d = len(data.teacher)
    ends = data.train(np.ones(d) / np.sqrt(d)), data.train(data.teacher)
    one, other = ([data.loss(Q)[0] / d, *data.overlaps(Q), test.error(Q)] for Q in ends)
    return [*one, *other, test.table_error(data.teacher_attention().mean(axis=0))]


def mean_and_error(runs: ArrayLike) -> tuple[Array, Array]:
    """Return the mean and its standard error. The last axis holds independent repeats."""
    runs = real_array("runs", runs)
    if runs.ndim == 0 or runs.shape[-1] < 2:
        raise ValueError(f"runs has shape {runs.shape}. An error bar needs two repeats or more.")
    return runs.mean(axis=-1), runs.std(axis=-1, ddof=1) / np.sqrt(runs.shape[-1])


def find_crossing(
    alphas: Array, gap: Array, rng: np.random.Generator
) -> tuple[float | None, float | None, str]:
    """Return where the mean gap rises through zero, its bootstrap error, and a sentence.

    A sign counts only if the mean's 95% confidence interval excludes zero. Between the last sure
    minus and the first sure plus, neighbouring means are joined by straight lines.
    """
    mean, error = mean_and_error(gap)
    repeats = gap.shape[1]
    margin = stdtrit(repeats - 1, 0.975) * error + SAME_WELL
    (below,), (above,) = np.nonzero(mean < -margin), np.nonzero(mean > margin)
    if not len(below) or not len(above) or below[-1] > above[0]:
        return None, None, f"No crossing is established. {_reason(len(below), len(above))}"
    bracket = slice(below[-1], above[0] + 1)
    alphas, gap = alphas[bracket], gap[bracket]
    picks = rng.integers(repeats, size=(RESAMPLES, *gap.shape))
    resampled = np.take_along_axis(gap[None], picks, axis=-1).mean(axis=-1)
    crossing, spread = float(_zero(alphas, mean[bracket])), float(_zero(alphas, resampled).std())
    return crossing, spread, f"The branches cross at alpha = {crossing:.2f} ± {spread:.2f}."


def _zero(alphas: Array, gap: Array) -> Array:
    """Return the first alpha plus the length over which the joined-up gap is negative.

    That is its zero if it has one, and stays defined if noise gives it several.
    """
    left, right = gap[..., :-1], gap[..., 1:]
    negative = -(np.minimum(left, 0) + np.minimum(right, 0))
    size = np.maximum(abs(left) + abs(right), np.finfo(float).tiny)
    return alphas[0] + (negative / size) @ np.diff(alphas)


def _reason(below: int, above: int) -> str:
    if below and above:
        return "The gap does not simply rise through zero.\nUse more repeats or a larger dimension."
    if below:
        return "The semantic branch is nowhere clearly lower.\nAdd larger alphas, or more repeats."
    if above:
        return (
            "The positional branch is nowhere clearly lower.\nAdd smaller alphas, or more repeats."
        )
    return (
        "Neither branch is clearly lower anywhere.\nUse a wider range of alphas, or more repeats."
    )


def _counts(dimension: int, alphas: ArrayLike) -> list[int]:
    """Return the numbers of sentences in rising order. Refuse at once what would fail later."""
    dimension, alphas = whole_number("dimension", dimension, least=2), real_array("alphas", alphas)
    if alphas.ndim != 1 or not alphas.size:
        raise ValueError(f"alphas has shape {alphas.shape}. Give a list, such as [1, 1.25, 1.5].")
    counts = sorted(round(alpha * dimension) for alpha in alphas.tolist())
    if counts[0] < 1:
        raise ValueError(
            f"alphas holds {alphas.min():g}, which gives no sentences in dimension {dimension}. "
            f"Use alphas of at least 1/d = {1 / dimension:g}."
        )
    if len(set(counts)) < len(counts):
        raise ValueError(
            f"two alphas give the same number of sentences in dimension {dimension}. "
            f"Keep them at least 1/d = {1 / dimension:g} apart."
        )
    check_size(dimension, max(counts[-1], TEST_SENTENCES))
    return counts
