"""`run.py` on a student's laptop. A tiny stand-in for the course keeps each install short."""

import ast
import os
import shutil
import signal
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest

import run
from potts_course.material import ROOT

PYPROJECT = """
[project]
name = "stand-in"
dependencies = ["on_campus", "gemmi>=0.7; python_version < '3.15'"]
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
"""
BACKEND = """
import shutil
def build_editable(folder, *_, **__):
    shutil.copy("stand_in-1-py3-none-any.whl", folder)
    return "stand_in-1-py3-none-any.whl"
build_wheel = build_editable
"""


def write_wheel(folder, name, files):
    folder.mkdir(parents=True, exist_ok=True)
    about = {
        "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    with zipfile.ZipFile(folder / f"{name}-1-py3-none-any.whl", "w") as wheel:
        for path, text in (
            files | {f"{name}-1.dist-info/{k}": v for k, v in about.items()}
        ).items():
            wheel.writestr(path, text)


@pytest.fixture(scope="module")
def laptop(tmp_path_factory):
    """The only index is the one in pip.conf. It has what the lessons need, and gemmi as source."""
    home = tmp_path_factory.mktemp("laptop")
    course, index = home / "Łucja Müller" / "my course", home / "index"
    write_wheel(index / "on-campus", "on_campus", {"on_campus.py": "WORD = 'running'"})
    write_wheel(index / "pip", "pip", {})
    (index / "gemmi").mkdir()
    (index / "gemmi/gemmi-1.tar.gz").write_bytes(b"C++")
    for file in list(index.glob("*/*")):
        file.with_name("index.html").write_text(f'<a href="{file.name}">1</a>', encoding="utf-8")
    write_wheel(course, "stand_in", {"_potts_course.pth": str(course)})
    (course / "potts_course").mkdir()
    (course / "potts_course/__main__.py").write_bytes(b"import on_campus; print(on_campus.WORD)")
    (course / "pyproject.toml").write_text(PYPROJECT, encoding="utf-8")
    (course / "backend.py").write_text(BACKEND, encoding="utf-8")
    shutil.copy(ROOT / "run.py", course)
    settings = f"[global]\nindex-url = {index.as_uri()}\nextra-index-url =\n"
    (home / "pip.conf").write_text(settings, encoding="utf-8")
    plain = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    plain |= {"PIP_CONFIG_FILE": str(home / "pip.conf"), "PIP_DISABLE_PIP_VERSION_CHECK": "1"}

    def start(**variables):
        done = subprocess.run(
            [sys.executable, "run.py", "start"],
            cwd=course,
            env=plain | variables,
            capture_output=True,
            text=True,
            errors="replace",
        )
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr

    return SimpleNamespace(course=course, index=index, start=start, first=start())


@pytest.mark.slow
class TestOnALaptop:
    def test_a_labs_package_with_no_wheel_is_named_and_blocks_no_lesson(self, laptop):
        assert "gemmi>=0.7 could not be installed. Only the protein lab" in laptop.first
        assert laptop.first.endswith("running\n")

    def test_a_second_start_installs_nothing(self, laptop):
        assert laptop.start() == "running\n"

    def test_pythonpath_cannot_put_another_package_first(self, laptop, tmp_path):
        (tmp_path / "on_campus.py").write_bytes(b"WORD = 'another'")
        assert laptop.start(PYTHONPATH=str(tmp_path)) == "running\n"

    def test_the_pth_file_is_ascii_and_the_command_does_without_it(self, laptop):
        (pointer,) = laptop.course.rglob("_potts_course.pth")
        assert (pointer.parent / pointer.read_text("ascii")).samefile(laptop.course)
        pointer.unlink()
        assert laptop.start() == "running\n"

    def test_a_missing_package_is_not_blamed_on_the_network(self, laptop):
        lacking = PYPROJECT.replace("on_campus", "potts_course_has_no_such_package")
        (laptop.course / "pyproject.toml").write_text(lacking, encoding="utf-8")
        assert run.NO_PACKAGE in laptop.start()
        assert run.NO_INDEX in laptop.start(PIP_INDEX_URL=(laptop.index / "gone").as_uri())
        (laptop.course / "pyproject.toml").write_text(PYPROJECT, encoding="utf-8")

    @pytest.mark.skipif(os.name == "nt", reason="a .venv on Windows has another layout")
    def test_an_environment_that_lost_its_python_is_made_again(self, laptop, monkeypatch):
        environment = laptop.course / ".venv"
        python = environment / "bin/python"
        monkeypatch.setattr(run, "PYTHON", python)
        assert run.environment_works()
        (packages,) = (environment / "lib").iterdir()
        packages.rename(packages.with_name("python3.0"))  # as after an upgrade
        assert not run.environment_works()
        python.unlink()
        python.symlink_to(environment / "gone/python3")
        said = laptop.start()
        assert "has changed or gone" in said and said.endswith("running\n")


def test_an_extra_brings_those_that_it_includes():
    needs = " ".join(run.requirements(["test"]))
    assert "jupytext" in needs and "numpy" in needs and "potts-course" not in needs
    assert "jupytext" not in " ".join(run.requirements([]))


def test_too_old_a_python_is_told_where_to_get_a_newer_one(monkeypatch):
    ast.parse((ROOT / "run.py").read_bytes(), feature_version=(3, 7))
    with pytest.raises(SystemExit, match=r"python\.org/downloads"), monkeypatch.context() as mac:
        mac.setattr(sys, "version_info", (3, 9, 6))
        run.main()


def test_a_folder_too_deep_for_windows_is_refused_before_anything_is_installed(monkeypatch):
    monkeypatch.setattr(run, "ON_WINDOWS", True)
    monkeypatch.setattr(run, "ROOT", ROOT / ("no such folder " * 7))
    with pytest.raises(SystemExit, match="Move the folder"):
        run.make_environment()


@pytest.mark.skipif(os.name == "nt", reason="it would send Ctrl-C to the tests' own console")
def test_on_windows_ctrl_c_leaves_the_command_time_to_shut_down():
    command = """import time
try: print(flush=True); [time.sleep(0.1) for _ in range(600)]
except KeyboardInterrupt: time.sleep(0.6); print('in good order')"""
    code = "import run, sys; run.ON_WINDOWS = True; run.become(sys.argv[1:])"
    words = [sys.executable, "-c", code, sys.executable, "-c", command]
    options = {"cwd": ROOT, "stdout": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(words, **options) as terminal:
        terminal.stdout.readline()
        os.killpg(terminal.pid, signal.SIGINT)
        assert terminal.stdout.read() == "in good order\n"
