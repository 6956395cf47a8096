"""What a student does to the files of a work folder."""

import json
import os

from potts_course.cells import give_ids, text
from potts_course.stamp import describe
from potts_course.teaching.edition import KEY as EDITION
from potts_course.teaching.edition import edition_of
from potts_course.teaching.record import KEY, Check, Choice, Record, as_stored


def read(path):
    return json.loads(path.read_bytes())


def sources(path):
    return [text(cell) for cell in read(path)["cells"]]


def edit(path, change, *, saved_at=None):
    notebook = read(path)
    change(notebook)
    path.write_text(json.dumps(notebook), encoding="utf-8")
    if saved_at:
        os.utime(path, (saved_at, saved_at))


def cell_with(notebook, words):
    return next(cell for cell in notebook["cells"] if words in text(cell))


def new_cell(kind, source, **more):
    code = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "id": "new", "metadata": {}, "source": source} | code | more


def work_in(path, *, count=99, saved_at=None, mistake="lost a sign", answer="# my answer"):
    """Make the first `count` predictions, and pass as many exercises. Return the edition."""
    edition = edition_of(read(path))
    exercises = list(edition.exercises.values())[:count]

    def work(notebook):
        choices = dict.fromkeys(list(edition.predictions)[:count], Choice("?", "a", True, "Yes."))
        checks = {task.name: Check(True, "correct", (mistake,)) for task in exercises}
        notebook["metadata"][KEY] = as_stored({edition.lesson: Record(choices, checks)})
        for task in exercises:
            cell = cell_with(notebook, task.call)
            cell.update(source=f"{answer}\n{text(cell)}", execution_count=1)

    edit(path, work, saved_at=saved_at)
    return edition


def correct(path, change=lambda notebook: notebook["cells"].append(new_cell("markdown", "New."))):
    """Change one of the course's notebooks, as an edit of its twin and a rebuild would."""

    def rebuilt(notebook):
        change(notebook)
        give_ids(notebook["cells"])
        notebook["metadata"][EDITION] = describe(path.stem, notebook).as_stored()

    edit(path, rebuilt)
