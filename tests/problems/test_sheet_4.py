"""Sheet 4: each number and identity, from a listing or from running the small model."""

from itertools import product

import numpy as np
from pytest import approx
from scipy import stats
from scipy.optimize import brentq
from scipy.special import expit, softmax

from tests.problems.listing import (
    SPINS,
    has_joint,
    independent,
    normalised,
    odds_ratio,
)
from tests.problems.pages import agrees
from utils import graphical


def test_a_contest_can_mislead_in_both_directions():
    K, sigma = np.array([0.3, -0.1, 0.7]), 0.4
    n, S = len(K), np.sum((K - K.mean()) ** 2)
    # Means of squares need only the errors' covariances, so signs can stand in for them.
    own, fresh = sigma * np.array(list(product(SPINS, repeat=2 * n))).reshape(-1, 2, n).swapaxes(
        0, 1
    )
    full = K + own
    shared = full.mean(axis=1, keepdims=True)

    def scores(target):
        return [np.sum((report - target) ** 2, axis=1).mean() for report in (full, shared)]

    assert scores(K) == approx([n * sigma**2, S + sigma**2])
    for rho in (0, 0.5, 0.8):
        first, second = scores(K + rho * own + np.sqrt(1 - rho**2) * fresh)
        assert first == approx(2 * n * (1 - rho) * sigma**2)
        assert first - second == approx((n - 1) * (1 - 2 * rho) * sigma**2 - S)
    n, S = 21, 0.02
    agrees(
        "4.1",
        [n, S],
        [r"(n - 1)(1 - 2\rho)\, \sigma^2 - S", r"2n(1 - \rho)\sigma^2", r"(1 + n - 2\rho)"],
        b=[n, S, brentq(lambda M: n / M - (S + 1 / M), 1, 1e6)],
        d=[brentq(lambda rho: 1 - 2 * rho, 0, 1)],
    )


def test_the_pairwise_model_of_five_words_has_the_greatest_entropy():
    uses = {"bat": 2, "bid": 1, "had": 1, "hid": 1, "hit": 1}
    strings = np.array(["".join(letters) for letters in product("hb", "ia", "dt")])
    language = normalised([uses.get(string, 0) for string in strings])
    s = np.array(list(product(SPINS, repeat=3)))
    pairs, K = s * np.roll(s, 1, axis=1), np.log(3) / 4
    model = softmax(K * pairs.sum(axis=1))
    for p in (language, model):
        assert p @ s == approx(0) and p @ pairs == approx(1 / 3)
    assert strings[language == 0].tolist() == ["hat", "bit", "bad"]
    top, middle, bottom = (stats.entropy(p, base=2) for p in (np.ones(8), model, language))
    assert middle - bottom == approx(stats.entropy(language, model, base=2))
    assert not language[np.sum(s != s[-1], axis=1) == 1].any()  # no word is next to "bat"
    agreement = language @ (pairs[:, 0] > 0)
    agrees(
        "4.2",
        formulas=["One word in three is *bat*", "$e^{3K}$", "e^{4K} = 3"],
        a=[language @ (s[:, 0] > 0), agreement, language @ pairs[:, 0]],
        b=[agreement, model[-1], model[1], model[language == 0].sum()],
        d=[top, middle, bottom, round(100 * (top - middle) / (top - bottom))],
        e=[model[-1], language[-1]],
    )


def test_two_blanks_drawn_at_once_lose_their_mutual_information():
    verb, noun = np.array([[0.60, 0.05], [0.08, 0.48]]), np.array([[0.24, 0.05], [0.02, 0.30]])
    p = normalised([[12, 1], [1, 6]])
    assert normalised(p, 1) == approx(normalised(verb, 1))
    assert normalised(p, 0) == approx(normalised(noun, 0))
    assert odds_ratio(verb) == approx(odds_ratio(noun))
    apart = np.outer(p.sum(axis=1), p.sum(axis=0))
    information = graphical.Distribution("ab", p).information("a", "b")
    assert stats.entropy(p.ravel(), apart.ravel()) == approx(information)
    assert independent(apart, 0, 1) and p.sum(axis=0) == approx(p.sum(axis=1))
    careful = softmax(2 * np.log(noun), axis=0), softmax(2 * np.log(verb), axis=1)
    assert all(normalised(p**2, site) == approx(careful[site]) for site in (0, 1))
    assert not has_joint([normalised(noun, 0), careful[1]])
    agrees(
        "4.3",
        [verb, noun.T],
        a=[verb[:, 0] / verb[:, 1], noun[0] / noun[1], odds_ratio(verb)],
        b=[p, 1 - np.trace(p)],
        c=[p[0].sum(), 1 - np.trace(apart)],
        e=[
            np.diag(p / p[0, 1]) ** 2,
            1 - np.trace(normalised(p**2)),
            odds_ratio(careful[1]),
            odds_ratio(noun),
        ],
    )


def test_two_wells_swap_order_within_a_width_that_shrinks():
    penalty, lengths, errors = 0.01, np.array([0.09, 0.81]), np.array([0.0030, 0.0006])
    spread, gain, z, d = 0.0048, errors[0] - errors[1], stats.norm.isf(0.1), 400

    def crossing(penalty):
        return brentq(lambda alpha: np.diff(alpha * errors + penalty * lengths / 2)[0], 0, 10)

    def semantic(alpha, d):
        """The exact chance, if each sentence's difference is its mean plus or minus the spread."""
        M = round(alpha * d)
        needed = (d * penalty * np.diff(lengths)[0] / 2 - M * (gain - spread)) / (2 * spread)
        return stats.binom.sf(needed, M, 0.5)

    alpha_c, large = crossing(penalty), 10**8
    ends = [brentq(lambda a, y=y: semantic(a, large) - y, 1, 2) for y in (0.1, 0.9)]
    width = (ends[1] - ends[0]) * np.sqrt(large)
    formula = stats.norm.cdf(np.sqrt(large) * (ends[1] - alpha_c) / (2 * np.sqrt(ends[1])))
    assert formula == approx(0.9, abs=1e-3) and alpha_c > 1
    agrees(
        "4.4",
        [penalty, np.column_stack([lengths, errors]), spread, 10, 90, d, z, 10],
        [r"\sqrt{d}\; \frac{\alpha - \alpha_c}{2 \sqrt{\alpha}}"],
        a=[np.column_stack([errors, penalty * lengths / 2]), alpha_c],
        b=[crossing(2 * penalty)],
        c=[gain, spread],
        d=[width / 2, width, d, width / np.sqrt(d)],
    )


def test_a_swap_asks_what_is_enough_and_its_reverse_what_is_needed():
    def share(network, team, heads=2, start=0):
        """Swap the team into a run in which every head sends `start`."""
        own = np.full(heads, start)
        swapped = np.where(np.isin(range(heads), team), 1 - own, own)
        return (network(swapped) - network(own)) / (network(1 - own) - network(own))

    step, fields = 9, np.array([9, 81])
    chances = [expit(np.log(step) * np.arange(3) - np.log(field)) for field in fields]
    assert share(lambda m: chances[0][m.sum()], [0]) == approx(1 / 2)
    for later, expected in [(np.prod, [0, 0, 1, 1]), (np.max, [1, 1, 1, 0])]:
        forward = [share(later, team) for team in ([0], [1], [0, 1])]
        assert [*forward, share(later, [0], start=1)] == expected
    anything = np.random.default_rng(0).normal(size=(2, 2, 2))
    reverse = share(lambda m: anything[*m], [0], 3, start=1)
    assert reverse == approx(1 - share(lambda m: anything[*m], [1, 2], 3))

    def last(m):
        return 3 * max(m[0], m[1]) + 2 * m[2] - 2

    assert share(last, [0, 2], 3) == share(last, [1, 2], 3) == 1
    agrees(
        "4.5",
        [step, fields, 6 * 12],
        ["8 m_1 m_2 - 4", r"8 \max(m_1, m_2) - 4", r"3 \max(m_1, m_2) + 2 m_3 - 2"],
        a=[
            share(lambda m: np.log(step) * m.sum(), [0]),
            chances,
            share(lambda m: chances[1][m.sum()], [0]),
        ],
        e=[share(last, team, 3) for team in ([0], [1], [2], [0, 1])],
    )
