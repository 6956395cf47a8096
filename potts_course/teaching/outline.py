"""Where a notebook puts its predictions and checks its exercises."""

import re
from dataclasses import dataclass
from typing import Any

from .record import ASK, CHECK

_HEADING = re.compile(r"^(#{1,6}) +(.+)", re.MULTILINE)
_FENCE = re.compile(r"```.*?```", re.DOTALL)  # a comment in a solution looks like a heading
_DURATION = re.compile(r" \([^()]*minutes[^()]*\)$")


@dataclass(frozen=True)
class Place:
    """The heading above a cell, and whether that lies under "Going further"."""

    heading: str
    optional: bool


@dataclass(frozen=True)
class Outline:
    """A notebook's title, and its tasks by name, in the order of the page."""

    title: str
    predictions: dict[str, Place]
    exercises: dict[str, Place]


def outline(notebook: dict[str, Any]) -> Outline:
    """Return the outline of a notebook's JSON.

    >>> prose = {"cell_type": "markdown", "source": "### Exercise 1 · Sums (5 minutes)"}
    >>> code = {"cell_type": "code", "source": "tutor.total.check(total)"}
    >>> outline({"cells": [prose, code]}).exercises
    {'total': Place(heading='Exercise 1 · Sums', optional=False)}
    """
    title, place = "", Place("", optional=False)
    predictions: dict[str, Place] = {}
    exercises: dict[str, Place] = {}
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            for level, heading in _HEADING.findall(_FENCE.sub("", source)):
                title = title or (heading.strip() if level == "#" else "")
                optional = heading.startswith("Going further") or (
                    place.optional and len(level) > 2
                )
                place = Place(_DURATION.sub("", heading.strip()), optional)
        elif cell["cell_type"] == "code":
            for pattern, places in ((ASK, predictions), (CHECK, exercises)):
                for name in pattern.findall(source):
                    places.setdefault(name, place)
    return Outline(title, predictions, exercises)
