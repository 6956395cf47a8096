"""Building executed notebooks from the Markdown twins that authors edit."""

import os
from collections.abc import Iterator, Sequence
from copy import deepcopy
from pathlib import Path
from subprocess import DEVNULL

import jupytext
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from potts_course.cells import give_ids
from potts_course.masters import as_master, student_version
from potts_course.material import named, needs_weights, require_clone
from potts_course.outputs import keep_pictures
from potts_course.stamp import describe
from potts_course.teaching import edition
from utils.identity import ID_VARIABLE, KEY_VARIABLE
from utils.language import weights_folder
from utils.storage import write_whole

from . import figure_listing
from .hand_edits import would_lose

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
_LIST_FIGURES = (
    f"from {figure_listing.__name__} import listing; print(listing(Out.values()), end='')"
)


def unexecuted_notebooks() -> dict[Path, NotebookNode]:
    """Return the path of every built notebook, and what its source says that it must hold."""
    root = require_clone("Rebuilding")
    notebooks = {}
    for twin in sorted(root.glob("course/source/*.md")):
        lesson = notebooks[root / "course" / f"{twin.stem}.ipynb"] = read_twin(twin)
        lesson.metadata[edition.KEY] = describe(twin.stem, lesson).as_stored()
    for twin in sorted(root.glob("labs/solutions/source/*.md")):
        try:
            master = as_master(read_twin(twin))
            student = _with_ids(student_version(master))
        except ValueError as error:
            raise ValueError(f"{twin.name}: {error}") from None
        asked = describe(twin.stem, student).as_stored()
        master.metadata[edition.KEY] = student.metadata[edition.KEY] = asked
        notebooks[root / "labs/solutions" / f"{twin.stem}.ipynb"] = master
        notebooks[root / "labs" / f"{twin.stem}.ipynb"] = student
    return notebooks


def read_twin(twin: Path) -> NotebookNode:
    """Return a twin as a notebook."""
    notebook = jupytext.reads(twin.read_text(encoding="utf-8"), fmt="md:myst")
    notebook.metadata = nbformat.from_dict(METADATA)
    return _with_ids(notebook)


def _with_ids(notebook: NotebookNode) -> NotebookNode:
    give_ids(notebook.cells)
    return notebook


def rebuild(names: Sequence[str] = ()) -> Iterator[Path]:
    """Run and store every notebook whose file name holds one of `names` (by default, all).

    Nothing is run if one of them holds an edit that its twin lacks.
    """
    notebooks = unexecuted_notebooks()
    chosen = named(list(notebooks), names)
    for path in chosen:
        if difference := would_lose(path, notebooks[path]):
            raise ValueError(
                f"Nothing was rebuilt, since {path} was edited itself, and that would be lost:\n"
                f"{difference}\nTo keep the edit, make it in the twin, "
                f"{'course' if path.parent.name == 'course' else 'labs/solutions'}/source/"
                f"{path.stem}.md. Then, or to drop it, delete the notebook and rebuild."
            )
    for path in chosen:
        if needs_weights(path):
            weights_folder()  # here, so that no progress bar is stored as an output
        figures = _execute(notebooks[path], path)
        write_whole(path, (nbformat.writes(notebooks[path]) + "\n").encode())
        write_whole(figure_listing.listing_path(path), figures.encode())
        yield path


def _execute(notebook: NotebookNode, path: Path) -> str:
    """Fill in the notebook's outputs, and return the listing of what its figures draw."""
    client = NotebookClient(
        notebook, timeout=600, record_timing=False, store_widget_state=False, coalesce_streams=True
    )
    # Stored outputs are public, so no instructor's key or record may shape them.
    environment = os.environ | {ID_VARIABLE: "", KEY_VARIABLE: "", "JPY_SESSION_NAME": ""}
    metadata = deepcopy(notebook.metadata)  # running adds this machine's version of Python
    notebook.cells.append(new_code_cell(_LIST_FIGURES))
    try:
        # This silences the kernel's own log, and not what cells write.
        client.execute(cwd=str(path.parent), env=environment, stderr=DEVNULL)
    except CellExecutionError as error:
        raise ValueError(f"{path.name} was left as it was, since a cell failed.\n{error}") from None
    outputs = notebook.cells.pop().outputs
    notebook.metadata = metadata
    keep_pictures(notebook)
    return "".join(output.text for output in outputs if output.get("name") == "stdout")
