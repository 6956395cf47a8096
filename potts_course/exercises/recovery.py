"""The predictions, assignment and checks of the recovery lab. Spoilers below."""

import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import takewhile
from numbers import Real
from operator import itemgetter
from typing import Any, cast

import numpy as np

from potts_course.teaching.exercise import Exercise, Mistake, Verdict
from potts_course.teaching.hand_in import EXAMPLE_ID, Checklist, HandIn, id_item
from potts_course.teaching.long_cell import yours_or_ours
from potts_course.teaching.marks import Marks
from potts_course.teaching.prediction import Prediction
from potts_course.teaching.step import OpenStep, Step
from potts_course.teaching.summary import Summary
from utils import attention, potts, recovery
from utils.identity import course_key, personal_seed, plain_id
from utils.potts.model import AnyModel, mirror
from utils.recovery.diagnosis import CAUSES, plain, read_diagnosis
from utils.recovery.evidence import map_table, mystery_table
from utils.recovery.family import nearest_factors
from utils.recovery.planted import separable
from utils.recovery.trial import fit_trial
from utils.validation import Array, IntArray

# The experiments that remove each cause, and change nothing else.
DECIDING = {
    "outside the family": ("full model",),
    "local minimum": ("restarts", "from the truth"),
    "stopped too early": ("carry on",),
    "too few samples": ("exact distribution",),
    "correlated samples": ("fresh samples",),
    "too much penalty": ("less penalty",),
}
# The strengths, sizes, penalty and held-out size that the lab gives the student's `study`.
GRID = ([0.1, 0.3, 1, 3], [100, 1000, 10_000], 1e-5, 20_000)
MOST_CONFIGURATIONS = 10_000  # of a student's own model, so that its map takes seconds
NOT_YOURS = "These diagnoses are for other mysteries than yours. Was another id or class key used?"


@dataclass(frozen=True, repr=False)
class Assignment:
    """One student's own problem. `seed` is for their samples."""

    description: str
    pattern: potts.PottsModel
    seed: int
    mystery_seed: int

    def __repr__(self) -> str:
        return self.description

    def mysteries(self) -> dict[str, recovery.Mystery]:
        return recovery.mysteries(seed=self.mystery_seed)


def assignment(student_id: str) -> Assignment:
    """Return the planted model and the mysteries that belong to an id."""
    model, samples, mysteries = (
        personal_seed(student_id, f"recovery {part}") for part in ("model", "samples", "mysteries")
    )
    text = f"The lab of {student_id!r}, {'with' if course_key() else 'without'} a class key."
    if plain_id(str(student_id)) == EXAMPLE_ID:
        text += " Type your own id above: marks are given on your own mysteries."
    return Assignment(text, recovery.assigned_model(seed=model), samples, mysteries)


softmax_family = Prediction(
    "Your assigned model is exactly A × U, with positive weights on the ring and negative ones on "
    "the chords. Can one head of attention, with a softmax over each row of A, represent it?",
    {
        "Yes, because it is a product": "That is enough when A is free. A softmax asks more of A.",
        "Yes, because a gauge can mend the chords": "A gauge moves row and column means into the "
        "fields. It cannot touch the zero-sum tables, and those of the ring and the chords have "
        "opposite signs.",
        "No, because the bonds differ in sign": "Softmax weights are never negative, so every pair "
        "must use U with the same sign. Taking −U would mend the chords and spoil the ring.",
        "No, because most pairs have no bond": "A softmax comes as near to a weight of zero as you "
        "like. The five-site ring has such pairs too, and it was inside.",
    },
    answer="No, because the bonds differ in sign",
)

one_chain = Prediction(
    "You keep one row for each sweep of the chain, and fit the rows as if they were independent. "
    "Compared with as many truly independent rows, the error of the tensor is larger by a factor "
    "that is nearest to...",
    {
        "1": "Surprising, and special to this pairing of sampler and loss. Watch it happen.",
        "√τ": "That is right for the average whose τ you measured. But each statistic has a τ of "
        "its own, and the fit does not rest on that one.",
        "τ": "Errors go like one over the square root of the sample size, so even a plain average "
        "loses only √τ.",
    },
    answer="1",
)

hundredfold = Prediction(
    "You go from 300 independent samples to 30,000, and change nothing else. By what factor do "
    "the tensor error and the excess loss fall?",
    {
        "Both by about 10": "Right for the error. But the loss is at its minimum at the truth. "
        "How does a function grow as you step away from its minimum?",
        "Both by about 100": "Right for the loss. But a fitted parameter behaves like an average, "
        "and its noise falls more slowly than 1/M.",
        "The error by 100, the loss by 10": "It is the loss that is quadratic in the error, so "
        "the loss falls faster.",
        "The error by 10, the loss by 100": "Noise in a parameter goes like 1/√M, and near its "
        "minimum the loss is quadratic in that noise.",
    },
    answer="The error by 10, the loss by 100",
)

best_strength = Prediction(
    "You have 10,000 samples of your assigned model, and may choose its strength g anywhere from "
    "0.1 to 3. Where is the relative error of the tensor smallest?",
    {
        "At the weakest": "The samples are then almost uniform. The noise is as large as ever, "
        "and there is hardly any signal to set against it.",
        "Somewhere between the two ends": "Weak couplings drown in noise. Strong ones freeze the "
        "samples into a few patterns, which say little about the pairs of colours that they "
        "never show.",
        "At the strongest": "The signal is large, but think what the samples look like. If a pair "
        "of colours never turns up, can you tell a coupling of −3 from one of −6?",
        "It is the same everywhere": "Keep that thought for the excess loss. The tensor is "
        "another matter.",
    },
    answer="Somewhere between the two ends",
)


def _symmetric(rng: np.random.Generator, size: int) -> Array:
    matrix = rng.normal(size=(size, size))
    return (matrix + matrix.T) / 2


def _bonds(rng: np.random.Generator) -> tuple[dict[tuple[int, int], float], Array, int]:
    sites = int(rng.integers(3, 6))
    pairs = rng.permutation(np.transpose(np.triu_indices(sites, k=1)))[: sites - 1]
    bonds = {(int(i), int(j)): round(rng.uniform(-2, 2), 2) for i, j in pairs}
    return bonds, _symmetric(rng, int(rng.integers(2, 4))), sites


def _one_way(bonds: dict[tuple[int, int], float], U: Array, sites: int) -> Array:
    A = np.zeros((sites, sites))
    A[tuple(np.transpose(list(bonds)))] = list(bonds.values())
    return potts.factored_couplings(A, U)


def _both_ways(*arguments: Any) -> Array:
    return _one_way(*arguments) + mirror(_one_way(*arguments))


plant = Step(
    Exercise(
        truth=_both_ways,
        inputs=_bonds,
        examples=(
            ({(0, 1): 2.0}, np.array([[1.0, 0.0], [0.0, 3.0]]), 2),
            ({(0, 1): 1.0, (2, 0): -1.0}, np.eye(2), 3),  # a pair may be listed either way round
        ),
        alternatives=(lambda *given: potts.zero_sum(_both_ways(*given)),),
        praise="Every pair shares one table, and differs only by a number.",
        mistakes=(
            Mistake(
                _one_way,
                "This fills `J[i, j]` and leaves `J[j, i]` empty. Store both.",
                name="filled each pair one way",
            ),
            Mistake(
                lambda *given: _both_ways(*given) / 2,
                "Every table is half its size. Averaging `A` with its transpose halves a bond "
                "that was entered once: add them.",
                name="halved every bond",
            ),
            Mistake(
                lambda bonds, U, T: _both_ways(dict.fromkeys(bonds, 1.0), U, T),
                "This gives every bond the weight 1. Multiply the table by the bond's weight.",
                name="ignored the weights",
            ),
        ),
    ),
    points=2,
)


def _nearly_separable(rng: np.random.Generator) -> tuple[Array]:
    """A few are in the family. The rest have noise, and a strong antisymmetric pattern."""
    sites, q = int(rng.integers(4, 6)), int(rng.integers(3, 5))
    plain = separable(_symmetric(rng, sites) * (1 - np.eye(sites)), _symmetric(rng, q)).couplings
    if rng.random() < 0.2:
        return (np.array(plain),)
    noise = potts.random_model(sites, q, seed=rng, scale=rng.uniform(0.1, 0.6)).couplings
    A, U = rng.normal(size=(sites, sites)), potts.zero_sum(rng.normal(size=(q, q)))
    twist = (A - A.T)[:, :, None, None] * (U - U.T)
    return (plain + noise + twist * np.linalg.norm(plain + noise) / np.linalg.norm(twist),)


def _beyond_rank_one(matched: Array, whole: Array) -> float:
    first = np.linalg.norm(matched.reshape(len(whole) ** 2, -1), ord=2)
    return float(np.sqrt(max(0, 1 - first**2 / np.sum(whole**2))))


def _distance(J: Array) -> float:
    return recovery.containment(potts.PottsModel(np.zeros(J.shape[1:3]), J)).distance


def _pair(*table: list[float]) -> potts.PottsModel:
    """Return a model of two sites with this table, for an example to work by hand."""
    return potts.chain(2, np.array(table, dtype=float))


def _inside(seed: int) -> tuple[Array]:
    """Rounding takes d^2 below zero on about every other model in the family."""
    rng = np.random.default_rng(seed)
    return (
        np.array(separable(_symmetric(rng, 3) * (1 - np.eye(3)), _symmetric(rng, 3)).couplings),
    )


family_distance = Step(
    Exercise(
        truth=_distance,
        inputs=_nearly_separable,
        examples=(
            (np.array(_pair([1, 0, -1], [-2, 0, 2], [1, 0, -1]).couplings),),
            *map(_inside, range(30)),
        ),
        praise="This is a floor: no factored fit, however good, can have a smaller tensor error.",
        mistakes=(
            Mistake(
                lambda J: _beyond_rank_one((J + J.swapaxes(2, 3)) / 2, J),
                "This skips the gauge. Row and column means can raise the rank of a model that is "
                "separable, so take `potts.zero_sum` first.",
                name="skipped the gauge",
            ),
            Mistake(
                lambda J: _distance(J + J.swapaxes(2, 3)),
                "This divides by the size of the symmetric part alone. The antisymmetric part is "
                "out of reach too, so divide by the size of the whole zero-sum tensor.",
                name="divided by the symmetric part",
            ),
            Mistake(
                lambda J: _beyond_rank_one(potts.zero_sum(J), potts.zero_sum(J)),
                "This lets U be any table. Ours is symmetric, so take the singular values of the "
                "symmetric part S.",
                name="let U be asymmetric",
            ),
            Mistake(
                lambda J: _beyond_rank_one(potts.zero_sum(J + J.swapaxes(2, 3)) / 2, J),
                "The singular value is right, but the divisor is the raw tensor's size. It needs "
                "the gauge too.",
                name="left the divisor ungauged",
            ),
            Mistake(
                lambda J: _distance(J) ** 2,
                "This is the squared distance. Take its root.",
                name="left out the root",
            ),
        ),
    ),
    points=3,
    off_limits=(recovery.containment, nearest_factors, potts.separability_spectrum),
)


def _judge_model(model: Any, distance: Any) -> Verdict:
    """Accept any model in the family, other than the lab's own ring, that is worth a map."""
    if model is ...:
        return Verdict("not attempted", "Until you plant one, your map uses the ring by hand.")
    if not isinstance(model, potts.PottsModel):
        return Verdict(
            "wrong", "`my_model` must be a model: `potts.PottsModel(fields, couplings)`."
        )
    (sites, q), size = model.fields.shape, np.abs(potts.zero_sum(model.couplings)).max()
    found = recovery.containment(model)
    faults = (
        (q < 3, 0.5, "With two colours every model is in the family. Take three or more."),
        (sites < 3, 0.5, "Two sites have only one pair. Take three sites or more."),
        (
            q**sites > MOST_CONFIGURATIONS,
            0.5,
            f"{q}^{sites} configurations would make your map slow. Take fewer sites or colours.",
        ),
        (
            size < 1e-9,
            0,
            "In the zero-sum gauge these couplings vanish, so there is nothing to recover. Either "
            "there are no bonds, or fields could imitate your table.",
        ),
        (
            not found.free,
            0,
            "This model is outside the family, so every fit would fail for that reason. Let all "
            "the pairs share one symmetric table.",
        ),
        (_is_a_given_ring(model), 0, "This is the ring from above. Change its bonds or table."),
    )
    if failed := [(credit, message) for fault, credit, message in faults if fault]:
        credit, message = min(failed, key=lambda fault: fault[0])
        return Verdict("wrong", message, credit=credit)
    if not isinstance(distance, Real) or not abs(float(distance)) < 1e-3:
        said = "still `...`" if distance is ... else f"`{distance}`"
        advice = f"The model will do, but `my_distance` is {said}, so measure its distance."
        return Verdict("wrong", advice, credit=0.5)
    softmax = "also holds it" if found.softmax else f"does not: {'; '.join(found.obstacles)}"
    praise = f"The free form holds your model. The softmax form {softmax}."
    if not 0.3 <= size <= 3:
        praise += (
            f" Its largest zero-sum coupling is {size:.2g}. One near 1 would make a better map."
        )
    return Verdict("correct", praise, 1.0)


_RING = np.roll(np.eye(5), 1, axis=1)
_FIRST_RING = separable(_RING + _RING.T, np.eye(3))
_UNEVEN = np.diag([2, 1, 1, 1, 1]) @ _RING  # part 1 doubles the bond (0, 1)
_GIVEN_RINGS = _FIRST_RING, separable(_UNEVEN + _UNEVEN.T, np.eye(3))


def _is_a_given_ring(model: potts.PottsModel) -> bool:
    return model.fields.shape == (5, 3) and any(
        potts.coupling_error(model, ring) < 1e-9 for ring in _GIVEN_RINGS
    )


own_model = OpenStep(_judge_model, points=2, part_mark="planting a model inside the family")


def _two_models(rng: np.random.Generator) -> tuple[potts.PottsModel, potts.PottsModel]:
    sites, q = int(rng.integers(3, 5)), int(rng.integers(3, 5))
    return potts.random_model(sites, q, seed=rng, scale=0.5), potts.random_model(sites, q, seed=rng)


def _raw_error(fitted: potts.PottsModel, truth: potts.PottsModel) -> float:
    target = truth.couplings
    return float(np.linalg.norm(fitted.couplings - target) / np.linalg.norm(target))


tensor_error = Step(
    Exercise(
        truth=potts.coupling_error,
        inputs=_two_models,
        examples=((_pair([3, 1], [1, 1]), _pair([4, 0], [0, 4])),),
        praise="0 is perfect recovery, and 1 is what you get by guessing no couplings at all.",
        mistakes=(
            Mistake(
                _raw_error,
                "This compares the raw tables, so it counts a change of gauge as an error. Put "
                "both in the zero-sum gauge.",
                name="skipped the gauge",
            ),
            Mistake(
                lambda fitted, truth: (
                    potts.coupling_error(fitted, truth)
                    * np.linalg.norm(potts.zero_sum(truth.couplings))
                    / np.linalg.norm(truth.couplings)
                ),
                "The difference is right, but it is divided by the size of the raw truth. The "
                "divisor needs the gauge too.",
                name="left the divisor ungauged",
            ),
            Mistake(
                lambda fitted, truth: potts.coupling_error(truth, fitted),
                "This divides by the size of the fit. The yardstick is the truth.",
                name="divided by the fit",
            ),
            Mistake(
                lambda fitted, truth: potts.coupling_error(fitted, truth) ** 2,
                "This is the squared error. Take its root.",
                name="left out the root",
            ),
            Mistake(
                lambda fitted, truth: np.linalg.norm(
                    potts.zero_sum(fitted.couplings - truth.couplings)
                ),
                "This is the size of the difference. Divide it by the size of the truth.",
                name="gave the absolute error",
            ),
        ),
    ),
    points=2,
)


def _series(rng: np.random.Generator) -> tuple[Array]:
    flips = rng.random(int(rng.integers(1500, 2500))) < rng.uniform(0.03, 0.08)
    return ((np.cumsum(flips) % 2).astype(float),)


def _size(x: Array, rho: Callable[[int], float]) -> float:
    """Return M / tau, for some estimate of the correlation at each lag."""
    return len(x) / (1 + 2 * sum(takewhile(lambda r: r > 0, map(rho, range(1, len(x))))))


effective_size = Step(
    Exercise(
        truth=lambda x: len(x) / recovery.autocorrelation_time(x),
        alternatives=(
            lambda x: _size(x, lambda k: np.corrcoef(x[:-k], x[k:])[0, 1]),
            lambda x: _size(x, lambda k: np.mean((d := x - x.mean())[:-k] * d[k:]) / x.var()),
        ),
        inputs=_series,
        illustration=(np.array([0.0, 0, 0, 0, 1, 1, 1, 1]),),
        praise="An error bar on the mean of x must use this number, and not the number of rows.",
        mistakes=(
            Mistake(
                recovery.autocorrelation_time,
                "This is τ, and it is right. Return `M / τ`.",
                name="returned τ",
            ),
            Mistake(
                lambda x: len(x) / (recovery.autocorrelation_time(x) / 2 + 0.5),
                "This leaves out the factor 2. A row is correlated with those before it, and with "
                "those after it.",
                name="left out the factor 2",
            ),
            Mistake(
                lambda x: len(x) / (1 + 2 * recovery.chains.autocorrelation(x)[1]),
                "This stops after lag 1. Keep adding for as long as ρ is positive.",
                name="stopped after lag 1",
            ),
            Mistake(
                lambda x: len(x) / (recovery.autocorrelation_time(x) + 2),
                "This starts at lag 0, where ρ is 1. That term is already the 1 in τ.",
                name="counted lag 0",
            ),
            Mistake(
                lambda x: _size(x, lambda k: x[:-k] @ x[k:] / (x @ x)),
                "This leaves the mean in, so every lag looks correlated. Subtract it first.",
                name="left the mean in",
            ),
        ),
        tolerance=0.01,
    ),
    points=3,
    off_limits=(recovery.chains.autocorrelation,),
)


def _models_and_samples(rng: np.random.Generator) -> tuple[Any, Any, IntArray]:
    fitted, truth = _two_models(rng)
    return fitted, truth, potts.sample(truth, 6, seed=rng)


def _excess(fitted: Any, truth: Any, held_out: IntArray) -> float:
    return fitted.conditional_loss(held_out) - truth.conditional_loss(held_out)


excess_loss = Step(
    Exercise(
        truth=_excess,
        alternatives=(attention.excess_loss,),  # the mean KL, which has the same expectation
        inputs=_models_and_samples,
        examples=tuple(  # on the second, the fit happens to do better than the truth
            (_pair([0, 0], [0, 0]), _pair([1, 0], [0, 1]), np.array([row]))
            for row in ([0, 0], [0, 1])
        ),
        praise="What is left is the fit's own fault, and it can be compared across strengths.",
        mistakes=(
            Mistake(
                lambda fitted, _, held_out: fitted.conditional_loss(held_out),
                "This is the fit's whole loss, most of which even the truth pays. Subtract that.",
                name="gave the plain loss",
            ),
            Mistake(
                lambda *given: -_excess(*given),
                "The sign is reversed. A loss is `−ln p`, and the truth's is taken from the fit's.",
                name="reversed the sign",
            ),
            Mistake(
                lambda *given: _excess(*given) / given[1].fields.shape[1],
                "This averages over the colours too. Sum over those: only one of them occurred.",
                name="averaged over the colours",
            ),
            Mistake(
                lambda fitted, truth, held_out: np.mean(
                    np.log(truth.conditionals(held_out) / fitted.conditionals(held_out))
                ),
                "This takes the logarithm of every colour's probability. At each site, pick out "
                "the colour that `held_out` really has there.",
                name="used every colour",
            ),
            Mistake(
                lambda *given: abs(_excess(*given)),
                "This drops the sign. By luck a fit can beat the truth on a finite held-out set, "
                "and its excess loss is then negative. Taking the size would turn noise into bias.",
                name="took the absolute value",
            ),
            Mistake(
                lambda *given: _excess(*given) * given[2].shape[1],
                "This adds up over the sites. Take their mean, to get nats per site.",
                name="added up the sites",
            ),
            Mistake(
                lambda *given: _excess(*given) / np.log(2),
                "These are bits. Use `np.log`.",
                name="used bits",
            ),
        ),
    ),
    points=2,
    off_limits=(potts.PottsModel.conditional_loss, potts.DirectedModel.conditional_loss),
)


def _small_study(rng: np.random.Generator) -> tuple[Any, ...]:
    """The table is not zero-sum, and the penalty is large enough to show."""
    sites, q = int(rng.integers(3, 5)), int(rng.integers(3, 5))
    A = (np.abs(_symmetric(rng, sites)) / 3 + 0.4) * (1 - np.eye(sites))
    strengths = [round(rng.uniform(0.6, 0.8), 1), round(rng.uniform(1.2, 1.5), 1)]
    sizes = sorted(100 * int(k) for k in rng.permutation([2, 3, 4, 6, 8])[:3])
    penalty, count = round(rng.uniform(0.005, 0.02), 3), int(rng.integers(110, 190))
    return separable(A, np.eye(q)), strengths, sizes, penalty, count, recovery.Sampler(seed=rng)


def _study(
    pattern: potts.PottsModel,
    strengths: list[float],
    sizes: list[int],
    penalty: float,
    held_out_size: int,
    draw: recovery.Sampler,
    *,
    error: Callable[..., float] = potts.coupling_error,
    excess: Callable[..., float] = _excess,
    flaw: str = "",
) -> tuple[Array, ...]:
    """Return the three tables of a map. The keywords make the usual wrong versions."""
    tables = np.zeros((3, len(strengths), len(sizes)))
    for row, strength in enumerate(strengths):
        truth = recovery.at_strength(pattern, strength)
        held_out = draw(truth, held_out_size)
        pool = draw(truth, max(sizes)) if flaw == "nested" else None
        for column, size in enumerate(sizes):
            source = pattern if flaw == "source" else truth
            samples = draw(source, size) if pool is None else pool[:size]
            if flaw == "redrawn" and column:
                held_out = draw(truth, held_out_size)
            fit = _fitted(samples.astype(np.int64).tobytes(), *pattern.fields.shape, penalty)
            test = samples if flaw == "training" else held_out
            target = pattern if flaw == "target" else truth
            found = error(fit, target), fit.conditional_loss(test), excess(fit, truth, test)
            tables[:, row, column] = found
    return tuple(tables)


@lru_cache(maxsize=100)  # the check runs the right study and its wrong versions on the same rows
def _fitted(rows: bytes, sites: int, q: int, penalty: float) -> AnyModel:
    samples = np.frombuffer(rows, dtype=np.int64).reshape(-1, sites)
    with warnings.catch_warnings(action="ignore", category=potts.ConvergenceWarning):
        fit = potts.fit_factored(samples, q, l2_couplings=penalty)
    return fit.model


study = Step(
    Exercise(
        truth=_study,
        alternatives=(partial(_study, excess=attention.excess_loss),),
        inputs=_small_study,
        parts=("the tensor errors", "the held-out losses", "the excess losses"),
        praise="That is a whole recovery experiment. Run the next cell to see its map.",
        mistakes=(
            Mistake(
                partial(_study, error=_raw_error),
                "The errors compare raw tables, so they count a change of gauge. Fix the gauge of "
                "both tensors, as in step 4.",
                name="skipped the gauge",
            ),
            Mistake(
                partial(_study, flaw="target"),
                "The errors compare each fit with `pattern`. Compare it with the model that made "
                "its samples, which is g times as strong.",
                name="compared with the unscaled pattern",
            ),
            Mistake(
                partial(_study, flaw="source"),
                "The training rows come from `pattern` at every strength. Draw them from the "
                "truth.",
                name="sampled the unscaled pattern",
            ),
            Mistake(
                partial(_study, flaw="training"),
                "The losses are measured on the training rows, where a fit beats even the truth. "
                "Use rows that it never saw.",
                name="tested on the training rows",
            ),
            Mistake(
                partial(_study, flaw="redrawn"),
                "Each fit gets a new held-out set, so the losses along a row differ by its luck as "
                "well. Draw it once for each strength, outside the loop over sizes.",
                credit=0.75,
                name="did not fix the held-out set",
            ),
            Mistake(
                lambda pattern, g, sizes, _, *rest: _study(pattern, g, sizes, 0.0, *rest),
                "These fits have no penalty. Pass it on as `l2_couplings`.",
                name="dropped the penalty",
            ),
            Mistake(
                lambda *given: itemgetter(0, 2, 1)(_study(*given)),
                "All three tables are right. Return the plain losses before the excess ones.",
                credit=0.75,
                name="swapped the two losses",
            ),
            Mistake(
                partial(_study, flaw="nested"),
                "This cuts every training set from one large one. That is a sound design, and it "
                "loses no marks, but one unlucky draw then colours a whole row. Draw each anew.",
                credit=1,
                name="nested the training sets",
            ),
        ),
        tolerance=1e-3,
        trials=2,
    ),
    points=6,
    off_limits=(fit_trial,),
)


def _can_be_mapped(model: Any) -> bool:
    return _judge_model(model, 0.0).status == "correct"


def model_to_map(model: Any) -> potts.PottsModel:
    """Return the student's own model or, until step 3 accepts it, the ring by hand."""
    if _can_be_mapped(model):
        return cast(potts.PottsModel, model)
    print("Mapping the ring by hand, until step 3 accepts your model.")
    return _FIRST_RING


def timed_study(yours: Any, pattern: potts.PottsModel, *, wait: bool = False) -> Callable[..., Any]:
    """Return the student's study, right or wrong, or ours if theirs would take minutes."""
    strengths, sizes, penalty, held_out = GRID
    return yours_or_ours(
        study.exercise,
        yours,
        trial=lambda rows: (pattern, [1], [1000], penalty, rows, recovery.Sampler(seed=0)),
        total=len(strengths) * len(sizes) * held_out,
        wait=wait,
        must_pass=False,
    )


def grade_model(model: Any, distance: Any, student_id: str) -> Marks:
    """Mark the student's own model. The evidence is its map, made with the right loop."""

    def evidence() -> str:
        own = _can_be_mapped(model)
        pattern, whose = (model, f"their {model}") if own else (_FIRST_RING, "the ring by hand")
        tables = _study(pattern, *GRID, recovery.Sampler(seed=assignment(student_id).seed))
        return (
            f"**Their own map,** made again from {whose} with the lab's grid and seed. "
            + map_table(tables, *GRID[:2])
        )

    return own_model.grade(model, distance, evidence=evidence)


def _truth_and_penalty(rng: np.random.Generator) -> tuple[potts.PottsModel, float]:
    """A little outside the family, so that the full fit and the factored one differ."""
    A, q = np.abs(_symmetric(rng, 3)) + 0.5, int(rng.integers(3, 5))
    plain = separable(A * (1 - np.eye(3)), 1.5 * np.eye(q))
    added = potts.zero_sum(potts.random_model(3, q, seed=rng, scale=0.5).couplings)
    return potts.PottsModel(plain.fields, plain.couplings + added), rng.uniform(0.002, 0.01)


def _exact_error(
    truth: potts.PottsModel, penalty: float, weighted: bool = True, full: bool = False
) -> float:
    configurations, p = potts.exact_distribution(truth)
    q, weights = truth.fields.shape[1], p if weighted else None
    method: Any = potts.fit_pseudolikelihood if full else potts.fit_factored
    fit = method(configurations, q, l2_couplings=penalty, weights=weights)
    return potts.coupling_error(fit.model, truth)


error_without_noise = Step(
    Exercise(
        truth=_exact_error,
        inputs=_truth_and_penalty,
        praise="Whatever error is left here, more samples will never remove.",
        mistakes=(
            Mistake(
                lambda truth, penalty: _exact_error(truth, penalty, weighted=False),
                "This counts every configuration once, which is the uniform distribution. Pass "
                "the probabilities as `weights`.",
                name="left out the weights",
                credit=0,
            ),
            Mistake(
                lambda truth, _: _exact_error(truth, 0),
                "This drops the penalty, and so changes two things at once. Keep it.",
                name="dropped the penalty",
            ),
            Mistake(
                lambda truth, penalty: _exact_error(truth, penalty, full=True),
                "This fits the full model, and so changes the family too. Use `fit_factored`.",
                name="fitted the full model",
            ),
        ),
        tolerance=1e-3,
        trials=4,
    ),
    points=4,
    off_limits=(recovery.Mystery.run,),
)


def _judge_diagnoses(answers: Any, cases: Mapping[str, recovery.Mystery]) -> Verdict:
    """Say whether each diagnosis can be marked. Whether its cause is right is not known here."""
    if answers is ... or (isinstance(answers, dict) and not answers):
        return Verdict("not attempted", "Diagnose a mystery or more, and run the cell again.")
    if not isinstance(answers, dict):
        example = f'{{"{next(iter(cases))}": (cause, experiment, error, objective), ...}}'
        return Verdict("wrong", f"Give a dictionary, like `{example}`.")
    if strangers := [str(name) for name in answers if plain(name) not in map(plain, cases)]:
        return Verdict("wrong", f"Not yours: {', '.join(strangers)}. Yours are {', '.join(cases)}.")
    given, faults = _by_name(answers, cases), []
    for name, entry in given.items():
        try:
            found = read_diagnosis(entry)
        except ValueError as fault:
            faults.append(f"{name}: {fault}")
            continue
        if not found.reports(cases[name].run(found.experiment)):
            faults.append(
                f"{name}: “{found.experiment}” does not give these numbers. Copy the error and "
                "then the objective, as they stand after that experiment, with every digit shown."
            )
    missing = [name for name in cases if name not in given]
    left = f" Still missing: {', '.join(missing)}." if missing else ""
    if faults:
        return Verdict("wrong", "\n".join([*faults, left.strip()]).strip())
    message = f"{len(given)} of {len(cases)} diagnosed, to be marked after you hand in.{left}"
    return Verdict("recorded", message, len(given) / len(cases))


diagnoses = OpenStep(_judge_diagnoses, points=8)


def grade_diagnoses(answers: Any, student: Assignment, causes: dict[str, str]) -> Marks:
    """Return a mark for each right cause that comes with its deciding experiment's true result."""
    given, cases = _by_name(answers, causes), cache(student.mysteries)
    marked = {name: _mark(entry, cases()[name], causes[name]) for name, entry in given.items()}
    return _total(answers, causes, marked, cases)


def _mark(entry: Any, case: recovery.Mystery, cause: str) -> tuple[float, str]:
    try:
        found = read_diagnosis(entry)
    except ValueError as fault:
        return 0, f"This could not be read. {fault}"
    if found.cause != cause:
        return 0, f"You said “{found.cause}”."
    outcome = case.run(found.experiment)
    if not found.reports(outcome):
        return 0, f"Your numbers are not those of “{found.experiment}”, which gives {outcome}."
    if found.experiment in DECIDING[cause]:
        return 1, ""
    # Numbers that are those of the given fit could have been copied with no experiment.
    credit = 0 if found.reports(case.given) else 0.5
    return credit, f"Your cause is right, but “{found.experiment}” does not single it out."


def _total(
    answers: Any,
    causes: dict[str, str],
    marked: dict[str, tuple[float, str]],
    cases: Callable[[], dict[str, recovery.Mystery]] | None,
) -> Marks:
    """Add up the marks. For each that was lost, give the cause and the experiment that decides."""

    def evidence() -> str:
        return f"**Their mysteries.**\n\n{mystery_table(cases(), causes)}" if cases else ""

    named = set(map(plain, answers)) if isinstance(answers, dict) else set()
    if named and named.isdisjoint(map(plain, causes)):
        return Marks(0, NOT_YOURS, out_of=len(causes), doubt=NOT_YOURS, evidence=evidence)
    unreadable = not (isinstance(answers, dict) or answers is ... or answers is None)
    lines = ["The answer is not a dictionary."] * unreadable
    for name, cause in causes.items():
        mark, fault = marked.get(name, (0, "No diagnosis."))
        if mark < 1:
            experiment = DECIDING[cause][0]
            line = f"{name}: {fault} The cause is “{cause}”, and “{experiment}” decides it"
            if cases and name in marked:
                line += f": from {cases()[name].given} to {cases()[name].run(experiment)}"
            lines.append(f"{line}.")
    earned = [f"{mark:g} for {name}" for name, (mark, _) in marked.items() if mark]
    if earned and lines:
        lines.append(f"The marks earned are {', '.join(earned)}.")
    return Marks(
        sum(mark for mark, _ in marked.values()),
        "\n".join(lines),
        out_of=len(causes),
        attempted=bool(marked) or unreadable,
        evidence=evidence,
    )


def _by_name(answers: Any, names: Collection[str]) -> dict[str, Any]:
    """Return the answers that belong to these mysteries. One that is still `...` is left out."""
    pairs = answers.items() if isinstance(answers, dict) else ()
    given = {plain(name): entry for name, entry in pairs if entry is not ...}
    return {name: given[plain(name)] for name in names if plain(name) in given}


# The first edition of the lab had no steps 3 and 7, and asked for the causes alone. Its notebooks
# call the next three, and get today's checks of the six functions.


def check_causes(answers: Any, names: Collection[str]) -> Verdict:
    """Say whether the causes can be marked. Whether they are right is not known here."""
    if answers is ...:
        return Verdict("not attempted", "Name a cause for each mystery, and run the cell again.")
    if not isinstance(answers, dict):
        example = f'{{"{next(iter(names))}": "a cause", ...}}'
        return Verdict("wrong", f"Give a dictionary, like `{example}`.")
    for name, cause in answers.items():
        if plain(name) not in map(plain, names):
            return Verdict("wrong", f"`{name}` is not yours. Yours are {', '.join(names)}.")
        if plain(cause) not in CAUSES:
            return Verdict("wrong", f"`{cause}` is not a cause. Choose from: {'; '.join(CAUSES)}.")
    return Verdict(
        "recorded", f"{len(answers)} of {len(names)} named. They are marked once you hand in."
    )


def count_right(answers: Any, causes: dict[str, str], student: Assignment | None = None) -> Marks:
    """Return one mark for each cause that is named. With `student`, the reason quotes results."""
    marked = {
        name: (float(plain(cause) == causes[name]), f"You said “{cause}”.")
        for name, cause in _by_name(answers, causes).items()
    }
    return _total(answers, causes, marked, cache(student.mysteries) if student else None)


def explain_count(answers: Any, causes: dict[str, str]) -> str:
    """Say why `count_right` took marks off."""
    return count_right(answers, causes).reason


summary = Summary(__name__)

_hand_in = HandIn(
    summary,
    steps={
        "plant": "Step 1 · From bonds to a tensor",
        "family_distance": "Step 2 · The distance from the family",
        "own_model": "Step 3 · A model of your own",
        "tensor_error": "Step 4 · The tensor error",
        "effective_size": "Step 5 · The effective sample size",
        "excess_loss": "Step 6 · The excess loss",
        "study": "Step 7 · The whole experiment",
        "error_without_noise": "Step 8 · Infinite data",
        "diagnoses": "Step 9 · Diagnose",
    },
    written={"map-reading": "Read your map", "account": "The account"},
)


def hand_in(student_id: object) -> Checklist:
    """Say what is ready to hand in, and what is still missing."""
    return _hand_in(id_item(student_id))
