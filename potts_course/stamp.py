"""Reading an edition from a notebook as its author wrote it. No student's copy is ever read so."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from potts_course.cells import Cell, text
from potts_course.teaching.edition import Edition, Task
from potts_course.teaching.record import ASK, CHECK

_HEADING = re.compile(r"^(#{1,6}) +(.+)", re.MULTILINE)
_FENCE = re.compile(r"```.*?```", re.DOTALL)  # a comment in a solution looks like a heading
_NUMBER_OR_TIME = re.compile(r"^\d+\. | \([^()]*(minutes|points)[^()]*\)$")
_TUTOR = re.compile(r"^from \w+\.exercises import (\w+) as tutor", re.MULTILINE)


def describe(name: str, notebook: dict[str, Any]) -> Edition:
    """Return the edition of a lesson, or of a lab's student copy.

    >>> prose = {"cell_type": "markdown", "source": "### Exercise 1 · Sums (5 minutes)"}
    >>> code = {"cell_type": "code", "source": "tutor.total.check(total)"}
    >>> task = describe("sums", {"cells": [prose, code]}).exercises["total"]
    >>> task.title, task.points
    ('Exercise 1 · Sums', 1)
    """
    cells: list[Cell] = notebook["cells"]
    titles = (heading for cell in cells for level, heading in _headings(cell) if level == 1)
    lessons = (lesson for cell in cells for lesson in _TUTOR.findall(text(cell)))
    written = [(cell["cell_type"], text(cell), _role(cell).get("points")) for cell in cells]
    digest = hashlib.sha256(json.dumps(written).encode()).hexdigest()[:12]
    return Edition(name, next(titles, name), next(lessons, ""), digest, _tasks(cells))


def _tasks(cells: list[Cell]) -> tuple[Task, ...]:
    is_lab = any(map(_role, cells))
    tasks: list[Task] = []
    title, optional = "", False
    for cell in cells:
        for level, title in _headings(cell):
            optional = title.startswith("Going further") or (optional and level > 2)
        here = Task("exercise", "", title, optional, cell=cell.get("id", ""))
        code = text(cell) if cell["cell_type"] == "code" else ""
        found = [replace(here, kind="prediction", name=name) for name in ASK.findall(code)]
        points = 0 if is_lab or optional else 1
        found += [
            replace(here, name=check[1], points=points, call=line)
            for line in code.splitlines()
            if (check := CHECK.match(line))
        ]
        for task in found:
            if all(task.name != earlier.name for earlier in tasks):
                tasks.append(task)
        if _role(cell).get("grade"):
            _give_points(tasks, here, cell)
    return tuple(tasks)


def _give_points(tasks: list[Task], here: Task, cell: Cell) -> None:
    """A hidden test marks the check above it, unless another test has marked that."""
    name = _role(cell)["grade_id"]
    marked = {"points": _role(cell)["points"], "grade_id": name}
    steps = [k for k, task in enumerate(tasks) if task.kind == "exercise"]
    if cell["cell_type"] == "markdown":
        tasks.append(replace(here, kind="written", name=name, **marked))
    elif steps and not tasks[steps[-1]].grade_id:
        tasks[steps[-1]] = replace(tasks[steps[-1]], **marked)
    else:
        tasks.append(replace(here, kind="unchecked", name=name.removesuffix("-marks"), **marked))


def _headings(cell: Cell) -> Iterator[tuple[int, str]]:
    if cell["cell_type"] == "markdown":
        for signs, heading in _HEADING.findall(_FENCE.sub("", text(cell))):
            # A formula would show as source in a list of tasks, so its dollar signs are dropped.
            yield len(signs), _NUMBER_OR_TIME.sub("", heading.strip()).replace("$", "")


def _role(cell: Cell) -> dict[str, Any]:
    return cell.get("metadata", {}).get("nbgrader", {})
