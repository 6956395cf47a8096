"""One results folder is one assignment, and it is marked as it was set."""

import json
import shutil
from dataclasses import replace

import pytest

from potts_course.grading import result_cache, what_was_set
from potts_course.grading.assignments import from_stored, read_assignments
from potts_course.material import ROOT
from potts_course.teaching.edition import KEY, Task
from potts_course.workspace.carry import carry_answers
from tests.grading.submissions import Paper, grade, hand_in, points, run, steps

pytestmark = pytest.mark.usefixtures("no_kernel")

WEEK_1 = {f"{name}/01.ipynb": Paper(lab="01").solve() for name in ("Ann", "Bob")}
WEEK_2 = {"Ann/02.ipynb": Paper(lab="02").solve()}
POINTS = str(points("01"))
EXTRA = Task("exercise", "extra", "Exercise 4", points=1, call="tutor.extra.check(extra)")


def contents(out):
    files = (path for path in out.rglob("*.*") if path.is_file())
    return {path: path.read_bytes() for path in files}


def edit_the_course(monkeypatch, name, change):
    """Make the clone's edition of a notebook ask for other things."""

    def edited(assignment):
        edition = assignment.edition
        edition = replace(edition, digest="new", tasks=tuple(change(edition.tasks)))
        return from_stored(assignment.stored | {"edition": edition.as_stored()})

    clone = [edited(a) if a.name == name and not a.release else a for a in read_assignments()]
    monkeypatch.setattr(what_was_set, "read_assignments", lambda: clone)


@pytest.mark.parametrize("options", [(), ("--only", "02")])
@pytest.mark.parametrize("files", [WEEK_2, WEEK_2 | {"Ann/01.ipynb": WEEK_1["Ann/01.ipynb"]}])
@pytest.mark.parametrize("source", ["in", "week 2"])
def test_next_weeks_export_is_refused_and_changes_nothing(
    graded, out, tmp_path, capsys, source, files, options
):
    graded(WEEK_1)
    before = contents(out)
    shutil.rmtree(tmp_path / "in")
    assert run(hand_in(tmp_path / source, files), out, *options) == 1
    assert "marks for 01_missing_spin, but this is work on 02_" in capsys.readouterr().err
    assert contents(out) == before


def test_a_late_whole_folder_joins_once_the_instructor_says_that_it_belongs(graded, out, tmp_path):
    graded(WEEK_1)
    files = {f"Cat/{n}.ipynb": Paper(lab=n).solve() for n in ("01", "02")}
    assert run(late := hand_in(tmp_path / "late", files), out) == 1
    assert len(grade(late, out, "--only", "01")) == len(grade(late, out)) == 4


def test_what_was_set_stays_so_as_more_comes_in_until_it_is_named_anew(graded, capsys):
    graded(WEEK_1 | WEEK_2)
    assert graded({"Bob/02.ipynb": WEEK_2["Ann/02.ipynb"]})[0]["check"] == ""
    assert capsys.readouterr().out.count(f"What was set: 01_missing_spin ({POINTS} points).") == 2
    graded({}, "--only", "01", "02")
    graded({})
    assert capsys.readouterr().out.count("points) + 02_pseudolikelihood") == 2


@pytest.mark.parametrize("runs_before", [0, 1])
def test_an_exercise_that_was_added_later_costs_nobody_a_mark(graded, monkeypatch, runs_before):
    for _ in range(runs_before):
        graded(WEEK_1)
    edit_the_course(monkeypatch, "01_missing_spin", lambda tasks: [*tasks, EXTRA])
    rows = graded(WEEK_1 | {"Cat/01.ipynb": Paper(lab="01").solve()})
    marks = {(row["status"], row["total"], row["out of"]) for row in rows}
    assert marks == {("marked", POINTS, POINTS)}


def test_a_lab_keeps_the_points_that_it_was_first_marked_with(graded, monkeypatch):
    before = graded({"Ann.ipynb": Paper("a1", "recovery").solve("plant")})[0]
    edit_the_course(monkeypatch, "recovery", lambda tasks: [replace(t, points=9) for t in tasks])
    ann, bob = graded({"Bob.ipynb": Paper("b2", "recovery").solve("plant")})
    assert ann == before and (steps(bob), bob["out of"]) == (steps(ann), ann["out of"])


@pytest.mark.parametrize("others", [{}, WEEK_1])
def test_a_student_cannot_change_what_was_set_in_their_own_metadata(graded, others):
    paper = Paper(lab="01").solve("scores")
    stamp = paper.notebook.metadata[KEY]
    stamp["tasks"] = [task | {"points": 50} for task in stamp["tasks"] if task["name"] == "scores"]
    row = graded(others | {"Abe/01.ipynb": paper})[0]
    assert (row["total"], row["out of"]) == ("1", POINTS) and "did not ask for" in row["check"]


def test_each_edition_of_a_lab_has_its_own_scheme_and_an_account_in_both_is_flagged(graded, out):
    old, new = (
        Paper(lab=lab).set("account", "One head loses.")
        for lab in ("earlier/e28f1ec/protein_contacts", "protein_contacts")
    )
    assert old.work().assignment.questions[0].scheme != new.work().assignment.questions[0].scheme
    rows = graded(
        {"Ann/a.ipynb": old, "Bob/a.ipynb": new, "Cat/a.ipynb": old, "Cat/a_update1.ipynb": new}
    )
    assert [row["status"] for row in rows] == ["to mark", "to mark", "check"]
    _, first, second = (out / "marking.html").read_text("utf-8").split("<section")
    assert "released in e28f1ec" in first and "<h3>Ann" in first and "<h3>Bob" in second


def test_an_account_that_was_carried_over_is_shown_with_the_scheme_that_it_was_begun_for(
    graded, out
):
    old = Paper(lab="earlier/e28f1ec/protein_contacts").set("account", "One head loses.")
    new = Paper(lab="protein_contacts").set("account", "The strangers decide.")
    files = {}
    for name, paper in {"Ann": old, "Bob": new}.items():
        notebook = json.loads(paper.bytes())
        for _ in range(2):  # a later correction is carried too
            theirs, notebook = notebook, json.loads(Paper(lab="protein_contacts").bytes())
            carry_answers(theirs, notebook)
        files[f"{name}/a.ipynb"] = json.dumps(notebook).encode()
    graded(files)
    _, ann, bob = (out / "marking.html").read_text("utf-8").split("<article")
    assert "released in e28f1ec" in ann and "argued from held-out loss" in ann
    assert "e28f1ec" not in bob


def test_a_damaged_note_of_what_was_set_is_named(graded, out, tmp_path, capsys):
    graded(WEEK_1)
    (out / "assignment.json").write_text(json.dumps({"set": [], "editions": [{}]}), "utf-8")
    assert (
        run(tmp_path / "in", out) == 1 and "assignment.json is damaged" in capsys.readouterr().err
    )


def test_a_result_is_rerun_for_any_code_that_it_may_use_and_for_no_other(
    graded, tmp_path, monkeypatch, capsys
):
    clone = tmp_path / "clone"
    for path in [*ROOT.glob("utils/**/*.py"), *ROOT.glob("potts_course/**/*.py")]:
        hand_in(clone, {path.relative_to(ROOT): path.read_bytes()})
    monkeypatch.setattr(result_cache, "ROOT", clone)
    graded({"Ann.ipynb": Paper("a1", "recovery").solve("plant")})
    for name, runs in {
        "potts_course/exercises/missing_spin.py": 0,
        "potts_course/widgets/missing_spin.py": 0,
        "utils/language/masked.py": 0,
        "potts_course/publish/book.py": 0,
        "potts_course/exercises/recovery.py": 1,
        "potts_course/teaching/comparison.py": 1,
        "potts_course/grading/plan.py": 1,
        "utils/attention/__init__.py": 1,
        "utils/identity.py": 1,
    }.items():
        capsys.readouterr()
        (clone / name).write_bytes((clone / name).read_bytes() + b"# edited\n")
        graded({})
        assert f" {runs} notebook(s) had to be run" in capsys.readouterr().out, name
