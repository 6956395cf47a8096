"""Calling an answer on one input, and reading what it returns as arrays."""

import warnings
from collections.abc import Callable, Iterator, ValuesView
from copy import deepcopy
from dataclasses import dataclass, fields, is_dataclass
from itertools import islice
from typing import Any

import numpy as np

from utils.validation import Array

Answer = list[Array]  # what a function returned: one array, or the parts of a tuple
Case = tuple[Any, ...]  # the arguments of one call

MOST_ITEMS = 10**6  # a generator may never end
UNWRITTEN = "Something here is still `...`. Does it use a function that you have yet to write?"


class Unreadable(Exception):
    """An answer that is not made of numbers."""


@dataclass(frozen=True)
class Call:
    """One call of a function: its answer, or else the error that it raised."""

    answer: Answer
    error: BaseException | None = None
    changed: tuple[int, ...] = ()  # the places of the arguments that it wrote into


def call(function: Callable[..., Any], case: Case, like: Answer | None = None) -> Call:
    """Call a function on a copy of the case, and read its answer as `as_arrays` does."""
    copies = deepcopy(case)
    try:
        with warnings.catch_warnings(action="ignore"):  # an overflow is reported by its result
            answer = as_arrays(function(*copies), like)
    except (Exception, SystemExit) as error:
        return Call([], error)
    return Call(answer, None, tuple(k for k, copy in enumerate(copies) if _differs(copy, case[k])))


def as_arrays(value: Any, like: Answer | None = None) -> Answer:
    """Read a value as arrays. Given a right answer to be `like`, its containers do not matter.

    A part that is left blank among others becomes an empty array. Raise NotImplementedError for a
    stub's `...`, and Unreadable for anything but numbers.

    >>> as_arrays(np.eye(2), like=as_arrays((np.ones(2), np.ones(2))))
    [array([1., 0.]), array([0., 1.])]
    >>> as_arrays((1, 0), like=as_arrays(np.ones(2))), as_arrays([3], like=as_arrays(0))
    ([array([1., 0.])], [array(3.)])
    """
    parts = _split(unrolled(value), like)
    if parts and all(part is ... for part in parts):
        raise NotImplementedError
    if parts and all(part is None for part in parts):
        raise Unreadable("Your answer is `None`. Is a `return` missing?")
    arrays = [np.zeros(0) if part is None or part is ... else _numbers(part) for part in parts]
    numbers = {n for n, part in enumerate(like or ()) if part.ndim == 0}
    return [a.reshape(()) if n in numbers and a.size == 1 else a for n, a in enumerate(arrays)]


def unrolled(value: Any) -> Any:
    """Return a list for a generator or its like, and any other value as it is."""
    return list(islice(value, MOST_ITEMS)) if isinstance(value, Iterator | ValuesView) else value


def _split(value: Any, like: Answer | None) -> list[Any]:
    """Return the separate results in a value. A tuple holds several, unless one array is due."""
    if like is None or len(like) == 1:
        if not isinstance(value, tuple):
            return [value]
        try:
            whole = like is not None and _numbers(value).ndim == like[0].ndim
        except Unreadable:
            whole = False
        return [value] if whole else list(value)
    if isinstance(value, np.ndarray) and value.ndim == like[0].ndim + 1:
        stacked_last = len(value) != len(like) == value.shape[-1]
        return list(np.moveaxis(value, -1, 0) if stacked_last else value)
    if isinstance(value, dict):
        return list(value.values())
    return list(value) if isinstance(value, tuple | list) else [value]


def _numbers(value: Any) -> Array:
    try:
        if np.iscomplexobj(value):
            raise Unreadable("Your answer is complex. Is there a root of a negative number?")
        return np.array(value, bool if np.asarray(value).dtype == bool else float)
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
