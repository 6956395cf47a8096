"""Installing the course into a new environment, far from the checkout. This needs the network."""

import shutil
import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from potts_course.material import ROOT, student_files
from tests.browser import driver
from tests.bytecode import lend_bytecode

pytestmark = pytest.mark.slow


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


@pytest.fixture
def source(tmp_path, monkeypatch):
    """The working tree as it stands, lab solutions and all."""
    monkeypatch.delenv("PYTHONPATH", raising=False)  # run.py points it at the checkout
    folder = tmp_path / "source"
    for name in ("utils", "potts_course", "course", "labs"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    return folder


def wheel(source):
    uv("build", "--wheel", source)
    (built,) = source.glob("dist/*.whl")
    with zipfile.ZipFile(built) as archive:
        assert not [n for n in archive.namelist() if "solutions" in n or "/source/" in n]
    return built


def git_url(source):
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=Course"]):
        subprocess.run(["git", *author, *step], cwd=source, check=True, capture_output=True)
    return f"potts-course @ git+{source.as_uri()}"


def test_a_git_url_installs_the_very_files_of_the_wheel(tmp_path, source):
    def installed(route):
        place = tmp_path / route.__name__
        options = ["--no-deps", f"--python={sys.executable}", f"--target={place}"]
        uv("pip", "install", *options, route(source))
        files = [f for name in ("utils", "potts_course") for f in (place / name).rglob("*.*")]
        return {f.relative_to(place): f.read_bytes() for f in files if f.suffix != ".pyc"}

    from_git = installed(git_url)
    assert from_git and from_git == installed(wheel)


def test_an_installed_course_opens_whole_and_runs(page, tmp_path, source):
    environment = tmp_path / "environment"
    uv("venv", f"--python={sys.executable}", environment)
    uv("pip", "install", f"--python={environment}", wheel(source))
    lend_bytecode(environment)
    source.rename(tmp_path / "out of reach")
    command = next(environment.glob("*/potts-course*"))

    with driver.lab_server(tmp_path, command) as address:
        assert all((tmp_path / "work" / path).is_file() for path in student_files())
        driver.open_notebook(page, address("lab/tree/course/07_separation.ipynb"))
        driver.run_all(page)
        expect(page.locator(".potts-graph .verdict").first).to_contain_text("not separated")
        expect(page.locator(".potts-explorer img")).to_be_visible()
        expect(page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)

    doctor = subprocess.run([command, "doctor"], cwd=tmp_path, capture_output=True)
    assert doctor.returncode == 0, doctor.stdout.decode()
    data = "from utils import proteins; assert all(f.is_file() for f in proteins.dhfr_files())"
    subprocess.run([command.with_name("python"), "-c", data], cwd=tmp_path, check=True)
