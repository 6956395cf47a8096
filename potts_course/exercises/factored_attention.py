"""The predictions and exercises of lesson 03. Spoilers below."""

import numpy as np
from scipy.special import softmax

from potts_course.teaching.exercise import Exercise, Mistake
from potts_course.teaching.prediction import Prediction
from potts_course.teaching.summary import Summary
from utils import potts
from utils.validation import Array

two_sites = Prediction(
    "There are two sites and two colours. Each site gives all its attention to the other, there "
    "are no biases, and U is ln 3 times the identity. How likely is a hidden site to have its "
    "neighbour's colour?",
    {
        "1/2": "That is for U = 0. The identity treats the colours alike, but it does tell "
        "same from different.",
        "3/4": "The neighbour's colour scores ln 3, and the other 0: odds of 3 to 1.",
        "9/10": "That counts the pair twice, once for A₀₁ and once for A₁₀. The hidden site uses "
        "only its own row of A.",
        "1": "All its attention goes to one site, but attention only supplies scores. A softmax "
        "of finite scores is never certain.",
    },
    answer="3/4",
)

any_factors = Prediction(
    "You pick A (with a zero diagonal) and U at random, with three colours. Each site gets a "
    "positive conditional that sums to 1. Are these the conditionals of some joint distribution?",
    {
        "Yes, because positive conditionals always fix a joint": "Lesson 02 showed that a joint "
        "can be rebuilt from its own conditionals. It assumed that there was a joint to begin "
        "with.",
        "Yes, because the scores have the Potts form": "Each site's scores do, taken alone. But "
        "a Potts model has one table for each pair, and both of its sites must use it.",
        "No, because some of the weights in A are negative": "A negative weight only flips the "
        "sign of a table. The A that we have just used has one, and it gave a Potts model.",
        "No, because two sites can disagree about their pair": "Site i predicts with one table "
        "and site j with another, and nothing makes the two agree.",
    },
    answer="No, because two sites can disagree about their pair",
)

higher_logit = Prediction(
    "A hidden site uses ordinary attention. Site 0 changes to a colour whose key gets a higher "
    "logit. Site 3 keeps its colour and its logit. What happens to the size of site 3's "
    "contribution to the scores?",
    {
        "It gets smaller": "The weights sum to 1, so what site 0 gains, the others lose. How "
        "much site 3 matters now depends on the colour of site 0.",
        "It stays as it was": "It would in a Potts model, where each neighbour adds a term of "
        "its own. Here site 3's logit stays, but its weight is that logit's share of a sum over "
        "all the neighbours.",
        "It gets larger": "A higher logit does not buy more attention in total. The weights "
        "always sum to 1.",
        "That depends on U": "U decides what site 3 says, and its colour has not changed. What "
        "changes is the weight by which that is multiplied.",
    },
    answer="It gets smaller",
)

three_voters = Exercise(
    truth=9 / 13,
    praise="The weights are 9, 1 and 3. Even the colour that nobody shows keeps a chance.",
    mistakes=(
        Mistake(
            2 / 3,
            "That is the share of the votes. The shares make scores: take a softmax.",
            name="counted votes",
        ),
        Mistake(
            3 / 4,
            "That leaves green out. No neighbour shows it, so its score is 0, and its weight is "
            "`exp(0) = 1`.",
            name="left out the unseen colour",
        ),
        Mistake(
            729 / 757,
            "That counts the votes without their weight, `A = 1/3`.",
            name="left out the weights",
        ),
        Mistake(3 / 13, "That is the probability of blue.", name="gave the other colour"),
        Mistake(
            9 / 4, "Those are the odds. Red's weight belongs in the sum too.", name="gave the odds"
        ),
    ),
)


def _factors(rng: np.random.Generator) -> tuple[Array, Array]:
    sites, q = int(rng.integers(2, 5)), int(rng.integers(2, 4))
    return rng.normal(size=(sites, sites)) * (1 - np.eye(sites)), rng.normal(size=(q, q))


effective_tensor = Exercise(
    truth=potts.factored_couplings,
    inputs=_factors,
    examples=((np.array([[0.0, 1], [10, 0]]), np.array([[1.0, 2], [3, 4]])),),
    praise="This tensor is all that the predictions ever see of A and U.",
    mistakes=(
        Mistake(
            np.kron,
            "`np.kron` lays the right tables out as one large matrix. We want four axes.",
            name="made one large matrix",
        ),
        Mistake(
            lambda A, U: np.kron(A, U).reshape(A.shape + U.shape),
            "Reshaping `np.kron` scrambles the entries, since its axes run `i, a, j, b`.",
            name="reshaped np.kron",
        ),
        Mistake(
            lambda A, U: np.einsum("ij,ab->iajb", A, U),
            "The axes are in the order `i, a, j, b`. Put both sites first.",
            name="mixed up the axes",
        ),
        Mistake(
            lambda A, U: potts.factored_couplings(A, U.T),
            "`U` is transposed. Its row is the candidate `a`, and its column the neighbour's `b`.",
            name="transposed U",
        ),
        Mistake(
            lambda A, U: potts.factored_couplings(A.T, U),
            "`A` is transposed. Its row is the site `i` that is being predicted.",
            name="transposed A",
        ),
        Mistake(
            lambda A, U: np.multiply.outer(U, A).T,
            "Both `A` and `U` are transposed, as `.T` reverses all four axes. The order is "
            "`i, j, a, b`.",
            name="transposed both factors",
        ),
        Mistake(
            np.add.outer,
            "The axes are right, but the weight must multiply the table.",
            name="added the factors",
        ),
        Mistake(
            lambda A, U: np.multiply.outer(U, A),
            "The colour axes come first. Swap the factors.",
            name="put the colours first",
        ),
    ),
)


def _logits(rng: np.random.Generator) -> tuple[Array]:
    return (rng.normal(size=(rng.integers(3, 6),) * 2),)


def _masked(logits: Array, fill: float = -np.inf) -> Array:
    return np.where(np.eye(len(logits), dtype=bool), fill, logits)


def _lost_keepdims(*, in_sum: bool, in_max: bool, max_before_mask: bool) -> Mistake:
    """A softmax written by hand, in which a sum or a maximum is lined up with the columns."""

    def answer(logits: Array) -> Array:
        largest = (logits if max_before_mask else _masked(logits)).max(axis=1, keepdims=not in_max)
        weights = np.exp(_masked(logits) - largest)
        return weights / weights.sum(axis=1, keepdims=not in_sum)

    lost = " and ".join(["the maximum"] * in_max + ["the sum"] * in_sum)
    message = (
        "NumPy lines an array of shape `(T,)` up with the columns, so column `j` gets the number "
        f"that was meant for row `j`. Give {lost} `keepdims=True`."
    )
    return Mistake(answer, message, name="left out keepdims")


position_weights = Exercise(
    truth=lambda logits: softmax(_masked(logits), axis=1),
    inputs=_logits,
    examples=((np.log([[5, 1, 3], [1, 5, 1], [4, 1, 5]]),),),
    praise="No site can see its own colour, and each has one unit of attention to share out.",
    mistakes=(
        Mistake(
            lambda logits: softmax(logits, axis=1),
            "The diagonal is not masked, so each site can read the colour it is meant to guess.",
            name="left out the mask",
        ),
        Mistake(
            lambda logits: softmax(_masked(logits, 0), axis=1),
            "A logit of 0 gives a weight of `exp(0) = 1`. To get zero, use `-np.inf`.",
            name="masked with 0",
        ),
        Mistake(
            lambda logits: np.full(logits.shape, np.nan),
            "Every weight is NaN. Did you multiply `np.eye` by infinity? Its zeros then give "
            "0 × ∞. Put `-np.inf` in place with `np.where`.",
            name="multiplied 0 by infinity",
        ),
        Mistake(
            lambda logits: _masked(softmax(logits, axis=1), 0),
            "This masks after the softmax, so the rows no longer sum to 1. Mask first.",
            name="masked after the softmax",
        ),
        Mistake(
            lambda logits: softmax(_masked(logits), axis=0),
            "The columns sum to 1. It is each row that must: use `axis=1`.",
            name="normalised the columns",
        ),
        Mistake(
            lambda logits: softmax(_masked(logits)),
            "The whole matrix sums to 1. Give the softmax `axis=1`.",
            name="normalised the whole matrix",
        ),
        Mistake(
            lambda logits: (weights := np.exp(_masked(logits))) / weights.sum(axis=1),
            "This divides column `j` by the sum of row `j`. A sum of shape `(T,)` lines up with "
            "the columns, and in a square matrix NumPy cannot warn you. Add `keepdims=True`.",
            name="left out keepdims",
        ),
        *(
            _lost_keepdims(in_sum=in_sum, in_max=in_max, max_before_mask=before)
            for in_sum, in_max in [(True, False), (False, True), (True, True)]
            for before in (False, True)
        ),
        Mistake(
            lambda logits: np.exp(_masked(logits)),
            "The mask is right. Now divide each row by its sum.",
            name="did not normalise",
        ),
        Mistake(
            lambda logits: _masked(logits, 0) / _masked(logits, 0).sum(axis=1, keepdims=True),
            "This divides the logits themselves by their sum. Exponentiate them first.",
            name="did not exponentiate",
        ),
    ),
)

# Older copies of the lesson ask this.
moved_colour = Prediction(
    "A factored layer gives weight 0.4 to the next site and 0.1 to a distant one. In a new sample "
    "a rare, telling colour turns up at the distant site. What weight does that site get now?",
    {
        "More than 0.1": "Ordinary attention could do that. But look at what A depends on.",
        "Still 0.1": "A is a table of positions. The colour changes the message, through U, but "
        "never the weight.",
        "It depends on U": "U decides what the distant site says. How loudly it is heard is up "
        "to A alone.",
    },
    answer="Still 0.1",
)

summary = Summary(__name__, omit=["moved_colour"])
