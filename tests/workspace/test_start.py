import errno
import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from potts_course import material
from potts_course.cli import main
from potts_course.workspace import doctor
from potts_course.workspace import folder as workspace
from utils import identity

LESSON = material.FIRST_LESSON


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


def test_a_second_start_keeps_answers_and_restores_only_what_is_missing(start, course, work):
    start()
    (work / LESSON).write_bytes(b"my answers")
    (work / "course/glossary.md").unlink()
    assert "(1 new file" in start("--updates")[1]
    assert (work / LESSON).read_bytes() == b"my answers"


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_ignores_a_new_work_folder_but_an_existing_one_is_left_alone(start, tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    start()
    status = subprocess.run(["git", "status", "--short"], cwd=tmp_path, capture_output=True)
    assert (status.returncode, status.stdout) == (0, b"")
    start(folder=tmp_path)
    assert not (tmp_path / ".gitignore").exists()


def test_the_versions_are_written_once_and_then_only_if_they_change(start, monkeypatch):
    written, write = [], workspace.write_whole
    monkeypatch.setattr(
        workspace,
        "write_whole",
        lambda path, *rest: (written.append(path.name), write(path, *rest)),
    )
    start()
    start("--updates")
    assert written.count(".potts-course.json") == 1


def test_a_page_is_known_by_the_version_that_an_earlier_release_noted(start, work, course):
    start()
    old = b"See [lesson 01](01_missing_spin.ipynb)."
    (work / "course/glossary.md").write_bytes(old)
    record = {"format": 1, "files": {"course/glossary.md": hashlib.sha256(old).hexdigest()}}
    (work / ".potts-course.json").write_text(json.dumps(record), encoding="utf-8")
    assert start("--updates")[1].count("it was brought up to date") == 1


def test_bad_folders_get_a_message_and_no_traceback(start, course, work, tmp_path):
    (tmp_path / "file").write_bytes(b"")
    assert start(folder=tmp_path / "file")[0] == 1
    assert "the course's own files" in start(folder=material.ROOT)[1]
    start()
    (work / workspace.VERSIONS).write_bytes(b"{")
    assert "is damaged. Delete it" in start()[1]


@pytest.mark.parametrize(
    "name", ["utils.py", "course/utils/__init__.py", "course/numpy.py", "labs/matplotlib.py"]
)
def test_start_notices_a_file_that_hides_a_package(start, course, work, name):
    (work / name).parent.mkdir(parents=True)
    (work / name).write_bytes(b"# mine")
    status, text = start()
    assert status == 1 and f"{work / name.removesuffix('/__init__.py')} hides" in text
    assert (work / name).read_bytes() == b"# mine"


def test_a_file_that_hides_nothing_from_a_kernel_is_welcome(start, course, work):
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


def test_a_full_disk_leaves_no_half_lesson(start, course, work, monkeypatch):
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
def test_a_lesson_that_was_cut_short_is_mended_unless_it_holds_work(start, course, work, length):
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
    start, course, tmp_path, monkeypatch, place
):
    work = tmp_path / "my-work"
    start(folder=work)
    (work / "labs/scratch").mkdir()
    (work / "labs/lab_key.txt").write_bytes(b"spring\r\n")
    monkeypatch.delenv(identity.KEY_VARIABLE, raising=False)
    monkeypatch.chdir(work / place)
    assert identity.course_key() == "spring"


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
