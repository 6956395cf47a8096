"""The predictions and exercises of lesson 02. Spoilers below."""

import numpy as np

from potts_course.teaching.exercise import Exercise, Mistake
from potts_course.teaching.prediction import Prediction
from potts_course.teaching.summary import Summary
from utils import potts
from utils.validation import Array

training_loss = Prediction(
    "We minimise the loss on 500 samples. Then we score both the fitted model and the true model "
    "on those same 500 samples. Which has the lower loss?",
    {
        "The true model": "It is the best model for fresh samples. But the fit was free to "
        "choose the true parameters, and it chose whatever did best on these 500.",
        "They tie": "They would with unlimited data. In 500 samples some patterns are a little "
        "too common by chance, and only one of the two models can adapt to that.",
        "Either one, by chance": "Chance decides how wide the gap is, but not who wins. The "
        "truth is one of the models that the fit tried to beat, on these very samples.",
        "The model that we fitted": "It has learned the accidents of this sample along with the "
        "rule.",
    },
    answer="The model that we fitted",
)

hundredfold_data = Prediction(
    "You go from 1,000 samples to 100,000. What happens to the typical error of a fitted "
    "conditional probability?",
    {
        "It falls about 100-fold": "That is how the variance of a mean falls. The error is its "
        "square root.",
        "It falls about 10-fold": "Like the error of any mean of M independent things, it goes "
        "as 1/√M.",
        "It soon levels off": "It would, if avoiding Z left a bias that no data could remove. "
        "But this loss aims at the same truth as the likelihood does. Section 2 shows why.",
    },
    answer="It falls about 10-fold",
)

sum_of_products = Prediction(
    "For each of the eight configurations of the three-spin chain, multiply its three true "
    "conditionals together. Then add up the eight products. What do you get?",
    {
        "Less than 1": "Each factor is below 1, but there are eight products. Try the two "
        "aligned configurations, whose conditionals are 3/4, 9/10 and 3/4.",
        "Exactly 1": "That holds for independent spins, and for the chain rule, where each "
        "factor looks only backwards. Here spin 1 is predicted from spin 2, and spin 2 from spin "
        "1.",
        "More than 1": "Each bond is used twice, once from each end, so the configurations that "
        "it favours are rewarded twice.",
    },
    answer="More than 1",
)


def _predictions(rng: np.random.Generator) -> tuple[Array, Array, int, int]:
    sites, q = int(rng.integers(3, 5)), int(rng.integers(2, 4))
    samples = rng.integers(q, size=(rng.integers(5, 8), sites))
    p = potts.random_model(sites, q, seed=rng).conditionals(samples)
    i, j = rng.choice(sites, size=2, replace=False).tolist()
    return potts.one_hot(samples, q), p, i, j


def _one_way(x: Array, p: Array, i: int, j: int) -> Array:
    """What the prediction of site i alone contributes to dL/dJ_ij."""
    return (p - x)[:, i].T @ x[:, j] / x[..., 0].size


def _both_ways(x: Array, p: Array, i: int, j: int) -> Array:
    return _one_way(x, p, i, j) + _one_way(x, p, j, i).T


table_gradient = Exercise(
    truth=_both_ways,
    inputs=_predictions,
    examples=((np.array([[[1.0, 0], [0, 1]]]), np.array([[[0.8, 0.2], [0.4, 0.6]]]), 0, 1),),
    praise="Predicted pair counts minus observed pair counts, from both ends of the pair.",
    mistakes=(
        Mistake(
            _one_way,
            "This is the part from predicting site `i`. The same table helps to predict site `j`.",
            name="used one end of the pair",
        ),
        Mistake(
            lambda x, p, i, j: 2 * _one_way(x, p, i, j),
            "This doubles the part from site `i`. The part from site `j` is a different table: it "
            "uses the error of site `j`.",
            name="doubled one end",
        ),
        Mistake(
            lambda x, p, i, j: _one_way(x, p, i, j) + _one_way(x, p, j, i),
            "The part from site `j` needs a transpose. Rows must be the colour at `i` in both.",
            name="left out a transpose",
        ),
        Mistake(
            lambda *case: _one_way(*case) + _one_way(*case).T,
            "This adds the part from site `i` to its own transpose. The second part has the error "
            "of site `j`, and the colour of site `i`.",
            name="used one site's error twice",
        ),
        Mistake(
            lambda x, p, i, j: (p[:, i].T @ p[:, j] - x[:, i].T @ x[:, j]) / x[..., 0].size,
            "This multiplies two predictions. While one site is predicted the other is seen, so "
            "each error is paired with an `x`.",
            name="paired two predictions",
        ),
        Mistake(
            lambda *case: -_both_ways(*case),
            "The sign is reversed. This is the way downhill, and the gradient points uphill: "
            "predicted minus observed.",
            name="reversed the sign",
        ),
        Mistake(
            lambda x, *rest: _both_ways(x, *rest) * x.shape[1],
            "This divides by `M` alone. The loss is a mean over sites too.",
            name="divided by M alone",
        ),
        Mistake(
            lambda x, *rest: _both_ways(x, *rest) * x[..., 0].size,
            "This is the gradient of the total loss. Divide by `M × T`.",
            name="gave the total, not the mean",
        ),
        Mistake(
            lambda *case: _both_ways(*case).T,
            "The table is transposed. Its rows are the colour at site `i`.",
            name="transposed the table",
        ),
    ),
)

two_steps = Exercise(
    truth=3 / 2,
    praise="Two conditionals gave you a ratio of joint probabilities, and Z never came up.",
    mistakes=(
        Mistake(
            6 / 35,
            "This multiplies the probabilities 1/5 and 6/7. Each step is a ratio: the conditional "
            "of the new colour over that of the old.",
            name="multiplied probabilities, not ratios",
        ),
        Mistake(
            2 / 3,
            "That is p(0, 0) / p(1, 1). Each ratio should be new over old.",
            name="turned the ratio upside down",
        ),
        Mistake(
            1 / 8,
            "This takes the second step with x still at 0. After the first step, x is 1.",
            name="did not update x",
        ),
        Mistake(
            3,
            "The ratios 1/2 and 6 both change y, and so make no walk. Change x first.",
            name="changed y twice",
        ),
        Mistake(
            3 / 4,
            "This multiplies all three ratios. The walk has two steps, and one number is spare.",
            name="used all three numbers",
        ),
        Mistake(
            25 / 4,
            "This adds the two steps, 1/4 and 6. Ratios along a walk multiply.",
            name="added the ratios",
        ),
        Mistake(
            1 / 4,
            "That is the first step, to (1, 0). Multiply by the ratio for the second.",
            name="took only the first step",
        ),
        Mistake(
            6,
            "That is the second step alone. Multiply by the ratio for the first.",
            name="took only the second step",
        ),
    ),
)


def _joint_and_prefix(rng: np.random.Generator) -> tuple[Array, tuple[int, ...]]:
    sites, q = int(rng.integers(3, 5)), int(rng.integers(2, 4))
    joint = rng.dirichlet(np.ones(q**sites)).reshape((q,) * sites)
    return joint, tuple(rng.integers(q, size=rng.integers(1, sites)).tolist())


def _continuations(joint: Array, prefix: tuple[int, ...]) -> Array:
    """Rows are the next colour, and columns are all the ways to go on after it."""
    return joint[prefix].reshape(len(joint), -1)


def _normalised(weights: Array) -> Array:
    return weights / weights.sum()


next_colour = Exercise(
    truth=lambda *case: _normalised(_continuations(*case).sum(axis=1)),
    inputs=_joint_and_prefix,
    examples=((np.array([[[0.1, 0.2], [0.05, 0.15]], [[0.1, 0.1], [0.2, 0.1]]]), (0,)),),
    praise="You had to sum over every unseen site. In a large model that is as hard as Z.",
    mistakes=(
        Mistake(
            lambda *case: _continuations(*case).sum(axis=1),
            "This is the joint probability of the prefix and the next colour. Divide by its sum.",
            name="did not normalise",
        ),
        Mistake(
            lambda joint, prefix: _normalised(joint[prefix]),
            "This is the distribution of all the sites that are left. Keep the first of them, and "
            "sum over the others.",
            name="did not sum over the later sites",
        ),
        Mistake(
            lambda *case: _normalised(_continuations(*case).max(axis=1)),
            "This keeps only the likeliest way to go on. Any of them might occur, so add them up.",
            name="took the likeliest continuation",
        ),
        Mistake(
            lambda *case: _normalised(_continuations(*case)[:, 0]),
            "This holds the later sites at colour 0. They have not been seen, so sum over them.",
            name="fixed the unseen sites",
        ),
        Mistake(
            lambda joint, prefix: _normalised(joint[prefix].reshape(-1, len(joint)).sum(axis=0)),
            "This predicts the last site. Keep the first axis after the prefix, and sum the rest.",
            name="predicted the last site",
        ),
        Mistake(
            lambda joint, prefix: _continuations(joint.sum(tuple(range(len(prefix)))), ()).sum(1),
            "This sums over the prefix too. Those sites have been seen, so hold them fixed.",
            name="summed over the seen sites",
        ),
    ),
)

summary = Summary(__name__)
