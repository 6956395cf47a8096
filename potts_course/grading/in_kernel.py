"""The part of marking that runs in the kernel, beside the student's code.

Each answer goes back as JSON, in the file `reply`: the student's code may change how results show.
"""

import ast
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from potts_course.teaching.marks import Marks, marks_for
from potts_course.teaching.verdict import Verdict

MAX_MEMORY = 4 * 2**30
_LATEST: dict[str, Marks] = {}  # by the test's source


def prepare() -> None:
    """Keep a runaway loop from filling the machine with output or data."""
    shell: Any = InteractiveShell.instance()
    sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    shell.display_pub.publish = lambda *_, **__: None
    shell.ast_node_interactivity = "none"  # so no figure is drawn only to be thrown away
    shell.ask_exit = lambda: None  # exit() would take effect during some later, innocent statement
    if sys.platform == "linux":
        import resource

        ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
        if ceiling == resource.RLIM_INFINITY or ceiling > MAX_MEMORY:
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, ceiling))


def mark(test: str, reply: str) -> None:
    """Run a test, and send what its marks say."""
    marks = _LATEST[test] = _run(test)
    assert marks.out_of, "a hidden test ends in Marks that say what they are out of"
    facts = {"share": marks / marks.out_of, "attempted": marks.attempted, "told": marks.told}
    texts = {name: getattr(marks, name)[:4000] for name in ("reason", "mistake", "doubt")}
    _send(reply, facts | texts)


def evidence(test: str, reply: str) -> None:
    """Send the figures that a test knows to be true of this student's problem."""
    _send(reply, (_LATEST[test] if test in _LATEST else _run(test)).evidence)


def homework(tutor: ModuleType, exercise: str, check: Callable[[], Verdict]) -> Marks:
    """Mark a lesson's exercise. It passes if its check does, now or as the student called it."""
    so_far = tutor.summary.record.checks.get(exercise)
    if so_far and so_far.passed:
        return Marks(1, out_of=1, told=True)
    verdict = check()
    return marks_for(verdict, verdict.score, points=1)


def _run(test: str) -> Marks:
    """Use a copy of the variables, so that a test overwrites none of the student's."""
    names = dict(InteractiveShell.instance().user_ns)
    *body, last = ast.parse(test).body
    exec("\n".join(map(ast.unparse, body)), names)
    marks: Marks = eval(ast.unparse(last), names)
    return marks


def _send(reply: str, value: object) -> None:
    Path(reply).write_text(json.dumps(value), encoding="utf-8")
