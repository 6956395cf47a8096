"""The predictions and exercises of lesson 10. Spoilers below."""

import numpy as np
from scipy.special import expit, softmax

from potts_course.teaching.exercise import Exercise, Mistake
from potts_course.teaching.prediction import Prediction
from potts_course.teaching.summary import Summary
from utils import transitions
from utils.validation import Array

lowest_point = Prediction(
    "With few sentences the lowest point of the loss is positional, and with many it is semantic. "
    "How does it get from one to the other as sentences are added?",
    {
        "It jumps from one to the other, with nothing in between": "A second well forms, deepens, "
        "and overtakes the first. They never meet.",
        "It slides through mixtures of the two": "The teacher is a mixture, so this is tempting. "
        "But the student has one number per token. Mixed in that number, position and content "
        "blur each other.",
        "It shrinks to Q = 0, and grows out the other way": "At Q = 0 the student has learned "
        "nothing. More data makes the positional solution more worth its penalty, not less.",
    },
    answer="It jumps from one to the other, with nothing in between",
)

larger_dimension = Prediction(
    "At each α, count the share of data sets on which the semantic start ends lower. What happens "
    "to that curve as d grows from 50 to 400?",
    {
        "It keeps its shape, and moves far to the right": "A longer Q does need more sentences. "
        "But α = M/d already allows for that: eight times the dimension gets eight times the data.",
        "It keeps its shape and its place": "The mean gap does stay about the same. But the share "
        "also depends on how widely data sets scatter about that mean.",
        "It grows steeper, and stays in about the same place": "The loss over d averages over more "
        "sentences, so luck decides the winner in an ever narrower range of α.",
    },
    answer="It grows steeper, and stays in about the same place",
)

random_start = Prediction(
    "At α = 2 the semantic well is clearly the deeper one. You train from a small random Q, "
    "knowing nothing of the teacher. How often do you end in that well?",
    {
        "Nearly always": "That would be so if training could compare the wells. It feels only "
        "the slope where it stands, and the positional well is still a local minimum.",
        "Sometimes, but mostly not": "Near Q = 0 the loss falls faster in the positional "
        "direction. Depth does not decide where you land.",
        "Never, in any number of tries": "A random Q has only a small overlap with the teacher. "
        "But the gradient can amplify a small overlap, and sometimes it does.",
    },
    answer="Sometimes, but mostly not",
)

weight_on_first = Exercise(
    truth=lambda h: softmax(np.outer(h, h), axis=1)[:, 0],
    inputs=lambda rng: (rng.normal(size=2),),
    examples=((np.array([1.0, 0.0]),),),
    alternatives=(lambda h: tuple(expit(h * (h[0] - h[1]))),),  # `return first, second`
    praise="Two sigmoids are the whole matrix. That is why we can afford a thousand fits.",
    mistakes=(
        Mistake(
            lambda h: softmax(np.outer(h, h), axis=1).diagonal(),
            "These are the weights that each token gives itself. Row 2 should give its weight on "
            "token 1.",
            name="gave the diagonal",
        ),
        Mistake(
            lambda h: expit(-h * (h[0] - h[1])),
            "These are the weights on token 2. Check the sign of the difference.",
            name="gave the weights on token 2",
        ),
        Mistake(
            lambda h: softmax(np.outer(h, h), axis=1)[0],
            "This is the first row. We want the first column: one weight from each row.",
            name="gave a row for a column",
        ),
        Mistake(
            lambda h: expit(h * h[0]),
            "This uses only the logit of token 1. A softmax of two logits is the sigmoid of "
            "their difference.",
            name="used one logit only",
        ),
        Mistake(
            lambda h: softmax(np.outer(h, h))[:, 0],
            "This normalises all four entries together. Each row has a softmax of its own.",
            name="normalised the whole matrix",
        ),
    ),
)

crossing_by_hand = Exercise(
    truth=1.1875,
    praise="The gap must climb 1.5 of its 4 units, so it crosses 3/8 of the way along.",
    mistakes=(
        Mistake(
            1.25,
            "That is the midpoint. The gap starts nearer to zero than it ends.",
            name="took the midpoint",
        ),
        Mistake(
            1.3125, "This goes 3/8 of the way from the wrong end.", name="went from the wrong end"
        ),
        Mistake(
            0.375,
            "That is the fraction of the way. Turn it into a value of α.",
            name="gave the fraction",
        ),
        Mistake(
            1.375,
            "The fraction is right, but the two alphas are 0.5 apart, not 1.",
            name="forgot the spacing",
        ),
        Mistake(
            0.1875,
            "That is the distance from the first α. Add that α.",
            name="left out the first α",
        ),
        Mistake(
            1.75,
            "The rise is 2.5 − (−1.5) = 4 units. This takes it as 2.5 − 1.5.",
            name="subtracted the gaps' sizes",
        ),
    ),
)


def _paired_losses(rng: np.random.Generator) -> tuple[Array, Array]:
    luck = rng.normal(loc=5, size=int(rng.integers(4, 9)))
    return luck + rng.normal(scale=0.3, size=len(luck)), luck


def _standard_error(runs: Array) -> Array:
    return transitions.mean_and_error(runs)[1]


gap_error = Exercise(
    truth=lambda positional, semantic: _standard_error(positional - semantic),
    inputs=_paired_losses,
    examples=((np.array([3.0, 9.0]), np.array([2.0, 6.0])),),
    praise="Subtracting first removes the luck that the two runs on a data set share.",
    mistakes=(
        Mistake(
            lambda positional, semantic: np.hypot(*map(_standard_error, (positional, semantic))),
            "This treats the two losses as independent. They come from the same data set, and "
            "rise and fall together. Subtract first.",
            name="treated pairs as independent",
        ),
        Mistake(
            lambda positional, semantic: np.std(positional - semantic, ddof=1),
            "That is the scatter of one data set's gap. The mean of `n` is `√n` times steadier.",
            name="gave the scatter",
        ),
        Mistake(
            lambda positional, semantic: np.std(positional - semantic) / np.sqrt(len(semantic)),
            "Only `ddof=1` is missing. The mean came from the same numbers, so the variance is "
            "divided by `n − 1`.",
            name="left out ddof=1",
        ),
        Mistake(
            lambda positional, semantic: np.std(positional - semantic, ddof=1) / len(semantic),
            "This divides by `n`. It is the variance that falls as `1/n`, so divide by `√n`.",
            name="divided by n",
        ),
        Mistake(
            lambda positional, semantic: _standard_error(abs(positional - semantic)),
            "This drops the sign of each gap. The sign says which start won, so keep it.",
            name="dropped the gaps' signs",
        ),
    ),
)

summary = Summary(__name__)
