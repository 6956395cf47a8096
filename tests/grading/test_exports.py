"""Reading an export: whose file is whose, which copy counts, and what is left unread."""

import io
import shutil
import struct
import unicodedata
import zipfile
import zlib

import pytest

from potts_course.grading import export, result_cache
from potts_course.grading.export import files_of
from potts_course.material import ROOT
from tests.grading.submissions import Paper, grade, hand_in, page, run, steps, table, zipped

pytestmark = pytest.mark.usefixtures("no_kernel")

DONE = Paper("ab1").solve("plant").bytes()
ANN = "Ann Lee_71_assignsubmission_file"


@pytest.mark.parametrize(
    "expected",
    [
        {  # Moodle, with folders and without; two students share a name
            "Ann Lee_11_assignsubmission_file_/recovery.ipynb": None,
            "Ann Lee_11_assignsubmission_file_/recovery (2).ipynb": None,
            "Ann Lee_11_assignsubmission_file_/recovery (10).ipynb": "Ann Lee (11)",
            "Ann Lee_12_assignsubmission_file_recovery.ipynb": "Ann Lee (12)",
        },
        {  # Canvas
            "leeann_4711_90210_recovery.ipynb": None,
            "leeann_LATE_4711_90299_recovery-1.ipynb": "leeann (4711)",
            "raybob_4712_90211_work/leeann.ipynb": "raybob_4712_90211_work",
            "group1_4713_90212_lab_6_2027.ipynb": "group1 (4713)",
            "LATE_anon_Ab3dE_90213_recovery.ipynb": "anonymous (anon_Ab3dE)",
        },
        {
            "Group A/Ann/my-work/labs/recovery.ipynb": None,
            "Group A/Ann/my-work/labs/recovery-Copy1.ipynb": "Group A/Ann",
            "Group A/Bob/no ending": "Group A/Bob",
            "Group B/cat.ipynb.txt": "Group B/cat",
            "Group B/dan.ipynb": None,
            "Group B/dan (1).ipynb": "Group B/dan",
        },
        {  # saved from e-mails
            "student-1.ipynb": "student-1",
            "student-2.ipynb": "student-2",
            "recovery.ipynb": "recovery.ipynb",
            "recovery (1).ipynb": "recovery (1).ipynb",
        },
    ],
)
def test_each_student_gets_one_row_from_their_last_copy(graded, expected):
    found = {row["file"]: row["student"] for row in graded(dict.fromkeys(expected, DONE))}
    assert found == {path: label for path, label in expected.items() if label}


def test_the_fuller_copy_beats_a_higher_number_and_the_choice_is_flagged(graded):
    fuller = Paper("ab1").solve("plant", "tensor-error")
    (row,) = graded({"Ann/lab.ipynb": fuller, "Ann/lab-Copy1.ipynb": DONE})
    assert (row["file"], row["status"]) == ("Ann/lab.ipynb", "check")
    assert "Ann/lab-Copy1.ipynb" in row["check"]


def test_two_students_downloads_under_one_name_are_flagged(graded):
    files = {"Lab 6.ipynb": DONE, "Lab 6 (1).ipynb": Paper("cd2").solve("plant")}
    assert "another student's" in graded(files)[0]["check"]


def test_a_loose_file_goes_with_the_notebook_whose_name_it_extends(graded):
    ann, bob = graded({"ann.ipynb": DONE, "Ann account.pdf": b"%PDF", "bob.pdf": b"%PDF-1"})
    assert "Ann account.pdf" in ann["check"] and bob["status"] == "not marked"


def test_a_whole_work_folder_with_nothing_else_in_it_is_not_flagged(graded):
    folder = {
        "my-work/labs/recovery.ipynb": DONE,
        "my-work/labs/recovery (1).ipynb": Paper(),
        "my-work/labs/.ipynb_checkpoints/recovery.ipynb": Paper("ab1").solve("excess-loss"),
        "my-work/labs/protein_contacts.ipynb": Paper(lab="protein_contacts"),
        "my-work/course/01_missing_spin.ipynb": Paper(lab="01"),
        "my-work/course/glossary.md": (ROOT / "course/glossary.md").read_bytes(),
        "my-work/.potts-course.json": b"{}",
        "utils/identity.py": (ROOT / "utils/identity.py").read_bytes(),
    }
    empty = "Ann Lee_71_assignsubmission_onlinetext/onlinetext.html"
    (row,) = graded({f"{ANN}/all.zip": zipped(folder), empty: b"<html><p>&nbsp;</p></html>"})
    assert (row["status"], row["total"], row["check"]) == ("marked", "2", "")


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        (f"{ANN}/my account.pdf", b"%PDF", "is not a notebook"),
        ("Ann Lee_71_assignsubmission_onlinetext/onlinetext.html", b"<p>Noise</p>", "is not a"),
        (f"{ANN}/never imported.py", b"def plant(): ...", "is not a notebook"),
        (f"{ANN}/lab (2).ipynb", b"{", "is corrupt"),
        (f"{ANN}/lab (2).ipynb", b"", "is empty"),
        (f"{ANN}/Untitled.ipynb", b'{"cells": []}', "is the wrong notebook"),
        (f"{ANN}/map.svg", b"<svg><path/></svg>", "is not a notebook"),
        (f"{ANN}/more.zip", b"PK", "is corrupt or cannot be opened"),
    ],
)
def test_an_unread_file_is_named_and_no_blank_answer_is_given_zero(graded, name, content, reason):
    (row,) = graded({f"{ANN}/lab.ipynb": DONE, name: content})
    assert (row["status"], row["automatic"], row["total"]) == ("check", "2", "")
    assert f"{name} {reason}" in row["check"]


@pytest.mark.parametrize("content", [b"[]", b"\xff\x00", b'{"cells": [1]}', b'{"cells": 1}'])
def test_a_file_that_is_no_notebook_has_a_named_reason(graded, content):
    ann, bob = graded({"Ann/lab.ipynb": content, "Bob/lab.pdf": b"%PDF"})
    assert ann["status"] == "not marked" and ann["notes"].startswith("Ann/lab.ipynb is corrupt")
    assert bob["notes"] == "Bob/lab.pdf is not a notebook."


def test_zips_are_read_without_their_litter_and_without_writing(tmp_path):
    files = {
        "../../escape.ipynb": b"1",
        "/rooted\\Windows\\a.ipynb": b"2",
        "Ann.zip": zipped({"labs/a.ipynb": b"3", "labs/.ipynb_checkpoints/a.ipynb": b"0"}),
        "Bob.zip": b"PK cut short",
        "Deep.zip": zipped({"2.zip": zipped({"3.zip": zipped({"a.ipynb": b"0"})})}),
        "__MACOSX/._Ann.zip": b"0",
        "ZoXXX.ipynb": b"4",
        "JosY.ipynb": b"5",
    }
    mac = unicodedata.normalize("NFD", "Zoë").encode()
    content = zipped(files).replace(b"ZoXXX", mac).replace(b"JosY", "José".encode("cp850"))
    path = hand_in(tmp_path, {"a/b/export.zip": content}) / "a/b/export.zip"
    assert {"/".join(file.parts): file.content or file.problem for file in files_of(path)} == {
        "escape.ipynb": b"1",
        "rooted/Windows/a.ipynb": b"2",
        "Ann.zip/labs/a.ipynb": b"3",
        "Bob.zip": "is corrupt or cannot be opened (BadZipFile)",
        "Deep.zip/2.zip/3.zip": "is over the limit of 3 zips inside one another",
        "Zoë.ipynb": b"4",
        "José.ipynb": b"5",
    }
    assert [found for found in tmp_path.rglob("*") if found.is_file()] == [path]


def test_names_in_winrars_unicode_fields_are_read(tmp_path):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in ("王伟", "李娜"):
            member = zipfile.ZipInfo(f"??/{len(archive.filelist)}.ipynb")
            field = struct.pack("<BI", 1, zlib.crc32(member.filename.encode()))
            field += f"{name}/a.ipynb".encode()
            member.extra = struct.pack("<HH", 0x7075, len(field)) + field
            archive.writestr(member, b"{}")
    source = hand_in(tmp_path, {"a.zip": buffer.getvalue()}) / "a.zip"
    assert {file.parts[0] for file in files_of(source)} == {"王伟", "李娜"}


def test_an_oversized_file_is_named_with_the_limit(graded, monkeypatch):
    monkeypatch.setattr(export, "MAX_BYTES", 2**20)
    (row,) = graded({"Ann/a.ipynb": DONE + b" " * 2**20})
    assert "over the limit of 1 MB" in row["check"]


@pytest.mark.parametrize("late", ["late", "late/Bob Ray_72_assignsubmission_file", "in", "b.ipynb"])
def test_one_late_hand_in_joins_the_class(graded, tmp_path, out, late):
    roster = "id,name\nab1,Ann Lee\nb,Bob Ray"
    (ann, _), paper = graded({f"{ANN}/a.ipynb": DONE}, roster=roster), Paper("b").solve("plant")
    shutil.rmtree(tmp_path / "in")
    name = "Bob Ray_72_assignsubmission_file/a.ipynb"
    hand_in(tmp_path, {f"late/{name}": paper, f"in/{name}": paper, "b.ipynb": paper})
    rows = grade(tmp_path / late, out, "--roster", tmp_path / "roster.csv")
    assert [row["status"] for row in rows] == ["marked", "marked"]
    assert rows[0] == ann and "2 of 40" in page(out, ann)


def test_a_resubmission_from_elsewhere_is_a_copy_and_from_the_same_place_a_replacement(
    graded, tmp_path, out
):
    graded({"Ann/a.ipynb": DONE, "Ann/notes.pdf": b"%PDF"})
    (tmp_path / "in/Ann/notes.pdf").unlink()
    (row,) = graded({"Ann/a.ipynb": Paper("ab1").solve("family-distance")})
    assert (steps(row), row["check"]) == ({"family-distance": 3}, "")
    (row,) = grade(hand_in(tmp_path / "late", {"Ann/a.ipynb": DONE}), out)
    assert steps(row) == {"plant": 2} and "Other work" in row["check"]


def test_a_later_export_replaces_an_earlier_one_unless_it_has_fewer_answers(tmp_path, out):
    def export(name, *answered):
        files = {f"{ANN}/a.ipynb": Paper("ab1").solve(*answered)}
        (row,) = grade(hand_in(tmp_path / name, files), out)
        return row

    export("monday", "plant")
    fuller = export("tuesday", "plant", "excess-loss")
    assert (len(steps(fuller)), fuller["check"], fuller["notes"]) == (2, "", "")
    row = export("wednesday", "family-distance")
    assert steps(row) == steps(fuller) and "later copy in wednesday has fewer" in row["check"]
    assert "has fewer answers" in page(out, row) and "monday" not in row["check"]
    row = export("tuesday", "family-distance")  # the manual's way to have it marked
    assert (steps(row), row["check"]) == ({"family-distance": 3}, "")


def test_grading_the_first_export_again_does_not_undo_a_resubmission(graded, tmp_path, out):
    graded({"Ann/a.ipynb": DONE})
    late = grade(
        hand_in(tmp_path / "late", {"Ann/a.ipynb": Paper("ab1").solve("excess-loss")}), out
    )
    assert steps(late[0]) == {"excess-loss": 2} and graded({}) == late


def test_a_late_copy_of_a_classmates_file_does_not_displace_it(graded, tmp_path, out):
    graded({"Ann/a.ipynb": DONE})
    rows = grade(hand_in(tmp_path / "late", {"Bob/a.ipynb": DONE}), out)
    assert [row["check"] for row in rows] == ["The same id as Bob.", "The same id as Ann."]


def test_a_failure_of_the_marker_is_named_and_the_rest_go_on(graded, monkeypatch):
    def fail(job):
        raise RuntimeError(f"no kernel for {job.student_id}")

    monkeypatch.setattr(result_cache, "run_submission", fail)
    for row in graded({"Ann.ipynb": Paper("a1"), "Bob.ipynb": Paper("b2")}):
        assert row["status"] == "not marked" and f"no kernel for {row['id']}" in row["check"]


def test_an_interrupted_run_says_so_and_changes_no_sheet(
    graded, tmp_path, out, monkeypatch, capsys
):
    def interrupt(job):
        raise KeyboardInterrupt

    before = graded({"Ann.ipynb": DONE})
    monkeypatch.setattr(result_cache, "run_submission", interrupt)
    assert run(hand_in(tmp_path / "in", {"Bob.ipynb": Paper("b2")}), out) == 130
    assert "stopped" in capsys.readouterr().err and table(out / "grades.csv") == before


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("missing", "out", "does not exist"),
        ("empty", "out", "holds no submissions"),
        ("grades.csv", "out", "neither a folder nor a whole zip"),
        ("empty", "empty/out", "among the submissions"),
        ("empty", "grades.csv", "is a file"),
        ("empty", ".", "was not written by this command"),
    ],
)
def test_bad_folders_are_refused_before_any_writing(tmp_path, capsys, source, target, message):
    (tmp_path / "empty").mkdir()
    (tmp_path / "grades.csv").write_text("mine", encoding="utf-8")
    assert run(tmp_path / source, tmp_path / target) == 1
    assert message in capsys.readouterr().err
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["empty", "grades.csv"]
