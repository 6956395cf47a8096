"""The last cell of a lab: what is ready, what is still missing, and which file to hand in.

A kernel remembers cells that have since been changed or deleted, and a marker has only the file.
So "Ready" needs more than passed checks: this kernel must have run the code above the check just as
it stands, from the top, and the file must be saved. The checks then saw what a marker will see.
"""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Literal

from IPython import get_ipython

from utils.identity import course_key, plain_id

from . import front_end
from .card import NEUTRAL, RIGHT, WRONG, text_to_html
from .edition import Task
from .notebook_copy import Cell, NotebookCopy, read_cells, typed_ids
from .prose import ELSEWHERE, is_prose
from .step import last_shown
from .summary import Summary
from .verdict import Verdict

EXAMPLE_ID = "example"

State = Literal["ready", "missing", "unknown"]
_LOOKS = {"ready": ("✓", RIGHT), "missing": ("✗", WRONG), "unknown": ("?", NEUTRAL)}


@dataclass(frozen=True)
class Item:
    """One line of the check."""

    subject: str
    state: State
    remark: str


@dataclass(frozen=True, repr=False)
class Checklist:
    """The check as it is shown."""

    items: tuple[Item, ...]
    file: str

    @property
    def heading(self) -> str:
        states = [item.state for item in self.items]
        if missing := states.count("missing"):
            verb = "needs" if missing == 1 else "need"
            return f"Not ready yet: {missing} of these {len(states)} {verb} more work."
        return "Ready, as far as this check can see." if "unknown" in states else "Ready."

    @property
    def advice(self) -> str:
        return (
            f"Save the notebook, and hand in the one file `{self.file}`. Whatever is finished "
            "earns its marks, even if the rest is not."
        )

    def __repr__(self) -> str:
        lines = (f"{_LOOKS[item.state][0]} {item.subject}: {item.remark}" for item in self.items)
        return "\n".join([self.heading, *lines, self.advice])

    def _repr_html_(self) -> str:
        colour = WRONG if any(item.state == "missing" for item in self.items) else RIGHT
        rows = "".join(
            f'<span style="color: {_LOOKS[item.state][1]}; font-weight: bold">'
            f"{_LOOKS[item.state][0]}</span><span>{text_to_html(item.subject)}</span>"
            f"<span>{text_to_html(item.remark)}</span>"
            for item in self.items
        )
        return (
            f'<div class="potts-hand-in" style="border-left: 4px solid {colour}; max-width: 52em; '
            f'background: {colour}14; padding: 0.6em 0.9em; margin: 0.3em 0; line-height: 1.5">'
            f"<strong>{escape(self.heading)}</strong>"
            '<div style="display: grid; grid-template-columns: auto auto 1fr; gap: 0.2em 1em; '
            f'margin: 0.6em 0">{rows}</div>{text_to_html(self.advice)}</div>'
        )


@dataclass(frozen=True, repr=False)
class HandIn:
    """A lab's hand-in check. Call it for the `Checklist`.

    steps: the name of each step in the lab's file of exercises, and what the notebook calls it.
    written: the grade id of each written answer, and what the notebook calls it.
        Both serve only where the notebook cannot be seen. Otherwise its edition says what it asks.

    >>> from potts_course.exercises import recovery as tutor
    >>> check = HandIn(tutor.summary, steps={}, written={})
    >>> check(id_item(" Example")).heading
    'Not ready yet: 1 of these 1 needs more work.'
    """

    summary: Summary
    steps: Mapping[str, str]
    written: Mapping[str, str]

    def __repr__(self) -> str:
        return "<the lab's hand-in check: call it>"

    def __call__(self, *first: Item) -> Checklist:
        """Any items of the lab's own go before the steps."""
        copy, path = self.summary.open_copy(self.summary.record), front_end.notebook_path()
        if copy is None or path is None:
            unseen = "This check cannot see the notebook's text. Look yourself."
            steps = [_step_item(title, self._shown(name)) for name, title in self.steps.items()]
            written = [Item(title, "unknown", unseen) for title in self.written.values()]
            file = str(path.resolve()) if path else f"{self.summary.lesson}.ipynb"
            return Checklist((*first, *steps, *written), file)
        is_fresh = _is_fresh_run(copy)
        steps = [self._step(task, copy, is_fresh) for task in copy.edition.exercises.values()]
        written = [_written_item(task, copy) for task in copy.edition.written.values()]
        items = (*first, *steps, *written, _file_item(copy, path, is_fresh))
        return Checklist(items, str(path.resolve()))

    def _shown(self, name: str) -> Verdict | None:
        return last_shown(self.summary._tasks.get(name, self))

    def _step(self, task: Task, copy: NotebookCopy, is_fresh: bool) -> Item:
        # Marks go to the names in the line that was given, so its verdict must be the last.
        code, call = ("".join(text.split()) for text in (copy.code, task.call.partition("#")[0]))
        if not code[code.rfind(f"tutor.{task.name}.check(") :].startswith(call):
            cure = f"End your answer with `{task.call}`, since marks go to the names in that line."
            return Item(task.title, "missing", cure)
        if not copy.parses(task):
            return Item(task.title, "missing", "Its cell has a syntax error. Run it to see where.")
        if names := copy.changed_below(task):
            cure = "and the last version is marked. Give that one another name, or check it too."
            return Item(task.title, "missing", f"`{names[0]}` is changed further down, {cure}")
        verdict = self._shown(task.name)
        item = _step_item(task.title, verdict)
        if item.state == "ready" and not is_fresh:
            return Item(task.title, "unknown", "Passed when it was last checked.")
        if verdict and verdict.status == "correct" and task.points:
            return Item(task.title, "ready", f"Passes its check, for {task.points:g} points.")
        return item


def id_item(student_id: object) -> Item:
    """Return the line about the id of a lab that gives each student a problem of their own.

    A marker reads the id from the page, so every id there must be the one that the cells ran with.
    """
    if notebook := front_end.this_notebook():
        typed = typed_ids(cell.source for cell in read_cells(notebook) if cell.kind == "code")
        if set(map(plain_id, typed)) != {plain_id(str(student_id))}:
            says = " and ".join(f"`{text}`" for text in typed) or "no id in plain quotes"
            cure = "Type yours once, between the quotes at the top, and run all the cells."
            return Item(
                "Your id", "missing", f"Python has `{student_id}`, and the page has {says}. {cure}"
            )
    if plain_id(str(student_id)) == EXAMPLE_ID:
        return Item(
            "Your id",
            "missing",
            f"It is still `{student_id}`. Type your own at the top and run all the cells: your "
            "problem will change, and marks are given on your own.",
        )
    key = "with a class key" if course_key() else "with no class key"
    return Item("Your id", "ready", f"`{student_id}`, {key}. Is it spelt as on your class list?")


def _step_item(title: str, verdict: Verdict | None) -> Item:
    """A pass in an earlier kernel does not count: the cell may have been changed since."""
    if verdict is None:
        return Item(title, "missing", "Its cell has not been run, or it stopped before its check.")
    if verdict.status == "not attempted":
        return Item(title, "missing", "Not attempted.")
    if verdict.status == "correct":
        return Item(title, "ready", "Passes its check.")
    if verdict.status == "recorded":
        return Item(title, "ready" if verdict.share == 1 else "missing", verdict.message)
    return Item(title, "missing", "Does not pass yet. Its cell says why.")


def _written_item(task: Task, copy: NotebookCopy) -> Item:
    if words := len(copy.answers[task.name].split()):
        return Item(task.title, "ready", f"{words} word{'' if words == 1 else 's'}.")
    if copy.holds(task):
        return Item(task.title, "missing", "Still blank. Click its cell and press Enter to write.")
    if copy.answers[ELSEWHERE]:
        return Item(task.title, "unknown", "Its cell is gone. The marker gets your other text.")
    return Item(task.title, "missing", "Its cell is gone. Write in a new Markdown cell there.")


def _file_item(copy: NotebookCopy, path: Path, is_fresh: bool) -> Item:
    """Say whether the saved file, by itself, does what the other lines report."""
    subject = "The saved file"
    saved = read_cells(front_end.saved_notebook() or {"cells": []})
    if not is_fresh:
        return Item(
            subject,
            "missing",
            "A marker runs it afresh from the top. To see what they will get, save, and choose "
            "Kernel → Restart Kernel and Run All Cells.",
        )
    is_saved = [(c.kind, c.source) for c in saved] == [(c.kind, c.source) for c in copy.cells]
    if not is_saved and not front_end.saves_itself():
        return Item(subject, "missing", "It lacks your latest changes. Save, and run this again.")
    for name in (file.stem for file in path.parent.glob("*.py")):
        file = getattr(sys.modules.get(name), "__file__", None)
        if file and Path(file).resolve().parent == path.resolve().parent:
            cure = f"It imports `{name}.py`, which is not handed in. Move that code into a cell."
            return Item(subject, "missing", cure)
    return Item(subject, "ready", "It holds the code that has just run from the top.")


def _is_fresh_run(copy: NotebookCopy) -> bool:
    """Whether this kernel ran each cell above the running one once, in order, and none since."""

    def acting(sources: list[str]) -> list[list[str]]:
        code = (source for source in sources if not is_prose(Cell("code", source)))
        return [source.strip().splitlines() for source in code]

    history = acting(_history())
    page = acting([cell.source for cell in copy.cells if cell.kind == "code"])
    if not history or history[-1] not in page:
        return False
    here = page.index(history[-1])
    return history[:here] == page[:here] and all(cell in page[here:] for cell in history[here:])


def _history() -> list[str]:
    manager = getattr(get_ipython(), "history_manager", None)
    return list(manager.input_hist_raw) if manager else []
