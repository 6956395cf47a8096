import pytest

from potts_course import material
from potts_course.cli import main
from potts_course.workspace import folder


@pytest.fixture
def work(tmp_path):
    return tmp_path / "my wörk"


@pytest.fixture
def start(work, capsys):
    def run(*options, folder=work):
        status = main(["start", str(folder), "--no-lab", *options])
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def some_files():
    wanted = ("00_", "01_", "02_", "glossary", "recovery")
    paths = (path for path in material.student_files() if path.name.startswith(wanted))
    return {path: folder.student_copy(path) for path in paths}


@pytest.fixture
def course(tmp_path, monkeypatch, some_files):
    """A part of the course, which a test may correct."""
    root = tmp_path / "upstream"
    for path, content in some_files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content)
    for module in (material, folder):
        monkeypatch.setattr(module, "ROOT", root)
    return root
