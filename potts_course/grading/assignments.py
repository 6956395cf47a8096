"""What can be handed in: each lab and lesson, with its tests, its questions and what was given."""

import json
import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import nbformat

from potts_course.cells import text
from potts_course.masters import student_version
from potts_course.material import require_clone
from potts_course.teaching import edition as editions
from potts_course.teaching.edition import Edition, Task

from . import in_kernel
from .notebook import ID_NAME, Notebook, read_notebook
from .statements import statements

EVIDENCE_TAG = "evidence"  # on a master's cells whose saved output a marker should see
_LOOK_UP = re.compile(r"globals\(\)(?:\.get\(|\[)'(\w+)'")  # for a name that may be missing


@dataclass(frozen=True)
class Test:
    name: str
    title: str
    points: float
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
    scheme: str
    model_answer: str


@dataclass(frozen=True, eq=False)
class Assignment:
    """One edition of a lab, or a lesson."""

    name: str
    release: str  # empty, but for the master of an earlier release
    edition: Edition
    given: Notebook  # the student copy
    tests: list[Test]
    questions: list[Question]
    evidence: set[str]  # the sources of the cells that carry EVIDENCE_TAG
    stored: dict[str, Any]  # all that `from_stored` needs to make it again

    @property
    def is_lab(self) -> bool:
        return any(task.grade_id for task in self.edition.tasks)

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


@cache
def read_assignments() -> list[Assignment]:
    """Return the labs of earlier releases, today's labs and the lessons."""
    root = require_clone("Grading")
    earlier = sorted(root.glob("labs/solutions/earlier/*/*.ipynb"))
    today = [*sorted(root.glob("labs/solutions/*.ipynb")), *sorted(root.glob("course/*.ipynb"))]
    found = [_read(path, path.parent.name) for path in earlier] + [_read(p, "") for p in today]
    return list(filter(None, found))


def recognise(notebook: Notebook, assignments: list[Assignment]) -> Assignment | None:
    """Return the assignment that shares most cells and names with a notebook, if it shares three.

    A tie goes to the earlier edition, since the notebook shows nothing that the later one added.
    """
    signs = {sign for cell in notebook.cells for sign in (cell.source.strip(), cell.grade_id)}
    signs |= {f"{name}=" for statement in notebook.code for name in statement.binds}
    best = max(assignments, key=lambda assignment: len(assignment.signs & signs))
    return best if len(best.signs & signs) >= 3 else None


def from_stored(stored: dict[str, Any]) -> Assignment:
    """The edition says what is asked. The cells, a lesson's or a master's, say how it is marked."""
    if not (edition := editions.from_stored(stored["edition"])):
        raise ValueError("The edition cannot be read.")
    master = nbformat.from_dict({"cells": stored["cells"]})
    given = read_notebook(json.dumps(student_version(master)).encode())
    roles = [cell.metadata.get("nbgrader", {}) for cell in master.cells]
    places = {role.get("grade_id"): place for place, role in enumerate(roles)}
    asked = {name for s in given.code if roles[s.cell - 1].get("solution") for name in s.binds}
    tests, questions = [], []
    for task in (task for task in edition.tasks if task.kind != "prediction"):
        place = places.get(task.grade_id, 0)
        source = master.cells[place].source
        if not task.grade_id:
            tests.append(_homework(task, edition.lesson, given))
        elif task.kind == "written":
            prompt = [c.source for c in master.cells[:place] if c.cell_type == "markdown"][-1]
            _, model, scheme, *_ = re.split(r"(?m)^===.*$", source)
            question = Question(
                task.name, task.title, task.points, place + 1, prompt, scheme, model
            )
            questions.append(question)
        else:
            code = statements(source, 0)
            reads = {n for s in code for n in s.reads} - {n for s in code for n in s.binds}
            reads |= set(_LOOK_UP.findall("\n".join(statement.code for statement in code)))
            names = frozenset(reads), frozenset(reads & asked)
            step = task.grade_id.removesuffix("-marks")
            tests.append(Test(step, task.title, task.points, source, *names, task.name))
    evidence = {
        c.source.strip() for c in master.cells if EVIDENCE_TAG in c.metadata.get("tags", ())
    }
    name, release = edition.name, stored["release"]
    return Assignment(name, release, edition, given, tests, questions, evidence, stored)


def _homework(task: Task, lesson: str, given: Notebook) -> Test:
    """A lesson's test is its visible check. Another edition's stub may be missing from `given`."""
    source = (
        f"from {in_kernel.__name__} import homework\n"
        f"from potts_course.exercises import {lesson} as tutor\n"
        f"homework(tutor, {task.name!r}, lambda: {task.call})"
    )
    reads = frozenset(name for s in statements(task.call, 0) for name in s.reads) - {"tutor"}
    cells = {statement.cell for statement in given.code if task.name in statement.checks}
    stub = {name for s in given.code if s.cell in cells for name in s.binds}
    return Test(task.name, task.title, task.points, source, reads, reads & stub or reads, task.name)


def _read(path: Path, release: str) -> Assignment | None:
    notebook = json.loads(path.read_bytes())
    if not (edition := editions.edition_of(notebook)):
        return None
    cells = [
        {"cell_type": cell["cell_type"], "metadata": cell["metadata"], "source": text(cell)}
        for cell in notebook["cells"]
    ]
    return from_stored({"release": release, "edition": edition.as_stored(), "cells": cells})
