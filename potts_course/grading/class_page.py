"""One page for the next lecture: how the class chose and where it slipped, with no names.

Every word on it is the course's own. A notebook's record only says which of them to count.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from potts_course.teaching import slips
from potts_course.teaching.prediction import Prediction
from potts_course.teaching.record import Record

from .assignments import Assignment, Test
from .entries import Entry
from .render import PAGES

CLASS_PAGE = "class.html"
_SLIPS = (slips.ROUNDED, slips.SIGN, slips.FACTOR, slips.COUNT, slips.TRANSPOSE, slips.CHANGED)


@dataclass(frozen=True)
class Vote:
    """How the first choices on one prediction fell."""

    place: int  # among the notebook's tasks
    prediction: Prediction
    counts: dict[str, int]

    @property
    def voters(self) -> int:
        return sum(self.counts.values())

    @property
    def right(self) -> int:
        return self.counts[self.prediction.answer]

    @property
    def lure(self) -> str:
        """The wrong option that most chose, if any did."""
        wrong = [o for o, n in self.counts.items() if n and o != self.prediction.answer]
        return max(wrong, key=self.counts.__getitem__, default="")


@dataclass(frozen=True)
class Task:
    """How one exercise went."""

    place: int  # among the notebook's tasks
    title: str
    passed: int
    tried: int
    mistakes: list[tuple[str, int, str]]  # name, students, and what the check tells them


def class_page(entries: list[Entry]) -> str:
    groups: dict[Assignment, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.work and entry.result:
            groups[entry.work.assignment].append(entry)
    parts = [_part(a, groups[a]) for a in sorted(groups, key=lambda a: (a.name, a.points))]
    return PAGES.get_template(CLASS_PAGE).render(parts=parts)


def _part(assignment: Assignment, entries: list[Entry]) -> dict[str, Any]:
    edition = assignment.edition
    tutor = import_module(f"potts_course.exercises.{edition.lesson}")
    notebooks = [entry.work.notebook for entry in entries if entry.work]
    records = [notebook.records.get(edition.lesson, Record()) for notebook in notebooks]
    places, votes = {task.name: place for place, task in enumerate(edition.tasks)}, []
    for name in edition.predictions:
        chosen = Counter(r.choices[name].option for r in records if name in r.choices)
        if asked := getattr(tutor, name, None):
            votes.append(Vote(places[name], asked, {o: chosen[o] for o in asked.replies}))
    tasks = [_task(places[t.exercise], t, tutor, entries, records) for t in assignment.tests]
    return {
        "title": edition.title,
        "students": len(entries),
        "votes": [vote for vote in votes if vote.voters],
        "unanswered": sum(not vote.voters for vote in votes),
        "tasks": tasks,
    }


def _task(
    place: int, test: Test, tutor: object, entries: list[Entry], records: list[Record]
) -> Task:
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
    commonest = [(name, count, messages.get(name, "")) for name, count in made.most_common(3)]
    return Task(place, test.title, sum(o.share == 1 for o in outcomes), tried, commonest)
