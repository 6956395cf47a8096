"""What a kernel can learn of the notebook that it serves, and how it writes back.

The course's JupyterLab extension adds a note to each request to run a cell:
{"name": the file's name, "stored": its record, "notebook": its cells and edition as they stand on
the screen, "saves": whether it will be saved when the cell has run}.
Other editors say only which file is open. A program that runs a notebook says nothing, so its
outputs never depend on a record.
"""

import json
import os
from pathlib import Path
from typing import Any

from IPython import get_ipython
from IPython.display import display, update_display

from .record import KEY

RECORD_TYPE = "application/vnd.potts-course.record+json"

_latest_note: dict[str, Any] | None = None  # a button's press brings none of its own


def request_note() -> dict[str, Any] | None:
    """Return what the extension sent with the latest cell, or None if there is no extension."""
    global _latest_note
    kernel = getattr(get_ipython(), "kernel", None)
    note = kernel.get_parent().get("metadata", {}).get(KEY) if kernel else None
    if isinstance(note, dict):
        _latest_note = note
    return _latest_note


def send(stored: dict[str, Any], summary: dict[str, str]) -> None:
    """Ask the extension to keep a record in the notebook, and to renew the summary's output."""
    news = {"stored": stored, "summary": summary}
    update_display({RECORD_TYPE: news}, raw=True, display_id=KEY)


def carry(stored: dict[str, Any], page: str, name: str, *, update: bool = False) -> None:
    """Without the extension, keep a part of the record in an output of the running cell."""
    if request_note() is None and notebook_path():
        data = {"text/plain": "", "text/html": f"<div>{page}</div>"}
        display(data, raw=True, metadata={KEY: stored}, display_id=f"{KEY}.{name}", update=update)


def notebook_path() -> Path | None:
    """Return the saved file of the notebook that is open on this kernel, if there is one."""
    shell = get_ipython()
    if shell is None:
        return None
    name = shell.user_ns.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME")
    if not name:
        return None
    path = Path(name)
    if note := request_note():  # the variable keeps the old name of a renamed notebook
        path = path.with_name(note["name"])
    return path if path.suffix == ".ipynb" and path.is_file() else None


def this_notebook() -> dict[str, Any] | None:
    """Return the notebook's JSON, or None if it cannot be found and read.

    With the extension it is as it stands on the screen, saved or not, and has no outputs.
    """
    return (request_note() or {}).get("notebook") or saved_notebook()


def saved_notebook() -> dict[str, Any] | None:
    """Return the JSON of the notebook's file, with each source as one string, or else None."""
    try:
        path = notebook_path()
        if path is None:
            return None
        notebook: dict[str, Any] = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
            cell.setdefault("cell_type", "raw")
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None
    return notebook


def saves_itself() -> bool:
    """Whether the extension will save what is on the screen, a second after this cell has run."""
    return bool((request_note() or {}).get("saves"))
