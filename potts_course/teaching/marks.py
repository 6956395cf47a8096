"""What a lab's hidden test returns, and what an unanswered question holds."""

from collections.abc import Callable
from typing import Self

from .verdict import Verdict

BLANK_ANSWER = "YOUR ANSWER HERE"  # nbgrader's own, so that it knows a blank answer by its checksum


class Marks(float):
    """A number of marks, with all that a grader needs to know about them.

    reason: why any were lost, for the student's feedback page. An untouched stub needs none.
    out_of: the marks of a perfect answer.
    attempted: False if the stub was left as it was.
    told: whether the notebook's visible check tells the student that an answer is right.
    mistake: the name of the mistake, if the check knew it.
    doubt: why an instructor should look at these marks before they count. Usually empty.
    evidence: Markdown for the marker of the written answers: the student's true numbers. It is
        given as a function, which runs only when `.evidence` is read.

    >>> marks = Marks(1.5, "This counts each pair twice.", out_of=3)
    >>> marks + 1, marks.reason
    (2.5, 'This counts each pair twice.')
    """

    reason: str
    out_of: float | None
    attempted: bool
    told: bool
    mistake: str
    doubt: str
    _evidence: Callable[[], str]

    def __new__(
        cls,
        marks: float,
        reason: str = "",
        *,
        out_of: float | None = None,
        attempted: bool = True,
        told: bool = False,
        mistake: str = "",
        doubt: str = "",
        evidence: Callable[[], str] = str,
    ) -> Self:
        made = super().__new__(cls, marks)
        made.reason, made.out_of, made.attempted = reason, out_of, attempted
        made.told, made.mistake, made.doubt = told, mistake, doubt
        made._evidence = evidence
        return made

    @property
    def evidence(self) -> str:
        return self._evidence()


def marks_for(
    verdict: Verdict, share: float, points: float, evidence: Callable[[], str] = str
) -> Marks:
    """Return `share` of the points of a task whose visible check gave this verdict."""
    attempted = verdict.status != "not attempted"
    return Marks(
        share * points,
        repr(verdict) if attempted and verdict.status != "correct" else "",
        out_of=points,
        attempted=attempted,
        told=True,
        mistake=verdict.mistake,
        evidence=evidence,
    )
