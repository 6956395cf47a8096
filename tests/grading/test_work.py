"""Reading one notebook: what it is, what the student added, and what has to be run."""

import pytest

from potts_course.cells import give_ids
from potts_course.exercises import recovery
from potts_course.grading.assignments import read_assignments, recognise
from potts_course.grading.notebook import read_notebook
from potts_course.grading.plan import plan
from potts_course.grading.statements import Statement
from potts_course.grading.work import Work
from tests.grading.submissions import Paper
from tests.notebooks import reading
from utils.identity import KEY_VARIABLE

pytestmark = pytest.mark.usefixtures("no_kernel")


@pytest.mark.parametrize("path", reading.LABS + reading.LESSONS, ids=reading.name)
def test_each_notebook_is_known_by_its_content_and_holds_no_work_as_given(path):
    notebook = read_notebook(path.read_bytes())
    work = Work(recognise(notebook, read_assignments()), notebook)
    assert (work.assignment.name, work.own_cells) == (path.stem, [])
    assert sum(work.assignment.parts.values()) == work.assignment.edition.points > 0
    assert all(test.subjects for test in work.assignment.tests)


def test_another_editions_unedited_cells_are_not_the_students_work():
    paper = Paper(lab="01").note("five_neighbours", "A paragraph that has since been cut.")
    paper.add("five_neighbours", "slow = fit_for_an_hour()")
    assert len(paper.work().own_cells) == 2
    give_ids(paper.notebook.cells)
    assert paper.work().own_cells == []


def test_an_exercise_that_todays_lesson_lacks_is_flagged(graded):
    paper = Paper(lab="01").solve().add("five_neighbours", "tutor.since_removed.check(3)")
    assert "no mark is given for since_removed" in graded({"Ann.ipynb": paper})[0]["check"]


def test_a_written_answer_is_found_below_its_cell_or_without_it():
    paper = Paper().note("account", "Below.")
    assert [paper.work().answer_text(name) for name in ("account", "map-reading")] == ["Below.", ""]
    paper.notebook.cells.remove(paper.cell("account"))
    assert paper.work().answer_text("account").endswith("\nBelow.")


@pytest.mark.parametrize("text", ["My map is poor at g = 0.1, as noise wins.", "# Noise wins."])
def test_an_answer_typed_into_a_new_code_cell_reaches_the_marker(text):
    paper = Paper("ab1").solve("plant").add("account", text).add("account", "print(me)")
    work = paper.add("plant", "def broken(:").add("map-reading", "%matplotlib inline").work()
    assert (work.answer_text("account"), work.answer_text("map-reading")) == (text, "")


@pytest.mark.parametrize(
    "source",
    [
        'answer = """At g = 0.1\nthe noise wins."""',
        'print(f"I fitted the factored form on {8} sites.")',
        "me  # the noise wins when g is small",
        "def my_tensor_error(a, b):\n    return 0",
    ],
)
def test_work_in_a_cell_that_answers_nothing_is_flagged_by_its_number(graded, source):
    paper = Paper("ab1").solve("plant").add("account", source)
    (row,) = graded({"Ann.ipynb": paper})
    number = paper.notebook.cells.index(paper.cell("account")) + 2
    assert row["check"].endswith(f"these cells hold work: {number}.") and row["total"] == ""


@pytest.mark.parametrize("slip", ["markdown", "raw", "commented out", "account in a step"])
def test_an_answer_that_cannot_run_or_be_read_where_it_stands_is_flagged(graded, slip):
    paper = Paper("ab1").solve("plant")
    cell = paper.cell("plant")
    if slip == "commented out":
        cell.source = "\n".join(f"#{line}" for line in cell.source.split("\n"))
    elif slip == "account in a step":
        cell.source += "\n# A141 sat in a local minimum, as the restarts show." * 5
    else:
        cell.cell_type = slip
    assert "these cells hold work" in graded({"Ann.ipynb": paper})[0]["check"]


@pytest.mark.parametrize(("used", "marked"), [("", "autumn"), ("autumn", "")])
def test_a_notebook_that_was_run_in_another_way_than_the_key_says_is_flagged(
    graded, monkeypatch, used, marked
):
    monkeypatch.setenv(KEY_VARIABLE, used)
    paper = Paper("ab1").shows("me = ", {"text/plain": repr(recovery.assignment("ab1"))})
    assert graded({"Ann.ipynb": paper})[0]["check"] == ""
    monkeypatch.setenv(KEY_VARIABLE, marked)
    assert "a class key, but is marked" in graded({})[0]["check"]


def test_a_look_at_a_variable_and_a_helper_are_not_flagged(graded):
    paper = Paper("ab1").add("plant", "def helper(*given):\n    return 0", 0)
    paper.set("plant", "def plant(*given):\n    return helper(*given)")
    paper.add("account", 'print("my ring:", ring)')
    assert graded({"Ann.ipynb": paper})[0]["status"] == "marked"


def test_an_answer_on_paper_in_a_lessons_text_is_flagged(graded):
    paper = Paper(lab="01").solve("scores").note("five_neighbours", "I get 27/28.")
    assert "five_neighbours" in graded({"Ann.ipynb": paper})[0]["check"]


@pytest.mark.parametrize("place", ["output", "record"])
def test_fewer_marks_than_the_saved_check_showed_are_flagged(graded, place):
    paper = Paper("ab1").solve("plant")
    if place == "output":
        paper.shows("tensor-error", {"text/plain": "Correct. 0 is perfect recovery."})
    else:
        check = {"passed": True, "latest": "correct", "mistakes": []}
        lessons = {"recovery": {"checks": {"tensor_error": check}}}
        paper.notebook.metadata["potts_course"] = {"format": 1, "lessons": lessons}
    assert graded({"Ann.ipynb": paper})[0]["check"].startswith("tensor-error lost marks, but")


def test_a_forgotten_id_and_a_shared_answer_are_flagged(graded):
    papers = {f"{me}.ipynb": Paper(me).set("account", "The same words. " * 9) for me in "ab"}
    a, _, c = graded(papers | {"c.ipynb": Paper(" Example").solve("plant")})
    assert a["check"] == "The same answer to account as b."
    assert c["check"].startswith("No id")


def planned(source):
    steps = plan(Paper("ab1").solve().add("account", source).work())
    return "\n".join(step.code for step in steps if isinstance(step, Statement))


def test_provided_code_runs_when_the_students_code_may_depend_on_it_and_not_otherwise():
    shadows = planned("def f(full):\n    factored = 1\n    return full, factored")
    assert "full.run(" not in shadows and "factored.run(" not in shadows
    needs_map = planned("%%time\ndef f():\n    return full.errors")
    assert "grid = " in needs_map and "full.run(" in needs_map
    assert "factored.run(" not in needs_map
    for opaque in ("globals()['full']", "%who", "eval('full')", "print(_)"):
        assert "factored.run(" in planned(opaque)


def test_nothing_is_installed_on_the_instructors_machine():
    assert planned("!pip install seaborn\n%conda install x\n%matplotlib inline") == planned("")
