"""Deciding whether two answers are the same, on each of several inputs."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .answers import Answer, Case, as_arrays, shapes


@dataclass(frozen=True)
class Comparison:
    """The inputs of one check, and what counts as equal. `Exercise` describes the last two."""

    cases: list[Case]
    canonical: Callable[..., Any] | None
    tolerance: float

    def misses(self, found: list[Answer], wanted: list[Answer], slack: float = 0.0) -> list[int]:
        """Return the places of the cases on which the answers differ by more than `slack`."""
        rows = enumerate(zip(found, wanted, self.cases, strict=True))
        return [k for k, row in rows if not self.same(*row, slack)]

    def same(self, found: Answer, wanted: Answer, case: Case, slack: float = 0.0) -> bool:
        if not found or shapes(found) != shapes(wanted):
            return False
        if all(map(np.array_equal, found, wanted)):  # the usual case, and many times quicker
            return True
        found, wanted = self.comparable(found, case), self.comparable(wanted, case)
        return shapes(found) == shapes(wanted) and all(
            np.allclose(a, b, rtol=self.tolerance, atol=self.tolerance + slack, equal_nan=True)
            for a, b in zip(found, wanted, strict=True)
        )

    def comparable(self, answer: Answer, case: Case) -> Answer:
        """Return the canonical form, or the answer itself if it is too wrong to have one."""
        if self.canonical is None:
            return answer
        try:
            with warnings.catch_warnings(action="ignore"):
                whole = answer[0] if len(answer) == 1 else tuple(answer)
                return as_arrays(self.canonical(whole, *case))
        except Exception:
            return answer
