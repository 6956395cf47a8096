"""The specimen exam: each number, identity and verdict, from a listing."""

from itertools import combinations

import numpy as np
from pytest import approx
from scipy.optimize import brentq, minimize_scalar
from scipy.special import softmax

from tests.problems.listing import (
    SPINS,
    has_joint,
    independent,
    interaction,
    log_odds_ratio,
    normalised,
    products_of_conditionals,
    tabulate,
)
from tests.problems.pages import agrees
from utils import potts, transitions


def test_the_judges_pseudolikelihood_is_greatest_at_three():
    agreeing = tabulate(lambda *s: sum(a == b for a, b in combinations(s, 2)), *[range(3)] * 3)
    kinds, cases = [(0, 0, 0), (0, 0, 1), (0, 1, 2)], np.array([27, 18, 2])

    def log_pseudolikelihood(w):
        return cases @ np.log([products_of_conditionals(w**agreeing)[kind] for kind in kinds])

    w = round(minimize_scalar(lambda w: -log_pseudolikelihood(w), bounds=(1, 9)).x, 4)
    trials = np.array([0.5, 2, 5, 7])
    terms = np.log([trials, 1 / (trials**2 + 2), 1 / (2 * trials + 1)]).T
    counts = np.linalg.lstsq(terms, [log_pseudolikelihood(trial) for trial in trials])[0]
    weights = w**agreeing
    assert normalised(weights[0, 0]) == approx(np.array([w**2, 1, 1]) / (w**2 + 2))
    assert normalised(weights[0, 1]) == approx(np.array([w, w, 1]) / (2 * w + 1))
    unanimous = products_of_conditionals(weights)[0, 0, 0]
    agrees(
        "E1",
        [cases.sum(), cases[:2], cases.sum(), w],
        ["w^2/(w^2 + 2)", "w/(2w + 1)"],
        c=[counts, w, counts * [1 / w, 2 * w / (w**2 + 2), 2 / (2 * w + 1)]],
        d=[normalised(weights[0, 0])[0], unanimous]
        + [weights[agreeing == pairs].sum() for pairs in (3, 1, 0)]
        + [weights.sum(), normalised(weights)[0, 0, 0], 3 * unanimous],
    )


def test_gains_give_softmax_rows_a_joint_if_the_loop_balances():
    size = np.array([-1, 0, 1])
    U = -(np.subtract.outer(size, size) ** 2)
    A, gains = normalised([[0, 1, 1], [1, 0, 2], [1, 2, 0]], axis=1), np.array([2, 3, 3])

    def layer(A, gains, U=U, bias=0 * size):
        def conditional(i):
            def score(*s):
                return gains[i] * (bias[s[i]] + A[i] @ U[s[i], s])

            return softmax(tabulate(score, *[range(3)] * 3), axis=i)

        return np.array([conditional(i) for i in range(3)])

    assert interaction(U) == approx(2 * np.outer(size, size))
    assert layer(A, gains, interaction(U), -(size**2)) == approx(layer(A, gains))
    assert has_joint(layer(A, gains)) and not has_joint(layer(A, [1, 1, 1]))
    symmetric = np.exp([[0, 1, -2], [1, 0, 0.5], [-2, 0.5, 0]]) - np.eye(3)
    rows = normalised(symmetric, axis=1)
    assert has_joint(layer(rows, symmetric.sum(axis=1)))
    assert rows[[0, 1, 2], [1, 2, 0]].prod() == approx(rows[[1, 2, 0], [0, 1, 2]].prod())
    agrees("E2", [A], ["-(a - b)^2", "U^0_{ab} = 2ab", "-g_i a^2", "(2, 3, 3)"])


def test_a_check_bit_couples_what_it_checks():
    a, b, x, y, w = range(5)
    right, K = 3 / 4, np.log(3) / 2

    def chance(a, b, x, y, w):
        return np.where([x == a, y == b, w == a * b], right, 1 - right).prod() / 4

    p = tabulate(chance, *[SPINS] * 5)
    energy = tabulate(lambda a, b, x, y, w: -K * (x * a + y * b + w * a * b), *[SPINS] * 5)
    assert normalised(p, (a, b)) == approx(softmax(-energy, axis=(a, b)))
    F = tabulate(lambda a, x, y, w: -K * x * a - np.log(2 * np.cosh(K * (y + w * a))), *[SPINS] * 4)
    belief = normalised(p.sum(axis=b), a)
    assert belief == approx(softmax(-F, axis=a))
    assert independent(p, a, b, [x, y]) and not independent(p, a, b, [w]) and independent(p, a, w)
    received = p.sum(axis=(a, b))
    for one, other, third in [(x, y, w), (y, w, x), (w, x, y)]:
        assert independent(p, one, other) and not independent(p, one, other, [third])
    states = np.argwhere(received)
    fit = potts.fit_likelihood(states, 2, weights=received.ravel())
    assert potts.exact_distribution(fit.model)[1] == approx(1 / 8)
    agrees(
        "E3",
        [right, np.exp(2 * K)],
        ["E = -K(xa + yb + wab)", r"F(a) = -Kxa - \ln[2 \cosh K(y + wa)]"],
        c=[right / (1 - right), np.cosh(2 * K), belief[1, 1, 1, ::-1]],
        e=[received.ravel() @ (2 * states - 1).prod(axis=1)],
    )


def test_a_benchmark_of_long_answers_leaps_within_a_fixed_width():
    assert transitions.landau_minima(-3, b=2) == approx([-np.sqrt(3 / 2), np.sqrt(3 / 2)])
    T, levels = 10**7, np.array([0.1, 0.9])
    ends = [brentq(lambda x, y=y: (1 - np.exp(-x)) ** T - y, 1, 50) - np.log(T) for y in levels]
    assert ends == approx(-np.log(-np.log(levels)), abs=1e-5)
    agrees(
        "E4",
        [100 * levels],
        ["a m^2/2 + b m^4/4", r"x = \ln T - \ln(-\ln y)", r"\pm\sqrt{-a/b}"],
        c=[np.abs(ends), np.diff(ends), np.diff(ends)],
    )


def test_a_head_that_reads_spelling_passes_for_one_that_reads_number():
    def messages(noun):
        return np.array([-6 * noun.endswith("s"), -2 * (noun in ("keys", "children", "men"))])

    def log_odds(sent):
        return 4 + sum(sent)

    def measured(first, second):
        """Return the log odds ratio, and the shares of P and Q."""
        kept, own = messages(first), messages(second)
        delta = log_odds(kept) - log_odds(own)
        swaps = [log_odds([kept[0], own[1]]), log_odds([own[0], kept[1]])]
        return [delta, *(np.array(swaps) - log_odds(own)) / delta]

    regular = measured("key", "keys")
    assert measured("child", "children") == [2, 0, 1]
    from_the_noun = log_odds_ratio(np.array([[4, -1], [0, 0]]))
    agrees(
        "E5",
        [log_odds([]), messages("keys")[0], 4],
        ["sends $-2$", "and $-1$ before *are*", r"$\Delta = 2$, and they have 0 and 1"],
        a=[log_odds(messages("key")), log_odds(messages("keys")), regular[0]],
        b=[from_the_noun, from_the_noun, regular[0]],
        c=[regular, measured("boss", "men")],
    )
