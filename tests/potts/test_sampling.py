from functools import partial

import numpy as np
import pytest
from scipy.stats import chisquare

from tests.potts import oracles
from utils import potts

SAMPLERS = {
    "exact": potts.sample,
    "a chain each": partial(potts.gibbs_sample, burn_in=30),
    "thinned chains": partial(potts.gibbs_sample, chains=700, burn_in=30, thin=10),
}


@pytest.mark.parametrize("sampler", SAMPLERS.values(), ids=SAMPLERS)
@pytest.mark.parametrize(("sites", "q"), [(1, 3), (3, 3), (4, 2)])
def test_frequencies_follow_the_enumerated_joint(sampler, sites, q):
    model = potts.random_model(sites, q, seed=0, scale=0.5)
    samples = sampler(model, 20_000, seed=1)
    counts = np.zeros((q,) * sites)
    np.add.at(counts, tuple(samples.T), 1)
    assert chisquare(counts.ravel(), 20_000 * oracles.joint(model).ravel()).pvalue > 1e-4


@pytest.mark.parametrize("sampler", SAMPLERS.values(), ids=SAMPLERS)
def test_the_seed_alone_decides_the_samples(sampler):
    seeds = (1, np.random.default_rng(1), 2)
    first, again, other = (sampler(oracles.three_spins(), 50, seed=seed) for seed in seeds)
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@pytest.mark.parametrize(
    ("chains", "thin", "expected"), [(1, 1, 1 / 4), (1, 2, 1 / 16), (None, 1, 0)]
)
def test_successive_rows_are_correlated_only_within_a_chain(chains, thin, expected):
    # On two spins each redraw keeps a share tanh(K) = 1/2 of the correlation; a sweep has two.
    model = potts.chain(2, oracles.K * oracles.SPINS)
    spin = potts.gibbs_sample(model, 10_000, seed=0, chains=chains, burn_in=20, thin=thin)[:, 0]
    assert np.corrcoef(spin[:-1], spin[1:])[0, 1] == pytest.approx(expected, abs=0.04)


def test_the_leaves_of_a_tree_follow_the_enumerated_joint():
    model = potts.random_model(3, 3, seed=0, scale=0.5)
    leaves = potts.tree_sample(model, 14, updates=10, seed=1)
    distant = leaves[::8]  # six branches apart or more, and so all but independent
    counts = np.zeros((3, 3, 3))
    np.add.at(counts, tuple(distant.T), 1)
    assert chisquare(counts.ravel(), len(distant) * oracles.joint(model).ravel()).pvalue > 1e-4


def test_siblings_and_cousins_are_as_alike_as_their_branches_allow():
    sites, q, mean = 40, 4, 10
    free = potts.PottsModel(np.zeros((sites, q)), np.zeros((sites, sites, q, q)))
    leaves = potts.tree_sample(free, 12, updates=mean, seed=0)
    spared = 1 / (1 - mean * np.log(1 - 1 / sites))  # the mean of (1 - 1/T) ** redraws
    for apart, branches in [(1, 2), (2, 4)]:
        same = np.mean(leaves[::4] == leaves[apart::4])
        assert same == pytest.approx(1 / q + (1 - 1 / q) * spared**branches, abs=0.015)


@pytest.mark.parametrize(
    ("generations", "updates", "cause"), [(4422, 1, "each doubles"), (3, -1, "updates is -1")]
)
def test_an_impossible_tree_is_refused_by_name(generations, updates, cause):
    with pytest.raises(ValueError, match=cause):
        potts.tree_sample(oracles.three_spins(), generations, updates=updates, seed=0)
