"""What a notebook keeps of its outputs when it is stored."""

import re
from collections.abc import Iterator
from typing import Any

from potts_course.teaching import edition
from potts_course.teaching.card import answered_card
from potts_course.teaching.record import ASK, KEY, read_records

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# The first two releases wrote no edition. The extension's plugin.js knows them by the same line.
_COURSE_IMPORT = re.compile(
    r"^from (potts_course|utils)\.(exercises|widgets) import ", re.MULTILINE
)


def is_of_the_course(notebook: dict[str, Any]) -> bool:
    """Whether a notebook's JSON is one of the course's, from this release or an earlier one."""
    sources = ("".join(cell["source"]) for cell in notebook.get("cells", []))
    return edition.KEY in notebook.get("metadata", {}) or any(map(_COURSE_IMPORT.search, sources))


def keep_pictures(notebook: dict[str, Any]) -> None:
    """Drop each pointer to a live widget that has a picture or a page to stand in for it.

    A widget dies with its kernel, and JupyterLab would show "model not found" in its place.
    """
    for _, output in _widgets_with_stand_ins(notebook):
        del output["data"][WIDGET_VIEW]


def before_save(model: dict[str, Any], **_: Any) -> None:
    """JupyterLab's pre-save hook. It leaves alone any notebook that is not the course's.

    It stores each widget as its stand-in, and an answered prediction as its first choice. The
    pointer moves to the output's metadata, where only the course's extension looks for it.
    """
    if model.get("type") != "notebook" or not is_of_the_course(model.get("content") or {}):
        return
    records = read_records(model["content"]).values()
    choices = {name: choice for record in records for name, choice in record.choices.items()}
    for cell, output in _widgets_with_stand_ins(model["content"]):
        output.setdefault("metadata", {})[KEY] = {"widget": output["data"].pop(WIDGET_VIEW)}
        asked = ASK.search("".join(cell["source"]))
        if asked and asked[1] in choices and output["output_type"] == "execute_result":
            output["data"]["text/html"] = answered_card(choices[asked[1]])


def _widgets_with_stand_ins(notebook: dict[str, Any]) -> Iterator[tuple[Any, Any]]:
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if WIDGET_VIEW in data and ("image/png" in data or "text/html" in data):
                yield cell, output


def clear_outputs(notebook: dict[str, Any]) -> None:
    """Make a notebook look as if it had never run, so that no output gives a prediction away."""
    notebook.get("metadata", {}).pop(KEY, None)  # the record of whoever worked in the original
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell["outputs"], cell["execution_count"] = [], None
