"""The replies to an exercise on paper, as a table that a page can look a number up in."""

from dataclasses import dataclass
from math import floor, log10, trunc

import numpy as np

from .answers import Answer, as_arrays, flat, shapes
from .slips import FACTOR, ROUNDED, SIGN
from .verdict import Mistake, Verdict

Ranges = tuple[tuple[float, float], ...]  # closed intervals, (low, high)

AGREEMENT = 5e-5  # a relative difference that only a calculator's rounding makes
UNKNOWN = Verdict(
    "wrong", "That is not the answer, nor a slip that this check knows. Open this exercise's hint."
)


@dataclass(frozen=True)
class Reply:
    """A verdict, and for each number of the answer the ranges in which it must lie."""

    ranges: tuple[Ranges, ...]
    verdict: Verdict

    def fits(self, answer: Answer) -> bool:
        pairs = zip(flat(answer), self.ranges, strict=True)
        return all(any(low <= x <= high for low, high in ranges) for x, ranges in pairs)


def replies(
    truth: Answer, praise: str, mistakes: tuple[Mistake, ...], tolerance: float
) -> list[Reply]:
    """List the replies in order. The first that fits is given, or UNKNOWN if none does."""
    right = flat(truth)
    known = [(as_arrays(mistake.answer), mistake.verdict()) for mistake in mistakes]
    wrong = [(flat(value), verdict) for value, verdict in known if shapes(value) == shapes(truth)]

    def reply(values: np.ndarray, verdict: Verdict, figures: int = 3) -> Reply:
        return Reply(tuple(_spellings(float(x), figures, tolerance) for x in values), verdict)

    def slip(message: str, name: str, credit: float = 0.0) -> Verdict:
        return Mistake(None, message, credit, name).verdict()

    table = [reply(right, Verdict("correct", praise, 1.0)), *(reply(*pair) for pair in wrong)]
    if any(part.dtype == bool for part in truth):
        return table
    rough = slip(
        "That is rounded too far. Give more decimals, or the exact expression.", ROUNDED, 0.5
    )
    table += [reply(right, rough, figures=2), *(reply(*pair, figures=2) for pair in wrong)]
    one_figure = [float(f"{x:.1g}") for x in right]
    if all(x % 1 for x in one_figure):  # a whole number is more likely a guess than a rounding
        table.append(Reply(tuple((_around(x, 1e-7),) for x in one_figure), rough))
    table.append(reply(-right, slip("The size is right, but the sign is reversed.", SIGN)))
    if np.any(right % 1):  # of a small whole number, these replies would be the answer itself
        twice = slip("That is off by a factor of 2. What is counted twice, or halved?", FACTOR)
        table += [reply(2 * right, twice), reply(right / 2, twice)]
        if np.all((right >= 0) & (right <= 1)):
            table.append(reply(100 * right, slip("Give a share, and not a percentage.", FACTOR)))
        near = Verdict(
            "wrong",
            "That is close, but it is neither the answer nor the answer rounded. If you rounded "
            "on the way, keep more digits. If not, check each term and each count.",
        )
        table.append(Reply(tuple((_around(float(x), 0.02),) for x in right), near))
    return table


def _spellings(value: float, figures: int, tolerance: float) -> Ranges:
    """Return the value, and its roundings to so many significant figures or more.

    As many decimals will do, if they leave two figures. A longer decimal may also be cut off.
    """
    if value == 0 or not np.isfinite(value):
        return ((value - 1e-9, value + 1e-9),)
    first = -floor(log10(abs(value)))  # the decimal place of the first figure
    fewest = max(0, first + 1, min(figures, first + figures - 1))
    written = set()
    for places in range(fewest, first + 6):
        scaled = value * 10**places
        ends = {round(scaled - 1e-7), round(scaled + 1e-7)}  # a final 5 may go either way
        if places >= first + figures:
            ends.add(trunc(scaled))
        written |= {end / 10**places for end in ends}
    low, high = _around(value, max(AGREEMENT, tolerance) if value % 1 else tolerance)
    return ((low, high), *(_around(x, 1e-7) for x in sorted(written) if not low < x < high))


def _around(value: float, share: float) -> tuple[float, float]:
    return value - share * abs(value), value + share * abs(value)
