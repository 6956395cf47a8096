"""The papers as a whole: their points, their goals, and what each may assume of a student."""

import re
from importlib import import_module
from pathlib import Path

import pytest

from tests.problems import pages
from tests.problems.pages import PAPERS, SET, SOLVED, problems, question_and_solution, read
from tests.proteins.families import SHARED

NUMBERS = [number for paper, _ in PAPERS.values() for number in problems(paper)]
GOALS = re.findall(r"^\| (.*\*\*.*) \| (.*) \| (.*) \|$", read(SOLVED / "README.md"), flags=re.M)


def points(text):
    return [int(found) for found in re.findall(r"\[(\d)\]", text)]


@pytest.mark.parametrize("number", NUMBERS)
def test_a_mark_scheme_gives_each_part_its_points_and_names_a_slip(number):
    question, solution = question_and_solution(number)
    assert question.title == solution.title
    assert list(question.parts) == list(solution.parts) == list("abcde"[: len(question.parts)])
    for part, text in question.parts.items():
        (offered,) = points(text)
        scheme, slip = solution.parts[part].split("**Points.**")[1].split("**Usual slip.**")
        assert points(scheme) == [1] * offered and slip.strip(), part
    stated = re.search(r"is\sworth\s(\d+)\spoints", read(PAPERS[number[0]][0]))
    assert sum(points(question.text)) == int(stated[1])


def test_the_exam_and_the_rubric_add_up_to_their_totals():
    exam, projects = read(SOLVED / "exam.md"), read(SET / "projects.md")
    assert f"the paper has {sum(points(exam))}." in exam
    rows = re.findall(r"^\| [^|]+, (\d+) \|", projects, flags=re.M)
    assert f"out of {sum(map(int, rows))}." in " ".join(projects.split())


def test_every_problem_has_a_test_of_its_numbers():
    tests = "".join(map(read, Path(__file__).parent.glob("test_*.py")))
    assert sorted(re.findall(r'agrees\(\s*"([\w.]+)"', tests)) == sorted(NUMBERS)


@pytest.mark.parametrize(
    ("value", "printed", "same"),
    [(0.1614, "0.161", True), (0.1614, "0.162", False), (0.667, "2/3", False), (8.2, "8", False)],
)
def test_a_printed_number_must_be_right_to_its_last_digit(value, printed, same):
    assert pages.is_printed_as(value, printed) == same


@pytest.mark.parametrize(("sheet", "last"), [("1", 3), ("2", 5), ("3", 8), ("4", 13)])
def test_a_problem_joins_lessons_that_have_been_taught(sheet, last):
    for number, problem in problems(PAPERS[sheet][0]).items():
        joined = re.findall(r"\d\d", problem.story.split("*")[1])
        cited = re.findall(r"lesson (\d\d)", problem.text)
        assert len(joined) >= 2 and max(map(int, joined + cited)) <= last, number


@pytest.mark.parametrize(("goal", "on_sheets", "in_exam"), GOALS, ids=lambda text: text[:20])
def test_a_goal_is_examined_on_a_sheet_and_in_the_exam(goal, on_sheets, in_exam):
    word = goal.split("**")[1]
    for places, paper in [(on_sheets, r"\d\.\d"), (in_exam, r"E\d")]:
        texts = [
            page.parts[part]
            for number, part in re.findall(rf"({paper})\((\w)\)", places)
            for page in question_and_solution(number)
        ]
        assert word in " ".join(texts)


def test_the_table_of_goals_opens_with_those_of_the_notes():
    notes = SHARED / "source" / "inverse-potts.txt"
    if not notes.is_file():
        pytest.skip("The lecture notes are kept outside the repository, and are not here.")
    listed = read(notes).split("Learning goals")[1].split("Reading")[0]
    verbs = re.findall(r"^\d\. (\w+)", listed, flags=re.M)
    assert verbs and verbs == [goal.split()[0] for goal, _, _ in GOALS[: len(verbs)]]


def test_each_project_asks_for_a_control_and_held_out_data_with_tools_that_exist():
    _, *briefs = read(SET / "projects.md").split("\n## Project ")
    assert len(briefs) == 3
    for brief in briefs:
        assert "**The control.**" in brief and "held-out" in brief
        for package, name in re.findall(r"`([a-z]+)\.(\w+)`", brief):
            assert hasattr(import_module(f"utils.{package}"), name), name


@pytest.mark.parametrize("page", sorted(SOLVED.glob("*.md")), ids=lambda page: page.name)
def test_the_instructors_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https:)([^)]+)\)", read(page)):
        assert (page.parent / link).is_file(), link
