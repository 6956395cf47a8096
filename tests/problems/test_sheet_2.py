"""Sheet 2: each number and identity, from a listing or a numerical minimum."""

from itertools import count, product

import numpy as np
from numpy.linalg import matrix_rank, norm
from pytest import approx
from scipy import stats
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, softmax

from tests.problems.listing import SPINS, interaction, masked_loss, normalised, tabulate
from tests.problems.pages import agrees
from utils import transitions


def two_spins(K):
    return normalised(tabulate(lambda s, t: np.exp(K * s * t), SPINS, SPINS))


def test_a_reference_colour_reverses_the_ranking_of_two_bonds():
    def against(colour, J):
        return J - J[:, [colour]] - J[[colour]] + J[colour, colour]

    X, Y = 9 * np.outer([0, 1, 1], [0, 1, 1]), np.diag([0, 0, 12])
    X0, Y0, rows, columns = interaction(X), interaction(Y), X.mean(axis=1), X.mean(axis=0)
    assert softmax(X0 + rows[:, None] + columns) == approx(softmax(X))
    single = X - rows[:, None] * 9 / 6 - columns * 9 / 6 + 9
    assert single == approx(np.diag([9, 0, 0])) and interaction(single) == approx(X0)
    G = np.add.outer([1, 5, -2], [3, 0, 4])
    assert against(0, np.log(softmax(X + G))) == approx(X)
    assert norm(against(2, X)) < norm(against(2, Y))
    assert norm(X0 + G) ** 2 == approx(norm(X0) ** 2 + norm(G) ** 2)
    agrees(
        "2.1",
        [X, Y],
        a=[rows[1:], X.mean(), X0],
        b=[norm(X), norm(Y), Y0[0, 0], Y0 / Y0[0, 0], norm(X0), norm(Y0)],
        c=[X[1, 1], single[0, 0]],
    )


def test_separability_survives_a_gauge_and_not_a_renaming():
    def stack(*tables):
        return np.array([interaction(table).ravel() for table in tables])

    same, P = np.eye(3), np.roll(np.eye(3), 1, axis=1)
    J = [2 * same, -same + np.array([[1], [2], [3]]), same + np.array([0, 0, 2])]
    her_A, her_U = [-4, 2, -2], (1 - same) / 2
    assert stack(*J) == approx(np.outer([2, -1, 1], interaction(same)))
    assert stack(*J) == approx(np.outer(her_A, interaction(her_U)))
    assert interaction(P + P.T) / 2 == approx(-interaction(same) / 2)

    truth, turning = stack(*J[:2], P), (P - P.T) / 2

    def miss(v):
        U = v[3:].reshape(3, 3)
        return norm(np.outer(v[:3], interaction(U + U.T)) - truth) ** 2 / norm(truth) ** 2

    least = minimize(miss, np.random.default_rng(0).normal(size=12)).fun
    assert matrix_rank(stack(J[0], P)) == 2 and matrix_rank(stack(J[0], P[:, [1, 2, 0]])) == 1
    agrees(
        "2.2",
        [J, her_U[0, 1]],
        ["(-4, 2, -2)", "$(1, 2, 3)$ down", "$(0, 0, 2)$ along", "(2, -1, 1)", "$-I^0/2$"],
        d=[
            turning.max(),
            norm(turning) ** 2,
            norm(truth[0]) ** 2,
            norm(truth) ** 2,
            least,
            np.sqrt(least),
        ],
    )


def test_a_coupling_of_middling_strength_needs_the_fewest_samples():
    strengths, percent, M = [0.1, 1.2, 3], 10, 1_000_000
    sizes = []
    for K in [*strengths, strengths[1] / 2, strengths[1] * 2]:
        r = np.trace(two_spins(K))
        agreeing = np.arange(*stats.binom.interval(1 - 1e-12, M, r))
        chance, fits = stats.binom.pmf(agreeing, M, r), np.log(agreeing / (M - agreeing)) / 2
        variance = chance @ (fits - K) ** 2
        assert np.sqrt(variance * M) == approx(np.cosh(K), rel=1e-3)

        def loss(fit, K=K):
            return np.log(2 * np.cosh(fit)) - fit * np.tanh(K)

        assert masked_loss(two_spins(K), two_spins(0.4)) == approx(loss(0.4))
        assert chance @ loss(fits) - loss(K) == approx(1 / (2 * M), rel=1e-3)
        assert r * (1 - r) == approx(1 / (4 * np.cosh(K) ** 2))
        sizes.append(round((np.cosh(K) / (K * percent / 100)) ** 2))
    best = minimize_scalar(lambda K: np.cosh(K) / K, bounds=(0.1, 3)).x
    samples, cold = 1000, np.trace(two_spins(strengths[2]))
    agrees(
        "2.3",
        [percent, percent, strengths, samples, strengths[2]],
        [r"\cosh K / \sqrt{M}", r"1/(4 \cosh^2 K)", r"K \tanh K = 1", "its mean is $1/(2M)$"],
        c=[(100 / percent) ** 2, sizes[:3], best, strengths[1] * np.tanh(strengths[1]), sizes[3:]],
        e=[cold**samples, samples * (1 - cold)],
    )


def test_a_penalty_on_two_factors_makes_a_corner():
    c, constant, sizes = 0.2, 10, np.array([50, 100, 200, 400])
    source = two_spins(np.arctanh(c))

    def F(factors, penalty):
        return masked_loss(source, two_spins(np.prod(factors))) + penalty * norm(factors) ** 2

    learned = []
    for penalty in constant / sizes:
        A, U = minimize(F, [0.9, 0.3], args=(penalty,), tol=1e-10).x
        learned.append(np.tanh(A * U))
        assert approx(U, abs=1e-4) == A
        assert learned[-1] == approx(max(0, c - 2 * penalty), abs=1e-4)
        m, a, b = 0.1, 4 * penalty - 2 * c, 2
        assert F([m, m], penalty) == approx(np.log(2) + a * m**2 / 2 + b * m**4 / 4, abs=1e-8)
        squared = minimize_scalar(lambda K, at=penalty: F([K, 1], 0) + at * K**2)
        assert squared.x > 0.1
    agrees(
        "2.4",
        [constant, c, sizes],
        [
            "a m^2/2 + b m^4/4",
            "x^2/2",
            "m^4/2",
            r"a = 4\lambda - 2c$ and $b = 2",
            r"\tanh K = c - 2\lambda",
        ],
        d=[2 * constant / c, learned[2:]],
    )


def test_a_coin_is_fitted_perfectly_below_twice_as_many_samples_as_neighbours():
    def separable(points):
        """Count the labellings that directions give, on a fine sample of the sphere."""
        labels = points @ rng.normal(size=(points.shape[1], 200_000)) > 0
        return len(np.unique(2 ** np.arange(len(points)) @ labels))

    rng = np.random.default_rng(0)
    assert -np.log(softmax([0.7, -0.7])[0]) == approx(-np.log(expit(2 * 0.7)))
    sizes = np.array([4, 6, 8])
    counts = np.array([separable(rng.normal(size=(M, 3))) for M in sizes])
    assert counts.tolist() == [transitions.cover_count(M, 3) for M in sizes.tolist()]

    def enough(N, risk):
        return next(M for M in count(N) if transitions.cover_count(M, N) / 2**M <= risk)

    N, z, spins, samples = 100, stats.norm.isf(0.1), 500, 600
    assert transitions.cover_count(samples, spins - 1) / 2**samples == approx(1)
    square = separable(np.array(list(product(SPINS, SPINS))))
    agrees(
        "2.5",
        [sizes, N, 50, 10, z, 10, spins, samples],
        [r"\ln(1 + e^{-2 s\, w \cdot x})", r"2 \sum_{k=0}^{N-1} \binom{M-1}{k}"],
        c=[counts, counts / 2**sizes],
        d=[enough(N, 0.5), z, enough(N, 0.1)],
        e=[square, transitions.cover_count(4, 2), spins - 1, 2 * (spins - 1)],
    )
