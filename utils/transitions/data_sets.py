"""Studying many random data sets on all the cores, with a result that only the seed decides."""

from collections.abc import Callable, Iterable, Sequence
from threading import Lock, Semaphore
from typing import Any, TypeVar

import numpy as np

from utils.cores import thread_map
from utils.validation import Array

from .tied import MAX_NUMBERS

Progress = Callable[[Sequence[Any]], Iterable[Any]]
Drawn = TypeVar("Drawn")


def study_each(
    counts: list[int],
    dimension: int,
    draw: Callable[[int], Drawn],
    study: Callable[[Drawn], list[float]],
    progress: Progress,
) -> Array:
    """Call `draw` on each count of sentences, and return the row that `study` makes of each draw.

    A thread draws while it holds a lock, so the random numbers are always used in the same order.
    It then studies its data set while other threads draw or study theirs.
    """
    waiting, turn, rows = enumerate(counts), Lock(), {}
    room = Semaphore(MAX_NUMBERS // (2 * dimension * max(counts)))  # data sets in memory at once

    def study_next(_: int) -> None:
        with room:
            with turn:
                place, count = next(waiting)
                drawn = draw(count)
            rows[place] = study(drawn)

    with thread_map() as each:
        for _ in zip(progress(counts), each(study_next, counts), strict=True):
            pass  # the bar moves on as each data set ends
    return np.array([rows[place] for place in range(len(counts))])
