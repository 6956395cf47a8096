"""Reading a table of numbers as a person types or pastes it."""

import re
from fractions import Fraction

import numpy as np

from utils.validation import Array

LARGEST_SIDE = 6
LARGEST_ENTRY = 1000
EXAMPLE = "Write it like 1 2; 3 4 or [[1, 2], [3, 4]]."


def read_table(text: str) -> Array:
    """Return the square table in `text`.

    Rows end at a semicolon, a line break or a closing bracket. Spaces or commas separate the
    entries, which may be fractions such as 1/3.

    >>> read_table("1 2; 3 1/2").tolist()
    [[1.0, 2.0], [3.0, 0.5]]
    """
    return read_fractions(text).astype(float)


def read_fractions(text: str) -> np.ndarray:
    """Like `read_table`, but the entries are Fractions, so that 0.1 and 1/3 are exact."""
    plain = re.sub(r"(np\.|numpy\.)?array", "", text).replace("−", "-").replace("–", "-")
    lines = re.split(r"[;\n\])]", re.sub(r"[\[(\ufeff]", " ", plain))
    rows = [words for line in lines if (words := line.replace(",", " ").split())]
    if not rows:
        raise ValueError(f"The table is empty. {EXAMPLE}")
    values = [[_number(word, k) for word in row] for k, row in enumerate(rows, start=1)]
    if len(rows) == 1:
        raise ValueError(f"The table has only one row. {EXAMPLE}")
    for k, row in enumerate(rows, start=1):
        if len(row) != len(rows):
            raise ValueError(
                f"The table must be square. It has {len(rows)} rows, but the length of row {k} "
                f"is {len(row)}. (A comma separates entries; write decimals like 0.5.)"
            )
    if len(rows) > LARGEST_SIDE:
        raise ValueError(f"The table has {len(rows)} rows. At most {LARGEST_SIDE} can be drawn.")
    return np.array(values)


def _number(word: str, row: int) -> Fraction:
    try:
        value = Fraction(word) if "/" in word else float(word)
    except (ValueError, ZeroDivisionError):
        raise ValueError(f"“{word}” in row {row} is not a number. {EXAMPLE}") from None
    if not -LARGEST_ENTRY <= value <= LARGEST_ENTRY:
        raise ValueError(f"“{word}” in row {row} is not a number within ±{LARGEST_ENTRY}.")
    return Fraction(str(value))
