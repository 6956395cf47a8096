"""One page for the next lecture: how the class chose and where it slipped, with no names.

Every word on it is the course's own. A notebook's record only says which of them to count.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from potts_course.teaching import slips
from potts_course.teaching.prediction import Prediction
from potts_course.teaching.record import ASK, Record

from .assignments import Assignment, Test
from .entries import Entry
from .render import PAGES

CLASS_PAGE = "class.html"
_SLIPS = (slips.ROUNDED, slips.SIGN, slips.FACTOR, slips.COUNT, slips.TRANSPOSE, slips.CHANGED)


@dataclass(frozen=True)
class Vote:
    """How the first choices on one prediction fell."""

    cell: int
    prediction: Prediction
    counts: dict[str, int]

    @property
    def voters(self) -> int:
        return sum(self.counts.values())

    @property
    def right(self) -> int:
        return self.counts[self.prediction.answer]

    @property
    def letters(self) -> int:
        """How much its screen has to hold."""
        replies = (self.prediction.replies.get(o, "") for o in (self.prediction.answer, self.lure))
        return sum(map(len, [self.prediction.question, *self.counts, *replies]))

    @property
    def lure(self) -> str:
        """The wrong option that most chose, if any did."""
        wrong = [o for o, n in self.counts.items() if n and o != self.prediction.answer]
        return max(wrong, key=self.counts.__getitem__, default="")


@dataclass(frozen=True)
class Task:
    """How one exercise went."""

    cell: int
    title: str
    passed: int
    tried: int
    mistakes: list[tuple[str, int, str]]  # name, students, and what the check tells them

    @property
    def letters(self) -> int:
        return sum(len(name) + len(message) for name, _, message in self.mistakes)


def class_page(entries: list[Entry]) -> str:
    groups: dict[Assignment, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.work and entry.result:
            groups[entry.work.assignment].append(entry)
    parts = [_part(a, groups[a]) for a in sorted(groups, key=lambda a: (a.name, a.points))]
    return PAGES.get_template(CLASS_PAGE).render(parts=parts)


def _part(assignment: Assignment, entries: list[Entry]) -> dict[str, Any]:
    tutor = (
        import_module(f"potts_course.exercises.{assignment.tutor}") if assignment.tutor else None
    )
    notebooks = [entry.work.notebook for entry in entries if entry.work]
    records = [notebook.records.get(assignment.tutor, Record()) for notebook in notebooks]
    votes = []
    for cell in assignment.given.cells:
        for name in ASK.findall(cell.source):
            chosen = Counter(r.choices[name].option for r in records if name in r.choices)
            if prediction := getattr(tutor, name, None):
                votes.append(
                    Vote(cell.number, prediction, {o: chosen[o] for o in prediction.replies})
                )
    tasks = [_task(test, tutor, entries, records) for test in assignment.tests]
    return {
        "title": assignment.title,
        "students": len(entries),
        "votes": [vote for vote in votes if vote.voters],
        "unanswered": sum(not vote.voters for vote in votes),
        "tasks": tasks,
    }


def _task(test: Test, tutor: object, entries: list[Entry], records: list[Record]) -> Task:
    """A mistake counts once for each student who made it: on the way, or in what they sent."""
    step = getattr(tutor, test.exercise, None)
    known = getattr(getattr(step, "exercise", step), "mistakes", ())
    messages = dict.fromkeys(_SLIPS, "") | {m.name: m.message for m in known if m.name}
    outcomes = [entry.result.outcomes[test.name] for entry in entries if entry.result]
    made: Counter[str] = Counter()
    tried = 0
    for outcome, record in zip(outcomes, records, strict=True):
        check = record.checks.get(test.exercise)
        names = set(check.mistakes if check else ()) & messages.keys()
        made.update(sorted(names | {outcome.mistake} - {""}))
        tried += outcome.attempted or bool(names)
    commonest = [(name, count, messages.get(name, "")) for name, count in made.most_common(4)]
    return Task(test.cell, test.title, sum(o.share == 1 for o in outcomes), tried, commonest)
