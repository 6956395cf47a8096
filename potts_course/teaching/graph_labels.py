"""Fitting the names of a graph's nodes into their discs, so that no two look alike."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

LINE_WIDTH = 135  # pixels of 17-pixel type
_BREAK = re.compile(r"(?<=[\s_.\-])(?=\S)|(?<=[a-z])(?=[A-Z])")  # between the words of a name


def labels(names: Sequence[str]) -> list[list[str]]:
    """Return one or two lines for each name. One that is too long loses its middle.

    >>> labels(["rain", "blood pressure at rest"])
    [['rain'], ['blood pressure', 'at rest']]
    """
    fitted = [_lines(name) for name in names]
    for group in _alike(fitted):
        columns = zip(*(names[k] for k in group), strict=False)
        shared = "".join(c[0] for c in takewhile(lambda c: len(set(c)) == 1, columns))
        cut = max((found.start() for found in _BREAK.finditer(shared[:-1])), default=0)
        cut = cut if width(shared[cut:]) < LINE_WIDTH / 2 else len(shared)
        for k in group:  # show the part in which they differ
            fitted[k] = [fitted[k][0], "…" + _start(names[k][cut:], "…")]
    for group in _alike(fitted):
        for k in group:
            fitted[k] = [_start(names[k], "…") + "…", f"(node {k + 1})"]
    return fitted


def _alike(fitted: list[list[str]]) -> list[list[int]]:
    """Return the places of each group of labels that read the same."""
    groups = defaultdict(list)
    for k, lines in enumerate(fitted):
        groups[" ".join(lines)].append(k)
    return [group for group in groups.values() if len(group) > 1]


def width(text: str) -> float:
    """Estimate a line's width in pixels. The reader's font is unknown, so this errs on the wide."""
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter in "MWmw…@%" or unicodedata.east_asian_width(letter) in "WF":
        return 17
    if letter in "fijlrt .,'()":
        return 6.5
    return 13 if letter.isupper() else 10.5


def _lines(name: str) -> list[str]:
    name = " ".join(name.split())
    if width(name) <= LINE_WIDTH:
        return [name]
    first = _start(name)
    between_words = [found.start() for found in _BREAK.finditer(name[: 2 * len(first)])]
    for cuts, hyphen in ((between_words, ""), ([len(name) // 2], "-")):
        halves = [[name[:k].rstrip() + hyphen, name[k:]] for k in cuts]
        if fitting := [pair for pair in halves if max(map(width, pair)) <= LINE_WIDTH]:
            return min(fitting, key=lambda pair: max(map(width, pair)))
    return [first.rstrip(), "…" + _start(name[::-1], "…")[::-1].lstrip()]


def _start(text: str, beside: str = "") -> str:
    """Return as much of the text as fits on a line beside another."""
    room = LINE_WIDTH - width(beside)
    return next(text[:k] for k in range(min(len(text), 30), -1, -1) if width(text[:k]) <= room)
