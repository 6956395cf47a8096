"""Checking a student's answer against the truth, and against the usual ways of missing it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from utils.validation import Seed, generator

from . import explain, paper, slips
from .answers import Answer, Call, Case, Unreadable, as_arrays, call, shapes, size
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
        which of them are right, and a lab's step gives each its share of the marks.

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

    def check(self, answer: Any, *, seed: Seed = 0) -> Verdict:
        """Compare an answer with the truth on random inputs. A bad answer never raises."""
        return noted(self, self.judge(answer, seed=seed))

    def judge(self, answer: Any, *, seed: Seed = 0) -> Verdict:
        """Return the verdict of `check`, without noting it in the student's record."""
        if answer is ...:
            return explain.failure(NotImplementedError())
        if self.inputs is None:
            return self._judge_value(answer)
        if not callable(answer):
            return Verdict("wrong", "Give the check the function itself: `check(f)`, not `f(...)`.")
        rng = generator(seed)
        cases = [*(self.inputs(rng) for _ in range(self.trials)), *self.examples]
        return self._judge_function(answer, Comparison(cases, self.canonical, self.tolerance))

    def replies(self) -> list[paper.Reply]:
        """For an exercise on paper, return every reply with the ranges of numbers that get it."""
        return paper.replies(as_arrays(self.truth), self.praise, self.mistakes, self.tolerance)

    def _judge_value(self, answer: Any) -> Verdict:
        truth = as_arrays(self.truth)
        try:
            found = as_arrays(answer, several=len(truth) > 1)
        except (NotImplementedError, Unreadable) as error:
            return explain.failure(error)
        if shapes(found) == shapes(truth):
            return next((r.verdict for r in self.replies() if r.fits(found)), paper.UNKNOWN)
        for mistake in self.mistakes:
            value = as_arrays(mistake.answer)
            if Comparison([()], None, self.tolerance).same(found, value, ()):
                return mistake.verdict()
        return Verdict("wrong", explain.wrong_shape(found, truth))

    def _judge_function(self, function: Callable[..., Any], comparison: Comparison) -> Verdict:
        cases = comparison.cases
        truths = [_trusted(call(self.truth, case)) for case in cases]
        wanted = [made.answer for made in truths]
        calls = [call(function, case, several=len(wanted[0]) > 1) for case in cases]
        found = [made.answer for made in calls]

        misses = comparison.misses(found, wanted)
        for other in self.alternatives if misses and any(found) else ():
            theirs = [_trusted(call(other, case)).answer for case in cases]
            if len(fewer := comparison.misses(found, theirs)) < len(misses):
                misses, wanted = fewer, theirs
        share = 1 - sum(k < self.trials for k in misses) / self.trials

        if raised := [k for k, made in enumerate(calls) if made.error]:
            k = self._simplest(raised, cases)
            verdict = explain.failure(calls[k].error or Exception(), share)
            if verdict.status != "error":
                return verdict
            shown = explain.the_input(function, cases[k]) if len(raised) < len(cases) else ""
            return replace(verdict, message=verdict.message + shown + explain.strays(function))

        changed = {k for made in calls for k in made.changed}
        changed -= {k for made in truths for k in made.changed}  # the task may be to change it
        warning = explain.changed_arguments(function, changed) if changed else ""
        places = slips.rounded_places(found, wanted, comparison) if misses else None
        if not misses or (places or 0) >= slips.ENOUGH_PLACES:
            if changed:
                harm = Mistake(None, f"The values are right. {warning}", 1.0, slips.CHANGED)
                return harm.verdict(1.0)
            note = f" You round to {places} decimals: better to round only when you print."
            return Verdict("correct", self.praise + note * bool(misses), 1.0)

        if mistake := self._known_mistake(found, comparison):
            return mistake.verdict(share)
        clues = explain.strays(function) + explain.ignored(function, self.truth)
        if slip := slips.general_slip(found, wanted, comparison):
            return replace(slip, message=slip.message + clues).verdict(share)
        k = self._simplest(misses, cases)
        simplest = found[k], wanted[k], cases[k]
        mine, right, case = self._illustrated(function, comparison) or simplest
        message = explain.wrong_values(mine, right, len(misses), len(cases))
        good = self._right_parts(found, wanted, comparison)
        if good:
            bad = next(n for n, name in enumerate(self.parts) if name not in good)
            values = explain.wrong_values([mine[bad]], [right[bad]], len(misses), len(cases))
            message = f"Right so far: {' and '.join(good)}. Now for {self.parts[bad]}. {values}"
        message += explain.the_input(function, case) + clues
        credit = len(good) / len(self.parts) if good else 0.0
        return Verdict("wrong", f"{message}\n{warning}".rstrip(), share, credit=credit)

    def _illustrated(
        self, function: Callable[..., Any], comparison: Comparison
    ) -> tuple[Answer, Answer, Case] | None:
        """Return the answer found, a right one and the illustration, if the two differ."""
        if (case := self.illustration) is None:
            return None
        right = _trusted(call(self.truth, case)).answer
        mine = call(function, case, several=len(right) > 1).answer
        return (mine, right, case) if mine and not comparison.same(mine, right, case) else None

    def _right_parts(
        self, found: list[Answer], wanted: list[Answer], comparison: Comparison
    ) -> list[str]:
        if any(len(answer) != len(self.parts) for answer in found):
            return []
        alone = replace(comparison, canonical=None)
        return [
            name
            for n, name in enumerate(self.parts)
            if not alone.misses([[a[n]] for a in found], [[a[n]] for a in wanted])
        ]

    def _known_mistake(self, found: list[Answer], comparison: Comparison) -> Mistake | None:
        """Return the mistake that gives these answers, on every input on which it runs."""
        for mistake in self.mistakes:
            calls = (call(mistake.answer, case) for case in comparison.cases)
            rows = zip(found, calls, comparison.cases, strict=True)
            agree = (comparison.same(x, made.answer, c) for x, made, c in rows if not made.error)
            if next(agree, False) and all(agree):
                return mistake
        return None

    def _simplest(self, places: list[int], cases: list[Case]) -> int:
        """Return the first of the examples among these cases, or else the smallest case."""
        examples = [k for k in places if k >= self.trials]
        return examples[0] if examples else min(places, key=lambda k: size(cases[k]))


def _trusted(made: Call) -> Call:
    """An error in the exercise's own right answer is a fault of the course, and must show."""
    if made.error:
        raise made.error
    return made
