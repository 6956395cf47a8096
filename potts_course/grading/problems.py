"""In a lab that gives each student a problem of their own: which one did they really solve?"""

import os
from dataclasses import replace
from importlib import import_module
from unittest.mock import patch

from utils.identity import KEY_VARIABLE, plain_id

from .entries import Entry
from .result_cache import ResultCache
from .runner import Job, Result


def look_for_another_problem(entry: Entry, job: Job, result: Result, cache: ResultCache) -> None:
    """Flag a wrong id or key, and give the marks on the problem that it led to."""
    given, typed = job.work.assignment.given.typed_id, job.work.notebook.typed_id
    is_own = plain_id(typed) == plain_id(job.student_id)
    if not is_own:
        entry.flags.append(f"The id typed in the notebook is {typed!r}, not the roster's.")
        entry.notes += [f"The notebook does not hold your id. It was marked on {job.student_id}."]
    elif plain_id(typed) in ("", given):
        entry.flags.append("No id of the student's own is typed in the notebook.")
    if other_key := _ran_with_other_key(job):
        used, marked = ("without", "with") if job.key else ("with", "without")
        entry.flags.append(f"The notebook was run {used} a class key, but is marked {marked} one.")

    ids = dict.fromkeys([typed or job.student_id, job.student_id])
    keys = [""] if other_key else [job.key, ""] if _doubts(result) else [job.key]
    problems = dict.fromkeys((who, key) for key in keys for who in ids)
    for who, key in problems if not result.stopped else ():
        if (plain_id(who), key) == (plain_id(job.student_id), job.key):
            continue
        other = cache.result(replace(job, student_id=who, key=key))
        if not _doubts(other) or _doubts(other) < _doubts(result):
            problem = f"{who!r}{' without the class key' * (key != job.key)}"
            there, here = other.total(job.work.assignment), result.total(job.work.assignment)
            entry.really_solved = problem, other
            entry.flags.append(
                f"On the problem of {problem}, the automatic marks are {there:g}. "
                f"As marked, they are {here:g}."
            )
            return


def _doubts(result: Result) -> int:
    return sum(bool(outcome.doubt) for outcome in result.outcomes.values())


def _ran_with_other_key(job: Job) -> bool:
    """The lab shows `tutor.assignment(student_id)`, which reads differently with a key.

    See whether the notebook holds what that would show in the other case, and not in this one.
    """
    notebook = job.work.notebook
    tutor = import_module(f"potts_course.exercises.{job.work.assignment.edition.lesson}")
    saved = {text for cell in notebook.cells for text in cell.texts}

    def shows(key: str) -> bool:
        with patch.dict(os.environ, {KEY_VARIABLE: key}):
            return repr(tutor.assignment(notebook.typed_id)) in saved

    return bool(notebook.typed_id) and shows("" if job.key else "any") and not shows(job.key)
