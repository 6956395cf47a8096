"""Carrying a student's work from their notebook into a corrected copy of it."""

import re
from copy import deepcopy
from typing import Any

from potts_course.cells import Cell, is_as_given, text
from potts_course.teaching import edition
from potts_course.teaching.record import KEY, as_stored, read_records

NOTE = "# Carried over from your earlier copy. The cell above is its corrected version.\n"
NO_LONGER_ASKED = "*Carried over: your answer to a question that is no longer asked.*\n\n"


def carry_answers(theirs: dict[str, Any], corrected: dict[str, Any]) -> int:
    """Put each cell that the student changed or added into `corrected`. Return how many.

    A changed cell takes the place of its original. Where that original was itself corrected, the
    student's code goes just below the new version, so that neither is lost. An added cell follows
    the cell that it followed before. The record of predictions and checks comes along too.
    Each text notes the edition in which it was begun, so that a marker is shown that one's scheme.
    """
    cells: list[Cell] = corrected["cells"]
    given = {text(cell) for cell in cells}
    places = {mark: k for k, cell in enumerate(cells) for mark in _landmarks(cell)}
    after: dict[int, list[Cell]] = {k: [] for k in range(-1, len(cells))}
    place, filled, carried = -1, set(), 0
    digest = found.digest if (found := edition.edition_of(theirs)) else ""
    for cell in theirs["cells"]:
        mark = next((mark for mark in _landmarks(cell) if mark in places), None)
        untouched = is_as_given(cell) or text(cell) in given
        if mark and not (mark[0] == "text" and places[mark] < place):
            place = places[mark]
        if untouched or not text(cell).strip():
            continue
        carried += 1
        work = {key: deepcopy(cell[key]) for key in ("source", "attachments") if key in cell}
        kind = cell.get("cell_type", "raw")
        begun_in = (cell.get("metadata") or {}).get(edition.KEY, digest)
        note = {edition.KEY: begun_in} if kind == "markdown" else {}
        is_answer = mark and (kind == "markdown" or cell.get("id") == cells[place]["id"])
        if is_answer and place not in filled and kind == cells[place]["cell_type"]:
            cells[place].update(work, metadata=cells[place].get("metadata", {}) | note)
            filled.add(place)
            continue
        added = {"cell_type": kind, "id": f"carried-{carried}", "metadata": note} | work
        if kind == "code":
            added |= {"outputs": [], "execution_count": None}
            if mark and place not in filled and not text(cell).startswith((NOTE, "%%")):
                added["source"] = NOTE + text(cell)
        elif _grade_id(cell) and not mark:
            added["source"] = NO_LONGER_ASKED + text(cell)
        after[place].append(added)
    corrected["cells"] = after[-1] + [c for k, cell in enumerate(cells) for c in (cell, *after[k])]
    if records := read_records(theirs):
        corrected["metadata"][KEY] = as_stored(records)
    return carried


def _grade_id(cell: Cell) -> str:
    return ((cell.get("metadata") or {}).get("nbgrader") or {}).get("grade_id", "")


def _landmarks(cell: Cell) -> list[tuple[str, str]]:
    """Return the ways to recognise a cell in another version of its notebook, surest first."""
    if cell.get("cell_type") == "markdown" and _grade_id(cell):
        return [("grade", _grade_id(cell))]  # blank answers are alike, so their ids only count them
    checks = re.findall(r"\btutor\.(\w+)\.check\(", text(cell))
    first_line = text(cell).partition("\n")[0]
    checks += re.findall(r"^(student_id) *=", text(cell), re.M)  # the one other cell to type in
    marks = [("id", cell.get("id")), ("grade", _grade_id(cell)), *(("check", n) for n in checks)]
    marks.append(("text", first_line if is_as_given(cell) else None))
    return [(kind, str(name)) for kind, name in marks if name]
