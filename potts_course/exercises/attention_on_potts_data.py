"""The predictions and exercises of lesson 09. Spoilers below."""

import numpy as np
from scipy.special import softmax

from potts_course.teaching.exercise import Exercise, Mistake
from potts_course.teaching.prediction import Prediction
from potts_course.teaching.summary import Summary
from utils import attention
from utils.validation import Array, IntArray

one_colour_changes = Prediction(
    "Site 0 is hidden. You change the colour of site 2, and nothing else. Which of the weights "
    "that the head gives to sites 0, 1 and 2 can change?",
    {
        "None of them": "That is so in factored attention. Here x₂ holds the colour of site 2, "
        "and x₂ enters a logit.",
        "Only the weight on site 2": "Only the logit of site 2 changes. But the softmax divides "
        "all three by their sum.",
        "Those on sites 1 and 2": "The hidden site has no colour, and its logit stays. But it "
        "shares the softmax's denominator with the other two.",
        "All three": "One logit changes, and the three weights must still add up to 1.",
    },
    answer="All three",
)

full_against_factored = Prediction(
    "The factored student and the full Potts student can both represent the teacher exactly. Each "
    "gets the same 2,000 samples. Which predicts new samples better?",
    {
        "The factored student": "Each free parameter picks up some noise from the samples, and "
        "the factored student has far fewer of them.",
        "The full Potts student": "It can do all that the factored student can, and more. But it "
        "uses the extra freedom to fit the accidents of its samples.",
        "They do about equally well": "They would with endless samples. With 2,000, each must "
        "estimate its parameters, and one has many more to estimate.",
    },
    answer="The factored student",
)

wide_head = Prediction(
    "The teacher's position weights ignore the colours. The wide head computes its weights from "
    "the colours. What happens to its excess loss as the samples grow from 250 to 4,000?",
    {
        "It levels off, well above the factored student's": "It would if it could not represent "
        "the teacher. Its weights may depend on the colours, but nothing forces them to.",
        "It falls far below the factored student's": "The factored student already contains the "
        "teacher. Extra freedom has nothing left to find but noise.",
        "It keeps falling, together with the factored student's": "It can represent the teacher, "
        "and its spare freedom costs it little.",
    },
    answer="It keeps falling, together with the factored student's",
)

more_samples = Prediction(
    "There are T = 100 real coordinates. You fit one from the other 99 by least squares, with no "
    "penalty. Where several fits are perfect you take the smallest. Which number of samples gives "
    "the worst test error?",
    {
        "10": "So few samples teach very little. But the smallest perfect fit is then close to "
        "zero, and predicting zero does little harm.",
        "100": "There are just about enough weights to fit every sample, noise and all, and only "
        "huge weights will do it.",
        "300": "A perfect fit is no longer possible, so the training error is higher. But the "
        "noise now averages out, and it is the test error that we asked about.",
    },
    answer="100",
)


def _head_and_site(rng: np.random.Generator) -> tuple[Array, Array, Array, IntArray, int]:
    sites, q, width = (int(n) for n in rng.integers(3, 6, size=3))
    head = attention.random_head(sites, q, width, seed=rng, scale=0.7)
    return head.C, head.P, head.W, rng.integers(q, size=sites), int(rng.integers(sites))


def _logits(C: Array, P: Array, W: Array, s: IntArray, i: int) -> Array:
    visible = np.arange(len(s)) != i
    return (P + C[s] * visible[:, None]) @ (P[i] @ W)


head_weights = Exercise(
    truth=lambda *case: softmax(_logits(*case)),
    inputs=_head_and_site,
    examples=(
        (np.array([[1.0], [-1.0]]), np.array([[1.0], [2.0]]), np.eye(1), np.array([1, 0]), 0),
    ),
    praise="The colours reach the weights through the keys, and the hidden colour never does.",
    mistakes=(
        Mistake(
            lambda C, P, W, s, i: softmax((C[s] + P) @ ((C[s[i]] + P[i]) @ W)),
            "This lets the head see `s[i]`, the colour that it is asked to guess. Take `C[s[i]]` "
            "out of `x[i]`.",
            name="let the head see the answer",
        ),
        Mistake(
            lambda C, P, W, s, i: softmax((C[s] + P) @ (P[i] @ W)),
            "The query is masked, but the hidden site's own key still holds `C[s[i]]`. The answer "
            "would leak through the weight that the site gives itself.",
            name="left the colour in its own key",
        ),
        Mistake(
            lambda C, P, W, s, i: softmax(_logits(C, P, W.T, s, i)),
            "Query and key have changed places. `W` is not symmetric: the logit is "
            "`x[i] @ W @ x[j]`.",
            name="swapped query and key",
        ),
        Mistake(
            lambda C, P, W, s, i: softmax(P @ (P[i] @ W)),
            "These weights use positions only, as in factored attention. Add the visible colours.",
            name="left out the colours",
        ),
        Mistake(
            lambda *case: softmax(_logits(*case) - 1e9 * np.eye(len(case[3]))[case[4]]),
            "This stops the site from attending to itself. Here it may: only its colour is hidden.",
            name="forbade attending to itself",
        ),
        Mistake(
            lambda C, P, W, s, i: np.full(len(s), 1 / len(s)),
            "Every weight is the same. Did you set `x[i]` to zero? It keeps its position, `P[i]`.",
            name="erased the position too",
        ),
        Mistake(
            lambda C, P, W, s, i: softmax(_logits(C, P, W, s, i) / np.sqrt(len(W))),
            "Transformers do divide the logits by √d. Here that factor is already part of `W`.",
            name="divided by √d",
        ),
        Mistake(
            _logits,
            "These are the right logits. Now take their softmax.",
            name="gave logits for weights",
        ),
    ),
)


def _numbers_to_store(T: int, q: int) -> Exercise:
    pairs, entries = T * (T - 1) // 2, q * (q + 1) // 2
    slips = {
        "counted the full model": (
            pairs * q * q,
            "That is the full Potts model, with a table for each pair. Here all share one.",
        ),
        "multiplied the counts": (
            pairs * entries,
            "This multiplies the two counts. `A` and `U` are stored apart, so add them.",
        ),
        "used no symmetry": (
            T * T + q * q,
            "This counts every entry of `A` and `U`. Use their symmetry, and `A_ii = 0`.",
        ),
        "forgot that U is symmetric": (
            pairs + q * q,
            "`A` is right. But `U` is symmetric too, so not all its entries are free.",
        ),
        "left out the diagonal of U": (
            pairs + entries - q,
            "`U` has a diagonal, which is free. Only that of `A` is empty.",
        ),
        "forgot that A is symmetric": (
            2 * pairs + entries,
            "`U` is right. But `A` is symmetric too.",
        ),
        "counted the diagonal of A": (
            pairs + T + entries,
            "`U` is right. But the diagonal of `A` is zero.",
        ),
        "counted the fields": (
            pairs + entries + T * q,
            "This includes the fields. Count only `A` and `U`.",
        ),
    }
    return Exercise(
        truth=pairs + entries,
        praise=f"{pairs} position weights and {entries} colour entries. The full model needs "
        f"{pairs} × {q * q} = {pairs * q * q:,}.",
        mistakes=tuple(Mistake(*slip, name=name) for name, slip in slips.items()),
    )


numbers_to_store = _numbers_to_store(T=20, q=7)
# For saved notebooks that ask it. Here T²/2, which leaves out U, is the answer by accident.
count_couplings = _numbers_to_store(T=20, q=4)

near_the_floor = Exercise(
    truth=1100,
    praise="α = 11. Least squares needs eleven samples per weight to come within 10% of the floor.",
    mistakes=(
        Mistake(11, "That is α = M/T. The question asks for M.", name="gave α for M"),
        Mistake(
            1000,
            "This solves `1/α = 0.1`. The error above the floor is `1/(α − 1)` of it.",
            name="solved 1/α = 0.1",
        ),
        Mistake(
            110,
            "That is 10% more samples than sites, where the error is 11 times the floor.",
            name="added 10% to T",
        ),
        Mistake(
            1090,
            "That is right for the form with `M − 1` on top. The large-T form, which the question "
            "asks for, gives a few more.",
            name="used the finite-T form",
        ),
    ),
)


def _covariance_and_weights(rng: np.random.Generator) -> tuple[Array, Array]:
    sites = int(rng.integers(3, 7))
    covariance = np.linalg.inv(attention.gaussian_precision(sites, nu=4, seed=rng))
    return covariance.astype(float), rng.normal(size=sites - 1)


def _error(Sigma: Array, w: Array) -> float:
    v = np.append(1, -w)
    return float(v @ Sigma @ v)


regression_error = Exercise(
    truth=_error,
    inputs=_covariance_and_weights,
    examples=((np.array([[2.0, 1.0], [1.0, 2.0]]), np.array([0.5])),),
    praise="No test set is needed. The explorer's dots were computed in this way.",
    mistakes=(
        Mistake(
            lambda Sigma, w: _error(Sigma, -w),
            "This is the mean square of `x_0 + w·x`. The residual is the difference.",
            name="added the prediction",
        ),
        Mistake(
            lambda Sigma, w: Sigma[0, 0] + w @ Sigma[1:, 1:] @ w,
            "The cross term is missing. It is the only one through which a good `w` can help.",
            name="left out the cross term",
        ),
        Mistake(
            lambda Sigma, w: Sigma[0, 0] - w @ Sigma[0, 1:] + w @ Sigma[1:, 1:] @ w,
            "The cross term of a square comes twice.",
            name="halved the cross term",
        ),
        Mistake(
            lambda Sigma, w: _error(np.linalg.inv(Sigma), w),
            "This uses the precision matrix. Means of products come from the covariance itself.",
            name="used the precision matrix",
        ),
        Mistake(
            lambda Sigma, w: np.sqrt(_error(Sigma, w)),
            "That is the root of the mean square. Leave the root out.",
            name="took the root",
        ),
        Mistake(
            lambda Sigma, w: 1 / np.linalg.inv(Sigma)[0, 0],
            "That is the error of the best weights. Yours must depend on the given `w`.",
            name="gave the least error",
        ),
    ),
)

summary = Summary(__name__, omit=["count_couplings"])
