"""The steps of a lab: tasks that carry marks, and that the student must do themselves."""

import io
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from utils.identity import personal_seed

from .exercise import Exercise, Verdict
from .live_record import noted
from .marks import Marks, marks_for


@dataclass(frozen=True, repr=False)
class Step:
    """An exercise worth `points`.

    off_limits: the functions of `utils` that would do the student's work for them. The exercise's
        own truth and mistakes are always off limits.

    >>> half = Exercise(lambda x: x / 2, "Yes.", (), inputs=lambda rng: (rng.random(),))
    >>> marks = Step(half, points=3).grade(lambda x: round(x / 2, 2))
    >>> marks, marks.mistake
    (1.5, 'rounded the result')
    """

    exercise: Exercise
    points: float
    off_limits: tuple[Callable[..., Any], ...] = ()

    def __repr__(self) -> str:
        return "<a step of a lab: call its .check(your_answer)>"

    def check(self, answer: Any) -> Verdict:
        """The visible check. A bad answer never raises."""
        return _shown(self, self.exercise.assess(answer, off_limits=self.off_limits)[0])

    def grade(self, answer: Any) -> Marks:
        """Return the marks, from the visible check's inputs and as many fresh ones.

        Each part of the answer earns the credit that it reaches on half the fresh inputs. So a rare
        case that the student was never shown costs nothing, and a table of the visible answers
        earns nothing. A failure that the visible check did show costs at most half. Since no credit
        on one input can lower the total, an answer that is nearer to the truth never earns less.
        """
        assess = partial(self.exercise.assess, answer, off_limits=self.off_limits)
        # nbgrader gives nothing to a cell that writes to stderr.
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            unseen, fresh = assess(seed=personal_seed("anyone", "fresh inputs"))
            verdict, seen = assess()
        if fresh is None or seen is None:  # no function of the student's own was given
            verdict = verdict if seen is None else unseen
            return marks_for(verdict, verdict.score or verdict.credit, self.points)
        usual = np.quantile(fresh.credits[: self.exercise.trials], 0.5, axis=0, method="higher")
        shares = np.minimum(usual, np.maximum(0.5, seen.credits.min(axis=0)))
        marks = marks_for(verdict, float(shares.mean()), self.points)
        if verdict.status == "correct" and marks < self.points:
            marks.reason = "This passes the visible check, but fails on most other inputs."
        if self.exercise.parts:
            each = self.points / len(shares)
            what = ", ".join(
                f"{name} ({share * each:g}{'' if share == 1 else f' of {each:g}, as nearly right'})"
                for share, name in zip(shares, self.exercise.parts, strict=True)
                if share
            )
        elif usual.min() == 1:
            what = "being right on most inputs"
        else:
            what = "a method that is right but for one slip"
        return _with_credit(marks, what)


@dataclass(frozen=True, repr=False)
class OpenStep:
    """A step with many right answers, or none that may be shown. `judge` gives its verdict.

    part_mark: what a wrong answer has achieved, if its verdict gives it some `credit`.

    >>> even = OpenStep(lambda n: Verdict("wrong" if n % 2 else "correct", "Halve it."), points=2)
    >>> even.grade(4), even.grade(5), even.grade(5).reason
    (2.0, 0.0, 'Not yet. Halve it.')
    """

    judge: Callable[..., Verdict]
    points: float
    part_mark: str = "the part that is right"

    def __repr__(self) -> str:
        return "<a step of a lab: call its .check(your_answer)>"

    def check(self, *answer: Any) -> Verdict:
        """The visible check."""
        return _shown(self, self.judge(*answer))

    def grade(self, *answer: Any, evidence: Callable[[], str] = str) -> Marks:
        """Return all the points for a correct answer, and otherwise its verdict's `credit`."""
        verdict = self.judge(*answer)
        marks = marks_for(verdict, verdict.score or verdict.credit, self.points, evidence)
        return _with_credit(marks, self.part_mark)


def _with_credit(marks: Marks, what: str) -> Marks:
    if marks and marks.reason:
        marks.reason += f"\nThe part mark is for {what}."
    return marks


def last_shown(step: object) -> Verdict | None:
    """Return what the step's check last said, since this kernel started."""
    return vars(step).get("_last_shown")


def _shown(step: object, verdict: Verdict) -> Verdict:
    vars(step)["_last_shown"] = verdict  # a step is frozen
    return noted(step, verdict)
