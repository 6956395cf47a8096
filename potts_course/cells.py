"""A notebook's cells, with ids that follow their content.

So a rebuilt notebook diffs cleanly, and a student's copy shows by itself which cells they changed.
"""

import hashlib
import json
import re
from collections import Counter
from typing import Any

Cell = dict[str, Any]

# The two things that a handout may take out of the prose.
SOLUTION_FOLD = re.compile(r"\s*<details><summary>Solution</summary>.*?</details>", re.S)
LINK = re.compile(r"\[([^\[\]]+)\]\(([\w./-]+\.(?:ipynb|md))(?:#[^)]*)?\)")


def as_bytes(notebook: dict[str, Any]) -> bytes:
    """Return a notebook's file."""
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode(errors="replace")


def text(cell: Cell) -> str:
    """Return a cell's source, which JSON may hold as a list of lines."""
    return "".join(cell["source"])


def give_ids(cells: list[Cell]) -> None:
    """Set each cell's id from its source. Cells that are alike are numbered."""
    seen: Counter[str] = Counter()
    for cell in cells:
        seen[text(cell)] += 1
        cell["id"] = content_id(text(cell), seen[text(cell)])


def is_as_given(cell: Cell) -> bool:
    """Whether a cell still holds the source from which its id was made."""
    return any(cell.get("id") == content_id(text(cell), number) for number in range(1, 20))


def content_id(source: str, number: int = 1) -> str:
    """Return the id of the first, or a later, cell that holds this source."""
    return hashlib.sha256(f"{number}{source}".encode(errors="replace")).hexdigest()[:12]
