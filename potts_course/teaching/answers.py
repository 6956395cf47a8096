"""Calling an answer on one input, and reading what it returns as arrays."""

import warnings
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

import numpy as np

from utils.validation import Array

Answer = list[Array]  # what a function returned: one array, or the parts of a tuple
Case = tuple[Any, ...]  # the arguments of one call

UNWRITTEN = "Something here is still `...`. Does it use a function that you have yet to write?"


class Unreadable(Exception):
    """An answer that is not made of numbers."""


@dataclass(frozen=True)
class Call:
    """One call of a function: its answer, or else the error that it raised."""

    answer: Answer
    error: BaseException | None = None
    changed: tuple[int, ...] = ()  # the places of the arguments that it wrote into


def call(function: Callable[..., Any], case: Case, *, several: bool = False) -> Call:
    """Call a function on a copy of the case. If `several` things are due, a list will do."""
    copies = deepcopy(case)
    try:
        with warnings.catch_warnings(action="ignore"):  # an overflow is reported by its result
            answer = as_arrays(function(*copies), several=several)
    except (Exception, SystemExit) as error:
        return Call([], error)
    return Call(answer, None, tuple(k for k, copy in enumerate(copies) if _differs(copy, case[k])))


def as_arrays(value: Any, *, several: bool = False) -> Answer:
    """Raise NotImplementedError for a stub's `...`, and Unreadable for anything but numbers."""
    listed = isinstance(value, tuple) or (several and isinstance(value, list))
    parts = tuple(value) if listed else (value,)
    if any(part is ... for part in parts):
        raise NotImplementedError
    if any(part is None for part in parts):
        raise Unreadable("Your answer is `None`. Is a `return` missing?")
    try:
        if any(np.iscomplexobj(part) for part in parts):
            raise Unreadable("Your answer is complex. Is there a root of a negative number?")
        return [np.array(p, bool if np.asarray(p).dtype == bool else float) for p in parts]
    except (TypeError, ValueError, OverflowError):
        if "Ellipsis" in repr(value):
            raise Unreadable(UNWRITTEN) from None
        raise Unreadable(
            f"Your answer should be made of numbers, but is `{repr(value)[:80]}`."
        ) from None


def shapes(answer: Answer) -> list[tuple[int, ...]]:
    return [part.shape for part in answer]


def flat(answer: Answer) -> Array:
    """Return all the numbers of an answer in one row."""
    return np.concatenate([np.zeros(0), *(part.ravel() for part in answer)])


def size(value: Any) -> int:
    """Count the numbers in an argument, or in a whole case."""
    parts = _parts(value)
    return int(np.size(value)) if parts is None else sum(map(size, parts))


def _parts(value: Any) -> list[Any] | None:
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, list | tuple):
        return list(value)
    if is_dataclass(value):
        return [getattr(value, field.name) for field in fields(value)]
    return None


def _differs(after: Any, before: Any) -> bool:
    if type(after) is not type(before):
        return True
    if isinstance(before, np.ndarray):
        return after.shape != before.shape or after.tobytes() != before.tobytes()
    now, then = _parts(after), _parts(before)
    if now is None or then is None:
        return isinstance(before, int | float | str) and repr(after) != repr(before)
    return len(now) != len(then) or any(map(_differs, now, then))
