"""Which of a student's text answers which question. The hand-in check and the grader share this."""

import ast
import re
import warnings
from collections.abc import Callable, Collection, Iterable
from typing import Protocol, TypeVar

from IPython.core.inputtransformer2 import TransformerManager

from .marks import BLANK_ANSWER

ELSEWHERE = ""  # in place of a question's name, for text that stands under none

_LOOKS_LIKE_CODE = re.compile(r"(?m)^\s*(def|return|import) |\w\.check\w*\(")
_ACTS = ast.Name | ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom


class Cell(Protocol):
    @property
    def kind(self) -> str: ...
    @property
    def source(self) -> str: ...
    @property
    def grade_id(self) -> str: ...


AnyCell = TypeVar("AnyCell", bound=Cell)


def text_of(cell: Cell) -> str:
    return cell.source.replace(BLANK_ANSWER, "").strip()


def is_prose(cell: Cell) -> bool:
    """A new cell is a code cell, so text may arrive as comments or as a syntax error."""
    if cell.kind != "code":
        return True
    is_magic = cell.source.lstrip().startswith(("%", "!"))
    if cell.grade_id or is_magic or _LOOKS_LIKE_CODE.search(cell.source):
        return False
    tree = parsed(cell.source)
    return tree is None or not any(isinstance(node, _ACTS) for node in ast.walk(tree))


def parsed(source: str) -> ast.Module | None:
    """Return a code cell as IPython would read it, or None if it could not."""
    try:
        with warnings.catch_warnings(action="ignore"):  # such as "\l" in a formula
            return ast.parse(TransformerManager().transform_cell(source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def sort_prose(
    cells: Iterable[AnyCell], questions: Collection[str], is_own: Callable[[AnyCell], bool]
) -> dict[str, list[AnyCell]]:
    """Return the student's text by the question that it stands under, and the rest as ELSEWHERE.

    An answer is the question's own cell, and what was added below it, down to the next cell that
    was given. `is_own` says whether the student added or changed a cell.
    """
    found: dict[str, list[AnyCell]] = {name: [] for name in (*questions, ELSEWHERE)}
    place = ELSEWHERE
    for cell in cells:
        is_answer = cell.grade_id in questions
        if is_answer:
            place = cell.grade_id
        elif not is_own(cell) and not cell.grade_id and text_of(cell):
            place = ELSEWHERE
        is_new = text_of(cell) not in ["", *map(text_of, found[place])]
        if is_new and (is_answer or (is_own(cell) and is_prose(cell))):
            found[place].append(cell)
    return found
