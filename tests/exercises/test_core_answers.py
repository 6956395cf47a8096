"""Answers to lessons 00 to 04 and 06, written as students write them, each get a fair verdict.

None of them is taken from the exercise's own list of mistakes.
"""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from numpy import exp, log
from numpy.linalg import norm, svd
from scipy.special import log_softmax, logsumexp, softmax

from potts_course.exercises import (
    energy_based_models,
    factored_attention,
    gauge_freedom,
    missing_spin,
    pseudolikelihood,
    start_here,
)
from potts_course.teaching import slips
from potts_course.teaching.exercise import Exercise
from utils import potts
from utils.potts import zero_sum

RIGHT, UNNAMED = "correct", "wrong"  # the two verdicts that name no mistake


def rows_to_one(w):
    return w / w.sum(axis=1)[:, None]


def to_one(w):
    return np.array(w) / np.sum(w)


def top(z):
    return z.max(axis=1)[:, None]


def softmax_in_place(z):
    z -= top(z)
    return rows_to_one(exp(z))


def came(p, colours):
    return np.array([row[a] for row, a in zip(p, colours, strict=True)])


def scores_from(start):
    def scores(h, J, s, i):
        z = start(h[i])
        for j in range(len(s)):
            z += J[i, j, :, s[j]]
        return z

    return scores


def recoloured(s, i, a):
    return (*s[:i], a, *s[i + 1 :])


def log_weight(h, J, s):
    pairs = ((i, j) for i in range(len(s)) for j in range(i))
    return sum(h[i, a] for i, a in enumerate(s)) + sum(J[i, j, s[i], s[j]] for i, j in pairs)


def entries(joint, s, i):
    return np.array([joint[recoloured(s, i, a)] for a in range(len(joint))])


def entries_by_overwriting(joint, s, i):
    found = []
    for a in range(len(joint)):
        s[i] = a
        found.append(joint[tuple(s)])
    return to_one(found)


def by_samples(term, divisor=lambda M, T: M * T):
    def table_gradient(x, p, i, j):
        tables = [term(a[i], a[j], b[i], b[j]) for a, b in zip(x, p, strict=True)]
        return sum(tables) / divisor(*x.shape[:2])

    return table_gradient


def both_ends(xi, xj, pi, pj):
    return np.outer(pi - xi, xj) + np.outer(xi, pj - xj)


def over_later_sites(reduce, joint, prefix):
    return reduce(joint[prefix], axis=tuple(range(1, joint.ndim - len(prefix))))


def others(logits):
    return 1 - np.eye(len(logits))


def masked(logits):
    return np.where(others(logits), logits, -np.inf)


def masked_in_place(logits):
    np.fill_diagonal(logits, -np.inf)
    return softmax(logits, axis=1)


def no_keepdims(w):
    return w / w.sum(axis=1)


def rows_then_columns(h1, h2, J):
    rows = J.mean(axis=1)
    columns = (J - rows[:, None]).mean(axis=0)
    return [h1 + rows, h2 + columns, J - rows[:, None] - columns]


def gauge_in_place(h1, h2, J):
    h1 += J.mean(axis=1)
    h2 += J.mean(axis=0)
    return h1, h2, zero_sum(J)


def first_row_and_column_zero(h1, h2, J):
    return h1 + J[:, 0], h2 + J[0], J - J[:, :1] - J[0] + J[0, 0]


def upper(J):
    return zero_sum(J)[np.triu_indices(len(J), k=1)]


def by_largest_entry(J):
    i, j, a, b = np.unravel_index(np.abs(J).argmax(), J.shape)
    return J[:, :, a, b], J[i, j] / J[i, j, a, b]


def by_svd(pick):
    def factorise(J):
        T, q = J.shape[1:3]
        A, U = pick(*svd(J.reshape(T * T, q * q)))
        return A.reshape(T, T), U.reshape(q, q)

    return factorise


def by_first_entry(J):
    table = max(J.reshape(-1, *J.shape[2:]), key=norm)
    return J[:, :, 0, 0] / table[0, 0], table


def hidden_spins(x, b, c, W):
    states = map(np.array, product([-1, 1], repeat=len(c)))
    return -log(sum(exp(b @ x + c @ h + x @ W @ h) for h in states))


ANSWERS = {
    (start_here, "softmax"): [
        (lambda z: exp(z - logsumexp(z, axis=-1, keepdims=True)), RIGHT),
        (lambda z: [to_one(exp(row - max(row))) for row in z], RIGHT),
        (lambda z: rows_to_one(exp(z - top(z))).round(4), RIGHT),
        (lambda z: rows_to_one(exp(z - top(z))).round(2), slips.ROUNDED),
        (softmax_in_place, slips.CHANGED),
        (lambda z: rows_to_one(exp(z)), "let exp overflow"),
        (lambda z: to_one(exp(z)), "one sum for all rows, and an overflow"),
        (lambda z: to_one(exp(z - np.max(z))), "normalised the whole array"),
        (lambda z: exp(z - top(z)), "did not normalise"),
        (lambda z: rows_to_one(exp(z + top(-z))), "subtracted less than the maximum"),
        (lambda z: rows_to_one(exp(z - z[:, :1])), UNNAMED),
        (lambda z: rows_to_one(exp(z - 1000)), UNNAMED),
        (lambda z: rows_to_one(exp(z.clip(-500, 500))), UNNAMED),
    ],
    (start_here, "overconfident_coin"): [
        (0.5 * log(0.5 / 0.9) + 0.5 * log(0.5 / 0.1), RIGHT),
        (0.511, RIGHT),
        (0.5108, RIGHT),
        (0.51, slips.ROUNDED),
        (0.5112, UNNAMED),
        (0.512, UNNAMED),
        (1.204, "gave the cross-entropy"),
        (0.368, "swapped source and forecast"),
        (0.737, "used bits"),
        (-0.294, "left out tails"),
    ],
    (start_here, "mean_loss"): [
        (lambda p, s: -(potts.one_hot(s, p.shape[1]) * log(p)).sum() / len(p), RIGHT),
        (lambda p, s: log(1 / came(p, s).prod()) / len(s), RIGHT),
        (lambda p, s: round(-log(came(p, s)).mean(), 4), RIGHT),
        (lambda p, s: -(potts.one_hot(s, p.shape[1]) * log(p)).mean(), "divided by M × q"),
        (lambda p, s: -log(came(p, s)), "gave every loss, not the mean"),
        (lambda p, s: -np.log10(came(p, s)).mean(), slips.FACTOR),
        (lambda p, s: -log(came(p, s)).sum() / (len(s) - 1), UNNAMED),
    ],
    (missing_spin, "five_neighbours"): [
        (1 / (1 + exp(-3 * log(3))), RIGHT),
        (Fraction(27, 28), RIGHT),
        (0.964, RIGHT),
        (0.9643, RIGHT),
        (0.966, UNNAMED),
        (0.965, UNNAMED),
        (26 / 27, "took odds of 27 for 27 parts"),
        (0.963, "took odds of 27 for 27 parts"),
        (0.839, "used K for 2K"),
        (0.996, "took all five to be up"),
        (96.4, slips.FACTOR),
    ],
    (missing_spin, "scores"): [
        (scores_from(np.copy), RIGHT),
        (lambda h, J, s, i: h[i] + sum(J[j, i, b] for j, b in enumerate(s)), RIGHT),
        (
            lambda h, J, s, i: [log_weight(h, J, recoloured(s, i, a)) for a in range(len(h.T))],
            RIGHT,
        ),
        (lambda *case: log_softmax(scores_from(np.copy)(*case)), RIGHT),
        (lambda *case: scores_from(np.copy)(*case).round(4), RIGHT),
        (scores_from(lambda view: view), slips.CHANGED),
        (scores_from(np.zeros_like), "left out the field"),
        (lambda *case: -scores_from(np.copy)(*case), slips.SIGN),
        (
            lambda h, J, s, i: h[i] + sum(J[i, j, b] for j, b in enumerate(s)),
            "read a row for a column",
        ),
        (
            lambda h, J, s, i: h[i] + sum(J[i, j, s[i], b] for j, b in enumerate(s)),
            "gave every colour the same pull",
        ),
        (
            lambda h, J, s, i: (
                h[i] + sum(J[i, j, :, b] for j, b in enumerate(s) if abs(i - j) == 1)
            ),
            "used adjacent sites only",
        ),
        (lambda h, J, s, i: h[i] + sum(J[i, j, :, s[j]] for j in range(len(s) - 1)), UNNAMED),
    ],
    (missing_spin, "from_the_joint"): [
        (lambda *case: to_one(entries(*case)), RIGHT),
        (lambda joint, s, i: to_one(np.moveaxis(joint, i, -1)[tuple(np.delete(s, i))]), RIGHT),
        (lambda joint, s, i: entries_by_overwriting(joint, list(s), i), RIGHT),
        (entries_by_overwriting, slips.CHANGED),
        (lambda joint, s, i: entries(joint, s, i) / joint.sum(), "did not normalise"),
        (lambda joint, s, i: to_one(joint[tuple(np.delete(s, i))]), UNNAMED),
    ],
    (pseudolikelihood, "table_gradient"): [
        (by_samples(both_ends), RIGHT),
        (lambda *case: by_samples(both_ends)(*case).round(4), RIGHT),
        (by_samples(both_ends, lambda M, T: M), "divided by M alone"),
        (by_samples(both_ends, lambda M, T: T), slips.COUNT),
        (by_samples(both_ends, lambda M, T: 2 * M * T), slips.FACTOR),
        (
            by_samples(lambda xi, xj, pi, pj: np.outer(pi - xi, xj) + np.outer(pj - xj, xi)),
            "left out a transpose",
        ),
        (
            by_samples(lambda xi, xj, pi, pj: np.outer(pi, pj) - np.outer(xi, xj)),
            "paired two predictions",
        ),
        (lambda x, p, i, j: by_samples(both_ends)(x, p, min(i, j), max(i, j)), UNNAMED),
    ],
    (pseudolikelihood, "two_steps"): [
        ((1 / 5) / (4 / 5) * (6 / 7) / (1 / 7), RIGHT),
        (1.501, UNNAMED),
        (0.171, "multiplied probabilities, not ratios"),
        (0.667, "turned the ratio upside down"),
        (3, "changed y twice"),
        (0.75, "used all three numbers"),
    ],
    (pseudolikelihood, "next_colour"): [
        (lambda *case: to_one(over_later_sites(np.sum, *case)), RIGHT),
        (lambda *case: to_one(over_later_sites(np.mean, *case)), RIGHT),
        (lambda joint, prefix: to_one([joint[*prefix, a].sum() for a in range(len(joint))]), RIGHT),
        (lambda *case: over_later_sites(np.sum, *case), "did not normalise"),
        (lambda *case: to_one(over_later_sites(np.max, *case)), "took the likeliest continuation"),
        (lambda joint, prefix: to_one(joint[prefix]), "did not sum over the later sites"),
    ],
    (factored_attention, "three_voters"): [
        (softmax(3 * log(3) * np.array([2, 0, 1]) / 3)[0], RIGHT),
        (0.692, RIGHT),
        (log(2), UNNAMED),
        (0.7, "rounded the result"),
        (0.667, "counted votes"),
        (0.963, "left out the weights"),
    ],
    (factored_attention, "effective_tensor"): [
        (lambda A, U: A[:, :, None, None] * U, RIGHT),
        (lambda A, U: [[weight * U for weight in row] for row in A], RIGHT),
        (lambda A, U: np.outer(A, U).reshape(A.shape + U.shape), RIGHT),
        (lambda A, U: np.einsum("ij,ab->ijba", A, U), "transposed U"),
        (lambda A, U: np.einsum("ij,ab->jiba", A, U), "transposed both factors"),
        (lambda A, U: A[:, :, None, None] + U, "added the factors"),
        (lambda A, U: np.tensordot((A + A.T) / 2, U, 0), UNNAMED),
    ],
    (factored_attention, "position_weights"): [
        (lambda x: rows_to_one(exp(x) * others(x)), RIGHT),
        (lambda x: softmax(x - 1e9 * np.eye(len(x)), axis=-1), RIGHT),
        (lambda x: rows_to_one(softmax(x, axis=1) * others(x)), RIGHT),
        (lambda x: masked_in_place(x.copy()), RIGHT),
        (masked_in_place, slips.CHANGED),
        (lambda x: no_keepdims(exp(x) * others(x)), "left out keepdims"),
        (lambda x: no_keepdims(exp(masked(x) - x.max())), "left out keepdims"),
        (lambda x: no_keepdims(exp(x - top(x)) * others(x)), "left out keepdims"),
        (lambda x: no_keepdims(exp(masked(x) - masked(x).max(1))), "left out keepdims"),
        (lambda x: rows_to_one(exp(x - x.max(1)) * others(x)), "left out keepdims"),
        (lambda x: softmax(x * others(x), axis=1), "masked with 0"),
        (lambda x: softmax(x - np.inf * np.eye(len(x)), axis=1), "multiplied 0 by infinity"),
        (lambda x: softmax(x - 10 * np.eye(len(x)), axis=1), UNNAMED),
    ],
    (gauge_freedom, "corner_entry"): [
        ((5 - 1 - 2 + 8) / 4, RIGHT),
        (2.502, UNNAMED),
        (-2.5, slips.SIGN),
        (5 - 6 - 7 + 16, "used sums"),
        (5 - 3 - 3.5, "did not add m back"),
    ],
    (gauge_freedom, "fix_gauge"): [
        (rows_then_columns, RIGHT),
        (lambda *case: [part.round(4) for part in rows_then_columns(*case)], RIGHT),
        (gauge_in_place, slips.CHANGED),
        (first_row_and_column_zero, "chose another gauge"),
        (lambda h1, h2, J: (h1, h2, rows_then_columns(h1, h2, J)[2]), "threw the means away"),
        (lambda h1, h2, J: (h1 + J.mean(1), h2 + J.mean(0), J), "left the table as it was"),
        (lambda h1, h2, J: (J.mean(1), J.mean(0), zero_sum(J)), "dropped the old fields"),
    ],
    (gauge_freedom, "recovery_error"): [
        (lambda fit, true: norm(upper(fit - true)) / norm(upper(true)), RIGHT),
        (lambda fit, true: zero_sum(fit - true).std() / zero_sum(true).std(), RIGHT),
        (lambda fit, true: round(norm(upper(fit - true)) / norm(upper(true)), 4), RIGHT),
        (lambda fit, true: 100 * norm(upper(fit - true)) / norm(upper(true)), slips.FACTOR),
        (lambda fit, true: norm(fit - true) / norm(true), "did not fix the gauge"),
        (lambda fit, true: norm(fit - true) / norm(zero_sum(true)), "took the raw difference"),
        (lambda fit, true: abs(norm(upper(fit)) / norm(upper(true)) - 1), UNNAMED),
    ],
    (gauge_freedom, "factorise"): [
        (by_largest_entry, RIGHT),
        (by_svd(lambda u, s, v: (-u[:, 0] * s[0] ** 0.5, -v[0] * s[0] ** 0.5)), RIGHT),
        (by_svd(lambda u, s, v: (u[:, 0], s[0] * v[:, 0])), "took a column of right"),
        (by_svd(lambda u, s, v: (u[:, 0], v[0])), "lost the singular value"),
        (lambda J: (J.mean(axis=(2, 3)), J.mean(axis=(0, 1)) / J.mean()), "relied on a sum"),
        (by_first_entry, "relied on one entry"),
        (lambda J: (np.tensordot(J, J[0, 1]) / norm(J[0, 1]) ** 2, J[0, 1]), "relied on one table"),
    ],
    (energy_based_models, "three_energies"): [
        (softmax(-5 - log([1, 2, 4]))[0], RIGHT),
        (0.571, RIGHT),
        (0.572, UNNAMED),
        (0.143, "used exp(+E)"),
        (0.00674, "did not normalise"),
    ],
    (energy_based_models, "product_of_experts"): [
        (lambda E: to_one(exp(-E).prod(axis=0)), RIGHT),
        (lambda E: to_one(rows_to_one(exp(-E)).prod(axis=0)), RIGHT),
        (lambda E: to_one(exp(-E).sum(axis=0)), "added the weights"),
        (lambda E: to_one(exp(-E).prod(axis=1)), "summed over the states"),
        (lambda E: to_one(exp(E).prod(axis=0)), "used exp(+E)"),
        (lambda E: to_one(exp(-E[0] - E[1])), UNNAMED),
    ],
    (energy_based_models, "spin_free_energy"): [
        (hidden_spins, RIGHT),
        (lambda x, b, c, W: -x @ b - log(2 * np.cosh(c + W.T @ x)).sum(), RIGHT),
        (lambda *case: round(hidden_spins(*case), 4), RIGHT),
        (lambda x, b, c, W: -x @ b - log(np.cosh(c + x @ W)).sum(), "lost the 2 of 2 cosh"),
        (lambda x, b, c, W: -x @ b - np.log1p(exp(c + x @ W)).sum(), "kept units of 0 and 1"),
        (lambda x, b, c, W: -x @ b - log(2 * np.cosh(x @ W)).sum(), "left out the hidden biases"),
        (
            lambda x, b, c, W: -x @ b + log(2 * np.cosh(c + x @ W)).sum(),
            "reversed the hidden terms",
        ),
    ],
}


@pytest.mark.parametrize(
    ("exercise", "answer", "expected"),
    [
        pytest.param(
            getattr(lesson, name),
            answer,
            expected,
            id=f"{lesson.__name__.rpartition('.')[2]}.{name}-{k}",
        )
        for (lesson, name), answers in ANSWERS.items()
        for k, (answer, expected) in enumerate(answers)
    ],
)
def test_the_answer_gets_the_verdict_that_it_deserves(exercise, answer, expected):
    verdict = exercise.judge(answer)
    assert (verdict.mistake or verdict.status) == expected, verdict


@pytest.mark.style
def test_every_exercise_of_these_lessons_is_tried():
    assert set(ANSWERS) == {
        (lesson, name)
        for lesson, _ in ANSWERS
        for name, value in vars(lesson).items()
        if isinstance(value, Exercise)
    }
