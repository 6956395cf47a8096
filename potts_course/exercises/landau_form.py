"""The predictions and exercises of lesson 05. Spoilers below."""

from math import comb

import numpy as np

from potts_course.teaching.exercise import Exercise, Mistake
from potts_course.teaching.prediction import Prediction
from potts_course.teaching.summary import Summary
from utils import transitions
from utils.validation import Array

random_overlap = Prediction(
    "A learner has learned nothing: its direction w is random, in 1,000 dimensions. About how "
    "large is its overlap with the planted direction?",
    {
        "0.5": "That is near the mark in two or three dimensions. With many more, almost every "
        "direction is nearly at right angles to any given one.",
        "0.03": "The squared cosines with 1,000 perpendicular axes sum to 1, so each is about "
        "1/1000. The overlap is the root of that.",
        "0.001": "That is the size of the squared overlap.",
        "Exactly 0": "The signed cosine is zero on average. Any one draw misses zero a little.",
    },
    answer="0.03",
)

four_times_deeper = Prediction(
    "When a < 0, the minima of F lie away from zero. You go from a = −0.2 to a = −0.8, with the "
    "same b. How far out are the minima now?",
    {
        "Twice as far": "The slopes a·m and b·m³ balance when m² = −a/b.",
        "Four times as far": "That is what happens to m². The slopes that must balance are a·m "
        "and b·m³.",
        "Sixteen times as far": "That is what happens to the depth of the wells.",
        "Just as far as before": "The two terms pull against each other, so both matter. The "
        "first pushes m out, and the second holds it in.",
    },
    answer="Twice as far",
)

past_the_dimension = Prediction(
    "You scatter 150 random points in 100 dimensions, and label each by tossing a coin. How likely "
    "is it that some plane through the origin parts the two labels?",
    {
        "Almost never": "With 100 weights you can solve only 100 equations. But these are "
        "inequalities: each point need only be on the right side.",
        "About half the time": "A coin decided each label, but not whether a plane exists. Even "
        "odds come only with more points than this.",
        "About 2 times in 3": "That is N/P. The chance does not fall in proportion; it stays "
        "level, and then drops.",
        "Almost always": "The chance drops only when there are twice as many points as dimensions.",
    },
    answer="Almost always",
)


def _directions(rng: np.random.Generator) -> tuple[Array, Array]:
    learned, planted = rng.normal(size=(2, rng.integers(2, 6)))
    return learned, planted


def _cosine(w: Array, planted: Array) -> float:
    return float(w @ planted / (np.linalg.norm(w) * np.linalg.norm(planted)))


overlap = Exercise(
    truth=lambda w, planted: abs(_cosine(w, planted)),
    inputs=_directions,
    examples=((np.array([3.0, 4.0]), np.array([-2.0, 0.0])),),
    praise="It ignores what the task cannot fix: the length and the sign of w.",
    mistakes=(
        Mistake(
            _cosine,
            "This changes sign with `w`, and `−w` is the same rule. Take `abs`.",
            name="kept the sign",
        ),
        Mistake(
            lambda w, planted: abs(w @ planted),
            "This grows with the length of `w`. Divide by both lengths.",
            name="did not normalise",
        ),
        Mistake(
            lambda w, planted: abs(w @ planted) / np.linalg.norm(w),
            "The planted vector need not have length 1. Divide by its length too.",
            name="divided by one length",
        ),
        Mistake(
            lambda w, planted: abs(_cosine(w, planted)) * (planted @ planted),
            "This multiplies by the second length. Put brackets round the product of the two.",
            name="multiplied by a length",
        ),
        Mistake(
            lambda w, planted: _cosine(w, planted) ** 2,
            "This is the overlap squared.",
            name="squared the overlap",
        ),
        Mistake(
            lambda w, planted: abs(w @ planted) / (w @ w * (planted @ planted)),
            "This divides by the squared lengths. A length is the square root of `w @ w`.",
            name="divided by squared lengths",
        ),
        Mistake(
            lambda w, planted: _cosine(abs(w), abs(planted)),
            "This drops the sign of each component. Add up the products, and then take `abs`.",
            name="took abs too soon",
        ),
    ),
)


def _lowest_value(a: float, b: float) -> Exercise:
    square = -a / b
    return Exercise(
        truth=-(a**2) / (4 * b),
        praise="In general the depth is −a²/(4b), which vanishes smoothly as a rises to zero.",
        mistakes=(
            Mistake(
                square**0.5,
                "That is where the minimum lies. We want the value of F there.",
                name="gave m for F",
            ),
            Mistake(
                a * square / 2,
                "That is the first term alone. Add `b m⁴/4`.",
                name="left out the quartic term",
            ),
            Mistake(
                transitions.landau(square, a, b),
                "That takes `m = −a/b`. It is m² that equals `−a/b`.",
                name="took m² for m",
            ),
            Mistake(
                0,
                "That is F at m = 0, a maximum here; or the factors 1/2 and 1/4 are missing.",
                name="found F = 0",
            ),
        ),
    )


lowest_value = _lowest_value(a=-3, b=1 / 2)
# For saved notebooks that ask it. Here a, the minimum's place and the answer are all −2.
well_depth = _lowest_value(a=-2, b=1 / 2)


def _sizes(rng: np.random.Generator) -> tuple[int, int]:
    return int(rng.integers(3, 12)), int(rng.integers(1, 6))


cover_count = Exercise(
    truth=transitions.cover_count,
    inputs=_sizes,
    examples=((3, 2), (4, 3), (1, 1), (2, 5), (30, 12)),
    praise="That is a whole transition, from a formula that holds at every finite size.",
    mistakes=(
        Mistake(
            lambda P, N: transitions.cover_count(P, N) // 2,
            "The factor 2 is missing. Every plane gives two labellings, by `w` and by `−w`.",
            name="left out the factor 2",
        ),
        Mistake(
            lambda P, N: transitions.cover_count(P, N + 1),
            "The sum has one term too many. It stops at `k = N − 1`. (Yours is the count for "
            "planes that need not pass through the origin.)",
            name="one term too many",
        ),
        Mistake(
            lambda P, N: 2 * sum(comb(P - 1, k) for k in range(N - 1)),
            "The sum has one term too few. `range(N)` already stops at `N − 1`.",
            name="one term too few",
        ),
        Mistake(
            lambda P, N: transitions.cover_count(P + 1, N),
            "The binomial has `P − 1` on top. Yours has `P`.",
            name="used P for P − 1",
        ),
        Mistake(
            transitions.cover_fraction,
            "That is the fraction. Return the count.",
            name="gave the fraction",
        ),
    ),
)

summary = Summary(__name__, omit=["well_depth"])
