"""What each code cell of a deck shows."""

import ast
from base64 import b64decode
from typing import Any

from IPython.core.formatters import DisplayFormatter
from nbformat import NotebookNode

from ..recording import cells
from ..recording.notebook import UNAVAILABLE, Recording, code_of
from ..recording.store import Recorded, Store, still
from .source import MARKDOWN, Cell, Slide

LEFT_OUT = "This output is missing, since the site was built without a download that it needs."


def figure_call(source: str) -> str:
    """Return the `figures.` call in which a cell ends, spelt in one standard way, or ""."""
    call = cells.last_call(source)
    return ast.unparse(call) if call and cells.called(source).startswith("figures.") else ""


def borrowed_calls(slides: list[Slide]) -> set[str]:
    """Return the calls that stand alone in a cell. The lesson's figure is used for each."""
    sources = [cell.source for cell in _cells(slides) if cells.is_one_call(cell.source)]
    return set(map(figure_call, sources)) - {""}


def run_deck(
    slides: list[Slide], lesson: NotebookNode, recording: Recording, store: Store, *, coarse: bool
) -> list[list[Recorded]]:
    """Return what each cell shows, in the order of the cells."""
    code = code_of(lesson)
    names = cells.imported(code.values())
    in_lesson = {figure_call(source): number for number, source in reversed(code.items())}
    in_lesson.pop("", None)
    shown, lacking = [], False
    for cell in _cells(slides):
        try:
            number = in_lesson.get(figure_call(cell.source))
            if number is None or not cells.is_one_call(cell.source):
                shown.append(_run(cell, names, store, coarse))
            elif number in recording.widgets:
                shown.append([recording.widgets[number]])
            else:
                shown.append(_from_bundle(lesson.cells[number].outputs[-1].data, store))
        except Exception as error:
            # A later cell may fail for want of a name that the first one was to define.
            lacking |= isinstance(error, UNAVAILABLE)
            if not lacking:
                raise ValueError(
                    f"The deck {store.name} failed in this cell:\n{cell.source}\n"
                    f"{type(error).__name__}: {error}"
                ) from error
            shown.append([Recorded("pointer", {"text": LEFT_OUT})])
    return shown


def _cells(slides: list[Slide]) -> list[Cell]:
    return [block for slide in slides for block in slide.blocks if isinstance(block, Cell)]


def _run(cell: Cell, names: cells.Names, store: Store, coarse: bool) -> list[Recorded]:
    if box := cells.record_paper_exercise(cell.source, names):
        return [box]
    value, printed = cells.run(cell.source, names)
    if "remove-cell" in cell.tags:
        return []
    shown = []
    quiet = cells.called(cell.source).startswith(("tutor.", "figures."))
    if not quiet and "remove-input" not in cell.tags:
        shown.append(Recorded("code", {"source": cell.source}))
    if printed:
        shown.append(Recorded("printed", {"text": printed.rstrip()}))
    if widget := cells.record_widget(value, store, coarse=coarse):
        shown.append(widget)
    elif value is not None:
        shown += _from_bundle(DisplayFormatter().format(value)[0], store)
    return shown


def _from_bundle(data: dict[str, Any], store: Store) -> list[Recorded]:
    if "image/png" in data:
        return [still(b64decode(data["image/png"]), data["text/plain"], store)]
    if "text/html" in data:
        return [Recorded("markup", {"html": data["text/html"]})]
    if "text/markdown" in data:
        return [Recorded("markup", {"html": MARKDOWN.render(data["text/markdown"])})]
    return [Recorded("printed", {"text": data["text/plain"]})]
