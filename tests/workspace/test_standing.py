"""The view of a student's progress, and where `start` takes them."""

import json
import os
import sys

import pytest

from potts_course.material import FIRST_LESSON
from potts_course.teaching.outline import outline
from potts_course.teaching.record import KEY, PROGRESS_PAGE, Check, Choice, Record, as_stored
from potts_course.workspace import folder, jupyter, kernel, standing

SECOND, THIRD = "course/01_missing_spin.ipynb", "course/02_pseudolikelihood.ipynb"


@pytest.fixture
def work(tmp_path):
    folder.fill(tmp_path / "work")
    return tmp_path / "work"


def work_in(path, *, count, saved_at, mistake="lost a sign"):
    """Store a record of the first `count` predictions and exercises. Return the outline."""
    notebook = json.loads(path.read_bytes())
    page = outline(notebook)
    choices = dict.fromkeys(list(page.predictions)[:count], Choice("?", "a", True, "Yes."))
    checks = dict.fromkeys(list(page.exercises)[:count], Check(True, "correct", (mistake,)))
    notebook["metadata"][KEY] = as_stored({"lesson": Record(choices, checks)})
    path.write_text(json.dumps(notebook), encoding="utf-8")
    os.utime(path, (saved_at, saved_at))
    return page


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
