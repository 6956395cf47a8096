"""The predictions and graded steps of the protein lab. Spoilers below.

Copies of the lab that are already handed out are marked by these steps too. So the random inputs
and the credits stay as they are, and a mistake that is added here is named but earns nothing.
"""

import numpy as np
from scipy.special import entr

from potts_course.teaching.exercise import Exercise, Mistake
from potts_course.teaching.hand_in import HandIn
from potts_course.teaching.prediction import Prediction
from potts_course.teaching.step import Step
from potts_course.teaching.summary import Summary
from utils import potts, proteins
from utils.validation import Array, IntArray

copies = Prediction(
    "Sequence 0 has no close relative in some alignment. Someone adds 99 exact copies of it. By "
    "how much does the sum of all the weights grow?",
    {
        "By 99": "That is how much the number of rows grows. But each copy has 100 neighbours.",
        "By 0.99": "The 99 copies do bring 1/100 each. Now look at the original: it used to have "
        "weight 1. What is its weight now?",
        "Not at all": "One row of weight 1 has become 100 rows of weight 1/100. A copy tells "
        "us nothing new, so it adds nothing to the sum.",
    },
    answer="Not at all",
)

ends_of_a_chain = Prediction(
    "Take the three-spin chain of lesson 01. The middle spin is coupled to both ends, and the ends "
    "are not coupled to each other. What is the mutual information between the two ends?",
    {
        "Positive, but less than between neighbours": "One end tells you about the middle, and "
        "the middle about the other end. Some is lost at each step, but not all.",
        "Positive, and the same as between neighbours": "It would be, if the middle copied each "
        "end perfectly. It agrees only three times in four, so each link loses something.",
        "Zero": "No coupling means that the ends are independent once the middle is known. "
        "Mutual information does not hold the middle fixed.",
    },
    answer="Positive, but less than between neighbours",
)

other_gauge = Prediction(
    "We move the fitted model to the gauge in which the gap's row and column of every table are "
    "zero. Then we rank the pairs by the norms of their tables. What changes?",
    {
        "Nothing at all": "It is the same model, and every probability is the same. But a norm "
        "is not a probability: add 5 to a whole table, and see what its norm does.",
        "The norms, but not their ranking": "The ranking would survive if every norm changed in "
        "the same way. But each table is shifted by its own gap row and gap column.",
        "The ranking, but no probability": "A norm depends on how the model is written down, and "
        "a probability does not. The explorer below shows how much that matters.",
        "The ranking and the probabilities": "Whatever is taken out of the tables is added to "
        "the fields, so no probability moves. That is what makes it a gauge.",
    },
    answer="The ranking, but no probability",
)

one_head = Prediction(
    "On 51 columns the full model has over half a million couplings, and one head under 2,000. "
    "Both learn from some 3,500 sequences. Which predicts held-out sequences better?",
    {
        "The single head": "The full model does overfit, and that costs it something. But it "
        "has room for patterns that one table cannot hold, and the held-out sequences show "
        "them too.",
        "The full model": "It overfits, and still it wins. What that says about the protein is "
        "a harder question, and we come to it next.",
        "They are about equal": "One head is a Potts model too, but a separable one, with the "
        "same table for every pair. The full model can store far more, and here that pays.",
    },
    answer="The full model",
)

separable_family = Prediction(
    "One head made this family, so a single head can describe its truth exactly. We hold the same "
    "contest on it. Which model predicts the held-out sequences better?",
    {
        "The single head": "It would, if the sequences were independent samples, as they were in "
        "lesson 09. But is a held-out sequence really new, when its cousins were in the "
        "training set?",
        "They are about equal": "Both can describe the truth, so with endless independent "
        "samples they would tie. These samples are few, and they are not independent.",
        "The full model": "It beats the family that made the data. So it must have found "
        "something useful in the training sequences besides the rule that bred them.",
    },
    answer="The full model",
)


def _family(rng: np.random.Generator) -> tuple[IntArray, float]:
    """Mutated copies of two ancestors. Some pairs sit exactly on the threshold."""
    ancestors = rng.integers(21, size=(2, 8))[rng.integers(2, size=rng.integers(9, 14))]
    mutated = rng.random(ancestors.shape) < 0.15
    rows = np.where(mutated, rng.integers(21, size=ancestors.shape), ancestors)
    return rows, float(rng.choice([0.625, 0.75]))


def _identity(sequences: IntArray) -> Array:
    return (sequences[:, None] == sequences).mean(axis=2)


def _unique_gaps(sequences: IntArray) -> IntArray:
    return np.where(sequences, sequences, -1 - np.arange(len(sequences))[:, None])


weights = Step(
    Exercise(
        truth=proteins.sequence_weights,
        inputs=_family,
        illustration=(np.array([[1, 2, 3, 0], [1, 2, 4, 0], [5, 6, 4, 0]]), 0.75),
        praise="A hundred near-copies now count for as much as one distinct sequence.",
        mistakes=(
            Mistake(
                lambda s, cut: 1 / np.sum(_identity(s) > cut, axis=1),
                "A row that is exactly on the threshold counts too: use `>=`.",
                name="used > for ≥",
            ),
            Mistake(
                lambda s, cut: np.sum(_identity(s) >= cut, axis=1),
                "These are the numbers of neighbours. A row with many should count for less.",
                name="returned the counts",
            ),
            Mistake(
                lambda s, cut: 1 / (np.sum(_identity(s) >= cut, axis=1) - 1),
                "This leaves each row out of its own count, so a lone row gets 1/0.",
                name="left a row out of its own count",
            ),
            Mistake(
                lambda s, cut: 1 / (np.sum(_identity(s) >= cut, axis=1) + 1),
                "This counts each row twice: it is already 100% identical to itself.",
                name="counted a row twice",
            ),
            Mistake(
                lambda s, cut: (w := proteins.sequence_weights(s, cut)) / w.sum(),
                "These are scaled to sum to 1. Leave them unscaled: their sum is N_eff.",
                name="scaled the weights",
            ),
            Mistake(
                lambda s, _: 1 / np.sum(_identity(s) >= 0.8, axis=1),
                "This always uses 0.8. Use the argument `identity`.",
                name="ignored the threshold",
            ),
            Mistake(
                lambda s, cut: (
                    1
                    / np.sum(
                        (_identity(_unique_gaps(s)) >= cut) | np.eye(len(s), dtype=bool), axis=1
                    )
                ),
                "This takes two gaps to differ. Here a gap matches a gap, like any other colour.",
                credit=0,
                name="did not match gaps",
            ),
        ),
    ),
    points=3,
)


def _symmetric_scores(rng: np.random.Generator, length: int) -> Array:
    upper = np.triu(rng.random((length, length)), k=1)
    return upper + upper.T


def _judged(rng: np.random.Generator) -> tuple[Array, np.ndarray, int]:
    """As in a protein, near pairs score high and tend to touch, and many scores are negative."""
    length = int(rng.integers(14, 19))
    apart = np.abs(np.subtract.outer(range(length), range(length)))
    contacts = _symmetric_scores(rng, length) > np.where(apart <= 6, 0.1, 0.7)
    scores = _symmetric_scores(rng, length) + 0.5 * (apart <= 6) * (apart > 0)
    return scores - 0.8 * (apart > 0), contacts, int(rng.integers(20, 30))


def _precision(scores: Array, contacts: np.ndarray, top: int, separation: int = 6) -> float:
    return contacts[proteins.ranked_pairs(scores, separation=separation)][:top].mean()


precision = Step(
    Exercise(
        truth=_precision,
        inputs=_judged,
        praise="You can now judge any score against a structure.",
        mistakes=(
            Mistake(
                lambda s, c, top: _precision(s, c, top, separation=1),
                "This lets in neighbours along the chain. Keep only pairs with j − i ≥ 6.",
                name="let in near pairs",
            ),
            Mistake(
                lambda s, c, top: _precision(s, c, top, separation=7),
                "This leaves out the pairs that are exactly 6 apart.",
                name="dropped pairs exactly 6 apart",
            ),
            Mistake(
                lambda s, c, top: _precision(s, c, top, separation=5),
                "This lets in the pairs that are 5 apart. Keep only those with j − i ≥ 6.",
                credit=0,
                name="let in pairs 5 apart",
            ),
            Mistake(
                lambda s, c, top: _precision(s, c, len(s)),
                "This always takes the best L pairs. Use the argument `top`.",
                credit=0,
                name="ignored top",
            ),
            Mistake(
                lambda s, c, top: _precision(-s, c, top),
                "These are the lowest scores: `np.argsort` puts the smallest first.",
                name="took the lowest scores",
            ),
            Mistake(
                lambda s, c, top: _precision(np.abs(s), c, top),
                "This ranks by size, whatever the sign. A negative score is a low one.",
                name="ranked by absolute value",
            ),
            Mistake(
                lambda s, c, top: np.repeat(c[proteins.ranked_pairs(s)], 2)[:top].mean(),
                "This ranks each pair twice, as (i, j) and as (j, i). Keep i < j.",
                name="ranked each pair twice",
            ),
            Mistake(
                lambda s, c, top: _precision(s, c, top) * top / np.triu(c, k=6).sum(),
                "This divides by all the contacts, which gives the recall. Divide by `top`.",
                name="gave the recall",
            ),
        ),
    ),
    points=3,
    off_limits=(proteins.precision, proteins.precision_curve, proteins.ranked_pairs),
)


def _two_columns(rng: np.random.Generator) -> tuple[IntArray, IntArray, Array]:
    count = int(rng.integers(8, 30))
    first = rng.choice([0, 3, 9, 20], size=count)
    second = np.where(rng.random(count) < 0.6, 20 - first, rng.choice([0, 5, 20], size=count))
    return first, second, 1 / rng.integers(1, 5, size=count)


def _information(first: IntArray, second: IntArray, w: Array) -> float:
    return proteins.mutual_information(np.stack([first, second], axis=1), w)[0, 1]


def _last_weight_only(first: IntArray, second: IntArray, w: Array) -> float:
    table = np.zeros((21, 21))
    table[first, second] += w
    a, b = np.nonzero(table)
    return _information(a, b, table[a, b])


def _unscaled_information(first: IntArray, second: IntArray, w: Array) -> float:
    apart = entr(np.bincount(first, w)).sum() + entr(np.bincount(second, w)).sum()
    return apart - entr(np.bincount(21 * first + second, w)).sum()


information = Step(
    Exercise(
        truth=_information,
        inputs=_two_columns,
        illustration=(np.array([0, 0, 3]), np.array([5, 5, 0]), np.array([0.5, 0.5, 1])),
        praise="That is how far the pair's frequencies are from those of independent columns.",
        mistakes=(
            Mistake(
                lambda a, b, w: _information(a, b, w) / np.log(2),
                "This is in bits. The course counts in nats: use `np.log`.",
                name="used bits",
            ),
            Mistake(
                lambda a, b, w: _information(a, b, np.ones_like(w)),
                "This counts every row once. Add up the rows' weights.",
                name="ignored the weights",
            ),
            Mistake(
                lambda a, b, w: _information(*(x[(a > 0) & (b > 0)] for x in (a, b, w))),
                "This leaves out the rows with a gap. Here colour 0 counts like any other.",
                credit=0,
                name="left out the gaps",
            ),
            Mistake(
                _unscaled_information,
                "Your frequencies do not sum to 1. Divide by the sum of the weights.",
                name="left the frequencies unscaled",
            ),
            Mistake(
                lambda a, b, w: _unscaled_information(a, b, w / len(w)),
                "This divides by the number of rows. Divide by the sum of the weights.",
                name="divided by the number of rows",
            ),
            Mistake(
                _last_weight_only,
                "`table[first, second] += weights` adds to each cell only once, however often it "
                "is named. Use a loop, or `np.add.at`.",
                name="added to each cell only once",
            ),
            Mistake(
                lambda a, b, w: -_information(a, b, w),
                "The sign is reversed. Mutual information is never negative.",
                name="reversed the sign",
            ),
        ),
    ),
    points=3,
    off_limits=(proteins.mutual_information,),
)


def _tensor(rng: np.random.Generator) -> Array:
    return np.array(potts.random_model(int(rng.integers(4, 7)), 3, seed=rng).couplings)


def _norms(J: Array) -> Array:
    return np.linalg.norm(J, axis=(2, 3))


norms = Step(
    Exercise(
        truth=lambda J: _norms(potts.zero_sum(J)),
        inputs=lambda rng: (_tensor(rng),),
        illustration=(potts.chain(2, [[4, 0], [0, 0]]).couplings.copy(),),
        praise="These norms depend on the distribution alone, whatever gauge the fit ended in.",
        mistakes=(
            Mistake(
                _norms,
                "These are the norms of the tables as given. Fix the gauge first.",
                name="skipped the gauge",
            ),
            Mistake(
                lambda J: _norms(potts.zero_sum(J)) ** 2,
                "These are the squared norms. The order is the same, but APC will differ.",
                name="left out the square root",
            ),
            Mistake(
                lambda J: _norms(J - J.mean(axis=(2, 3), keepdims=True)),
                "This removes only each table's overall mean. Its row and column means must go.",
                name="removed only the overall mean",
            ),
            Mistake(
                lambda J: _norms(J - J.mean(axis=3, keepdims=True)),
                "This removes each table's row means. Its column means must go too.",
                credit=0,
                name="removed only the row means",
            ),
            Mistake(
                lambda J: _norms(J - J.mean(axis=2, keepdims=True)),
                "This removes each table's column means. Its row means must go too.",
                credit=0,
                name="removed only the column means",
            ),
            Mistake(
                lambda J: np.linalg.norm(potts.zero_sum(J), ord=2, axis=(2, 3)),
                "With `ord=2`, NumPy gives a table's largest singular value. Leave `ord` out.",
                credit=0,
                name="took the spectral norm",
            ),
            Mistake(
                lambda J: _norms(potts.zero_sum(J) - J.mean(axis=(2, 3), keepdims=True)),
                "The row means and the column means both contain the overall mean, so it has "
                "been taken away twice. Add it back once.",
                name="removed the overall mean twice",
            ),
            Mistake(
                lambda J: _norms(potts.zero_sum(J) - J.mean(axis=(2, 3), keepdims=True) + J.mean()),
                "This adds back the mean of the whole tensor. Each table has an m of its own.",
                name="used the whole tensor's mean",
            ),
        ),
    ),
    points=3,
    off_limits=(potts.zero_sum, potts.zero_sum_gauge, proteins.contact_scores),
)


def _off_diagonal(table: Array, *_: object) -> Array:
    return table[~np.eye(len(table), dtype=bool)]


def _row_means(S: Array) -> Array:
    return S.sum(axis=1) / (len(S) - 1)


apc = Step(
    Exercise(
        truth=proteins.apc,
        inputs=lambda rng: (_symmetric_scores(rng, int(rng.integers(4, 8))),),
        canonical=_off_diagonal,
        illustration=(np.array([[0.0, 4, 1], [4, 0, 1], [1, 1, 0]]),),
        praise="What is left is how much a pair stands out from its own row and column.",
        mistakes=(
            Mistake(
                lambda S: S - np.outer(S.mean(axis=1), S.mean(axis=1)) / S.mean(),
                "Your means include the diagonal's zeros. A column has L − 1 partners, not L.",
                name="averaged over the diagonal",
            ),
            Mistake(
                lambda S: S - np.outer(_row_means(S), _row_means(S)),
                "The product of two means has to be divided by the mean of all pairs.",
                name="did not divide by the mean",
            ),
            Mistake(
                lambda S: S - np.outer(_row_means(S), _row_means(S)) / S.mean(),
                "The columns' means are right, but `S.mean()` counts the diagonal's zeros.",
                name="put the diagonal in the overall mean",
            ),
            Mistake(
                lambda S: S - proteins.apc(S),
                "This is the background itself. Subtract it from the scores.",
                name="returned the background",
            ),
            Mistake(
                lambda S: proteins.apc(S).clip(min=0),
                "This sets negative scores to zero. Keep them: those pairs are below average.",
                credit=0,
                name="clipped negative scores",
            ),
            Mistake(
                lambda S: S - np.add.outer(_row_means(S), _row_means(S)) + _row_means(S).mean(),
                "This removes a sum of means, as gauge fixing does. APC removes their product.",
                name="subtracted a sum of means",
            ),
        ),
    ),
    points=3,
    off_limits=(proteins.contact_scores,),
)


def _share(tables: Array, heads: int, power: int = 2) -> float:
    values = np.linalg.svd(tables.reshape(len(tables), -1), compute_uv=False) ** power
    return values[:heads].sum() / values.sum()


def _upper(J: Array) -> Array:
    return J[np.triu_indices(len(J), k=1)]


share = Step(
    Exercise(
        truth=lambda J, heads: _share(potts.zero_sum(_upper(J)), heads),
        inputs=lambda rng: (_tensor(rng), int(rng.integers(2, 4))),
        praise="No sum of that many products A U can capture more of these tables.",
        mistakes=(
            Mistake(
                lambda J, heads: _share(_upper(J), heads),
                "Fix the gauge first. A change of gauge can raise the rank of the same model.",
                name="skipped the gauge",
            ),
            Mistake(
                lambda J, heads: _share(potts.zero_sum(_upper(J)), heads, power=1),
                "It is the squares of the singular values that add up to the squared norm.",
                name="did not square the singular values",
            ),
            Mistake(
                lambda J, heads: _share(potts.zero_sum(J.reshape(-1, *J.shape[2:])), heads),
                "This has a row for (j, i) as well as for (i, j). Keep the pairs with i < j.",
                name="stacked both orders of a pair",
            ),
            Mistake(
                lambda J, k: _share(T := potts.zero_sum(_upper(J)), k) - _share(T, k - 1),
                "This is the share of head k alone. Add up the first k.",
                name="gave one head's share",
            ),
            Mistake(
                lambda J, heads: _share(potts.zero_sum(_upper(J)), heads + 1),
                "This adds up one singular value too many. The first k are `sigma[:heads]`.",
                credit=0,
                name="took one head too many",
            ),
            Mistake(
                lambda J, heads: 1 - _share(potts.zero_sum(_upper(J)), heads),
                "This is the share that the heads miss. Return the share that they capture.",
                name="gave the share missed",
            ),
        ),
    ),
    points=3,
    off_limits=(potts.separability_spectrum,),
)

summary = Summary(__name__)

hand_in = HandIn(
    summary,
    steps={
        "weights": "Step 1 · The weights",
        "precision": "Step 2 · The precision",
        "information": "Step 3 · Mutual information",
        "norms": "Step 4 · The norms",
        "apc": "Step 5 · The correction",
        "share": "Step 6 · The share that k heads capture",
    },
    written={"account": "Your account"},
)
