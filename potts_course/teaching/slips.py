"""The slips that can spoil any function: rounding, a sign, a factor, a transpose, a root."""

from fractions import Fraction
from itertools import combinations

import numpy as np

from utils.validation import Array

from .answers import Answer, flat, shapes
from .comparison import Comparison
from .verdict import Mistake

ROUNDED = "rounded the result"
SIGN = "reversed the sign"
FACTOR = "off by a constant factor"
COUNT = "off by a count"
TRANSPOSE = "swapped two axes"
ROOT = "gave NaN in place of zero"
CHANGED = "changed its arguments"

ENOUGH_PLACES = 4  # a result that is rounded to so many decimals still counts as right


def rounded_places(found: list[Answer], wanted: list[Answer], comparison: Comparison) -> int | None:
    """Return the number of decimals, if what was found is the right answer, rounded."""
    numbers, right = (np.concatenate([flat(a) for a in answers]) for answers in (found, wanted))
    numbers, right = numbers[np.isfinite(numbers)], right[np.isfinite(right)]
    places = next((d for d in range(7) if np.allclose(numbers, numbers.round(d), 1e-12, 0)), None)
    if places is None or np.abs(right).max(initial=0) < 5 * 10.0**-places:
        return None  # with so few digits left, a wrong answer would look the same
    # A canonical form combines several entries, and so several errors of rounding.
    units = 2 * max(1, np.abs(numbers).max(initial=0)) if comparison.canonical else 0.5
    return None if comparison.misses(found, wanted, units * 10.0**-places) else places


def credit(found: list[Answer], wanted: list[Answer], comparison: Comparison) -> float:
    """Return 1 if these answers count as right, and else the credit of their slip, if any."""
    if not comparison.misses(found, wanted):
        return 1.0
    if (rounded_places(found, wanted, comparison) or 0) >= ENOUGH_PLACES:
        return 1.0
    slip = general_slip(found, wanted, comparison)
    return slip.credit if slip else 0.0


def general_slip(
    found: list[Answer], wanted: list[Answer], comparison: Comparison
) -> Mistake | None:
    """Name what turns the right answer into the one found, if one thing does on every input."""
    places = rounded_places(found, wanted, comparison)
    if places is not None:
        advice = "Return it as it is: later steps need its digits. Round only when you print."
        decimals = f"{places} decimal{'s' * (places != 1)}"
        return Mistake(None, f"This is right, but rounded to {decimals}. {advice}", name=ROUNDED)
    slips = (slip(found, wanted, comparison) for slip in (_nan_for_zero, _transposed, _scaled))
    return next(filter(None, slips), None)


def _nan_for_zero(
    found: list[Answer], wanted: list[Answer], comparison: Comparison
) -> Mistake | None:
    zeroed = [[np.where(np.isnan(part), 0, part) for part in answer] for answer in found]
    if comparison.misses(zeroed, wanted):
        return None
    message = (
        "This is right, except that it gives NaN where the answer is 0. Rounding may have left a "
        "tiny negative number under a root: raise it to 0 first. Or look for a `0 * log(0)` or a "
        "`0 / 0`, and treat that case apart."
    )
    return Mistake(None, message, name=ROOT)


def _transposed(
    found: list[Answer], wanted: list[Answer], comparison: Comparison
) -> Mistake | None:
    axes = max((part.ndim for part in found[0]), default=0)
    for a, b in reversed(list(combinations(range(axes), 2))):
        swapped = [[p.swapaxes(a, b) if p.ndim > b else p for p in answer] for answer in found]
        if not comparison.misses(swapped, wanted):
            what = "its rows and columns" if axes == 2 else f"its axes {a} and {b}"
            message = (
                f"The numbers are right, but your answer has {what} the wrong way round. Check "
                "which index comes first in the formula."
            )
            return Mistake(None, message, name=TRANSPOSE)
    return None


def _scaled(found: list[Answer], wanted: list[Answer], comparison: Comparison) -> Mistake | None:
    ratios, examples = [], set()
    for mine, right, case in zip(found, wanted, comparison.cases, strict=True):
        if shapes(mine) != shapes(right) or any(part.dtype == bool for part in right):
            return None
        x, y = (flat(comparison.comparable(answer, case)) for answer in (mine, right))
        if x.shape != y.shape or not np.isfinite([x, y]).all():
            return None
        visible = np.abs(y).max(initial=0) > 100 * comparison.tolerance
        ratio = float(x @ y / (y @ y)) if visible else 1.0
        if not _close(
            x, ratio * y, comparison.tolerance if visible else 1e3 * comparison.tolerance
        ):
            return None
        if visible:
            ratios.append(ratio)
            examples.add(y.tobytes())
    if len(examples) < 3 or 0 in ratios:
        return None  # any number is some multiple of any other

    tolerance, ratio = 2 * comparison.tolerance, float(np.median(ratios))
    if np.allclose(ratios, -1, tolerance, 0):
        message = "The size is right on every input, but the sign is reversed."
        return Mistake(None, message, credit=0, name=SIGN)
    # A factor within 5% of 1 is more likely an approximation than a missing constant.
    if np.allclose(ratios, ratio, tolerance, 0) and abs(ratio - 1) > 0.05:
        message = f"On every input, this is {_spelt(ratio)} times the right answer. {_cause(ratio)}"
        return Mistake(None, message, credit=0, name=FACTOR)
    directions = (
        (np.array(ratios), "large", "Do you add up where the formula takes a mean?"),
        (1 / np.array(ratios), "small", "Do you take a mean where the formula adds up?"),
    )
    for counts, too, question in directions:
        whole = np.round(counts)
        if whole.min() >= 1 and whole.max() > 1 and np.allclose(counts, whole, 1e-6, 0):
            message = (
                f"This is too {too} by a whole-number factor that changes with the input, from "
                f"{whole.min():.0f} to {whole.max():.0f}. {question}"
            )
            return Mistake(None, message, credit=0, name=COUNT)
    return None


def _close(x: Array, y: Array, tolerance: float) -> bool:
    return np.allclose(x, y, tolerance, tolerance * max(1, np.abs(x).max(initial=0)))


def _spelt(ratio: float) -> str:
    fraction = Fraction(ratio).limit_denominator(12)
    text = str(fraction) if np.isclose(float(fraction), ratio, 1e-3, 0) else f"{ratio:.4g}"
    return text.replace("-", "−")


def _cause(ratio: float) -> str:
    causes = {
        2: "Is something counted twice, or is a half missing?",
        0.5: "Is there a half too many, or is a 2 missing?",
        100: "Give a share, and not a percentage.",
        1 / np.log(2): "That is the factor between bits and nats: use `np.log`.",
        1 / np.log(10): "That is the factor between `np.log10` and `np.log`: use `np.log`.",
    }
    known = (text for factor, text in causes.items() if np.isclose(ratio, factor, 1e-3, 0))
    return next(known, "Compare your constants with those of the formula.")
