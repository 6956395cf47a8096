"""Recording the widgets of one built notebook, and running no more of it than they need."""

from collections.abc import Callable
from dataclasses import dataclass

from nbformat import NotebookNode

from utils.language import WeightsUnavailable
from utils.proteins.packages import MissingPackage

from . import cells
from .store import Recorded, Store

UNAVAILABLE = (WeightsUnavailable, MissingPackage)  # the site is built all the same


@dataclass(frozen=True)
class Recording:
    """The widgets by the number of their cell, and the cells that lacked a download."""

    widgets: dict[int, Recorded]
    left_still: set[int]


def code_of(notebook: NotebookNode) -> dict[int, str]:
    return {k: cell.source for k, cell in enumerate(notebook.cells) if cell.cell_type == "code"}


def record_notebook(
    notebook: NotebookNode,
    store: Store,
    *,
    coarse: bool = False,
    wanted: Callable[[str], bool] = lambda _: True,
) -> Recording:
    """Record each cell whose source is `wanted`. One that lacks a download is left still."""
    code = code_of(notebook)
    imports = cells.imported(code.values())
    names = dict(imports)
    waiting: list[str] = []  # the cells above that nothing has needed yet
    widgets, left_still = {}, set()
    for number, source in code.items():
        if wanted(source) and (box := cells.record_paper_exercise(source, imports)):
            widgets[number] = box
        if not (wanted(source) and cells.makes_widget(source, imports)):
            waiting.append(source)
            continue
        try:
            while waiting and not cells.stands_alone(source, imports):
                cells.run(waiting[0], names)
                del waiting[0]
            if widget := cells.record_widget(cells.run(source, names)[0], store, coarse=coarse):
                widgets[number] = widget
        except UNAVAILABLE:
            left_still.add(number)
        except Exception as error:
            raise ValueError(
                f"{store.name}: `{cells.called(source)}` was not recorded. "
                f"{type(error).__name__}: {error}"
            ) from error
    return Recording(widgets, left_still)
