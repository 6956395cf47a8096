"""The view of a student's progress, and where `start` takes them."""

import json
import os
import shutil
import sys

import pytest

from potts_course.material import FIRST_LESSON
from potts_course.teaching.record import KEY, PROGRESS_PAGE
from potts_course.workspace import folder, jupyter, kernel, standing
from tests.workspace.students import cell_with, edit, new_cell, work_in

SECOND, THIRD = "course/01_missing_spin.ipynb", "course/02_pseudolikelihood.ipynb"


@pytest.fixture
def work(tmp_path, course):
    folder.fill(tmp_path / "work")
    return tmp_path / "work"


def row(work, path):
    lines = (work / PROGRESS_PAGE).read_text(encoding="utf-8").splitlines()
    (line,) = (line for line in lines if line.startswith("|") and f"({path})" in line)
    return " ".join(line.split()).strip("| ").split(" | ")[1:]


def test_a_new_student_starts_at_the_beginning(work):
    assert standing.write_progress(work) == ""
    assert standing.where_to_resume(work) == FIRST_LESSON
    assert row(work, SECOND)[-1] == "Not started"


def test_start_returns_to_the_notebook_that_was_worked_in_last(work):
    page = work_in(work / SECOND, count=99, saved_at=2e9)
    work_in(work / THIRD, count=1, saved_at=1e9)
    os.utime(work / FIRST_LESSON, (3e9, 3e9))  # newer, but untouched
    asked, tasks = len(page.predictions), len(page.exercises)
    assert standing.write_progress(work) == (
        f"You stopped in {SECOND}. Predictions made so far: {asked + 1}. "
        f"Exercises done: {tasks + 1}."
    )
    assert f"--LabApp.default_url=/lab/tree/{SECOND}" in jupyter.lab_command(work)
    assert row(work, SECOND) == [
        f"{asked} of {asked}",
        f"{asked}",
        f"{tasks} of {tasks}",
        "**✓ Finished**",
    ]
    assert row(work, THIRD)[0].startswith("1 of") and row(work, THIRD)[-1].endswith(" left")


def test_copies_share_one_row_which_leads_to_the_furthest(work):
    edition = work_in(work / SECOND, saved_at=1e9)
    said = standing.write_progress(work)
    shutil.copy2(work / SECOND, work / "course/twice.ipynb")
    (work / SECOND).rename(work / "moved.ipynb")
    folder.fill(work)
    work_in(work / SECOND, count=1, saved_at=2e9)
    os.utime(work / "course/twice.ipynb", (1.5e9, 1.5e9))
    assert standing.write_progress(work) == said
    assert (work / PROGRESS_PAGE).read_text(encoding="utf-8").count(f"| [{edition.title}") == 1
    assert row(work, "course/twice.ipynb")[-1] == "**✓ Finished**"


@pytest.mark.parametrize("count", [2, 3])
def test_an_exercise_whose_cell_was_deleted_is_open_even_if_it_had_passed(work, count):
    last = list(work_in(work / FIRST_LESSON, count=count).exercises.values())[-1]
    edit(work / FIRST_LESSON, lambda n: n["cells"].remove(cell_with(n, last.call)))
    standing.write_progress(work)
    assert row(work, FIRST_LESSON.as_posix())[-2:] == ["2 of 3", "1 left"]


def test_a_lesson_is_not_finished_while_an_exercise_no_longer_passes(work):
    def fail(notebook):
        checks = notebook["metadata"][KEY]["lessons"]["missing_spin"]["checks"]
        checks["five_neighbours"]["latest"] = "error"

    work_in(work / SECOND)
    edit(work / SECOND, fail)
    standing.write_progress(work)
    assert row(work, SECOND)[-1] == "1 no longer passes"


def test_a_lab_is_finished_only_with_its_written_answers(work):
    def write_below(notebook):
        for k, cell in reversed(list(enumerate(notebook["cells"]))):
            if cell["source"] == ["YOUR ANSWER HERE"]:
                notebook["cells"].insert(k + 1, new_cell("markdown", "My account."))

    lab = "labs/recovery.ipynb"
    questions = len(work_in(work / lab).written)
    standing.write_progress(work)
    assert row(work, lab)[-1] == f"{questions} left"
    edit(work / lab, write_below)
    standing.write_progress(work)
    assert row(work, lab)[-1] == "**✓ Finished**"


@pytest.mark.parametrize("content", [b"", b"\xff{", b"[]", b'{"cells": [3]}', b'{"cells": [{}]}'])
def test_a_damaged_notebook_is_named_and_stops_nothing(work, content):
    work_in(work / THIRD, count=1, saved_at=1e9)
    (work / SECOND).write_bytes(content)
    assert THIRD in standing.write_progress(work)
    assert "spin.ipynb cannot be read" in (work / PROGRESS_PAGE).read_text(encoding="utf-8")


def test_text_from_a_record_stays_text(work):
    work_in(work / SECOND, count=1, saved_at=1e9, mistake="<img src=x> | [a](b)\n# \ud800")
    standing.write_progress(work)
    last = (work / PROGRESS_PAGE).read_text(encoding="utf-8").partition("look back on")[2]
    assert "img src" in last and not any(sign in last for sign in ("<", "|", "[a]", "\n#"))


def test_a_students_own_page_and_other_folders_are_left_alone(work, tmp_path):
    (work / PROGRESS_PAGE).write_bytes(b"My notes")
    standing.write_progress(work)
    assert (work / PROGRESS_PAGE).read_bytes() == b"My notes"
    standing.after_save({"type": "notebook"}, os_path=str(tmp_path / "other" / "a.ipynb"))
    assert not (tmp_path / PROGRESS_PAGE).exists()


def test_the_kernel_is_this_python_whatever_is_registered(tmp_path, monkeypatch):
    assert kernel.other_python() is None
    for name in ("python3", "another"):
        (tmp_path / "kernels" / name).mkdir(parents=True)
        spec = {"argv": ["/old/python"], "display_name": name, "language": "python"}
        (tmp_path / "kernels" / name / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    assert kernel.other_python() == "/old/python"
    offered = kernel.OwnPython().get_all_specs()
    assert {name: found["spec"]["argv"][0] for name, found in offered.items()} == {
        "python3": sys.executable
    }
