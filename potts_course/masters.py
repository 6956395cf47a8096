"""A lab's master: giving its cells nbgrader's metadata, and cutting the student copy from it."""

import ast
import re
from collections.abc import Iterator
from copy import deepcopy
from textwrap import dedent, indent

from nbformat import NotebookNode, from_dict

from potts_course.teaching.marks import BLANK_ANSWER

SOLUTION, HIDDEN, SCHEME = "SOLUTION", "HIDDEN TESTS", "MARK SCHEME"
TEXT_STUB = BLANK_ANSWER

_MARKER = re.compile(rf"\s*(?:###|===) (BEGIN|END) ({SOLUTION}|{HIDDEN}|{SCHEME})(?: ===)?\s*")
_LOOKS_LIKE_MARKER = re.compile(
    r"(BEGIN|END)[\W_]*(SOL|HID|MARK)|(?i:^\s*[#=]+\s*(begin|end)[\W_]*(sol|hid|mark))"
)
# (cell type, regions in the cell) -> nbgrader's (solution, grade)
_ROLES = {
    ("code", frozenset({SOLUTION})): (True, False),
    ("code", frozenset({HIDDEN})): (False, True),
    ("markdown", frozenset({SOLUTION, SCHEME})): (True, True),
}


def as_master(twin: NotebookNode) -> NotebookNode:
    """Turn each cell's `grade_id` and `points` into nbgrader's metadata. Markers say the role."""
    master, taken = deepcopy(twin), set()
    for cell in master.cells:
        regions = frozenset(region for _, inside in _lines(cell.source) for region in inside)
        name, points = cell.metadata.pop("grade_id", None), cell.metadata.pop("points", None)
        if not regions and name is None and points is None:
            continue
        if (cell.cell_type, regions) not in _ROLES:
            raise _malformed(
                f"A graded code cell holds {SOLUTION} or {HIDDEN}, and a written answer holds a "
                f"{SCHEME} inside a {SOLUTION}. This one holds {sorted(regions) or 'no marker'}",
                cell.source,
            )
        solution, grade = _ROLES[cell.cell_type, regions]
        if not isinstance(name, str) or not re.fullmatch(r"[\w-]+", name, re.A) or name in taken:
            raise _malformed(f"Give this cell a grade_id of its own, not {name!r}", cell.source)
        if grade != (isinstance(points, int | float) and points > 0):
            raise _malformed("Give points to hidden tests and written answers only", cell.source)
        taken.add(name)
        meta = {"grade": grade, "grade_id": name, "locked": not solution, "solution": solution}
        meta |= {"schema_version": 3, "task": False} | ({"points": points} if grade else {})
        cell.metadata.update(from_dict({"nbgrader": meta, "deletable": False}))
        if not solution:
            cell.metadata.editable = False
    return master


def student_version(master: NotebookNode) -> NotebookNode:
    """Return the master with stubs for its solutions, and no hidden test, rubric or output."""
    notebook = deepcopy(master)
    for cell in notebook.cells:
        kept, solution = [], []
        for line, inside in _lines(cell.source):
            if not inside:
                kept.append(line)
            elif inside == (SOLUTION,):
                solution.append(line)
                if len(solution) > 1 and _MARKER.fullmatch(line):
                    kept.append(_stub(solution) if cell.cell_type == "code" else TEXT_STUB)
                    solution = []
        cell.source = "\n".join(kept)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
            if cell.metadata.get("nbgrader", {}).get("solution"):
                # With this tag JupyterLab's Run All goes on past an answer that raises.
                cell.metadata.tags = sorted({*cell.metadata.get("tags", []), "raises-exception"})
    return notebook


def secret_lines(master: NotebookNode) -> set[str]:
    """Return the lines that only the master may hold. Short ones could recur by chance."""
    lines = [pair for cell in master.cells for pair in _lines(cell.source)]
    secret = {line.strip() for line, inside in lines if inside}
    return {line for line in secret if len(line) >= 16}


def _lines(source: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield each line with the regions that hold it. A marker is inside its own region."""
    inside: tuple[str, ...] = ()
    for line in source.split("\n"):
        marker = _MARKER.fullmatch(line)
        if not marker and _LOOKS_LIKE_MARKER.search(line):
            raise _malformed(f"{line.strip()!r} is not a well-formed marker", source)
        if marker and marker[1] == "BEGIN":
            if inside != ((SOLUTION,) if marker[2] == SCHEME else ()):
                raise _malformed(f"{line.strip()!r} is out of place", source)
            inside += (marker[2],)
        yield line, inside
        if marker and marker[1] == "END":
            if inside[-1:] != (marker[2],):
                raise _malformed(f"{line.strip()!r} ends nothing that is open", source)
            inside = inside[:-1]
    if inside:
        raise _malformed(f"BEGIN {inside[-1]} is never ended", source)


def _stub(region: list[str]) -> str:
    """Keep the shape of the solution's last statement: `return ...` or `name = ...`."""
    source = "\n".join(region)
    margin = region[0][: -len(region[0].lstrip())]
    match ast.parse(dedent(source)).body:
        case [*_, ast.Return()]:
            return indent("return ...", margin)
        case [*_, ast.Assign(targets=[ast.Name(id=name)])]:
            return indent(f"{name} = ...", margin)
    raise _malformed("A solution must end in `return` or in an assignment to one name", source)


def _malformed(problem: str, source: str) -> ValueError:
    return ValueError(f"{problem}:\n{indent(source, '    ')}")
