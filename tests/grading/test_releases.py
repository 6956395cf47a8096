"""Classes as earlier releases marked them, in tests/promises. Their totals must not move.

4766d3f's `marked/` holds an export, a roster and the results. e28f1ec's `marked.tar.xz` holds the
same for each lab and for a homework, after several runs: with a late hand-in, adjustments, and
assistants' sheets that were merged. The students are invented, and their written marks arbitrary.
"""

import html
import re
import shutil
import tarfile

import pytest

from potts_course.exercises import recovery
from potts_course.grading import runner
from potts_course.grading.assignments import read_assignments
from potts_course.teaching.edition import earlier_editions
from tests.grading.submissions import Paper, grade, hand_in, page, run, save, table, true_causes
from tests.promises.releases import RELEASES

FIRST = RELEASES[0] / "marked"


def marked(name, tmp_path):
    """Return e28f1ec's folder of results, and the arguments with which it was made."""
    with tarfile.open(RELEASES[1] / "marked.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    folder = tmp_path / name
    return folder / "out", (
        folder / "export.zip",
        folder / "out",
        "--roster",
        folder / "roster.csv",
    )


def assert_kept(now, then, but):
    for new, old in zip(now, then, strict=True):
        assert {c: new[c] for c in old if c not in but} == {c: old[c] for c in old if c not in but}


def test_each_earlier_master_is_the_edition_that_its_release_handed_out():
    masters = [a for a in read_assignments() if a.release]
    assert len({a.edition for a in masters} & set(earlier_editions())) == len(masters) == 4


@pytest.mark.slow
def test_the_first_releases_notebooks_and_sheets_give_the_marks_that_they_gave(out, monkeypatch):
    def for_ann_alone(self, *given):  # the evidence is slow to find
        return gather(self, *given) if self.job.student_id == "s1" else None

    gather = runner._Progress._gather
    monkeypatch.setattr(runner._Progress, "_gather", for_ann_alone)
    shutil.copytree(FIRST / "out", out)
    rows = grade(FIRST / "export.zip", out, "--roster", FIRST / "roster.csv")
    assert_kept(rows, table(FIRST / "out/grades.csv"), but={"check"})  # a flag may be reworded
    assert_kept(table(out / "written.csv"), table(FIRST / "out/written.csv"), but=())
    assert rows[0]["out of"] == "40"

    # Ann's first diagnosis is wrong.
    name, cause = next(iter(true_causes("s1").items()))
    reason = html.unescape(page(out, rows[0])).partition("Name the causes")[2].partition("<pre>")[0]
    assert name in reason and cause in reason and next(iter(recovery.DECIDING[cause])) in reason
    assert re.search(f"<td>{name}</td>\\s*<td>{cause}<", (out / "marking.html").read_text("utf-8"))


def test_one_late_hand_in_is_refused_until_the_whole_class_has_been_seen(out, tmp_path, capsys):
    shutil.copytree(FIRST / "out", out)
    assert run(hand_in(tmp_path / "late", {"No Show.ipynb": Paper("s4")}), out) == 1
    assert "Grade the whole class's export" in capsys.readouterr().err
    assert (out / "grades.csv").read_bytes() == (FIRST / "out/grades.csv").read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["recovery", "proteins", "homework"])
def test_the_second_releases_folders_give_the_marks_and_the_upload_that_they_gave(
    tmp_path, capsys, monkeypatch, name
):
    monkeypatch.setattr(runner._Progress, "_gather", lambda *_: None)  # slow, and no part of a mark
    out, arguments = marked(name, tmp_path)
    then, typed = table(out / "grades.csv"), table(out / "written.csv")
    upload = (out / "upload/moodle.csv").read_bytes()
    assert_kept(grade(*arguments), then, but={"check"})
    assert_kept(table(out / "written.csv"), typed, but=())
    assert (out / "upload/moodle.csv").read_bytes() == upload
    assert "changed since the last run: none" in capsys.readouterr().out


def test_the_second_releases_protein_lab_keeps_its_scheme_and_its_open_disputes(
    tmp_path, no_kernel
):
    out, arguments = marked("proteins", tmp_path)
    before = (out / "marking.html").read_text("utf-8")
    assert [row["status"] for row in grade(*arguments)] == ["marked", "check", "check"]
    points = re.findall(r"<li>\d points?:.*", before)
    assert points and points == re.findall(
        r"<li>\d points?:.*", (out / "marking.html").read_text("utf-8")
    )
    # That release took the instructor's 5 out of its cell, as an assistant had given 1.
    save(out / "written.csv", [row | {"mark": "5"} for row in table(out / "written.csv")])
    assert [row["written"] for row in grade(*arguments)] == ["5"] * 3


def test_a_folder_of_the_second_release_refuses_next_weeks_export(tmp_path, capsys):
    out, _ = marked("homework", tmp_path)
    assert run(tmp_path / "proteins/export.zip", out) == 1
    assert "holds the marks for 01_missing_spin + 12_a" in capsys.readouterr().err
