"""The pages around the lessons: their links, the table of contents, and the claims table."""

import re
from importlib import import_module
from urllib.parse import unquote

import pytest

from potts_course.material import ROOT, student_files
from potts_course.publish import book
from tests.notebooks import reading

STUDENT = [ROOT / relative for relative in student_files()]
MANUAL = [ROOT / "README.md", ROOT / "index.md", *sorted(ROOT.glob("docs/*.md"))]
CLAIMS = [
    [cell.strip() for cell in line.strip("|").split(" | ")]
    for line in (ROOT / "course/claims.md").read_text(encoding="utf-8").splitlines()
    if line.startswith("| ") and not line.startswith("| Claim")
]


def prose(path):
    if path.suffix == ".ipynb":
        return "\n".join(reading.sources(reading.read(path), "markdown"))
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize("path", STUDENT + MANUAL, ids=lambda path: path.name)
def test_links_lead_to_files_that_the_reader_has(path):
    text = re.sub(r"```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$]*\$", "", prose(path), flags=re.S)
    for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        target = (path.parent / unquote(link)).resolve()
        assert target in STUDENT if path in STUDENT else target.exists(), link


def test_the_table_of_contents_lists_every_page_once():
    assert sorted(ROOT / path for path in book.pages(ROOT)) == sorted(STUDENT + MANUAL)


@pytest.mark.parametrize("row", CLAIMS, ids=lambda row: row[0][:40])
def test_a_claim_has_a_status_a_lesson_and_if_exact_a_test(row):
    _, status, lesson, proof = row
    assert re.match(r"\*\*(Exact|Stated|Measured|Heuristic)\*\*", status)
    assert ".ipynb)" in lesson
    tests = re.findall(r"`(tests/[\w/]+\.py)::(\w+)`", proof)
    assert tests or "Exact" not in status
    for file, name in tests:
        assert f"def {name}(" in (ROOT / file).read_text(encoding="utf-8")


@pytest.mark.style
def test_every_lesson_has_a_claim_and_a_place_on_the_route():
    for lesson in reading.LESSONS:
        assert any(lesson.name in row[2] for row in CLAIMS), lesson.name
        assert lesson == reading.LESSONS[0] or lesson.name in prose(reading.LESSONS[0])


@pytest.mark.style
def test_the_reference_lists_every_public_name():
    reference = prose(ROOT / "docs/reference.md")
    for package in ROOT.glob("utils/*/__init__.py"):
        for name in getattr(import_module(f"utils.{package.parent.name}"), "__all__", []):
            assert re.search(rf"`{name}\b", reference), name
