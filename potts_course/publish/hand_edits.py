"""Edits that were made in a built notebook, and not in its twin.

They are never carried into the twin. A lecturer who types an answer into a stub during a class
would otherwise publish it with the next `rebuild`.
"""

import json
from difflib import unified_diff
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict

from potts_course.cells import is_as_given, text
from potts_course.masters import student_version
from potts_course.stamp import describe
from potts_course.teaching.edition import stamped


def would_lose(path: Path, twin: NotebookNode) -> str:
    """Return how a notebook differs from its twin, if rebuilding would lose an edit, or else "".

    A cell's id shows whether it is as it was built, and the edition's digest whether any cell was
    deleted or moved. A file that is not JSON, as after a conflict in git, is simply built again.
    """
    try:
        stored = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return ""
    stored["cells"] = [c | {"source": text(c)} for c in stored["cells"] if text(c).strip()]
    theirs, ours = ([text(cell).strip() for cell in n["cells"]] for n in (stored, twin))
    edited = {text(cell).strip() for cell in stored["cells"] if not is_as_given(cell)}
    is_lost = bool(edited - set(ours)) if edited else _is_rearranged(stored)
    if not is_lost:
        return ""
    before, after = ("\n\n".join(cells).splitlines() for cells in (ours, theirs))
    return "\n".join(unified_diff(before, after, "twin", "notebook", n=1, lineterm=""))


def _is_rearranged(stored: dict[str, Any]) -> bool:
    built = stamped(stored)
    now = describe("", student_version(from_dict(stored)))
    return built is not None and built.digest != now.digest
