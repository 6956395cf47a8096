"""What a notebook asks: its predictions, exercises and written questions, with their points.

`rebuild` writes this into the notebook's metadata, under "potts_edition":

    {"format": 1, "name": "01_missing_spin", "title": str, "lesson": "missing_spin", "digest": str,
     "tasks": [{"kind", "name", "title", "optional", "points", "grade_id", "cell", "call"}, ...]}

Everything that counts tasks reads it from there, and never from a student's cells, which may have
been changed or deleted. The first two releases wrote none. `earlier_editions.json` holds theirs,
each with the ids of its cells, and `tests/promises/editions.py` made it from their handouts.
"""

import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from potts_course.cells import content_id, text
from potts_course.material import ROOT, student_files

KEY = "potts_edition"
FORMAT = 1
EARLIER = Path(__file__).with_name("earlier_editions.json")
_CELLS_TO_RECOGNISE = 3  # two notebooks may share a line of imports and a `tutor.summary()`

Kind = Literal["prediction", "exercise", "written", "unchecked"]


@dataclass(frozen=True)
class Task:
    """One thing that a notebook asks.

    kind: "unchecked" is a hidden test with no visible check, of which a record can know nothing.
    name: what follows `tutor.`, or a written question's grade id.
    title: the heading above it, without its minutes and points.
    optional: it stands under "Going further".
    points: in a lab, what the master gives it. In a lesson, 1 for each exercise of the core.
    grade_id: in a lab, that of the cell that carries its points.
    cell: the id of the cell in which it is answered.
    call: an exercise's line that checks it, as it was given.
    """

    kind: Kind
    name: str
    title: str
    optional: bool = False
    points: float = 0
    grade_id: str = ""
    cell: str = ""
    call: str = ""


@dataclass(frozen=True)
class Edition:
    """One version of one notebook. A lab's master and its student copy have the same.

    name: the stem of its file in the course, whatever a student has called their copy.
    lesson: its file in `potts_course.exercises`, under whose name the record is kept.
    digest: of the students' text as its author wrote it, and of the points. A handout that turns a
        link into text or leaves a solution out does not change it, so a new digest is a correction.
    tasks: in the order of the page.
    """

    name: str
    title: str
    lesson: str
    digest: str
    tasks: tuple[Task, ...]

    @property
    def predictions(self) -> dict[str, Task]:
        return self._of("prediction")

    @property
    def exercises(self) -> dict[str, Task]:
        return self._of("exercise")

    @property
    def written(self) -> dict[str, Task]:
        return self._of("written")

    @property
    def points(self) -> float:
        return sum(task.points for task in self.tasks)

    def _of(self, kind: Kind) -> dict[str, Task]:
        return {task.name: task for task in self.tasks if task.kind == kind}

    def as_stored(self) -> dict[str, Any]:
        return {"format": FORMAT} | asdict(self) | {"tasks": list(map(asdict, self.tasks))}


def from_stored(stored: object) -> Edition | None:
    """Undo `Edition.as_stored`. What is damaged, or of another format, gives None."""
    match stored:
        case {
            "format": 1,
            "name": str(name),
            "title": str(title),
            "lesson": str(lesson),
            "digest": str(digest),
            "tasks": list(entries),
        }:
            tasks = tuple(filter(None, map(_task, entries)))
            if len(tasks) == len(entries):
                return Edition(name, title, lesson, digest, tasks)
    return None


def _task(stored: object) -> Task | None:
    match stored:
        case {
            "kind": "prediction" | "exercise" | "written" | "unchecked" as kind,
            "name": str(name),
            "title": str(title),
            "optional": bool(optional),
            "points": int() | float() as points,
            "grade_id": str(grade_id),
            "cell": str(cell),
            "call": str(call),
        }:
            return Task(kind, name, title, optional, points, grade_id, cell, call)
    return None


def stamped(notebook: dict[str, Any]) -> Edition | None:
    """Return the edition that a notebook's JSON says it is. A student can edit that."""
    metadata = notebook.get("metadata")
    return from_stored(metadata.get(KEY)) if isinstance(metadata, dict) else None


def edition_of(notebook: dict[str, Any]) -> Edition | None:
    """Return the edition of a notebook's JSON, or None if it is not one of the course's."""
    return stamped(notebook) or recognised(notebook)


def recognised(notebook: dict[str, Any]) -> Edition | None:
    """Return the known edition with which a notebook shares most cells, whatever its metadata says.

    A cell counts if it has kept its id or its text, so a copy is known after a handout has altered
    its prose, and after a student has worked in it. A tie goes to the earlier edition.
    """
    ids = {str(cell.get("id")) for cell in notebook["cells"]}
    ids |= {content_id(text(cell).replace("\r\n", "\n")) for cell in notebook["cells"]}
    known = _earlier() | _current()
    best = max(known, key=lambda edition: len(known[edition] & ids))
    return best if len(known[best] & ids) >= _CELLS_TO_RECOGNISE else None


def was_given(source: str) -> bool:
    """Whether a known edition has a cell with this text. Some editors drop the ids of cells."""
    mark = content_id(source)
    return any(mark in ids for known in (_earlier(), _current()) for ids in known.values())


def as_given(edition: Edition, task: Task) -> str:
    """Return the code cell of a task, or its last line if this installation has no such cell."""
    for path in student_files():
        if path.name == f"{edition.name}.ipynb":
            for cell in json.loads((ROOT / path).read_bytes())["cells"]:
                if cell.get("id") == task.cell:
                    return text(cell)
    return task.call or f"tutor.{task.name}.ask()"


def earlier_editions() -> list[Edition]:
    """Return the editions of the releases that recorded none, oldest first."""
    return list(_earlier())


def current_editions() -> list[Edition]:
    """Return the editions of this installation's notebooks. A handout may hold only some."""
    return list(_current())


@cache
def _earlier() -> dict[Edition, set[str]]:
    entries = json.loads(EARLIER.read_bytes())
    return {e: set(entry["cells"].split()) for entry in entries if (e := from_stored(entry))}


@cache
def _current() -> dict[Edition, set[str]]:
    paths = (ROOT / path for path in student_files() if path.suffix == ".ipynb")
    notebooks = (json.loads(path.read_bytes()) for path in paths)
    return {e: {c.get("id") for c in n["cells"]} for n in notebooks if (e := stamped(n))}
