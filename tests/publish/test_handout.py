"""`potts-course handout`: a copy that works alone, or no copy at all."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pytest

from potts_course import material
from potts_course.cli import main
from potts_course.masters import secret_lines
from potts_course.material import ROOT, student_files
from potts_course.publish import handout as writer
from potts_course.publish.handout_folder import MANIFEST, refresh
from potts_course.teaching.edition import stamped
from potts_course.workspace import folder as work_folder
from tests.bytecode import lend_bytecode
from tests.notebooks import reading


def solution():
    return max(secret_lines(reading.master_of(ROOT / "labs/recovery.ipynb")), key=len)


def course_command(root, *arguments):
    """Run the command from the package in `root`, and not from the installed one."""
    code = "import sys, potts_course.cli; sys.exit(potts_course.cli.main())"
    return run(sys.executable, "-c", code, *arguments, cwd=root)


def run(*command, cwd):
    environment = os.environ | {"PYTHONUTF8": "1", "UV_COMPILE_BYTECODE": "0"}
    environment.pop("PYTHONPATH", None)  # `run.py test` points it at the checkout
    if not (cwd / "my-work").exists():
        environment["PYTHONDONTWRITEBYTECODE"] = "1"
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    (folder / "key.txt").write_text("\ufeffété 26\r\n", encoding="utf-8")
    assert (
        main(["handout", str(folder / "new/für alle"), "--key-file", str(folder / "key.txt")]) == 0
    )
    return folder / "new/für alle"


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """A clone with one lesson and one lab, as reading a twin takes a while."""
    root = tmp_path / "clone"
    for pattern in ("course/**/01_*", "labs/**/recovery.*", "run.py", "LICENSE", "pyproject.toml"):
        for path in ROOT.glob(pattern):
            (root / path.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, root / path.relative_to(ROOT))
    (root / "utils").mkdir()
    for module in (material, writer, work_folder):
        monkeypatch.setattr(module, "ROOT", root)
    return root


def test_it_holds_the_notebooks_without_outputs_and_nothing_of_the_instructors(handout):
    top = {"LICENSE", "README.md", ".gitignore", "pyproject.toml", "run.py", "utils"}
    top |= {"potts_course", MANIFEST}
    assert {path.name for path in handout.iterdir()} == top | {"course", "labs"}
    given = [path for part in ("course", "labs") for path in (handout / part).rglob("*")]
    assert set(filter(Path.is_file, given)) == {
        handout / name for name in [*student_files(), "labs/lab_key.txt"]
    }
    for path in handout.rglob("*.ipynb"):
        assert not any(cell.get("outputs") for cell in reading.read(path).cells)
    for path in filter(lambda path: path.is_file(), handout.rglob("*")):
        assert not re.search(r"def diagnose|cause_of_setting", path.read_text(encoding="utf-8"))


def test_no_worked_solution_and_no_exam_reaches_it(handout):
    def paragraphs(path):
        return {p for p in path.read_text(encoding="utf-8").split("\n\n") if len(p) > 200}

    secret = {p for path in ROOT.glob("labs/solutions/problems/*.md") for p in paragraphs(path)}
    assert secret and list(handout.glob("course/problems/*.md"))
    assert not any(secret & paragraphs(path) for path in handout.rglob("*.md"))


def test_every_module_that_it_carries_can_be_imported_from_it_alone(handout):
    probe = (
        "import pkgutil, importlib, potts_course as p\n"
        "for m in pkgutil.walk_packages(p.__path__, 'potts_course.'):\n"
        "    m.name.endswith('__main__') or importlib.import_module(m.name)\n"
        "from potts_course.teaching.edition import earlier_editions\n"
        "print(len(earlier_editions()), p.__file__)"
    )
    result = run(sys.executable, "-c", probe, cwd=handout)
    assert result.stdout.strip() == f"28 {handout / 'potts_course/__init__.py'}", result.stderr


def test_its_links_work(handout):
    assert_links_work(handout)


def assert_links_work(handout):
    links = 0
    for path in [*handout.rglob("*.md"), *handout.rglob("*.ipynb")]:
        for link in re.findall(r"\]\(([\w./%-]+\.\w+)[#)]", path.read_text(encoding="utf-8")):
            assert (path.parent / unquote(link)).is_file(), (path, link)
            links += 1
    assert links


def test_it_asks_for_the_same_packages(handout):
    ours, theirs = (
        tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        for root in (ROOT, handout)
    )
    assert list(theirs.pop("optional-dependencies")) == ["dask"]
    assert theirs.items() <= ours.items() and theirs["dependencies"]


def test_the_instructors_commands_say_why_they_are_not_there(handout):
    for command in ("test", "lint", "rebuild", "book", "handout", "grade"):
        result = run(sys.executable, "run.py", command, cwd=handout)
        assert result.returncode == 1 and "needs a clone" in result.stderr
    assert not (handout / ".venv").exists()
    assert "from a clone" in course_command(handout, "grade", "in", "--out", "out").stderr


@pytest.mark.slow
def test_it_sets_itself_up_and_builds_a_wheel_that_carries_the_key(handout, tmp_path):
    copy = shutil.copytree(handout, tmp_path / "für alle")
    result = run(sys.executable, "run.py", "start", "--no-lab", cwd=copy)
    assert result.returncode == 0, result.stdout + result.stderr
    lend_bytecode(copy / ".venv")
    result = run(sys.executable, "run.py", "doctor", cwd=copy)
    assert result.returncode == 0, result.stdout + result.stderr
    python = copy / (".venv/Scripts/python.exe" if os.name == "nt" else ".venv/bin/python")
    probe = "import utils.identity as i; print(i.course_key(), i.__file__)"
    for place in (copy / "my-work/labs", tmp_path):  # even far from the work folder
        said = run(python, "-c", probe, cwd=place).stdout
        assert said.strip() == f"été 26 {copy.resolve() / 'utils/identity.py'}"

    built = run(python, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, ".", cwd=copy)
    assert built.returncode == 0, built.stderr
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        assert any("share/jupyter/labextensions/potts-course/" in n for n in wheel.namelist())
    assert course_command(tmp_path / "site", "start", tmp_path / "work", "--no-lab").returncode == 0
    assert all((tmp_path / "work" / name).is_file() for name in student_files())
    assert (tmp_path / "work/labs/lab_key.txt").read_text(encoding="utf-8") == "été 26\n"


def test_start_warns_of_another_key_and_keeps_it(handout, tmp_path):
    (tmp_path / "labs").mkdir()
    (tmp_path / "labs/lab_key.txt").write_text("last year", encoding="utf-8")
    assert "not this handout's key" in course_command(handout, "start", tmp_path, "--no-lab").stdout
    assert (tmp_path / "labs/lab_key.txt").read_text(encoding="utf-8") == "last year"


def test_a_folder_with_files_is_refused(tmp_path, capsys):
    (tmp_path / "mine").touch()
    assert main(["handout", str(tmp_path)]) == 1
    assert "not an empty folder" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["mine"]


def add_text(path, text):
    notebook = json.loads(path.read_text(encoding="utf-8"))
    notebook["cells"].append(nbformat.v4.new_markdown_cell(text.splitlines(keepends=True)))
    path.write_text(json.dumps(notebook), encoding="utf-8")


def misspell(path):
    text = path.read_text(encoding="utf-8")
    path.write_text(text.replace("### END SOLUTION", "### END SOLUTON", 1), encoding="utf-8")


@pytest.mark.parametrize(
    ("places", "spoil", "message"),
    [
        (
            ["course/01_missing_spin.ipynb"],
            lambda p: add_text(p, solution()),
            "spin.ipynb: ",
        ),
        (
            ["utils/notes.txt"],
            lambda path: path.write_text(solution().replace(" ", ""), encoding="utf-8"),
            "utils/notes.txt: ",
        ),
        (  # a solution pasted into a hint, where the master itself shows it
            ["labs/recovery.ipynb", "labs/solutions/recovery.ipynb"],
            lambda path: add_text(path, solution()),
            "labs/recovery.ipynb: ",
        ),
        (["labs/solutions/source/recovery.md"], misspell, "not a well-formed marker"),
        (["labs/solutions/recovery.ipynb"], misspell, "not a well-formed marker"),
    ],
)
def test_a_leak_or_a_malformed_marker_leaves_nothing_behind(clone, capsys, places, spoil, message):
    for place in places:
        spoil(clone / place)
    assert main(["handout", str(clone.parent / "new/handout")]) == 1
    assert message in capsys.readouterr().err
    assert list(clone.parent.iterdir()) == [clone]


def test_an_edit_that_was_never_rebuilt_is_pointed_out(clone, capsys):
    with (clone / "course/source/01_missing_spin.md").open("a", encoding="utf-8") as twin:
        twin.write("\nOne more line.\n")
    main(["handout", str(clone / "handout")])
    assert "rebuild 01_missing_spin" in capsys.readouterr().out
    assert not (clone / "handout/labs/lab_key.txt").exists()


def test_a_lesson_that_left_the_course_is_said_to_be_withdrawn(clone, capsys):
    main(["handout", str(clone / "handout")])
    (clone / "course/01_missing_spin.ipynb").unlink()
    main(["handout", str(clone / "handout"), "--add"])
    assert "Withdrawn: 01_missing_spin." in capsys.readouterr().out


def test_an_edit_in_the_notebook_itself_goes_out_as_a_correction(clone, capsys):
    lesson = "course/01_missing_spin.ipynb"
    built = stamped(reading.read(clone / lesson))
    add_text(clone / lesson, "One more line.")
    main(["handout", str(clone / "handout")])
    said = capsys.readouterr().out
    assert "was edited itself" in said and "run.py rebuild 01" not in said
    assert stamped(reading.read(clone / "handout" / lesson)).digest != built.digest


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_term_is_released_in_parts_into_a_git_repository(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(writer, "unexecuted_notebooks", cache(writer.unexecuted_notebooks))
    folder, key = tmp_path / "class", tmp_path / "key.txt"
    key.write_bytes(b"spring")
    subprocess.run(["git", "init", "-q", folder], check=True)

    def release(*options):
        status = main(["handout", str(folder), *options])
        return status, "".join(capsys.readouterr())

    def notebooks():
        return {p.stem[:8]: p.read_text(encoding="utf-8") for p in folder.rglob("*.ipynb")}

    assert release("--only", "1", "recovery", "--without-solutions", "--key-file", str(key))[0] == 0
    assert set(notebooks()) == {"01_missi", "recovery"}
    assert_links_work(folder)
    lesson = notebooks()["01_missi"]
    assert "<summary>Hint" in lesson and "```python" not in lesson
    assert lesson.count("<details>") == lesson.count("</details>")
    assert course_command(folder, "start", tmp_path / "work", "--no-lab").returncode == 0

    (folder / "timetable.md").write_bytes(b"Mondays")
    status, said = release("--only", "00,01", "--without-solutions", "0")
    assert status == 0 and "with a class key" in said and re.search(r"Withdrawn: .*recovery", said)
    assert set(notebooks()) == {"00_start", "01_missi"} and "```python" in notebooks()["01_missi"]
    assert "```python" not in notebooks()["00_start"] and "revealed: 01_missing_spin." in said
    assert (folder / "timetable.md").exists() and (folder / ".git/HEAD").exists()
    assert_links_work(folder)

    said = release("--add", "02", "03")[1]
    assert "released: 02_pseudolikelihood, 03_factored_attention, sheet_1." in said
    assert [name for name, held in notebooks().items() if "```python" in held] == ["01_missi"]
    before, undo = notebooks(), re.search("forgot an option.*: (.*)", release()[1])[1]
    assert "Solutions withdrawn: 00_start_here, 02" in release(*undo.split())[1]
    assert "Nothing is newly released" in release("--add")[1] and notebooks() == before
    assert_links_work(folder)
    assert "does not have 04_gauge_freedom yet" in release("--solutions", "4")[1]
    assert "one kind or the other" in release("--week", "3", "--without-solutions")[1]
    assert "weeks run from 1" in release("--week", "0")[1]

    key.write_bytes(b"autumn")
    assert "another key" in release("--key-file", str(key))[1]
    assert "No notebook is named '99'" in release("--only", "99")[1]
    assert (folder / "labs/lab_key.txt").read_bytes() == b"spring\n"


def test_a_refresh_never_loses_an_edit(tmp_path):
    readme, lesson = Path("README.md"), Path("course/lesson.md")
    refresh(tmp_path, {readme: b"ours", lesson: b"one\n"})
    (tmp_path / readme).write_bytes(b"mine")
    (tmp_path / lesson).write_bytes(b"one\r\n")  # as git checks it out on Windows
    said = refresh(tmp_path, {readme: b"ours", lesson: b"two"})
    assert said == ["Your own version of README.md was kept."]
    for files in ({readme: b"newer", lesson: b"three"}, {lesson: b"three"}):
        with pytest.raises(ValueError, match=r"would be lost: README\.md"):
            refresh(tmp_path, files)
    assert [(tmp_path / path).read_bytes() for path in (readme, lesson)] == [b"mine", b"two"]
