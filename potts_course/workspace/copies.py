"""The copies of each notebook that a work folder holds, and which of them has the student's work.

`start` signs each copy that it writes, in its metadata under "potts_copy":

    {"written": fingerprint of all its cells and its record,
     "carried": [fingerprint of each state of the student's work that was carried into it]}

So it is known, without a look at any clock, whether a copy was changed, and whether an older one
has anything more to give. The first two releases signed none.
"""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from potts_course.cells import SOLUTION_FOLD, as_bytes
from potts_course.teaching.edition import edition_of
from potts_course.teaching.notebook_copy import NotebookCopy, read_cells
from potts_course.teaching.record import Record, as_stored, read_records

SIGNATURE = "potts_copy"
_PLACES = ("course/*.ipynb", "labs/*.ipynb", "*.ipynb")


@dataclass(frozen=True)
class Copy(NotebookCopy):
    """One file."""

    path: Path  # relative to the work folder
    notebook: dict[str, Any]
    has_run: bool
    written: str
    carried: list[str]
    saved_at: float

    @cached_property
    def work(self) -> str:
        """A fingerprint of the student's own cells and their record, or "" if there are none."""
        own = [cell.source for cell in self.cells if cell.is_own]
        return _fingerprint(own, self.record) if own or self.record != Record() else ""

    @property
    def whole(self) -> str:
        cells = [f"{cell.kind} {cell.source}" for cell in self.cells if cell.source.strip()]
        return _fingerprint(cells, self.record)

    @property
    def is_begun(self) -> bool:
        return self.has_run or bool(self.work)

    @property
    def is_untouched(self) -> bool:
        """Whether the student has neither run it nor changed it since `start` wrote it."""
        is_same = self.whole == self.written if self.written else not self.work
        return is_same and not self.has_run

    @property
    def is_blank(self) -> bool:
        return self.is_untouched and not self.carried

    @property
    def has_solutions(self) -> bool:
        return any(SOLUTION_FOLD.search(cell.source) for cell in self.cells)

    @property
    def tasks_begun(self) -> int:
        changed = {cell.id for cell in self.cells if cell.is_own}
        tasks = self.edition.tasks
        return sum(
            self.is_done(t) or t.cell in changed or t.name in self.record.checks for t in tasks
        )

    def succeeds(self, other: "Copy") -> bool:
        """Whether all that another copy now holds was carried into this one."""
        return other is not self and other.work in self.carried


def as_copy(notebook: dict[str, Any], path: Path, saved_at: float = 0) -> Copy | None:
    """Return None for a notebook that is not the course's."""
    cells, edition = read_cells(notebook), edition_of(notebook)
    if edition is None:
        return None
    record = read_records(notebook).get(edition.lesson, Record())
    has_run = any(cell.get("execution_count") or cell.get("outputs") for cell in notebook["cells"])
    match (notebook.get("metadata") or {}).get(SIGNATURE):
        case {"written": str(written), "carried": list(carried)}:
            return Copy(edition, cells, record, path, notebook, has_run, written, carried, saved_at)
    return Copy(edition, cells, record, path, notebook, has_run, "", [], saved_at)


def signed(notebook: dict[str, Any], *, after: Copy | None = None) -> bytes:
    """Return the file of a new copy. `after` is the copy whose work was carried into it."""
    if copy := as_copy(notebook, Path()):
        carried = [*after.carried, after.work] if after else []
        notebook["metadata"][SIGNATURE] = {"written": copy.whole, "carried": carried}
    return as_bytes(notebook)


def _fingerprint(texts: list[str], record: Record) -> str:
    whole = json.dumps([texts, as_stored({"": record})], sort_keys=True)
    return hashlib.sha256(whole.encode()).hexdigest()[:12]


def survey(folder: Path) -> tuple[dict[str, list[Copy]], list[Path]]:
    """Return the copies by their edition's name, oldest first, and the files that are damaged."""
    copies, damaged = [], []
    for path in (path for place in _PLACES for path in sorted(folder.glob(place))):
        relative = path.relative_to(folder)
        if not path.name.startswith("."):  # macOS leaves a ._NAME beside a file on some disks
            try:
                copies.append(
                    as_copy(json.loads(path.read_bytes()), relative, path.stat().st_mtime)
                )
            except (OSError, ValueError, LookupError, TypeError, AttributeError):
                damaged.append(relative)
    by_name: dict[str, list[Copy]] = {}
    for copy in sorted(filter(None, copies), key=lambda copy: copy.saved_at):
        by_name.setdefault(copy.edition.name, []).append(copy)
    return dict(sorted(by_name.items())), damaged


def main_copy(copies: list[Copy]) -> Copy:
    """Return the copy that holds the student's work: the furthest, and of equals the newest."""

    def claim(copy: Copy) -> tuple[bool, bool, int, bool, float]:
        is_superseded = any(other.succeeds(copy) for other in copies)
        is_original = copy.path.stem == copy.edition.name
        when = copy.saved_at if copy.is_begun else is_original
        return bool(copy.work), not is_superseded, copy.tasks_begun, copy.is_begun, when

    return max(copies, key=claim)
