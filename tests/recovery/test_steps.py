"""The lab's checks, tried with what students really write."""

import math

import numpy as np
import pytest
from scipy.special import rel_entr

from potts_course.exercises import recovery as tutor
from potts_course.teaching import slips
from potts_course.widgets import recovery as figures
from tests.recovery import marking
from utils import attention, potts, recovery
from utils.recovery.planted import separable

MASTER = marking.solved("plant", "family-distance", "tensor-error", "excess-loss", "study")
STAR = np.zeros((4, 4))
STAR[0, 1:] = STAR[1:, 0] = 1
UNEVEN_RING = np.roll(np.eye(5), 1, 0) + np.roll(np.eye(5), -1, 0)
UNEVEN_RING[0, 1] = UNEVEN_RING[1, 0] = 2  # as part 1 asks


def squared_distance(J):
    gauged = potts.zero_sum(J)
    stack = ((gauged + gauged.swapaxes(2, 3)) / 2).reshape(len(J) ** 2, -1)
    return 1 - (np.linalg.norm(stack, 2) / np.linalg.norm(gauged)) ** 2


def test_a_distance_needs_its_guard_against_rounding():
    marks = tutor.family_distance.grade(lambda J: np.sqrt(squared_distance(J)))
    assert (marks, marks.mistake) == (1.5, slips.ROOT)
    assert tutor.family_distance.check(lambda J: math.sqrt(squared_distance(J))).status == "error"
    assert tutor.family_distance.grade(lambda J: abs(squared_distance(J)) ** 0.5) == 3


def mean_kl(fitted, truth, rows):
    return rel_entr(truth.conditionals(rows), fitted.conditionals(rows)).sum(axis=2).mean()


@pytest.mark.parametrize(
    ("answer", "marks"),
    [
        (mean_kl, 2),
        (lambda *given: round(MASTER["excess_loss"](*given), 4), 2),
        (lambda *given: abs(MASTER["excess_loss"](*given)), 1),
        (lambda *given: max(0, MASTER["excess_loss"](*given)), 1),
        (lambda *given: attention.excess_loss(*given), 0),
    ],
)
def test_the_excess_loss_may_be_the_mean_kl_but_must_keep_its_sign(answer, marks):
    assert tutor.excess_loss.grade(answer) == marks


@pytest.mark.parametrize("ddof", [0, 1])
def test_another_sound_estimator_of_tau_earns_full_marks(ddof):
    def answer(x):
        tau, lag, y = 1, 1, x - x.mean()
        while (rho := np.mean(y[lag:] * y[:-lag]) / x.var(ddof=ddof)) > 0:
            tau, lag = tau + 2 * rho, lag + 1
        return x.size / tau

    assert tutor.effective_size.grade(answer) == 3


@pytest.mark.parametrize(
    ("step", "answer", "shown"),
    [
        ("plant", lambda bonds, U, T: np.ones((T, T, *U.shape)), "bonds = {(0, 1): 2.0}"),
        ("family_distance", lambda J: 0.123, "[0, 1]: [[ 1., 0., -1.]"),
        ("tensor_error", lambda fitted, truth: 0.123, "truth.couplings = [0, 0]"),
        ("effective_size", lambda x: len(x) / 7, "x = [0., 0., 0., 0., 1., 1., 1., 1.]"),
        ("excess_loss", lambda fitted, truth, held_out: 0.123, "held_out = [[0, 0]]"),
    ],
)
def test_an_unknown_slip_is_shown_on_an_input_to_work_by_hand(step, answer, shown):
    assert shown in getattr(tutor, step).check(answer).message


@pytest.mark.parametrize(
    ("model", "distance", "marks", "words"),
    [
        (separable(STAR, np.eye(3)), 1e-8, 2, "unequal sums"),
        (separable(STAR, 20 * np.eye(4)), 0, 2, "better map"),
        (separable(STAR, np.eye(3)), ..., 1, "still `...`"),
        (separable(STAR, np.eye(3)), np.nan, 1, "`nan`"),
        (separable(STAR, np.eye(2)), 0, 1, "three or more"),
        (potts.chain(30, np.eye(3)), 0, 1, "slow"),
        (separable(STAR, np.ones((3, 3))), 0, 0, "nothing to recover"),
        (potts.random_model(4, 3, seed=0), 0, 0, "outside the family"),
        (separable(np.roll(np.eye(5), 1, 0) + np.roll(np.eye(5), -1, 0), np.eye(3)), 0, 0, "ring"),
        (separable(UNEVEN_RING, np.eye(3)), 0, 0, "ring from above"),
        (np.zeros((4, 4, 3, 3)), 0, 0, "must be a model"),
        (..., ..., 0, "ring by hand"),
    ],
)
def test_a_model_of_ones_own_must_be_worth_a_map(model, distance, marks, words):
    assert tutor.own_model.grade(model, distance) == marks
    assert words in tutor.own_model.check(model, distance).message


def test_an_excess_loss_over_every_colour_is_named():
    def excess_loss(fitted, truth, held_out):
        fit, true = (-np.log(model.conditionals(held_out)).mean() for model in (fitted, truth))
        return fit - true

    assert "every colour" in tutor.excess_loss.check(excess_loss).message


def in_another_order(pattern, strengths, sizes, penalty, count, draw, excess=mean_kl):
    """Lists for arrays, sizes in the outer loop, the training rows drawn first, and the mean KL."""
    truths = [potts.PottsModel(pattern.fields, pattern.couplings * g) for g in strengths]
    q = pattern.fields.shape[1]
    fits = [
        [potts.fit_factored(draw(t, M), q, l2_couplings=penalty).model for t in truths]
        for M in sizes
    ]
    rows = list(zip(zip(*fits, strict=True), truths, [draw(t, count) for t in truths], strict=True))
    return [
        [[potts.coupling_error(fit, t) for fit in row] for row, t, _ in rows],
        [[fit.conditional_loss(test) for fit in row] for row, _, test in rows],
        [[excess(fit, t, test) for fit in row] for row, t, test in rows],
    ]


def test_a_study_written_another_way_earns_full_marks():
    assert tutor.study.grade(in_another_order) == 6


def test_a_study_with_one_wrong_table_keeps_the_marks_of_the_other_two():
    marks = tutor.study.grade(lambda *given: in_another_order(*given, excess=lambda *_: 0.5))
    assert marks == 4
    assert "Right so far: the tensor errors and the held-out losses." in marks.reason
    assert marks.reason.endswith("is for the tensor errors (2), the held-out losses (2).")


@pytest.mark.parametrize(
    ("slip", "name"),
    [
        (lambda *given: tutor._study(*given, error=tutor._raw_error), "skipped the gauge"),
        (lambda *given: (lambda e, *rest: (e.round(2), *rest))(*tutor._study(*given)), "rounded"),
    ],
)
def test_a_table_that_earns_a_part_mark_has_its_slip_named(slip, name):
    verdict = tutor.study.exercise.judge(lambda *given: (*(t := slip(*given))[:2], 0 * t[2]))
    assert f"In the tensor errors, you {name}" in verdict.message
    assert "Now for the excess losses." in verdict.message


def test_a_study_that_draws_its_own_rows_is_told_so():
    def study(pattern, strengths, sizes, penalty, held_out_size, draw):
        given = pattern, strengths, sizes, penalty, held_out_size
        return in_another_order(*given, lambda model, M: potts.sample(model, M, seed=M))

    assert "never uses its argument `draw`" in tutor.study.check(study).message


def test_a_study_that_calls_the_provided_sweep_earns_nothing():
    def study(pattern, strengths, sizes, penalty, *_):
        options = {"sizes": sizes[0], "penalties": penalty, "repeats": 1, "held_out": 10}
        return (recovery.Sweep(pattern, **options, seed=0).run().errors,) * 3

    assert "earns no marks" in tutor.study.check(study).message


def test_a_study_that_needs_an_unwritten_step_is_told_so():
    names = marking.solved("study", tensor_error=lambda *_: ..., excess_loss=mean_kl)
    assert "yet to write" in tutor.study.check(names["study"]).message


def test_the_students_map_shows_their_numbers_and_the_marker_gets_the_same():
    student, model = tutor.assignment("ada"), separable(STAR, np.eye(3))
    strengths, sizes, penalty, count = tutor.GRID
    cell = next(c.source for c in marking.MASTER.cells if "own_map_picture" in c.source)
    names = MASTER | {"my_model": model, "me": student, "PENALTY": penalty, "figures": figures}
    names["tutor"] = tutor
    exec(cell, names)
    assert (names["my_strengths"], names["my_sizes"]) == (strengths, sizes)
    assert f"{count:_}" in cell
    error, loss, excess = (table[2, -1] for table in names["my_map"])
    caption = figures.own_map_picture(names["my_map"], strengths, sizes).caption
    assert f"at g = 1, error {error:.2f} and held-out loss {loss:.3f}" in caption
    evidence = tutor.grade_model(model, 0, "ada").evidence
    assert f"{error:.3f} / {loss:.3f} / {excess:z.4f} |" in evidence


@pytest.mark.parametrize("model", [None, ..., np.zeros((4, 4, 3, 3)), potts.chain(30, np.eye(3))])
def test_a_model_that_step_3_refuses_does_not_stop_the_map(model, capsys):
    assert tutor.model_to_map(model).fields.shape == (5, 3)
    assert "the ring by hand" in capsys.readouterr().out


@pytest.mark.parametrize("tables", [None, (np.ones((2, 1)),) * 3, [[1], [2, 3]]])
def test_a_map_of_the_wrong_shape_is_refused(tables):
    with pytest.raises(ValueError, match=r"each of shape \(1, 2\)"):
        figures.own_map_picture(tables, [1], [10, 20])
