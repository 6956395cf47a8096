"""The predictions and exercises of lesson 07. Spoilers below."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import rel_entr

from potts_course.teaching.exercise import Exercise, Mistake
from potts_course.teaching.prediction import Prediction
from potts_course.teaching.summary import Summary
from utils import graphical, potts
from utils.validation import Array

far_end = Prediction(
    "You have seen that the middle spin s is up, so you give b a chance of 3/4 to be up. Now you "
    "learn that spin a is up as well. What chance do you give b?",
    {
        "3/4": "Spin a could only help you to guess s, and you have seen s already.",
        "5/6": "That multiplies the odds of 3 from s by the odds of 5/3 from a, as if they were "
        "two witnesses. But spin a is linked to b only through s, so this counts s twice.",
        "9/10": "That is the answer for a spin with two neighbours up. But spin a is no neighbour "
        "of b: no term holds them both.",
    },
    answer="3/4",
)

two_routes = Prediction(
    "In the ring you observe s, but not t. Does spin a still tell you anything about spin b?",
    {
        "No, nothing at all": "That closes the route through s. But spin a still says "
        "something about t, and t about b.",
        "Yes, but less than before": "One route is closed, and the other is as open as ever.",
        "Yes, just as much as before": "They do stay dependent. But here the two routes "
        "pulled the same way, and one of them is now closed.",
    },
    answer="Yes, but less than before",
)

ends_of_the_chain = Prediction(
    "We fit all ten pairs of the five spins by pseudolikelihood, on unlimited data. What coupling "
    "does the fit give to the two ends, sites 0 and 4?",
    {
        "A positive one, near 0.26": "Their correlation is real. But the fit predicts "
        "site 0 from all the others at once, and site 1 is among them.",
        "A small negative one": "That would correct for a path that was counted twice. But the "
        "four true bonds already give every correlation its right size.",
        "Zero": "Given site 1, site 4 says nothing about site 0, so a coupling could only make "
        "the prediction worse.",
    },
    answer="Zero",
)


def _joint(rng: np.random.Generator) -> tuple[Array]:
    shape = tuple(rng.integers(2, 5, size=3))
    return (rng.dirichlet(np.ones(np.prod(shape))).reshape(shape),)


def _information(p: Array, given: str = "s") -> float:
    return graphical.Distribution(tuple("xys"), p).information("x", "y", given=list(given))


def _slices(p: Array) -> list[float]:
    """I(x; y | s = k) for each k."""
    return [_information(p[..., [k]] / p[..., k].sum()) for k in range(p.shape[2])]


conditional_information = Exercise(
    truth=_information,
    inputs=_joint,
    examples=((np.array([[[3, 1], [1, 1]], [[1, 1], [3, 1]]]) / 12,),),
    praise="That is the number which stands beside every graph in these two lessons.",
    mistakes=(
        Mistake(
            lambda p: _information(p, given=""),
            "This sums `s` out, which gives I(x; y). To observe `s`, keep its values apart.",
            name="summed s out",
        ),
        Mistake(
            lambda p: _information(p) / np.log(2),
            "This is in bits. Use `np.log`, for nats.",
            name="gave bits",
        ),
        Mistake(
            lambda p: np.mean(_slices(p)),
            "This gives every value of `s` the same weight. Weight each by `p(s)`.",
            name="weighted each s alike",
        ),
        Mistake(
            lambda p: np.sum(_slices(p)),
            "This adds up the information at each value of `s`. Weight each by `p(s)`.",
            name="did not weight by p(s)",
        ),
        Mistake(
            lambda p: rel_entr(p, p.sum(axis=1, keepdims=True) * p.sum(axis=0)).sum(),
            "The factor `p(s)` is missing from the top of the ratio.",
            name="left out p(s)",
        ),
        Mistake(
            lambda p: _information(p.swapaxes(1, 2)),
            "This observes `y`, and gives I(x; s | y). The observed variable is the last axis.",
            name="observed the wrong variable",
        ),
        Mistake(
            lambda p: rel_entr(p, np.einsum("xab,cyd,efs->xys", p, p, p)).sum(),
            "This compares `p` with `p(x) p(y) p(s)`, and so counts every dependence, on `s` too. "
            "The bottom of the ratio needs `p(x, s)` and `p(y, s)`.",
            name="used single marginals",
        ),
    ),
)

fewest_observations = Exercise(
    truth=2,
    praise="Sites 1 and 4 wall the corner in, and no single site can.",
    mistakes=(
        Mistake(
            1,
            "Whichever one you choose, the route along the top or along the bottom misses it.",
            name="blocked one route only",
        ),
        Mistake(
            3,
            "A whole column does separate them. But a corner has fewer neighbours than that.",
            name="took a whole column",
        ),
        Mistake(
            4,
            "A site in the interior has four neighbours. How many has a corner?",
            name="took an inner site's blanket",
        ),
        Mistake(
            10,
            "Observing all the others works, but most of them are not needed.",
            name="observed every site",
        ),
    ),
)


def _couplings(rng: np.random.Generator) -> tuple[Array]:
    """Tables of four kinds: zero, pure gauge, an interaction, and an interaction plus gauge."""
    sites, q = int(rng.integers(4, 7)), int(rng.integers(2, 4))
    upper = np.triu(rng.random((2, sites, sites)) < 0.5, k=1)
    real, disguised = upper | upper.swapaxes(1, 2)
    J = np.zeros((sites, sites, q, q))
    used = rng.integers(2, q + 1)  # an interaction may leave a colour out
    J[..., :used, :used] = potts.zero_sum(potts.random_model(sites, int(used), seed=rng).couplings)
    J *= real[..., None, None]
    shifts = rng.normal(size=(sites, sites, q)) * disguised[..., None]
    return (potts.shift_gauge(potts.PottsModel(np.zeros((sites, q)), J), shifts).couplings.copy(),)


def _non_zero(J: Array) -> np.ndarray:
    return abs(J).max(axis=(2, 3)) > 1e-9


def _one_pair(table: ArrayLike) -> tuple[Array]:
    return (potts.chain(2, table).couplings.copy(),)


def _edges(J: Array) -> np.ndarray:
    return _non_zero(potts.zero_sum(J))


potts_graph = Exercise(
    truth=_edges,
    inputs=_couplings,
    examples=(
        _one_pair([[1, 2], [3, 4]]),
        _one_pair([[1e-6, 0.0], [0.0, 0.0]]),
        # One colour takes no part: the first, and then the last. Then no colour meets itself.
        _one_pair([[0, 0, 0], [0, 1, -1], [0, -1, 1]]),
        _one_pair([[1, -1, 0], [-1, 1, 0], [0, 0, 0]]),
        _one_pair([[0, 1, -1], [-1, 0, 1], [1, -1, 0]]),
    ),
    praise="That is the graph of the distribution, in whatever gauge it was written.",
    mistakes=(
        Mistake(
            _non_zero,
            "This counts pure-gauge tables as edges. Fix the gauge first: take off each table's "
            "row means and its column means.",
            name="did not fix the gauge",
        ),
        Mistake(
            lambda J: potts.zero_sum(J).any(axis=(2, 3)),
            "Rounding leaves entries near 1e-16 in a pure-gauge table. Compare with 1e-9, not 0.",
            name="compared with exactly 0",
        ),
        Mistake(
            lambda J: (abs(potts.zero_sum(J)) > 1e-9).all(axis=(2, 3)),
            "This misses a table in which only some colours interact. One entry that is not zero "
            "makes an edge: use `any`, and not `all`.",
            name="used all for any",
        ),
        Mistake(
            lambda J: np.zeros(J.shape[:2]),
            "This finds no edge at all. A zero-sum table always sums to zero, so take absolute "
            "values before you add up its entries.",
            name="summed signed entries",
        ),
        Mistake(
            lambda J: abs(potts.zero_sum(J)[:, :, 0, 0]) > 1e-9,
            "This looks at one entry of each table. That will do for two colours. With more, the "
            "first colour may take no part, while the others interact.",
            name="read one entry only",
        ),
        Mistake(
            lambda J: abs(potts.zero_sum(J)).max(axis=(2, 3)) > 1e-4,
            "This misses a weak edge, which is an edge all the same. The threshold is only there "
            "to absorb rounding: use 1e-9.",
            name="set the threshold too high",
        ),
        Mistake(
            lambda J: np.triu(_edges(J)),
            "This marks only the pairs with `i < j`. An edge belongs to both of its sites.",
            name="filled one triangle",
        ),
    ),
)

summary = Summary(__name__)
