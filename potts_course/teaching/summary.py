"""The last cell of a lesson: what was predicted, what has passed, and what is left."""

import sys
from collections.abc import Collection
from dataclasses import dataclass
from html import escape
from types import ModuleType

from . import front_end
from .card import NEUTRAL, RIGHT, WRONG, text_to_html
from .live_record import LiveRecord, enrol
from .outline import Place, outline
from .prediction import Prediction
from .record import PROGRESS_PAGE, Check, Choice, Record

_GREY, _OPEN, _FURTHER = "#888888", "○", "Going further"


class Summary:
    """The predictions and exercises of one file of `exercises`. Call it for the report.

    It is the file's last line, `summary = Summary(__name__)`, and it gives each public prediction,
    and each public object with a `check`, its `.name`. From then on their outcomes are recorded.
    `omit` names those that the notebook does not use, such as ones kept for older copies of it.

    >>> from potts_course.exercises import start_here as tutor
    >>> tutor.summary.exercises["softmax"].name
    'softmax'
    """

    def __init__(self, module: str, *, omit: Collection[str] = ()) -> None:
        self.lesson = module.rpartition(".")[2]
        self._live = LiveRecord(
            self.lesson, lambda record: Report(self, record)._repr_mimebundle_()
        )
        tasks = {
            name: thing
            for name, thing in vars(sys.modules[module]).items()
            if not name.startswith("_") and _is_task(thing)
        }
        if unknown := sorted(set(omit) - set(tasks)):
            raise ValueError(f"omit names {unknown}, but {module} has only {list(tasks)}.")
        for name, task in tasks.items():
            if "_live" not in vars(task):  # a second name for one task is not a second task
                enrol(task, name, self._live)
        self._tasks = {task.name: task for task in tasks.values()}
        used = {name: task for name, task in self._tasks.items() if name not in omit}
        self.predictions = {n: task for n, task in used.items() if isinstance(task, Prediction)}
        self.exercises = {n: task for n, task in used.items() if n not in self.predictions}

    def __repr__(self) -> str:
        return "<the lesson's summary: call it, as in tutor.summary()>"

    def __call__(self) -> "Report":
        return Report(self, self.record)

    @property
    def record(self) -> Record:
        """What has been done so far, in this kernel and before it."""
        return self._live.recall()


def _is_task(thing: object) -> bool:
    if isinstance(thing, type | ModuleType):
        return False
    return isinstance(thing, Prediction) or callable(getattr(thing, "check", None))


@dataclass(frozen=True)
class _Line:
    name: str
    mark: str
    colour: str
    subject: str
    outcome: str


@dataclass(frozen=True, repr=False)
class Report:
    """A summary as it is shown. The course's JupyterLab renews it whenever the record changes."""

    summary: Summary
    record: Record

    def __repr__(self) -> str:
        return self._repr_mimebundle_()["text/plain"]

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        heading, sections = self._contents()
        lines = (f"{line.subject} {line.outcome}" for part in sections.values() for line in part)
        body = "".join(_section(title, part) for title, part in sections.items() if part)
        return {
            "text/plain": "\n".join([f"Where you stand. {heading}", *lines]),
            "text/html": f'<div class="potts-summary" style="border-left: 4px solid {NEUTRAL}; '
            f"max-width: 52em; background: {NEUTRAL}14; padding: 0.6em 0.9em; margin: 0.3em 0; "
            f'line-height: 1.5"><strong>Where you stand.</strong> {escape(heading)}{body}'
            f"{_progress_link()}</div>",
        }

    def _contents(self) -> tuple[str, dict[str, list[_Line]]]:
        record, summary = self.record, self.summary
        page = outline(front_end.this_notebook() or {"cells": []})
        places = page.predictions | page.exercises
        # The notebook decides where it can be read, as an older copy may ask other questions.
        used = {name: summary._tasks[name] for name in places if name in summary._tasks}
        used = used or summary.predictions | summary.exercises
        asked = {name: task for name, task in used.items() if isinstance(task, Prediction)}
        tasks = [name for name in used if name not in asked]
        lines = [_prediction(p, record.choices.get(name)) for name, p in asked.items()]
        lines += [_exercise(name, places.get(name), record.checks.get(name)) for name in tasks]
        sections: dict[str, list[_Line]] = {"Predictions": [], "Exercises": [], _FURTHER: []}
        for line in lines:
            kind = "Predictions" if line.name in asked else "Exercises"
            is_optional = line.name in places and places[line.name].optional
            sections[_FURTHER if is_optional else kind].append(line)

        made = [record.choices[name] for name in asked if name in record.choices]
        done = sum(name in record.checks and record.checks[name].done for name in tasks)
        right = f" ({sum(choice.right for choice in made)} right at the first try)" if made else ""
        left = len(asked) + len(tasks) - len(made) - done
        if not left:
            rest = "Nothing is left."
        elif left == sum(line.mark == _OPEN for line in sections[_FURTHER]):
            rest = "The core is finished, and the rest is optional."
        else:
            rest = f"That leaves {left}, marked {_OPEN} below."
        counts = f"Predictions made: {len(made)} of {len(asked)}{right}. "
        return f"{counts}Exercises done: {done} of {len(tasks)}. {rest}", sections


def _prediction(prediction: Prediction, choice: Choice | None) -> _Line:
    name = prediction.name
    if choice is None:
        return _Line(name, _OPEN, _GREY, prediction.question, "Not answered yet.")
    if choice.right:
        outcome = f"You chose “{choice.option}”, which is right."
        return _Line(name, "✓", RIGHT, choice.question, outcome)
    outcome = f"You chose “{choice.option}”. The answer is “{prediction.answer}”."
    return _Line(name, "✗", WRONG, choice.question, outcome)


def _exercise(name: str, place: Place | None, check: Check | None) -> _Line:
    # A heading's formulas would show as source here, so their dollar signs are dropped.
    subject = place.heading.replace("$", "") if place and place.heading else f"`{name}`"
    if check is None:
        return _Line(name, _OPEN, _GREY, subject, "Not attempted yet.")
    met = f" Mistakes on the way: {'; '.join(check.mistakes)}." if check.mistakes else ""
    if not check.done:
        return _Line(name, _OPEN, WRONG, subject, f"Tried, and not passed yet.{met}")
    if not check.passed:
        return _Line(name, "✓", NEUTRAL, subject, f"Recorded, to be marked later.{met}")
    since = "" if check.latest == "correct" else " Your latest version does not pass."
    return _Line(name, "✓", RIGHT, subject, f"Passed.{since}{met}")


def _section(title: str, lines: list[_Line]) -> str:
    def row(line: _Line) -> str:
        is_linked = line.mark == _OPEN and front_end.request_note()  # the extension follows these
        link = f' <a href="#potts-{line.name}">Go there</a>' if is_linked else ""
        return (
            f'<div style="display: flex; margin-top: 0.4em"><span style="color: {line.colour}; '
            f'min-width: 1.5em; font-weight: bold">{line.mark}</span><span>'
            f"{text_to_html(line.subject)}<br><em>{text_to_html(line.outcome)}</em>{link}"
            "</span></div>"
        )

    rows = "".join(map(row, lines))
    return f'<div style="margin-top: 0.8em"><strong>{title}</strong>{rows}</div>'


def _progress_link() -> str:
    path = front_end.notebook_path()
    if path is None or not (path.parent.parent / PROGRESS_PAGE).is_file():
        return ""
    link = f'<a href="../{PROGRESS_PAGE}">Your progress through the course</a>'
    return f'<div style="margin-top: 0.8em">{link}</div>'
