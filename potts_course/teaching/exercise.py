"""Checking a student's answer against the truth, and against the usual ways of missing it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from utils.validation import Seed

from . import borrowing, explain, paper
from .answers import Case, Unreadable, as_arrays, shapes
from .attempt import Attempt
from .comparison import Comparison
from .live_record import noted
from .verdict import Mistake, Verdict

__all__ = ["Exercise", "Mistake", "Verdict"]


@dataclass(frozen=True, repr=False)
class Exercise:
    """A task with a known answer.

    truth: the right function; or, for an exercise on paper, the right value.
    praise: what the student has just established.
    inputs: draws one tuple of arguments from a random generator. None for an exercise on paper.
    canonical: `canonical(answer, *arguments)` maps equivalent answers of a function (another
        gauge, a rescaled A and U) to the same arrays. It is given answers of the right shape only.
    tolerance: for a function, both relative and absolute. On paper it is relative, and needed only
        for an estimate: the truth is always accepted rounded to three figures or more.
    alternatives: other functions that are as right as the truth, such as another estimator.
    examples: tuples of arguments that are always tried, and are the first to be shown when they
        fail. Give one that can be worked by hand, and any edge case that chance would miss.
    illustration: arguments that are shown when a wrong answer fails on them too, but that never
        fail an answer themselves. It is for a case so small that right methods may disagree on it.
    parts: the names of the results, for a function that returns several. The check then says
        which of them are right, and a lab's step marks each apart. It excludes `canonical`.

    >>> mean = Exercise(np.mean, "Yes.", (), inputs=lambda rng: (rng.random(4),))
    >>> mean.check(lambda x: sum(x) / len(x))
    Correct. Yes.
    >>> mean.check(lambda x: -np.mean(x)).mistake
    'reversed the sign'
    >>> [Exercise(27 / 28, "Yes.", ()).check(x).status for x in (0.964, 26 / 27)]
    ['correct', 'wrong']
    """

    truth: Any
    praise: str
    mistakes: tuple[Mistake, ...]
    inputs: Callable[[np.random.Generator], Case] | None = None
    canonical: Callable[..., Any] | None = None
    tolerance: float = 1e-6
    trials: int = 12
    alternatives: tuple[Callable[..., Any], ...] = ()
    examples: tuple[Case, ...] = ()
    illustration: Case | None = None
    parts: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return "<an exercise: call its .check(your_answer)>"

    def __post_init__(self) -> None:
        if self.inputs is None:  # a value that no student can hold unless they took it from here
            own = (*self.truth,) if isinstance(self.truth, tuple) else np.array(self.truth)
            vars(self)["truth"] = own

    def check(self, answer: Any, *, seed: Seed = 0) -> Verdict:
        """Judge a student's answer, and note it in their record. A bad answer never raises."""
        return noted(self, self.assess(answer, seed=seed)[0])

    def judge(self, answer: Any, *, seed: Seed = 0) -> Verdict:
        """Compare an answer with the truth. Unlike `check`, this does not ask whose work it is."""
        if answer is ...:
            return explain.failure(NotImplementedError())
        if self.inputs is None:
            return self._judge_value(answer)
        if not callable(answer):
            return Verdict("wrong", "Give the check the function itself: `check(f)`, not `f(...)`.")
        return Attempt.of(self, answer, seed).verdict()

    def assess(
        self, answer: Any, *, seed: Seed = 0, off_limits: tuple[Callable[..., Any], ...] = ()
    ) -> tuple[Verdict, Attempt | None]:
        """Return the verdict that counts, in homework and in labs, and the attempt behind it.

        The course's own answer earns nothing, under any name and inside any wrapper. Nor do the
        functions that stand for its mistakes, or those that are `off_limits`.
        """
        if self.inputs is None and answer is self.truth:
            return borrowing.refusal("answer"), None
        if self.inputs is None or not callable(answer):
            return self.judge(answer), None
        ours = (self.truth, *self.alternatives, *(m.answer for m in self.mistakes), *off_limits)
        watched, borrowed = borrowing.watch(answer, ours)
        attempt = Attempt.of(self, watched, seed)
        return (borrowing.refusal(borrowed[0]), None) if borrowed else (attempt.verdict(), attempt)

    def replies(self) -> list[paper.Reply]:
        """For an exercise on paper, return every reply with the ranges of numbers that get it."""
        return paper.replies(as_arrays(self.truth), self.praise, self.mistakes, self.tolerance)

    def _judge_value(self, answer: Any) -> Verdict:
        truth = as_arrays(self.truth)
        try:
            found = as_arrays(answer, like=truth)
        except (NotImplementedError, Unreadable) as error:
            return explain.failure(error)
        if shapes(found) == shapes(truth):
            return next((r.verdict for r in self.replies() if r.fits(found)), paper.UNKNOWN)
        for mistake in self.mistakes:
            value = as_arrays(mistake.answer)
            if Comparison([()], None, self.tolerance).same(found, value, ()):
                return mistake.verdict()
        return Verdict("wrong", explain.wrong_shape(found, truth))
