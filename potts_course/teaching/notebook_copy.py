"""A student's copy of a notebook, held against what its edition asks."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from potts_course.cells import is_as_given, text

from .edition import Edition, Task, was_given
from .prose import parsed, sort_prose, text_of
from .record import Record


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
        its_cells = (
            c for c in self.cells if c.kind == "code" and f".{task.name}.check" in c.source
        )
        return check.latest != "correct" or not any(parsed(cell.source) for cell in its_cells)
