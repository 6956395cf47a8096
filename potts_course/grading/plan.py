"""What to run for one submission, and in what order."""

from itertools import groupby

from .assignments import Test
from .statements import Statement
from .work import Work

Plan = list[Statement | Test]


def plan(work: Work) -> Plan:
    """Return all that the student wrote, the provided code that it needs, and the tests.

    A test follows each cell that works on its answer, so that it finds the variables as the
    visible check did.
    """
    own, tests = set(work.own_code), work.assignment.tests
    code = [s for s in work.notebook.code if s in own or _may_run(s, work)]
    modules = {name for s in work.assignment.given.code if s.is_import for name in s.binds}
    needed = _needed(tests, code, own, modules)
    due = {test: {s.cell for s in work.code_for(test)} for test in tests}
    steps: Plan = []
    for number, group in groupby((s for s in code if s in needed), key=lambda s: s.cell):
        cell = list(group)
        unclear = any(s.opaque and s in own for s in cell)
        steps += [*cell, *(test for test in tests if number in due[test] or unclear)]
    return steps


def imports(work: Work) -> list[Statement]:
    """Return the imports that were given. They run first, in case their cell was deleted.

    Those that draw are slow, and are left to run in their place if anything needs them.
    """
    given = work.assignment.given.code
    read = {name for statement in work.own_code for name in statement.reads}
    return [s for s in given if s.is_import and ("figures" not in s.binds or "figures" in read)]


def _may_run(provided: Statement, work: Work) -> bool:
    """A stub that was left as it was must not replace an answer that is written elsewhere."""
    if not (subjects := provided.binds & work.assignment.subjects):
        return True
    opaque = any(statement.opaque for statement in work.own_code)
    return not opaque and not any(subjects & statement.binds for statement in work.own_code)


def _needed(
    tests: list[Test], code: list[Statement], own: set[Statement], modules: set[str]
) -> set[Statement]:
    """Add each provided statement that may change a name that a needed one reads."""
    if any(statement.opaque and not statement.is_import for statement in own):
        return set(code)
    needed = set(own)
    # The student's code may have been run in any order. Provided code needs only what is above it.
    anywhere = set[str]().union(*(test.reads for test in tests), *(s.reads for s in own))
    later: set[str] = set()
    for statement in reversed(code):
        if (statement.binds | statement.alters - modules) & (anywhere | later):
            needed.add(statement)
            later |= statement.reads
    return needed
