"""The predictions and exercises of lesson 00. Spoilers below."""

import numpy as np
from scipy import special

from potts_course.teaching.exercise import Exercise, Mistake
from potts_course.teaching.prediction import Prediction
from potts_course.teaching.summary import Summary
from utils.validation import Array, IntArray

raised_scores = Prediction(
    "Three scores give the probabilities 1/2, 1/4 and 1/4. You add 100 to every score. What are "
    "the probabilities now?",
    {
        "1/2, 1/4 and 1/4": "Every weight grows by the same factor, and so does their sum.",
        "Nearly 1/3 each": "That would follow if we divided the scores themselves by their sum. "
        "But we exponentiate first. What does adding 100 do to each weight?",
        "Nearly 1, 0 and 0": "That is what multiplying the scores by 100 does, since it widens "
        "the gaps between them. Adding leaves the gaps as they were.",
    },
    answer="1/2, 1/4 and 1/4",
)

best_forecast = Prediction(
    "A source gives R half of the time, and G and B a quarter each. You must announce one forecast "
    "and keep it for many draws. Which forecast for (R, G, B) has the lowest mean loss?",
    {
        "(1, 0, 0)": "That wins most often, but the loss does not count wins. The first G to "
        "turn up costs −ln 0, which is infinite.",
        "(0.8, 0.1, 0.1)": "Leaning towards the favourite saves 0.47 nats on each R. But it "
        "costs 0.92 more on each G or B, and those are half of the draws.",
        "(1/2, 1/4, 1/4)": "The best forecast is the source itself. We shall prove it.",
        "(1/3, 1/3, 1/3)": "That is safe, and pays ln 3 every time. But you know something "
        "about this source, and the forecast throws it away.",
    },
    answer="(1/2, 1/4, 1/4)",
)


def _scores(rng: np.random.Generator) -> tuple[Array]:
    count, q = rng.integers(2, 5), rng.integers(2, 5)
    far_below = rng.random((count, q)) < 0.15
    return (
        rng.normal(size=(count, q)) + rng.choice([0, 1000], size=(count, 1)) - 3000 * far_below,
    )


def _weights(z: Array) -> Array:
    return np.exp(z - z.max(axis=1, keepdims=True))


def _normalised(weights: Array) -> Array:
    return weights / weights.sum(axis=1, keepdims=True)


softmax = Exercise(
    truth=lambda z: special.softmax(z, axis=1),
    inputs=_scores,
    examples=(
        (np.array([[0.0, 0, 0], [np.log(2), 0, 0]]),),
        (np.array([[1000.0, 1000, -2000], [-5000, -2000, -2000]]),),
    ),
    praise="Every row sums to 1, and scores of 1000 do no harm.",
    mistakes=(
        Mistake(
            lambda z: _normalised(np.exp(z)),
            "The formula is right, but `np.exp` overflows on scores near 1000. Adding a constant "
            "to a row changes nothing, so first subtract the row's largest score.",
            name="let exp overflow",
        ),
        Mistake(
            lambda z: np.exp(z) / np.exp(z).sum(),
            "Two things are left to do. Each row is a forecast of its own, so sum along `axis=1`. "
            "And `np.exp` overflows near 1000, so first subtract each row's largest score.",
            name="one sum for all rows, and an overflow",
        ),
        Mistake(
            lambda z: _weights(z) / np.exp(z).sum(axis=1, keepdims=True),
            "The maximum is subtracted above the line, but not below it. Compute the weights "
            "once, and divide them by their own sum.",
            name="shifted the numerator only",
        ),
        Mistake(
            _weights,
            "These weights are safe from overflow. Now divide each row by its sum.",
            name="did not normalise",
        ),
        Mistake(
            lambda z: _normalised(np.exp(z / z.max(axis=1, keepdims=True))),
            "Dividing the scores changes their differences, and so the probabilities. Only adding "
            "or subtracting a constant is free.",
            name="divided by the maximum",
        ),
        Mistake(
            lambda z: _normalised(np.exp(z - z.max())),
            "This subtracts one maximum from the whole array. A row far below it underflows to "
            "0/0. Give each row its own: `z.max(axis=1, keepdims=True)`.",
            name="took one maximum for all rows",
        ),
        Mistake(
            lambda z: special.softmax(z, axis=0),
            "This normalises each column. The colours run along `axis=1`.",
            name="normalised the columns",
        ),
        Mistake(
            lambda z: special.softmax(z),
            "This normalises the whole array at once. Each row is a forecast of its own, so "
            "work along `axis=1`.",
            name="normalised the whole array",
        ),
        Mistake(
            lambda z: _weights(z) / _weights(z).sum(),
            "The maximum is taken row by row, but the sum is not. Give it `axis=1` as well.",
            name="summed over the whole array",
        ),
        Mistake(
            lambda z: _normalised(np.exp(z - z.mean(axis=1, keepdims=True))),
            "Subtracting the mean, or the smallest score, still overflows if a row's scores lie "
            "far apart. Subtract the largest, and no exponent is above 0.",
            name="subtracted less than the maximum",
        ),
        Mistake(
            _normalised,
            "This divides the scores by their sum. Exponentiate them first.",
            name="did not exponentiate",
        ),
    ),
)

overconfident_coin = Exercise(
    truth=np.log(5 / 3),
    praise="That is what overconfidence costs on each toss, on top of the unavoidable ln 2.",
    mistakes=(
        Mistake(
            np.log(10 / 3),
            "That is the cross-entropy. Take away the coin's own entropy.",
            name="gave the cross-entropy",
        ),
        Mistake(
            0.9 * np.log(1.8) + 0.1 * np.log(0.2),
            "The two distributions have changed places. The mean is over the source, since the "
            "source decides what happens.",
            name="swapped source and forecast",
        ),
        Mistake(
            np.log(25 / 9),
            "Weight each term by its probability under the source, 1/2.",
            name="left out the weights",
        ),
        Mistake(
            np.log(5 / 9) / 2,
            "That is the term for heads. The sum has one for tails too.",
            name="left out tails",
        ),
        Mistake(
            np.log(5) / 2,
            "That is the term for tails. The one for heads is negative, and belongs in the sum.",
            name="left out heads",
        ),
        Mistake(
            np.log(2),
            "That is the coin's entropy, which even a perfect forecast pays. The KL is the rest.",
            name="gave the entropy",
        ),
        Mistake(
            np.log2(5 / 3),
            "That is in bits. We use natural logarithms, and nats.",
            name="used bits",
        ),
        Mistake(
            np.log10(5 / 3),
            "That uses logarithms to base 10. We use natural ones.",
            name="used base 10",
        ),
        Mistake(
            -np.log(5 / 3),
            "The ratio is upside down. A KL divergence is never negative.",
            name="turned the ratio upside down",
        ),
    ),
)


def _forecasts(rng: np.random.Generator) -> tuple[Array, IntArray]:
    count, q = rng.integers(3, 7), rng.integers(2, 5)
    return rng.dirichlet(np.ones(q), size=count), rng.integers(q, size=count)


def _given(p: Array, colours: IntArray) -> Array:
    return p[np.arange(len(p)), colours]


mean_loss = Exercise(
    truth=lambda p, s: -np.log(_given(p, s)).mean(),
    inputs=_forecasts,
    examples=((np.array([[0.5, 0.25, 0.25], [0.1, 0.1, 0.8]]), np.array([0, 1])),),
    praise="Every fit in the next four lessons minimises this number.",
    mistakes=(
        Mistake(
            lambda p, s: np.log(_given(p, s)).mean(),
            "The minus sign is missing.",
            name="lost the minus sign",
        ),
        Mistake(
            lambda p, s: -np.log(_given(p, s)).sum(),
            "This is the total. Take the mean.",
            name="gave the total, not the mean",
        ),
        Mistake(
            lambda p, s: -np.log(_given(p, s)),
            "These are the `M` losses, and they are right. Return their mean.",
            name="gave every loss, not the mean",
        ),
        Mistake(
            lambda p, s: -(_given(p, s) * np.log(_given(p, s))).mean(),
            "This weights each loss by its probability. The draws do that for you: a likely "
            "colour turns up in more of them. Take a plain mean.",
            name="weighted the losses",
        ),
        Mistake(
            lambda p, s: -np.log(p).mean(),
            "This charges for every colour. Each forecast pays only for the one that came.",
            name="ignored the outcomes",
        ),
        Mistake(
            lambda p, s: -np.log(_given(p, s).mean()),
            "This takes the mean before the logarithm. Each draw pays its own −ln p.",
            name="took the mean before the log",
        ),
        Mistake(
            lambda p, s: -np.log(_given(p, s)).sum() / p.size,
            "This divides by `M × q`. After picking one colour in each row there are `M` terms.",
            name="divided by M × q",
        ),
        Mistake(
            lambda p, s: -np.log(p[:, s]).mean(),
            "`p[:, colours]` pairs every forecast with every outcome. Row `m` needs only "
            "`colours[m]`.",
            name="paired every row with every outcome",
        ),
        Mistake(
            lambda p, s: -np.log(p.max(axis=1)).mean(),
            "This scores each forecast on its own favourite. Use the colour that came.",
            name="scored the favourite",
        ),
        Mistake(
            lambda p, s: -np.log2(_given(p, s)).mean(),
            "That is in bits. Use `np.log`.",
            name="used bits",
        ),
    ),
)

summary = Summary(__name__)
