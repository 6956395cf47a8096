"""The steps of a lab: tasks that carry marks, and that the student must do themselves."""

import inspect
import io
import sys
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import wraps
from types import CodeType, FrameType
from typing import Any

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
        return _shown(self, self._verdict(answer, seed=0))

    def grade(self, answer: Any) -> Marks:
        """Return the marks, from the visible check's inputs and as many fresh ones.

        An answer that passed the visible check keeps its marks if it is right on half the fresh
        inputs: a rare case that the student was never shown costs nothing, and a table of the
        visible answers earns nothing. A known mistake earns its `credit`, and any other answer
        that is right on half the fresh inputs earns half.
        """
        # nbgrader gives nothing to a cell that writes to stderr.
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            fresh = self._verdict(answer, seed=personal_seed("anyone", "fresh inputs"))
            seen = self._verdict(answer, seed=0)
        if fresh.share < 0.5:
            credit = fresh.credit
        else:
            credit = 1.0 if seen.status == "correct" else max(0.5, seen.credit)
        marks = marks_for(seen, credit, self.points)
        if seen.status == "correct" and credit < 1:
            marks.reason = "This passes the visible check, but fails on most other inputs."
        return marks

    def _verdict(self, answer: Any, seed: int) -> Verdict:
        if not callable(answer):
            return self.exercise.judge(answer, seed=seed)
        banned, borrowed = self._banned(), []

        def notice(frame: FrameType, event: str, _: object) -> None:
            if event == "call" and frame.f_code in banned:
                borrowed.append(frame.f_code.co_name)

        # Watching the calls, rather than reading the source, sees through aliases and wrappers.
        @wraps(answer)
        def watched(*arguments: Any) -> Any:
            before = sys.getprofile()
            sys.setprofile(notice)
            try:
                return answer(*arguments)
            finally:
                sys.setprofile(before)

        verdict = self.exercise.judge(watched, seed=seed)
        if borrowed:
            return Verdict(
                "wrong",
                f"This calls the course's own `{borrowed[0]}`, which earns no marks here. "
                "Write the calculation out yourself.",
            )
        return verdict

    def _banned(self) -> set[CodeType]:
        mistakes = (mistake.answer for mistake in self.exercise.mistakes)
        right = (self.exercise.truth, *self.exercise.alternatives)
        functions = map(inspect.unwrap, (*right, *mistakes, *self.off_limits))
        return {function.__code__ for function in functions if hasattr(function, "__code__")}


@dataclass(frozen=True, repr=False)
class OpenStep:
    """A step with many right answers, or none that may be shown. `judge` gives its verdict.

    >>> even = OpenStep(lambda n: Verdict("wrong" if n % 2 else "correct", "Halve it."), points=2)
    >>> even.grade(4), even.grade(5), even.grade(5).reason
    (2.0, 0.0, 'Not yet. Halve it.')
    """

    judge: Callable[..., Verdict]
    points: float

    def __repr__(self) -> str:
        return "<a step of a lab: call its .check(your_answer)>"

    def check(self, *answer: Any) -> Verdict:
        """The visible check."""
        return _shown(self, self.judge(*answer))

    def grade(self, *answer: Any, evidence: Callable[[], str] = str) -> Marks:
        """Return all the points for a correct answer, and otherwise its verdict's `credit`."""
        verdict = self.judge(*answer)
        return marks_for(verdict, verdict.score or verdict.credit, self.points, evidence)


def last_shown(step: object) -> Verdict | None:
    """Return what the step's check last said, since this kernel started."""
    return vars(step).get("_last_shown")


def _shown(step: object, verdict: Verdict) -> Verdict:
    vars(step)["_last_shown"] = verdict  # a step is frozen
    return noted(step, verdict)
