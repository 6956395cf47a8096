"""The sheets that people type in: nothing that they type is lost, and nothing is guessed."""

import shutil

import pytest

from potts_course.grading.sheets import number
from tests.grading.submissions import Paper, page, run, save, table

pytestmark = pytest.mark.usefixtures("no_kernel")


def paper(me, account="Noise, mostly."):
    return Paper(me).solve("plant").set("account", account)


CLASS = {"007/lab.ipynb": paper("a1"), "Bob/lab.ipynb": paper("b2")}


def mark(out, *changes, name="written.csv"):
    """Type into the first rows of the sheet, or of a copy of it."""
    rows = table(out / name if (out / name).exists() else out / "written.csv")
    save(out / name, [*(a | b for a, b in zip(rows, changes, strict=False)), *rows[len(changes) :]])


def totals(rows):
    return [row["total"] for row in rows]


def test_marks_survive_a_spreadsheet_and_a_renamed_folder(graded, out, tmp_path):
    graded({"007/lab.ipynb": paper("a1", "- Noise")})
    rows = table(out / "written.csv")
    assert [(r["status"], r["answer"]) for r in rows] == [("to mark", "'- Noise"), ("blank", "")]
    # A spreadsheet sorts the rows, drops the zeros of 007, and saves in its own way.
    rows[0] |= {"student": "7", "mark": "7,5", "comment": "=Très <u>bien</u>; oui", "Marker": "B"}
    save(out / "written.csv", rows[::-1], delimiter=";")
    typed = (out / "written.csv").read_bytes()
    assert totals(graded({}, "--semicolons")) == ["9,5"]
    assert typed in [path.read_bytes() for path in out.glob("previous/written *")]
    (row,) = graded({})
    assert (row["total"], row["status"]) == ("9.5", "marked")
    assert ">=Très &lt;u&gt;bien" in page(out, row)

    shutil.move(tmp_path / "in/007", tmp_path / "in/008")
    assert len(graded({})) == 1 and not (out / row["feedback"]).exists()
    assert [r["status"] for r in table(out / "written.csv") if r["mark"]] == ["no submission"]
    shutil.move(tmp_path / "in/008", tmp_path / "in/007")
    assert totals(graded({})) == ["9.5"] and table(out / "written.csv")[0]["marker"] == "B"


def test_the_mark_of_a_changed_answer_waits_to_be_confirmed(graded, out):
    graded(CLASS)
    mark(out, {"mark": "7"})
    for _ in range(2):
        row, _ = graded({"007/lab.ipynb": paper("a1", "Bias, after all.")})
        assert (row["total"], row["status"]) == ("", "check") and "has changed" in row["check"]
    new, *_, old = table(out / "written.csv")
    assert (new["other marks"], new["mark"]) == ("7 for an earlier text", "")
    assert (old["status"], old["mark"]) == ("replaced", "7")
    mark(out, {"mark": "8"})
    assert graded({})[0]["status"] == "marked"


@pytest.mark.parametrize("place", [1, 4])
def test_marks_survive_a_sort_that_moves_the_header(graded, out, place):
    graded(CLASS)
    mark(out, {"mark": "7"}, {"mark": "9"})
    header, *lines = (out / "written.csv").read_text(encoding="utf-8-sig").splitlines()
    lines.insert(place, header)
    (out / "written.csv").write_text("\n".join(lines), encoding="utf-8")
    assert totals(graded({})) == ["9", "11"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows[0].update(mark="13"), "not a number from 0 to 12"),
        (lambda rows: rows[0].update(mark="07-May"), "not a number"),
        (lambda rows: rows[0].update(key=""), "was edited"),
        (lambda rows: rows.append(rows[0]), "repeats another row"),
        (lambda rows: (rows[0].update(student="Bob"), rows[1].update(student="007")), "sorted?"),
    ],
)
def test_a_doubtful_sheet_is_refused_and_left_alone(graded, out, tmp_path, capsys, change, message):
    graded(CLASS)
    change(rows := table(out / "written.csv"))
    save(out / "written.csv", rows)
    before = (out / "written.csv").read_bytes()
    assert run(tmp_path / "in", out) == 1 and message in capsys.readouterr().err
    assert (out / "written.csv").read_bytes() == before


@pytest.mark.parametrize("text", ["-1", "nan", "3/4", "1,500.2", "1.234", "two", "1e1"])
def test_a_doubtful_mark_is_not_read_as_a_number(text):
    assert number(text) is None


def test_assistants_marks_count_as_they_stand_and_enter_no_other_sheet(graded, out):
    graded(CLASS)
    open_elsewhere = (out / "written.csv").read_bytes()
    mark(out, {"mark": "7", "comment": "Thin."}, name="written-ann.csv")
    mark(out, {}, {"mark": "9"}, name="Tom.CSV")
    copy = (out / "written-ann.csv").read_bytes()
    assert totals(graded({})) == ["9", "11"] and (out / "written-ann.csv").read_bytes() == copy
    first = table(out / "written.csv")[0]
    assert (first["mark"], first["other marks"]) == ("", "7 in written-ann.csv")
    (out / "written.csv").write_bytes(open_elsewhere)
    mark(out, {"mark": "8", "comment": "Better."}, name="written-ann.csv")
    mark(out, {}, {"mark": ""}, name="Tom.CSV")
    rows = graded({})
    assert totals(rows) == ["10", ""] and "Better." in page(out, rows[0])


def test_a_dispute_is_named_until_it_is_settled_and_the_losing_comment_is_not_sent(graded, out):
    graded(CLASS)
    mark(out, {"mark": "7", "comment": "Thin."}, {"mark": "5"}, name="written-a.csv")
    mark(out, {"mark": "9", "comment": "Good."}, {"mark": "5,0"}, name="written-b.csv")
    rows = graded({})
    assert totals(rows) == ["", "7"] and rows[0]["status"] == "check"
    assert "account: 7 in written-a.csv, 9 in written-b.csv" in rows[0]["check"]
    for own, total, shown in [("9", "11", ["Good."]), ("8", "10", [])]:
        mark(out, {"mark": own})
        row, _ = graded({})
        assert (row["status"], row["total"]) == ("marked", total)
        assert [text for text in ("Thin.", "Good.") if text in page(out, row)] == shown


def test_the_instructor_overrules_whatever_an_assistant_types_later(graded, out, capsys):
    graded(CLASS)
    mark(out, {"mark": "5"})
    for theirs in "12":
        mark(out, {"mark": theirs}, name="written-a.csv")
        assert totals(graded({}))[0] == "7"
        assert f"account is 5, against {theirs} in written-a.csv" in capsys.readouterr().out


def test_the_marker_is_told_of_marks_that_were_lost_with_no_comment(graded, out, capsys):
    graded(CLASS | {"Cat/lab.ipynb": paper("c3")})
    mark(out, {"mark": "7"}, {"mark": "12"}, {"mark": "7", "comment": "Thin."}, name="Tom.csv")
    graded({})
    assert "reads no reason: 007's account (Tom.csv).\n" in capsys.readouterr().out
    assert (out / "marking.html").read_text("utf-8").count("has no comment") == 1


@pytest.mark.parametrize(
    "name",
    [
        "written (Ann's conflicted copy 2027-01-12).csv",
        "Tom.sync-conflict-20270112-101500-ABCDEFG.csv",
        "adjustments-LAPTOP.csv",
        "written-ann.xlsx",
    ],
)
def test_a_sheet_that_is_not_read_is_named(graded, out, capsys, name):
    graded(CLASS)
    if "conflict" in name:
        mark(out, {"mark": "7"}, name=name)
    (out / name).touch()
    assert totals(graded({})) == ["", ""] and f"{name} was NOT read" in capsys.readouterr().out


def test_each_run_lists_the_final_marks_that_changed_and_why(graded, out, capsys):
    def listed(files):
        capsys.readouterr()
        graded(files)
        return [line.strip() for line in capsys.readouterr().out.split("\n") if line[:2] == "  "]

    assert listed(CLASS) == []
    mark(out, {"mark": "7"}, name="Tom.csv")
    assert listed({}) == ["007, recovery: from none to 9. Why: account from none to 7 (Tom.csv)."]
    assert listed({}) == []
    assert listed({"007/lab.ipynb": paper("a1").solve("tensor-error")}) == [
        "007, recovery: from 9 to 11. Why: new work came in; tensor-error from 0 to 2 (its test)."
    ]
    save(out / "adjustments.csv", [{"student": "7", "set to": "", "add": "-1", "reason": "Late."}])
    assert listed({}) == [
        "007, recovery: from 11 to 10. Why: the total's adjustment from none to -1."
    ]
    assert listed({"007/notes.pdf": b"%PDF"})[0].endswith("it is flagged.")


def test_a_grades_csv_that_cannot_be_read_stops_nothing(graded, out, capsys):
    graded(CLASS)
    (out / "grades.csv").write_bytes("Zoë".encode("cp1252"))
    assert len(graded({})) == 2 and "cannot be listed" in capsys.readouterr().out


@pytest.mark.parametrize("runs_between", [0, 1])
def test_a_point_added_to_a_step_that_is_then_solved_is_flagged_and_no_more_than_full(
    graded, out, runs_between
):
    graded({"Ann.ipynb": Paper("a1")})
    added = {"student": "Ann", "step": "plant", "set to": "", "add": "1", "reason": "Begun."}
    save(out / "adjustments.csv", [added])
    for _ in range(runs_between):
        assert totals(graded({})) == ["1"]
    (row,) = graded({"Ann.ipynb": Paper("a1").solve("plant")})
    assert row["total"] == "2" and row["check"].startswith("plant was adjusted by hand, before")


@pytest.mark.parametrize("space", ["", " ", "\u00a0", "\u202f"])
def test_a_percentage_is_read_as_any_spreadsheet_saves_it(graded, out, space):
    graded({"Ann.ipynb": Paper("a1").solve("plant", "family-distance")})
    late = {"student": "Ann", "set to": "", "add": f"-10,00{space}%", "reason": "Late."}
    save(out / "adjustments.csv", [late], delimiter=";")
    assert totals(graded({})) == ["1"] and table(out / "adjustments.csv")[0]["add"] == late["add"]


def test_a_copys_mark_for_an_earlier_text_is_not_given_to_the_new_one(graded, out):
    graded(CLASS)
    mark(out, {"mark": "7"}, name="written-a.csv")
    row, _ = graded({"007/lab.ipynb": paper("a1", "Bias, after all.")})
    assert row["total"] == "" and "has changed" in row["check"]


def test_adjustments_reach_the_total_and_the_feedback_and_survive_reruns(graded, out):
    graded(CLASS)
    mark(out, {"mark": "10"}, {"mark": "1"})
    changes = [
        {"student": "7", "add": "-10%", "reason": "Two days <late>."},
        {"student": "a1", "step": "tensor_error", "set to": "1,5", "reason": "Right on paper."},
        {"student": "Bob", "lab": "recovery", "add": "−5", "reason": "A week late."},
    ]
    save(out / "adjustments.csv", changes)
    for _ in range(2):
        ann, bob = graded({})
        assert (ann["total"], ann["automatic"], ann["adjustment"]) == ("9.5", "3.5", "-4")
        assert (bob["total"], bob["status"]) == ("0", "marked")
    assert "Two days &lt;late&gt;." in page(out, ann) and "Right on paper." in page(out, ann)
    assert table(out / "adjustments.csv")[0]["add"] == "-10%"


def test_an_adjustment_finds_its_row_however_accents_and_capitals_are_typed(graded, out):
    graded({"Zoë.ipynb": Paper("a1").solve("plant")})
    row = {"student": "ZOE\u0308", "lab": "Recovery", "set to": "", "add": "1", "reason": "Neat."}
    save(out / "adjustments.csv", [row])
    assert totals(graded({})) == ["3"]


def test_a_zero_for_an_absent_student_is_flagged_when_their_work_comes_in(graded, out):
    roster = "id,name\na1,Ann\nb2,Bob"
    graded({"Ann.ipynb": paper("a1")}, roster=roster)
    save(out / "adjustments.csv", [{"student": "b2", "set to": "0", "add": "", "reason": "None."}])
    assert graded({}, roster=roster)[1]["status"] == "marked"
    save(out / "adjustments.csv", [{"student": "b2", "set to": "0", "add": "", "reason": "None."}])
    _, bob = graded({"Bob.ipynb": paper("b2")}, roster=roster)
    assert bob["status"] == "check" and "set to 0 by hand" in bob["check"]


def test_a_settled_flag_stays_settled_and_a_new_one_does_not(graded, out):
    graded({"Ann/lab.ipynb": Paper().solve("plant")})
    (flag,) = table(out / "adjustments.csv")
    save(out / "adjustments.csv", [flag | {"reason": "Asked her in private."}])
    (row,) = graded({})
    assert row["status"] == "marked" and "in private" not in page(out, row)
    (row,) = graded({"Ann/late.pdf": b"%PDF"})
    assert row["check"] == "Not read: Ann/late.pdf is not a notebook."


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"student": "Rob", "add": "-1"}, "no rows of grades.csv fit 'Rob'"),
        ({"add": "-1", "reason": ""}, "give a reason"),
        ({"step": "plants", "set to": "1"}, "there is no step 'plants'"),
        ({"step": "plant", "set to": "3"}, "not a number from 0 to 2"),
        ({"add": "half"}, "as -2 or -10%"),
        ({"step": "plant"}, "changes nothing"),
    ],
)
def test_an_unclear_adjustment_is_refused_by_its_row(graded, out, tmp_path, capsys, row, message):
    graded(CLASS)
    plain = {"student": "Bob", "set to": "", "add": "", "reason": "Because."}
    save(out / "adjustments.csv", [plain | row])
    assert run(tmp_path / "in", out) == 1
    said = capsys.readouterr().err
    assert "adjustments.csv, row 2" in said and message in said


def test_what_was_typed_in_grades_csv_is_kept(graded, out):
    save(out / "grades.csv", [row | {"total": "39"} for row in graded(CLASS)])
    graded({})
    assert [totals(table(path)) for path in out.glob("previous/grades *")] == [["39", "39"]]


def test_a_mark_that_is_set_by_hand_stands_beside_no_remark_that_denies_it(graded, out):
    files = {"Ann.ipynb": Paper("a1").set("account", "Noise, mostly.")}
    before = page(out, graded(files)[0])
    changes = [{"step": "plant", "set to": "2"}, {"step": "account", "set to": "0"}]
    common = {"student": "Ann", "add": "", "reason": "As we agreed."}
    save(out / "adjustments.csv", [common | change for change in changes])
    after = page(out, graded(files)[0])
    assert "Waiting" in before and "Waiting" not in after
    assert after.count("Not attempted.") == before.count("Not attempted.") - 1


def test_a_dispute_does_not_send_the_instructor_to_the_adjustments(graded, out, capsys):
    graded(CLASS | {"007/notes.pdf": b"%PDF"})
    save(out / "adjustments.csv", [table(out / "adjustments.csv")[0] | {"reason": "Read."}])
    mark(out, {"mark": "7"}, name="written-a.csv")
    mark(out, {"mark": "9"}, name="written-b.csv")
    assert "To settle a flag" in capsys.readouterr().out
    assert "disagree" in graded({})[0]["check"]
    assert "To settle a flag" not in capsys.readouterr().out
