import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from potts_course import material
from potts_course.cells import give_ids
from potts_course.cli import main
from potts_course.teaching.record import KEY, Check, Record, as_stored, read_records
from potts_course.workspace import doctor
from potts_course.workspace import folder as workspace
from utils import identity

LESSON = material.FIRST_LESSON


@pytest.fixture
def work(tmp_path):
    return tmp_path / "my wörk"


@pytest.fixture
def start(work, capsys):
    def run(*options, folder=work):
        status = main(["start", str(folder), "--no-lab", *options])
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A copy of the course's files that a test may correct."""
    root = tmp_path / "upstream"
    shutil.copytree(material.ROOT / "course", root / "course")
    for module in (material, workspace):
        monkeypatch.setattr(module, "ROOT", root)
    return root


def edit(path, change):
    notebook = nbformat.read(path, as_version=4)
    change(notebook)
    nbformat.write(notebook, path)


def test_copies_are_valid_and_hold_no_outputs_and_no_pairing(start, work):
    assert start()[0] == 0
    assert all((work / relative).is_file() for relative in material.student_files())
    for path in work.rglob("*.ipynb"):
        notebook = nbformat.read(path, as_version=4)
        nbformat.validate(notebook)
        assert "jupytext" not in notebook.metadata
        assert not any(
            cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells
        )
    assert not [*work.rglob("source"), *work.rglob("solutions")]


def test_a_second_start_keeps_answers_and_restores_only_what_is_missing(start, work):
    start()
    (work / LESSON).write_bytes(b"my answers")
    (work / "course/glossary.md").unlink()
    assert "(1 new file" in start("--updates")[1]
    assert (work / LESSON).read_bytes() == b"my answers"


def test_git_ignores_a_new_work_folder_but_an_existing_one_is_left_alone(start, tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    start()
    status = subprocess.run(["git", "status", "--short"], cwd=tmp_path, capture_output=True)
    assert (status.returncode, status.stdout) == (0, b"")
    start(folder=tmp_path)
    assert not (tmp_path / ".gitignore").exists()


def test_a_corrected_lesson_is_announced_and_then_placed_beside_the_old(start, work, course):
    start()
    (work / LESSON).write_bytes(b"my answers")
    first, second = (work / LESSON.with_stem(f"{LESSON.stem}_update{k}") for k in (1, 2))
    first.write_bytes(b"more of my answers")
    edit(course / LESSON, lambda notebook: notebook.cells[0].update(source="Corrected."))
    for _ in range(2):
        assert f"{LESSON} has been corrected" in start()[1]
    assert second.name in start("--updates")[1]
    assert nbformat.read(second, as_version=4).cells[0].source == "Corrected."
    assert (work / LESSON).read_bytes() + first.read_bytes() == b"my answersmore of my answers"
    assert "has been corrected" not in start()[1]


def test_new_outputs_alone_are_no_correction(start, course):
    start()
    edit(course / LESSON, lambda notebook: notebook.cells[1].update(outputs=[]))
    assert "has been corrected" not in start()[1]


def test_a_record_of_format_1_is_understood(start, work):
    start()
    record = {"format": 1, "files": {"course/00_start_here.ipynb": "0" * 64}}
    (work / ".potts-course.json").write_text(json.dumps(record), encoding="utf-8")
    assert start()[1].count("has been corrected") == 1


def test_bad_folders_get_a_message_and_no_traceback(start, work, tmp_path):
    (tmp_path / "file").write_bytes(b"")
    assert start(folder=tmp_path / "file")[0] == 1
    assert "the course's own files" in start(folder=material.ROOT)[1]
    start()
    (work / workspace.RECORD).write_bytes(b"{")
    assert "is damaged. Delete it" in start()[1]


@pytest.mark.parametrize(
    "name", ["utils.py", "course/utils/__init__.py", "course/numpy.py", "labs/matplotlib.py"]
)
def test_start_notices_a_file_that_hides_a_package(start, work, name):
    (work / name).parent.mkdir(parents=True)
    (work / name).write_bytes(b"# mine")
    status, text = start()
    assert status == 1 and f"{work / name.removesuffix('/__init__.py')} hides" in text
    assert (work / name).read_bytes() == b"# mine"


def test_a_file_that_hides_nothing_from_a_kernel_is_welcome(start, work):
    (work / "course").mkdir(parents=True)
    for name in ("statistics.py", "test.py", "helpers.py"):
        (work / "course" / name).write_bytes(b"# mine")
    assert start()[0] == 0


@pytest.mark.parametrize("command", ["start", "doctor"])
def test_another_utils_on_the_path_is_named_with_its_cure(tmp_path, command):
    (tmp_path / "utils").mkdir()
    (tmp_path / "utils/__init__.py").touch()
    script = Path(sys.executable).with_name("potts-course")
    variables = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run([script, command], env=variables, capture_output=True, text=True)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert f"Take {tmp_path.resolve()} out of the variable PYTHONPATH" in done.stderr


def test_a_full_disk_leaves_no_half_lesson(start, work, monkeypatch):
    write = Path.write_bytes

    def run_out_of_space(path, content):
        if "02_" in path.name:
            write(path, content[:100])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    with monkeypatch.context() as disk:
        disk.setattr(Path, "write_bytes", run_out_of_space)
        status, text = start()
    assert status == 1 and "The disk is full" in text and not list(work.rglob("*02_*"))
    assert start()[0] == 0
    assert all(
        (work / p).read_bytes() == workspace.student_copy(p) for p in material.student_files()
    )


@pytest.mark.parametrize("length", [0, 4096])
def test_a_lesson_that_was_cut_short_is_mended_unless_it_holds_work(start, work, length):
    start()
    whole = (work / LESSON).read_bytes()
    (work / LESSON).write_bytes(whole[:length])
    start()
    assert (work / LESSON).read_bytes() == whole
    (work / LESSON).write_bytes(whole[:length] + b"my answer")
    assert f"{LESSON} is damaged" in start()[1]
    assert (work / LESSON).read_bytes().endswith(b"my answer")


@pytest.mark.parametrize("place", ["labs", ".", "course", "labs/scratch", ".."])
def test_a_lab_finds_its_key_wherever_an_editor_starts_the_kernel(
    start, tmp_path, monkeypatch, place
):
    work = tmp_path / "my-work"
    start(folder=work)
    (work / "labs/scratch").mkdir()
    (work / "labs/lab_key.txt").write_bytes(b"spring\r\n")
    monkeypatch.delenv(identity.KEY_VARIABLE, raising=False)
    monkeypatch.chdir(work / place)
    assert identity.course_key() == "spring"


def cell_with(notebook, words):
    return next(cell for cell in notebook.cells if words in cell.source)


def corrected(change):
    def apply(notebook):
        change(notebook)
        give_ids(notebook.cells)

    return apply


def test_answers_are_carried_into_each_corrected_copy(start, work, course):
    lesson = Path("course/02_pseudolikelihood.ipynb")
    record = Record(checks={"two_steps": Check(True, "correct")})

    def answer(notebook):
        for check in ("two_steps.check", "table_gradient.check"):
            cell_with(notebook, check).source += "\n# my answer"
        place = notebook.cells.index(cell_with(notebook, "two_steps.check"))
        note = nbformat.v4.new_markdown_cell("My note ![](attachment:a.png)")
        note.attachments = {"a.png": {"image/png": "AA=="}}
        notebook.cells.insert(place + 1, note)
        notebook.metadata[KEY] = as_stored({"pseudolikelihood": record})

    def correct(notebook):
        notebook.cells[0].source = "Corrected."
        cell_with(notebook, "table_gradient.check").source += "\n# a better stub"

    start()
    edit(work / lesson, answer)
    mine = (work / lesson).read_bytes()
    edit(course / lesson, corrected(correct))
    assert f"with 3 cell(s) of yours from {lesson}" in start("--updates")[1]
    assert (work / lesson).read_bytes() == mine

    first, second = (work / lesson.with_stem(f"{lesson.stem}_update{k}") for k in (1, 2))
    edit(first, lambda notebook: notebook.cells.append(nbformat.v4.new_code_cell("later = 1")))
    edit(course / lesson, corrected(lambda notebook: notebook.cells[0].update(source="Again.")))
    start("--updates")
    notebook = nbformat.read(second, as_version=4)
    nbformat.validate(notebook)
    sources = [cell.source for cell in notebook.cells]
    assert len(sources) == len(nbformat.read(course / lesson, as_version=4).cells) + 3
    assert (sources[0], sources[-1]) == ("Again.", "later = 1")
    paper = sources.index(cell_with(notebook, "two_steps.check").source)
    assert sources[paper].endswith("# my answer") and notebook.cells[paper + 1].attachments
    stub = sources.index(cell_with(notebook, "a better stub").source)
    assert sources[stub + 1].endswith("# my answer") and sources[stub + 1].count("Carried") == 1
    assert read_records(notebook) == {"pseudolikelihood": record}


def test_doctor_passes_here_and_names_the_fix_when_it_does_not(work, capsys):
    assert main(["doctor", str(work)]) == 0, capsys.readouterr().out
    assert not work.exists()
    work.mkdir()
    (work / "utils.py").write_bytes(b"")
    assert main(["doctor", str(work)]) == 1
    (failure,) = [line for line in capsys.readouterr().out.splitlines() if line.startswith("FAIL")]
    assert "utils.py hides" in failure and "Rename it" in failure


def test_a_kernel_of_another_python_is_named_and_start_does_not_use_it(tmp_path, monkeypatch):
    stale = tmp_path / "kernels/python3"
    stale.mkdir(parents=True)
    spec = {"argv": [str(tmp_path / "gone/python")], "display_name": "3", "language": "python"}
    (stale / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    assert f"works under `start`. But a plain `jupyter lab` would run {spec['argv'][0]}" in (
        doctor._kernel()
    )
