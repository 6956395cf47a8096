"""The last cell of a lab: what is ready, what is still missing, and which file to hand in."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import Any, Literal

from utils.identity import course_key, plain_id

from . import front_end
from .card import NEUTRAL, RIGHT, WRONG, text_to_html
from .marks import BLANK_ANSWER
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
        tasks, notebook = self.summary.exercises, front_end.this_notebook()
        steps = (_step_item(title, last_shown(tasks[name])) for name, title in self.steps.items())
        written = (_written_item(title, name, notebook) for name, title in self.written.items())
        path = front_end.notebook_path()
        file = path.name if path else f"{self.summary.lesson}.ipynb"
        return Checklist((*first, *steps, *written), file)


def id_item(student_id: object) -> Item:
    """Return the line about the id of a lab that gives each student a problem of their own."""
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


def _written_item(title: str, grade_id: str, notebook: dict[str, Any] | None) -> Item:
    if notebook is None:
        return Item(title, "unknown", "This check cannot see the notebook's text. Look yourself.")
    texts = [
        "".join(cell.get("source", ""))
        for cell in notebook.get("cells", [])
        if cell.get("metadata", {}).get("nbgrader", {}).get("grade_id") == grade_id
    ]
    if not texts:
        return Item(title, "unknown", "Its cell is gone. Make sure that your answer is there.")
    if words := len(" ".join(texts).replace(BLANK_ANSWER, "").split()):
        return Item(title, "ready", f"{words} word{'s' * (words != 1)}.")
    stale = "" if front_end.request_note() else " If you have written it, save and run this again."
    return Item(title, "missing", f"Still blank. Click its cell and press Enter to write.{stale}")
