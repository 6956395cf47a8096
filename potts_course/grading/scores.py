"""An entry's marks added up, with what people have typed, and the status that follows."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from .adjustments import Change, Decisions, applied, plain_flag
from .doubts import may_have_answered
from .entries import Entry
from .written import BLANK, CHANGED, DISPUTED, Written

UNTOUCHED, NOT_FOUND, WAITING = "Not attempted.", "No answer was found.", "Waiting for a marker."
UNFINISHED = "Your code gives no answer. Is the blank `...` still in it?"
MARKED, TO_MARK, CHECK, NOT_MARKED = "marked", "to mark", "check", "not marked"


@dataclass(frozen=True)
class Line:
    """One step or written answer."""

    name: str
    title: str
    points: float
    marks: float | None  # None until a person has marked it
    remark: str
    source: str  # what gave the marks
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True)
class Score:
    entry: Entry
    steps: list[Line]
    essays: list[Line]
    changes: list[Change]  # to the total
    flags: list[str]  # those that the instructor has not settled

    @cached_property
    def subtotal(self) -> float | None:
        return _sum(self.steps + self.essays)

    @cached_property
    def total(self) -> float | None:
        return applied(self.changes, self.subtotal, self.entry.most)

    @property
    def out_of(self) -> float | None:
        return self.entry.work.assignment.edition.points if self.entry.work else None

    @property
    def status(self) -> str:
        if self.total is None and not self.steps:
            return NOT_MARKED
        return CHECK if self.flags else TO_MARK if self.total is None else MARKED

    def row(self) -> dict[str, Any]:
        entry, lines = self.entry, self.steps + self.essays
        incidents = [incident.text for incident in entry.result.incidents] if entry.result else []
        changes = [*(change for line in lines for change in line.changes), *self.changes]
        reasons = [f"{change.step or 'Total'} adjusted: {change.reason}" for change in changes]
        adjusted = self.changes and self.total is not None
        return {
            "student": entry.owner.label,
            "name": entry.name,
            "id": entry.student_id,
            "lab": entry.assignment,
            "status": self.status,
            "total": self.total,
            "out of": self.out_of,
            "automatic": _sum(self.steps),
            "written": _sum(self.essays),
            "check": " ".join(self.flags),
            "notes": " ".join(entry.notes + incidents + reasons),
            "file": entry.file.path if entry.file else "",
            "feedback": entry.feedback,
            "adjustment": round((self.total or 0) - (self.subtotal or 0), 2) if adjusted else None,
            "late": entry.late,
            "version": entry.version,
        } | {f"{entry.assignment}: {line.name}": line.marks for line in lines}


def score(entry: Entry, written: Written, decisions: Decisions) -> Score:
    steps, essays, doubts = [], [], []
    if (work := entry.work) and (result := entry.result):
        absent = NOT_FOUND if may_have_answered(entry) else UNTOUCHED
        for test in work.assignment.tests:
            outcome = result.outcomes[test.name]
            blank = UNFINISHED if work.code_for(test) else absent
            reason = outcome.reason or ("" if outcome.attempted else blank)
            line = Line(test.name, test.title, test.points, result.marks(test), reason, "its test")
            steps.append(_adjusted(line, decisions))
        for question in work.assignment.questions:
            name, ruling = question.name, written.ruling(entry, question)
            remark = WAITING if ruling.mark is None else ruling.comment
            remark = remark or (UNTOUCHED if ruling.status == BLANK else "")
            source = ruling.sheets or ruling.status
            line = Line(name, question.title, question.points, ruling.mark, remark, source)
            essays.append(_adjusted(line, decisions))
            # These are settled by a mark, and so do not stand among the entry's own flags.
            if essays[-1].marks is None and ruling.status == DISPUTED:
                doubts.append(f"The markers disagree on {name}: {ruling.others}.")
            if essays[-1].marks is None and ruling.status == CHANGED:
                doubts.append(f"The answer to {name} has changed since it was marked.")
    flags = [f for f in dict.fromkeys(entry.flags) if plain_flag(f) not in decisions.settled]
    changes = [change for change in decisions.changes if not change.step]
    return Score(entry, steps, essays, changes, flags + doubts)


def _adjusted(line: Line, decisions: Decisions) -> Line:
    if changes := [change for change in decisions.changes if change.step == line.name]:
        marks = applied(changes, line.marks, line.points)
        line = replace(line, marks=marks, changes=tuple(changes), source="adjusted")
    credited = line.marks and line.remark in (UNTOUCHED, NOT_FOUND)
    if credited or (line.marks is not None and line.remark == WAITING):
        return replace(line, remark="")  # the instructor's reason takes its place
    return line


def _sum(lines: list[Line]) -> float | None:
    if not lines or any(line.marks is None for line in lines):
        return None
    return round(sum(line.marks or 0 for line in lines), 2)
