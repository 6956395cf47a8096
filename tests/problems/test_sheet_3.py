"""Sheet 3: each number, identity and verdict, from a listing of the configurations."""

from itertools import combinations

import numpy as np
from pytest import approx
from scipy.special import softmax

from tests.problems.listing import (
    SPINS,
    has_joint,
    independent,
    log_odds_ratio,
    normalised,
    odds_ratio,
    tabulate,
)
from tests.problems.pages import agrees


def test_three_repaired_conditionals_are_those_of_a_chain():
    reports = {
        (0, 1): [[3, 1], [0, 2]],
        (0, 2): [[5, 7], [4, 6]],
        (1, 2): [[0, 1], [1, 0]],
        (1, 0): [[1, 0], [0, 3]],
        (2, 0): [[0, 4], [2, 6]],
        (2, 1): [[0, 3], [3, 0]],
    }
    reports = {pair: np.array(table) for pair, table in reports.items()}

    def conditional(J, i):
        def score(*s):
            return sum(J[i, j][s[i], s[j]] for j in range(3) if j != i)

        return softmax(tabulate(score, *[(0, 1)] * 3), axis=i)

    def joint(K):
        def log_weight(s1, s2, s3):
            return -s1 + s2 / 2 + s3 + s1 * s2 + K * s2 * s3

        return softmax(tabulate(log_weight, *[SPINS] * 3))

    assert not has_joint([conditional(reports, i) for i in range(3)])
    mean = (reports[1, 2] + reports[2, 1]) / 2
    for table in (mean, reports[1, 2], reports[2, 1]):
        repaired, p = reports | {(1, 2): table, (2, 1): table}, joint(log_odds_ratio(table) / 4)
        assert all(conditional(repaired, i) == approx(normalised(p, i)) for i in range(3))
        assert independent(p, 0, 2, given=[1]) and odds_ratio(p.sum(axis=1)) < 1
    delta = {pair: log_odds_ratio(table) for pair, table in reports.items()}
    assert delta[0, 2] == delta[2, 0] == 0 and delta[1, 2] == -2 and log_odds_ratio(mean) == -4
    repaired = reports | {(1, 2): mean, (2, 1): mean}
    rows = [sum(repaired[i, j].mean(axis=1) for j in range(3) if j != i) for i in range(3)]
    agrees(
        "3.1",
        list(reports.values()),
        [
            r"K = \Delta/4$. So $K_{12} = 1$, $K_{13} = 0$ and $K_{23} = -1$",
            "$h_1 = -1$, $h_2 = 1/2$ and $h_3 = 1$",
            "they are $-2$ and",
            "spins 1 and 3",
        ],
        a=[delta[0, 1], delta[1, 0], delta[2, 1]],
        b=[log_odds_ratio(mean), rows],
        d=[delta[1, 2] / 4, delta[2, 1] / 4],
    )


def test_a_hidden_spin_leaves_a_trace_only_among_four():
    K = np.log(3) / 2

    def with_conductor(n):
        return tabulate(lambda t, *s: np.exp(K * t * sum(s)), *[SPINS] * (n + 1))

    def all_pairs(n, K):
        pairs = tabulate(lambda *s: sum(a * b for a, b in combinations(s, 2)), *[SPINS] * n)
        return softmax(K * pairs)

    duet, trio, quartet = (with_conductor(n).sum(axis=0) for n in (2, 3, 4))
    assert independent(normalised(with_conductor(3)), 1, 2, given=[0])
    assert quartet == approx(tabulate(lambda *s: 2 * np.cosh(K * sum(s)), *[SPINS] * 4))
    two, three = duet[0, 0] / duet[0, 1], trio[0, 0, 0] / trio[0, 0, 1]
    assert normalised(duet) == approx(all_pairs(2, np.log(two) / 2))
    assert normalised(trio) == approx(all_pairs(3, np.log(three) / 4))
    assert (two, three) == approx((np.cosh(2 * K), np.cosh(3 * K) / np.cosh(K)))
    agrees(
        "3.2",
        [np.exp(2 * K)],
        [r"-\ln(2 \cosh KS)", "e^{4K''}", "e^{3K''}", r"\cosh 2K", r"\cosh 3K / \cosh K"],
        b=[two],
        c=[three],
        d=[quartet[0, 0, 0] / 2, odds_ratio(quartet[0, 0]), odds_ratio(quartet[0, 1])],
    )


def test_a_product_of_posteriors_counts_the_prior_twice():
    prior, test = np.array([0.9, 0.1]), np.array([[0.75, 0.25], [0.25, 0.75]])

    def after(n):
        """Return p(well), p(ill) after n positive results."""
        joint = tabulate(lambda s, *seen: prior[s] * test[s, seen].prod(), *[(0, 1)] * (n + 1))
        return normalised(joint.reshape(2, -1)[:, -1])

    doctor = after(1)
    assert softmax(2 * np.log(doctor) - np.log(prior)) == approx(after(2))
    for n in range(1, 6):
        assert (doctor[1] / doctor[0]) ** n == approx(3.0**-n)
        assert after(n)[1] / after(n)[0] == approx(3.0 ** (n - 2))
    copied = np.einsum("s,sa,ab->sab", prior, test, np.eye(2))
    agrees(
        "3.3",
        formulas=["One patient in ten", "three times in four", "$3^{-n}$", "$3^{n-2}$"],
        a=[prior[1] / prior[0], test[1, 1] / test[0, 1], doctor[1]],
        b=[1 / doctor[::-1], doctor[::-1] ** 2, normalised(doctor**2)[1]],
        c=[after(2)[1]],
        e=[normalised(copied[:, 1, 1])[1]],
    )


def test_selection_makes_a_coupling_and_so_does_careless_sampling():
    fit, cost = np.array([[1, 1 / 4], [1 / 4, 1 / 2]]), np.outer([1, 1 / 2], [1, 1 / 2])

    def history(w):
        """The axes are a, b, survives and sequenced."""
        return np.einsum("sab,sd->absd", np.array([1 - w, w]) / 4, [[4 / 5, 1 / 5], [0, 1]])

    assert independent(history(fit), 0, 1)
    assert not independent(history(fit), 0, 1, [2]) and not independent(history(fit), 0, 1, [3])
    alive = [normalised(history(w)[:, :, 1].sum(axis=2)) for w in (fit, cost)]
    read = [4 * history(w)[..., 1].sum(axis=2) for w in (fit, cost)]
    assert alive[0] == approx(softmax(np.log(fit))) and odds_ratio(alive[1]) == approx(1)
    assert read[0] == approx(fit + (1 - fit) / 5)
    agrees(
        "3.4",
        [fit, cost],
        ["one in five of the dead", "w + (1 - w)/5", "with an odds ratio of 1."],
        b=[alive[0], odds_ratio(alive[0])],
        c=[alive[1]],
        d=[[*table.flat[1:], odds_ratio(table)] for table in read],
    )


def test_a_masked_model_joins_the_causes_of_a_late_train():
    strike, snow, late, closed, missed = range(5)
    chance = np.array([[0.1, 0.8], [0.8, 0.8]])  # by strike and snow
    on_strike, follows = np.array([4 / 5, 1 / 5]), np.array([[0.9, 0.1], [0.3, 0.7]])
    tables = [on_strike, np.array([0.7, 0.3]), np.array([1 - chance, chance]), follows, follows]
    p = np.einsum("k,w,lkw,wc,lm->kwlcm", *tables)
    verdicts = [independent(p, strike, closed, seen) for seen in ([], [missed], [late, snow])]
    assert verdicts == [True, False, True]
    pairs = combinations(range(5), 2)
    edges = {pair for pair in pairs if not independent(p, *pair, set(range(5)) - set(pair))}
    assert edges == {*combinations((strike, snow, late), 2), (snow, closed), (late, missed)}
    assert independent(p, strike, snow)
    dry, snowy = p[:, 0, :, 0, 0], p[:, 1, :, 0, 0]
    assert odds_ratio(snowy) == approx(1)
    agrees(
        "3.5",
        [chance[1, 0], chance[0]],
        ["one day in five", "and 1 in snow"],
        d=[on_strike[1] / on_strike[0], chance[1, 0] / chance[0, 0]]
        + [normalised(day[:, 1])[1] for day in (dry, snowy)],
        e=[odds_ratio(dry), p.size - 1, sum(table.size // 2 for table in tables)],
    )
