"""A class as commit 4766d3f graded it: release/ holds its export, its roster and its results.

The students are invented, and the marks of their written answers are arbitrary.
"""

import html
import re
import shutil
from pathlib import Path

import pytest

from potts_course.exercises import recovery
from tests.grading.submissions import Paper, grade, hand_in, page, run, table, true_causes

RELEASE = Path(__file__).with_name("release")


@pytest.mark.slow
def test_its_notebooks_and_sheets_give_the_marks_that_they_gave(out):
    shutil.copytree(RELEASE / "out", out)
    rows = grade(RELEASE / "export.zip", out, "--roster", RELEASE / "roster.csv")
    for now, then in zip(rows, table(RELEASE / "out/grades.csv"), strict=True):
        del then["check"]  # a flag may be reworded
        assert {column: now[column] for column in then} == then
    assert rows[0]["out of"] == "40"
    assert table(out / "written.csv") == table(RELEASE / "out/written.csv")

    # Ann's first diagnosis is wrong.
    name, cause = next(iter(true_causes("s1").items()))
    reason = html.unescape(page(out, rows[0])).partition("Name the causes")[2].partition("<pre>")[0]
    assert name in reason and cause in reason and next(iter(recovery.DECIDING[cause])) in reason
    assert re.search(f"<td>{name}</td>\\s*<td>{cause}<", (out / "marking.html").read_text("utf-8"))


def test_one_late_hand_in_is_refused_until_the_whole_class_has_been_seen(out, tmp_path, capsys):
    shutil.copytree(RELEASE / "out", out)
    assert run(hand_in(tmp_path / "late", {"No Show.ipynb": Paper("s4")}), out) == 1
    assert "Grade the whole class's export" in capsys.readouterr().err
    assert (out / "grades.csv").read_bytes() == (RELEASE / "out/grades.csv").read_bytes()
