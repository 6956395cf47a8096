"""Sheet 1: each number and identity, from a listing of the configurations."""

from itertools import product

import numpy as np
from pytest import approx
from scipy.optimize import minimize, minimize_scalar
from scipy.special import entr, expit, rel_entr, softmax
from scipy.stats import chi2, norm

from tests.problems.listing import (
    SPINS,
    has_joint,
    log_odds_ratio,
    masked_loss,
    normalised,
    products_of_conditionals,
    tabulate,
)
from tests.problems.pages import agrees


def test_a_missing_bead_is_summed_over_and_not_dropped():
    def stretch(bonds):
        return tabulate(lambda *s: 2 ** np.sum(np.diff(s) == 0), *[range(3)] * (bonds + 1))

    def first_bead(missing):
        return stretch(missing + 1)[0, ..., 0].reshape(3, -1).sum(axis=1)

    S, D = ({n: stretch(n)[0, ..., end].sum() for n in range(1, 6)} for end in (0, 1))
    for n in range(1, 5):
        assert (S[n + 1], D[n + 1]) == (2 * S[n] + 2 * D[n], S[n] + 3 * D[n])
        assert (S[n] - D[n], S[n] + 2 * D[n], S[n]) == (1, 4**n, (4**n + 2) / 3)
        assert normalised(first_bead(n))[0] == approx((4**n + 2) / (2 * 4**n + 1))
    for T in (3, 4, 5):
        assert np.trace(stretch(T), axis2=T).sum() == 4**T + 2
    one, two, hers = first_bead(1), first_bead(2), normalised(stretch(1)[0])[0]
    agrees(
        "1.1",
        formulas=[
            "a factor of 2 for each pair",
            "S_n - D_n = 1$ and $S_n + 2 D_n = 4^n",
            "$3^T$ terms",
            "S_{n+1} = 2 S_n + 2 D_n$ and $D_{n+1} = S_n + 3 D_n",
            "S_n = (4^n + 2)/3",
            r"\frac{4^k + 2}{2 \cdot 4^k + 1}",
            "Z = 3 S_T = 4^T + 2",
        ],
        b=[one[0], normalised(one)[0], normalised(stretch(2)[0, :, 1])[0]],
        c=[hers, S[2], two[0], two[1], [normalised(two)[0]] * 2],
        d=[hers],
    )


def test_a_pseudolikelihood_counts_each_trial_twice():
    def model(K):
        return normalised(tabulate(lambda s, t: np.exp(K * s * t), SPINS, SPINS))

    for K in (-1, 0, 0.3):
        r, true = expit(2 * K), expit(2 * 0.7)
        assert products_of_conditionals(model(K)).sum() == approx(1 + (2 * r - 1) ** 2)
        floor, kl = entr([true, 1 - true]).sum(), rel_entr([true, 1 - true], [r, 1 - r]).sum()
        assert masked_loss(model(0.7), model(K)) == approx(floor + kl)

    n, M, threshold = 58, 100, chi2.isf(0.05, df=1)
    counts = np.array([[n, M - n], [0, 0]])

    def gain(K, probabilities):
        return 2 * np.sum(counts * np.log(probabilities(model(K)) / probabilities(model(0))))

    K = minimize_scalar(lambda K: -gain(K, products_of_conditionals)).x
    assert minimize_scalar(lambda K: -gain(K, normalised)).x == approx(K)
    right, his = gain(K, normalised), gain(K, products_of_conditionals)
    assert right < threshold < his
    sizes = np.sqrt(threshold) * np.array([1 / 2, np.sqrt(right / his), 1])
    rates = 2 * norm.sf(sizes.round(2))
    agrees(
        "1.2",
        [n, M, threshold, sizes, rates],
        ["r = 1/(1 + e^{-2K})", "2r^2 + 2(1 - r)^2 = 1 + (2r - 1)^2"],
        c=[n / (M - n), K, 2 * K],
        d=[n, 2 * n / M, M - n, 2 * (M - n) / M, right, his],
        e=[threshold * right / his, sizes[1], rates[1], rates[2], rates[0]],
    )


def test_conditionals_fix_a_joint_only_through_the_strings_between():
    p = np.array([[0.4, 0.1], [0.2, 0.3]])
    x_given_y, y_given_x = normalised(p, 0), normalised(p, 1)

    even = tabulate(lambda *s: sum(s) % 2 == 0, *[(0, 1)] * 3)
    level, uneven = even / 4, even / 6
    uneven[0, 0, 0] = 1 / 2
    assert masked_loss(level, uneven) == masked_loss(uneven, level) == 0
    clerk = normalised(uneven + 1e-6 * (1 - even))
    third, second = normalised(clerk, 2)[0, 0], normalised(clerk, 1)[0, :, 1]
    walked = third[1] / third[0] * second[1] / second[0]
    assert walked == approx(clerk[0, 1, 1] / clerk[0, 0, 0])
    assert masked_loss(level, clerk) < 1e-4  # although it has the words' frequencies wrong

    T = 10
    contexts = {(i, s[:i], s[i + 1 :]) for s in product((0, 1), repeat=T) for i in range(T)}
    assert len(contexts) == T * 2 ** (T - 1)
    agrees(
        "1.3",
        [x_given_y[1], y_given_x[0, 1], T],
        [r"$T\, 2^{T-1}$. A joint has $2^T - 1$"],
        a=[np.array([p[1, 0], p[0, 1], p[1, 1]]) / p[0, 0], p, y_given_x[1, 1]],
        b=[len(contexts), 2**T - 1],
    )


def test_rock_paper_scissors_has_a_joint_only_if_one_player_likes_to_lose():
    R, P, S = range(3)
    U = np.log(2) * np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])
    hers, rival, father = softmax(U, axis=0), softmax(U, axis=0).T, softmax(-U, axis=0).T
    assert not has_joint([hers, rival])
    games = softmax(U)
    assert normalised(games, 0) == approx(hers) and normalised(games, 1) == approx(father)
    her_first = [hers[P, R] / hers[R, R], rival[P, S] / rival[P, R]]
    him_first = [rival[R, S] / rival[R, R], hers[P, S] / hers[R, S]]

    def loss(table):
        forecast = np.log(softmax(table.reshape(3, 3), axis=0))
        return -np.sum(games * (forecast + forecast.T))

    mean = (hers + father.T) / 2
    trained = softmax(minimize(loss, np.zeros(9)).x.reshape(3, 3), axis=0)
    assert trained == approx(mean, abs=1e-4) and has_joint([mean, mean.T])
    assert her_first[0] == approx(2)
    agrees(
        "1.4",
        formulas=[r"U_{ab} = \ln 2$ if $a$ beats $b$, $-\ln 2$ if", "a win, a factor of 2."],
        a=[hers[:, R]],
        b=[her_first[1], np.prod(her_first), him_first, np.prod(him_first)],
        c=[games[U > 0].sum()],
        d=[mean[:, R]],
    )


def test_one_head_can_say_or_and_two_can_say_exactly_one():
    def head(gamma, u):
        return tabulate(lambda *s: u * softmax(gamma * (np.array(s) > 0)) @ s, SPINS, SPINS)

    gamma, u = np.log(3), np.log(9)
    odds = np.exp(head(gamma, u))
    for other, scale in product((-3, 0, 0.5, 40), (-1, 2)):
        D = head(other, scale)
        assert -log_odds_ratio(D) == approx(2 * scale * np.tanh(other / 2))
        assert abs(D[0, 1]) <= abs(scale) == approx(abs(D[0, 0]))
    assert head(40, u) == approx(u * np.array([[-1, 1], [1, 1]]))
    assert head(gamma, u) + head(0, -u) - u / 4 == approx(u / 4 * np.array([[-1, 1], [1, -1]]))
    J = np.random.default_rng(0).normal(size=(3, 2, 2))
    potts = J[0][:, :, None] + J[1][:, None, :] + J[2]
    assert log_odds_ratio(potts[1] - potts[0]) == approx(0)
    agrees(
        "1.5",
        [np.exp([gamma, u])],
        [r"2u \tanh(\gamma/2)", "bias $-u/4$", "$+u/4$ for exactly one fault, and $-u/4$"],
        a=[softmax([gamma, 0]), odds[0], odds[1, 1]],
        c=[odds[0, 1] * odds[1, 0] / odds[0, 0], odds[1, 1]],
    )
