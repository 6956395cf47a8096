"""What a student has done in a lesson, and how a notebook stores it.

A notebook keeps it in its own metadata, under "potts_course":

    {"format": 1,
     "lessons": {LESSON: {
         "choices": {PREDICTION: {"question": str, "option": str, "right": bool, "reply": str}},
         "checks": {EXERCISE: {"passed": bool, "latest": str, "mistakes": [str, ...]}}}},
     "unveiled": [PREDICTION, ...], "place": CELL_ID}

LESSON names a file of `potts_course.exercises`, and PREDICTION and EXERCISE are names in that file.
The last line is JupyterLab's alone: the predictions that were skipped, and where the student was.
Without the course's JupyterLab extension a kernel cannot write that metadata. Each prediction and
check then leaves an output whose own metadata holds its entry, in the same form.

A reader skips keys that it does not know. Any other change needs a new "format".
"""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

KEY = "potts_course"
FORMAT = 1
PROGRESS_PAGE = "my-progress.md"  # in the work folder: all the records, on one page
# How a cell puts a prediction, and how it checks an exercise. Each gives the name.
ASK = re.compile(r"^tutor\.(\w+)\.ask\(\)", re.MULTILINE)
CHECK = re.compile(r"^tutor\.(\w+)\.check\(", re.MULTILINE)


@dataclass(frozen=True)
class Choice:
    """The first option that was committed to, by its text, with the question and the reply."""

    question: str
    option: str
    right: bool
    reply: str


@dataclass(frozen=True)
class Check:
    """How the checks of one exercise went."""

    passed: bool  # at any time
    latest: str  # the status of the last verdict
    mistakes: tuple[str, ...] = ()  # each name once, in the order in which they were met

    @property
    def done(self) -> bool:
        """It has passed, or it is well formed and will be marked after it is handed in."""
        return self.passed or self.latest == "recorded"

    def then(self, later: "Check") -> "Check":
        mistakes = tuple(dict.fromkeys(self.mistakes + later.mistakes))
        return Check(self.passed or later.passed, later.latest, mistakes)


@dataclass(frozen=True)
class Record:
    """One lesson's first choices and checks, by name. What was never tried is absent."""

    choices: dict[str, Choice] = field(default_factory=dict)
    checks: dict[str, Check] = field(default_factory=dict)

    def then(self, later: "Record") -> "Record":
        """Add what happened later. A first choice, a pass and a named mistake are never undone."""
        checks = self.checks | {
            name: self.checks.get(name, check).then(check) for name, check in later.checks.items()
        }
        return Record(later.choices | self.choices, checks)


def read_records(notebook: object) -> dict[str, Record]:
    """Return the records in a notebook's JSON, by lesson. Whatever is damaged is left out.

    >>> record = Record(checks={"softmax": Check(True, "correct", ("overflowed",))})
    >>> notebook = {"metadata": {KEY: as_stored({"start_here": record})}, "cells": []}
    >>> read_records(notebook)["start_here"].checks["softmax"].mistakes
    ('overflowed',)
    >>> read_records({"metadata": {KEY: "damaged"}})
    {}
    """
    outputs = [output for cell in _items(notebook, "cells") for output in _items(cell, "outputs")]
    records: dict[str, Record] = {}
    for holder in (notebook, *outputs):
        for lesson, record in from_stored(_part(holder, "metadata").get(KEY)).items():
            records[lesson] = records.get(lesson, Record()).then(record)
    return records


def as_stored(records: dict[str, Record]) -> dict[str, Any]:
    """Return the object that a notebook stores."""
    lessons = {lesson: asdict(record) for lesson, record in records.items()}
    for stored in lessons.values():
        for check in stored["checks"].values():
            check["mistakes"] = list(check["mistakes"])
    return {"format": FORMAT, "lessons": lessons}


def from_stored(stored: object) -> dict[str, Record]:
    """Undo `as_stored`. A damaged entry, or a format that is not this one, is left out."""
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        return {}
    return {
        lesson: Record(dict(_choices(entries)), dict(_checks(entries)))
        for lesson, entries in _part(stored, "lessons").items()
    }


def _choices(lesson: object) -> Iterator[tuple[str, Choice]]:
    for name, entry in _part(lesson, "choices").items():
        match entry:
            case {"question": str(q), "option": str(o), "right": bool(right), "reply": str(reply)}:
                yield name, Choice(q, o, right, reply)


def _checks(lesson: object) -> Iterator[tuple[str, Check]]:
    for name, entry in _part(lesson, "checks").items():
        match entry:
            case {"passed": bool(passed), "latest": str(latest), "mistakes": list(mistakes)}:
                names = dict.fromkeys(m for m in mistakes if isinstance(m, str))
                yield name, Check(passed, latest, tuple(names))


def _part(holder: object, key: str) -> dict[str, Any]:
    part = holder.get(key) if isinstance(holder, dict) else None
    return part if isinstance(part, dict) else {}


def _items(holder: object, key: str) -> list[Any]:
    items = holder.get(key) if isinstance(holder, dict) else None
    return items if isinstance(items, list) else []
