"""What can be handed in: each lab and lesson, with its tests, its questions and what was given."""

import json
import re
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import nbformat

from potts_course.masters import student_version
from potts_course.material import require_clone

from . import in_kernel
from .notebook import ID_NAME, Cell, Notebook, read_notebook
from .statements import statements

EVIDENCE_TAG = "evidence"  # on a master's cells whose saved output a marker should see
OPTIONAL_PART = "## Going further"
_LOOK_UP = re.compile(r"globals\(\)(?:\.get\(|\[)'(\w+)'")  # for a name that may be missing


@dataclass(frozen=True)
class Test:
    name: str
    title: str
    points: float
    cell: int  # in the notebook as it was given
    source: str  # ends in an expression that gives `Marks`
    reads: frozenset[str]
    subjects: frozenset[str]  # the names that the student is asked to define
    exercise: str  # the name of its visible check, in the notebook's file of exercises

    @property
    def is_personal(self) -> bool:
        return ID_NAME in self.reads


@dataclass(frozen=True)
class Question:
    name: str
    title: str
    points: float
    cell: int
    prompt: str
    rubric: str  # with the model answer


@dataclass(frozen=True, eq=False)
class Assignment:
    """One edition of a lab, or a lesson."""

    name: str
    given: Notebook  # the student copy
    tests: tuple[Test, ...]
    questions: tuple[Question, ...] = ()
    evidence: tuple[Cell, ...] = ()
    is_lab: bool = False
    edition: str = ""  # empty for today's

    @cached_property
    def subjects(self) -> frozenset[str]:
        return frozenset().union(*(test.subjects for test in self.tests))

    @cached_property
    def given_code(self) -> frozenset[str]:
        return frozenset(statement.code for statement in self.given.code)

    @cached_property
    def given_texts(self) -> frozenset[str]:
        return frozenset(cell.source.strip() for cell in self.given.cells)

    @cached_property
    def signs(self) -> frozenset[str]:
        """What a notebook that began as this one is likely to keep some of."""
        ids = {cell.grade_id for cell in self.given.cells}
        return (self.given_texts | ids | {f"{name}=" for name in self.subjects}) - {""}

    @property
    def is_personal(self) -> bool:
        return any(test.is_personal for test in self.tests)

    @property
    def parts(self) -> dict[str, float]:
        """The points of each step and written answer."""
        return {t.name: t.points for t in self.tests} | {q.name: q.points for q in self.questions}

    @property
    def points(self) -> float:
        return sum(self.parts.values())

    @property
    def title(self) -> str:
        return self.given.cells[0].source.partition("\n")[0].lstrip("# ").replace("$", "")

    @property
    def tutor(self) -> str:
        """The name of its file in `potts_course.exercises`."""
        return _tutor(self.given)


@cache
def read_assignments() -> list[Assignment]:
    """Return the labs' earlier editions, the labs and the lessons."""
    root = require_clone("Grading")
    labs = [
        replace(lab(path.stem, nbformat.read(path, as_version=4)), edition=edition)
        for edition in ("earlier", "")
        for path in sorted(root.joinpath("labs", "solutions", edition).glob("*.ipynb"))
    ]
    return labs + [lesson(path) for path in sorted(root.glob("course/*.ipynb"))]


def recognise(notebook: Notebook, assignments: list[Assignment]) -> Assignment | None:
    """Return the assignment that shares most cells and names with a notebook, if it shares three.

    A tie goes to the earlier edition, since the notebook shows nothing that the later one added.
    """
    signs = {sign for cell in notebook.cells for sign in (cell.source.strip(), cell.grade_id)}
    signs |= {f"{name}=" for statement in notebook.code for name in statement.binds}
    best = max(assignments, key=lambda assignment: len(assignment.signs & signs))
    return best if len(best.signs & signs) >= 3 else None


def lab(name: str, master: nbformat.NotebookNode) -> Assignment:
    """Read a master. nbgrader's metadata says which cells are answers and which carry points."""
    given = read_notebook(json.dumps(student_version(master)).encode())
    roles = [cell.metadata.get("nbgrader", {}) for cell in master.cells]
    stubs = [statement for statement in given.code if roles[statement.cell - 1].get("solution")]
    asked = {name for statement in stubs for name in statement.binds}
    tests, questions = [], []
    for number, (cell, role) in enumerate(zip(master.cells, roles, strict=True), 1):
        if not role.get("grade"):
            continue
        title, step = _heading(given, number), role.grade_id.removesuffix("-marks")
        if role.get("solution"):
            prompt = [c.source for c in master.cells[: number - 1] if c.cell_type == "markdown"][-1]
            rubric = re.sub(r"(?m)^===.*$", "", cell.source)
            questions.append(Question(role.grade_id, title, role.points, number, prompt, rubric))
            continue
        code = statements(cell.source, 0)
        reads = {name for s in code for name in s.reads} - {name for s in code for name in s.binds}
        reads |= set(_LOOK_UP.findall("\n".join(statement.code for statement in code)))
        checks = (name for s in stubs if s.reads & reads & asked for name in s.checks)
        subjects, exercise = frozenset(reads & asked), next(checks, step.replace("-", "_"))
        test = Test(
            step, title, role.points, number, cell.source, frozenset(reads), subjects, exercise
        )
        tests.append(test)
    tags = (cell.metadata.get("tags", ()) for cell in master.cells)
    evidence = [cell for cell, has in zip(given.cells, tags, strict=True) if EVIDENCE_TAG in has]
    return Assignment(name, given, tuple(tests), tuple(questions), tuple(evidence), is_lab=True)


def lesson(path: Path) -> Assignment:
    """Read a lesson. Each visible check is a test, worth one point unless it is optional."""
    given = read_notebook(path.read_bytes())
    given = replace(given, cells=tuple(replace(cell, texts=()) for cell in given.cells))
    optional = [cell.number for cell in given.cells if OPTIONAL_PART in cell.source]
    tests = {}
    for check in given.code:
        for name in check.checks:
            stub = {bound for s in given.code if s.cell == check.cell for bound in s.binds}
            source = (
                f"from {in_kernel.__name__} import homework\n"
                f"from potts_course.exercises import {_tutor(given)} as tutor\n"
                f"homework(tutor, {name!r}, lambda: {check.code})"
            )
            points = float(not optional or check.cell < optional[0])
            title, reads = _heading(given, check.cell), check.reads - {"tutor"}
            tests[name] = Test(name, title, points, check.cell, source, reads, reads & stub, name)
    return Assignment(path.stem, given, tuple(tests.values()))


def _heading(notebook: Notebook, number: int) -> str:
    """Return the last heading above a cell, without its note of minutes and points."""
    prose = "\n".join(cell.source for cell in notebook.cells[:number] if cell.kind == "markdown")
    headings = re.findall(r"(?m)^#+ +(.*?)(?: \([^(]*\))? *$", re.sub(r"(?s)```.*?```", "", prose))
    return str(headings[-1]).replace("$", "")


def _tutor(notebook: Notebook) -> str:
    imports = (s.code for s in notebook.code if s.is_import and "tutor" in s.binds)
    return next((code.split()[-3] for code in imports), "")
