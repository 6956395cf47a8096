"""The copy of the course that jupyter-book reads, in which recordings stand for the widgets."""

import ast
import re
import shutil
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from . import web
from .recording import cells
from .recording.notebook import Recording
from .recording.store import Recorded

FRONT_FIGURE = re.compile(r"<!-- the first explorer of (\S+) -->")
DECK_LINK = re.compile(
    r"\[([^\]]+)\]\(((?:\.\./)?)course/lectures/(\w+)\.md\)(?=(?:, slides (\d+) to (\d+))?)"
)
ON_THE_WEB = Recorded(
    "pointer",
    {
        "text": "On this page the cells have been run for you, and the controls work.",
        "link": "To write code, run the notebook",
    },
)
A_LAB = Recorded(
    "pointer",
    {"text": "A lab is done in its notebook, and this page only shows it.", "link": "Run it"},
)
UNCHECKED = Recorded("pointer", {"text": "In the notebook, this cell checks what you write."})
STILL = Recorded("pointer", {"text": "This figure stands still here. The notebook's has controls."})
# These read the student's own record in the notebook.
IN_PLACE_OF = {
    "tutor.summary": Recorded("standing", {}),
    "tutor.hand_in": Recorded("pointer", {"text": "The notebook lists here what is left to do."}),
}


def stage(root: Path, pages: list[Path], recordings: dict[Path, Recording], folder: Path) -> None:
    """Copy the pages, and nothing else that could be published by mistake."""
    pictures = [path.relative_to(root) for path in root.glob("docs/*.png")]
    for path in [Path("_toc.yml"), Path("_config.yml"), *pictures, *pages]:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(root / path, folder / path)
    for path in pages:
        if path.suffix == ".ipynb":
            notebook = nbformat.read(root / path, as_version=4)
            _adapt_notebook(
                notebook, recordings[path], A_LAB if "labs" in path.parts else ON_THE_WEB
            )
            nbformat.write(notebook, folder / path)
        else:
            text = (root / path).read_text(encoding="utf-8")
            (folder / path).write_text(_adapt_page(text, recordings), encoding="utf-8")


def _adapt_page(text: str, recordings: dict[Path, Recording]) -> str:
    def figure(marker: re.Match[str]) -> str:
        widgets = recordings[Path(marker[1])].widgets.values()
        return _raw(next(widget for widget in widgets if widget.kind == "explorer"), root="")

    def deck(link: re.Match[str]) -> str:
        """A plan's "slides 2 to 3" opens at slide 2, and leads from slide 3 to the next deck."""
        title, up, name, first, last = link.groups()
        slides = f"?last={last}#/{int(first) - 1}" if first else ""
        return f'<a href="{up}lectures/{name}.html{slides}">{title}</a>'

    return FRONT_FIGURE.sub(figure, DECK_LINK.sub(deck, text))


def _adapt_notebook(notebook: NotebookNode, recording: Recording, notice: Recorded) -> None:
    parts: list[NotebookNode | Recorded] = []
    for number, cell in enumerate(notebook.cells):
        if cell.cell_type != "code":
            parts.append(cell)
        elif widget := recording.widgets.get(number) or IN_PLACE_OF.get(cells.called(cell.source)):
            if widget.kind != "exercise" and not cells.is_one_call(cell.source):
                parts += _without_its_widget(cell)
            parts.append(widget)
        else:
            parts += _as_stored(cell)
            parts += [STILL] if number in recording.left_still else []
    parts.insert(1, notice)
    notebook.cells = [new_markdown_cell(_raw(p)) if isinstance(p, Recorded) else p for p in parts]


def _without_its_widget(cell: NotebookNode) -> list[NotebookNode]:
    """Keep the code that leads up to a widget, and what that code printed."""
    cell.outputs = [output for output in cell.outputs if output.output_type == "stream"]
    if cells.called(cell.source).startswith("tutor."):
        last = ast.parse(cell.source).body[-1]
        cell.source = "\n".join(cell.source.splitlines()[: last.lineno - 1]).rstrip()
    return [cell] if cell.source else []


def _as_stored(cell: NotebookNode) -> list[NotebookNode | Recorded]:
    """Give a figure its caption as alternative text, and drop the reply to a blank stub."""
    call = cells.called(cell.source)
    if call.startswith("tutor.") and call.endswith(".check"):
        cell.outputs = []
        return [cell, UNCHECKED]
    for data in (output.get("data", {}) for output in cell.outputs):
        if "image/png" in data:
            cell.metadata["mystnb"] = {"image": {"alt": data["text/plain"]}}
            if cells.is_one_call(cell.source) and cells.stands_alone(cell.source, {"figures": ""}):
                cell.metadata["tags"] = ["remove-input"]
    return [cell]


def _raw(widget: Recorded, root: str = "../") -> str:
    return f"~~~~~~{{raw}} html\n{web.widget(widget, root=root)}\n~~~~~~"
