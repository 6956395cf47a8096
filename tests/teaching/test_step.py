"""How a lab's step is marked, and whose lab it is."""

import sys
from dataclasses import replace

import numpy as np
import pytest

from potts_course.teaching.exercise import Exercise, Mistake
from potts_course.teaching.marks import Marks
from potts_course.teaching.step import Step
from utils import potts
from utils.identity import ID_VARIABLE, KEY_FILE, KEY_VARIABLE, personal_seed

GAUGE = Step(
    Exercise(
        truth=lambda J: potts.zero_sum(J),
        inputs=lambda rng: (rng.normal(size=(3, 3)),),
        praise="Yes.",
        mistakes=(
            Mistake(lambda J: J - J.mean(0), "Rows.", name="rows"),
            Mistake(lambda J: J, "No.", credit=0),
        ),
    ),
    points=4,
    off_limits=(potts.zero_sum,),
)


def honest(J):
    return J - J.mean(0) - J.mean(1)[:, None] + J.mean()


def visible_inputs():
    seen = []
    GAUGE.check(lambda J: seen.append(J.tobytes()))
    return seen


@pytest.mark.parametrize(
    ("answer", "marks"),
    [
        (honest, 4),
        (lambda J: J - J.mean(0), 2),
        (lambda J: J, 0),
        (lambda J: ..., 0),
        (..., 0),
        (lambda J: 1 / 0, 0),
        (lambda J: sys.exit(), 0),
        (potts.zero_sum, 0),
        (lambda J, alias=potts.zero_sum: alias(J) + 0, 0),
        (GAUGE.exercise.truth, 0),
    ],
)
def test_marks_are_a_plain_float_with_partial_credit(answer, marks):
    assert repr(GAUGE.grade(answer)) == f"{marks}.0"


def test_marks_carry_their_reason_and_what_a_grader_needs():
    full, blank, slip = map(GAUGE.grade, (honest, lambda J: ..., lambda J: J - J.mean(0)))
    assert (full.reason, full.attempted, full.told, full.out_of) == ("", True, True, 4)
    assert not blank.attempted
    assert slip.reason.startswith("Nearly. Rows.\nThe part mark is for") and slip.mistake == "rows"


def test_each_part_says_why_it_earns_less_than_all():
    mistakes = (Mistake(lambda J: (J + 1, J), "One.", name="added one"),)
    pair = replace(GAUGE.exercise, truth=lambda J: (J, J), mistakes=mistakes, parts=("A", "B"))
    assert Step(pair, points=4).grade(lambda J: (J + 1, J.T)).reason == (
        "Not yet. In A, you added one. In B, you swapped two axes.\n"
        "The part mark is for A (1 of 2, as nearly right), B (1 of 2, as nearly right)."
    )


def test_two_mistakes_with_one_message_keep_their_own_credit():
    mistakes = (Mistake(lambda J: J, "No.", credit=0.25), Mistake(lambda J: J.T, "No.", credit=0))
    step = Step(replace(GAUGE.exercise, mistakes=mistakes), points=4)
    assert (step.grade(lambda J: J), step.grade(lambda J: J.T)) == (1, 0)


def test_rounding_to_four_places_or_working_in_place_costs_no_marks():
    def in_place(J):
        J[:] = honest(J)
        return J

    assert GAUGE.grade(lambda J: honest(J).round(4)) == GAUGE.grade(in_place) == 4
    assert GAUGE.grade(lambda J: honest(J).round(2)) == 2


def test_the_visible_check_names_a_borrowed_function():
    assert "own `zero_sum`" in GAUGE.check(lambda J: potts.zero_sum(J)).message


def test_a_table_of_the_visible_answers_earns_nothing():
    table = {key: honest(np.frombuffer(key).reshape(3, 3)) for key in visible_inputs()}
    assert GAUGE.check(lambda J: table[J.tobytes()]).status == "correct"
    assert GAUGE.grade(lambda J: table[J.tobytes()]) == 0
    assert GAUGE.grade(lambda J: honest(J) if J.tobytes() in table else potts.zero_sum(J)) == 0


def test_a_rare_failure_costs_marks_only_if_the_visible_check_showed_it():
    visible, crashes = visible_inputs(), []

    def fails_once_unseen(J):
        if J.tobytes() not in visible and not crashes:
            crashes.append(J)
            raise IndexError
        return honest(J)

    assert GAUGE.grade(fails_once_unseen) == 4
    assert crashes
    assert GAUGE.grade(lambda J: J if J.tobytes() == visible[0] else honest(J)) == 2


def test_grading_keeps_a_students_prints_from_nbgrader(capsys):
    assert GAUGE.grade(lambda J: print("debug", file=sys.stderr) or honest(J)) == 4
    assert capsys.readouterr() == ("", "")


def test_evidence_is_made_only_when_it_is_read():
    made = []
    marks = Marks(1, evidence=lambda: made.append(1) or "| table |")
    assert (marks + 1, made) == (2, [])
    assert marks.evidence == "| table |"
    assert GAUGE.grade(honest).evidence == ""


@pytest.fixture
def no_identity(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(ID_VARIABLE, raising=False)
    monkeypatch.delenv(KEY_VARIABLE, raising=False)


def test_an_id_is_the_same_however_it_is_typed(no_identity):
    assert personal_seed(" ZOE\u0308  K ", "lab") == personal_seed("zo\xeb k", "lab")
    assert personal_seed(123, "lab") == personal_seed("123", "lab") != personal_seed("124", "lab")


def test_the_graders_id_overrides_the_typed_one(no_identity, monkeypatch):
    own = personal_seed("ab1", "lab")
    monkeypatch.setenv(ID_VARIABLE, "ab1")
    assert personal_seed("cd2", "lab") == personal_seed(None, "lab") == own


def test_the_key_changes_the_seed_from_a_file_or_the_environment(
    no_identity, monkeypatch, tmp_path
):
    public = personal_seed("ab1", "lab")
    (tmp_path / KEY_FILE).write_bytes(b"\xef\xbb\xbfautumn\r\n")
    private = personal_seed("ab1", "lab")
    (tmp_path / KEY_FILE).unlink()
    monkeypatch.setenv(KEY_VARIABLE, "autumn")
    assert personal_seed("ab1", "lab") == private != public


@pytest.mark.parametrize("typed", ["", "  ", ..., None, 1.5])
def test_a_missing_id_is_refused(no_identity, typed):
    with pytest.raises(ValueError, match="student_id"):
        personal_seed(typed, "lab")
