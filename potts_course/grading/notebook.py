"""What marking needs of a submitted notebook. No schema is checked: editors differ."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from potts_course.cells import is_as_given
from potts_course.teaching.edition import KEY, Edition, recognised, stamped
from potts_course.teaching.notebook_copy import typed_ids
from potts_course.teaching.record import Record, read_records

from .statements import Statement, statements

ID_NAME = "student_id"
PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
Picture = str  # a data URL


@dataclass(frozen=True)
class Cell:
    number: int  # counted from 1, text cells included
    kind: str
    source: str
    grade_id: str = ""
    unedited: bool = False  # as its id shows, whichever edition of the course it came from
    pasted: dict[str, Picture] = field(default_factory=dict)
    # What it showed when the student last ran it:
    texts: tuple[str, ...] = ()
    pictures: tuple[Picture, ...] = ()
    error: str = ""
    begun_in: str = ""  # the digest of an edition, if `start --updates` carried it from there


@dataclass(frozen=True)
class Notebook:
    cells: tuple[Cell, ...]
    records: dict[str, Record]
    edition: Edition | None  # as its metadata says, if that says anything
    edition_by_cells: Edition | None

    @cached_property
    def code(self) -> list[Statement]:
        cells = (cell for cell in self.cells if cell.kind == "code")
        return [statement for cell in cells for statement in statements(cell.source, cell.number)]

    @cached_property
    def typed_id(self) -> str:
        """The last id that is assigned as a plain string or number."""
        ids = typed_ids(statement.code for statement in self.code)
        return ids[-1] if ids and ids[-1].isprintable() else ""


def read_notebook(content: bytes, *, figures: bool = False) -> Notebook:
    """Raise a ValueError whose message follows the file's name.

    Saved figures are left out unless they are asked for: a whole class's would fill the memory.
    """
    if not content.strip():
        raise ValueError("is empty")
    try:
        raw = json.loads(content)
        cells = tuple(_cell(n, cell, figures) for n, cell in enumerate(raw["cells"], 1))
        by_cells = recognised(raw)
    except (ValueError, RecursionError):
        raise ValueError("is corrupt: it is cut short, or is not a notebook's JSON") from None
    except (KeyError, TypeError, AttributeError):
        raise ValueError("is corrupt: it holds no readable cells") from None
    return Notebook(cells, read_records(raw), stamped(raw) or by_cells, by_cells)


def _cell(number: int, raw: Any, figures: bool) -> Cell:
    outputs = raw.get("outputs") or []
    shown = [output.get("data") or {"text/plain": output.get("text", "")} for output in outputs]
    pasted = {name: _picture(data) for name, data in (raw.get("attachments") or {}).items()}
    metadata = raw.get("metadata") or {}
    return Cell(
        number,
        str(raw["cell_type"]),
        _text(raw["source"]),
        str((metadata.get("nbgrader") or {}).get("grade_id", "")),
        is_as_given(raw),
        {name: picture for name, picture in pasted.items() if picture},
        tuple(_text(data.get("text/plain", ""))[:5000] for data in shown if not _picture(data)),
        tuple(filter(None, map(_picture, shown))) if figures else (),
        next((str(output["ename"]) for output in outputs if "ename" in output), ""),
        str(metadata.get(KEY, "")),
    )


def _picture(data: Any) -> Picture:
    urls = (f"data:{kind};base64,{''.join(data[kind])}" for kind in PICTURE_TYPES if kind in data)
    return "".join(next(urls, "").split())


def _text(source: Any) -> str:
    return "".join(source).replace("\r\n", "\n").encode(errors="replace").decode()
