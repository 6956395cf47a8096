"""Reading the stored notebooks the way the tests need them."""

import ast
import re

import nbformat

from potts_course.material import ROOT

LESSONS = sorted(ROOT.glob("course/*.ipynb"))
LABS = sorted(ROOT.glob("labs/*.ipynb"))


def read(path):
    return nbformat.read(path, as_version=4)


def master_of(lab):
    return read(lab.parent / "solutions" / lab.name)


def graded(notebook, *, solution, grade):
    """Return {grade_id: cell} for answers in code, hidden tests, or (both) written answers."""
    return {
        meta.grade_id: cell
        for cell in notebook.cells
        if (meta := cell.metadata.get("nbgrader"))
        and (meta.solution, meta.grade) == (solution, grade)
    }


def name(path):
    return path.stem


def sources(notebook, kind):
    return [cell.source for cell in notebook.cells if cell.cell_type == kind]


def exercises(notebook):
    """Return (check call, folded solution) for each cell that ends in a check."""
    found = []
    for cell, below in zip(notebook.cells, [*notebook.cells[1:], None], strict=True):
        if cell.cell_type == "code" and re.search(r"^tutor\.\w+\.check\(", cell.source, re.M):
            assert below, f"nothing follows the exercise:\n{cell.source}"
            fold = below.source.partition("<summary>Solution</summary>")[2].split("</details>")[0]
            code = re.findall(r"```python\n(.*?)```", fold, re.S)
            assert code, f"no folded solution follows the exercise:\n{cell.source}"
            found.append((ast.unparse(ast.parse(cell.source).body[-1]), "\n".join(code)))
    return found
