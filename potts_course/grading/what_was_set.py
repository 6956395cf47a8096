"""One results folder is one assignment. Its first run notes what was set, for all later runs.

    {"format": 1, "set": [the notebooks' names], "editions": [an Assignment's `stored`, ...]}

A lesson is marked against one edition: the one that the class had. A lab's editions ask different
questions, so each is marked by its own master, which is kept here from the run that first meets it.
"""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from potts_course.material import named
from utils.storage import write_whole

from .assignments import Assignment, from_stored, read_assignments
from .entries import Entry

FILE = "assignment.json"


@dataclass
class WhatWasSet:
    path: Path
    names: list[str] = field(default_factory=list)
    editions: list[Assignment] = field(default_factory=list)

    @classmethod
    def of(cls, out: Path) -> "WhatWasSet":
        if not (path := out / FILE).exists():
            return cls(path)
        try:
            stored = json.loads(path.read_bytes())
            return cls(path, list(stored["set"]), list(map(_assignment, stored["editions"])))
        except (ValueError, KeyError, TypeError, AttributeError):
            raise ValueError(f"{path} is damaged. Delete it, and it will be made again.") from None

    @property
    def assignments(self) -> list[Assignment]:
        """All that a notebook may be marked as, the earlier releases first."""
        kept = {a.edition if a.is_lab else a.name for a in self.editions}
        rest = [a for a in read_assignments() if kept.isdisjoint({a.edition, a.name})]
        return sorted([*self.editions, *rest], key=lambda a: (not a.release, a.release))

    @property
    def points(self) -> dict[str, float]:
        first = {a.name: a.edition.points for a in reversed(self.editions)}
        return {name: first[name] for name in self.names}

    def admit(self, held: list[Entry], offered: list[Entry], only: Sequence[str]) -> None:
        """Refuse a source in which most students bring new work on something that was not set."""
        known = [Path(name) for name in dict.fromkeys(a.name for a in self.assignments)]
        asked = [path.name for path in named(known, only, whole_numbers=True)] if only else []
        self.names = self.names or _usual(held)
        ours = set(self.names) or {entry.assignment for entry in held if entry.work}
        seen = {(entry.owner.label, entry.assignment, entry.version) for entry in held}
        sent = [(e.owner.label, e.assignment, e.version) for e in offered if e.work]
        strays = [(who, name) for who, name, _ in set(sent) - seen if name not in ours]
        is_meant = ours <= set(asked) and any(name in ours for _, name, _ in sent)
        if ours and not is_meant and 2 * len(dict(strays)) > len({who for who, *_ in sent}):
            raise ValueError(
                f"{self.path.parent} holds the marks for {' + '.join(sorted(ours))}, but this is "
                f"work on {' + '.join(sorted({name for _, name in strays}))}. Give each assignment "
                "a folder of its own with --out. If that work only came along with what was set, "
                f"add --only {' '.join(sorted(ours))}."
            )
        self.names = asked or self.names

    def note(self, entries: list[Entry]) -> bool:
        """Keep each edition that is met for the first time. Return whether the clone lacks one."""
        self.names, before = self.names or _usual(entries), len(self.editions)
        works = [entry.work for entry in entries if entry.work]
        for assignment, _ in Counter(work.assignment for work in works).most_common():
            if assignment not in self.editions and not assignment.is_lab:
                copies = [work.notebook for work in works if work.assignment is assignment]
                ((edition, count),) = Counter(copy.edition for copy in copies).most_common(1)
                # A student can edit their copy's metadata, so one alone is not believed.
                edition = edition if count > 1 else copies[0].edition_by_cells
                if edition and edition.name == assignment.name:
                    assignment = _assignment(assignment.stored | {"edition": edition.as_stored()})
            self.editions += [] if assignment in self.editions else [assignment]
        unsent = set(self.names) - {assignment.name for assignment in self.editions}
        self.editions += [a for a in read_assignments() if a.name in unsent and not a.release]
        return not set(self.editions[before:]) <= set(read_assignments())

    def save(self) -> None:
        stored = {"format": 1, "set": self.names, "editions": [a.stored for a in self.editions]}
        write_whole(self.path, json.dumps(stored).encode())


def _assignment(stored: dict[str, Any]) -> Assignment:
    return next((a for a in read_assignments() if a.stored == stored), None) or from_stored(stored)


def _usual(entries: list[Entry]) -> list[str]:
    """Return what most of the class sent. Lessons beside a lab came in a zip of a whole folder."""
    sent = [entry.work.assignment for entry in entries if entry.work]
    half = len({entry.owner for entry in entries if entry.work}) / 2
    usual = sorted(name for name, count in Counter(a.name for a in sent).items() if count > half)
    return [name for name in usual if name in {a.name for a in sent if a.is_lab}] or usual
