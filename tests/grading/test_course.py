"""Today's labs and a lesson, marked in real kernels."""

import html

import pytest

from potts_course.exercises import missing_spin
from potts_course.masters import secret_lines
from tests.grading.submissions import Paper, master, page, points, steps, true_causes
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
    paper = Paper(lab="01").solve()
    paper.set("five_neighbours", "tutor.five_neighbours.check(27 / 28)")
    slip = (
        "def scores(h, J, s, i):\n    return -h[i] - sum(J[i, j, :, s[j]] for j in range(len(s)))"
    )
    (row,) = graded({"Ann.ipynb": paper.set("tutor.scores.check", slip)})
    passed = {t.name for t in paper.work().assignment.tests if t.points} - {"scores"}
    assert steps(row) == dict.fromkeys(passed, 1) and row["status"] == "marked"
    mistake = missing_spin.scores.judge(lambda *given: -missing_spin.scores.truth(*given)).mistake
    assert mistake[1:] in (out / "class.html").read_text(encoding="utf-8")


def test_feedback_on_homework_says_what_was_wrong_unfinished_or_untouched(graded, out):
    begun = Paper(lab="01").set("five_neighbours", "probability_up = 0.123")
    begun.set("def scores", "def scores(h, J, s, i):\n    z = h[i]\n    return ...")
    renamed = Paper(lab="01").add("def scores", "def my_scores(h, J, s, i):\n    return h[i]")
    renamed.set("tutor.from_the_joint.check", "def from_the_joint(p)\n    return p")
    renamed.set("five_neighbours", "probability_up = odds = ...")
    rows = graded({"Ann.ipynb": begun, "Bob.ipynb": renamed})
    ann, bob = (page(out, row) for row in rows)
    assert ann.count("Not attempted.") == points("01") - 2
    assert "nor a slip that this check knows" in ann
    assert "still ends in" in ann and bob.count("Your code gives no answer.") == 1
    assert "Not attempted." not in bob and "No answer was found." in bob
    assert "raised SyntaxError" in rows[1]["check"] and ".py" not in rows[1]["check"]


def test_homework_and_labs_share_one_rule_and_missing_weights_are_named(
    graded, out, tmp_path, monkeypatch, capsys
):
    paper = Paper(lab="12").solve("dog_or_dogs", "beyond_pairs", "moved_weights")
    paper.set("tutor.beyond_pairs.check", "beyond_pairs = tutor.beyond_pairs.truth")
    scribbling = "def moved_weights(A, order):\n    A[:] = A[order][:, order]\n    return A"
    paper.set("tutor.moved_weights.check", scribbling).add("def moved_weights", "print(model)")
    passed = {"passed": True, "latest": "correct", "mistakes": []}
    lessons = {"a_real_transformer": {"checks": {"beyond_pairs": passed}}}
    paper.notebook.metadata["potts_course"] = {"format": 1, "lessons": lessons}
    monkeypatch.setenv("POTTS_WEIGHTS", str(tmp_path / "nowhere"))
    (row,) = graded({"Ann.ipynb": paper})
    assert steps(row) == {"dog_or_dogs": 1, "moved_weights": 1}
    assert "needs DistilBERT's weights" in capsys.readouterr().out and "nowhere" in row["check"]
    assert not (out / "cache").exists()
