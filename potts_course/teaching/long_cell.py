"""Feeding a long cell with a student's function, without leaving them to wait in silence."""

from collections.abc import Callable
from copy import deepcopy
from time import perf_counter
from typing import Any

import numpy as np

from .answers import Case, as_arrays
from .exercise import Exercise

PATIENCE = 60  # seconds
TRIAL_SHARES = (1024, 256, 64, 16)  # each trial does one part in so many of the cell's work
LONG_TRIAL = 2  # seconds: a trial as long as this is no longer mostly the cost of starting


def yours_or_ours(
    exercise: Exercise,
    yours: Callable[..., Any],
    *,
    trial: Callable[[int], Case],
    total: int,
    wait: bool = False,
    must_pass: bool = True,
) -> Callable[..., Any]:
    """Choose the function that a long cell will call, and print which it is and why.

    trial: `trial(n)` gives the arguments for n units of work, such as chains or rows.
    total: the units of work in the whole cell.
    wait: use the student's function however long it takes.
    must_pass: if False, a function that fails its check is used as it is, unless it is too slow.

    A function that passes gets copies of its arguments, and its results are put in the containers
    of the course's own. So all that the check accepts works in the cell too.
    """
    name = f"`{yours.__name__}`" if hasattr(yours, "__name__") else "function"
    ours: Callable[..., Any] = exercise.truth
    verdict = exercise.judge(yours)
    if verdict.status != "correct" and must_pass:
        print(f"Using the course's {name}, until yours passes its check.")
        return ours
    if verdict.status == "not attempted":
        return yours

    seconds = _estimate(yours, trial, total)
    if seconds < PATIENCE:
        print(f"Using your {name}. This cell should take under a minute.")
    elif wait:
        print(f"Using your {name}. This cell will take about {_spelt(seconds)}.")
    else:
        print(
            f"With your {name} this cell would take about {_spelt(seconds)}, so it uses the "
            f"course's.\nTo use yours all the same, add `wait=True` to the call that takes {name}."
        )
        return ours
    if verdict.status != "correct":
        return yours
    return _like_ours(yours, ours(*trial(max(1, total // TRIAL_SHARES[0]))))


def _estimate(function: Callable[..., Any], trial: Callable[[int], Case], total: int) -> float:
    for share in TRIAL_SHARES:
        units = max(1, total // share)
        case = deepcopy(trial(units))
        start = perf_counter()
        function(*case)
        if (taken := perf_counter() - start) > LONG_TRIAL:
            break
    return taken * total / units


def _like_ours(function: Callable[..., Any], sample: Any) -> Callable[..., Any]:
    several = isinstance(sample, tuple)
    kinds = [np.asarray(part).dtype for part in (sample if several else [sample])]

    def tidy(*case: Any) -> Any:
        parts = as_arrays(function(*deepcopy(case)), like=as_arrays(sample))
        arrays = tuple(part.astype(kind) for part, kind in zip(parts, kinds, strict=True))
        return arrays if several else arrays[0]

    return tidy


def _spelt(seconds: float) -> str:
    count, unit = (seconds / 3600, "hour") if seconds > 7200 else (seconds / 60, "minute")
    return f"{count:.0f} {unit}{'s' if round(count) > 1 else ''}"
