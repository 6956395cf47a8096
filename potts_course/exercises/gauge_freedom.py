"""The predictions and exercises of lesson 04. Spoilers below."""

from collections.abc import Callable

import numpy as np

from potts_course.teaching.exercise import Exercise, Mistake
from potts_course.teaching.prediction import Prediction
from potts_course.teaching.summary import Summary
from utils import potts
from utils.potts import zero_sum
from utils.validation import Array

one_to_four = Prediction(
    "You learn that the second site has colour 1 rather than colour 0. What does that do to the "
    "probability that the first site has colour 1?",
    {
        "It goes up": "The entry 4 is the largest, but a conditional compares entries within one "
        "column. Set 4 against 2, and then 3 against 1.",
        "It goes down": "3 is three times 1, while 4 is only twice 2. But these are log weights, "
        "so it is their differences that count.",
        "It stays the same": "In both columns, colour 1 leads by 2.",
    },
    answer="It stays the same",
)

same_distribution = Prediction(
    "Two Potts models give exactly the same probability to every configuration. You plot the "
    "couplings of one against those of the other. How low can the correlation be?",
    {
        "Almost −1": "Add a huge pure-gauge table to one model, subtract it from the other, and "
        "adjust the fields. The two sets of couplings are then nearly opposite.",
        "Almost 0": "You get that by adding a huge pure-gauge table to one model. But the other "
        "model may get one too. What if it gets the opposite table?",
        "About 1/2": "The two do share their interaction, but that guarantees nothing. There is "
        "no limit to how much can be moved between fields and couplings.",
        "It must be 1": "That would hold if the probabilities fixed the couplings. But 1, 2, 3, "
        "4 and a table of zeros, with suitable fields, have just described one distribution.",
    },
    answer="Almost −1",
)

fitted_weights = Prediction(
    "The data come from a factored model. A factored fit reproduces every one of its "
    "probabilities. What must the fitted A have in common with the true A?",
    {
        "Its entries, one by one": "Double A and halve U. The couplings are the same, so no data "
        "can object.",
        "Its signs, but not its size": "The size is indeed free. But a coupling is A times U, "
        "and you can flip the sign of both at once.",
        "The ratios between its entries": "A can be multiplied by any number but zero, if U is "
        "divided by it. That keeps the zeros of A and the ratios of its entries, and nothing "
        "else.",
        "Nothing needs to be the same": "All pairs share one U, so it can make up only for a "
        "factor that they all share. A pair that is twice as strong as another must stay so.",
    },
    answer="The ratios between its entries",
)

fitted_stack = Prediction(
    "Six sites with four colours make a stack of 15 rows and 16 columns. You fit the full Potts "
    "model to 3,000 samples of a separable source, and fix the gauge. How many singular values "
    "are not zero?",
    {
        "1": "That holds for the source. But the fit gives each pair a table of its own, and "
        "each table picks up its own noise.",
        "9": "Noise reaches every direction that is open to it, and a zero-sum table of 4 × 4 "
        "entries has only 3 × 3 free numbers.",
        "15": "Noise would give that, if the entries of a table were all free. After fixing the "
        "gauge, how many are?",
        "16": "A matrix with 15 rows has only 15 singular values. And after fixing the gauge, "
        "the 16 entries of a table are not all free.",
    },
    answer="9",
)

corner_entry = Exercise(
    truth=2.5,
    praise="The other three entries follow, as each row and each column must sum to zero.",
    mistakes=(
        Mistake(
            -1.5,
            "The overall mean has been taken out twice, in r and in c. Add m back.",
            name="did not add m back",
        ),
        Mistake(-5.5, "The overall mean m is added, and not subtracted.", name="subtracted m"),
        Mistake(
            1,
            "That subtracts only the overall mean. Rows and columns have their own.",
            name="removed only the overall mean",
        ),
        Mistake(
            2,
            "That subtracts only the row mean. The columns must sum to zero too.",
            name="removed only the row mean",
        ),
        Mistake(
            1.5,
            "That subtracts only the column mean. The rows must sum to zero too.",
            name="removed only the column mean",
        ),
        Mistake(8, "That uses the sums of the row, column and table. Use means.", name="used sums"),
        Mistake(
            10,
            "That is 5 − 1 − 2 + 8, the log odds ratio. Each entry has a quarter of it.",
            name="gave the log odds ratio",
        ),
        Mistake(5, "That is the entry of J. Apply equation (1) to it.", name="gave the raw entry"),
    ),
)


def _pair(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    q = rng.integers(2, 5)
    return rng.normal(size=q), rng.normal(size=q), rng.normal(size=(q, q))


def _up_to_constants(answer: tuple[Array, Array, Array], *_: Array) -> tuple[Array, Array, Array]:
    first, second, table = answer
    return first - first.mean(), second - second.mean(), table


def _with_table(change: Callable[[Array], Array]) -> Callable[..., tuple[Array, Array, Array]]:
    """Return the answer whose fields are right, and whose table is `change(J)`."""
    return lambda h1, h2, J: (h1 + J.mean(axis=1), h2 + J.mean(axis=0), change(J))


fix_gauge = Exercise(
    truth=_with_table(zero_sum),
    inputs=_pair,
    examples=((np.zeros(2), np.zeros(2), np.array([[5.0, 1], [2, 8]])),),
    canonical=_up_to_constants,
    praise="The table sums to zero both ways, and every probability is what it was.",
    mistakes=(
        Mistake(
            lambda h1, h2, J: (h1, h2, zero_sum(J)),
            "The table is right, but what you took out of it has vanished. That is another "
            "distribution. Put the means into the fields.",
            name="threw the means away",
        ),
        Mistake(
            lambda h1, h2, J: (h1 + J.mean(axis=0), h2 + J.mean(axis=1), zero_sum(J)),
            "The means went to the wrong sites. A row belongs to a colour of the first site, and "
            "its mean is `J.mean(axis=1)`.",
            name="swapped row and column means",
        ),
        Mistake(
            lambda h1, h2, J: (h1 - J.mean(axis=1), h2 - J.mean(axis=0), zero_sum(J)),
            "The means have been subtracted twice. What leaves the table is added to the fields.",
            name="subtracted the means from the fields",
        ),
        Mistake(
            lambda h1, h2, J: (h1 + J.sum(axis=1), h2 + J.sum(axis=0), zero_sum(J)),
            "The table lost its means, but the fields gained its sums. Give them the means.",
            name="gave the fields sums",
        ),
        Mistake(
            lambda h1, h2, J: (h1 + J.mean(axis=1), h2, J - J.mean(axis=1, keepdims=True)),
            "The distribution is right, and the rows sum to zero. Do the same for the columns.",
            name="fixed the rows only",
        ),
        Mistake(
            _with_table(lambda J: zero_sum(J) - J.mean()),
            "The distribution is right, but the rows sum to `−q m`. Add the overall mean back.",
            name="did not add m back",
        ),
        Mistake(
            _with_table(lambda J: zero_sum(J) - 2 * J.mean()),
            "The overall mean has left twice already, in `r` and in `c`. Add it, and do not "
            "subtract it.",
            name="subtracted m",
        ),
        Mistake(
            _with_table(lambda J: J - J.mean(axis=1) - J.mean(axis=0) + J.mean()),
            "NumPy has lined the row means up with the columns. Use `r[:, None]`.",
            name="lined rows up with columns",
        ),
        Mistake(
            lambda h1, h2, J: (J.mean(axis=1), J.mean(axis=0), zero_sum(J)),
            "The means have replaced the old fields. Add them to `h1` and `h2`.",
            name="dropped the old fields",
        ),
        Mistake(
            lambda h1, h2, J: (h1 + J[:, 0], h2 + J[0], J - J[:, :1] - J[0] + J[0, 0]),
            "The distribution is right, and a first row and column of zeros is a gauge too. We "
            "want the one in which every row and column sums to zero.",
            name="chose another gauge",
        ),
        Mistake(
            _with_table(lambda J: J),
            "The fields have gained the means, but the table still has them, so they count twice.",
            name="left the table as it was",
        ),
    ),
)


def _tensors(rng: np.random.Generator) -> tuple[Array, Array]:
    sites, q = int(rng.integers(2, 4)), int(rng.integers(2, 4))
    fitted, true = (potts.random_model(sites, q, seed=rng).couplings for _ in range(2))
    return fitted, true


def _two_sites(table: list[list[int]]) -> Array:
    return potts.chain(2, np.array(table)).couplings.copy()


def _relative(fitted: Array, true: Array) -> float:
    return float(np.linalg.norm(fitted - true) / np.linalg.norm(true))


recovery_error = Exercise(
    truth=lambda fitted, true: _relative(zero_sum(fitted), zero_sum(true)),
    inputs=_tensors,
    examples=((_two_sites([[7, 1], [0, 4]]), _two_sites([[2, 0], [0, 2]])),),
    praise="No change of gauge, in either model, can move this number.",
    mistakes=(
        Mistake(
            _relative,
            "This compares the raw tables. Fix the gauge of both first.",
            name="did not fix the gauge",
        ),
        Mistake(
            lambda fitted, true: _relative(zero_sum(fitted), true),
            "Only the fit is in the zero-sum gauge. The truth was written in some gauge too.",
            name="fixed only the fit's gauge",
        ),
        Mistake(
            lambda fitted, true: _relative(fitted, zero_sum(true)),
            "Only the truth is in the zero-sum gauge. The fit may be in any other.",
            name="fixed only the truth's gauge",
        ),
        Mistake(
            lambda fitted, true: np.linalg.norm(fitted - true) / np.linalg.norm(zero_sum(true)),
            "The divisor is right, but the difference is that of the raw tables.",
            name="took the raw difference",
        ),
        Mistake(
            lambda fitted, true: abs(zero_sum(fitted - true)).sum() / abs(zero_sum(true)).sum(),
            "This adds up absolute values. Our norm is the root of the sum of the squares.",
            name="used another norm",
        ),
        Mistake(
            lambda fitted, true: np.linalg.norm(zero_sum(fitted - true)) / np.linalg.norm(true),
            "The difference is right, but the divisor is the raw truth, which a gauge can inflate.",
            name="divided by the raw truth",
        ),
        Mistake(
            lambda fitted, true: np.linalg.norm(zero_sum(fitted - true)),
            "This is the absolute error. Divide by the size of the true interaction.",
            name="gave the absolute error",
        ),
        Mistake(
            lambda fitted, true: _relative(zero_sum(true), zero_sum(fitted)),
            "This divides by the size of the fit. Divide by that of the truth.",
            name="divided by the fit",
        ),
        Mistake(
            lambda fitted, true: _relative(zero_sum(fitted), zero_sum(true)) ** 2,
            "This is the square of the error. Take the root.",
            name="gave the squared error",
        ),
    ),
)


def _separable(rng: np.random.Generator) -> tuple[Array]:
    sites, q = int(rng.integers(3, 5)), int(rng.integers(2, 4))
    A, U = rng.normal(size=(sites, sites)) * (1 - np.eye(sites)), rng.normal(size=(q, q))
    if rng.random() < 0.3:
        A[0, 1] = 0  # a real model has pairs with no coupling
    return (potts.factored_couplings(A, U),)


def _factors(J: Array, *, scale: bool = True, column: bool = False) -> tuple[Array, Array]:
    sites, q = J.shape[1:3]
    left, values, right = np.linalg.svd(J.reshape(sites**2, q**2))
    A, U = left[:, 0] * (values[0] if scale else 1), right[:, 0] if column else right[0]
    return A.reshape(sites, sites), U.reshape(q, q)


factorise = Exercise(
    truth=_factors,
    inputs=_separable,
    examples=(
        (np.multiply.outer([[0, 0], [2, 0]], [[1.0, 2.0], [3.0, 4.0]]),),
        (np.multiply.outer([[0, 1], [2, 0]], [[0.0, 1.0], [2.0, 3.0]]),),  # U starts with a zero
        (np.multiply.outer([[0, 1], [-1, 0]], [[1.0, -1.0], [-1.0, 1.0]]),),  # both sum to zero
    ),
    canonical=lambda factors, _: np.multiply.outer(*factors),
    praise="Your A and U may differ from ours by a factor. Their product is what we compared.",
    mistakes=(
        Mistake(
            lambda J: _factors(J, scale=False),
            "Both singular vectors have length 1, so the size is lost. Multiply one of them by "
            "the singular value.",
            name="lost the singular value",
        ),
        Mistake(
            lambda J: _factors(J, column=True),
            "NumPy returns the right-hand vectors as rows. Take `right[0]`, not `right[:, 0]`.",
            name="took a column of right",
        ),
        Mistake(
            lambda J: (J.sum(axis=(2, 3)) / J.sum(), J.sum(axis=(0, 1))),
            "Sums work until the entries of `A` or of `U` add up to zero, as those of a zero-sum "
            "`U` always do. Use the singular vectors, or the largest entry.",
            name="relied on a sum",
        ),
        Mistake(
            lambda J: (_factors(J)[0].T, _factors(J)[1]),
            "`A` is transposed, and it need not be symmetric. Its row is site `i`.",
            name="transposed A",
        ),
        Mistake(
            lambda J: (np.tensordot(J, J[0, 1]) / (J[0, 1] ** 2).sum(), J[0, 1]),
            "This takes the table of sites 0 and 1 for `U`, but that table may be zero. Take the "
            "largest table.",
            name="relied on one table",
        ),
        Mistake(
            lambda J: (J[:, :, 0, 0] / _factors(J)[1][0, 0], _factors(J)[1]),
            "This divides by the first entry of `U`, which may be zero. Use its largest entry.",
            name="relied on one entry",
        ),
        Mistake(
            lambda J: (J[:, :, 0, 0] / J[0, 1, 0, 0], J[0, 1]),
            "This divides by `J[0, 1, 0, 0]`, which may be zero. Use the largest entry of `J`.",
            name="relied on one entry",
        ),
        Mistake(
            lambda J: (_factors(J)[0], _factors(J)[1].T),
            "`U` is transposed, and it need not be symmetric. Its row is the colour at site `i`.",
            name="transposed U",
        ),
        Mistake(
            lambda J: _factors(J)[::-1],
            "These are the right factors. Return them as `A, U`.",
            name="swapped A and U",
        ),
    ),
)

# Older copies of the lesson ask this.
negative_weights = Prediction(
    "The true A is positive for every pair of neighbours. A factored fit comes back with A "
    "negative for all of them. What has gone wrong?",
    {
        "It found repulsion where there is attraction": "The sign of A alone cannot say that. "
        "The coupling is A times U, and you have not looked at U.",
        "It stopped in a bad local minimum": "That can happen, and the loss would show it. The "
        "sign of A is no evidence of it.",
        "Perhaps nothing": "If U has changed sign too, every prediction is the same.",
    },
    answer="Perhaps nothing",
)

summary = Summary(__name__, omit=["negative_weights"])
