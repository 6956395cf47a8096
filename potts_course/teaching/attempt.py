"""A student's function, run on the inputs of one check: what to tell them, and what it earns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from utils.validation import Array, Seed, generator

from . import explain, slips
from .answers import Answer, Call, Case, call, size
from .comparison import Comparison
from .verdict import Mistake, Verdict

if TYPE_CHECKING:
    from .exercise import Exercise


@dataclass(frozen=True)
class Attempt:
    """The calls of a function, beside those of the right answer that it is nearest to.

    The exercise's random inputs come first, and its examples after them.
    """

    exercise: "Exercise"
    function: Callable[..., Any]
    comparison: Comparison
    calls: list[Call]
    truths: list[Call]
    _mistaken: dict[tuple[int, int], Answer] = field(default_factory=dict)

    @classmethod
    def of(cls, exercise: "Exercise", function: Callable[..., Any], seed: Seed) -> Self:
        assert exercise.inputs, "an exercise on paper has no function to run"
        rng = generator(seed)
        cases = [*(exercise.inputs(rng) for _ in range(exercise.trials)), *exercise.examples]
        comparison = Comparison(cases, exercise.canonical, exercise.tolerance)
        truths = [_trusted(exercise.truth, case) for case in cases]
        calls = [call(function, case, t.answer) for case, t in zip(cases, truths, strict=True)]
        best = cls(exercise, function, comparison, calls, truths)
        for other in exercise.alternatives if best.misses and any(best.found) else ():
            rival = replace(best, truths=[_trusted(other, case) for case in cases])
            best = min(best, rival, key=cls._parts_missed)
        return best

    @cached_property
    def found(self) -> list[Answer]:
        return [made.answer for made in self.calls]

    @cached_property
    def wanted(self) -> list[Answer]:
        return [made.answer for made in self.truths]

    @cached_property
    def misses(self) -> list[int]:
        return self.comparison.misses(self.found, self.wanted)

    @cached_property
    def credits(self) -> Array:
        """Return what each part earns on each input, shape (inputs, parts).

        That is 1 if it is right, the credit of a mistake or slip that explains it, and else 0.
        """
        return np.column_stack([self._credits(n) for n in range(len(self.exercise.parts) or 1)])

    def _credits(self, n: int) -> Array:
        found, wanted = self._part(self.found, n), self._part(self.wanted, n)
        # Some slips show only over many inputs, and some spoil only a few.
        credits = np.full(len(found), slips.credit(found, wanted, self.comparison))
        for k in np.flatnonzero(credits < 1).tolist():
            case = self.comparison.cases[k]
            alone = replace(self.comparison, cases=[case])
            credits[k] = max(credits[k], slips.credit([found[k]], [wanted[k]], alone))
            for m, mistake in enumerate(self.exercise.mistakes):
                if found[k] and mistake.credit > credits[k]:
                    [theirs] = self._part([self._answer_of(m, k)], n)
                    if alone.same(found[k], theirs, case):
                        credits[k] = mistake.credit
        return credits

    def verdict(self) -> Verdict:
        cases, trials = self.comparison.cases, self.exercise.trials
        share = 1 - sum(k < trials for k in self.misses) / trials
        if raised := [k for k, made in enumerate(self.calls) if made.error]:
            k = self._simplest(raised)
            verdict = explain.failure(self.calls[k].error or Exception(), share, self.function)
            if verdict.status != "error":
                return verdict
            shown = explain.the_input(self.function, cases[k]) if len(raised) < len(cases) else ""
            return replace(verdict, message=verdict.message + shown + explain.strays(self.function))

        changed = {k for made in self.calls for k in made.changed}
        changed -= {k for made in self.truths for k in made.changed}  # the task may be to change it
        warning = f"\n{explain.changed_arguments(self.function, changed)}" if changed else ""
        if slips.credit(self.found, self.wanted, self.comparison) == 1:
            note = " Better to round only when you print." if self.misses else ""
            name = slips.CHANGED if changed else ""
            return Verdict("correct", self.exercise.praise + note + warning, 1.0, name)

        if mistake := self._known_mistake():
            return mistake.verdict(share)
        clues = explain.strays(self.function) + explain.ignored(self.function, self.exercise.truth)
        if slip := slips.general_slip(self.found, self.wanted, self.comparison):
            return replace(slip, message=slip.message + clues).verdict(share)
        if self.exercise.parts and self.credits.min() == 1:  # each part in its own sound way
            return Verdict("correct", self.exercise.praise, 1.0)
        return Verdict("wrong", self._difference() + clues + warning, share)

    def _difference(self) -> str:
        """Show the answer beside a right one, on the simplest input on which they differ."""
        k = self._simplest(self.misses)
        simplest = self.found[k], self.wanted[k], self.comparison.cases[k]
        mine, right, case = self._illustrated() or simplest
        names = self.exercise.parts
        good = [name for n, name in enumerate(names) if self.credits[:, n].min() == 1]
        named = {name: self._slip_in(n) for n, name in enumerate(names) if name not in good}
        opening = f"Right so far: {' and '.join(good)}. " if good else ""
        opening += "".join(f"In {name}, you {slip}. " for name, slip in named.items() if slip)
        if opening:
            if all(named.values()):
                return opening.rstrip()
            bad = next(names.index(name) for name, slip in named.items() if not slip)
            opening += f"Now for {names[bad]}. "
            if bad < len(mine):
                mine, right = [mine[bad]], [right[bad]]
        values = explain.wrong_values(mine, right, len(self.misses), len(self.calls))
        return opening + values + explain.the_input(self.function, case)

    def _slip_in(self, n: int) -> str:
        """Return the name of what spoils part n on every input, if that still earns some credit."""
        found, cases = self._part(self.found, n), range(len(self.calls))
        if self.credits[:, n].min() == 0:
            return ""
        for m, mistake in enumerate(self.exercise.mistakes):
            theirs = self._part([self._answer_of(m, k) for k in cases], n)
            if mistake.credit and not self.comparison.misses(found, theirs):
                return mistake.name
        slip = slips.general_slip(found, self._part(self.wanted, n), self.comparison)
        return slip.name if slip else ""

    def _illustrated(self) -> tuple[Answer, Answer, Case] | None:
        """Return the answer found, a right one and the illustration, if the two differ."""
        if (case := self.exercise.illustration) is None:
            return None
        right = _trusted(self.exercise.truth, case).answer
        mine = call(self.function, case, right).answer
        differ = mine and not self.comparison.same(mine, right, case)
        return (mine, right, case) if differ else None

    def _known_mistake(self) -> Mistake | None:
        """Return the mistake that gives these answers, on every input on which it runs."""
        for m, mistake in enumerate(self.exercise.mistakes):
            agree = self._agrees_with(m)
            if next(agree, False) and all(agree):
                return mistake
        return None

    def _agrees_with(self, m: int) -> Iterator[bool]:
        for k, case in enumerate(self.comparison.cases):
            if theirs := self._answer_of(m, k):
                yield self.comparison.same(self.found[k], theirs, case)

    def _answer_of(self, m: int, k: int) -> Answer:
        """Return what mistake m gives on input k. It may fit a model, so it runs only once."""
        if (m, k) not in self._mistaken:
            mistake, case = self.exercise.mistakes[m], self.comparison.cases[k]
            self._mistaken[m, k] = call(mistake.answer, case, self.wanted[k]).answer
        return self._mistaken[m, k]

    def _parts_missed(self) -> int:
        return sum(
            len(self.comparison.misses(self._part(self.found, n), self._part(self.wanted, n)))
            for n in range(len(self.exercise.parts) or 1)
        )

    def _part(self, answers: list[Answer], n: int) -> list[Answer]:
        return [answer[n : n + 1] for answer in answers] if self.exercise.parts else answers

    def _simplest(self, places: list[int]) -> int:
        """Return the first of the examples among these inputs, or else the smallest input."""
        examples = [k for k in places if k >= self.exercise.trials]
        return (
            examples[0] if examples else min(places, key=lambda k: size(self.comparison.cases[k]))
        )


def _trusted(function: Callable[..., Any], case: Case) -> Call:
    """An error in the exercise's own right answer is a fault of the course, and must show."""
    made = call(function, case)
    if made.error:
        raise made.error
    return made
