"""Today's labs and a lesson, marked in real kernels."""

import html

import pytest

from potts_course.exercises import missing_spin
from potts_course.masters import secret_lines
from tests.grading.submissions import Paper, master, page, steps, true_causes
from utils.identity import KEY_VARIABLE

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("lab", ["recovery", "protein_contacts"])
def test_the_masters_answers_earn_every_automatic_mark(graded, out, lab):
    paper = Paper("a1", lab).solve()
    (row,) = graded({"Ann.ipynb": paper})
    assert steps(row) == {test.name: test.points for test in paper.work().assignment.tests}
    assert (row["status"], row["written"]) == ("marked", "0")


def test_feedback_on_a_blank_lab_holds_no_solution_hidden_test_or_rubric(graded, out):
    (row,) = graded({"Ann.ipynb": Paper("a1", "recovery")})
    text = html.unescape(page(out, row))
    assert (row["total"], row["status"]) == ("0", "marked") and "Not attempted" in text
    assert [line for line in secret_lines(master("recovery")) if line in text] == []


@pytest.mark.parametrize(
    ("typed", "key", "problem"),
    [("zz9", "autumn", "'zz9'"), ("a1", "", "'a1' without the class key")],
)
def test_a_wrong_id_or_key_shows_the_marks_on_the_problem_that_was_solved(
    graded, monkeypatch, typed, key, problem
):
    monkeypatch.setenv(KEY_VARIABLE, key)
    paper = Paper(typed).set("causes", f"my_causes = {true_causes(typed)}")
    monkeypatch.setenv(KEY_VARIABLE, "autumn")
    (row,) = graded({"a1.ipynb": paper}, roster="id\na1")
    assert (row["automatic"], row["status"]) == ("0", "check")
    assert (
        f"On the problem of {problem}, the automatic marks are 8. As marked, they are 0."
        in row["check"]
    )


def test_a_lesson_is_marked_by_its_own_checks_however_they_were_called(graded, out):
    paper = Paper(lab="01").set("five_neighbours", "tutor.five_neighbours.check(27 / 28)")
    paper.solve("from_the_joint")
    slip = (
        "def scores(h, J, s, i):\n    return -h[i] - sum(J[i, j, :, s[j]] for j in range(len(s)))"
    )
    (row,) = graded({"Ann.ipynb": paper.set("tutor.scores.check", slip)})
    passed = {t.name for t in paper.work().assignment.tests if t.points} - {"scores"}
    assert steps(row) == dict.fromkeys(passed, 1) and row["status"] == "marked"
    mistake = missing_spin.scores.judge(lambda *given: -missing_spin.scores.truth(*given)).mistake
    assert mistake[1:] in (out / "class.html").read_text(encoding="utf-8")


def test_feedback_on_homework_gives_reasons_that_make_sense_outside_the_lesson(graded, out):
    paper = Paper(lab="01").set("five_neighbours", "probability_up = 0.123")
    paper.set("tutor.scores.check", "def scores(h, J, s, i)\n    return h[i]")
    (row,) = graded({"Ann.ipynb": paper})
    assert "raised SyntaxError" in row["check"] and ".py" not in row["check"]
    assert "nor a slip that this check knows" in page(out, row)


def test_only_an_untouched_exercise_is_called_not_attempted(graded, out):
    begun = Paper(lab="01").set(
        "def scores", "def scores(h, J, s, i):\n    z = h[i]\n    return ..."
    )
    renamed = Paper(lab="01").add("def scores", "def my_scores(h, J, s, i):\n    return h[i]")
    ann, bob = (page(out, row) for row in graded({"Ann.ipynb": begun, "Bob.ipynb": renamed}))
    assert (ann.count("Not attempted."), ann.count("Your code gives no answer.")) == (2, 1)
    assert "Not attempted." not in bob and "No answer was found." in bob
