import pytest

from potts_course.grading import result_cache
from tests.grading.submissions import by_effort, grade, hand_in
from utils.identity import KEY_VARIABLE


@pytest.fixture(autouse=True)
def no_key(monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "")


@pytest.fixture
def no_kernel(monkeypatch):
    monkeypatch.setattr(result_cache, "run_submission", by_effort)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def graded(tmp_path, out):
    """Hand files in, and grade all that the folder `in` then holds."""

    def hand_in_and_grade(files, *options, roster=None):
        if roster:
            (tmp_path / "roster.csv").write_bytes(roster.encode())
            options += ("--roster", tmp_path / "roster.csv")
        return grade(hand_in(tmp_path / "in", files), out, *options)

    return hand_in_and_grade
