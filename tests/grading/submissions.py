"""Generated submissions of the real labs and lessons, and ways to grade them."""

import csv
import io
import json
import re
import zipfile
from functools import cache
from textwrap import dedent

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from potts_course.cli import main
from potts_course.grading.assignments import read_assignments, recognise
from potts_course.grading.notebook import read_notebook
from potts_course.grading.runner import Outcome, Result
from potts_course.grading.work import Work
from potts_course.masters import student_version
from potts_course.material import ROOT
from tests.notebooks import reading

# The first edition of the recovery lab never changes, so most tests of the grader use it.
EARLIER = "earlier/4766d3f/recovery"
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)


@cache
def master(lab):
    return reading.read(ROOT / f"labs/solutions/{lab}.ipynb")


@cache
def _given(name):
    if name[0].isdigit():
        (path,) = ROOT.glob(f"course/{name}_*.ipynb")
        notebook = reading.read(path)
        for cell in notebook.cells:
            cell.update({"outputs": []} if cell.cell_type == "code" else {})
    else:
        notebook = student_version(master(name))
    notebook.metadata.pop("widgets", None)
    return json.dumps(notebook)


def solutions(lab=EARLIER):
    cells = reading.graded(master(lab), solution=True, grade=False)
    return {name: re.sub(r"(?m)^ *###.*\n?", "", cell.source) for name, cell in cells.items()}


def true_causes(student_id):
    """Return the labels that the hidden test marks against."""
    names = {"student_id": student_id}
    exec(reading.graded(master(EARLIER), solution=False, grade=True)["causes-marks"].source, names)
    return names["labels"]


class Paper:
    """A student's notebook, as they edit it. `lab` may be the number of a lesson."""

    def __init__(self, student_id=None, lab=EARLIER):
        self.lab, self.notebook = lab, nbformat.from_dict(json.loads(_given(lab)))
        for cell in self.notebook.cells if student_id else ():
            cell.source = cell.source.replace('id = "example"', f"id = {student_id!r}")

    def cell(self, name):
        """Return the cell with this grade id, or else the first that holds this text."""
        cells = self.notebook.cells
        graded = (c for c in cells if c.metadata.get("nbgrader", {}).get("grade_id") == name)
        return next(graded, None) or next(c for c in cells if name in c.source)

    def set(self, name, source):
        self.cell(name).source = dedent(source)
        return self

    def add(self, name, cell, offset=1):
        """Put a cell below the named one, or with offset 0 above it."""
        cell = new_code_cell(dedent(cell)) if isinstance(cell, str) else cell
        self.notebook.cells.insert(self.notebook.cells.index(self.cell(name)) + offset, cell)
        return self

    def note(self, name, text):
        return self.add(name, new_markdown_cell(text))

    def shows(self, name, data):
        """Give a cell the output that the student saved."""
        self.cell(name).outputs.append(new_output("display_data", data))
        return self

    def solve(self, *names):
        """Answer these steps as the master does, or a lesson as its folded solutions do."""
        if self.lab[0].isdigit():
            for call, code in reading.exercises(self.notebook):
                if not names or call.split(".")[1] in names:
                    self.set(call.partition("(")[0], f"{code}\n{call}")
            return self
        for name in names or solutions(self.lab):
            self.set(name, solutions(self.lab)[name])
        return self

    def bytes(self):
        return json.dumps(self.notebook).encode()

    def work(self):
        notebook = read_notebook(self.bytes())
        return Work(recognise(notebook, read_assignments()), notebook)


def points(lesson):
    """A lecturer may add exercises to their copy, so no test counts on their number."""
    return int(Paper(lab=lesson).work().assignment.edition.points)


def by_effort(job):
    """Stand in for a kernel, where marks are not what is tested: each step that is begun passes."""
    begun = {test.name: bool(job.work.code_for(test)) for test in job.work.assignment.tests}
    return Result({name: Outcome(float(it), attempted=it) for name, it in begun.items()})


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content.bytes() if isinstance(content, Paper) else content)
    return buffer.getvalue()


def hand_in(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.bytes() if isinstance(content, Paper) else content)
    return folder


def run(source, out, *options):
    return main(["grade", str(source), "--out", str(out), *map(str, options)])


def grade(source, out, *options):
    """Run the command, and return the rows of grades.csv."""
    assert run(source, out, *options) == 0
    return table(out / "grades.csv", ";" if "--semicolons" in options else ",")


def table(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def save(path, rows, delimiter=","):
    """Write rows as a spreadsheet would."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        columns = dict.fromkeys(column for row in rows for column in row)
        writer = csv.DictWriter(file, columns, delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def page(out, row):
    return (out / row["feedback"]).read_text(encoding="utf-8")


def steps(row):
    """Return the marks of a row of grades.csv, by step, leaving out those that are 0 or open."""
    prefix = f"{row['lab']}: "
    marks = {c.removeprefix(prefix): v for c, v in row.items() if c.startswith(prefix)}
    return {name: float(value) for name, value in marks.items() if value not in ("", "0")}
