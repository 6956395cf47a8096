"""A student's copy of a notebook, held against what its edition asks."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from potts_course.cells import is_as_given, text

from .edition import Edition, Task, was_given
from .prose import parsed, sort_prose, text_of
from .record import Record

# The methods with which a list, a dictionary or an array changes itself.
_IN_PLACE = {"update", "setdefault", "append", "extend", "insert", "remove", "pop", "popitem"}
_IN_PLACE |= {"clear", "sort", "reverse", "fill"}


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    grade_id: str = ""
    id: str = ""
    is_own: bool = False  # the student added or changed it


def read_cells(notebook: dict[str, Any]) -> list[Cell]:
    def read(cell: dict[str, Any]) -> Cell:
        source = text(cell).replace("\r\n", "\n")
        role = (cell.get("metadata") or {}).get("nbgrader") or {}
        is_own = bool(source.strip()) and not is_as_given(cell) and not was_given(source)
        kind = cell.get("cell_type", "raw")
        return Cell(kind, source, role.get("grade_id", ""), cell.get("id", ""), is_own)

    return list(map(read, notebook["cells"]))


def typed_ids(code: Iterable[str]) -> list[str]:
    """Return each plain string or number that is assigned to `student_id`, from the top down.

    >>> typed_ids(["student_id = ' ab1'", "# student_id = 'cd2'", "student_id = 34"])
    ['ab1', '34']
    """
    found = []
    for tree in (parsed(source) for source in code if "student_id" in source):
        for node in tree.body if tree else ():
            match node:
                case ast.Assign([ast.Name("student_id")], ast.Constant(str() | int() as value)):
                    found.append(str(value).strip())
    return found


@dataclass(frozen=True)
class NotebookCopy:
    """The edition says what there is to do. The cells and the record say only what was done."""

    edition: Edition
    cells: list[Cell]
    record: Record

    @cached_property
    def code(self) -> str:
        """The code cells as one text, without the lines that are comments."""
        whole = "\n".join(cell.source for cell in self.cells if cell.kind == "code")
        return re.sub(r"(?m)^\s*#.*", "", whole)

    @cached_property
    def answers(self) -> dict[str, str]:
        """The text under each written question, and the student's other text as ELSEWHERE."""
        found = sort_prose(self.cells, self.edition.written, lambda cell: cell.is_own)
        return {name: "\n\n".join(map(text_of, cells)) for name, cells in found.items()}

    def holds(self, task: Task) -> bool:
        """Whether the cell that asks or checks a task is still there."""
        if task.kind == "written":
            return any(cell.grade_id == task.grade_id for cell in self.cells)
        return f".{task.name}.{'ask' if task.kind == 'prediction' else 'check'}" in self.code

    def is_done(self, task: Task) -> bool:
        """An exercise whose cell is gone is open again, since a marker would not find it."""
        if task.kind == "prediction":
            return task.name in self.record.choices
        if task.kind == "written":
            return bool(self.answers.get(task.name))
        check = self.record.checks.get(task.name)
        return bool(check and check.done) and self.holds(task)

    def is_broken(self, task: Task) -> bool:
        """Whether an exercise has passed, and its latest version does not, or cannot even run."""
        check = self.record.checks.get(task.name)
        if not (check and check.passed and self.holds(task)):
            return False
        return check.latest != "correct" or not self.parses(task)

    def changed_below(self, task: Task) -> list[str]:
        """Return the names in an exercise's check that are given new values further down."""
        trees = (parsed(cell.source) for cell in self.cells if cell.kind == "code")
        given: set[str] = set()
        changed: set[str] = set()
        for statement in (node for tree in trees if tree for node in tree.body):
            if isinstance(statement, ast.FunctionDef):
                changed.add(statement.name)
                continue
            for node in ast.walk(statement):
                is_set = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
                if is_set or getattr(node, "attr", "") in _IN_PLACE:
                    changed.add(re.split(r"\W", ast.unparse(node))[0])  # x[0] = 1 changes x
                elif isinstance(node, ast.Call) and (
                    ast.unparse(node.func) == f"tutor.{task.name}.check"
                ):
                    given, changed = set(map(ast.unparse, node.args)), set()
        return sorted(given & changed)

    def parses(self, task: Task) -> bool:
        """Whether Python can read a cell that checks this exercise."""
        code = (cell.source for cell in self.cells if cell.kind == "code")
        return any(parsed(source) for source in code if f".{task.name}.check" in source)
