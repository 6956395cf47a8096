"""The check, tried with what students really write."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from potts_course.exercises import gauge_freedom, missing_spin, start_here
from potts_course.teaching import slips
from potts_course.teaching.exercise import Exercise, Mistake


def looped(h, J, s, i):
    z = h[i].copy()
    for j in range(len(s)):
        for a in range(len(z)):
            z[a] += J[i, j, a, s[j]]
    return z


def crashes(h, J, s, i):
    return h[i][99]


def unfinished(h, J, s, i):
    raise NotImplementedError


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        (looped, "correct", ""),
        (lambda *case: list(looped(*case) + 5), "correct", ""),
        (lambda *case: ..., "not attempted", "Fill in"),
        (unfinished, "not attempted", "Fill in"),
        (lambda h, J, s, i: looped(h, 2 * J, s, i), "mistake", "each pair twice"),
        (lambda h, J, s, i: looped(0 * h, J, s, i), "mistake", "field"),
        (lambda *case: 1.01 * looped(*case), "wrong", "a right answer is"),
        (lambda *case: looped(*case)[:, None], "wrong", "shape (2, 1), but it should be"),
        (lambda *case: looped(*case) / 0, "wrong", "NaN or infinity"),
        (lambda *case: None, "wrong", "`return` missing"),
        (lambda *case: "scores", "wrong", "made of numbers"),
        (lambda *case: [[1], [2, 3]], "wrong", "made of numbers"),
        (lambda *case: [[..., ...]], "wrong", "yet to write"),
        (np.zeros(3), "wrong", "the function itself"),
        (crashes, "error", "in `crashes`, at `return h[i][99]`"),
        (lambda h, J: 0, "error", "Keep the arguments"),
        (lambda *case: exit(), "error", "SystemExit"),
    ],
)
def test_every_kind_of_answer_gets_a_readable_verdict(answer, status, words):
    verdict = missing_spin.scores.check(answer)
    assert verdict.status == status
    assert words in verdict.message
    assert verdict.score == (status == "correct")


ODDS = Exercise(27 / 28, "Yes.", (Mistake(3**1.5 / (3**1.5 + 1), "K.", name="K for 2K"),))


@pytest.mark.parametrize(
    ("answer", "status", "mistake"),
    [
        *((x, "correct", "") for x in (27 / 28, Fraction(27, 28), np.float32(27 / 28))),
        *((x, "correct", "") for x in (0.964, 0.9643, 0.9642, 0.96429, 1 / (1 + 1 / 27))),
        *((x, "wrong", "") for x in (0.966, 0.965, 0.963, 0.9645, 26 / 27, 28 / 29, 0.9, 1)),
        *((x, "mistake", "K for 2K") for x in (0.83861, 0.839, 0.84)),
        (0.96, "mistake", slips.ROUNDED),
        (-0.964, "mistake", slips.SIGN),
        (27 / 14, "mistake", slips.FACTOR),
        (96.4, "mistake", slips.FACTOR),
        (..., "not attempted", ""),
        *((x, "wrong", "") for x in (float("nan"), float("inf"), "about one", (27, 28), len)),
    ],
)
def test_a_number_from_paper_is_right_if_exact_or_correctly_rounded(answer, status, mistake):
    verdict = ODDS.check(answer)
    assert (verdict.status, verdict.mistake) == (status, mistake)


@pytest.mark.parametrize(
    ("truth", "right", "wrong"),
    [
        (1.1875, [1.19, 1.188, 1.187], [1.2, 1.18, 1.189]),
        (1 / 28, [0.036, 0.0357], [0.04, 0.035]),
        (0.0067379, [0.00674, 0.0067], [0.007, 0]),
        (-2 / 3, [-0.667, -0.6666], [-0.67, -0.666]),
        (200, [200.0], [199, 200.1]),
        (123456, [123456], [123457, 123000]),
        (0, [0, 1e-16], [0.001]),
        ((0.5, 1 / 3), [(0.5, 0.333), [1 / 2, 1 / 3]], [(0.333, 0.5), 0.5]),
        ((True, False), [(True, False), [1, 0]], [(True, True), (False, True)]),
    ],
)
def test_rounding_on_paper_is_fair_at_every_size(truth, right, wrong):
    exercise = Exercise(truth, "Yes.", ())
    assert [exercise.check(x).score for x in right + wrong] == [1] * len(right) + [0] * len(wrong)


def test_a_number_rounded_to_one_figure_is_told_so():
    assert Exercise(9 / 13, "Yes.", ()).check(0.7).mistake == slips.ROUNDED


def test_the_table_of_replies_holds_no_wording_of_the_answer_and_decides_as_the_check_does():
    for x in (0.964, 0.96, 0.966, 0.84, -27 / 28):
        first = next(r for r in ODDS.replies() if any(a <= x <= b for a, b in r.ranges[0]))
        assert first.verdict == ODDS.check(x)
        assert "0.96" not in first.verdict.message


def _table_and_vector(rng):
    rows = int(rng.integers(2, 5))
    return rng.normal(size=(rows, rows)), rng.normal(size=rows)


SCALE = Exercise(
    truth=lambda table, x: table * x / len(x),
    inputs=_table_and_vector,
    examples=((np.array([[1.0, 2], [3, 4]]), np.array([2.0, 4])),),
    praise="Yes.",
    mistakes=(),
)


@pytest.mark.parametrize(
    ("spoil", "mistake", "words"),
    [
        (lambda y: -y, slips.SIGN, "sign"),
        (lambda y: 2 * y, slips.FACTOR, "2 times"),
        (lambda y: y / 3, slips.FACTOR, "1/3 times"),
        (lambda y: y / np.log(2), slips.FACTOR, "bits"),
        (lambda y: y * len(y), slips.COUNT, "too large"),
        (lambda y: y / len(y), slips.COUNT, "too small"),
        (lambda y: y.T, slips.TRANSPOSE, "rows and columns"),
        (lambda y: y.round(2), slips.ROUNDED, "2 decimals"),
        (lambda y: 0 * y, "", "does not know"),
        (lambda y: y.round(4) + 1e-4, "", "does not know"),
    ],
)
def test_a_general_slip_is_named_without_being_listed(spoil, mistake, words):
    verdict = SCALE.judge(lambda *case: spoil(SCALE.truth(*case)))
    assert (verdict.score, verdict.mistake) == (0, mistake)
    assert words in verdict.message


@pytest.mark.parametrize("exercise", [SCALE, missing_spin.scores, start_here.mean_loss])
@pytest.mark.parametrize("places", [4, 5])
def test_a_right_result_rounded_to_four_places_is_right(exercise, places):
    assert exercise.judge(lambda *case: np.round(exercise.truth(*case), places)).score == 1


def test_zero_does_not_pass_as_a_small_answer_rounded():
    tiny = Exercise(lambda x: x * 1e-5, "Yes.", (), inputs=lambda rng: (rng.uniform(1, 4),))
    assert tiny.check(lambda x: round(x * 1e-5, 4)).score == 0


def test_two_answers_are_shown_with_the_decimals_that_tell_them_apart():
    third = Exercise(lambda x: x / 3, "Yes.", (), inputs=lambda rng: (rng.random(),))
    _, mine, _, right, *_ = third.check(lambda x: x / 3 + 2e-5).message.split("`")
    assert float(mine) - float(right) == pytest.approx(2e-5, rel=0.1)


def test_an_unknown_slip_is_shown_on_the_example_under_the_students_own_names():
    message = SCALE.check(lambda numbers, weights: numbers + weights).message
    assert "numbers = [[1., 2.]," in message and "weights = [2., 4.]" in message
    assert "[[3., 6.]," in message and "[[1., 4.]," in message


def test_an_example_is_tried_as_well_as_shown():
    assert SCALE.check(lambda table, x: table * x / len(x) * (x[0] != 2)).status == "wrong"


def test_an_illustration_is_shown_but_never_judged():
    mean = Exercise(
        np.mean, "Yes.", (), inputs=lambda rng: (rng.random(50),), illustration=(np.arange(3.0),)
    )
    assert mean.check(lambda x: x.sum() / 50).status == "correct"
    assert "x = [0., 1., 2.]" in mean.check(lambda x: x.max()).message
    assert "shape (50,)" in mean.check(lambda x: x[1]).message  # right on the illustration


def test_an_argument_that_is_never_read_is_pointed_out_if_the_truth_reads_it():
    assert "never uses its argument `x`" in SCALE.check(lambda table, x: table).message
    assert "never" not in SCALE.check(lambda table, x: np.array([r + x for r in table])).message
    spare = replace(SCALE, truth=lambda table, x: table)
    assert "never" not in spare.check(lambda table, x: table + 1).message


def work_above(h, J, s, i):
    """The stub's docstring."""
    h = looped(h, J, s, i)
    return ...


def work_below(h, J, s, i):
    return ...
    return looped(h, J, s, i)


def stub(h, J, s, i):
    """The stub's docstring."""
    h = h.copy()  # as lesson 11 provides
    return ...


def leans_on_a_stub(h, J, s, i):
    return stub(h, J, s, i)


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        (stub, "not attempted", "Fill in"),
        (work_above, "wrong", "Put your result in place of the dots"),
        (work_below, "wrong", "the work below it never runs"),
        (leans_on_a_stub, "wrong", "yet to write"),
    ],
)
def test_work_beside_the_stubs_last_line_is_an_attempt(answer, status, words):
    verdict = missing_spin.scores.check(answer)
    assert verdict.status == status and words in verdict.message


def test_a_function_that_writes_into_its_argument_is_told_so():
    def through_a_view(h, J, s, i):
        z = h[i]
        for j in range(len(s)):
            z += J[i, j, :, s[j]]
        return z

    verdict = missing_spin.scores.check(through_a_view)
    assert (verdict.score, verdict.mistake) == (1, slips.CHANGED)
    assert "changes its argument `h`" in verdict.message


def test_an_argument_may_change_where_that_is_the_task():
    def push(items):
        items.append(0)
        return len(items)

    exercise = Exercise(push, "Yes.", (), inputs=lambda rng: ([1] * int(rng.integers(5)),))
    assert exercise.judge(push).score == 1


def _off_diagonal(table, *_):
    return table[~np.eye(len(table), dtype=bool)]


@pytest.mark.parametrize("filler", [np.nan, np.inf])
def test_a_nan_is_ignored_where_the_canonical_form_ignores_it_and_named_elsewhere(filler):
    def answer(table, x):
        return np.where(np.eye(len(x)), filler, table * x / len(x))

    assert replace(SCALE, canonical=_off_diagonal).check(answer).score == 1
    assert "NaN or infinity" in SCALE.check(answer).message


@pytest.mark.parametrize("filler", [0, np.nan])
def test_a_canonical_form_that_raises_on_a_wrong_answer_does_not_stop_the_check(filler):
    exercise = replace(SCALE, canonical=lambda y, *_: np.linalg.cholesky(y @ y.T))
    assert exercise.check(lambda table, x: np.full_like(table, filler)).status == "wrong"


def test_any_scale_and_sign_of_the_factors_is_accepted():
    def from_one_table(J):
        U = -7 * max(J.reshape(-1, *J.shape[2:]), key=np.linalg.norm)
        return np.einsum("ijab,ab->ij", J, U) / np.sum(U**2), U

    assert gauge_freedom.factorise.check(from_one_table).status == "correct"


def test_a_students_text_stays_text():
    def shouts(*case):
        raise ValueError("<script>alert(1)</script>")

    assert "<script>" not in missing_spin.scores.check(shouts)._repr_html_()


SITES = 158  # as a notebook's own variable would be


@pytest.mark.parametrize("answer", [lambda x: x.sum() / SITES, lambda x: [x[SITES] for _ in x]])
def test_a_size_taken_from_the_notebook_is_pointed_out(answer):
    mean = Exercise(np.mean, "Yes.", (), inputs=lambda rng: (rng.random(5),))
    assert "reads `SITES` from the notebook" in mean.check(answer).message
    assert "notebook" not in mean.check(lambda x: np.sum(x)).message
