"""One page for the next lecture: how the class chose and where it slipped, with no names.

Every word on it is the course's own. A notebook's record only says which of them to count.
"""

from collections import Counter, defaultdict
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


def class_page(entries: list[Entry]) -> str:
    groups: dict[Assignment, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.work and entry.result:
            groups[entry.work.assignment].append(entry)
    parts = [_part(a, groups[a]) for a in sorted(groups, key=lambda a: (a.name, a.edition.points))]
    return PAGES.get_template(CLASS_PAGE).render(parts=parts)


def _part(assignment: Assignment, entries: list[Entry]) -> dict[str, Any]:
    edition = assignment.edition
    tutor = import_module(f"potts_course.exercises.{edition.lesson}")
    records = [e.work.notebook.records.get(edition.lesson, Record()) for e in entries if e.work]
    asked = {name: getattr(tutor, name, None) for name in edition.predictions}
    votes = {name: _vote(name, it, records) for name, it in asked.items() if it}
    tasks = {test.exercise: _task(test, tutor, entries, records) for test in assignment.tests}
    return {"edition": edition, "students": len(entries), "votes": votes, "tasks": tasks}


def _vote(name: str, asked: Prediction, records: list[Record]) -> dict[str, Any]:
    """Count the first choices. The lure is the wrong option that most chose, if any did."""
    chosen = Counter(record.choices[name].option for record in records if name in record.choices)
    counts = {option: chosen[option] for option in asked.replies}
    wrong = [option for option, count in counts.items() if count and option != asked.answer]
    lure = max(wrong, key=counts.__getitem__, default="")
    return {"asked": asked, "counts": counts, "voters": sum(counts.values()), "lure": lure}


def _task(test: Test, tutor: object, entries: list[Entry], records: list[Record]) -> dict[str, Any]:
    """A mistake counts once for each student who made it: on the way, or in what they sent."""
    step = getattr(tutor, test.exercise, None)
    known = getattr(getattr(step, "exercise", step), "mistakes", ())
    messages = dict.fromkeys(_SLIPS, "") | {m.name: m.message for m in known if m.name}
    outcomes = [entry.result.outcomes[test.name] for entry in entries if entry.result]
    made, tried = Counter[str](), 0
    for outcome, record in zip(outcomes, records, strict=True):
        check = record.checks.get(test.exercise)
        names = set(check.mistakes if check else ()) & messages.keys()
        made.update(sorted(names | {outcome.mistake} - {""}))
        tried += outcome.attempted or bool(names)
    commonest = [(name, count, messages.get(name, "")) for name, count in made.most_common(3)]
    passed = sum(outcome.share == 1 for outcome in outcomes)
    return {"title": test.title, "passed": passed, "tried": tried, "mistakes": commonest}
