"""What users stored with a release opens whole. tests/grading has a class that it graded."""

import nbformat
import numpy as np
import pytest

from potts_course.cli import main
from potts_course.material import student_files
from potts_course.teaching.record import Check, read_records
from potts_course.workspace.carry import NOTE
from tests.notebooks import reading
from tests.promises.releases import RELEASES, unpack
from utils import recovery


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def handout(request, tmp_path):
    return unpack(request.param, tmp_path / "handout")


@pytest.fixture(scope="module")
def new_handout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new")
    (folder / "key.txt").write_bytes(b"spring")
    assert main(["handout", str(folder / "new"), "--key-file", str(folder / "key.txt")]) == 0
    return folder / "new"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def is_for_an_answer(cell):
    asked = cell.metadata.get("nbgrader", {}).get("solution")
    return asked or ".check(" in cell.source or cell.source.startswith("student_id =")


def answer_everything(path):
    """Return the answers, each with the cell's kind."""
    notebook = reading.read(path)
    cells = [cell for cell in notebook.cells if is_for_an_answer(cell)]
    for number, cell in enumerate(cells):
        cell.source = cell.source.replace('"example"', '"ab123"') + f"\n# answer {number}"
    nbformat.write(notebook, path)
    return [(cell.cell_type, cell.source) for cell in cells]


def test_a_work_folder_is_untouched_and_its_answers_reach_the_corrected_copies(handout, capsys):
    work = handout / "my-work"
    answers = {path: answer_everything(path) for path in work.rglob("*.ipynb")}
    before = contents(work)
    for the_courses_own in [work / ".potts-course.json", *work.rglob("*.md")]:  # none was changed
        del before[the_courses_own]
    assert main(["start", str(work), "--no-lab"]) == 0
    assert capsys.readouterr().out.count(".ipynb has been corrected") == len(answers)
    assert main(["start", str(work), "--no-lab", "--updates"]) == 0
    assert before.items() <= contents(work).items()
    assert all((work / path).is_file() for path in student_files())
    assert not list(work.rglob("*_update*.md"))
    for path, theirs in answers.items():
        update = reading.read(path.with_stem(f"{path.stem}_update1"))
        nbformat.validate(update)
        cells = [(cell.cell_type, cell.source.removeprefix(NOTE)) for cell in update.cells]
        assert set(theirs) <= set(cells), path.name
        typed = [source for _, source in cells if source.startswith("student_id =")]
        assert not typed or "ab123" in typed[-1], "a later cell undoes the student's id"


def test_a_record_that_jupyterlab_saved_is_read_whole(tmp_path):
    work = unpack(RELEASES[1], tmp_path) / "my-work"
    record = read_records(reading.read(work / "course/01_missing_spin.ipynb"))["missing_spin"]
    assert {name: (c.option, c.right) for name, c in record.choices.items()} == {
        "both_ends_up": ("1/2", False)
    }
    assert record.checks == {"five_neighbours": Check(passed=True, latest="correct")}


def test_progress_is_kept_before_and_after_an_update(tmp_path, capsys):
    work = unpack(RELEASES[1], tmp_path) / "my-work"
    for options, name in [([], "01_missing_spin"), (["--updates"], "01_missing_spin_update1")]:
        assert main(["start", str(work), "--no-lab", *options]) == 0
        said = f"course/{name}.ipynb. Predictions made so far: 1. Exercises done: 1."
        assert said in capsys.readouterr().out
    assert [path.stem for path in work.rglob("*_update*")] == [name]


def test_a_sweep_is_read_whole_and_carried_on(handout):
    path = handout / "my-work/labs/sweep.csv"
    before, stored = path.read_bytes(), np.loadtxt(path, delimiter=",", skiprows=1, usecols=5)

    def sweep(repeats):
        pattern = recovery.assigned_model(seed=0)
        settings = {"sizes": [200, 400], "penalties": 1e-4, "held_out": 1000, "seed": 0}
        return recovery.Sweep(pattern, repeats=repeats, **settings)

    longer, afresh = sweep(3), sweep(2)
    longer.run(n_jobs=1, path=path)
    assert longer.errors[..., :2].ravel().tolist() == stored.tolist()
    assert path.read_bytes().startswith(before) and len(path.read_bytes().splitlines()) == 7
    afresh.run(n_jobs=1)
    assert afresh.errors.ravel() == pytest.approx(stored, abs=1e-4)


def test_a_handout_is_refreshed_into_what_a_new_one_is_and_keeps_its_key(handout, new_handout):
    work = contents(handout / "my-work")
    assert main(["handout", str(handout)]) == 0
    new = {handout / p.relative_to(new_handout): b for p, b in contents(new_handout).items()}
    assert contents(handout) == new | work
