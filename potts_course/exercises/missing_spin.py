"""The predictions and exercises of lesson 01. Spoilers below."""

import numpy as np
from scipy.special import softmax

from potts_course.teaching.exercise import Exercise, Mistake
from potts_course.teaching.prediction import Prediction
from potts_course.teaching.summary import Summary
from utils import potts
from utils.validation import Array, IntArray

both_ends_up = Prediction(
    "Both ends point up. How likely is the middle spin to point up too?",
    {
        "1/2": "That is the answer if you know nothing about the ends. But you have seen them, "
        "and each pulls the middle spin its own way.",
        "3/4": "That is what one neighbour alone gives: odds of 3 to 1. There are two neighbours.",
        "6/7": "That adds the two odds, 3 + 3 to 1. Each bond is a factor in the weight, so what "
        "should happen to the odds?",
        "9/10": "Each neighbour multiplies the odds by 3, which makes 9 to 1.",
        "1": "The spins prefer to agree; they are not forced to. Every configuration has a "
        "positive weight, so even the worst one turns up sometimes.",
    },
    answer="9/10",
)

distant_coupling = Prediction(
    "Five sites are all coupled to each other. You see every colour but that of site 2. Now the "
    "table between sites 0 and 1 is made ten times stronger. What happens to your prediction for "
    "site 2, given the same four colours?",
    {
        "It stays the same, because site 2 is not in that pair": "The table gives every "
        "candidate for site 2 the same extra factor, which cancels.",
        "It changes, because the partition function Z changes": "Z does change. But it divides "
        "every candidate for the missing colour alike, so it cannot favour one.",
        "It changes, because sites 0 and 1 both influence site 2": "They do, through their "
        "colours, and you have seen those. The table changes how often those colours turn up, "
        "but not what follows once they have.",
        "It stays the same, because scaling a table changes no probability": "It does stay the "
        "same, but for another reason. Scaling changes the joint a great deal: only adding a "
        "constant is free.",
    },
    answer="It stays the same, because site 2 is not in that pair",
)

terms_to_normalise = Prediction(
    "A model has T = 100 sites and q = 21 colours. Three of the sites are hidden, and you see "
    "the other 97. How many weights must you add up to normalise your forecast for the three?",
    {
        "21¹⁰⁰": "That is Z. It divides every candidate alike, so it cancels, as it did for one "
        "hidden site.",
        "21³": "One for each way to fill the blanks. The 97 sites that you see add no terms.",
        "3 × 21": "That predicts each hidden site from all the others. But two of those others "
        "are hidden as well, so you must try their colours together.",
        "21": "That is for one hidden site. Now a candidate is a colour for each of the three.",
    },
    answer="21³",
)

five_neighbours = Exercise(
    truth=27 / 28,
    praise="Four factors of 3 and one of 1/3 make odds of 27 to 1.",
    mistakes=(
        Mistake(
            3**1.5 / (3**1.5 + 1),
            "This uses `K` where the odds have `2K`. Flipping the spin takes its exponent from "
            "`+K × sum` to `−K × sum`, and the difference is twice as large.",
            name="used K for 2K",
        ),
        Mistake(
            81 / 82,
            "This leaves out the neighbour that points down. It pulls too.",
            name="left out a neighbour",
        ),
        Mistake(
            243 / 244,
            "That is for five neighbours that point up. The fifth divides the odds by 3.",
            name="took all five to be up",
        ),
        Mistake(
            26 / 27,
            "Odds of 27 to 1 make 28 parts in all. The spin points down in 1 of 28, not 1 of 27.",
            name="took odds of 27 for 27 parts",
        ),
        Mistake(
            9 / 10,
            "Those are odds of 3 + 3 + 3 to 1. Each neighbour multiplies the odds.",
            name="added the odds",
        ),
        Mistake(
            4 / 5,
            "That is the share of neighbours that point up. Compare two weights.",
            name="counted votes",
        ),
        Mistake(
            1 / 28,
            "That is the probability that the spin points down.",
            name="gave the other direction",
        ),
        Mistake(27, "Those are the odds. Turn them into a probability.", name="gave the odds"),
    ),
)


def _model_and_site(rng: np.random.Generator) -> tuple[potts.PottsModel, IntArray, int]:
    sites, q = int(rng.integers(3, 6)), int(rng.integers(2, 5))
    model = potts.random_model(sites, q, seed=rng)
    return model, rng.integers(q, size=sites), int(rng.integers(sites))


def _parameters(rng: np.random.Generator) -> tuple[Array, Array, IntArray, int]:
    model, s, i = _model_and_site(rng)
    return model.fields, model.couplings, s, i


_THREE_SITES = potts.PottsModel(
    np.array([[0, 0], [0.5, 0], [0, 0]]), potts.chain(3, np.array([[1, 2], [4, 8]])).couplings
)


def _pull(J: Array, s: IntArray, i: int) -> Array:
    """Row j is J_ij(., s_j)."""
    return J[i, np.arange(len(s)), :, s]


scores = Exercise(
    truth=lambda h, J, s, i: h[i] + _pull(J, s, i).sum(axis=0),
    inputs=_parameters,
    examples=((_THREE_SITES.fields.copy(), _THREE_SITES.couplings.copy(), np.array([0, 0, 1]), 1),),
    canonical=lambda z, *_: z - z.mean(),  # a softmax cannot see a constant
    praise="One field and one column of each table: that is all a conditional needs.",
    mistakes=(
        Mistake(
            lambda h, J, s, i: _pull(J, s, i).sum(axis=0),
            "The couplings are right, but the field is missing, or is one number. Add the whole "
            "row `h[i]`.",
            name="left out the field",
        ),
        Mistake(
            lambda h, J, s, i: h[i] + _pull(J.swapaxes(2, 3), s, i).sum(axis=0),
            "This reads each table the wrong way round. In `J[i, j, a, b]`, `a` is the colour at "
            "site `i` and `b` the colour at site `j`, so you need a column and not a row.",
            name="read a row for a column",
        ),
        Mistake(
            lambda h, J, s, i: h[i] + _pull(J, s, i)[i:].sum(axis=0),
            "This takes only the sites `j > i`. The joint lists each pair once, but site `i` "
            "belongs to pairs on both sides of it.",
            name="used one side only",
        ),
        Mistake(
            lambda h, J, s, i: h[i] + _pull(J, s, i)[:i].sum(axis=0),
            "This takes only the sites `j < i`. Those after site `i` are coupled to it too.",
            name="used the earlier sites only",
        ),
        Mistake(
            lambda h, J, s, i: h[i] + _pull(J, s, i)[max(i - 1, 0) : i + 2].sum(axis=0),
            "This takes only the sites next to `i`. That would do for a chain, but here every "
            "pair has a table.",
            name="used adjacent sites only",
        ),
        Mistake(
            lambda h, J, s, i: (h[i] + _pull(J, s, i).sum(axis=0))[s[i]],
            "This is the score of the one colour `s[i]`, which is meant to be hidden. Return the "
            "scores of all `q` candidates.",
            name="scored one colour only",
        ),
        Mistake(
            lambda h, J, s, i: h[i],
            "Your scores differ from `h[i]` by a constant at most, so the couplings have no "
            "effect. Site `j` adds the column `J[i, j, :, s[j]]`, with one entry for each colour.",
            name="gave every colour the same pull",
        ),
        Mistake(
            lambda h, J, s, i: h[i] + J[i].sum(axis=(0, 2)),
            "This adds up every column of each table. Site `j` shows the colour `s[j]`, and only "
            "that column counts.",
            name="ignored the colours seen",
        ),
        Mistake(
            lambda h, J, s, i: h[i] + 2 * _pull(J, s, i).sum(axis=0),
            "This counts each pair twice. `J[i, j]` and `J[j, i]` are one table, stored twice.",
            name="counted each pair twice",
        ),
        Mistake(
            lambda h, J, s, i: h[i] + _pull(J, s, i).sum(axis=0) / 2,
            "This halves the couplings. A half is needed only in a sum that meets each pair "
            "twice. Here each neighbour of `i` comes up once.",
            name="halved the couplings",
        ),
        Mistake(
            lambda h, J, s, i: potts.PottsModel(h, J).conditionals([s])[0, i],
            "These are the probabilities, and they are right. Stop one step earlier, before the "
            "softmax, and return the scores.",
            name="gave probabilities for scores",
        ),
    ),
)


def _joint_table(rng: np.random.Generator) -> tuple[Array, IntArray, int]:
    model, s, i = _model_and_site(rng)
    sites, q = model.fields.shape
    return potts.exact_distribution(model)[1].reshape((q,) * sites), s, i


def _candidates(joint: Array, s: IntArray, i: int) -> Array:
    return joint[(*s[:i], slice(None), *s[i + 1 :])]


def _marginal(joint: Array, i: int) -> Array:
    return np.moveaxis(joint, i, 0).reshape(len(joint), -1).sum(axis=1)


from_the_joint = Exercise(
    truth=lambda joint, s, i: _candidates(joint, s, i) / _candidates(joint, s, i).sum(),
    inputs=_joint_table,
    examples=((np.array([[0.1, 0.2], [0.3, 0.4]]), np.array([1, 0]), 1),),
    praise="You read only q entries of the table, and their overall scale did not matter.",
    mistakes=(
        Mistake(
            _candidates,
            "These are the right entries, but they are joint probabilities and do not sum to 1. "
            "Divide by their sum.",
            name="did not normalise",
        ),
        Mistake(
            lambda joint, s, i: _marginal(joint, i),
            "This sums over the other sites, which gives the marginal of site `i`. A conditional "
            "holds them fixed at the colours in `s`.",
            name="gave the marginal",
        ),
        Mistake(
            lambda joint, s, i: _candidates(joint, s, i) / _marginal(joint, i),
            "This is the probability of the rest, given site `i`. For the other way round, divide "
            "by the probability of the rest, which is the sum of your `q` entries.",
            name="conditioned the wrong way round",
        ),
        Mistake(
            lambda joint, s, i: joint[tuple(s)] / _candidates(joint, s, i).sum(),
            "This is the probability of the one colour `s[i]`. Return all `q` of them.",
            name="gave one colour only",
        ),
        Mistake(
            lambda joint, s, i: softmax(_candidates(joint, s, i)),
            "These entries are weights already, and not scores. Just divide by their sum.",
            name="took a softmax of weights",
        ),
    ),
)

summary = Summary(__name__)
