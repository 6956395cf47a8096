"""The last cell of a lesson: what was predicted, what has passed, and what is left."""

import sys
from collections.abc import Collection
from dataclasses import dataclass
from html import escape
from types import ModuleType

from . import front_end
from .card import NEUTRAL, RIGHT, WRONG, text_to_html
from .edition import Edition, Task, as_given, edition_of
from .live_record import LiveRecord, enrol
from .notebook_copy import Cell, NotebookCopy, read_cells
from .prediction import Prediction
from .record import PROGRESS_PAGE, Check, Choice, Record

_GREY, _OPEN, _BROKEN, _FURTHER = "#888888", "○", "!", "Going further"
_SECTIONS = {"prediction": "Predictions", "exercise": "Exercises", "written": "Written answers"}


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

    def open_copy(self, record: Record) -> NotebookCopy | None:
        """Return the lesson's notebook that is open on this kernel, if it can be seen."""
        notebook = front_end.this_notebook()
        edition = edition_of(notebook) if notebook else None
        if notebook is None or edition is None or edition.lesson != self.lesson:
            return None
        return NotebookCopy(edition, read_cells(notebook), record)

    def _assumed_copy(self, record: Record) -> NotebookCopy:
        """Where no notebook can be seen, it is taken to hold each of the file's tasks."""
        tasks = [Task("prediction", name, "") for name in self.predictions]
        tasks += [Task("exercise", name, f"`{name}`") for name in self.exercises]
        cells = [Cell("code", f"tutor.{t.name}.ask, tutor.{t.name}.check") for t in tasks]
        return NotebookCopy(Edition("", "", self.lesson, "", tuple(tasks)), cells, record)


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
    to_paste: str = ""  # the cell of a task that is missing


@dataclass(frozen=True, repr=False)
class Report:
    """A summary as it is shown. The course's JupyterLab renews it whenever the record changes."""

    summary: Summary
    record: Record

    def __repr__(self) -> str:
        return self._repr_mimebundle_()["text/plain"]

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        heading, sections = self._contents()
        lines = (
            f"{line.subject} {line.outcome}\n{line.to_paste}".rstrip()
            for part in sections.values()
            for line in part
        )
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
        copy = summary.open_copy(record) or summary._assumed_copy(record)
        edition, tasks = copy.edition, [t for t in copy.edition.tasks if t.kind in _SECTIONS]
        sections: dict[str, list[_Line]] = {title: [] for title in (*_SECTIONS.values(), _FURTHER)}
        for task in tasks:
            title = _FURTHER if task.optional else _SECTIONS[task.kind]
            sections[title].append(self._line(task, copy))

        made = [record.choices[name] for name in edition.predictions if name in record.choices]
        done = sum(map(copy.is_done, edition.exercises.values()))
        right = f" ({sum(choice.right for choice in made)} right at the first try)" if made else ""
        left = [task for task in tasks if not copy.is_done(task)]
        if not all(task.optional for task in left):
            rest = f"That leaves {len(left)}, marked {_OPEN} below."
        elif any(map(copy.is_broken, tasks)):
            rest = f"But what is marked {_BROKEN} below no longer passes."
        else:
            rest = "The core is finished, and the rest is optional." if left else "Nothing is left."
        counts = f"Predictions made: {len(made)} of {len(edition.predictions)}{right}. "
        return f"{counts}Exercises done: {done} of {len(edition.exercises)}. {rest}", sections

    def _line(self, task: Task, copy: NotebookCopy) -> _Line:
        name, thing = task.name, self.summary._tasks.get(task.name)
        if task.kind == "written":
            if copy.is_done(task):
                return _Line(name, "✓", NEUTRAL, task.title, "Written, to be marked later.")
            return _Line(name, _OPEN, _GREY, task.title, "Still blank.")
        if isinstance(thing, Prediction):
            line = _prediction(thing, self.record.choices.get(name))
        else:
            line = _exercise(task, self.record.checks.get(name), copy.is_broken(task))
        if copy.holds(task) or copy.is_done(task):
            return line
        gone = "It is missing from this notebook. To get it back, paste this into a new code cell:"
        return _Line(name, _OPEN, WRONG, line.subject, gone, as_given(copy.edition, task))


def _prediction(prediction: Prediction, choice: Choice | None) -> _Line:
    name = prediction.name
    if choice is None:
        return _Line(name, _OPEN, _GREY, prediction.question, "Not answered yet.")
    if choice.right:
        outcome = f"You chose “{choice.option}”, which is right."
        return _Line(name, "✓", RIGHT, choice.question, outcome)
    outcome = f"You chose “{choice.option}”. The answer is “{prediction.answer}”."
    return _Line(name, "✗", WRONG, choice.question, outcome)


def _exercise(task: Task, check: Check | None, is_broken: bool) -> _Line:
    name, subject = task.name, task.title
    if check is None:
        return _Line(name, _OPEN, _GREY, subject, "Not attempted yet.")
    met = f" Mistakes on the way: {'; '.join(check.mistakes)}." if check.mistakes else ""
    if not check.done:
        return _Line(name, _OPEN, WRONG, subject, f"Tried, and not passed yet.{met}")
    if not check.passed:
        return _Line(name, "✓", NEUTRAL, subject, f"Recorded, to be marked later.{met}")
    if is_broken:
        return _Line(name, _BROKEN, WRONG, subject, f"Passed once, but no longer does.{met}")
    return _Line(name, "✓", RIGHT, subject, f"Passed.{met}")


def _section(title: str, lines: list[_Line]) -> str:
    def row(line: _Line) -> str:
        # Only the extension follows these links.
        is_linked = line.mark in (_OPEN, _BROKEN) and front_end.request_note()
        link = f' <a href="#potts-{line.name}">Go there</a>' if is_linked else ""
        cell = f'<pre style="padding: 0.4em">{escape(line.to_paste)}</pre>'
        return (
            f'<div style="display: flex; margin-top: 0.4em"><span style="color: {line.colour}; '
            f'min-width: 1.5em; font-weight: bold">{line.mark}</span><span>'
            f"{text_to_html(line.subject)}<br><em>{text_to_html(line.outcome)}</em>"
            f"{cell if line.to_paste else link}</span></div>"
        )

    rows = "".join(map(row, lines))
    return f'<div style="margin-top: 0.8em"><strong>{title}</strong>{rows}</div>'


def _progress_link() -> str:
    path = front_end.notebook_path()
    if path is None or not (path.parent.parent / PROGRESS_PAGE).is_file():
        return ""
    link = f'<a href="../{PROGRESS_PAGE}">Your progress through the course</a>'
    return f'<div style="margin-top: 0.8em">{link}</div>'
