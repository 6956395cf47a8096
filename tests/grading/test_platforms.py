"""Class lists as platforms write them, and the sheets and zips that go back."""

import csv
import io
import json
import zipfile

import pytest

from potts_course.grading.roster import read_roster
from tests.grading.submissions import Paper, page, points, run, save, table, zipped

pytestmark = pytest.mark.usefixtures("no_kernel")

MOODLE = (
    '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum grade",'
    '"Last modified (grade)","Feedback comments"\n'
    '"Participant 11","Wei Zhang",a@example.org,"Submitted for grading",,40.00,-,"=Kept, as is"\n'
    '"Participant 12","Wei Zhang",b@example.org,"Submitted for grading - 2 hours late",,40.00,-,\n'
    '"Participant 13","Zoë Müller",c@example.org,"Submitted for grading",,40.00,-,\n'
    '"Participant 14","Sam Lost",d@example.org,"Submitted for grading",,40.00,-,\n'
    '"Participant 15","No Show",e@example.org,"No submission",,40.00,-,\n'
)
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Lab 6 (55),Current Score\r\n"
    ",,,,,,Manual Posting,\r\n"
    "    Points Possible,,,,,5.00,100.00,(read only)\r\n"
    '"Lee, Ann",101,007,al,A,3.00,,60\r\n'
    '"Ray, Bob",102,008,br,A,EX,10.00,\r\n'
    '"Sun, Cat",103,009,cs,A,1.00,EX,\r\n'
    '"Student, Test",999,,3f9a,A,,,\r\n'
)


def roster_of(tmp_path, text, encoding="utf-8", **options):
    (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
    return read_roster(tmp_path / "roster.csv", **options)


def cells(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def uploaded(out, name):
    with zipfile.ZipFile(out / "upload/feedback.zip") as archive:
        files = {member: archive.read(member) for member in archive.namelist()}
    return cells((out / "upload" / name).read_bytes().decode()), files


@pytest.mark.parametrize(
    "text",
    [
        "id,name\ns1,Ann Lee",
        "s1,Ann Lee\nid,name",
        "Student ID,Student Name\rs1,Ann Lee\r",
        "ID,Name,Surname\ns1,Ann,Lee",
        "\ufeffClass list;;\r\n\r\nFirst name;Last name;ID number\r\nAnn;Lee;s1\r\n;;\r\n",
        "\ufeffVorname,Nachname,ID-Nummer,E-Mail-Adresse\nAnn,Lee,s1,ann@example.org",
        "Student,ID,SIS Login ID,Section\n    Points Possible,,,\nAnn Lee,4711,s1,A\n"
        '"Student, Test",4799,abc,A',
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,,\n"
        "Lee,Ann,4711,s1,al,A\nStudent,Test,4799,,abc,A",
        'Identifier,Full name,ID number,Grade\n"Participant 7",Ann Lee,s1,',
        'Identifier,Full name,ID number,Grade\n"Participant 7",Ann Lee,s1,\nTotal,,,=SUM(D2:D2)',
    ],
)
def test_a_class_list_is_read_as_it_comes(tmp_path, text):
    assert [(s.id, s.name) for s in roster_of(tmp_path, text).students] == [("s1", "Ann Lee")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("First name,Email address\nAnn,a@b", "--id-column .* First name, Email address"),
        ("id,name\n,Ann", "'Ann' has no id"),
        ("SIS User ID,Student,ID\n,  Points Possible,\n7,Ann,101", "Canvas's .* columns moved"),
        ("id\nab1\nAB1", "twice"),
        ("id,name\n2.026E+11,Ann\n2.026E+11,Bob", "a spreadsheet has rounded"),
        ("id;name\n1,23457E+11;Ann", "a spreadsheet has rounded"),
        ("id,name\na,Lee, Ann", "more cells than the header"),
        ('id,name\na,"Ann\nb,Bob', "a quote is never closed"),
        ("id,name\n", "no students"),
        ("", "It is empty"),
        ("id,name\na,Zoë", "CSV UTF-8"),
    ],
)
def test_a_bad_roster_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        roster_of(tmp_path, text, "cp1252")


def test_whole_numbers_that_gained_a_decimal_point_are_the_same_ids(tmp_path):
    student = roster_of(tmp_path, CANVAS.replace("101,007", "101.0,2026.0")).students[0]
    assert (student.number, student.id) == ("101", "2026")


def test_any_column_can_be_named_as_the_id(tmp_path):
    roster = roster_of(tmp_path, CANVAS, id_column="SIS Login ID")
    assert [student.id for student in roster.students] == ["al", "br", "cs"]


@pytest.mark.parametrize(
    "path",
    [
        "Zoë de la Mer_11_assignsubmission_file/b2.ipynb",
        "delamerzoe_4711_90210_b2.ipynb",
        "Lab 6/007/Bob Ray/recovery.ipynb",
        "recovery_007.ipynb",
    ],
)
def test_the_roster_says_whose_a_file_is_whatever_is_typed_in_it(graded, path):
    roster = "id,name\n007,Zoë de la Mer\nb2,Bob Ray\n"
    zoe, bob = graded({path: Paper("b2").solve("plant")}, roster=roster)
    assert zoe["id"] == "007" and "'b2', not the roster's" in zoe["check"]
    assert (bob["id"], bob["notes"]) == ("b2", "No submission was found.")


def test_namesakes_and_strangers_are_flagged_until_the_roster_names_their_submission(graded):
    files = {f"{n}_assignsubmission_file/a.ipynb": Paper() for n in ("A B_1", "A B_2", "C_3")}
    rows = graded(files, roster="id,name\nx,A B\ny,A B")
    assert [row["check"][:11] for row in rows[:3]] == ["2 students "] * 2 + ["No students"]
    rows = graded(files, roster="id,name,submission\nx,A B,2\ny,A B,\nz,D,C (3)")
    assert [row["id"] for row in rows] == ["y", "x", "z"]


def test_moodles_worksheet_comes_back_with_the_final_marks_alone(graded, out):
    files = {
        "Wei Zhang_11_assignsubmission_file/a.ipynb": Paper("a").solve("plant"),
        "Wei Zhang_12_assignsubmission_file/a.ipynb": Paper("b").solve("family-distance"),
        "Zoë Müller_13_assignsubmission_file/a.ipynb": Paper("c").set("account", "Not yet read."),
    }
    rows = graded(files, roster=MOODLE)
    sheet, feedback = uploaded(out, "moodle.csv")
    expected = cells(MOODLE.replace("\ufeff", ""))
    expected[0][0], expected[1][4], expected[2][4] = "\ufeffIdentifier", "2.00", "3.00"
    assert sheet == expected and "gradebook" not in page(out, rows[0])
    assert [row["late"] for row in rows] == ["", "2 hours late", "", "", ""]
    assert ["export holds no file" in row["check"] for row in rows[3:]] == [True, False]
    # Moodle splits a folder's name at underscores: name, participant, kind of plugin, plugin.
    by_number = {tuple(name.split("_")[1:4]): text.decode() for name, text in feedback.items()}
    assert by_number == {
        ("11", "assignsubmission", "file"): page(out, rows[0]),
        ("12", "assignsubmission", "file"): page(out, rows[1]),
    }


def test_the_numbers_of_another_assignments_worksheet_do_not_swap_students(graded, out):
    graded(
        {"Zoë Müller_11_assignsubmission_file/a.ipynb": Paper("c").solve("plant")}, roster=MOODLE
    )
    assert [row[4] for row in uploaded(out, "moodle.csv")[0][1:]] == ["", "", "2.00", "", ""]


def test_each_member_of_a_moodle_group_gets_its_mark(graded, out):
    roster = "Identifier,Full name,Group,Grade,Maximum Grade\n"
    roster += 'Participant 1,A B,Reds,,"40,00"\nParticipant 2,C D,Reds,,"40,00"\n'
    roster += 'Participant 3,E F,Blues,,"40,00"\n'
    graded({"Reds_3_assignsubmission_file/a.ipynb": Paper("a").solve("plant")}, roster=roster)
    sheet, feedback = uploaded(out, "moodle.csv")
    assert [row[3] for row in sheet[1:]] == ["2,00", "2,00", ""] and len(feedback) == 2


def test_canvass_gradebook_comes_back_scaled_with_one_column_filled(graded, out, capsys):
    files = {
        "leeann_LATE_101_9001_my lab-1.ipynb": Paper("007").solve("plant"),
        "raybob_102_9002_all.zip": zipped({"a.ipynb": Paper("008").solve("family-distance")}),
        "suncat_103_9003_lab.ipynb": Paper("009").solve("plant"),
    }
    assert graded(files, roster=CANVAS)[0]["late"] == "late"
    assert "give --column. The sheet's assignments are: Quiz (7), Lab 6" in capsys.readouterr().out
    assert not (out / "upload/canvas.csv").exists()
    graded(files, "--column", "lab 6", roster=CANVAS)
    filled = CANVAS.replace("3.00,,60", "3.00,5.00,60").replace("EX,10.00", "EX,7.50")
    assert (out / "upload/canvas.csv").read_bytes() == filled.encode()
    said = capsys.readouterr().out
    assert "out of 40 are scaled" in said and "had 10.00" in said and "keeps the platform's" in said
    # Canvas reads the first two numbers of a name, and hands the file back under its old name.
    feedback = uploaded(out, "canvas.csv")[1]
    assert list(feedback) == list(files)
    notebook, inner, _ = feedback.values()
    shown = "".join(json.loads(notebook)["cells"][0]["outputs"][0]["data"]["text/html"])
    assert "2 of 40" in shown and "That makes 5 of 100 in the gradebook." in shown
    assert zipfile.ZipFile(io.BytesIO(inner)).namelist() == ["recovery-feedback.html"]


def test_a_canvas_group_is_named_in_a_column_that_does_not_go_back(graded, out):
    roster = (
        "Student,ID,SIS Login ID,Section,Lab (5),submission\nA B,101,a,X,,101\nC D,102,c,X,,101"
    )
    graded({"group1_101_9001_lab.ipynb": Paper("c").solve("plant")}, roster=roster)
    assert [row[4:] for row in uploaded(out, "canvas.csv")[0]] == [["Lab (5)"], ["2.00"], ["2.00"]]


def test_a_flagged_mark_is_uploaded_once_the_flag_is_settled(graded, out):
    files = {"Wei Zhang_11_assignsubmission_file/a.ipynb": Paper().solve("plant")}
    graded(files, roster=MOODLE)
    assert uploaded(out, "moodle.csv")[0][1][4] == ""
    flags = table(out / "adjustments.csv")
    absent = {"student": "No Show", "set to": "0", "reason": "Nothing came."}
    save(out / "adjustments.csv", [flags[0] | {"reason": "No step needs it."}, absent])
    graded(files, roster=MOODLE)
    assert [row[4] for row in uploaded(out, "moodle.csv")[0][1:]] == ["2.00", "", "", "", "0.00"]


def test_several_lessons_make_one_mark_and_a_missing_one_is_flagged(graded, out):
    first, second = Paper(lab="01").solve(), Paper(lab="02").solve("two_steps")
    files = {
        f"Wei Zhang_11_assignsubmission_file/{n}.ipynb": p for n, p in enumerate([first, second])
    }
    files["Wei Zhang_12_assignsubmission_file/0.ipynb"] = first
    rows = graded(files, "--only", "1", "2", roster=MOODLE)
    total, most = (sum(float(row[column]) for row in rows[:2]) for column in ("total", "out of"))
    marks = [row[4] for row in uploaded(out, "moodle.csv")[0][1:3]]
    assert marks == [f"{40 * total / most:.2f}", ""] and 0 < total < most
    assert "02_pseudolikelihood" in rows[2]["check"]
    assert "No work on 02_pseudolikelihood was found." in page(out, rows[2])


@pytest.mark.parametrize("lessons", [["01"], ["01", "03"]])
def test_notebooks_that_were_not_set_count_only_once_a_total_is_set(graded, out, lessons):
    folder = "Zoë Müller_13_assignsubmission_file"
    files = {f"{folder}/{n}.ipynb": Paper(lab=n).solve() for n in lessons}
    assert (
        "until you set this row's total" in graded(files, "--only", "2", roster=MOODLE)[0]["check"]
    )
    first, *rest = (row | {"reason": "Seen."} for row in table(out / "adjustments.csv"))
    for total, mark in [("", ""), ("0", "0.00"), (str(points("01") / 2), "20.00")]:
        save(out / "adjustments.csv", [first | {"set to": total}, *rest])
        assert graded(files, "--only", "2", roster=MOODLE)[0]["status"] == "marked"
        assert uploaded(out, "moodle.csv")[0][3][4] == mark


def test_no_mark_is_sent_or_promised_that_moodle_would_pass_over(graded, out, capsys):
    roster = "Identifier,Full name,Grade,Maximum grade,Grade can be changed\n"
    roster += "Participant 1,A B,,40.00,Yes\nParticipant 2,C D,7.00,100.00,No\n"
    names = ("A B_1", "C D_2")
    files = {f"{n}_assignsubmission_file/a.ipynb": Paper(n).solve("plant") for n in names}
    graded(files, roster=roster)
    save(
        out / "adjustments.csv", [{"student": "A B", "set to": "40", "add": "2", "reason": "Bonus"}]
    )
    bonus, locked = graded(files, roster=roster)
    assert [row[2] for row in uploaded(out, "moodle.csv")[0][1:]] == ["40.00", "7.00"]
    assert "40 of 40 points" in page(out, bonus) and "gradebook" not in page(out, locked)
    assert "C D's grade is locked" in capsys.readouterr().out


def test_moodles_skipping_of_a_second_mark_is_told_until_a_fresh_worksheet_comes(
    graded, out, capsys
):
    files = {"Zoë Müller_13_assignsubmission_file/a.ipynb": Paper("c").solve("plant")}
    for _ in range(2):
        graded(files, roster=MOODLE)
    assert "will skip" not in capsys.readouterr().out
    save(out / "adjustments.csv", [{"student": "c", "set to": "5", "add": "", "reason": "Appeal."}])
    for _ in range(2):
        graded(files, roster=MOODLE)
        assert "another mark to Zoë Müller. If you uploaded it" in capsys.readouterr().out
    graded(files, roster=MOODLE.replace(",,40.00,-,", ',2.00,40.00,"Monday, 9:00",'))
    assert "will skip" not in capsys.readouterr().out


@pytest.mark.parametrize("cell", ["", "EX"])
def test_a_groups_page_gives_the_gradebooks_mark_only_if_each_member_gets_it(graded, out, cell):
    roster = "Student,ID,SIS Login ID,Section,Lab (5),submission\nPoints Possible,,,,100,\n"
    roster += f"A B,101,a,X,{cell},101\nC D,102,c,X,,101"
    (row,) = graded({"group1_101_9001_lab.ipynb": Paper("c").solve("plant")}, roster=roster)
    assert ("That makes 5 of 100" in page(out, row)) == (not cell)


def test_a_late_penalty_in_percent_is_taken_from_the_sum_of_the_lessons(graded, out, capsys):
    folder = "Zoë Müller_13_assignsubmission_file"
    files = {f"{folder}/{n}.ipynb": Paper(lab=n).solve() for n in ("01", "02")}
    graded(files, roster=MOODLE)
    late = {"student": "Zoë Müller", "set to": "", "add": "-10%", "reason": "A day late."}
    save(out / "adjustments.csv", [late])
    rows = graded(files, roster=MOODLE)
    assert uploaded(out, "moodle.csv")[0][3][4] == "36.00"
    assert all("other notebooks, that makes 36 of 40 in" in page(out, row) for row in rows[:2])
    save(out / "adjustments.csv", [late | {"add": "-1"}])
    assert run(out.parent / "in", out, "--roster", out.parent / "roster.csv") == 1
    assert "type 01_missing_spin or 02_pseudolikelihood" in capsys.readouterr().err


def test_canvass_feedback_notebook_names_a_kernel_and_keeps_formulas_as_latex(graded, out):
    paper = Paper("007").set("account", 'It is $M^{-1/2} < \\text{"a"}$, or $$b$$.')
    files, options = {"leeann_101_9001_lab.ipynb": paper}, ("--column", "Lab 6")
    graded(files, *options, roster=CANVAS)
    save(out / "written.csv", [row | {"mark": "1"} for row in table(out / "written.csv")])
    graded(files, *options, roster=CANVAS)
    (notebook,) = map(json.loads, uploaded(out, "canvas.csv")[1].values())
    shown = "".join(notebook["cells"][0]["outputs"][0]["data"]["text/html"])
    assert r"It is \(M^{-1/2} &lt;  \text{&#34;a&#34;}\), or \(b\)." in shown
    assert notebook["metadata"]["kernelspec"]["name"] == "python3"


def test_no_stale_or_doubtful_mark_is_left_to_upload(graded, out):
    paper = Paper(lab="01").solve()
    graded({"Zoë Müller_13_assignsubmission_file/a.ipynb": paper}, roster=MOODLE)
    assert uploaded(out, "moodle.csv")[0][3][4] == "40.00"
    rows = graded({"Zoe Muller.ipynb": Paper(lab="01").solve("scores")}, roster=MOODLE)
    assert uploaded(out, "moodle.csv")[0][3][4] == "" and "The same student" in rows[0]["check"]
    graded({})
    assert list((out / "upload").iterdir()) == []


def test_each_version_of_the_uploaded_sheet_is_kept_once(graded, out):
    files = {"Zoë Müller_13_assignsubmission_file/a.ipynb": Paper(lab="01").solve()}
    for _ in range(3):
        graded(files, roster=MOODLE)
    written = (out / "upload/moodle.csv").read_bytes()
    (out / "upload/moodle.csv").write_bytes(typed := written.replace(b"Kept, as is", b"Typed"))
    graded(files, roster=MOODLE)
    kept = [path.read_bytes() for path in (out / "previous").glob("moodle *")]
    assert sorted(kept) == sorted([written, typed])


def test_a_column_that_is_not_there_is_refused(tmp_path, out, capsys):
    roster = roster_of(tmp_path, CANVAS).sheet.path
    assert run(tmp_path / "in", out, "--roster", roster, "--column", "Lab 7") == 1
    assert "Quiz (7), Lab 6 (55)" in capsys.readouterr().err
