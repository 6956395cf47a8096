"""Drawing configurations: exactly from a small model, by Gibbs sampling from any, or as kin."""

import numpy as np

from utils.validation import IntArray, Seed, generator, real_number, whole_number

from .exact import exact_distribution
from .model import PottsModel, require_model

MAX_GENERATIONS = 15


def sample(model: PottsModel, count: int, *, seed: Seed) -> IntArray:
    """Return `count` independent, exact samples, shape (count, T). Enumerates the model.

    >>> from utils import potts
    >>> s = sample(potts.chain(2, np.log(4) * np.eye(2)), 10_000, seed=0)
    >>> print(f"{np.mean(s[:, 0] == s[:, 1]):.1f}")  # the sites agree 4 times in 5
    0.8
    """
    count, rng = whole_number("count", count), generator(seed)
    configurations, probabilities = exact_distribution(model)
    return configurations[rng.choice(len(configurations), size=count, p=probabilities)]


def gibbs_sample(
    model: PottsModel,
    count: int,
    *,
    seed: Seed,
    chains: int | None = None,
    burn_in: int = 200,
    thin: int = 1,
) -> IntArray:
    """Return `count` configurations from Gibbs chains that run side by side, shape (count, T).

    A sweep redraws each site in turn from its conditional. Every chain starts at random, discards
    `burn_in` sweeps, and then gives a sample every `thin` sweeps. By default each sample has a
    chain of its own, so samples are independent; they follow the model only if `burn_in` is long
    enough. With fewer chains, row k comes from chain k % chains, and is correlated with its past.

    >>> from utils import potts
    >>> too_long_to_list = potts.chain(30, np.log(4) * np.eye(2))
    >>> s = gibbs_sample(too_long_to_list, 200, seed=0, burn_in=50)
    >>> print(s.shape, f"{np.mean(s[:, 1:] == s[:, :-1]):.1f}")  # neighbours agree 4 times in 5
    (200, 30) 0.8
    """
    require_model("model", model)
    count, rng = whole_number("count", count), generator(seed)
    chains = count if chains is None else whole_number("chains", chains)
    burn_in, thin = whole_number("burn_in", burn_in, least=0), whole_number("thin", thin)
    sites, q = model.fields.shape
    # rows[i] times the stacked one-hot colours is sum_j J_ij(., s_j).
    rows = model.couplings.transpose(0, 2, 1, 3).reshape(sites, q, sites * q)
    colours = np.arange(q)[:, None]
    encoded = (rng.integers(q, size=(sites, 1, chains)) == colours).astype(float)  # (T, q, chains)

    def run(sweeps: int) -> IntArray:
        for _ in range(sweeps):
            # The largest of score + Gumbel noise is a draw from softmax(score). The noise is that
            # of rng.gumbel, which takes its logarithms one at a time and is slower.
            noisy_fields = model.fields[:, :, None] - np.log(-np.log(1 - rng.random(encoded.shape)))
            for i in range(sites):
                scores = noisy_fields[i] + rows[i] @ encoded.reshape(sites * q, chains)
                encoded[i] = scores.argmax(axis=0) == colours
        return encoded.argmax(axis=1).T

    run(burn_in)
    return np.concatenate([run(thin) for _ in range(0, count, chains)])[:count]


def tree_sample(model: PottsModel, generations: int, *, updates: float, seed: Seed) -> IntArray:
    """Return the 2 ** generations descendants of one ancestor, shape (2 ** generations, T).

    The ancestor is a Gibbs sample. In each generation every configuration has two children. A child
    is a copy in which random sites are redrawn from their conditionals, one after another. The
    number of redraws is exponentially distributed, with the mean `updates`, and then rounded.
    A redraw keeps the model's distribution, so each row follows the model. But the rows are
    relatives: 0 and 1 are siblings, 2 and 3 are their cousins, and so on.

    >>> from utils import potts
    >>> tree_sample(potts.chain(30, np.eye(2)), 3, updates=2, seed=0).shape
    (8, 30)
    """
    generations, rng = whole_number("generations", generations, least=0), generator(seed)
    if generations > MAX_GENERATIONS:
        raise ValueError(
            f"generations is {generations}, and each doubles the rows. Give at most "
            f"{MAX_GENERATIONS}, which makes {2**MAX_GENERATIONS:,}."
        )
    if real_number("updates", updates) < 0:
        raise ValueError(f"updates is {updates}. Give a mean number of redraws, 0 or more.")
    family = gibbs_sample(model, 1, seed=rng)
    sites, q = model.fields.shape
    # Row (i T + j) q + b is J_ij(., b). Gathering these rows takes most of the time.
    messages = model.couplings.transpose(0, 1, 3, 2).astype(np.float32).reshape(-1, q)
    j = np.arange(sites)[:, None]
    for _ in range(generations):
        family = family.repeat(2, axis=0)
        redraws = rng.exponential(updates, len(family)).round()
        for done in range(int(redraws.max())):
            (rows,) = np.nonzero(redraws > done)
            i = rng.integers(sites, size=len(rows))
            heard = messages.take((i * sites + j) * q + family[rows].T, axis=0)  # (T, rows, q)
            scores = model.fields[i] + heard.sum(axis=0)
            family[rows, i] = (scores + rng.gumbel(size=(len(rows), q))).argmax(axis=1)
    return family
