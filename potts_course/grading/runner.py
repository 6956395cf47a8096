"""Running one submission, and scoring it."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from utils.identity import ID_VARIABLE, KEY_VARIABLE

from .assignments import Assignment, Test
from .export import Parts
from .kernel import Died, Kernel, Raised, Stopped, new_kernel
from .plan import imports, plan
from .statements import Statement
from .work import Work

NO_WEIGHTS = "WeightsUnavailable"
_LACKS = (NO_WEIGHTS, "ModuleNotFoundError")  # errors that the marker's machine is to blame for


@dataclass(frozen=True)
class Outcome:
    """One test's `Marks`, as a `share` of its points."""

    share: float = 0.0
    reason: str = ""
    attempted: bool = True
    told: bool = False
    mistake: str = ""
    doubt: str = ""


@dataclass(frozen=True)
class Incident:
    """A statement of the student's that did not finish."""

    cell: int
    text: str
    error: str = ""  # its kind, if the statement raised one
    parses: bool = True


@dataclass(frozen=True)
class Result:
    outcomes: dict[str, Outcome]
    incidents: list[Incident] = field(default_factory=list)
    evidence: dict[str, str] = field(default_factory=dict)  # Markdown, by test
    stopped: bool = False  # something ran out of time or memory
    is_repeatable: bool = True  # unless a kernel died, or the machine lacked something

    def marks(self, test: Test) -> float:
        return round(self.outcomes[test.name].share * test.points, 2)

    def total(self, assignment: Assignment) -> float:
        return sum(map(self.marks, assignment.tests))


@dataclass(frozen=True)
class Job:
    """All that a result depends on."""

    work: Work
    files: Mapping[Parts, bytes]
    student_id: str
    key: str
    timeout: int
    with_evidence: bool  # it is slow to find, and of use only if there is an answer to read


def run_submission(job: Job) -> Result:
    """Mark every step. After a stop, begin again in a new kernel without the code at fault."""
    progress = _Progress(job)
    variables = {ID_VARIABLE: job.student_id, KEY_VARIABLE: job.key}
    while True:
        with new_kernel(variables, job.files) as kernel:
            for statement in imports(job.work):
                kernel.run(statement.code, None)  # a slow first import is not the student's fault
            with suppress(Stopped):
                progress.advance(kernel)
                return progress.result()


class _Progress:
    """What is known of a submission so far. It outlives a kernel."""

    def __init__(self, job: Job) -> None:
        self.job, self.steps, self.tests = job, plan(job.work), job.work.assignment.tests
        self.failures: dict[Statement, Raised | Stopped] = {}
        # For each test, its outcome at each place in the plan where it has run.
        self.tries: dict[Test, dict[int, Outcome]] = {test: {} for test in self.tests}
        self.fatal: dict[object, Stopped] = {}  # by statement, or by a test's place
        self.deaths: Counter[object] = Counter()
        self.evidence: dict[str, str] = {}

    def advance(self, kernel: Kernel) -> None:
        """Go through the plan from its start. Raise Stopped if the kernel does not survive."""
        for place, step in enumerate(self.steps):
            if isinstance(step, Test):
                self._try(kernel, step, place)
            else:
                self._run(kernel, step)
        # Cells may have been run out of order, with a helper below the answer that uses it.
        for statement, failure in list(self.failures.items()):
            if failure.kind == "NameError":
                self._run(kernel, statement)
        for place, test in enumerate(self.tests, len(self.steps)):
            if self.tries[test] and max(self.tries[test]) not in self.fatal:
                self._try(kernel, test, place)
        for test in self.tests if self.job.with_evidence else ():
            is_safe = self.fatal.keys().isdisjoint(self.tries[test])
            if test.is_personal and test.name not in self.evidence and is_safe:
                self._gather(kernel, test)

    def _run(self, kernel: Kernel, statement: Statement) -> None:
        if statement in self.fatal:
            return
        self.failures.pop(statement, None)
        is_given = statement.code in self.job.work.assignment.given_code
        may_download = is_given and "load_masked_model(" in statement.code
        try:
            kernel.run(statement.code, None if may_download else self.job.timeout)
        except Raised as error:
            self.failures[statement] = error
        except Stopped as stop:
            if self._is_to_blame(statement, stop):
                self.failures[statement] = stop
            raise

    def _try(self, kernel: Kernel, test: Test, place: int) -> None:
        tries = self.tries[test]
        # What passed a visible check keeps its marks. Elsewhere, that would reward many guesses.
        if place in tries or any(outcome.told and outcome.share == 1 for outcome in tries.values()):
            return
        try:
            tries[place] = Outcome(**kernel.ask("mark", test.source, timeout=self.job.timeout))
        except Raised as error:  # its text could quote the hidden test, so only its kind is told
            if error.kind == "NameError":
                names = "`, `".join(sorted(test.subjects))
                tries[place] = Outcome(reason=f"`{names}` was never defined.", attempted=False)
            else:
                said = f"Marking this answer raised {error.kind}."
                tries[place] = Outcome(reason=said, doubt=said)
        except Stopped as stop:
            if self._is_to_blame(place, stop):
                tries[place] = Outcome(reason=f"Your answer {stop}.", doubt=f"The answer {stop}.")
            raise

    def _gather(self, kernel: Kernel, test: Test) -> None:
        """The evidence changes no mark, so a failure is only shown in its place."""
        try:
            timeout = 5 * self.job.timeout
            self.evidence[test.name] = kernel.ask("evidence", test.source, timeout=timeout)
        except Raised as error:
            self.evidence[test.name] = f"Finding the evidence {error}."
        except Stopped as stop:
            if self._is_to_blame(test, stop):
                self.evidence[test.name] = f"Finding the evidence {stop}."
            raise

    def _is_to_blame(self, step: object, stop: Stopped) -> bool:
        """A kernel can be killed from outside, so a step is blamed only for its second death."""
        self.deaths[step] += isinstance(stop, Died)
        if self.deaths[step] != 1 or not isinstance(stop, Died):
            self.fatal[step] = stop
        return step in self.fatal

    def result(self) -> Result:
        own, found = set(self.job.work.own_code), list[Incident]()
        for statement, failure in self.failures.items():
            said = f"Cell {statement.cell} {str(failure).rstrip('.')}."
            if statement in own or statement in self.fatal or failure.kind in _LACKS:
                found.append(Incident(statement.cell, said, failure.kind, statement.parses))
        found = list(dict.fromkeys(found))
        outcomes = {test.name: self._outcome(test, found) for test in self.tests}
        errors = " ".join([*(i.error for i in found), *(o.doubt for o in outcomes.values())])
        died = any(isinstance(stop, Died) for stop in self.fatal.values())
        is_repeatable = not (died or any(error in errors for error in _LACKS))
        return Result(outcomes, found, self.evidence, bool(self.fatal), is_repeatable)

    def _outcome(self, test: Test, incidents: list[Incident]) -> Outcome:
        """The last version counts: just after its cell, or at the end if it does better there."""
        work, tries = self.job.work, self.tries[test]
        placed = [outcome for place, outcome in tries.items() if place < len(self.steps)]
        final = [outcome for place, outcome in tries.items() if place >= len(self.steps)]
        untouched = Outcome(reason="No answer was found.", attempted=False)
        outcome = max(placed[-1:] + final, key=lambda o: (o.share, o.attempted), default=untouched)
        cells = {statement.cell for statement in work.code_for(test)}
        cells |= {cell.number for cell in work.own_cells if cell.grade_id == test.name}
        if outcome.share == 1:
            return outcome
        if causes := [incident.text for incident in incidents if incident.cell in cells]:
            return replace(outcome, reason="\n".join([outcome.reason, *causes]).strip())
        return outcome if outcome.attempted or cells else replace(outcome, reason="")
