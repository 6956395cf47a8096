"""What `start` says of a course that has changed, and what `--updates` does about it."""

import functools
import json
from pathlib import Path

import nbformat
import pytest

from potts_course import material
from potts_course.cells import text
from potts_course.cli import main
from potts_course.publish import handout
from potts_course.publish.release import WEEKS
from potts_course.teaching.record import PROGRESS_PAGE, read_records
from potts_course.workspace import folder, standing
from tests.workspace.students import cell_with, correct, edit, new_cell, read, sources, work_in

LESSON, LAB = Path("course/02_pseudolikelihood.ipynb"), Path("labs/recovery.ipynb")
GLOSSARY = Path("course/glossary.md")


def update(number, path=LESSON):
    return path.with_stem(f"{path.stem}_update{number}")


def extra_files(work):
    return sorted(path.relative_to(work) for path in work.rglob("*_update*"))


@pytest.mark.parametrize("path", [LESSON, GLOSSARY])
def test_a_file_that_was_never_changed_is_brought_up_to_date(start, work, course, path):
    start()
    edit(work / LESSON, lambda notebook: notebook["metadata"].update(opened="and saved"))
    before = (work / path).read_bytes()
    if path == LESSON:
        correct(course / path)
    else:
        (course / path).write_bytes(b"New.")
    for _ in range(2):
        assert f"{path} has been corrected" in start()[1]
        assert (work / path).read_bytes() == before
    assert "it was brought up to date" in start("--updates")[1]
    assert (work / path).read_bytes() == folder.student_copy(path) and not extra_files(work)
    assert "corrected" not in start()[1]


def test_a_page_with_the_students_notes_stays_and_gets_one_successor(start, work, course):
    start()
    (work / GLOSSARY).write_bytes(b"My notes")
    assert "corrected" not in start("--updates")[1]
    for version in (b"One.", b"Two."):
        (course / GLOSSARY).write_bytes(version)
        assert f"Go on in {update(1, GLOSSARY)}" in start("--updates")[1]
        assert (work / update(1, GLOSSARY)).read_bytes() == version
    assert (work / GLOSSARY).read_bytes() == b"My notes" and len(extra_files(work)) == 1


@pytest.mark.parametrize(
    "change",
    [
        lambda notebook: cell_with(notebook, "import").update(execution_count=1),
        lambda notebook: notebook["cells"].pop(3),
        lambda notebook: notebook["cells"].reverse(),
    ],
)
def test_a_notebook_that_was_only_run_or_trimmed_stays_as_it_is(start, work, course, change):
    start()
    edit(work / LESSON, change)
    mine = (work / LESSON).read_bytes()
    for _ in range(2):
        correct(course / LESSON)
        start("--updates")
        assert (work / LESSON).read_bytes() == mine and extra_files(work) == [update(1)]
        assert sources(work / update(1)) == sources(course / LESSON)
    assert "corrected" not in start()[1]


def test_new_outputs_alone_are_no_correction(start, course):
    start()
    edit(course / LESSON, lambda notebook: cell_with(notebook, "import").update(execution_count=9))
    assert "corrected" not in start()[1]


def test_answers_are_carried_into_each_corrected_copy(start, work, course):
    def add_note(notebook):
        place = notebook["cells"].index(cell_with(notebook, "two_steps.check"))
        pasted = {"a.png": {"image/png": "AA=="}}
        note = new_cell("markdown", "My note ![](attachment:a.png)", attachments=pasted)
        notebook["cells"].insert(place + 1, note)

    def mend_stub(notebook):
        stub = cell_with(notebook, "table_gradient.check")
        stub["source"] = f"# a better stub\n{text(stub)}"

    start()
    own = len(work_in(work / LESSON).exercises) + 1
    edit(work / LESSON, add_note)
    mine = (work / LESSON).read_bytes()
    correct(course / LESSON, mend_stub)
    assert f"Go on in {update(1)}, with {own} cell(s) of yours" in start("--updates")[1]
    assert (work / LESSON).read_bytes() == mine

    edit(work / update(1), lambda notebook: notebook["cells"].append(new_cell("code", "later = 1")))
    correct(course / LESSON, lambda notebook: notebook["cells"][0].update(source="Again."))
    start("--updates")
    notebook, texts = nbformat.read(work / update(2), as_version=4), sources(work / update(2))
    nbformat.validate(notebook)
    assert len(texts) == len(sources(course / LESSON)) + 3
    assert (texts[0], texts[-1]) == ("Again.", "later = 1")
    paper = texts.index(cell_with(notebook, "two_steps.check").source)
    assert texts[paper].startswith("# my answer") and notebook.cells[paper + 1].attachments
    stub = texts.index(cell_with(notebook, "a better stub").source)
    assert "# my answer" in texts[stub + 1] and texts[stub + 1].count("Carried") == 1
    assert read_records(notebook) == read_records(json.loads(mine)) != {}


@pytest.mark.parametrize("name", ["02_pseudolikelihood_update3.ipynb", "mine.ipynb"])
def test_answers_come_from_the_copy_that_holds_them_and_not_the_newest(start, work, course, name):
    start()
    work_in(work / LESSON, saved_at=1e9)
    (work / LESSON).rename(work / "course" / name)
    correct(course / LESSON)
    (work / LESSON).write_bytes(folder.student_copy(LESSON))
    edit(work / LESSON, lambda notebook: cell_with(notebook, "import").update(execution_count=1))
    successor = update(4 if "update3" in name else 1)
    assert f"Go on in {successor}" in start("--updates")[1]
    assert "# my answer" in "".join(sources(work / successor))


def test_a_look_at_the_old_copy_does_not_bring_its_answers_back(start, work, course):
    start()
    work_in(work / LESSON)
    correct(course / LESSON)
    start("--updates")
    work_in(work / update(1), answer="# a better answer", saved_at=1e9)
    edit(work / LESSON, lambda notebook: None, saved_at=2e9)
    correct(course / LESSON)
    start("--updates")
    assert "# a better answer" in "".join(sources(work / update(2)))


def test_an_update_that_was_never_used_is_reused_and_a_deleted_one_returns(start, work, course):
    start()
    work_in(work / LESSON, count=1)
    for answer in ("# on in the old copy", "# and on"):
        correct(course / LESSON)
        start("--updates")
        work_in(work / LESSON, answer=answer)
        start("--updates")
        assert extra_files(work) == [update(1)] and answer in "".join(sources(work / update(1)))
        assert standing.where_to_resume(work) == update(1)
    (work / update(1)).unlink()
    assert f"Go on in {update(1)}" in start("--updates")[1]


def test_an_update_does_not_move_the_place_where_the_student_stopped(start, work, course):
    start()
    work_in(work / LESSON, saved_at=1e9)
    work_in(work / material.FIRST_LESSON, saved_at=1.1e9)
    correct(course / LESSON)
    assert f"You stopped in {material.FIRST_LESSON.as_posix()}" in start("--updates")[1]


def written(notebook):
    cells = (cell for cell in notebook["cells"] if cell["cell_type"] == "markdown")
    return {role["grade_id"]: c for c in cells if (role := c["metadata"].get("nbgrader"))}


def test_written_answers_stay_with_their_questions(start, work, course):
    def answer(notebook):
        for name, cell in written(notebook).items():
            cell["source"] = f"On {name}."

    def ask_first_and_drop_one(notebook):
        first = json.loads(json.dumps(written(notebook)["account"]))
        first["metadata"]["nbgrader"]["grade_id"] = "warm-up"
        notebook["cells"].insert(1, first)
        notebook["cells"].remove(written(notebook)["map-reading"])

    start()
    edit(work / LAB, answer)
    correct(course / LAB, ask_first_and_drop_one)
    start("--updates")
    notebook = read(work / update(1, LAB))
    answers = {name: text(cell) for name, cell in written(notebook).items()}
    assert answers == {"warm-up": "YOUR ANSWER HERE", "account": "On account."}
    assert "no longer asked" in text(cell_with(notebook, "On map-reading."))


@pytest.mark.slow
def test_a_term_of_weekly_releases_leaves_one_extra_file_for_each_lesson_worked_in(
    start, work, tmp_path, monkeypatch, capsys
):
    out, lessons, worked = tmp_path / "handout", [], []
    twins = functools.cache(handout.unexecuted_notebooks)
    monkeypatch.setattr(handout, "unexecuted_notebooks", twins)
    monkeypatch.setattr(handout, "leaks", lambda *_: ())  # tests/publish looks for those
    for number, week in enumerate(WEEKS, 1):
        reveal = ["--solutions", *(path.stem for path in lessons)] if lessons else []
        assert main(["handout", str(out), "--week", str(number), *reveal]) == 0
        new = [path for path in material.student_files() if path.name.startswith(week)]
        told = capsys.readouterr().out
        assert not new or f"Newly released: {', '.join(path.stem for path in new)}." in told
        assert not lessons or f"revealed: {', '.join(path.stem for path in lessons)}." in told
        with monkeypatch.context() as installed:
            for module in (material, folder):
                installed.setattr(module, "ROOT", out)
            said = start("--updates")[1]
        assert "corrected" not in said and said.count("The solutions of") == len(lessons)
        assert all((work / path).is_file() for path in new)
        lessons = [path for path in new if path.match("course/*.ipynb")]
        assert not any("<summary>Solution" in "".join(sources(work / path)) for path in lessons)
        for path in [path for path in new if path.suffix == ".ipynb"][:1]:
            work_in(work / path)
            worked.append(path)
    solved = [path for path in worked if path.parent.name == "course" and path not in lessons]
    assert extra_files(work) == [update(1, path) for path in solved]
    for path in solved:
        whole = "".join(sources(work / update(1, path)))
        assert "# my answer" in whole and "<summary>Solution" in whole
    assert (work / GLOSSARY).read_bytes() == folder.student_copy(GLOSSARY), "its links are back"
    standing.write_progress(work)
    page = (work / PROGRESS_PAGE).read_text(encoding="utf-8")
    assert page.count("\n| [") == sum(p.suffix == ".ipynb" for p in material.student_files())
    assert page.count("Finished") == sum(path.parent.name == "course" for path in worked)
